"""Batch kernels for hands with melds.

The complete tables assume that the concealed tiles can use all four copies of each tile. Melds lower that limit, so a
table distance is a lower bound, and at an equal distance the table's useful tiles are a superset. These kernels rescan
the suits of the rows where the limit can matter.
"""

from __future__ import annotations

from typing import Any

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.distance import ALL_TILES, FIRST_HONOR, TILE_COUNT
from paizhuo.mahjong.suit import (
    COPY_COUNT,
    FRONTIER_SIZE,
    MAX_SETS,
    RANK_COUNT,
    compute_final_shape,
    get_goal_cost,
    merge_shapes,
    scan_rank,
)

SUIT_COUNT = 4


@kernel
def _count_tiles(counts: IntBuffer) -> int:
    total = 0
    for tile in range(TILE_COUNT):
        total += counts[tile]
    return total


@kernel
def _is_chows_and_pungs(melded: IntBuffer, kong_mask: int) -> bool:
    """Return whether `melded`, without the kongs in `kong_mask`, splits into chows and pungs."""
    ending_chows = continuing_chows = 0
    for tile in range(TILE_COUNT):
        remainder = melded[tile] - COPY_COUNT * (kong_mask >> tile & 1) - ending_chows - continuing_chows
        can_start_chow = tile < FIRST_HONOR and tile % RANK_COUNT < RANK_COUNT - 2
        if remainder < 0 or (remainder % 3 != 0 and not can_start_chow):
            return False
        ending_chows, continuing_chows = continuing_chows, remainder % 3
    return True


@kernel
def _is_valid_melds(melded: IntBuffer, meld_count: int) -> bool:
    """Return whether `melded` splits into exactly `meld_count` chows, pungs and kongs."""
    kong_count = _count_tiles(melded) - 3 * meld_count
    if not 0 <= kong_count <= meld_count:
        return False
    candidate_mask = 0
    for tile in range(TILE_COUNT):
        candidate_mask |= int(melded[tile] == COPY_COUNT) << tile
    kong_mask = candidate_mask
    while bit_count(kong_mask) != kong_count or not _is_chows_and_pungs(melded, kong_mask):
        if not kong_mask:
            return False
        kong_mask = (kong_mask - 1) & candidate_mask  # the next subset
    return True


@kernel
def _scan_suit(counts: IntBuffer, melded: IntBuffer, suit: int, drawn_tile: int, frontiers: Any) -> int:
    """Return the shape of `suit` after drawing `drawn_tile` (-1 for none). `frontiers` is scratch space."""
    current = 0
    for index in range(FRONTIER_SIZE):
        frontiers[0, index] = index == 0
    for tile in range(RANK_COUNT * suit, min(RANK_COUNT * (suit + 1), TILE_COUNT)):
        for index in range(FRONTIER_SIZE):
            frontiers[1 - current, index] = 0
        count, can_start_chow = (
            counts[tile] + int(tile == drawn_tile),
            tile < FIRST_HONOR and tile % RANK_COUNT < RANK_COUNT - 2,
        )
        scan_rank(frontiers[current], frontiers[1 - current], count, COPY_COUNT - melded[tile], can_start_chow)
        current = 1 - current
    return compute_final_shape(frontiers[current])


@kernel
def _compute_distance(shapes: IntBuffer, suit: int, suit_shape: int, set_count: int) -> int:
    """Return the distance to a Standard hand, with `suit_shape` substituted for `shapes[suit]`."""
    for offset in range(1, SUIT_COUNT):
        suit_shape = merge_shapes(suit_shape, shapes[(suit + offset) % SUIT_COUNT])
    return get_goal_cost(suit_shape, set_count, 1)


def has_short_hand(counts: Any) -> bool:
    """Return whether any row of `counts` has too few tiles for four concealed sets."""
    for row in range(len(counts)):  # noqa: SIM110 (Numba does not compile generator expressions)
        if _count_tiles(counts[row]) < 3 * MAX_SETS:
            return True
    return False


def find_invalid_melds(counts: Any, melded: Any) -> int:
    """Return the first row whose `melded` is neither all zero nor the melds that its hand lacks, or -1."""
    for row in range(len(counts)):
        if _count_tiles(melded[row]) and not _is_valid_melds(melded[row], MAX_SETS - _count_tiles(counts[row]) // 3):
            return row
    return -1


def apply_meld_limits(
    counts: Any, melded: Any, has_useful: bool, frontiers: Any, shapes: IntBuffer, shanten: IntBuffer, useful: IntBuffer
) -> None:
    """Correct the table results `shanten` and, if `has_useful`, `useful` in place."""
    for row in range(len(counts)):
        hand, melds = counts[row], melded[row]
        set_count, table_distance = _count_tiles(hand) // 3, shanten[row] + 1
        # A nearest winning hand adds only useful tiles, and at most `table_distance` copies of one.
        candidate_mask, limited_mask = useful[row] if has_useful else ALL_TILES, 0
        for tile in range(TILE_COUNT):
            limited_mask |= int(melds[tile] > 0 and hand[tile] + melds[tile] + table_distance > COPY_COUNT) << tile
        if set_count == MAX_SETS or not limited_mask & candidate_mask:
            continue
        for suit in range(SUIT_COUNT):
            shapes[suit] = _scan_suit(hand, melds, suit, -1, frontiers)
        distance = _compute_distance(shapes, 0, shapes[0], set_count)
        shanten[row] = distance - 1
        if has_useful:
            candidate_mask = candidate_mask if distance == table_distance else ALL_TILES
            useful[row] = 0
            while candidate_mask:
                tile = lowest_bit_index(candidate_mask)
                candidate_mask &= candidate_mask - 1
                shape = _scan_suit(hand, melds, tile // RANK_COUNT, tile, frontiers)
                useful[row] |= int(_compute_distance(shapes, tile // RANK_COUNT, shape, set_count) < distance) << tile
