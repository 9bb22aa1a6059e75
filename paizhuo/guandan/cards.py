"""Bit-packed multisets of cards from two decks.

Each of the 15 ranks has one hexadecimal digit: 2 is the lowest digit, followed by 3 to A, the small joker and the big
joker. The level (级牌) is a rank from 0 to 12; it does not change the order of the digits.

- A *card* is bit `4 * rank + suit`, with the suits ♣ ♦ ♥ ♠. Jokers have suit 0.
- *Exact cards* are two masks: `first_copy_mask` has the cards with at least one copy, and `second_copy_mask` those with
  two.
- *Counts* omit the suits: each digit is the number of cards of its rank, and a sixteenth digit is the number of wilds
  (逢人配), which the level's digit excludes. 0x21 is 233, and counts add and subtract as ints.
- A *key* orders ranks by strength: 2 to 14 by face, 15 for the level, 16 and 17 for the jokers.
- A *natural* card is any card that is not wild.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import IntBuffer, kernel

RANK_COUNT = 15
RANK_BITS = 4
ACE, SMALL_JOKER, BIG_JOKER = 12, 13, 14
HEARTS = 2
WILD_SHIFT = RANK_BITS * RANK_COUNT
LOWEST_KEY, LEVEL_KEY, SMALL_JOKER_KEY, BIG_JOKER_KEY = 2, 15, 16, 17

ALL_RANKS = 0x111111111111111
SUITED_RANKS = 0x001111111111111
JOKERS = 0x110000000000000
NATURAL_COUNTS_MASK = 15 * ALL_RANKS  # the rank digits of counts, excluding the wild digit
SUITED_CARDS = 15 * SUITED_RANKS
ALL_CARDS = SUITED_CARDS | JOKERS
INVALID_CARD_MASK = -1


@kernel
def mask_ranks_with_at_least(counts: int, count: int) -> int:
    """Return the lowest bit of each rank digit that is at least `count`, for `count` from 1 to 8."""
    # Adding 8 - count to a digit sets its high bit if and only if the digit is at least count.
    return (counts + ALL_RANKS * (8 - count)) >> 3 & ALL_RANKS


@kernel
def get_rank_count(counts: int, rank: int) -> int:
    """Return the number of natural cards of `rank`."""
    return counts >> RANK_BITS * rank & 15


@kernel
def get_wild_count(counts: int) -> int:
    return counts >> WILD_SHIFT


@kernel
def get_wild_mask(level: int) -> int:
    """Return the mask of the wild card: the heart of rank `level`."""
    return 1 << RANK_BITS * level + HEARTS


@kernel
def masks_to_counts(first_copy_mask: int, second_copy_mask: int, level: int) -> int:
    """Convert exact cards to counts with a per-digit population count."""
    bit_index = RANK_BITS * level + HEARTS
    wild_count = (first_copy_mask >> bit_index & 1) + (second_copy_mask >> bit_index & 1)
    odd_suits = 5 * ALL_RANKS
    pair_sums = (
        (first_copy_mask & odd_suits) + (first_copy_mask >> 1 & odd_suits),
        (second_copy_mask & odd_suits) + (second_copy_mask >> 1 & odd_suits),
    )
    low_bits = 3 * ALL_RANKS
    counts = (
        (pair_sums[0] & low_bits)
        + (pair_sums[0] >> 2 & low_bits)
        + (pair_sums[1] & low_bits)
        + (pair_sums[1] >> 2 & low_bits)
    )
    return counts - (wild_count << RANK_BITS * level) + (wild_count << WILD_SHIFT)


@kernel
def subtract_with_wilds(counts: int, removed_counts: int) -> int:
    """Subtract `removed_counts`, using a wild for each missing card. The result is negative if there are too few."""
    missing_counts = _subtract_saturating(removed_counts & NATURAL_COUNTS_MASK, counts & NATURAL_COUNTS_MASK)
    wild_count = max(-1, get_wild_count(counts) - get_wild_count(removed_counts) - _sum_digits(missing_counts))
    return (
        (counts & NATURAL_COUNTS_MASK)
        + missing_counts
        - (removed_counts & NATURAL_COUNTS_MASK)
        + (wild_count << WILD_SHIFT)
    )


@kernel
def _subtract_saturating(required_counts: int, available_counts: int) -> int:
    """Return `max(0, required - available)` for each rank digit. Neither argument may contain wilds."""
    high_bits = mask_ranks_with_at_least(required_counts, 1) << 3
    difference = available_counts + high_bits - required_counts  # a required digit is below 8 only at a deficit
    deficit_bits = high_bits & ~difference
    return deficit_bits - (difference & deficit_bits - (deficit_bits >> 3))


@kernel
def _sum_digits(counts: int) -> int:
    """Return the sum of the digits of `counts`, which must be below 16."""
    counts += counts >> 32
    counts += counts >> 16
    counts += counts >> 8
    return counts + (counts >> 4) & 15


@kernel
def count_cards(first_copy_mask: int, second_copy_mask: int) -> int:
    return bit_count(first_copy_mask) + bit_count(second_copy_mask)


@kernel
def subtract_card_masks(
    first_copy_mask: int, second_copy_mask: int, removed_first_mask: int, removed_second_mask: int
) -> tuple[int, int]:
    """Return the multiset difference of two sets of exact cards."""
    return (
        first_copy_mask & ~removed_first_mask | second_copy_mask & ~removed_second_mask,
        second_copy_mask & ~removed_first_mask,
    )


@kernel
def add_card_masks(
    first_copy_mask: int, second_copy_mask: int, added_first_mask: int, added_second_mask: int
) -> tuple[int, int]:
    """Return the multiset sum of two sets of exact cards."""
    return first_copy_mask | added_first_mask, second_copy_mask | added_second_mask | first_copy_mask & added_first_mask


@kernel
def collect_card_masks(cards: IntBuffer, start: int, stop: int) -> tuple[int, int]:
    """Convert the card numbers in `cards[start:stop]` to exact cards.

    For an invalid card number or a third copy, both masks are INVALID_CARD_MASK, which no hand contains.
    """
    first_copy_mask = second_copy_mask = 0
    for index in range(start, stop):
        card = int(cards[index])
        if not 0 <= card < WILD_SHIFT or not (ALL_CARDS & ~second_copy_mask) >> card & 1:
            return INVALID_CARD_MASK, INVALID_CARD_MASK
        first_copy_mask, second_copy_mask = add_card_masks(first_copy_mask, second_copy_mask, 1 << card, 0)
    return first_copy_mask, second_copy_mask


@kernel
def rank_to_key(rank: int, level: int) -> int:
    """Return the strength of `rank` outside a chain."""
    return LEVEL_KEY if rank == level else rank + LOWEST_KEY + (rank > ACE)


@kernel
def key_to_rank(key: int, level: int) -> int:
    return level if key == LEVEL_KEY else key - LOWEST_KEY - (key > LEVEL_KEY)


@kernel
def get_key_mask(key: int, level: int) -> int:
    """Return the mask of the natural cards with strength `key`."""
    if key == level + LOWEST_KEY:
        return 0
    return 15 << RANK_BITS * key_to_rank(key, level) & ALL_CARDS & ~get_wild_mask(level)


@kernel
def to_key_order(ranks: int, level: int) -> int:
    """Move the bit of each rank in the mask `ranks` to digit `key - 2`."""
    level_bit = ranks >> RANK_BITS * level & 1
    faces = (ranks & SUITED_RANKS) - (level_bit << RANK_BITS * level)
    return faces | level_bit << RANK_BITS * (LEVEL_KEY - LOWEST_KEY) | (ranks & JOKERS) << RANK_BITS


@kernel
def to_chain_order(cards: int) -> int:
    """Reorder counts or a mask for chains: digit `face - 1`, with the ace at both ends and no jokers."""
    return (cards & SUITED_CARDS) << RANK_BITS | cards >> RANK_BITS * ACE & 15


@kernel
def from_chain_order(cards: int) -> int:
    """Invert `to_chain_order`, for a mask or for counts that have aces at one end only."""
    return cards >> RANK_BITS | (cards & 15) << RANK_BITS * ACE
