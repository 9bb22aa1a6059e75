"""Long-running Mahjong correctness checks, which fail at the first mismatch.

One million seeded hands, a fifth of each kind, are compared with xiangting: shanten for 13 and 14 tiles, useful tiles
for 13, and every discard for a tenth of the 14-tile hands. Then all distinct hands of 13 and 14 tiles are counted by
pattern. Suits with equal summaries are merged into one weighted entry, which reduces 425 billion hands to a few million
joins and omits none.
"""

from collections import Counter
from typing import Any

import numpy as np
import xiangting

from benchmarks.mahjong_hands import KINDS, deal_hands
from benchmarks.measure import print_cells
from paizhuo import mahjong
from paizhuo.mahjong.distance import COUNTERS_MASK, HONOR_INDEX, MAX_HAND_SIZE, SHAPE_SHIFT, SIZE_MASK
from paizhuo.mahjong.tables import get_complete_tables
from paizhuo.mahjong.variants import SEVEN_PAIRS, STANDARD, THIRTEEN_ORPHANS, find_basic_patterns

FOUR_PLAYERS = xiangting.PlayerCount.FOUR
HAND_COUNT = 1_000_000

# The counts of distinct (ready 13-tile, winning 14-tile) hands by pattern, from an exhaustive enumeration.
REFERENCE_COUNTS = {
    (STANDARD,): (54_714_369, 11_493_990),
    (SEVEN_PAIRS,): (37_624_636, 5_374_948),
    (SEVEN_PAIRS, STANDARD): (32_676, 4_668),
    (THIRTEEN_ORPHANS,): (157, 13),
}


def main() -> None:
    for kind in KINDS:
        compare_with_xiangting(kind, HAND_COUNT // len(KINDS), seed=2027)
        print_cells(f"Hands that agree, {kind}", f"{HAND_COUNT // len(KINDS):,}", "xiangting")
    counts = count_all_hands()
    totals_by_size = np.polynomial.polynomial.polypow([1] * 5, 34, maxpower=34)
    for size, state in ((13, "ready"), (14, "winning")):
        expected = {patterns: reference[size - 13] for patterns, reference in REFERENCE_COUNTS.items()}
        expected[()] = int(totals_by_size[size]) - sum(expected.values())
        assert counts[size] == expected, counts[size]
        for patterns, reference in expected.items():
            label = f"{state}: {' and '.join(patterns)}" if patterns else f"not {state}"
            print_cells(f"Hands of {size}, {label}", f"{counts[size][patterns]:,}", f"known: {reference:,}")


def compare_with_xiangting(kind: str, hand_count: int, seed: int, sizes: tuple[int, int] = (13, 14)) -> None:
    waiting_hands, full_hands = (deal_hands(kind, hand_count // 2, size, seed) for size in sizes)
    for hands in (waiting_hands, full_hands):
        expected = [xiangting.calculate_replacement_number(hand.tobytes(), FOUR_PLAYERS) - 1 for hand in hands]
        np.testing.assert_array_equal(mahjong.shanten_batch(hands), expected)
    useful = mahjong.useful_batch(waiting_hands)
    _assert_useful_tiles_match(waiting_hands, useful.shanten, useful.tiles)

    full_hands = full_hands[::10]
    discards = mahjong.discards_batch(full_hands)
    rows, tiles = np.nonzero(full_hands)
    hands_after_discard = full_hands[rows] - np.eye(34, dtype=np.uint8)[tiles]
    _assert_useful_tiles_match(hands_after_discard, discards.shanten[rows, tiles], discards.tiles[rows, tiles])


def _assert_useful_tiles_match(hands: Any, shanten: Any, tiles: Any) -> None:
    expected = [xiangting.calculate_necessary_tiles(hand.tobytes(), FOUR_PLAYERS) for hand in hands]
    np.testing.assert_array_equal(np.stack([shanten + 1, tiles], axis=1), expected)


def count_all_hands() -> dict[int, Counter[tuple[str, ...]]]:
    """Count the distinct hands of 13 and of 14 tiles by their set of winning patterns."""
    tables = get_complete_tables()
    suit_summaries, honor_summaries = (
        _aggregate_weights(summaries, 1) for summaries in np.split(tables.summary.astype(np.int64), [HONOR_INDEX])
    )
    hands = _join_summaries(
        _join_summaries(_join_summaries(suit_summaries, suit_summaries), suit_summaries), honor_summaries
    )
    counts: dict[int, Counter[tuple[str, ...]]] = {13: Counter(), 14: Counter()}
    for summary, weight in zip(*(column.tolist() for column in hands)):
        if summary & SIZE_MASK in counts:
            counts[summary & SIZE_MASK][find_basic_patterns(tables, summary)] += weight
    return counts


def _join_summaries(first: Any, second: Any) -> Any:
    """Return the weighted summaries of all pairs from `first` and `second` that total at most 14 tiles."""
    tables = get_complete_tables()
    parts = []
    for size in range(MAX_HAND_SIZE + 1):
        first_mask, second_mask = first[0] & SIZE_MASK == size, second[0] & SIZE_MASK <= MAX_HAND_SIZE - size
        left, right = first[0][first_mask, None], second[0][second_mask]
        joined = (
            tables.merged[left >> SHAPE_SHIFT, right >> SHAPE_SHIFT].astype(np.int64) << SHAPE_SHIFT
            | (left + right) & COUNTERS_MASK
        )
        parts.append(_aggregate_weights(joined.ravel(), np.outer(first[1][first_mask], second[1][second_mask]).ravel()))
    return _aggregate_weights(*np.concatenate(parts, axis=1))


def _aggregate_weights(summaries: Any, weights: Any) -> Any:
    """Return the distinct `summaries` and the sum of `weights` for each."""
    distinct, inverse_indexes = np.unique(summaries, return_inverse=True)
    totals = np.zeros(len(distinct), np.int64)
    np.add.at(totals, inverse_indexes, weights)
    return distinct, totals
