"""The integer encoding of a move, and move comparison.

A move encodes its reading and the positions that wilds fill (its *gaps*). Only a straight flush, a tribute or a return
encodes a suit. The fields below run from the high bits down, so a stronger move is a larger int.

A *chain* is a run of consecutive ranks, its *links*, with `width` cards of each.
"""

from __future__ import annotations

from paizhuo.core.kernel import kernel
from paizhuo.core.state import PASS
from paizhuo.guandan.cards import JOKERS, RANK_BITS, WILD_SHIFT, from_chain_order, key_to_rank

TIER_SHIFT = 45  # 0 for an ordinary play; from 1 for a four-card bomb to 9 for the four jokers
KIND_SHIFT = 41
KEY_SHIFT = 36  # the key of the triple in a full house, and the top face of a chain
SIZE_SHIFT = 32
PAIR_SHIFT = 28  # the rank of the pair in a full house; the level, for a pair of wilds
LEVEL_SHIFT = 24
SUIT_SHIFT = 22
WILDS_SHIFT = 20
# One digit per link, lowest first, is its number of wilds. A full house has the triple's digit, then the pair's.
GAPS_MASK = (1 << WILDS_SHIFT) - 1
ONE_WILD = 1 << WILDS_SHIFT

SINGLE, PAIR, TRIPLE, FULL_HOUSE, STRAIGHT, THREE_PAIRS, TWO_TRIPLES = range(1, 8)
BOMB, STRAIGHT_FLUSH, FOUR_JOKERS, TRIBUTE, RETURN = range(8, 13)
# A set of kinds is a mask with the bit `1 << kind` for each member.
ANY_KIND = (1 << RETURN + 1) - 1
BOMB_KINDS = 1 << BOMB | 1 << STRAIGHT_FLUSH | 1 << FOUR_JOKERS
CHAIN_KINDS = 1 << STRAIGHT | 1 << THREE_PAIRS | 1 << TWO_TRIPLES | 1 << STRAIGHT_FLUSH

FLUSH_TIER, JOKERS_TIER = 3, 9
CHAIN_LENGTHS = (0, 5, 3, 2)  # number of links, indexed by width

# For SINGLE to FOUR_JOKERS: the kind's first bit in a history mask, and log2 of the number of keys that share a bit.
_HISTORY_LAYOUT = ((0, 0), (16, 0), (32, 1), (39, 1), (46, 2), (50, 2), (54, 2), (58, 3), (59, 4), (59, 4))
_HISTORY_OFFSETS = sum(offset << 6 * index for index, (offset, _) in enumerate(_HISTORY_LAYOUT))
_HISTORY_SHIFTS = sum(shift << 4 * kind for kind, (_, shift) in enumerate(_HISTORY_LAYOUT, SINGLE))


@kernel
def get_kind(move: int) -> int:
    """Return the kind of `move`, or 0 for PASS."""
    return move >> KIND_SHIFT & 15


@kernel
def get_key(move: int) -> int:
    return move >> KEY_SHIFT & 31


@kernel
def get_card_count(move: int) -> int:
    return move >> SIZE_SHIFT & 15


@kernel
def get_bomb_tier(move: int) -> int:
    return move >> TIER_SHIFT


@kernel
def get_move_wild_count(move: int) -> int:
    return move >> WILDS_SHIFT & 3


@kernel
def get_suit(move: int) -> int:
    return move >> SUIT_SHIFT & 3


@kernel
def get_level(move: int) -> int:
    return move >> LEVEL_SHIFT & 15


@kernel
def get_pair_rank(move: int) -> int:
    return move >> PAIR_SHIFT & 15


@kernel
def get_history_index(move: int) -> int:
    """Return a play's bit in a history mask. The bits of a kind ascend with the key."""
    kind = get_kind(move)
    return get_history_offset(kind) + (get_key(move) - 2 >> (_HISTORY_SHIFTS >> 4 * kind & 15))


@kernel
def get_history_offset(kind: int) -> int:
    """Return the first bit of a kind of play in a history mask."""
    return _HISTORY_OFFSETS >> 6 * (kind - 1) & 63


@kernel
def is_bomb(move: int) -> bool:
    """Return whether `move` is a bomb, a straight flush (同花顺) or the four jokers (天王炸)."""
    return get_bomb_tier(move) > 0


@kernel
def is_chain(move: int) -> bool:
    return CHAIN_KINDS >> get_kind(move) & 1 == 1


@kernel
def get_width(move: int) -> int:
    """Return the number of cards in each link of a chain."""
    return 1 if get_kind(move) == STRAIGHT_FLUSH else get_kind(move) - STRAIGHT + 1


@kernel
def encode_shape(tier: int, kind: int, size: int, level: int) -> int:
    """Encode a move with its key and wild fields set to zero."""
    return tier << TIER_SHIFT | kind << KIND_SHIFT | size << SIZE_SHIFT | level << LEVEL_SHIFT


@kernel
def can_beat(move: int, move_to_beat: int) -> bool:
    """Return whether `move` may follow `move_to_beat`, which is PASS on a lead."""
    comparable = move_to_beat == PASS or is_bomb(move) or get_kind(move) == get_kind(move_to_beat)
    return comparable and move >> KEY_SHIFT > move_to_beat >> KEY_SHIFT


@kernel
def get_move_counts(move: int) -> int:
    """Return the counts of the cards that `move` removes from the hand."""
    kind, key, gaps = get_kind(move), get_key(move), move & GAPS_MASK
    wild_digit = get_move_wild_count(move) << WILD_SHIFT
    if is_chain(move):
        width = get_width(move)
        chain_counts = width * (0x11111 >> RANK_BITS * (5 - CHAIN_LENGTHS[width]))
        return wild_digit + from_chain_order(chain_counts - gaps << RANK_BITS * (key - CHAIN_LENGTHS[width]))
    if kind == FOUR_JOKERS:
        return 2 * JOKERS
    if move == PASS:
        return 0
    bit_index = RANK_BITS * key_to_rank(key, get_level(move))
    if kind == FULL_HOUSE:
        return (
            wild_digit + (3 - (gaps & 15) << bit_index) + (2 - (gaps >> RANK_BITS) << RANK_BITS * get_pair_rank(move))
        )
    return wild_digit + (get_card_count(move) - gaps << bit_index)
