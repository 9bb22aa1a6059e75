"""Applies encoded steps to the Dou Dizhu kernels. The steps start after the bidding."""

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import MOVE_TO_BEAT, PASS
from paizhuo.doudizhu.counts import RANK_BITS, SMALL_JOKER
from paizhuo.doudizhu.state import (
    BIDS,
    DOUBLED_SEATS,
    HANDS,
    KITTY,
    KITTY_SIZE,
    RULES,
    SEAT_COUNT,
    assign_landlord,
    play_cards,
    reset_state,
)
from paizhuo.doudizhu.wilds import find_exact_play
from paizhuo.records.replay_kernel import (
    CARD_CODE_COUNT,
    CARD_COUNT,
    CARDS,
    ILLEGAL,
    KEY,
    PASS_TURN,
    PATTERN,
    STEP_TYPE,
    build_replay_kernel,
)

READING_BYTE_BITS = 7  # a play with wilds has its `get_reading` in the pattern and the key of its step
_RULES, _LANDLORD, _STAKE, _DOUBLED_SEATS, _BIDS = range(
    SEAT_COUNT, SEAT_COUNT + 5
)  # setup values, after the hand sizes
_KITTY = _BIDS + SEAT_COUNT  # its card codes, or zeros
_SMALL_JOKER_CODE, _LOWEST_FACE = 81, 3


@kernel
def _decode_card(code: int) -> int:
    rank = (code & 15) - _LOWEST_FACE if code < _SMALL_JOKER_CODE else SMALL_JOKER + code - _SMALL_JOKER_CODE
    return 1 << RANK_BITS * rank


@kernel
def _initialize_state(state: IntBuffer, hand_counts: IntBuffer, setup_values: IntBuffer) -> None:
    reset_state(state, 0, 0, 0, 0, 0)
    state[RULES] = setup_values[_RULES]
    for index in range(SEAT_COUNT * CARD_CODE_COUNT):
        if hand_counts[index]:
            state[HANDS + index // CARD_CODE_COUNT] += _decode_card(index % CARD_CODE_COUNT)
    assign_landlord(state, setup_values[_LANDLORD], setup_values[_STAKE])
    state[DOUBLED_SEATS] = setup_values[_DOUBLED_SEATS]
    for seat in range(SEAT_COUNT):
        state[BIDS + seat] = setup_values[_BIDS + seat]
    for index in range(_KITTY, _KITTY + KITTY_SIZE):
        if setup_values[index]:
            state[KITTY] += _decode_card(setup_values[index])


@kernel
def _apply_step(
    state: IntBuffer, hand_counts: IntBuffer, encoded_steps: IntBuffer, offset: int, scratch: IntBuffer
) -> int:
    move = PASS
    if encoded_steps[offset + STEP_TYPE] == PASS_TURN:
        if state[MOVE_TO_BEAT] == PASS:
            return ILLEGAL
    else:
        cards = 0
        for index in range(offset + CARDS, offset + CARDS + encoded_steps[offset + CARD_COUNT]):
            cards += _decode_card(encoded_steps[index])
        reading = encoded_steps[offset + PATTERN] << READING_BYTE_BITS | encoded_steps[offset + KEY]
        move = find_exact_play(cards, state[MOVE_TO_BEAT], state[RULES], reading, scratch)
        if move == PASS:
            return ILLEGAL
    play_cards(state, move)
    return move


REPLAY_KERNEL = build_replay_kernel(SEAT_COUNT, _initialize_state, _apply_step)
