"""The kernels of Dou Dizhu move generation.

A play is a *body* of `length` consecutive ranks with `width` cards each, and optional kickers (带牌) of `kicker_width`
cards each: one for each triple, or two for four of a kind. Its code holds, from the low bits up: the cards (see
`counts`), the body's top rank, the length, the width and the kicker width.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_length
from paizhuo.core.kernel import IntBuffer, kernel, outlined_kernel
from paizhuo.core.state import PASS
from paizhuo.doudizhu.counts import (
    ALL_RANKS,
    BIG_JOKER,
    CHAIN_RANKS,
    JOKERS,
    RANK_BITS,
    RANK_COUNT,
    get_next_combination,
    mask_ranks_with_at_least,
    take_lowest_cards,
)

# A rule set is a sum of these.
FOUR_WITH_TWO = 1  # four of a kind may take two kickers (四带二)
ANY_KICKERS = 2  # kickers may include a bomb, the rocket, or a triple next to the body
FREE_BIDS = 4  # a bid need not exceed the standing bid
TWO_SEATS = 8  # an endgame position without seat 2
ROBBING = 16  # seats call and rob in place of bids (抢地主)
DOUBLING = 32  # each seat may double once the kitty is shown (加倍)
WILD = 64  # see `wilds`

CARDS_MASK = (1 << 45) - 1
TOP_SHIFT, LENGTH_SHIFT, WIDTH_SHIFT, KICKER_WIDTH_SHIFT = 45, 49, 53, 56
BOMB = 4 << WIDTH_SHIFT | 1 << LENGTH_SHIFT
SHAPE_MASK = (1 << 58) - (1 << LENGTH_SHIFT)  # the length, the width and the kicker width
ROCKET = BOMB | BIG_JOKER << TOP_SHIFT | JOKERS  # the highest bomb

MAX_PLAY_SIZE = 20
MAX_MOVES = 1024
MIN_CHAIN_LENGTHS = (0, 5, 3, 2)  # by width

# By length, for the chain that starts at 3: the mask of its ranks, and its encoded length and top rank.
CHAIN_MASKS = tuple(ALL_RANKS >> RANK_BITS * (RANK_COUNT - length) for length in range(13))
_CHAIN_HEADERS = tuple((length << LENGTH_SHIFT) + (length - 1 << TOP_SHIFT) for length in range(13))
_BIG_JOKER_CARD = 1 << RANK_BITS * BIG_JOKER


@kernel
def get_top_rank(move: int) -> int:
    return move >> TOP_SHIFT & 15


@kernel
def get_length(move: int) -> int:
    return move >> LENGTH_SHIFT & 15


@kernel
def get_width(move: int) -> int:
    return move >> WIDTH_SHIFT & 7


@kernel
def get_kicker_width(move: int) -> int:
    return move >> KICKER_WIDTH_SHIFT & 3


@kernel
def get_history_index(move: int) -> int:
    """Return a play's bit in a history mask: 15 top ranks each for singles, pairs, triples, and chains or fours."""
    group = 3 if move >> LENGTH_SHIFT & 14 else (move >> WIDTH_SHIFT & 7) - 1  # inlined: every move calls this
    return RANK_COUNT * group + (move >> TOP_SHIFT & 15)


@kernel
def is_bomb(move: int) -> bool:
    """Return whether `move` is a bomb or the rocket."""
    return move & SHAPE_MASK == BOMB


@kernel
def find_higher_bodies(hand: int, move: int) -> int:
    """Return the mask of the top ranks of the bodies in `hand` that have the shape of `move` and a higher rank."""
    tops = mask_ranks_with_at_least(hand, move >> WIDTH_SHIFT & 7)
    length = move >> LENGTH_SHIFT & 15
    while length > 1:
        tops &= tops << RANK_BITS & CHAIN_RANKS
        length -= 1
    return tops & -8 << RANK_BITS * (move >> TOP_SHIFT & 15)


@kernel
def generate_moves(hand: int, move_to_beat: int, rules: int, out: IntBuffer) -> int:
    """Write the plays that beat `move_to_beat`, or all leads if it is PASS, and return their count.

    Each set of cards is written once, under its best reading. Bombs come last.
    """
    count = 0
    bombs = hand >> 2 & ALL_RANKS
    if move_to_beat == PASS:
        count = _add_leads(hand, rules, out)
    elif move_to_beat & SHAPE_MASK == BOMB:
        bombs = find_higher_bodies(hand, move_to_beat)
    else:
        tops = find_higher_bodies(hand, move_to_beat)
        if tops and move_to_beat >> KICKER_WIDTH_SHIFT:
            count = _add_plays_with_kickers(
                hand,
                tops,
                get_width(move_to_beat),
                get_length(move_to_beat),
                get_kicker_width(move_to_beat),
                rules,
                False,
                out,
                0,
            )
        elif tops:
            count = _add_plays_without_kickers(tops, get_width(move_to_beat), get_length(move_to_beat), out, 0)
    if bombs:
        count = _add_plays_without_kickers(bombs, 4, 1, out, count)
    if hand >= JOKERS and move_to_beat != ROCKET:  # the jokers are the highest digits
        out[count] = ROCKET
        count += 1
    return count


@kernel
def _add_leads(hand: int, rules: int, out: IntBuffer) -> int:
    count = 0
    for width in (1, 2, 3):
        tops = mask_ranks_with_at_least(hand, width)
        if not tops:
            return count
        length = 1
        while tops:
            if length == 1 or MIN_CHAIN_LENGTHS[width] <= length <= MAX_PLAY_SIZE // width:
                count = _add_plays_without_kickers(tops, width, length, out, count)
                if width == 3:
                    for kicker_width in (1, 2):
                        if length * (3 + kicker_width) <= MAX_PLAY_SIZE:
                            count = _add_plays_with_kickers(
                                hand, tops, 3, length, kicker_width, rules, True, out, count
                            )
            tops &= tops << RANK_BITS & CHAIN_RANKS
            length += 1
    fours = mask_ranks_with_at_least(hand, 4)
    if fours and rules & FOUR_WITH_TWO:
        for kicker_width in (1, 2):
            count = _add_plays_with_kickers(hand, fours, 4, 1, kicker_width, rules, True, out, count)
    return count


@kernel
def _add_plays_without_kickers(tops: int, width: int, length: int, out: IntBuffer, count: int) -> int:
    """Add a play of this shape, without kickers, for each top rank in `tops`."""
    # The header and cards of the lowest such play, which are then shifted to each rank.
    header, body = _CHAIN_HEADERS[length] + (width << WIDTH_SHIFT), CHAIN_MASKS[length] * width
    bottoms = tops if length == 1 else tops >> RANK_BITS * (length - 1)
    while bottoms:
        bottom = bottoms & -bottoms
        bottoms -= bottom
        out[count] = header + (bit_length(bottom) // RANK_BITS << TOP_SHIFT) + body * bottom
        count += 1
    return count


@kernel
def _add_plays_with_kickers(
    hand: int,
    tops: int,
    width: int,
    length: int,
    kicker_width: int,
    rules: int,
    is_lead: bool,
    out: IntBuffer,
    count: int,
) -> int:
    """Add the plays of this shape, with every choice of kickers, for each top rank in `tops`."""
    kicker_count = length if width == 3 else 2
    available_kickers = hand if kicker_width == 1 and kicker_count > 1 else mask_ranks_with_at_least(hand, kicker_width)
    header = _CHAIN_HEADERS[length] + (width << WIDTH_SHIFT) + (kicker_width << KICKER_WIDTH_SHIFT)
    bottoms = tops >> RANK_BITS * (length - 1)
    while bottoms:
        bottom = bottoms & -bottoms
        bottoms -= bottom
        body = CHAIN_MASKS[length] * bottom
        base_move = header + (bit_length(bottom) // RANK_BITS << TOP_SHIFT) + body * width
        pool = available_kickers - (available_kickers & body * 7)
        if kicker_count > 1:
            count = _add_kicker_sets(base_move, body, pool, kicker_count, rules, is_lead, out, count)
            continue
        while pool:
            kicker = pool & -pool
            pool -= kicker
            out[count] = base_move + kicker * kicker_width
            count += 1
    return count


@outlined_kernel
def _add_kicker_sets(
    base_move: int, body: int, pool: int, kicker_count: int, rules: int, is_lead: bool, out: IntBuffer, count: int
) -> int:
    """Add a play for each combination of two or more kickers, enumerating the lowest kicker in the inner loop."""
    length, kicker_width = get_length(base_move), get_kicker_width(base_move)
    upper = take_lowest_cards(pool, kicker_count - 1)
    while upper:
        ranks = mask_ranks_with_at_least(upper, 1)
        is_always_legal = upper == ranks and upper < _BIG_JOKER_CARD  # one more adds no triple or rocket
        candidates = mask_ranks_with_at_least(pool - upper, 1) & (ranks ^ ranks - 1)  # none above the lowest of `upper`
        while candidates:
            lowest = candidates & -candidates
            candidates -= lowest
            if is_always_legal or are_kickers_legal(upper + lowest, body, length, rules, is_lead):
                out[count] = base_move + (upper + lowest) * kicker_width
                count += 1
        upper = get_next_combination(pool, upper)
    return count


@kernel
def are_kickers_legal(kickers: int, body: int, length: int, rules: int, is_lead: bool) -> bool:
    """Return whether `rules` allow these single `kickers`, and the cards have no better reading."""
    fours = mask_ranks_with_at_least(kickers, 4)
    triples = mask_ranks_with_at_least(kickers, 3) & ~fours & CHAIN_RANKS
    if triples & body << RANK_BITS:  # the triple above the body makes a higher body
        return False
    extends_body = triples & body >> RANK_BITS != 0
    if extends_body and is_lead and length == 3:  # four plain triples
        return False
    return rules & ANY_KICKERS != 0 or not (extends_body or fours != 0 or kickers & JOKERS == JOKERS)
