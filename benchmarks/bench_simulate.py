"""Throughput of `simulate`.

Random play is compared with OpenSpiel's Dou Dizhu run entirely in C++ (`pyspiel.evaluate_bots` with uniform random
bots). Both count player decisions, including passes and excluding dealing; OpenSpiel's count includes its bids.
paizhuo's rate is the one that the command reports, which excludes interpreter startup and kernel loading. No GuanDan
peer is installable with pip, so the same OpenSpiel rate is its baseline. Memory is the command's peak resident set size
(RSS).
"""

import json
import subprocess
import sys
import tempfile
import time

import pyspiel

from benchmarks.measure import ROOT, print_result_row

PAIZHUO_COMMAND = [sys.executable, "-m", "paizhuo"]
TITLES_AND_GAME_COUNTS = {"doudizhu": ("Dou Dizhu", 1_000_000), "guandan": ("GuanDan", 100_000)}
# A child's peak RSS starts at its parent's RSS, so the command is launched from a small intermediate process.
PEAK_RSS_SCRIPT = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"""


def measure_openspiel_rate(game_count: int = 10_000) -> float:
    game = pyspiel.load_game("dou_dizhu")
    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(3)]
    decision_count, seconds = 0, 0.0
    for seed in range(game_count):
        state = game.new_initial_state()
        start_time = time.perf_counter()
        pyspiel.evaluate_bots(state, bots, seed)
        seconds += time.perf_counter() - start_time
        decision_count += sum(step.player >= 0 for step in state.full_history())
    return decision_count / seconds


def measure_simulation(game: str, game_count: int, threads: int, *options: str) -> tuple[float, float]:
    """Run `paizhuo simulate`, and return its decisions per second and its peak RSS in megabytes."""
    command = [
        *PAIZHUO_COMMAND,
        "simulate",
        game,
        "--games",
        str(game_count),
        "--threads",
        str(threads),
        "--json",
        *options,
    ]
    output = subprocess.check_output([sys.executable, "-c", PEAK_RSS_SCRIPT, *command], cwd=ROOT)
    result, peak_rss = map(json.loads, output.splitlines())
    return result["decisions"] / result["seconds"], peak_rss / (1e6 if sys.platform == "darwin" else 1e3)


def main() -> None:
    peer_rate = max(measure_openspiel_rate() for _ in range(3))
    for game, (title, game_count) in TITLES_AND_GAME_COUNTS.items():
        measure_simulation(game, 1, 1)  # compiles, if the cache is cold
        serial_rate, parallel_rate = (
            max(measure_simulation(game, game_count, threads)[0] for _ in range(3)) for threads in (1, 2)
        )
        print_result_row(
            f"`simulate` {title}, 1 thread",
            serial_rate,
            "decisions/s",
            "OpenSpiel Dou Dizhu in C++",
            peer_rate,
        )
        print_result_row(f"`simulate` {title}, 2 threads", parallel_rate, "decisions/s", "1 thread", serial_rate)
        small_run_megabytes, large_run_megabytes = (
            measure_simulation(game, count, 2)[1] for count in (game_count // 100, game_count * 4)
        )
        print_result_row(
            f"`simulate` {title}, memory for {game_count * 4:,} games",
            large_run_megabytes,
            "MB",
            f"{game_count // 100:,} games",
            small_run_megabytes,
        )
        with tempfile.TemporaryDirectory() as directory:
            record_path = f"{directory}/games.jsonl.gz"
            recording_rate, _ = measure_simulation(game, game_count // 500, 1, "--record", record_path)
        label = f"`simulate` {title} `--record`, 1 thread"
        print_result_row(label, recording_rate, "decisions/s", "OpenSpiel in C++, with no record", peer_rate)
