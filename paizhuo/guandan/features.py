"""Version 1 of the GuanDan features. The layout is tabled in docs/environments.md; a change needs a new version.

Ranks are in key order, so the level's cards have the same columns for every level.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, highest_bit_index
from paizhuo.core.feature_encoding import write_one_hot, write_thermometer_code, write_value
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import random_below
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, OPENING, PASS, PHASE, TRICK_OWNER, Features
from paizhuo.guandan import planning
from paizhuo.guandan.cards import (
    ACE,
    ALL_RANKS,
    LOWEST_KEY,
    RANK_BITS,
    get_rank_count,
    get_wild_count,
    mask_ranks_with_at_least,
    masks_to_counts,
    to_key_order,
)
from paizhuo.guandan.generation import find_chain_gaps
from paizhuo.guandan.moves import (
    CHAIN_LENGTHS,
    FULL_HOUSE,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIBUTE,
    get_bomb_tier,
    get_card_count,
    get_key,
    get_kind,
    get_move_counts,
    get_width,
    is_chain,
)
from paizhuo.guandan.state import (
    FINISH_POSITIONS,
    FIRST_COPY_MASKS,
    HAND_SIZES,
    HANDS,
    LAST_MOVES,
    LEVEL,
    PENULTIMATE_MOVES,
    PLAYED_COUNTS,
    PREVIOUS_FINISH_POSITIONS,
    SEAT_COUNT,
    SECOND_COPY_MASKS,
    UNPLAYED_FIRST_COPY_MASK,
    UNPLAYED_SECOND_COPY_MASK,
    get_partner,
)

_KEY_COUNT, _SUITED_KEY_COUNT = 16, 14

# After the planner's slots comes the context that `encode_observation` writes for `encode_move`. The rest is a
# direct-mapped cache of plans, since most hands are unchanged a turn later: an entry is a hand with its level, and the
# result of `find_best_plan`.
_PLAN, _UNCHAINED, _UNSEEN, _CACHE = range(planning.SCRATCH_SIZE, planning.SCRATCH_SIZE + 4)
_CACHE_ENTRY_COUNT, _ENTRY_SIZE = 1 << 15, 4
_LEVEL_SHIFT = 57  # above every card
_SCRATCH_SIZE = _CACHE + _CACHE_ENTRY_COUNT * _ENTRY_SIZE
_MIN_SCRATCH_SIZE = _CACHE + 64 * _ENTRY_SIZE


@kernel
def encode_observation(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    level = state[LEVEL]
    unseen = (
        masks_to_counts(state[UNPLAYED_FIRST_COPY_MASK], state[UNPLAYED_SECOND_COPY_MASK], level) - state[HANDS + seat]
    )
    plan, unchained = _find_cached_plan(state, seat, scratch)
    scratch[_PLAN], scratch[_UNCHAINED], scratch[_UNSEEN] = plan, unchained, unseen
    offset = _write_cards(row, 0, state[HANDS + seat], level)
    offset = _write_cards(row, offset, unseen, level)
    offset = write_one_hot(row, offset, level, ACE + 1)
    offset = _write_plan(row, offset, plan, unchained, level, unseen)
    offset = _write_hand_size(row, offset, state[HAND_SIZES + seat])
    for step in range(1, SEAT_COUNT):
        other = (seat + step) % SEAT_COUNT
        offset = _write_hand_size(row, offset, state[HAND_SIZES + other])
        offset = write_rank_counts(row, offset, state[PLAYED_COUNTS + other], level)
        offset = _write_summary(row, offset, state[LAST_MOVES + other])
        offset = _write_summary(row, offset, state[PENULTIMATE_MOVES + other])
        offset = write_value(row, offset, state[TRICK_OWNER] == other)
        offset = write_value(row, offset, state[FINISH_POSITIONS + other] == 1)
    offset = _write_summary(row, offset, state[LAST_MOVES + seat])
    offset = _write_shape(row, offset, state[MOVE_TO_BEAT])
    if state[PHASE] == OPENING:
        offset = write_one_hot(row, offset, state[PREVIOUS_FINISH_POSITIONS + seat] - 1, SEAT_COUNT)
        write_one_hot(row, offset, state[PREVIOUS_FINISH_POSITIONS + get_partner(seat)] - 1, SEAT_COUNT)


@kernel
def encode_move(state: IntBuffer, move: int, row: IntBuffer, scratch: IntBuffer) -> None:
    level, seat, unseen, hand_plan = state[LEVEL], state[CURRENT_SEAT], scratch[_UNSEEN], scratch[_PLAN]
    plan, unchained = hand_plan, scratch[_UNCHAINED]
    if move != PASS:
        plan, unchained = planning.find_best_plan_after(state, move, planning.EXACT_EFFORT, scratch)
    plays, bombs = planning.count_plays_and_bombs(plan)
    hand_play_count, hand_bomb_count = planning.count_plays_and_bombs(hand_plan)
    offset = write_rank_counts(row, 0, get_move_counts(move), level)
    offset = _write_shape(row, offset, move)
    offset = _write_plan(row, offset, plan, unchained, level, unseen)
    offset = write_thermometer_code(row, offset, plays - hand_play_count + 2, 4)
    offset = write_thermometer_code(row, offset, hand_bomb_count - bombs, 2)
    offset = write_value(row, offset, get_card_count(move) == state[HAND_SIZES + seat])
    if move != PASS and state[PHASE] != OPENING:
        offset = write_thermometer_code(row, offset, _count_responses(unseen, move, level), 4)
        offset = write_value(
            row, offset, _count_responses(state[HANDS + seat] - get_move_counts(move), move, level) > 0
        )
        for step in range(1, SEAT_COUNT):
            hand_size = state[HAND_SIZES + (seat + step) % SEAT_COUNT]
            offset = write_value(row, offset, hand_size < get_card_count(move))
            offset = write_value(row, offset, hand_size == get_card_count(move))


@kernel
def encode_hidden(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    offset, level = 0, state[LEVEL]
    for step in range(1, SEAT_COUNT):
        other = (seat + step) % SEAT_COUNT
        opposing_cards = state[HANDS + (other + 1) % SEAT_COUNT] + state[HANDS + (other + 3) % SEAT_COUNT]
        plan, unchained = _find_cached_plan(state, other, scratch)
        offset = _write_plan(row, offset, plan, unchained, level, opposing_cards)
        offset = write_value(
            row,
            offset,
            state[MOVE_TO_BEAT] != PASS and _count_responses(state[HANDS + other], state[MOVE_TO_BEAT], level) > 0,
        )


@kernel
def _find_cached_plan(state: IntBuffer, seat: int, scratch: IntBuffer) -> tuple[int, int]:
    """Return `find_best_plan` for the hand of `seat`. A cache entry of zeros is valid for the empty hand."""
    level, first_copy_mask, second_copy_mask = (
        state[LEVEL],
        state[FIRST_COPY_MASKS + seat],
        state[SECOND_COPY_MASKS + seat],
    )
    hand = first_copy_mask | level << _LEVEL_SHIFT
    offset = _CACHE + _ENTRY_SIZE * random_below(hand, second_copy_mask, (len(scratch) - _CACHE) // _ENTRY_SIZE)
    if scratch[offset] != hand or scratch[offset + 1] != second_copy_mask:
        scratch[offset], scratch[offset + 1] = hand, second_copy_mask
        scratch[offset + 2], scratch[offset + 3] = planning.find_best_plan(
            first_copy_mask, second_copy_mask, level, planning.EXACT_EFFORT, scratch
        )
    return scratch[offset + 2], scratch[offset + 3]


@kernel
def _count_responses(counts: int, move: int, level: int) -> int:
    """Return the number of keys for which `counts` can beat `move` with its own kind. Only chains use wilds."""
    if is_chain(move):
        starts, _ = find_chain_gaps(counts, get_width(move))
        return bit_count(starts >> RANK_BITS * (get_key(move) + 1 - CHAIN_LENGTHS[get_width(move)]))
    width = 3 if get_kind(move) == FULL_HOUSE else min(get_card_count(move), 8)
    return bit_count(
        to_key_order(mask_ranks_with_at_least(counts, width), level) >> RANK_BITS * (get_key(move) - 2) + 1
    )


@kernel
def _order_counts_by_key(counts: int, level: int) -> int:
    """Return `counts` without wilds, with a digit for each key."""
    ordered = 0
    for bit in range(RANK_BITS):
        ordered |= to_key_order(counts >> bit & ALL_RANKS, level) << bit
    return ordered


@kernel
def write_rank_counts(row: IntBuffer, offset: int, counts: int, level: int) -> int:
    ordered = _order_counts_by_key(counts, level)
    for key in range(_KEY_COUNT):
        row[offset + key] = get_rank_count(ordered, key)
    return write_value(row, offset + _KEY_COUNT, get_wild_count(counts))


@kernel
def _write_cards(row: IntBuffer, offset: int, counts: int, level: int) -> int:
    ordered = _order_counts_by_key(counts, level)
    for key in range(_SUITED_KEY_COUNT):
        offset = write_thermometer_code(row, offset, get_rank_count(ordered, key), 4)
        offset = write_value(row, offset, max(0, get_rank_count(ordered, key) - 4))
    for key in range(_SUITED_KEY_COUNT, _KEY_COUNT):
        offset = write_thermometer_code(row, offset, get_rank_count(ordered, key), 2)
    return write_thermometer_code(row, offset, get_wild_count(counts), 2)


@kernel
def _write_hand_size(row: IntBuffer, offset: int, cards: int) -> int:
    offset = write_thermometer_code(row, offset, cards, 11)
    return write_thermometer_code(row, offset, (cards - 9) // 3, 5)


@kernel
def _write_summary(row: IntBuffer, offset: int, move: int) -> int:
    """Write the kind of `move`, with all bombs as one kind, and its key in steps of three."""
    offset = write_one_hot(row, offset, min(get_kind(move), STRAIGHT_FLUSH - 1), STRAIGHT_FLUSH)
    return write_thermometer_code(row, offset, (get_key(move) - LOWEST_KEY) // 3, 5)


@kernel
def _write_shape(row: IntBuffer, offset: int, move: int) -> int:
    offset = write_one_hot(row, offset, get_kind(move) if get_kind(move) < TRIBUTE else -1, STRAIGHT_FLUSH + 1)
    offset = write_thermometer_code(row, offset, get_key(move) - LOWEST_KEY, _KEY_COUNT - 1)
    return write_thermometer_code(row, offset, get_bomb_tier(move), 5)


@kernel
def _write_plan(row: IntBuffer, offset: int, plan: int, unchained: int, level: int, opposing_cards: int) -> int:
    """Write the play and bomb counts, the chains, the other groups, and how many `opposing_cards` can beat."""
    plays, bombs = planning.count_plays_and_bombs(plan)
    offset = write_thermometer_code(row, offset, plays, 11)
    offset = write_thermometer_code(row, offset, bombs, 4)
    for index in range(planning.MAX_CHAINS):
        kind, key, _ = planning.get_plan_chain(plan, index)
        if kind == STRAIGHT_FLUSH:
            row[offset] += 1
        elif kind:
            row[offset + 1 + kind - STRAIGHT] += 1
            row[offset + 4] += key > 11
    offset += 5
    for width in range(1, 4):
        groups = to_key_order(
            mask_ranks_with_at_least(unchained, width) - mask_ranks_with_at_least(unchained, width + 1), level
        )
        for key in range(_KEY_COUNT if width < 3 else _SUITED_KEY_COUNT):
            offset = write_value(row, offset, groups >> RANK_BITS * key & 1)
        beatable = (
            1 << highest_bit_index(to_key_order(mask_ranks_with_at_least(opposing_cards, width), level) | 1)
        ) - 1
        offset = write_value(row, offset, bit_count(groups & beatable))
        offset = write_value(row, offset, bit_count(groups & ~beatable))
    offset = write_value(
        row, offset, bit_count(to_key_order(mask_ranks_with_at_least(unchained, 4), level) >> RANK_BITS * 8)
    )
    offset = write_value(row, offset, bit_count(mask_ranks_with_at_least(unchained, 5)))
    offset = write_value(row, offset, bit_count(mask_ranks_with_at_least(unchained, 6)))
    return write_value(row, offset, get_wild_count(unchained))


FEATURES = Features(
    1, 498, 141, 231, _SCRATCH_SIZE, _MIN_SCRATCH_SIZE, (_PLAN, _CACHE), encode_observation, encode_move, encode_hidden
)
