"""Arena throughput in compiled batches, beside the same games played one at a time.

The one-worker rates exclude loading the players and the compiled kernels. The command's rates use process wall time.
"""

import sys
import time

from threadpoolctl import threadpool_limits

from benchmarks.measure import measure_command_seconds, print_result_row
from paizhuo import arena, games
from paizhuo.arena.match_runner import MIN_COMPILED_DEALS

DEAL_COUNTS = {"doudizhu": 4000, "guandan": 800}


def measure_game_rate(game: str, players: list[str], deal_count: int) -> float:
    arena.compare(game, *players, min(deal_count, MIN_COMPILED_DEALS), seed=1)
    start_time = time.perf_counter()
    report = arena.compare(game, *players, deal_count)
    return report["games"] / (time.perf_counter() - start_time)


def main() -> None:
    for game in games.GAME_NAMES:
        deal_count = DEAL_COUNTS[game]
        for players in (["rule", "random"], ["net", "net"]):
            with threadpool_limits(1):
                batched, sequential = (measure_game_rate(game, players, n) for n in (deal_count, deal_count // 40))
            print_result_row(f"{game} `{' '.join(players)}`, 1 worker", batched, "games/s", "one at a time", sequential)
        command = [sys.executable, "-m", "paizhuo", "arena", game, "rule", "random", "--deals", str(5 * deal_count)]
        serial, parallel = (10 * deal_count / measure_command_seconds([*command, "--workers", n], 1) for n in "12")
        print_result_row(f"{game} `rule random`, the command, 2 workers", parallel, "games/s", "1 worker", serial)
