"""Compiled loops that apply a policy kernel to each row of a state array."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

import numpy as np

from paizhuo import games
from paizhuo.batch.operations import NO_MOVE, Int64Array
from paizhuo.core.backends import Array
from paizhuo.core.backends.cpu import CompiledKernel, compile_kernel
from paizhuo.core.kernel import FloatBuffer, IntBuffer
from paizhuo.core.rng import random_below

MoveEvaluator = Callable[[IntBuffer, IntBuffer, int, IntBuffer, IntBuffer, FloatBuffer], None]
StateHasher = Callable[[int, int, IntBuffer], int]


def rank_heuristic_moves(
    game: str,
    states: Int64Array,
    queried_moves: Int64Array | None,
    evaluate_moves: MoveEvaluator,
    scratch_size: int,
    float_count: int,
) -> tuple[Int64Array, Int64Array]:
    """Return each state's legal move with the highest sort key, and the number of moves above its queried move."""
    selected, indices = np.empty(len(states), np.int64), np.zeros(len(states), np.int64)
    queried = np.full(len(states), NO_MOVE) if queried_moves is None else queried_moves
    max_moves = games.get_game_class(game).kernels.max_moves
    buffers = [np.empty(size, np.int64) for size in (max_moves, max_moves, scratch_size)]
    _compile_heuristic_loop(game, evaluate_moves)(states, queried, selected, indices, *buffers, np.zeros(float_count))
    return selected, indices


def select_first_moves(game: str, states: Int64Array) -> Int64Array:
    """Return the first legal move of each state."""
    selected, moves = np.empty(len(states), np.int64), np.empty(games.get_game_class(game).kernels.max_moves, np.int64)
    _compile_first_move_loop(game)(states, selected, moves)
    return selected


def select_random_moves(
    game: str, states: Int64Array, turn_counts: Int64Array, hash_state: StateHasher, seed: int
) -> Int64Array:
    """Return a uniform legal move of each state, drawn with the key `hash_state(seed, turn_count, state)`."""
    selected, moves = np.empty(len(states), np.int64), np.empty(games.get_game_class(game).kernels.max_moves, np.int64)
    _compile_random_loop(game, hash_state)(states, turn_counts, seed, selected, moves)
    return selected


@cache
def _compile_heuristic_loop(game: str, evaluate_moves: MoveEvaluator) -> CompiledKernel:
    generate_legal_moves = games.get_game_class(game).kernels.generate_legal_moves

    def rank_moves(
        states: Array,
        queried: Array,
        selected: Array,
        indices: Array,
        moves: Array,
        keys: Array,
        scratch: Array,
        floats: Array,
    ) -> None:
        for index in range(len(states)):
            for slot in range(len(scratch)):
                scratch[slot] = 0
            move_count, best = generate_legal_moves(states[index], moves), 0
            evaluate_moves(states[index], moves, move_count, keys, scratch, floats)
            for candidate in range(move_count):
                if keys[candidate] > keys[best]:
                    best = candidate
                if moves[candidate] == queried[index]:
                    for other in range(move_count):
                        indices[index] += keys[other] > keys[candidate]
            selected[index] = moves[best]

    return compile_kernel(rank_moves, game)


@cache
def _compile_random_loop(game: str, hash_state: StateHasher) -> CompiledKernel:
    generate_legal_moves = games.get_game_class(game).kernels.generate_legal_moves

    def draw_moves(states: Array, turn_counts: Array, seed: int, selected: Array, moves: Array) -> None:
        for index in range(len(states)):
            key = hash_state(seed, turn_counts[index], states[index])
            selected[index] = moves[random_below(key, 0, generate_legal_moves(states[index], moves))]

    return compile_kernel(draw_moves, game)


@cache
def _compile_first_move_loop(game: str) -> CompiledKernel:
    generate_legal_moves = games.get_game_class(game).kernels.generate_legal_moves

    def take_first_moves(states: Array, selected: Array, moves: Array) -> None:
        for index in range(len(states)):
            generate_legal_moves(states[index], moves)
            selected[index] = moves[0]

    return compile_kernel(take_first_moves, game)
