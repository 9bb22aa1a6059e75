"""Version 1 of the Dou Dizhu features. The layout is tabled in docs/environments.md; a change needs a new version."""

from __future__ import annotations

from paizhuo.core.bits import bit_count, highest_bit_index
from paizhuo.core.feature_encoding import write_one_hot, write_thermometer_code, write_value
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, NO_SEAT, PASS, TRICK_OWNER, Features
from paizhuo.doudizhu.counts import (
    ALL_RANKS,
    JOKERS,
    RANK_BITS,
    RANK_COUNT,
    SMALL_JOKER,
    count_cards,
    get_rank_count,
    mask_ranks_with_at_least,
)
from paizhuo.doudizhu.dealing import get_unplayed_kitty, get_unseen_cards
from paizhuo.doudizhu.moves import CARDS_MASK, find_higher_bodies, get_kicker_width, get_length, get_top_rank, get_width
from paizhuo.doudizhu.planning import STACK_SIZE, find_best_plan, get_play_count, get_unchained_cards
from paizhuo.doudizhu.state import (
    BID,
    BIDS,
    HANDS,
    LANDLORD,
    LAST_MOVES,
    PLAYED,
    PREVIOUS_MOVES,
    RULES,
    SEAT_COUNT,
    STAKE,
    get_hand_size,
)
from paizhuo.doudizhu.wilds import assign_wilds, get_effective_cards

# The context that `encode_observation` writes for `encode_move`, after the planner's stack.
_PLAN, _UNSEEN, _NEXT_HAND_SIZE, _PREVIOUS_HAND_SIZE, _SCRATCH_SIZE = range(STACK_SIZE, STACK_SIZE + 5)


@kernel
def encode_observation(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    hand = assign_wilds(state[HANDS + seat], state[RULES])
    unseen, move_to_beat = get_unseen_cards(state, seat), state[MOVE_TO_BEAT]
    plan = find_best_plan(hand, scratch)
    scratch[_PLAN], scratch[_UNSEEN] = plan, unseen
    offset = _write_cards(row, 0, hand)
    offset = _write_cards(row, offset, unseen)
    offset = write_rank_counts(row, offset, get_unplayed_kitty(state))
    offset = _write_plan(row, offset, plan, unseen)
    offset = _write_hand_size(row, offset, count_cards(hand))
    offset = write_rank_counts(row, offset, state[LAST_MOVES + seat])
    for step in range(1, SEAT_COUNT):
        other = (seat + step) % SEAT_COUNT
        hand_size = get_hand_size(state, other)
        scratch[_NEXT_HAND_SIZE + step - 1] = hand_size
        offset = _write_hand_size(row, offset, hand_size)
        offset = write_rank_counts(row, offset, state[PLAYED + other])
        offset = write_rank_counts(row, offset, state[LAST_MOVES + other])
        offset = write_rank_counts(row, offset, state[PREVIOUS_MOVES + other])
        offset = write_one_hot(row, offset, state[BIDS + other], 4)
        offset = write_value(row, offset, state[TRICK_OWNER] == other)
    offset = _write_shape(row, offset, move_to_beat)
    offset = write_value(row, offset, bit_count(_find_bombs(unseen)))
    write_one_hot(
        row,
        offset,
        SEAT_COUNT if state[LANDLORD] == NO_SEAT else (seat + SEAT_COUNT - state[LANDLORD]) % SEAT_COUNT,
        SEAT_COUNT + 1,
    )


@kernel
def encode_move(state: IntBuffer, move: int, row: IntBuffer, scratch: IntBuffer) -> None:
    cards, unseen = get_effective_cards(move), scratch[_UNSEEN]
    remaining = assign_wilds(state[HANDS + state[CURRENT_SEAT]] - (move & CARDS_MASK), state[RULES])
    plan = find_best_plan(remaining, scratch) if cards else scratch[_PLAN]
    offset = write_rank_counts(row, 0, cards)
    offset = _write_shape(row, offset, move)
    offset = write_value(row, offset, move >= BID)
    offset = _write_plan(row, offset, plan, unseen)
    offset = write_thermometer_code(row, offset, get_play_count(plan) - get_play_count(scratch[_PLAN]) + 1, 3)
    offset = write_value(row, offset, remaining == 0)
    offset = write_value(row, offset, bit_count(_find_bombs(remaining)))
    if cards:
        response_count = bit_count(find_higher_bodies(unseen, move))
        offset = write_thermometer_code(row, offset, response_count, 3)
        offset = write_value(row, offset, find_higher_bodies(remaining, move) != 0)
        for slot in (_NEXT_HAND_SIZE, _PREVIOUS_HAND_SIZE):
            offset = write_value(row, offset, response_count > 0 and scratch[slot] >= count_cards(cards))
            offset = write_value(row, offset, response_count > 0 and scratch[slot] == count_cards(cards))


@kernel
def encode_hidden(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    offset = 0
    for step in range(1, SEAT_COUNT):
        hand = assign_wilds(state[HANDS + (seat + step) % SEAT_COUNT], state[RULES])
        opposing_cards = state[HANDS + seat] + state[HANDS + (seat + SEAT_COUNT - step) % SEAT_COUNT]
        offset = _write_cards(row, offset, hand)
        offset = _write_plan(row, offset, find_best_plan(hand, scratch), opposing_cards)
        offset = write_value(row, offset, bit_count(_find_bombs(hand)))
        offset = write_value(
            row, offset, state[MOVE_TO_BEAT] != PASS and find_higher_bodies(hand, state[MOVE_TO_BEAT]) != 0
        )
    write_thermometer_code(row, offset, state[STAKE] - 1, 2)  # public, but version 1 gives it only to the critic


@kernel
def _find_bombs(cards: int) -> int:
    """Return a mask with a bit for each bomb, and one for the rocket."""
    return mask_ranks_with_at_least(cards, 4) | (2 if cards & JOKERS == JOKERS else 0)


@kernel
def write_rank_counts(row: IntBuffer, offset: int, cards: int) -> int:
    for rank in range(RANK_COUNT):
        row[offset + rank] = get_rank_count(cards, rank)
    return offset + RANK_COUNT


@kernel
def _write_cards(row: IntBuffer, offset: int, cards: int) -> int:
    for rank in range(SMALL_JOKER):
        offset = write_thermometer_code(row, offset, get_rank_count(cards, rank), 4)
    offset = write_value(row, offset, get_rank_count(cards, SMALL_JOKER))
    return write_value(row, offset, get_rank_count(cards, SMALL_JOKER + 1))


@kernel
def _write_hand_size(row: IntBuffer, offset: int, cards: int) -> int:
    offset = write_thermometer_code(row, offset, cards - 1, 7)
    return write_thermometer_code(row, offset, (cards - 7) // 2, 6)


@kernel
def _write_shape(row: IntBuffer, offset: int, move: int) -> int:
    offset = write_one_hot(row, offset, -1 if move == PASS else get_top_rank(move), RANK_COUNT)
    offset = write_one_hot(row, offset, get_width(move), 5)
    offset = write_one_hot(row, offset, get_kicker_width(move) - 1, 2)
    offset = write_value(row, offset, get_length(move) > 1)
    return write_value(row, offset, count_cards(move & CARDS_MASK) > 6)


@kernel
def _write_plan(row: IntBuffer, offset: int, plan: int, opposing_cards: int) -> int:
    """Write the play count, the unchained singles and pairs, and how many groups `opposing_cards` can beat."""
    offset = write_thermometer_code(row, offset, get_play_count(plan) - 1, 8)
    unchained = get_unchained_cards(plan)
    for width in range(1, 4):
        groups = mask_ranks_with_at_least(unchained, width) - mask_ranks_with_at_least(unchained, width + 1)
        if width < 3:
            for rank in range(RANK_COUNT if width == 1 else SMALL_JOKER):
                offset = write_value(row, offset, groups >> RANK_BITS * rank & 1)
        beatable = ALL_RANKS & (1 << highest_bit_index(mask_ranks_with_at_least(opposing_cards, width) | 1)) - 1
        offset = write_value(row, offset, bit_count(groups & beatable))
        offset = write_value(row, offset, bit_count(groups & ~beatable))
    return offset


FEATURES = Features(
    1,
    348,
    95,
    198,
    _SCRATCH_SIZE,
    _SCRATCH_SIZE,
    (_PLAN, _SCRATCH_SIZE),
    encode_observation,
    encode_move,
    encode_hidden,
)
