"""The complete tables that the compiled kernels read. They are built on first use, and cached."""

from __future__ import annotations

import sys
import threading
import zipfile
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from paizhuo.core.backends.cpu import get_cache_directory
from paizhuo.core.files import open_output
from paizhuo.mahjong import lazy_tables, suit
from paizhuo.mahjong.distance import (
    BASE,
    BLOCK_SIZE,
    HONOR_INDEX,
    MAX_HAND_SIZE,
    SHAPE_SHIFT,
    SIZE_MASK,
    Tables,
    encode_counters,
)

Array = NDArray[Any]

_CACHE_VERSION = 1  # the cache directory's hash covers the kernels, but not this module
_lock = threading.Lock()


def get_complete_tables() -> Tables:
    with _lock:
        return _load_interleaved_tables()


@cache
def _load_interleaved_tables() -> Tables:
    """Load the tables, and interleave `summary` and `gain_row` so that one cache line holds both entries."""
    tables = _load_tables()
    interleaved = np.stack([tables.summary, tables.gain_row], axis=1)
    return tables._replace(summary=interleaved[:, 0], gain_row=interleaved[:, 1])


def _load_tables() -> Tables:
    path = get_cache_directory() / f"mahjong-{_CACHE_VERSION}.npz"
    # The archive's checksums catch a damaged file, which is then built again.
    with suppress(OSError, EOFError, KeyError, ValueError, zipfile.BadZipFile), np.load(path) as archive:
        return Tables(*(archive[name] for name in Tables._fields))
    print("paizhuo: building the Mahjong tables; later runs load them from the cache", file=sys.stderr)
    tables = _build_tables()
    with suppress(OSError), open_output(path, overwrite=True) as file:  # a full disk costs only the next run's time
        np.savez(file, **tables._asdict())
    return tables


def _build_tables() -> Tables:
    """Apply the `suit` kernels to every suit and shape. The branch-free kernels are applied to whole arrays."""
    suited, honors = _scan_all_suits(honors=False), _scan_all_suits(honors=True)
    suit_shapes, counters = np.concatenate([suited, honors], axis=1)
    shapes, merges = _compute_merge_closure(np.unique(suit_shapes))
    shape_ids: Any = np.searchsorted(shapes, suit_shapes)
    is_possible = counters & SIZE_MASK <= MAX_HAND_SIZE
    gain_row, gains = _build_gain_tables(shapes, shape_ids, np.flatnonzero(counters & SIZE_MASK < MAX_HAND_SIZE))
    # MAX_HAND_SIZE + 1 marks an impossible suit, and a sum of four such values cannot overflow.
    summary = np.where(is_possible, shape_ids << SHAPE_SHIFT | counters, MAX_HAND_SIZE + 1).astype(np.uint32)
    by_size = np.argsort(counters[:BLOCK_SIZE] & SIZE_MASK, kind="stable")
    for table in (summary, gain_row):
        blocks = table[:HONOR_INDEX].reshape(-1, BLOCK_SIZE)
        blocks[:] = blocks[:, by_size]
    return Tables(
        offset_delta=(np.argsort(by_size) - np.arange(BLOCK_SIZE)).astype(np.int16),
        summary=summary,
        merged=np.searchsorted(shapes, merges).astype(np.uint8),
        cost=np.stack(
            [suit.get_goal_cost(shapes, set_count, 1) for set_count in range(suit.GOAL_COUNT)], axis=1
        ).astype(np.uint8),
        best_goals=np.array(
            [suit.find_best_goals(shapes[:, None], shapes, merges, set_count) for set_count in range(suit.GOAL_COUNT)],
            np.uint16,
        ),
        gain_row=gain_row,
        gains=gains,
    )


def _scan_all_suits(honors: bool) -> Array:
    """Return the shape and counters of every suit index. Suits with equal frontiers are scanned once."""
    frontiers = [suit.EMPTY_FRONTIER]
    frontier_ids, counters = np.zeros(1, np.int32), np.zeros(1, np.int64)
    for tile in lazy_tables.get_suit_tiles(honors):
        ids_by_frontier: dict[tuple[int, ...], int] = {}
        transitions = [
            [
                ids_by_frontier.setdefault(lazy_tables.scan_tile(frontier, tile, copy_count, 0), len(ids_by_frontier))
                for frontier in frontiers
            ]
            for copy_count in range(BASE)
        ]
        frontiers = list(ids_by_frontier)
        frontier_ids = np.array(transitions, np.int32)[:, frontier_ids].ravel()
        counters = np.add.outer([encode_counters(tile, copy_count) for copy_count in range(BASE)], counters).ravel()
    return np.stack([np.array([suit.compute_final_shape(frontier) for frontier in frontiers])[frontier_ids], counters])


def _compute_merge_closure(shapes: Array) -> tuple[Any, Any]:
    """Return the sorted closure of `shapes` under merging, and the matrix of pairwise merges."""
    merges = np.array([[suit.merge_shapes(first, second) for second in shapes.tolist()] for first in shapes.tolist()])
    closure = np.union1d(shapes, merges)
    return (shapes, merges) if len(closure) == len(shapes) else _compute_merge_closure(closure)


def _build_gain_tables(shapes: Any, shape_ids: Array, indexes: Array) -> tuple[Array, Array]:
    """Return `gain_row` and `gains` for the suits with these `indexes`."""
    cheaper = np.stack([suit.find_cheaper_goals(shapes[:, None], shapes, pair) for pair in range(2)], axis=-1)
    gains = np.zeros((len(indexes), 2), np.int64)
    ranks = np.where(indexes < HONOR_INDEX, suit.RANK_COUNT, len(lazy_tables.get_suit_tiles(honors=True)))
    for rank in range(suit.RANK_COUNT):
        can_draw = (rank < ranks) & (indexes // BASE**rank % BASE < suit.COPY_COUNT)
        gains |= cheaper[shape_ids[indexes], shape_ids[indexes + can_draw * BASE**rank]] << rank
    distinct, rows = np.unique(gains.view("V16"), return_inverse=True)
    gain_row = np.zeros(len(shape_ids), np.min_scalar_type(len(distinct)))
    gain_row[indexes] = rows.ravel()
    return gain_row, distinct.view(np.int64).reshape(-1, 2)
