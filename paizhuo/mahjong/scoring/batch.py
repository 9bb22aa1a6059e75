"""Scoring of many hands at once, compiled and multithreaded."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong.batch_input import run_in_chunks, validate_counts, validate_shape
from paizhuo.mahjong.scoring import batch_kernels, mcr, mcr_fan, riichi, yaku
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.conditions import MAX_COUNTERS, MAX_FLOWERS, parse_rules, parse_wind
from paizhuo.mahjong.scoring.conflicts import CONFLICT_MESSAGES

_MAX_DORA = 63


class Scores(NamedTuple):
    """An entry for each hand. All are 0 for a hand that is not complete."""

    complete: NDArray[np.bool_]
    fan: NDArray[np.int64]
    """Fan under MCR, and han under riichi."""
    fu: NDArray[np.int64]
    points: NDArray[np.int64]
    item_masks: NDArray[np.int64]
    """[2, N]: the fan or yaku, which `count_items` decodes."""
    rules: str

    @property
    def han(self) -> NDArray[np.int64]:
        return self.fan

    def count_items(self) -> dict[str, NDArray[np.int64]]:
        """Return the occurrences in each hand of every fan or yaku, by its English name."""
        major, minor = self.item_masks
        if self.rules == "riichi":
            return {each.english: major >> index & 1 for index, each in enumerate(yaku.YAKU)}
        tables = (major, mcr_fan.MAJOR_FAN), (minor, mcr_fan.MINOR_FAN)
        return {fan.english: (masks & fan.mask) // fan.unit for masks, table in tables for fan in table}


def score_batch(
    counts: ArrayLike,
    win: ArrayLike,
    rules: str,
    *,
    melds: ArrayLike | None = None,
    seat_wind: ArrayLike = 0,
    round_wind: ArrayLike = 0,
    flowers: ArrayLike = 0,
    dora: ArrayLike = 0,
    honba: ArrayLike = 0,
    sticks: ArrayLike = 0,
    threads: int | None = None,
    **flags: ArrayLike,
) -> Scores:
    """Score the hands whose concealed tiles, the tile index `win` included, are the rows of `counts`.

    `melds` is [N, up to 4, 2]: a kind (0 none, 1 chow, 2 pung, 3 kong, 4 concealed kong) and the lowest tile. `dora` is
    the han of all dora, and `flags` are those of `score`. Each condition is one value, or one for each hand.
    """
    name, options = parse_rules(rules)
    hands, is_riichi = validate_shape(counts, "counts"), name == "riichi"
    meld_rows = _validate_melds(melds, len(hands))
    if unknown_names := flags.keys() - set(slots.CONDITION_NAMES):
        raise PaizhuoError(
            f"{', '.join(unknown_names)} is no condition; choose from {', '.join(slots.CONDITION_NAMES)}"
        )

    def convert(values: ArrayLike, field: str, maximum: int) -> NDArray[Any]:
        return _validate_column(values, f"{field} under {name}" if not maximum else field, maximum, len(hands))

    columns = [
        convert(win, "win", slots.TILE_COUNT - 1),
        sum(
            convert(flags[flag], flag, 1) << index for index, flag in enumerate(slots.CONDITION_NAMES) if flag in flags
        ),
        *(
            convert(parse_wind(wind, field) if isinstance(wind, str) else wind, field, 3)
            for wind, field in ((seat_wind, "seat_wind"), (round_wind, "round_wind"))
        ),
        options,
        convert(dora, "dora", _MAX_DORA * is_riichi) + convert(flowers, "flowers", MAX_FLOWERS * (not is_riichi)),
        convert(honba, "honba", MAX_COUNTERS * is_riichi),
        convert(sticks, "sticks", MAX_COUNTERS * is_riichi),
    ]
    inputs = np.empty((len(columns), len(hands)), np.int16)
    for row, column in zip(inputs, columns):
        row[:] = column
    outputs, score_rows = np.empty((len(batch_kernels.OUTPUT_SLOTS), len(hands)), np.int64), _compile_loop(name)

    def process_chunk(rows: slice) -> None:
        state, chunk_outputs = np.zeros(slots.STATE_SIZE, np.int64), np.empty_like(outputs[:, rows])
        row, failure = score_rows(
            state, validate_counts(hands, rows), meld_rows[rows], inputs[:, rows].copy(), chunk_outputs
        )
        if failure == batch_kernels.BAD_TILES:
            cause = (
                "the counts and the melds are not 14 tiles, with 3 for each valid meld and at most 4 copies of a tile"
            )
            raise NotationError(f"row {rows.start + row}: {cause}", "wrong_count")
        if row >= 0:
            raise PaizhuoError(f"row {rows.start + row}: {CONFLICT_MESSAGES[failure][0]}", "bad_conditions")
        outputs[:, rows] = chunk_outputs

    run_in_chunks(process_chunk, len(hands), threads)
    return Scores(outputs[0] > 0, outputs[1], outputs[2], outputs[3], outputs[4:], name)


@cache
def _compile_loop(name: str) -> Callable[..., tuple[int, int]]:
    is_riichi = name == "riichi"
    return compile_kernel(batch_kernels.create_row_loop((riichi if is_riichi else mcr).score_hand, is_riichi), name)


def _validate_column(values: ArrayLike, field: str, maximum: int, row_count: int) -> NDArray[np.int16]:
    array = np.asarray(values)
    if array.dtype.kind not in "bui" or array.shape not in ((), (row_count,)):
        raise PaizhuoError(f"{field} must be one int or {row_count}, not {array.dtype} with shape {list(array.shape)}")
    if array.size and not 0 <= array.min() <= array.max() <= maximum:
        row = int(((array < 0) | (array > maximum)).argmax())
        raise PaizhuoError(f"row {row}: {field} is {array.flat[row]}, but must be from 0 to {maximum}")
    return array.astype(np.int16)


def _validate_melds(melds: ArrayLike | None, row_count: int) -> NDArray[np.int64]:
    expected = f"melds must be ints with shape [{row_count}, up to 4, 2]"
    try:
        array = np.zeros((row_count, 0, 2), np.int64) if melds is None else np.asarray(melds)
    except ValueError:
        raise NotationError(f"{expected}; pad the shorter rows with [0, 0]", "bad_meld") from None
    if array.dtype.kind not in "ui" or array.ndim != 3 or array.shape[::2] != (row_count, 2) or array.shape[1] > 4:
        raise NotationError(f"{expected}, not {array.dtype} with shape {list(array.shape)}", "bad_meld")
    return np.require(array, np.int64, ["C", "W"])
