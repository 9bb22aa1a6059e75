"""A set of cards without suits, in one int.

Each of the 15 ranks has one octal digit, which counts its cards: 3 is the lowest digit, and the big
joker the highest. So 0o21 is 344, and sets add and subtract as ints. A *rank mask* is a set with at
most one card of each rank.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import kernel

RANK_COUNT = 15
RANK_BITS = 3
TWO, SMALL_JOKER, BIG_JOKER = 12, 13, 14

ALL_RANKS = 0o111111111111111
CHAIN_RANKS = 0o000111111111111  # 3 to A
JOKERS = 0o110000000000000
FULL_DECK = 0o114444444444444


@kernel
def mask_ranks_with_at_least(cards: int, count: int) -> int:
    """Return the mask of ranks that have `count` cards or more, for a count from 1 to 4."""
    # Adding 4 - count to a digit sets its high bit exactly when the digit is at least `count`.
    return (cards + ALL_RANKS * (4 - count)) >> 2 & ALL_RANKS


@kernel
def get_rank_count(cards: int, rank: int) -> int:
    return cards >> RANK_BITS * rank & 7


@kernel
def count_cards(cards: int) -> int:
    """Return the number of cards in a card set or in a move code."""
    return bit_count(cards & ALL_RANKS) + 2 * bit_count(cards >> 1 & ALL_RANKS) + 4 * bit_count(cards >> 2 & ALL_RANKS)


@kernel
def take_lowest_cards(cards: int, count: int) -> int:
    """Return the `count` lowest of `cards`, or 0 if there are fewer."""
    taken = 0
    for _ in range(count):
        present = mask_ranks_with_at_least(cards - taken, 1)
        if not present:
            return 0
        taken += present & -present
    return taken


@kernel
def get_next_combination(cards: int, combination: int) -> int:
    """Return the next higher multiset combination of `cards` of the same size, up to six; 0 after the last."""
    selected_ranks = mask_ranks_with_at_least(combination, 1)
    higher_unused = mask_ranks_with_at_least(cards - combination, 1) & -((selected_ranks & -selected_ranks) << 1)
    if not higher_unused:
        return 0
    incremented = higher_unused & -higher_unused
    removed_count = (combination & incremented - 1) % 7  # the digit sum of an octal number equals it modulo 7
    return (
        (combination & -incremented)
        + incremented
        + (take_lowest_cards(cards, removed_count - 1) if removed_count > 1 else 0)
    )


@kernel
def subtract_cards(cards: int, others: int) -> int:
    """Return `cards` less `others`, saturating at zero for each rank."""
    for count in range(1, 5):
        cards -= mask_ranks_with_at_least(others, count) & mask_ranks_with_at_least(cards, 1)
    return cards
