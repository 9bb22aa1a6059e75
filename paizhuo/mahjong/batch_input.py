"""Validation of the batch functions' arrays, and their division among threads."""

from __future__ import annotations

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from numpy.typing import ArrayLike

from paizhuo.core.cpu_count import get_cpu_count
from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong.distance import TILE_COUNT
from paizhuo.mahjong.suit import COPY_COUNT
from paizhuo.mahjong.tables import Array

_CHUNK_ROW_COUNT = 1 << 14  # rows that stay in the CPU cache between their validation and their use


def run_in_chunks(process_chunk: Callable[[slice], None], length: int, threads: int | None) -> None:
    """Call `process_chunk` on slices of `range(length)`. If several raise, the first slice's exception propagates."""
    if threads is not None and threads < 1:
        raise PaizhuoError(f"threads must be 1 or more, not {threads}")
    row_slices = [slice(start, start + _CHUNK_ROW_COUNT) for start in range(0, length, _CHUNK_ROW_COUNT)]
    worker_count = min(threads or get_cpu_count(), len(row_slices) // 2) if len(row_slices) > 1 else 1
    if worker_count == 1:
        for row_slice in row_slices:
            process_chunk(row_slice)
    else:
        with ThreadPoolExecutor(worker_count) as pool:
            list(pool.map(process_chunk, row_slices))


def validate_shape(counts: ArrayLike, name: str, row_count: int | None = None) -> Array:
    """Return `counts` as a numeric array of 34 columns. With `row_count`, a single row is broadcast to that many."""
    expected = f"{name} must be an array of numbers with shape [{'N' if row_count is None else row_count}, 34]"
    try:
        array = np.asarray(counts)
    except ValueError:
        raise NotationError(f"{expected}; its rows differ in length") from None
    if row_count is not None and array.shape in ((TILE_COUNT,), (1, TILE_COUNT)):
        array = np.broadcast_to(array, (row_count, TILE_COUNT))
    if array.dtype.kind not in "buif" or array.shape[1:] != (TILE_COUNT,) or row_count not in (None, len(array)):
        raise NotationError(f"{expected}, not {array.dtype} with shape {list(array.shape)}")
    return array


def validate_counts(array: Array, row_slice: slice, label: str = "") -> Array:
    """Return `array[row_slice]` as uint8. Each count must be 0 to 4, since the kernels index tables by it."""
    input_counts = counts = array[row_slice]
    if input_counts.dtype != np.uint8:
        with np.errstate(invalid="ignore"):
            counts = input_counts.astype(np.uint8)
    if counts.max() > COPY_COUNT or (counts is not input_counts and (counts != input_counts).any()):
        row, tile = np.argwhere((counts > COPY_COUNT) | (counts != input_counts))[0]
        raise NotationError(
            f"{label}row {row_slice.start + row}: count {tile} is {input_counts[row, tile]}, "
            "but a tile has 0 to 4 copies"
        )
    return make_read_only(counts)


def make_read_only(counts: Array) -> Array:
    """Return a contiguous read-only view, so that Numba sees one array type and compiles once."""
    view = np.ascontiguousarray(counts).view()
    view.flags.writeable = False
    return view
