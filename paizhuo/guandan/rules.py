"""GuanDan's implementation of the `Kernels` interface, and the validation of plays given as exact cards."""

from __future__ import annotations

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, FINISHED, MOVE_TO_BEAT, OPENING, PASS, PHASE, PLAYING, Kernels
from paizhuo.guandan.cards import count_cards
from paizhuo.guandan.dealing import conceal_state, redeal_hidden_cards, restore_previous_hands, start_game
from paizhuo.guandan.generation import MAX_MOVES, generate_moves, generate_readings
from paizhuo.guandan.moves import can_beat, get_key, get_kind
from paizhuo.guandan.state import (
    FIRST_COPY_MASKS,
    HANDS,
    LEVEL,
    RULES,
    SEAT_COUNT,
    SECOND_COPY_MASKS,
    STATE_SIZE,
    compute_score,
    get_team,
    play_cards,
    play_pass,
)
from paizhuo.guandan.suits import pick_cards
from paizhuo.guandan.tribute import apply_transfer, encode_transfer_move, get_transferable_cards

# Error codes of `find_exact_move`.
GAME_OVER, NOT_IN_HAND, MUST_LEAD, NOT_A_PLAY, NO_SUCH_READING, DOES_NOT_BEAT, NOT_TRANSFERABLE = range(-1, -8, -1)
ANY_KEY = 0


@kernel
def generate_legal_moves(state: IntBuffer, out: IntBuffer) -> int:
    seat, move_to_beat = state[CURRENT_SEAT], state[MOVE_TO_BEAT]
    if state[PHASE] == PLAYING:
        move_count = generate_moves(
            state[HANDS + seat], state[FIRST_COPY_MASKS + seat], state[LEVEL], move_to_beat, state[RULES], out
        )
        out[move_count] = PASS
        return move_count + (move_to_beat != PASS)
    move_count = 0
    cards = get_transferable_cards(state) if state[PHASE] == OPENING else 0
    while cards:
        out[move_count] = encode_transfer_move(state, cards & -cards)
        move_count += 1
        cards &= cards - 1
    return move_count


@kernel
def select_move_cards(state: IntBuffer, move: int) -> tuple[int, int]:
    """Return the exact cards that the legal `move` removes from the current seat's hand."""
    seat = state[CURRENT_SEAT]
    return pick_cards(state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], state[HANDS + seat], move)


@kernel
def apply_move(state: IntBuffer, move: int) -> None:
    if move == PASS:
        play_pass(state)
    else:
        first_copy_mask, second_copy_mask = select_move_cards(state, move)
        apply_exact_move(state, move, first_copy_mask, second_copy_mask)


@kernel
def apply_exact_move(state: IntBuffer, move: int, first_copy_mask: int, second_copy_mask: int) -> None:
    """Apply the `move` that `find_exact_move` returned for these exact cards."""
    if move == PASS:
        play_pass(state)
    elif state[PHASE] == PLAYING:
        play_cards(state, move, first_copy_mask, second_copy_mask)
    else:
        apply_transfer(state, move)


@kernel
def find_exact_move(
    state: IntBuffer, first_copy_mask: int, second_copy_mask: int, kinds: int, key: int, scratch: IntBuffer
) -> int:
    """Return the current seat's move for the exact cards, or a negative error code.

    Empty masks are a pass. A play takes its strongest legal reading that is in the mask `kinds` and has `key`, unless
    `key` is ANY_KEY. `scratch` has MAX_READINGS slots.
    """
    seat = state[CURRENT_SEAT]
    if state[PHASE] == FINISHED:
        return GAME_OVER
    if first_copy_mask & ~state[FIRST_COPY_MASKS + seat] or second_copy_mask & ~state[SECOND_COPY_MASKS + seat]:
        return NOT_IN_HAND
    if state[PHASE] == OPENING:
        return (
            encode_transfer_move(state, first_copy_mask)
            if count_cards(first_copy_mask, second_copy_mask) == 1 and first_copy_mask & get_transferable_cards(state)
            else NOT_TRANSFERABLE
        )
    if not first_copy_mask:
        return MUST_LEAD if state[MOVE_TO_BEAT] == PASS else PASS
    result = NOT_A_PLAY
    for index in range(generate_readings(first_copy_mask, second_copy_mask, state[LEVEL], state[RULES], scratch)):
        move = scratch[index]
        if not matches_reading(move, kinds, key):
            result = NO_SUCH_READING if result == NOT_A_PLAY else result
        elif can_beat(move, state[MOVE_TO_BEAT]):
            result = max(result, move)
        elif result < 0:
            result = DOES_NOT_BEAT
    return result


@kernel
def matches_reading(move: int, kinds: int, key: int) -> bool:
    """Return whether the kind of `move` is in the mask `kinds` and its key matches `key`."""
    return kinds >> get_kind(move) & 1 == 1 and (key == ANY_KEY or key == get_key(move))


KERNELS = Kernels(
    SEAT_COUNT,
    STATE_SIZE,
    MAX_MOVES,
    start_game,
    generate_legal_moves,
    apply_move,
    get_team,
    compute_score,
    conceal_state,
    redeal_hidden_cards,
    restore_previous_hands,
)
