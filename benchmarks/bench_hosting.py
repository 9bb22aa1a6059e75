"""The calls and the bytes of output that hosting one deal takes, with `rule` choosing for the user.

The skill runs as SKILL.md says, on PAIZHUO_BARE_PYTHON. MCP runs through the SDK's client, on unseeded deals.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import mcp

from benchmarks.measure import ROOT, print_result_row
from paizhuo import agents, games
from paizhuo.skill.state_file import read_match

DEAL_COUNT = 12
VERBS = {"bidding": "bid", "playing": "play", "tribute": "give"}


def main() -> None:
    for game in games.GAME_NAMES:
        with tempfile.TemporaryDirectory() as directory:
            path = Path(directory, "game.json")
            _print_rows(f"{game}, skill", [_host_with_skill(game, seed, path) for seed in range(DEAL_COUNT)])
            _print_rows(f"{game}, MCP", asyncio.run(_host_with_mcp(game, Path(directory))))


def _choose_move(path: Path) -> tuple[str, str] | None:
    """Return the user's verb and text, or None once the first round is over."""
    match = read_match(str(path))
    game = match.game
    if game.finished or match.earlier_rounds:
        return None
    return VERBS[game.phase], game.notate(game.resolve(agents.load(game.name, "rule").act(game.view(0))))


def _host_with_skill(game: str, seed: int, path: Path) -> list[tuple[int, float]]:
    """Return the output size and the seconds of each call."""
    engine, calls = [os.environ.get("PAIZHUO_BARE_PYTHON", sys.executable), "-S", ROOT / "engine.py"], [(0, 0.0)]
    path.write_bytes(subprocess.check_output([*engine, "new", "--game", game, "--view", "0", "--seed", str(seed)]))
    arguments = ["auto", path]
    while True:
        start_time = time.perf_counter()
        output = subprocess.check_output([*engine, *arguments, "--brief"])
        calls.append((len(output), time.perf_counter() - start_time))
        if (move := _choose_move(path)) is None:
            return calls
        arguments = [move[0], path, "0", move[1], "--auto"]


async def _host_with_mcp(game: str, directory: Path) -> list[list[tuple[int, float]]]:
    arguments, deals = [str(ROOT / "engine.py"), "mcp", "--data", str(directory)], []
    async with mcp.Client(mcp.StdioServerParameters(command=sys.executable, args=arguments)) as client:

        async def call_tool(name: str, **arguments: str) -> dict:
            start_time = time.perf_counter()
            text = (await client.call_tool(name, arguments)).content[0].text
            deals[-1].append((len(text.encode()), time.perf_counter() - start_time))
            return json.loads(text)

        for _ in range(DEAL_COUNT):
            deals.append([])
            path = directory / f"{(await call_tool('start', game=game))['game_id']}.json"
            while move := _choose_move(path):
                await call_tool("play", move=move[1])
    return deals


def _print_rows(label: str, deals: list[list[tuple[int, float]]]) -> None:
    for unit, values in (
        ("calls", list(map(len, deals))),
        ("KB", [sum(size for size, _ in calls) / 1000 for calls in deals]),
        ("s a call", [seconds for calls in deals for _, seconds in calls if seconds]),
    ):
        print_result_row(f"{label}, mean", statistics.mean(values), unit)
        print_result_row(f"{label}, maximum", max(values), unit)
