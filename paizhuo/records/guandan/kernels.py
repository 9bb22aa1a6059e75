"""Applies encoded steps to the GuanDan kernels."""

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import FINISHED, NO_SEAT, OPENING, PHASE
from paizhuo.guandan import moves, tribute
from paizhuo.guandan import state as slots
from paizhuo.guandan.cards import ACE, RANK_BITS, SMALL_JOKER, add_card_masks
from paizhuo.guandan.rules import apply_exact_move, find_exact_move
from paizhuo.guandan.state import SEAT_COUNT
from paizhuo.records.replay_kernel import (
    CARD_CODE_COUNT,
    CARD_COUNT,
    CARDS,
    GIVE,
    ILLEGAL,
    KEY,
    PASS_TURN,
    PATTERN,
    SEAT,
    STEP_TYPE,
    build_replay_kernel,
)

# Setup values, after the hand sizes. Without a previous round, the order is NO_SEAT four times.
_RULES, _HOST, _HOST_LEVEL, _GUEST_LEVEL, _FAILURES, _, _LEADER, _ORDER = range(SEAT_COUNT, SEAT_COUNT + 8)

# Extra slots after the state, which save many kernel calls from Python on a large file.
GIVEN_CARDS, RECEIVERS, FINISHERS = range(
    slots.STATE_SIZE, slots.STATE_SIZE + 3 * SEAT_COUNT, SEAT_COUNT
)  # by giver, and by finish position
NEXT_LEVELS, _, NEXT_FAILURES, _, PROMOTION, MATCH_WINNER = range(FINISHERS + SEAT_COUNT, FINISHERS + SEAT_COUNT + 6)
EXTRA_SLOT_COUNT = MATCH_WINNER + 1 - slots.STATE_SIZE

_SMALL_JOKER_CODE = 94
_SUITS = (0, 3, 2, 0, 1)  # the kernels' suit for each of the dataset's
_KINDS = (  # for each `pattern`
    moves.ANY_KIND,
    1 << moves.SINGLE,
    1 << moves.PAIR,
    1 << moves.THREE_PAIRS,
    1 << moves.TRIPLE,
    1 << moves.TWO_TRIPLES,
    1 << moves.STRAIGHT,
    1 << moves.FULL_HOUSE,
    moves.BOMB_KINDS,
)


@kernel
def _decode_card(code: int) -> int:
    if code >= _SMALL_JOKER_CODE:
        return 1 << RANK_BITS * (SMALL_JOKER + code - _SMALL_JOKER_CODE)
    return 1 << RANK_BITS * (ACE if code & 15 == 1 else (code & 15) - 2) + _SUITS[code >> 4]


@kernel
def _initialize_state(state: IntBuffer, hand_counts: IntBuffer, setup_values: IntBuffer) -> None:
    slots.reset_state(
        state, setup_values[_RULES], setup_values[_HOST], setup_values[_HOST_LEVEL], setup_values[_GUEST_LEVEL]
    )
    state[slots.ACE_FAILURE_COUNTS], state[slots.ACE_FAILURE_COUNTS + 1] = (
        setup_values[_FAILURES],
        setup_values[_FAILURES + 1],
    )
    for seat in range(SEAT_COUNT):
        first_copy_mask = second_copy_mask = 0
        for code in range(CARD_CODE_COUNT):
            for _ in range(hand_counts[seat * CARD_CODE_COUNT + code]):
                first_copy_mask, second_copy_mask = add_card_masks(
                    first_copy_mask, second_copy_mask, _decode_card(code), 0
                )
        slots.add_cards(state, seat, first_copy_mask, second_copy_mask)
        state[RECEIVERS + seat] = NO_SEAT
    if setup_values[_ORDER] == NO_SEAT:
        slots.begin_play(state, setup_values[_LEADER])
    else:
        tribute.begin_tribute(
            state, setup_values[_ORDER], setup_values[_ORDER + 1], setup_values[_ORDER + 2], setup_values[_ORDER + 3]
        )


@kernel
def _apply_step(
    state: IntBuffer, hand_counts: IntBuffer, encoded_steps: IntBuffer, offset: int, scratch: IntBuffer
) -> int:
    step_type, pattern = encoded_steps[offset + STEP_TYPE], encoded_steps[offset + PATTERN]
    if (step_type == GIVE) != (state[PHASE] == OPENING) or (step_type == PASS_TURN) != (
        encoded_steps[offset + CARD_COUNT] == 0
    ):
        return ILLEGAL
    first_copy_mask = second_copy_mask = 0
    for card_offset in range(offset + CARDS, offset + CARDS + encoded_steps[offset + CARD_COUNT]):
        first_copy_mask, second_copy_mask = add_card_masks(
            first_copy_mask, second_copy_mask, _decode_card(encoded_steps[card_offset]), 0
        )
    kinds = _KINDS[pattern] if 0 <= pattern < len(_KINDS) else 0
    move = find_exact_move(state, first_copy_mask, second_copy_mask, kinds, encoded_steps[offset + KEY] + 0, scratch)
    if move < 0:
        return ILLEGAL
    apply_exact_move(state, move, first_copy_mask, second_copy_mask)
    if step_type == GIVE:
        state[GIVEN_CARDS + encoded_steps[offset + SEAT]] = encoded_steps[offset + CARDS]
        _deliver_transfers(state, hand_counts)
    elif state[PHASE] == FINISHED:
        _record_result(state)
    return move


@kernel
def _deliver_transfers(state: IntBuffer, hand_counts: IntBuffer) -> None:
    """Add each given card to its receiver's hand, once the receiver is known."""
    for giver in range(SEAT_COUNT):
        if state[GIVEN_CARDS + giver] and state[RECEIVERS + giver] == NO_SEAT:
            state[RECEIVERS + giver] = receiver = tribute.get_counterpart(state, giver)
            if receiver != NO_SEAT:
                hand_counts[receiver * CARD_CODE_COUNT + state[GIVEN_CARDS + giver]] += 1


@kernel
def _record_result(state: IntBuffer) -> None:
    for seat in range(SEAT_COUNT):
        state[FINISHERS + state[slots.FINISH_POSITIONS + seat] - 1] = seat
    for team in range(2):
        state[NEXT_LEVELS + team], state[NEXT_FAILURES + team] = slots.compute_next_standing(state, team)
    state[PROMOTION], state[MATCH_WINNER] = slots.compute_promotion(state), slots.get_match_winner(state)


REPLAY_KERNEL = build_replay_kernel(SEAT_COUNT, _initialize_state, _apply_step)
