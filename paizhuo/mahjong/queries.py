"""Queries on one hand. They run as plain Python, and memoize each suit.

A hand is text, a list of tile names, or 34 counts. `melds` adds to the melds bracketed in the hand, and `notation` is
"botzone", "mjai" or None. `rules="mcr"` adds the knitted hands, and `wild` names a tile that may stand for any.
"""

from __future__ import annotations

import struct
from operator import mul
from typing import Any

from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong import distance
from paizhuo.mahjong.distance import (
    HONOR_INDEX,
    MAX_HAND_SIZE,
    SIZE_MASK,
    TILE_WEIGHTS,
    merge_summaries,
)
from paizhuo.mahjong.hand import read_hand
from paizhuo.mahjong.lazy_tables import TABLES, Memo
from paizhuo.mahjong.suit import COPY_COUNT, RANK_COUNT
from paizhuo.mahjong.tile_formats import TileName
from paizhuo.mahjong.variants import list_tiles, parse_variant


def shanten(
    hand: Any,
    melds: Any = (),
    *,
    pattern: str | None = None,
    four_as_two_pairs: bool = False,
    notation: str | None = None,
    rules: str | None = None,
    wild: Any = None,
) -> int:
    """Return the shanten (向听数) of `hand`: 0 is ready, and -1 complete. `pattern` restricts it to one pattern."""
    if not melds and pattern is notation is rules is wild is None:
        try:
            cached_shanten: int = _SHANTEN[four_as_two_pairs][summarize_counts(_BYTES_CONVERTERS[type(hand)](hand))]
            return cached_shanten
        except (TypeError, ValueError, struct.error):
            pass  # not valid counts: `read_hand` parses the other forms, and raises the errors
    parsed_hand = read_hand(hand, melds, notation=notation)
    distances = parse_variant(parsed_hand, four_as_two_pairs, rules, wild).compute_distances(
        parsed_hand.create_buffer()
    )
    if pattern is None:
        return min(distances.values()) - 1
    for name, value in distances.items():
        if name.lower() == pattern.lower().replace("_", " "):
            return value - 1
    raise PaizhuoError(f"{pattern!r} is not a possible pattern for this hand; expected one of: {', '.join(distances)}")


def patterns(
    hand: Any,
    melds: Any = (),
    *,
    four_as_two_pairs: bool = False,
    notation: str | None = None,
    rules: str | None = None,
    wild: Any = None,
) -> list[str]:
    """Return the patterns that one more tile would complete or, for 14 tiles, that `hand` already forms."""
    parsed_hand = read_hand(hand, melds, notation=notation)
    return parse_variant(parsed_hand, four_as_two_pairs, rules, wild).find_winning_patterns(parsed_hand.create_buffer())


def waits(
    hand: Any,
    melds: Any = (),
    *,
    four_as_two_pairs: bool = False,
    notation: str | None = None,
    rules: str | None = None,
    wild: Any = None,
) -> list[TileName]:
    """Return the tiles that complete a 13-tile `hand` (听牌), in its notation."""
    parsed_hand = read_hand(hand, melds, notation=notation)
    if parsed_hand.must_discard:
        raise NotationError(f"a hand of {len(parsed_hand.tiles)} tiles has no waits until it discards", "wrong_count")
    _, useful = parse_variant(parsed_hand, four_as_two_pairs, rules, wild).evaluate_hand(parsed_hand.create_buffer(), 1)
    return [parsed_hand.tile_format.get_name(tile) for tile in list_tiles(useful)]


def summarize_counts(counts: bytearray) -> int:
    """Return the summary of 34 `counts`. Raise `ValueError` if a suit's counts are impossible."""
    characters, dots, bamboo, honors = _SPLIT_SUITS(counts)
    return merge_summaries(
        TABLES, _SUIT_SUMMARIES[characters], _SUIT_SUMMARIES[dots], _SUIT_SUMMARIES[bamboo], _SUIT_SUMMARIES[honors]
    )


def _summarize_suit(counts: bytes) -> int:
    if max(counts) > COPY_COUNT or sum(counts) > MAX_HAND_SIZE:
        raise ValueError
    summary: int = TABLES.summary[sum(map(mul, counts, TILE_WEIGHTS), 0 if len(counts) == RANK_COUNT else HONOR_INDEX)]
    return summary


def _compute_shanten(summary: int, four_as_two_pairs: bool) -> int:
    if not distance.is_valid_hand_size(summary & SIZE_MASK):
        raise ValueError
    return distance.compute_distance(TABLES, summary, four_as_two_pairs) - 1


def _get_bytes_converter(counts_type: type) -> Any:
    """Return a function from `counts_type` to bytes. `bytearray` alone would read a NumPy array's raw memory."""
    if hasattr(counts_type, "tolist"):
        return lambda counts: bytearray(list(counts.tolist()))
    return bytearray if counts_type in (list, tuple, bytes, bytearray) else None


_BYTES_CONVERTERS = Memo(_get_bytes_converter)
_SPLIT_SUITS = struct.Struct("9s9s9s7s").unpack
_SUIT_SUMMARIES = Memo(_summarize_suit)
_SHANTEN = (
    Memo(lambda summary: _compute_shanten(summary, False)),
    Memo(lambda summary: _compute_shanten(summary, True)),
)
