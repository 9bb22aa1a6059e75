"""Server latency under load, and the replay viewer on a file of the size of the full KSCB GuanDan dataset.

A `paizhuo serve` process listens on loopback with a new database, and flushes each move to disk. This process runs 200
clients, one per table and half at each game. Each client waits 0.5 seconds on average, then plays the first hint;
agents with `pace` "fast" fill the other seats. Every 50th table uses the strongest installed agent, and the others the
rule agent. Latency is the time from sending a move to receiving its acknowledgement, measured for 30 seconds after a
5-second warm-up.

The large file is one match between rule agents, repeated to 344 MB and gzipped. There is no peer.
"""

import asyncio
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import httpx
from websockets.asyncio.client import connect

from benchmarks.measure import ROOT, measure_min_seconds, print_result_row
from paizhuo import agents, games, records

TABLE_COUNT = 200
WARM_UP_SECONDS, MEASUREMENT_SECONDS = 5, 30
FILE_BYTES, ROUND_COUNT = 344_000_000, 8


class SimulatedClient:
    """A client at one table. Appends (send time, latency) to `timings` for each of its moves."""

    def __init__(self, timings: list[tuple[float, float]], seed: int) -> None:
        self.timings, self.rng = timings, random.Random(seed)
        self.state: dict[str, Any] = {}
        self.state_update_times: list[float] = []

    async def play_games(self, url: str, table: str, token: str) -> None:
        await asyncio.sleep(self.rng.uniform(0, 2))
        async with connect(f"ws{url.removeprefix('http')}api/tables/{table}/socket", proxy=None) as self.socket:
            await self.socket.send(json.dumps({"token": token}))
            handled_turn = None
            while True:
                while not self.state or handled_turn == (turn := (self.state["deal"], self.state["scene"]["step"])):
                    await self.receive_message()
                handled_turn, snapshot = turn, self.state["scene"]
                if snapshot["phase"] == "finished":
                    await self.send_request("ready", deal=turn[0])
                elif snapshot["options"]:
                    choices = snapshot["options"]["bids"][::-1] or await self.send_request("hints")
                    await asyncio.sleep(self.rng.uniform(0, 1))
                    send_time = time.perf_counter()
                    await self.send_request(
                        "act", deal=turn[0], step=turn[1], action=choices[0]["action"] if choices else "pass"
                    )
                    self.timings.append((send_time, time.perf_counter() - send_time))

    async def receive_message(self) -> dict[str, Any]:
        message = json.loads(await self.socket.recv())
        if "state" in message:
            self.state = message["state"]
            self.state_update_times.append(time.perf_counter())
        return message

    async def send_request(self, kind: str, **fields: Any) -> Any:
        await self.socket.send(json.dumps({"type": kind, "id": 1, **fields}))
        while "id" not in (message := await self.receive_message()):
            pass
        return message["answer"]


async def run_load_test(url: str, seats: list[dict[str, str]]) -> None:
    timings: list[tuple[float, float]] = []
    clients = [SimulatedClient(timings, seed) for seed in range(len(seats))]
    measurement_start = time.perf_counter() + WARM_UP_SECONDS
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(client.play_games(url, **seat)) for client, seat in zip(clients, seats)]
        await asyncio.sleep(WARM_UP_SECONDS + MEASUREMENT_SECONDS)
        for task in tasks:
            task.cancel()
    latencies_ms = [1000 * latency for send_time, latency in timings if send_time >= measurement_start]
    move_count = sum(
        measurement_start <= update_time <= measurement_start + MEASUREMENT_SECONDS
        for client in clients
        for update_time in client.state_update_times
    )
    print_result_row(
        f"{TABLE_COUNT} tables: a move acknowledged, median of {len(latencies_ms):,}",
        statistics.median(latencies_ms),
        "ms",
    )
    print_result_row(
        f"{TABLE_COUNT} tables: a move acknowledged, 99th percentile",
        statistics.quantiles(latencies_ms, n=100)[-1],
        "ms",
    )
    print_result_row(f"{TABLE_COUNT} tables: a move acknowledged, slowest", max(latencies_ms), "ms")
    print_result_row(f"{TABLE_COUNT} tables: moves made, agents' included", move_count / MEASUREMENT_SECONDS, "moves/s")


def benchmark_tables(http: httpx.Client) -> None:
    def open_table(table_index: int) -> dict[str, str]:
        game = games.GAME_NAMES[table_index * len(games.GAME_NAMES) // TABLE_COUNT]
        agent = "rule" if table_index % 50 else agents.list_available_agents(game)[-1]
        return http.post("api/tables", json={"game": game, "agent": agent, "pace": "fast"}).raise_for_status().json()

    asyncio.run(run_load_test(str(http.base_url), [open_table(table_index) for table_index in range(TABLE_COUNT)]))


def benchmark_replay_viewer(http: httpx.Client, path: Path) -> None:
    agent, game, rounds = agents.load("guandan", "rule"), games.create_game("guandan", seed=1), []
    while game and len(rounds) < ROUND_COUNT:
        while not game.finished:
            game.play(agent.act(game.view(game.current_player)))
        rounds.append(game)
        game = game.next_game()
    match = records.to_record(rounds, "MATCH")
    record_count = records.write(path, [match] * (FILE_BYTES // len(json.dumps(match, separators=(",", ":")))))

    start_time = time.perf_counter()
    with path.open("rb") as file:
        source = http.post("api/uploads", content=file).raise_for_status().json()["source"]
    print_result_row(
        f"Upload and index 344 MB of GuanDan ({path.stat().st_size >> 20} MB gzipped)",
        time.perf_counter() - start_time,
        "s",
    )
    last_round_url = f"api/records/{source}/{record_count}/{len(rounds)}"
    for label, url in (("Open its last round", last_round_url), ("Review that round", f"{last_round_url}/review")):
        print_result_row(label, 1000 * measure_min_seconds(lambda url=url: http.get(url).raise_for_status()), "ms")


def main() -> None:
    with tempfile.TemporaryDirectory() as directory:
        command = [sys.executable, "-m", "paizhuo", "serve", "--port", "0", "--data", directory]
        start_time = time.perf_counter()
        with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
            try:
                with httpx.Client(base_url=server.stdout.readline().strip(), timeout=120, trust_env=False) as http:
                    http.get("").raise_for_status()
                    print_result_row("`serve`, until its first page", time.perf_counter() - start_time, "s")
                    benchmark_tables(http)
                    benchmark_replay_viewer(http, Path(directory, "matches.jsonl.gz"))
            finally:
                server.terminate()
