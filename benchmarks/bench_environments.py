"""Random-play throughput with observations, on one core unless the row label says otherwise.

paizhuo steps 2,048 games per call, and encodes every observation and candidate move. OpenSpiel plays Dou Dizhu from a
Python loop that requests the observation tensor and the legal actions.
"""

import random

import numpy as np
import pyspiel

from benchmarks.measure import measure_max_rate, print_result_row
from paizhuo.envs import BatchedEnv


def measure_batched_rate(game: str, batch_size: int, threads: int) -> float:
    env, rng = BatchedEnv(game, batch_size, seed=20, threads=threads), np.random.default_rng(0)
    step_count = max(150, 100_000 // batch_size)

    def step_environment() -> int:
        batch = env.reset()
        for _ in range(step_count):
            batch = env.step(rng.integers(np.diff(batch.offsets)))
        return batch_size * step_count

    env.reset()
    return measure_max_rate(step_environment)


def play_openspiel_games() -> int:
    game, decision_count = pyspiel.load_game("dou_dizhu"), 0
    for _ in range(1500):
        state = game.new_initial_state()
        while not state.is_terminal():
            if not state.is_chance_node():
                state.observation_tensor()
                decision_count += 1
            state.apply_action(random.choice(state.legal_actions()))
    return decision_count


def main() -> None:
    peer_rate = measure_max_rate(play_openspiel_games)
    for game in ("doudizhu", "guandan"):
        for batch_size, threads in ((2048, 1), (2048, 2), (64, 1), (20480, 1)):
            label = f"`BatchedEnv` {game}, {batch_size:,} tables" + (", two threads" if threads > 1 else "")
            print_result_row(
                label,
                measure_batched_rate(game, batch_size, threads),
                "decisions/s",
                "OpenSpiel's Python loop",
                peer_rate,
            )
