"""The lookup tables of the plain path, which compute each entry on first access."""

from __future__ import annotations

from functools import lru_cache
from itertools import count
from typing import Any, Callable, Dict, Sequence

from paizhuo.mahjong import suit
from paizhuo.mahjong.distance import (
    BASE,
    BLOCK_SIZE,
    FIRST_HONOR,
    HONOR_INDEX,
    MELD_INDEX,
    SHAPE_SHIFT,
    TILE_COUNT,
    TILE_WEIGHTS,
    Tables,
    encode_counters,
)
from paizhuo.mahjong.suit import COPY_COUNT, RANK_COUNT

_MAX_ENTRIES = 1 << 19  # more than there are suits without melds
_COUNTERS = [[encode_counters(tile, copy_count) for copy_count in range(BASE)] for tile in range(TILE_COUNT)]


class Memo(Dict[Any, Any]):
    """A memoized one-argument function. A dict lookup costs half as much as a call to `lru_cache`."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self._function = function

    def __missing__(self, key: Any) -> Any:
        if len(self) >= _MAX_ENTRIES:
            self.clear()
        value = self[key] = self._function(key)
        return value


def get_suit_tiles(honors: bool) -> range:
    """Return the honors' tile indexes, or those of the first suit, which represents all three."""
    return range(FIRST_HONOR, TILE_COUNT) if honors else range(RANK_COUNT)


@lru_cache(maxsize=1 << 16)
def scan_tile(frontier: Sequence[int], tile: int, copy_count: int, melded_count: int) -> tuple[int, ...]:
    """Return `frontier` advanced past the rank of `tile`."""
    after = [0] * suit.FRONTIER_SIZE
    suit.scan_rank(frontier, after, copy_count, COPY_COUNT - melded_count, tile < RANK_COUNT - 2)
    return tuple(after)


def _assign_shape_id(shape: int) -> int:
    shape_id = next(_UNUSED_IDS)  # a data race only gives one shape two IDs, which is harmless
    _SHAPES[shape_id] = shape
    return shape_id


_UNUSED_IDS = count()
_SHAPES: dict[int, int] = {}
_SHAPE_IDS = Memo(_assign_shape_id)
_FINAL_SHAPE_IDS = Memo(lambda frontier: _SHAPE_IDS[suit.compute_final_shape(frontier)])
_CHEAPER_GOALS = Memo(lambda key: suit.find_cheaper_goals(_SHAPES[key[0]], _SHAPES[key[1]], key[2]))


def _compute_summary(index: int) -> int:
    melds, counts = divmod(index, MELD_INDEX)
    frontier, counters = suit.EMPTY_FRONTIER, 0
    for tile in get_suit_tiles(counts >= HONOR_INDEX):
        frontier = scan_tile(frontier, tile, counts % BASE, melds % BASE)
        counters += _COUNTERS[tile][counts % BASE]
        counts //= BASE
        melds //= BASE
    shape_id: int = _FINAL_SHAPE_IDS[frontier]
    return shape_id << SHAPE_SHIFT | counters


def _compute_gains(key: tuple[int, int]) -> int:
    index, pair = key
    before, gains = TABLES.summary[index] >> SHAPE_SHIFT, 0
    for rank, tile in enumerate(get_suit_tiles(index % MELD_INDEX >= HONOR_INDEX)):
        if index // TILE_WEIGHTS[tile] % BASE < COPY_COUNT:
            gains |= _CHEAPER_GOALS[before, TABLES.summary[index + TILE_WEIGHTS[tile]] >> SHAPE_SHIFT, pair] << rank
    return gains


def _compute_best_goals(key: tuple[int, int, int]) -> int:
    set_count, suit_shape, other_shape = key
    return suit.find_best_goals(
        _SHAPES[suit_shape], _SHAPES[other_shape], _SHAPES[TABLES.merged[suit_shape, other_shape]], set_count
    )


TABLES = Tables(
    offset_delta=[0] * BLOCK_SIZE,
    summary=Memo(_compute_summary),
    merged=Memo(lambda key: _SHAPE_IDS[suit.merge_shapes(_SHAPES[key[0]], _SHAPES[key[1]])]),
    cost=Memo(lambda key: suit.get_goal_cost(_SHAPES[key[0]], key[1], 1)),
    best_goals=Memo(_compute_best_goals),
    gain_row=range(MELD_INDEX * HONOR_INDEX),
    gains=Memo(_compute_gains),
)
