"""Queries on many hands at once, compiled and multithreaded.

`counts` has a row of 34 for each hand. A hand that is short by a multiple of three has so many melds.
`melded` counts the tiles of those melds, and `seen` the other visible tiles: one row for all hands, or a row for each.
`threads` is by default the number of cores, though a small batch stays on the caller's.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.errors import NotationError
from paizhuo.mahjong import batch_kernels, distance, meld_kernels
from paizhuo.mahjong.batch_input import make_read_only, run_in_chunks, validate_counts, validate_shape
from paizhuo.mahjong.distance import HAND_BUFFER_SIZE, TILE_COUNT, UNREACHABLE_DISTANCE
from paizhuo.mahjong.hand import read_hand
from paizhuo.mahjong.suit import COPY_COUNT, FRONTIER_SIZE, MAX_SETS
from paizhuo.mahjong.tables import Array, get_complete_tables


class Useful(NamedTuple):
    """For each hand: its shanten, its useful tiles as a mask, and how many copies of them are live."""

    shanten: NDArray[np.int8]
    tiles: NDArray[np.int64]
    live: NDArray[np.int16]


class Discards(NamedTuple):
    """`Useful` for each hand and each of the 34 discards. A tile that is not held has shanten 99."""

    shanten: NDArray[np.int8]
    tiles: NDArray[np.int64]
    live: NDArray[np.int16]
    best: NDArray[np.int8]  # for each hand: the discard with the lowest shanten, then the most live tiles


def shanten_batch(
    counts: ArrayLike, *, melded: ArrayLike | None = None, four_as_two_pairs: bool = False, threads: int | None = None
) -> NDArray[np.int8]:
    """Return each hand's shanten: 0 is ready, and -1 complete."""
    return _compute_shanten_and_wins(counts, melded, four_as_two_pairs, threads)[0]


def win_batch(
    counts: ArrayLike, *, melded: ArrayLike | None = None, four_as_two_pairs: bool = False, threads: int | None = None
) -> NDArray[np.bool_]:
    """Return whether each hand has any `patterns`: 14 tiles as they stand, and 13 with one more."""
    return _compute_shanten_and_wins(counts, melded, four_as_two_pairs, threads)[1]


def useful_batch(
    counts: ArrayLike,
    seen: ArrayLike | None = None,
    *,
    melded: ArrayLike | None = None,
    four_as_two_pairs: bool = False,
    threads: int | None = None,
) -> Useful:
    """Return the useful tiles of 13-tile hands."""
    hands = validate_shape(counts, "counts")
    result = Useful(np.empty(len(hands), np.int8), np.empty(len(hands), np.int64), np.empty(len(hands), np.int16))
    _run_with_seen(
        batch_kernels.compute_useful_rows, _correct_useful, hands, seen, melded, result, four_as_two_pairs, threads
    )
    return result


def discards_batch(
    counts: ArrayLike,
    seen: ArrayLike | None = None,
    *,
    melded: ArrayLike | None = None,
    four_as_two_pairs: bool = False,
    threads: int | None = None,
) -> Discards:
    """Return the shanten and useful tiles after each discard of 14-tile hands."""
    hands = validate_shape(counts, "counts")
    shanten = np.full(hands.shape, UNREACHABLE_DISTANCE, np.int8)
    result = Discards(
        shanten, np.zeros(hands.shape, np.int64), np.zeros(hands.shape, np.int16), np.empty(len(hands), np.int8)
    )
    _run_with_seen(
        batch_kernels.compute_discard_rows, _correct_discards, hands, seen, melded, result, four_as_two_pairs, threads
    )
    return result


def tile_flags(masks: ArrayLike) -> NDArray[np.bool_]:
    """Convert tile `masks` to booleans, along a new last axis of 34."""
    octets = np.array(masks, "<i8", order="C")[..., None].view(np.uint8)
    return np.unpackbits(octets, axis=-1, count=TILE_COUNT, bitorder="little").view(np.bool_)


def evaluate_draws_compiled(hand: list[int], visible: list[int], four_as_two_pairs: bool) -> tuple[int, int, int]:
    """Run the compiled `evaluate_draws` kernel, for a hand without melds."""
    buffers = np.array([hand, visible], np.int64)
    result: tuple[int, int, int] = compile_kernel(distance.evaluate_draws)(
        get_complete_tables(), *buffers, four_as_two_pairs
    )
    return result


def _compute_shanten_and_wins(
    counts: ArrayLike, melded: ArrayLike | None, four_as_two_pairs: bool, threads: int | None
) -> tuple[Array, Array]:
    hands = validate_shape(counts, "counts")
    meld_rows = None if melded is None else validate_shape(melded, "melded", len(hands))
    shanten, wins = np.empty(len(hands), np.int8), np.empty(len(hands), np.bool_)
    run_kernel, tables = compile_kernel(batch_kernels.compute_shanten_rows), get_complete_tables()

    def process_chunk(row_slice: slice) -> None:
        chunk = validate_counts(hands, row_slice)
        row = run_kernel(tables, bool(four_as_two_pairs), chunk, shanten[row_slice], wins[row_slice])
        if row >= 0:
            _raise_row_error(hands, row_slice.start + row)
        if meld_rows is not None:
            table_shanten = shanten[row_slice].copy()
            _apply_meld_limits(chunk, _validate_melds(chunk, meld_rows, row_slice), shanten[row_slice])
            wins[row_slice] &= shanten[row_slice] == table_shanten

    run_in_chunks(process_chunk, len(hands), threads)
    return shanten, wins


def _run_with_seen(
    row_kernel: Callable[..., int],
    correct_result: Callable[..., NDArray[np.intp]],
    hands: Array,
    seen: ArrayLike | None,
    melded: ArrayLike | None,
    result: tuple[Array, ...],
    four_as_two_pairs: bool,
    threads: int | None,
) -> None:
    seen_rows = None if seen is None else validate_shape(seen, "seen", len(hands))
    meld_rows = None if melded is None else validate_shape(melded, "melded", len(hands))
    run_kernel, tables = compile_kernel(row_kernel), get_complete_tables()

    def process_chunk(row_slice: slice) -> None:
        counts = validate_counts(hands, row_slice)
        visible_counts = (
            counts if seen_rows is None else make_read_only(counts + validate_counts(seen_rows, row_slice, "seen, "))
        )
        if seen_rows is not None and visible_counts.max() > COPY_COUNT:
            _raise_row_error(
                hands, row_slice.start + int((visible_counts > COPY_COUNT).argmax()) // TILE_COUNT, seen_rows
            )
        fields = [field[row_slice] for field in result]
        if meld_rows is not None:
            visible_counts = make_read_only(visible_counts + validate_counts(meld_rows, row_slice, "melded, "))
        hand, visible = np.zeros((2, HAND_BUFFER_SIZE), np.int64)
        row = run_kernel(tables, bool(four_as_two_pairs), hand, visible, counts, visible_counts, *fields)
        if row >= 0:
            _raise_row_error(hands, row_slice.start + row)
        if meld_rows is not None:
            correct_result(
                counts, _validate_melds(counts, meld_rows, row_slice, visible_counts), visible_counts, *fields
            )
        elif seen_rows is not None and compile_kernel(meld_kernels.has_short_hand)(counts):
            # The melds are an unknown subset of `seen`. A result is exact if melding all of `seen` leaves it unchanged.
            changed_rows = correct_result(counts, visible_counts - counts, visible_counts, *fields)
            if len(changed_rows):
                raise NotationError(
                    f"row {row_slice.start + changed_rows[0]}: the result depends on which tiles of `seen` are"
                    " the hand's own melds; move those to `melded`, or pass 34 zeros as `melded` if they are unknown",
                    "bad_meld",
                )

    run_in_chunks(process_chunk, len(hands), threads)


def _validate_melds(counts: Array, meld_rows: Array, row_slice: slice, visible: Array | None = None) -> Array:
    """Return `meld_rows[part]` after checking it against `counts`. `visible` also includes the seen tiles."""
    melded = validate_counts(meld_rows, row_slice, "melded, ")
    totals = counts + melded if visible is None else visible
    if totals.max() > COPY_COUNT:
        row, tile = np.argwhere(totals > COPY_COUNT)[0]
        message = (
            f"row {row_slice.start + row}: tile {tile} has {totals[row, tile]} copies with `melded`; the maximum is 4"
        )
        raise NotationError(message, "fifth_copy")
    if (row := compile_kernel(meld_kernels.find_invalid_melds)(counts, melded)) >= 0:
        size = int(counts[row].sum())
        raise NotationError(
            f"row {row_slice.start + row}: a hand of {size} tiles has {MAX_SETS - size // 3} melds,"
            f" but the {melded[row].sum()} tiles of `melded` do not form that many chows, pungs or kongs",
            "bad_meld",
        )
    return melded


def _apply_meld_limits(counts: Array, melded: Array, shanten: Array, useful: Array | None = None) -> None:
    """Correct the table results `shanten` and `useful` in place for the copies in `melded`."""
    buffers = np.zeros((2, FRONTIER_SIZE), np.int64), np.zeros(meld_kernels.SUIT_COUNT, np.int64)
    masks = np.empty(0, np.int64) if useful is None else useful
    apply_limits = compile_kernel(meld_kernels.apply_meld_limits)
    apply_limits(make_read_only(counts), make_read_only(melded), useful is not None, *buffers, shanten, masks)


def _correct_useful(
    counts: Array, melded: Array, visible: Array, shanten: Array, tiles: Array, live: Array
) -> NDArray[np.intp]:
    """Correct the fields of `Useful` in place, and return the indexes of the changed rows."""
    table_shanten, table_tiles = shanten.copy(), tiles.copy()
    _apply_meld_limits(counts, melded, shanten, tiles)
    changed_rows = np.flatnonzero((shanten != table_shanten) | (tiles != table_tiles))
    live[changed_rows] = (tile_flags(tiles[changed_rows]) * (COPY_COUNT - visible[changed_rows])).sum(axis=1)
    return changed_rows


def _correct_discards(
    counts: Array, melded: Array, visible: Array, shanten: Array, tiles: Array, live: Array, best: Array
) -> NDArray[np.intp]:
    """Correct the fields of `Discards` in place, and return the indexes of the changed rows."""
    has_melds = counts.sum(axis=1, keepdims=True) < 3 * MAX_SETS
    row_indexes, discards = indexes = np.nonzero(counts * has_melds)
    remaining = counts[row_indexes] - np.eye(TILE_COUNT, dtype=np.uint8)[discards]
    fields = shanten[indexes], tiles[indexes], live[indexes]
    changed_rows = np.unique(
        row_indexes[_correct_useful(remaining, melded[row_indexes], visible[row_indexes], *fields)]
    )
    shanten[indexes], tiles[indexes], live[indexes] = fields
    best[changed_rows] = np.lexsort((-live[changed_rows], shanten[changed_rows]))[:, 0]
    return changed_rows


def _raise_row_error(hands: Array, row: int, seen: Any = None) -> NoReturn:
    """Raise the error that a single query would give for `hands[row]`."""
    try:
        hand = read_hand(hands[row], seen=() if seen is None else seen[row])
    except NotationError as error:
        raise NotationError(f"row {row}: {error}", error.code) from None
    function_name = "discards_batch" if hand.must_discard else "useful_batch"
    raise NotationError(f"row {row}: a hand of {len(hand.tiles)} tiles is one for {function_name}", "wrong_count")
