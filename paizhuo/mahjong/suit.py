"""Dynamic programming over one suit: the cost of each number of sets, with or without the pair.

A *set* (面子) is a chow, three consecutive ranks, or a pung, three of a kind. The *cost* of a goal is the minimum
number of draws that reach it, with at most four copies of a tile. A suit has ten goals: 0 to 4 sets, each with or
without the pair. Its *shape* is one int that holds their costs, four bits each. Hundreds of thousands of suits
share fewer than 200 shapes, and two shapes merge into the shape of both suits, so four shapes determine a hand's
distance.
"""

from __future__ import annotations

from typing import Sequence

from paizhuo.core.bits import lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel

COPY_COUNT = 4
RANK_COUNT = 9
MAX_SETS = 4
GOAL_COUNT = 5  # without the pair; the same number follow with it

# A suit is scanned rank by rank. Between two ranks, a *frontier* holds one int for each state: 0 to 2 chows that end at
# the next rank, 0 to 2 that end one later (three equal chows are three pungs), and whether the pair is taken. In that
# int, bit `12 * sets + cost` is set if `sets` sets can be started at `cost`, so that taking a set or drawing a tile is
# a shift.
FRONTIER_SIZE = 18
_FIELD_BITS = 12
_FIELD_STARTS = 0x001_001_001_001_001
_WORD_MASK = (1 << 63) - 1
EMPTY_FRONTIER = (1,) + (0,) * (FRONTIER_SIZE - 1)


@kernel
def scan_rank(before: Sequence[int], after: IntBuffer, copy_count: int, limit: int, allows_chows: bool) -> None:
    """Advance the frontier `before` past a rank with `copy_count` tiles in hand and `limit` available in all.

    The result is written to `after`, which must be zeroed.
    """
    for ending_chows in range(3):
        for continuing_chows in range(3):
            without_pair, with_pair = (
                before[6 * ending_chows + 2 * continuing_chows],
                before[6 * ending_chows + 2 * continuing_chows + 1],
            )
            if not without_pair:
                continue
            for chows in range(min(2 if allows_chows else 0, limit - ending_chows - continuing_chows) + 1):
                used, slot, set_shift = (
                    ending_chows + continuing_chows + chows,
                    6 * continuing_chows + 2 * chows,
                    _FIELD_BITS * chows,
                )
                shift = set_shift + max(used - copy_count, 0)
                after[slot] |= without_pair << shift & _WORD_MASK
                after[slot + 1] |= with_pair << shift & _WORD_MASK
                if used + 2 <= limit:  # the pair
                    after[slot + 1] |= without_pair << set_shift + max(used + 2 - copy_count, 0) & _WORD_MASK
                if used + 3 <= limit:  # a pung
                    shift = set_shift + _FIELD_BITS + max(used + 3 - copy_count, 0)
                    after[slot] |= without_pair << shift & _WORD_MASK
                    after[slot + 1] |= with_pair << shift & _WORD_MASK
    for slot in range(FRONTIER_SIZE):
        if after[slot]:
            # Keep only the lowest cost of each field, which makes many frontiers equal.
            open_chows = slot // 6 + slot // 2 % 3
            after[slot] &= ~(after[slot] - (_FIELD_STARTS << _FIELD_BITS * open_chows & _WORD_MASK))


@kernel
def compute_final_shape(frontier: Sequence[int]) -> int:
    """Return the shape of a fully scanned suit. An unreachable goal costs 15."""
    shape = 0
    for pair in range(2):
        for set_count in range(GOAL_COUNT):
            costs = frontier[pair] >> _FIELD_BITS * set_count & (0x7FFF if set_count == MAX_SETS else 0xFFF)
            shape |= lowest_bit_index(costs | 1 << 15) << 4 * (GOAL_COUNT * pair + set_count)
    return shape


@kernel
def get_goal_cost(shape: int, set_count: int, pair: int) -> int:
    return shape >> 4 * (GOAL_COUNT * pair + set_count) & 15


@kernel
def merge_shapes(first: int, second: int) -> int:
    """Return the shape of two suits together: the min-plus convolution of their costs."""
    shape = 0
    for set_count in range(GOAL_COUNT):
        without_pair = with_pair = 15
        for first_set_count in range(set_count + 1):
            # `get_goal_cost` is inlined, since this loop dominates a cold start.
            first_costs, second_costs = first >> 4 * first_set_count, second >> 4 * (set_count - first_set_count)
            without_pair = min(without_pair, (first_costs & 15) + (second_costs & 15))
            with_pair = min(
                with_pair,
                (first_costs >> 4 * GOAL_COUNT & 15) + (second_costs & 15),
                (first_costs & 15) + (second_costs >> 4 * GOAL_COUNT & 15),
            )
        shape |= (without_pair | with_pair << 4 * GOAL_COUNT) << 4 * set_count
    return shape


@kernel
def find_best_goals(suit_shape: int, other_shape: int, hand_shape: int, set_count: int) -> int:
    """Return the mask of one suit's goals that belong to a minimum-cost hand of `set_count` sets and the pair.

    `other_shape` is the shape of the other three suits, and `hand_shape` that of all four.
    """
    goals = 0
    for pair in range(2):
        for first_set_count in range(set_count + 1):
            is_best = get_goal_cost(suit_shape, first_set_count, pair) + get_goal_cost(
                other_shape, set_count - first_set_count, 1 - pair
            ) == get_goal_cost(hand_shape, set_count, 1)
            goals |= is_best << GOAL_COUNT * pair + first_set_count
    return goals


@kernel
def find_cheaper_goals(before: int, after: int, pair: int) -> int:
    """Return a mask with bit `9 * set_count` set where the goal costs less in shape `after` than in `before`."""
    goals = 0
    for set_count in range(GOAL_COUNT):
        goals |= (
            get_goal_cost(after, set_count, pair) < get_goal_cost(before, set_count, pair)
        ) << RANK_COUNT * set_count
    return goals
