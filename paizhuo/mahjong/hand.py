"""A parsed and validated hand."""

from __future__ import annotations

from numbers import Integral
from typing import Any, Iterable, NamedTuple, Sequence

from paizhuo.core.errors import NotationError
from paizhuo.mahjong import distance
from paizhuo.mahjong.distance import (
    FIRST_HONOR,
    HAND_BUFFER_SIZE,
    HONOR_INDEX,
    MELD_INDEX,
    SUIT_INDEXES,
    TILE_COUNT,
    TILE_WEIGHTS,
)
from paizhuo.mahjong.notation import NAMED_NOTATIONS, ConcealedKong, Tile, parse_tiles
from paizhuo.mahjong.suit import COPY_COUNT, MAX_SETS, RANK_COUNT
from paizhuo.mahjong.tile_formats import TileFormat, TileName

_NO_TILES = ()


class Hand(NamedTuple):
    """Sorted concealed tiles, melds (副露), other visible tiles, and the notation of the input."""

    tiles: list[Tile]
    melds: list[list[Tile]]
    seen: list[Tile]
    tile_format: TileFormat

    @property
    def must_discard(self) -> bool:
        return distance.must_discard(len(self.tiles))

    @property
    def unlisted_meld_count(self) -> int:
        """The number of melds implied by the concealed tile count, beyond those in `melds`."""
        return MAX_SETS - len(self.tiles) // 3 - len(self.melds)

    @property
    def melded_tiles(self) -> list[Tile]:
        return [tile for meld in self.melds for tile in meld]

    def create_buffer(self) -> list[int]:
        """Return the kernels' hand buffer."""
        hand = _create_buffer(self.tiles)
        for tile in self.melded_tiles:
            hand[SUIT_INDEXES + tile.tile_index // RANK_COUNT] += MELD_INDEX * TILE_WEIGHTS[tile.tile_index]
        return hand

    def create_visible_buffer(self) -> list[int]:
        """Return the hand buffer of every tile that cannot be drawn."""
        return _create_buffer(self.tiles + self.melded_tiles + self.seen)

    def get_names(self, tiles: Iterable[Tile]) -> list[TileName]:
        return [self.tile_format.get_name(*tile) for tile in tiles]

    def format_text(self) -> str:
        """Return the hand in its notation, with its melds in brackets and its concealed kongs in braces."""
        parts = [self.tile_format.format_names(self.get_names(tiles)) for tiles in (self.tiles, *self.melds)]
        forms = ["{}", *("{{{}}}" if isinstance(meld, ConcealedKong) else "[{}]" for meld in self.melds)]
        return " ".join(map(str.format, forms, parts))

    def parse_other_tiles(self, source: Any) -> list[Tile]:
        """Parse tiles that accompany this hand, in its notation if that must be named. An int is a tile index."""
        if not isinstance(source, str) and isinstance(source, Integral) and 0 <= int(source) < TILE_COUNT:
            return [Tile(int(source))]
        notation = self.tile_format.notation
        tiles, groups, _ = parse_tiles(source, notation if notation in NAMED_NOTATIONS else None)
        return sum(groups, tiles)


def read_hand(source: Any, melds: Any = (), seen: Any = (), notation: str | None = None) -> Hand:
    """Parse and validate a hand, or raise `NotationError`. Melds are bracketed in `source`, or given in `melds`."""
    tiles, groups, tile_format = parse_tiles(source, notation)
    for meld in () if melds is _NO_TILES else _iterate_melds(melds):
        ungrouped, bracketed, _ = parse_tiles(meld, notation)
        groups += [ungrouped, *bracketed] if ungrouped else bracketed
    ungrouped, bracketed, _ = ([], [], None) if seen is None or seen is _NO_TILES else parse_tiles(seen, notation)
    hand = Hand(sorted(tiles), [type(group)(sorted(group)) for group in groups], sum(bracketed, ungrouped), tile_format)
    return validate_hand(hand)


def validate_hand(hand: Hand) -> Hand:
    """Return `hand`, or raise `NotationError` for an invalid meld, a fifth copy or a wrong tile count."""
    for meld in hand.melds:
        is_concealed = isinstance(meld, ConcealedKong)
        if not _is_meld([tile.tile_index for tile in meld]) or (is_concealed and len(meld) < COPY_COUNT):
            names = hand.tile_format.format_names(hand.get_names(meld))
            if is_concealed:
                raise NotationError(f"{{{names}}} is not a kong", "bad_meld", f"{names} 不是暗杠")
            raise NotationError(f"[{names}] is not a chow, a pung or a kong", "bad_meld", f"{names} 不是吃、碰或杠")
    own_tiles = sum(hand.melds, hand.tiles)
    _check_copy_counts(hand, own_tiles, "the hand has")
    if hand.seen:
        _check_copy_counts(hand, own_tiles + hand.seen, "the hand and the seen tiles have")
    if hand.melds and (hand.unlisted_meld_count or not distance.is_valid_hand_size(len(hand.tiles))):
        size = len(hand.tiles) + 3 * len(hand.melds)
        raise NotationError(
            f"the hand has {size} tiles, counting 3 for each meld; it needs 13 or 14",
            "wrong_count",
            f"副露按三张算，一共有{size}张，应当是13或14张",
        )
    if not distance.is_valid_hand_size(len(hand.tiles)):
        raise NotationError(
            f"the hand has {len(hand.tiles)} tiles; it needs 13 or 14, less 3 for each meld",
            "wrong_count",
            f"手牌有{len(hand.tiles)}张，应当是13或14张（每组副露少3张）",
        )
    return hand


def _iterate_melds(melds: Any) -> Iterable[Any]:
    if melds is None:
        return ()
    return melds if isinstance(melds, Iterable) and not isinstance(melds, str) else [melds]


def _is_meld(tiles: list[int]) -> bool:
    if len(set(tiles)) == 1:
        return len(tiles) in (3, 4)
    return len(tiles) == 3 and is_chow(tiles)


def is_chow(tiles: Sequence[int]) -> bool:
    first = tiles[0]
    return first < FIRST_HONOR and first % RANK_COUNT < RANK_COUNT - 2 and list(tiles) == [first, first + 1, first + 2]


def _check_copy_counts(hand: Hand, tiles: list[Tile], subject: str) -> None:
    counts = [0] * TILE_COUNT
    for tile, _ in tiles:
        counts[tile] += 1
    max_count = max(counts)
    if max_count > COPY_COUNT:
        name = hand.tile_format.format_names([hand.tile_format.get_name(counts.index(max_count))])
        raise NotationError(
            f"{subject} {max_count} copies of {name}, but there are only four of each tile",
            "fifth_copy",
            f"{name}有{max_count}张，每种牌只有四张",
        )


def _create_buffer(tiles: Iterable[Tile]) -> list[int]:
    hand = [0] * HAND_BUFFER_SIZE
    hand[SUIT_INDEXES + 3] = HONOR_INDEX
    for tile in tiles:
        distance.add_tile(hand, tile.tile_index)
    return hand
