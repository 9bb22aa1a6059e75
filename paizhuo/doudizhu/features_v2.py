"""Version 2 of the Dou Dizhu features: version 1, followed by columns for the whole history.

Given a row of version 1's width, each kernel writes version 1, so one compiled operation serves both versions.
"""

from __future__ import annotations

from paizhuo.core.feature_encoding import write_mask, write_one_hot, write_thermometer_code, write_value
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT
from paizhuo.doudizhu import features
from paizhuo.doudizhu.counts import RANK_COUNT, mask_ranks_with_at_least
from paizhuo.doudizhu.moves import CARDS_MASK, get_history_index, get_top_rank, is_bomb
from paizhuo.doudizhu.state import (
    BIDS,
    BOMB_COUNT,
    DECLINED_MASKS,
    FOLLOWED_MASKS,
    HANDS,
    LANDLORD,
    LANDLORD_PLAY_COUNT,
    LED_MASKS,
    PLAYED,
    SEAT_COUNT,
    STAKE,
)

_V1 = features.FEATURES
_OBSERVATION_OFFSET, _MOVE_OFFSET, _HIDDEN_OFFSET = _V1.observation_size, _V1.candidate_size, _V1.hidden_size
_HISTORY_BITS = 4 * RANK_COUNT


@kernel
def encode_observation(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    features.encode_observation(state, seat, row, scratch)
    offset = _OBSERVATION_OFFSET
    if len(row) == offset:
        return
    for step in range(1, SEAT_COUNT):
        for slot in (DECLINED_MASKS, LED_MASKS, FOLLOWED_MASKS):
            offset = write_mask(row, offset, state[slot + (seat + step) % SEAT_COUNT], _HISTORY_BITS)
    offset = write_one_hot(row, offset, state[BIDS + seat], 4)
    offset = write_thermometer_code(row, offset, state[STAKE] - 1, 2)
    offset = write_thermometer_code(row, offset, state[BOMB_COUNT], 3)
    offset = write_thermometer_code(row, offset, state[LANDLORD_PLAY_COUNT], 2)
    for other in range(SEAT_COUNT):
        if other != state[LANDLORD] and state[PLAYED + other]:
            write_value(row, offset, 1)


@kernel
def encode_move(state: IntBuffer, move: int, row: IntBuffer, scratch: IntBuffer) -> None:
    features.encode_move(state, move, row, scratch)
    offset = _MOVE_OFFSET
    if len(row) == offset or not move & CARDS_MASK:
        return
    index = get_history_index(move)
    same_type = (1 << RANK_COUNT) - 1 << index - get_top_rank(move)
    for step in range(1, SEAT_COUNT):
        other = (state[CURRENT_SEAT] + step) % SEAT_COUNT
        offset = write_value(row, offset, state[DECLINED_MASKS + other] & same_type & (2 << index) - 1 != 0)
        for slot in (DECLINED_MASKS, LED_MASKS, FOLLOWED_MASKS):
            offset = write_value(row, offset, state[slot + other] & same_type != 0)
    write_value(row, offset, is_bomb(move))


@kernel
def encode_hidden(state: IntBuffer, seat: int, row: IntBuffer, scratch: IntBuffer) -> None:
    features.encode_hidden(state, seat, row, scratch)
    offset = _HIDDEN_OFFSET
    if len(row) == offset:
        return
    for step in range(1, SEAT_COUNT):
        hand, third_hand = state[HANDS + (seat + step) % SEAT_COUNT], state[HANDS + (seat + 2 * step) % SEAT_COUNT]
        for width in range(1, 3):
            others = mask_ranks_with_at_least(state[HANDS + seat], width) | mask_ranks_with_at_least(third_hand, width)
            offset = write_value(row, offset, mask_ranks_with_at_least(hand, width) & ~others > others)
    for step in range(1, SEAT_COUNT):
        offset = features.write_rank_counts(row, offset, state[HANDS + (seat + step) % SEAT_COUNT])


FEATURES = _V1._replace(
    version=2,
    observation_size=720,
    candidate_size=104,
    hidden_size=232,
    encode_observation=encode_observation,
    encode_move=encode_move,
    encode_hidden=encode_hidden,
    hand_shape=(SEAT_COUNT - 1, RANK_COUNT, 5),
)
