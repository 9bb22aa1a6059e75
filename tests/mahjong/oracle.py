"""A slow reference implementation of the rules. Hands are lists of 34 counts. It imports nothing from paizhuo."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

ORPHANS = [0, 8, 9, 17, 18, 26, *range(27, 34)]
SUITS = [range(9), range(9, 18), range(18, 27), range(27, 34)]
NO_TILES = [0] * 34


def parse_counts(text):
    """Plain mpsz."""
    counts, ranks = [0] * 34, []
    for character in text:
        if character.isdigit():
            ranks.append(int(character) - 1)
        while character in "mpsz" and ranks:
            counts[9 * "mpsz".index(character) + ranks.pop()] += 1
    return counts


def list_sets(suit):
    return [(tile,) * 3 for tile in suit] + [(tile, tile + 1, tile + 2) for tile in suit[:7] if len(suit) == 9]


@cache
def _list_target_counts(ranks, sets, pair):
    """The counts of every way to make so many sets, and the pair or not, in one suit."""
    pairs = [(rank, rank) for rank in range(ranks)] if pair else [()]
    choices = product(combinations_with_replacement(list_sets(range(ranks)), sets), pairs)
    return np.array(
        [np.bincount(np.array(sum(chosen, pair_tiles), int), minlength=ranks) for chosen, pair_tiles in choices]
    )


@cache
def _count_missing_tiles(hand_counts, melded, sets, pair):
    targets = _list_target_counts(len(hand_counts), sets, pair)
    return int(np.maximum(targets[(targets + melded <= 4).all(axis=1)] - hand_counts, 0).sum(axis=1).min(initial=99))


def compute_shanten_by_pattern(counts, melded=NO_TILES, four_as_two_pairs=False):
    """One less than the fewest tiles that the hand lacks of any winning hand."""
    sets = sum(counts) // 3
    suits = [(tuple(counts[tile] for tile in suit), tuple(melded[tile] for tile in suit)) for suit in SUITS]
    distances = {
        "Standard": min(
            sum(_count_missing_tiles(*suits[suit], shares[suit], suit == with_pair) for suit in range(4))
            for shares in product(range(sets + 1), repeat=4)
            if sum(shares) == sets
            for with_pair in range(4)
        )
    }
    if sets == 4:
        pairs = [min(count, 2) for count in counts] + [max(count - 2, 0) for count in counts if four_as_two_pairs]
        distances["Seven Pairs"] = 14 - sum(sorted(pairs)[-7:])
        distances["Thirteen Orphans"] = min(
            sum(max(1 + (tile == paired_tile) - counts[tile], 0) for tile in ORPHANS) for paired_tile in ORPHANS
        )
    return {pattern: tiles - 1 for pattern, tiles in distances.items()}


def add_to_count(counts, tile, delta):
    return [count + delta * (other == tile) for other, count in enumerate(counts)]


def find_useful_tiles(counts, melded=NO_TILES, four_as_two_pairs=False):
    def compute_shanten(hand):
        return min(compute_shanten_by_pattern(hand, melded, four_as_two_pairs).values())

    current_shanten = compute_shanten(counts)
    return [
        tile
        for tile in range(34)
        if counts[tile] + melded[tile] < 4 and compute_shanten(add_to_count(counts, tile, 1)) < current_shanten
    ]


def list_standard_decompositions(counts):
    hand_counts = Counter(dict(enumerate(counts)))
    sets = [group for suit in SUITS for group in list_sets(suit) if Counter(group) <= hand_counts]
    return sorted(
        [*sorted(chosen), (tile, tile)]
        for chosen in combinations_with_replacement(sets, sum(counts) // 3)
        for tile in range(34)
        if counts[tile] >= 2 and Counter(sum(chosen, (tile, tile))) == hand_counts
    )
