"""How well a review's cost of a move agrees with playing it out. This is no timing.

Each position is a random decision, in its own game of the `rule` agent, at which the net prefers another move. The
reference plays both moves to the end on 256 separately sampled deals, with the net in every seat. It has a sampling
error of its own, so no estimate can agree with it fully.
"""

import random

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.measure import print_result_row
from paizhuo import agents, games
from paizhuo.agents.review import VERIFICATION_DEAL_COUNT, verify_cost
from paizhuo.agents.rollouts import estimate_cost

GAME_COUNTS = {"doudizhu": 300, "guandan": 150}
REFERENCE_DEAL_COUNT, UNLIMITED_DEPTH = 256, 1000


def measure_costs(game_name: str) -> np.ndarray:
    """Return a row for each position: the net's cost, that of rollouts, the verified one, and the reference."""
    net, rule, reference_net = (
        agents.load(game_name, "net"),
        agents.load(game_name, "rule"),
        agents.load(game_name, "net", seed=1),
    )
    rng, rows = random.Random(0), []
    for number in range(GAME_COUNTS[game_name]):
        game, disputes = games.create_game(game_name, seed=2027, number=number, opening=False), []
        while not game.finished:
            view = game.view(game.current_player)
            move, choices = rule.act(view), net.rank(view)
            played = next(choice for choice in choices if choice.move == move)
            disputes += [(view, choices[0], played)] * (played is not choices[0])
            game.play(move)
        for view, best, played in rng.sample(disputes, min(1, len(disputes))):
            comparison = view, best.move, played.move
            rows.append(
                (
                    best.win_chance - played.win_chance,
                    estimate_cost(net, *comparison, VERIFICATION_DEAL_COUNT).mean,
                    verify_cost(net, *comparison),
                    estimate_cost(reference_net, *comparison, REFERENCE_DEAL_COUNT, [UNLIMITED_DEPTH]).mean,
                )
            )
    return np.array(rows)


def main() -> None:
    for game_name in games.GAME_NAMES:
        with threadpool_limits(1):
            net_costs, rollout_costs, verified_costs, reference_costs = measure_costs(game_name).T
        for label, costs in (("the net's cost", net_costs), ("the rollouts' cost", rollout_costs)):
            print_result_row(f"{game_name}: correlation of {label}", np.corrcoef(costs, reference_costs)[0, 1], "")
        for label, costs in (("disputed moves", net_costs), ("verified mistakes", verified_costs)):
            is_selected = costs > 0
            prefix, references = f"{game_name}: of {is_selected.sum()} {label}", reference_costs[is_selected]
            print_result_row(f"{prefix}, worse in the reference", 100 * (references > 0).mean(), "%")
            print_result_row(f"{prefix}, mean reported cost", 100 * costs[is_selected].mean(), "points")
            print_result_row(f"{prefix}, mean reference cost", 100 * references.mean(), "points")
