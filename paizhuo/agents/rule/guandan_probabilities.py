"""Approximate probabilities of what another GuanDan seat holds. Ranks are independent; wilds and suits are ignored."""

from __future__ import annotations

from paizhuo.agents.rule.probabilities import write_tail_probabilities
from paizhuo.core.kernel import FloatBuffer, IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT
from paizhuo.guandan.cards import ACE, BIG_JOKER_KEY, LEVEL_KEY, LOWEST_KEY, RANK_COUNT, get_rank_count, key_to_rank
from paizhuo.guandan.moves import (
    BOMB,
    CHAIN_LENGTHS,
    FOUR_JOKERS,
    get_card_count,
    get_key,
    get_kind,
    get_width,
    is_bomb,
    is_chain,
)
from paizhuo.guandan.state import HAND_SIZES, LEVEL, SEAT_COUNT

MAX_COPIES = 8
# Each seat has two tables, with a column for each count k from 0 to MAX_COPIES: by rank, P(at least k cards of that
# rank); and by key, P(no k cards of one rank above that key).
_ROW_SIZE = MAX_COPIES + 1
_NONE_ABOVE = RANK_COUNT * _ROW_SIZE
_SEAT_STRIDE = _NONE_ABOVE + (BIG_JOKER_KEY + 1) * _ROW_SIZE
TABLES_SIZE = SEAT_COUNT * _SEAT_STRIDE


@kernel
def write_hand_distributions(state: IntBuffer, unseen: int, unseen_count: int, tables: FloatBuffer) -> None:
    """Fill `tables` for each other seat that has cards, as a random subset of the counts `unseen`."""
    level = state[LEVEL]
    for seat in range(SEAT_COUNT):
        hand_size, offset = state[HAND_SIZES + seat], seat * _SEAT_STRIDE
        if seat == state[CURRENT_SEAT] or not hand_size:
            continue
        for rank in range(RANK_COUNT):
            copy_count = get_rank_count(unseen, rank)
            write_tail_probabilities(
                tables, offset + rank * _ROW_SIZE, _ROW_SIZE, copy_count, hand_size, unseen_count, 0
            )
        row = offset + _NONE_ABOVE + BIG_JOKER_KEY * _ROW_SIZE
        for count in range(_ROW_SIZE):
            tables[row + count] = 1.0
        for key in range(BIG_JOKER_KEY, LOWEST_KEY - 1, -1):
            tails, weight = offset + key_to_rank(key, level) * _ROW_SIZE, key != level + LOWEST_KEY
            for count in range(1, _ROW_SIZE):
                tables[row - _ROW_SIZE + count] = tables[row + count] * (1 - weight * tables[tails + count])
            row -= _ROW_SIZE


@kernel
def compute_higher_set_probability(tables: FloatBuffer, seat: int, count: int, key: int) -> float:
    """Return the probability that `seat` holds `count` cards of one rank above `key`."""
    return 1 - tables[seat * _SEAT_STRIDE + _NONE_ABOVE + key * _ROW_SIZE + count] if count <= MAX_COPIES else 0.0


@kernel
def compute_follow_probability(tables: FloatBuffer, seat: int, hand_size: int, play: int) -> float:
    """Return the probability that `seat` holds a higher play of the type of `play`, or for a bomb any higher bomb."""
    kind, key, card_count = get_kind(play), get_key(play), get_card_count(play)
    if hand_size < card_count or kind == FOUR_JOKERS:
        return 0.0
    if is_bomb(play):
        same_size = compute_higher_set_probability(tables, seat, card_count, key if kind == BOMB else LEVEL_KEY)
        return 1 - (1 - same_size) * (1 - compute_higher_set_probability(tables, seat, card_count + 1, LOWEST_KEY - 1))
    if not is_chain(play):
        return compute_higher_set_probability(tables, seat, min(card_count, 3), key)
    width, none_probability = get_width(play), 1.0
    for top in range(key + 1 - LOWEST_KEY, ACE + 1):
        chain_probability = 1.0
        for rank in range(top, top - CHAIN_LENGTHS[width], -1):
            chain_probability *= tables[seat * _SEAT_STRIDE + rank * _ROW_SIZE + width]
        none_probability *= 1 - chain_probability
    return 1 - none_probability
