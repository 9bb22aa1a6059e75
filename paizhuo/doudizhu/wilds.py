"""The kernels of the `wild` option (癞子), under which the four cards of one rank may stand for any card but a joker.

The rules' bit mask holds that rank once it is drawn. A play's code holds its real cards under the header of its
reading, and the wild rank too if it has a wild.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, highest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel, outlined_kernel
from paizhuo.core.state import PASS
from paizhuo.doudizhu.counts import (
    ALL_RANKS,
    CHAIN_RANKS,
    JOKERS,
    RANK_BITS,
    SMALL_JOKER,
    count_cards,
    get_next_combination,
    mask_ranks_with_at_least,
    take_lowest_cards,
)
from paizhuo.doudizhu.moves import (
    BOMB,
    CARDS_MASK,
    CHAIN_MASKS,
    FOUR_WITH_TWO,
    KICKER_WIDTH_SHIFT,
    LENGTH_SHIFT,
    MAX_PLAY_SIZE,
    MIN_CHAIN_LENGTHS,
    ROCKET,
    SHAPE_MASK,
    TOP_SHIFT,
    WIDTH_SHIFT,
    are_kickers_legal,
    generate_moves,
    get_kicker_width,
    get_length,
    get_top_rank,
    get_width,
)

WILD_RANK_SHIFT = 8  # in the rules; the field is the rank plus one
FIRST_WILD_RULES = 1 << WILD_RANK_SHIFT
MOVE_WILD_SHIFT = 58  # the same field in a move
MAX_WILD_MOVES = 8192

_SUITED_RANKS = ALL_RANKS - JOKERS
_TWO_BOMB = BOMB | SMALL_JOKER - 1 << TOP_SHIFT  # only the rocket beats it


@kernel
def get_wild_card(rules: int) -> int:
    """Return one card of the wild rank, or 0 if there is none."""
    return (1 << RANK_BITS * (rules >> WILD_RANK_SHIFT)) >> RANK_BITS


@kernel
def generate_plays(hand: int, move_to_beat: int, rules: int, out: IntBuffer) -> int:
    """Apply `generate_moves`, with the wilds of `rules`. With wilds, it stops when one slot of `out` is left."""
    naturals, natural_to_beat = hand, move_to_beat
    if rules >= FIRST_WILD_RULES:
        naturals, tier = hand & ~(7 * get_wild_card(rules)), _get_bomb_tier(move_to_beat, rules)
        if tier == 1:  # no hand can follow thirteen triples, so that only the bombs are generated
            natural_to_beat = 3 << WIDTH_SHIFT | 13 << LENGTH_SHIFT
        else:
            natural_to_beat = _TWO_BOMB if tier == 3 else move_to_beat & (1 << MOVE_WILD_SHIFT) - 1
    count = generate_moves(naturals, natural_to_beat, rules, out)  # each further call would be compiled inline again
    if naturals == hand:
        return count
    return _add_wild_plays(naturals, count_cards(hand - naturals), move_to_beat, rules, out, count)


@kernel
def _get_bomb_tier(move: int, rules: int) -> int:
    """Return 0 for no bomb, 1 for a bomb with wilds, 2 without, 3 for four wilds, and 4 for the rocket."""
    if move & SHAPE_MASK != BOMB:
        return 0
    if move == ROCKET:
        return 4
    return 3 if move & CARDS_MASK == 4 * get_wild_card(rules) else 1 if move >> MOVE_WILD_SHIFT else 2


@outlined_kernel
def _add_wild_plays(naturals: int, wild_count: int, move_to_beat: int, rules: int, out: IntBuffer, count: int) -> int:
    shape, tier = move_to_beat & SHAPE_MASK, _get_bomb_tier(move_to_beat, rules)
    top_to_beat = -1 if move_to_beat == PASS else get_top_rank(move_to_beat)
    for width in range(1, 5):
        for length in range(1, 2 if width == 4 else min(12, MAX_PLAY_SIZE // width) + 1):
            for kicker_width in range(3 if width > 2 else 1):
                header = length << LENGTH_SHIFT | width << WIDTH_SHIFT | kicker_width << KICKER_WIDTH_SHIFT
                if header == BOMB:
                    is_allowed, lowest_top = tier < 2, top_to_beat + 1 if tier else 0
                else:
                    is_allowed, lowest_top = move_to_beat == PASS or header == shape, top_to_beat + 1
                is_short_chain = length > 1 and length < MIN_CHAIN_LENGTHS[width % 4]
                if is_allowed and not is_short_chain and (width < 4 or not kicker_width or rules & FOUR_WITH_TWO):
                    count = _add_shape(naturals, wild_count, header, lowest_top, rules, out, count)
    own_rank = (rules >> WILD_RANK_SHIFT) - 1
    for width in range(1, wild_count + 1):  # alone, wilds are their own rank
        header = 1 << LENGTH_SHIFT | width << WIDTH_SHIFT
        if tier < 3 if width == 4 else move_to_beat == PASS or (header == shape and own_rank > top_to_beat):
            count = _add_play(header | own_rank << TOP_SHIFT, width, rules, out, count)
    return count


@kernel
def _add_play(move: int, wild_count: int, rules: int, out: IntBuffer, count: int) -> int:
    """Add `move`, which has only its natural cards so far, if it has a wild and `out` has room."""
    if not wild_count or count >= len(out) - 1:
        return count
    out[count] = move + wild_count * get_wild_card(rules) | rules >> WILD_RANK_SHIFT << MOVE_WILD_SHIFT
    return count + 1


@outlined_kernel
def _add_shape(
    naturals: int, wild_count: int, header: int, lowest_top: int, rules: int, out: IntBuffer, count: int
) -> int:
    """Add the plays of one shape that have both wilds and natural cards.

    A pair, triple or bomb is listed with each number of wilds. Other bodies take as few as they need.
    """
    width, length, kicker_width = get_width(header), get_length(header), get_kicker_width(header)
    for top in range(max(lowest_top, length - 1), SMALL_JOKER - (length > 1)):
        body, body_cards = CHAIN_MASKS[length] << RANK_BITS * (top - length + 1), 0
        for depth in range(1, width + 1):
            body_cards += mask_ranks_with_at_least(naturals, depth) & body
        move, needed = header | top << TOP_SHIFT, width * length - count_cards(body_cards)
        if needed > wild_count:
            continue
        if kicker_width:
            pool = naturals & ~(7 * body)
            count = _add_kickers(move + body_cards, body, pool, needed, wild_count, rules, out, count)
        elif length > 1:
            count = _add_play(move + body_cards, needed, rules, out, count)
        else:
            for used in range(needed, min(wild_count, width - 1) + 1):
                count = _add_play(move + body * (width - used), used, rules, out, count)
    return count


@outlined_kernel
def _add_kickers(
    move: int, body: int, pool: int, needed: int, wild_count: int, rules: int, out: IntBuffer, count: int
) -> int:
    """Add `move`, whose body takes `needed` wilds, with each choice of kickers out of `pool` and the other wilds."""
    length, kicker_width = get_length(move), get_kicker_width(move)
    kicker_count, pairs = length if get_width(move) == 3 else 2, mask_ranks_with_at_least(pool, 2)
    if get_width(move) * length + kicker_count * kicker_width > MAX_PLAY_SIZE:
        return count
    if kicker_width == 2:
        pool = mask_ranks_with_at_least(pool, 1) & _SUITED_RANKS
    for wild_kicker_count in range(min(kicker_count, (wild_count - needed) // kicker_width) + 1):
        used = needed + wild_kicker_count * kicker_width
        if wild_kicker_count == kicker_count and move & CARDS_MASK:
            count = _add_play(move, used, rules, out, count)
        kickers = take_lowest_cards(pool, kicker_count - wild_kicker_count)
        while kickers:
            if kicker_width == 1:
                if are_kickers_legal(kickers, body, length, rules, False):
                    count = _add_play(move + kickers, used, rules, out, count)
            elif used + bit_count(kickers & ~pairs) <= wild_count:
                total = used + bit_count(kickers & ~pairs)
                count = _add_play(move + kickers + (kickers & pairs), total, rules, out, count)
            kickers = get_next_combination(pool, kickers)
    return count


@kernel
def find_exact_play(cards: int, move_to_beat: int, rules: int, reading: int, scratch: IntBuffer) -> int:
    """Return the strongest play of exactly `cards` that beats `move_to_beat`, or PASS if there is none.

    Unless `reading` is 0, it must be the play's `get_reading`.
    """
    best = PASS
    for index in range(generate_plays(cards, move_to_beat, rules, scratch)):
        move = scratch[index]
        is_stronger = best == PASS or get_reading_strength(move) > get_reading_strength(best)
        if move & CARDS_MASK == cards and is_stronger and (not reading or reading == get_reading(move)):
            best = move
    return best


@kernel
def get_reading(move: int) -> int:
    """Return the shape and the top rank of a play."""
    return move >> TOP_SHIFT & (1 << MOVE_WILD_SHIFT - TOP_SHIFT) - 1


@kernel
def get_reading_strength(move: int) -> int:
    """Order the readings of one set of cards: a bomb, then those without kickers, then by width and rank."""
    return (
        (move & SHAPE_MASK == BOMB) << 9 | 2 - get_kicker_width(move) << 7 | get_width(move) << 4 | get_top_rank(move)
    )


@kernel
def get_effective_cards(move: int) -> int:
    """Return the cards that a move stands for. A wild that is a whole kicker keeps its own rank."""
    cards = move & CARDS_MASK
    if not move >> MOVE_WILD_SHIFT & 15:
        return cards
    wild, length = get_wild_card((move >> MOVE_WILD_SHIFT) << WILD_RANK_SHIFT), get_length(move)
    body = CHAIN_MASKS[length] << RANK_BITS * (get_top_rank(move) - length + 1)
    kickers = cards & ~(7 * (body | wild))
    if get_kicker_width(move) == 2:
        kickers = 2 * mask_ranks_with_at_least(kickers, 1)
    effective_cards = body * get_width(move) + kickers
    return effective_cards + wild * (count_cards(cards) - count_cards(effective_cards))


@kernel
def assign_wilds(hand: int, rules: int) -> int:
    """Return `hand` with each wild as the card that it would best stand for, for code that knows no wilds.

    In order of preference, wilds complete a bomb, fill a straight of loose cards, or join the highest set.
    """
    if rules < FIRST_WILD_RULES:
        return hand
    wild = get_wild_card(rules)
    wild_count = hand // wild & 7
    hand -= wild * wild_count
    while wild_count:
        ones, twos = mask_ranks_with_at_least(hand, 1) & _SUITED_RANKS, mask_ranks_with_at_least(hand, 2)
        threes = mask_ranks_with_at_least(hand, 3)
        singles, pairs, triples = ones - twos, twos - threes, threes - mask_ranks_with_at_least(hand, 4)
        targets = triples if triples else pairs if wild_count > 1 and pairs else _find_straight_gaps(ones, singles)
        targets = targets if targets else pairs if pairs else singles
        if not targets:
            break
        hand += 1 << highest_bit_index(targets)
        wild_count -= 1
    return hand + wild * wild_count


@kernel
def _find_straight_gaps(present: int, singles: int) -> int:
    """Return the ranks that alone are missing from a run of five that has at least three of `singles`."""
    gaps, window = 0, CHAIN_MASKS[5]
    while window & CHAIN_RANKS == window:
        if bit_count(window & present) == 4 and bit_count(window & singles) >= 3:
            gaps |= window & ~present
        window <<= RANK_BITS
    return gaps
