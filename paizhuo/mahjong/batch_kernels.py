"""Kernels that answer for each row of an array of counts.

Each returns the first row that is not a hand of the right size, or -1. The caller has checked that no
count is above four.
"""

from __future__ import annotations

from typing import Any

from paizhuo.core.bits import lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.distance import (
    COPY_MASKS,
    FIRST_HONOR,
    HONOR_INDEX,
    SIZE_MASK,
    SUIT_INDEXES,
    TILE_COUNT,
    TILE_WEIGHTS,
    Tables,
    add_tile,
    compute_distance,
    count_live_copies,
    find_useful_tiles,
    get_winning_distance,
    is_valid_hand_size,
    must_discard,
    remove_tile,
    summarize_hand,
    summarize_indexes,
)
from paizhuo.mahjong.suit import RANK_COUNT


@kernel
def _compute_suit_index(counts: IntBuffer, suit: int) -> int:
    index = HONOR_INDEX if suit == 3 else 0
    for rank in range(TILE_COUNT - FIRST_HONOR if suit == 3 else RANK_COUNT):
        index += counts[RANK_COUNT * suit + rank] * TILE_WEIGHTS[rank]
    return index


@kernel
def _load_masks(hand: IntBuffer, counts: IntBuffer) -> None:
    """Set the masks of a hand's buffer, which are all that `count_live_copies` reads."""
    ones = twos = fours = 0
    for tile in range(TILE_COUNT):
        ones |= (counts[tile] & 1) << tile
        twos |= (counts[tile] >> 1 & 1) << tile
        fours |= (counts[tile] >> 2) << tile
    hand[COPY_MASKS], hand[COPY_MASKS + 1] = ones | twos | fours, twos | fours
    hand[COPY_MASKS + 2], hand[COPY_MASKS + 3] = ones & twos | fours, fours


@kernel
def _load_hand(hand: IntBuffer, counts: IntBuffer) -> None:
    """Fill a hand's buffer from 34 counts."""
    for tile in range(TILE_COUNT):
        hand[tile] = counts[tile]
    for suit in range(4):
        hand[SUIT_INDEXES + suit] = _compute_suit_index(counts, suit)
    _load_masks(hand, counts)


def compute_shanten_rows(
    tables: Tables, four_as_two_pairs: bool, counts: Any, shanten: IntBuffer, wins: IntBuffer
) -> int:
    for row in range(len(counts)):
        hand = counts[row]
        summary = summarize_indexes(
            tables,
            _compute_suit_index(hand, 0),
            _compute_suit_index(hand, 1),
            _compute_suit_index(hand, 2),
            _compute_suit_index(hand, 3),
        )
        if not is_valid_hand_size(summary & SIZE_MASK):
            return row
        distance = compute_distance(tables, summary, four_as_two_pairs)
        shanten[row] = distance - 1
        wins[row] = distance == get_winning_distance(summary)
    return -1


def compute_useful_rows(
    tables: Tables, four_as_two_pairs: bool, hand: IntBuffer, visible: IntBuffer, counts: Any, visible_counts: Any,
    shanten: IntBuffer, useful: IntBuffer, live: IntBuffer,
) -> int:  # fmt: skip
    for row in range(len(counts)):
        _load_hand(hand, counts[row])
        summary = summarize_hand(tables, hand)
        if not is_valid_hand_size(summary & SIZE_MASK) or must_discard(summary & SIZE_MASK):
            return row
        _load_masks(visible, visible_counts[row])
        shanten[row] = compute_distance(tables, summary, four_as_two_pairs) - 1
        useful[row] = find_useful_tiles(tables, hand, summary, four_as_two_pairs)
        live[row] = count_live_copies(visible, useful[row])
    return -1


def compute_discard_rows(
    tables: Tables, four_as_two_pairs: bool, hand: IntBuffer, visible: IntBuffer, counts: Any, visible_counts: Any,
    shanten: Any, useful: Any, live: Any, best: IntBuffer,
) -> int:  # fmt: skip
    for row in range(len(counts)):
        _load_hand(hand, counts[row])
        size = summarize_hand(tables, hand) & SIZE_MASK
        if not is_valid_hand_size(size) or not must_discard(size):
            return row
        _load_masks(visible, visible_counts[row])
        discard_mask = hand[COPY_MASKS]
        best_sort_key = 1 << 62
        while discard_mask:
            tile = lowest_bit_index(discard_mask)
            discard_mask &= discard_mask - 1
            remove_tile(hand, tile)
            summary = summarize_hand(tables, hand)
            distance = compute_distance(tables, summary, four_as_two_pairs)
            tiles = find_useful_tiles(tables, hand, summary, four_as_two_pairs)
            live_count = count_live_copies(visible, tiles)
            add_tile(hand, tile)
            shanten[row, tile], useful[row, tile], live[row, tile] = distance - 1, tiles, live_count
            best_sort_key = min(
                best_sort_key, (distance << 8) - live_count << 8 | tile
            )  # by distance, most copies, then tile
        best[row] = best_sort_key & 255
    return -1
