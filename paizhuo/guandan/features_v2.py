"""Version 2 of the GuanDan features: version 1, followed by columns for the whole history and the tribute.

Given a row of version 1's width, each kernel writes version 1, so one compiled operation serves both versions.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.feature_encoding import write_mask, write_one_hot, write_thermometer_code, write_value
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, OPENING, PASS, PHASE
from paizhuo.guandan import features
from paizhuo.guandan.cards import (
    BIG_JOKER_KEY,
    JOKERS,
    LOWEST_KEY,
    RANK_BITS,
    get_wild_count,
    get_wild_mask,
    mask_ranks_with_at_least,
    masks_to_counts,
    rank_to_key,
)
from paizhuo.guandan.dealing import get_unseen_cards
from paizhuo.guandan.moves import get_history_index, get_history_offset, get_kind
from paizhuo.guandan.state import (
    DECLINED_MASKS,
    FIRST_COPY_MASKS,
    FOLLOWED_MASKS,
    HANDS,
    KNOWN_CARD_MASKS,
    LED_MASKS,
    LEVEL,
    MAX_KEYS,
    SEAT_COUNT,
    TRIBUTE_REFUSED,
)
from paizhuo.guandan.suits import find_flush_starts

_V1 = features.FEATURES
_OBSERVATION_OFFSET, _MOVE_OFFSET, _HIDDEN_OFFSET = _V1.observation_size, _V1.candidate_size, _V1.hidden_size
_HISTORY_BITS = 60
_KEY_COUNT = 16


@kernel
def encode_observation(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    features.encode_observation(state, seat, row, scratch)
    offset, level = _OBSERVATION_OFFSET, state[LEVEL]
    if len(row) == offset:
        return
    for step in range(1, SEAT_COUNT):
        other = (seat + step) % SEAT_COUNT
        for slot in (DECLINED_MASKS, LED_MASKS, FOLLOWED_MASKS):
            offset = write_mask(row, offset, state[slot + other], _HISTORY_BITS)
        known = state[KNOWN_CARD_MASKS + other]
        key = rank_to_key(lowest_bit_index(known) // RANK_BITS, level) if known else 0
        offset = write_one_hot(row, offset, key - LOWEST_KEY, _KEY_COUNT)
        offset = write_thermometer_code(row, offset, BIG_JOKER_KEY - state[MAX_KEYS + other], 3)
    offset = write_value(row, offset, state[TRIBUTE_REFUSED])
    first_copy_mask, second_copy_mask = get_unseen_cards(state, seat)
    unseen = masks_to_counts(first_copy_mask, second_copy_mask, level)
    offset = write_thermometer_code(row, offset, (_count_flushes(first_copy_mask, unseen, level) + 2) // 3, 4)
    for count in range(4, 7):
        offset = write_value(row, offset, min(4, bit_count(mask_ranks_with_at_least(unseen, count))))
    write_value(row, offset, unseen & 15 * JOKERS == 2 * JOKERS)


@kernel
def encode_move(state: IntBuffer, move: int, row: IntBuffer, scratch: IntBuffer) -> None:
    features.encode_move(state, move, row, scratch)
    offset = _MOVE_OFFSET
    if len(row) == offset or move == PASS or state[PHASE] == OPENING:
        return
    no_higher = (2 << get_history_index(move)) - (1 << get_history_offset(get_kind(move)))
    for step in range(1, SEAT_COUNT):
        offset = write_value(
            row, offset, state[DECLINED_MASKS + (state[CURRENT_SEAT] + step) % SEAT_COUNT] & no_higher != 0
        )


@kernel
def encode_hidden(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    features.encode_hidden(state, seat, row, scratch)
    offset, level = _HIDDEN_OFFSET, state[LEVEL]
    if len(row) == offset:
        return
    for step in range(1, SEAT_COUNT):
        other = (seat + step) % SEAT_COUNT
        hand = state[HANDS + other]
        offset = write_value(row, offset, bit_count(mask_ranks_with_at_least(hand, 4)))
        offset = write_value(row, offset, _count_flushes(state[FIRST_COPY_MASKS + other], hand, level) > 0)
    for step in range(1, SEAT_COUNT):
        offset = features.write_rank_counts(row, offset, state[HANDS + (seat + step) % SEAT_COUNT], level)


@kernel
def _count_flushes(first_copy_mask: int, counts: int, level: int) -> int:
    """Return the number of distinct straight flushes that the cards can form."""
    return bit_count(find_flush_starts(first_copy_mask & ~get_wild_mask(level), get_wild_count(counts)))


FEATURES = _V1._replace(
    version=2,
    observation_size=1104,
    candidate_size=144,
    hidden_size=288,
    encode_observation=encode_observation,
    encode_move=encode_move,
    encode_hidden=encode_hidden,
    hand_shape=(SEAT_COUNT - 1, _KEY_COUNT + 1, 9),
)
