"""Approximate probabilities of what another Dou Dizhu seat holds. Ranks are treated as independent."""

from __future__ import annotations

from paizhuo.agents.rule.probabilities import write_tail_probabilities
from paizhuo.core.kernel import FloatBuffer, IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT
from paizhuo.doudizhu.counts import BIG_JOKER, RANK_COUNT, SMALL_JOKER, TWO, count_cards, get_rank_count
from paizhuo.doudizhu.dealing import get_unplayed_kitty, get_unseen_cards
from paizhuo.doudizhu.moves import get_length, get_top_rank, get_width, is_bomb
from paizhuo.doudizhu.state import LANDLORD, SEAT_COUNT, get_hand_size

# `tails[seat * _SEAT_STRIDE + rank * _RANK_STRIDE + k]` is P(the seat has at least k cards of the rank).
_RANK_STRIDE = 5
_SEAT_STRIDE = RANK_COUNT * _RANK_STRIDE
TAIL_COUNT = SEAT_COUNT * _SEAT_STRIDE


@kernel
def write_hand_distributions(state: IntBuffer, tails: FloatBuffer) -> None:
    """Fill `tails` for the two other seats: the landlord holds the unplayed kitty, and the rest is random."""
    seat = state[CURRENT_SEAT]
    kitty = 0 if seat == state[LANDLORD] else get_unplayed_kitty(state)
    pool = get_unseen_cards(state, seat) - kitty
    pool_size = count_cards(pool)
    for distance in range(1, SEAT_COUNT):
        other = (seat + distance) % SEAT_COUNT
        known = kitty if other == state[LANDLORD] else 0
        draw_count = get_hand_size(state, other) - count_cards(known)
        for rank in range(RANK_COUNT):
            offset, copy_count = other * _SEAT_STRIDE + rank * _RANK_STRIDE, get_rank_count(pool, rank)
            known_count = get_rank_count(known, rank)
            write_tail_probabilities(tails, offset, _RANK_STRIDE, copy_count, draw_count, pool_size, known_count)


@kernel
def compute_follow_probability(tails: FloatBuffer, seat: int, hand_size: int, play: int) -> float:
    """Return the probability that `seat`, with `hand_size` cards, holds a higher play of the type of `play`."""
    if hand_size < count_cards(play):
        return 0.0
    length, offset = get_length(play), seat * _SEAT_STRIDE + get_width(play)
    none_probability = 1.0
    for top in range(get_top_rank(play) + 1, RANK_COUNT if length == 1 else TWO):
        body_probability = 1.0
        for rank in range(top + 1 - length, top + 1):
            body_probability *= tails[offset + rank * _RANK_STRIDE]
        none_probability *= 1 - body_probability
    return 1 - none_probability


@kernel
def compute_bomb_probability(tails: FloatBuffer, seat: int, hand_size: int, play: int) -> float:
    """Return the probability that `seat`, with `hand_size` cards, holds a bomb or rocket that beats `play`."""
    lowest_rank = get_top_rank(play) + 1 if is_bomb(play) else 0
    if lowest_rank > BIG_JOKER or hand_size < 2:
        return 0.0
    offset = seat * _SEAT_STRIDE
    none_probability = 1 - tails[offset + SMALL_JOKER * _RANK_STRIDE + 1] * tails[offset + BIG_JOKER * _RANK_STRIDE + 1]
    for rank in range(lowest_rank, SMALL_JOKER):
        none_probability *= 1 - tails[offset + rank * _RANK_STRIDE + 4]
    return 1 - none_probability
