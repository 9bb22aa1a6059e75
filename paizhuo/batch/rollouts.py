"""Uniformly random rollouts of whole games."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from paizhuo import games
from paizhuo.core.backends import Array
from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.game import Game
from paizhuo.core.kernel import IntBuffer
from paizhuo.core.rng import derive_key, derive_run_key, random_below
from paizhuo.core.state import FINISHED, PHASE

_MAX_DECISIONS = 4 * 108  # each card is played alone, and every other seat passes
_POLICY_KEY_INDEX = 1 << 40  # the stream index of the policy's key, above those used to deal


class RolloutChunk(NamedTuple):
    """The totals of a range of games."""

    games: int
    decisions: int
    score: int
    """The sum of seat 0's scores."""
    records: Sequence[dict[str, Any]] = ()


@cache
def build_rollout_kernel(game: str) -> Callable[[int, int, int, int, IntBuffer, IntBuffer, IntBuffer], tuple[int, int]]:
    """Return the kernel that plays games `first` to `last - 1` of a run, without their openings.

    It returns the number of decisions and the sum of seat 0's scores. Unless `trace` is empty, it receives the state
    and the move of each decision.
    """
    kernels = games.get_game_class(game).kernels
    start, legal_moves, play, score = (
        kernels.start_game,
        kernels.generate_legal_moves,
        kernels.apply_move,
        kernels.compute_score,
    )

    def play_out(
        seed: int, first: int, last: int, rules: int, state: IntBuffer, moves: IntBuffer, trace: IntBuffer
    ) -> tuple[int, int]:
        decision_count = score_sum = 0
        for number in range(first, last):
            key = derive_key(seed, number)
            start(state, key, rules, False)
            policy_key = derive_key(key, _POLICY_KEY_INDEX)
            decision_index = 0
            while state[PHASE] != FINISHED:
                move = moves[random_below(policy_key, decision_index, legal_moves(state, moves))]
                if len(trace):
                    offset = (decision_count + decision_index) * (len(state) + 1)
                    for slot in range(len(state)):
                        trace[offset + slot] = state[slot]
                    trace[offset + len(state)] = move
                play(state, move)
                decision_index += 1
            decision_count += decision_index
            score_sum += score(state, 0)
        return decision_count, score_sum

    return play_out


def run_rollouts(game: str, rules: str, seed: int, first: int, last: int) -> RolloutChunk:
    """Run the compiled rollout kernel. It releases the GIL, so threads can share a run."""
    return RolloutChunk(last - first, *_run_kernel(game, rules, seed, first, last, np.empty(0, np.int64))[:2])


def play_random_game(game: str, rules: str, seed: int, number: int) -> Game:
    """Return game `number` of the same run as a `Game` object."""
    finished_game = games.create_game(game, seed=seed, rules=rules, number=number, opening=False)
    trace = np.empty((_MAX_DECISIONS, finished_game.kernels.state_size + 1), np.int64)
    decision_count, _, final_state = _run_kernel(game, rules, seed, number, number + 1, trace.ravel())
    steps = trace[:decision_count]
    finished_game.append_steps(steps[:, :-1].tolist(), steps[:, -1].tolist(), final_state.tolist())
    return finished_game


def _run_kernel(game: str, rules: str, seed: int, first: int, last: int, trace: Array) -> tuple[int, int, Array]:
    """Return the kernel's results, and the last game's final state."""
    game_class = games.get_game_class(game)
    state = np.zeros(game_class.kernels.state_size, np.int64)
    moves = np.empty(game_class.kernels.max_moves, np.int64)
    run_kernel = compile_kernel(build_rollout_kernel(game), game)
    decision_count, score = run_kernel(
        derive_run_key(seed), first, last, game_class.rules_code(rules), state, moves, trace
    )
    return decision_count, score, state
