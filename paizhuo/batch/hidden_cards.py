"""Compiled, in-place operations on the hidden cards of each row of a state array."""

from __future__ import annotations

from functools import cache

from paizhuo import games
from paizhuo.batch.operations import Int64Array
from paizhuo.core.backends import Array
from paizhuo.core.backends.cpu import CompiledKernel, compile_kernel
from paizhuo.core.rng import derive_key
from paizhuo.core.state import CURRENT_SEAT


def conceal_states(game: str, states: Int64Array) -> None:
    """Erase from each state all that its current seat cannot know."""
    _compile_loops(game)[0](states)


def redeal_states(game: str, states: Int64Array, seat: int, key: int) -> None:
    """Deal the cards that `seat` cannot see at random, with a different key for each state."""
    _compile_loops(game)[1](states, seat, key)


def restore_previous_hands(game: str, previous_states: Int64Array, next_states: Int64Array) -> None:
    """Give each of `previous_states` the hands that lead to the same row of `next_states` in one turn."""
    _compile_loops(game)[2](previous_states, next_states)


@cache
def _compile_loops(game: str) -> list[CompiledKernel]:
    kernels = games.get_game_class(game).kernels
    conceal, redeal, restore_hands = kernels.conceal, kernels.redeal, kernels.restore_previous_hands

    def conceal_rows(states: Array) -> None:
        for index in range(len(states)):
            conceal(states[index], states[index, CURRENT_SEAT])

    def redeal_rows(states: Array, seat: int, key: int) -> None:
        for index in range(len(states)):
            redeal(states[index], seat, derive_key(key, index))

    def restore_rows(previous_states: Array, next_states: Array) -> None:
        for index in range(len(previous_states)):
            restore_hands(previous_states[index], next_states[index])

    return [compile_kernel(conceal_rows, game), compile_kernel(redeal_rows, game), compile_kernel(restore_rows, game)]
