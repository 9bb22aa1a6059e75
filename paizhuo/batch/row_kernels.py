"""The operations on one row of a state array. A backend supplies the loop over the rows."""

from __future__ import annotations

from functools import cache
from typing import NamedTuple

from paizhuo import games
from paizhuo.core.backends import Array, Operation
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import derive_key
from paizhuo.core.state import CURRENT_SEAT, FINISHED, PHASE

NO_MOVE = -1


class RowKernels(NamedTuple):
    """One game's operations. `BatchOperations` describes their arguments."""

    deal_row: Operation
    advance_row: Operation
    encode_state_row: Operation
    encode_move_row: Operation


@cache
def create_row_kernels(game: str) -> RowKernels:
    kernels, features = games.get_game_class(game).kernels, games.get_features(game, games.LATEST_FEATURES)
    start_game, apply_move, compute_score = kernels.start_game, kernels.apply_move, kernels.compute_score
    generate_legal_moves, seat_count = kernels.generate_legal_moves, kernels.seat_count
    encode_observation, encode_move, encode_hidden = (
        features.encode_observation,
        features.encode_move,
        features.encode_hidden,
    )
    context_start, context_stop = features.context_slots

    @kernel
    def deal_row(
        index: int,
        move_buffer: IntBuffer,
        scratch: IntBuffer,
        states: Array,
        mask: Array,
        run_key: int,
        numbers: Array,
        rules: int,
        openings: Array,
    ) -> None:
        if mask[index]:
            start_game(states[index], derive_key(run_key, numbers[index]), rules, openings[index])

    @kernel
    def advance_row(
        index: int,
        move_buffer: IntBuffer,
        scratch: IntBuffer,
        states: Array,
        moves: Array,
        skip_forced: bool,
        counts: Array,
        scores: Array,
    ) -> None:
        if counts[index]:
            return
        state, move = states[index], moves[index]
        while True:
            if move != NO_MOVE:
                apply_move(state, move)
            counts[index] = generate_legal_moves(state, move_buffer)
            if counts[index] != 1 or not skip_forced:
                break
            move = move_buffer[0]
        if state[PHASE] == FINISHED:
            for seat in range(seat_count):
                scores[index, seat] = compute_score(state, seat)

    @kernel
    def encode_state_row(
        index: int,
        move_buffer: IntBuffer,
        scratch: IntBuffer,
        states: Array,
        offsets: Array,
        observations: Array,
        has_hidden: bool,
        hidden: Array,
        contexts: Array,
        moves: Array,
        owners: Array,
    ) -> None:
        state = states[index]
        encode_observation(state, state[CURRENT_SEAT], observations[index], scratch)
        for slot in range(context_start, context_stop):
            contexts[index, slot - context_start] = scratch[slot]
        if has_hidden:
            encode_hidden(state, state[CURRENT_SEAT], hidden[index], scratch)
        start, stop = offsets[index], offsets[index + 1]
        for row in range(start, min(stop, start + generate_legal_moves(state, move_buffer))):
            moves[row], owners[row] = move_buffer[row - start], index

    @kernel
    def encode_move_row(
        index: int,
        move_buffer: IntBuffer,
        scratch: IntBuffer,
        states: Array,
        contexts: Array,
        moves: Array,
        owners: Array,
        candidates: Array,
    ) -> None:
        owner = owners[index]
        for slot in range(context_start, context_stop):
            scratch[slot] = contexts[owner, slot - context_start]
        encode_move(states[owner], moves[index], candidates[index], scratch)

    row_kernels = RowKernels(deal_row, advance_row, encode_state_row, encode_move_row)
    for operation in row_kernels:  # the name identifies the operation's files in the compilation cache
        operation.__qualname__ = f"{operation.__name__}_{game}"
    return row_kernels
