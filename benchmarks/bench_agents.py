"""Each agent's latency on decisions with two or more legal moves, on one core, including feature encoding.

The positions come from self-play games of the `net` agent.
"""

import statistics
import time

from threadpoolctl import threadpool_limits

from benchmarks.measure import print_result_row
from paizhuo import agents, games
from paizhuo.core.move import View


def collect_views(game_name: str, view_count: int) -> list[View]:
    net, views, game_number = agents.load(game_name, "net"), [], 0
    while len(views) < view_count:
        game, game_number = games.create_game(game_name, seed=31, number=game_number, opening=False), game_number + 1
        while not game.finished:
            view = game.view(game.current_player)
            views += [view] * (len(view.legal_moves) > 1)
            game.play(net.act(view))
    return views


def main() -> None:
    for game_name in games.GAME_NAMES:
        views = collect_views(game_name, 2000)
        for label, agent, sample in (
            ("rule", agents.load(game_name, "rule"), views[::4]),
            ("net", agents.load(game_name, "net"), views),
            ("search", agents.load(game_name, "search"), views[::10]),
            ("search:seconds=0.2", agents.load(game_name, "search", seconds=0.2), views[::10]),
        ):
            latencies_ms = []
            with threadpool_limits(1):
                for view in sample[:20] + sample:
                    start_time = time.perf_counter()
                    agent.act(view)
                    latencies_ms.append((time.perf_counter() - start_time) * 1000)
            latencies_ms = latencies_ms[20:]  # discard the warm-up calls, which load the compiled kernels
            print_result_row(f"{game_name} `{label}`, mean", statistics.mean(latencies_ms), "ms")
            print_result_row(
                f"{game_name} `{label}`, 99th percentile", statistics.quantiles(latencies_ms, n=100)[-1], "ms"
            )
