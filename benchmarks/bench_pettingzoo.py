"""Throughput of the PettingZoo environments, compared with RLCard's Dou Dizhu environment.

Each plays complete games from a Python loop on one core, builds an observation for every decision, and samples a legal
action uniformly with `random.choice`. The actions come from the environment's list or from the action mask. Passes
count as decisions, and the time includes resets. RLCard has no GuanDan, so its Dou Dizhu rate is the baseline.
"""

import random
from functools import partial
from typing import Any

import numpy as np
import rlcard

from benchmarks.measure import measure_max_rate, print_result_row
from paizhuo.envs import pettingzoo_env


def play_pettingzoo_games(env: Any, game_count: int, from_mask: bool) -> int:
    decision_count = 0
    for _ in range(game_count):
        env.reset()
        for _ in env.agent_iter():
            observation, _, terminated, _, info = env.last()
            if terminated:
                env.step(None)
                continue
            legal_actions = np.flatnonzero(observation["action_mask"] == 1) if from_mask else info["legal_actions"]
            env.step(random.choice(legal_actions))
            decision_count += 1
    return decision_count


def play_rlcard_games(env: Any, game_count: int) -> int:
    decision_count = 0
    for _ in range(game_count):
        state, _ = env.reset()
        while not env.is_over():
            state, _ = env.step(random.choice(list(state["legal_actions"])))
            decision_count += 1
    return decision_count


def main() -> None:
    random.seed(0)
    peer_rate = measure_max_rate(partial(play_rlcard_games, rlcard.make("doudizhu", {"seed": 0}), 150))
    for game, title in (("doudizhu", "Dou Dizhu"), ("guandan", "GuanDan")):
        env = pettingzoo_env(game)
        env.reset(seed=0)
        for from_mask, source in ((False, "listed actions"), (True, "action mask")):
            paizhuo_rate = measure_max_rate(partial(play_pettingzoo_games, env, 500, from_mask))
            print_result_row(
                f"PettingZoo {title}, {source}", paizhuo_rate, "decisions/s", "RLCard Dou Dizhu", peer_rate
            )


if __name__ == "__main__":
    main()
