"""The full analysis of one hand, as JSON-serializable dicts and lists."""

from __future__ import annotations

import sys
from contextlib import suppress
from functools import lru_cache
from itertools import count
from typing import TYPE_CHECKING, Any, Callable, Dict, Iterator, List, Tuple

from paizhuo.core.errors import PaizhuoError
from paizhuo.mahjong import distance, variants
from paizhuo.mahjong.distance import KNITTED_MASKS, TILE_COUNT
from paizhuo.mahjong.hand import Hand, is_chow, read_hand, validate_hand
from paizhuo.mahjong.notation import ConcealedKong, Tile
from paizhuo.mahjong.suit import COPY_COUNT
from paizhuo.mahjong.variants import Variant, list_tiles, parse_variant

if TYPE_CHECKING:
    from paizhuo.mahjong.wait_values import WaitEvaluator

Analysis = Dict[str, Any]
DrawEvaluator = Callable[[List[int], List[int], bool], Tuple[int, int, int]]

_COMPILE_THRESHOLD_HANDS = 40  # about as many as plain Python analyzes while Numba loads
_hand_counter = count(1)


def analyze(hand: Any, melds: Any = (), *, seen: Any = (), notation: str | None = None, **options: Any) -> Analysis:
    """Return the shanten of `hand`, with its waits and useful tiles or, for 14 tiles, its discards, best first.

    `seen` holds the other visible tiles, which cannot be drawn. `options` are those of `analyze_hand`, and
    docs/mahjong.md lists the fields.
    """
    return analyze_hand(read_hand(hand, melds, seen, notation), **options)


def analyze_hand(
    hand: Hand,
    *,
    four_as_two_pairs: bool = False,
    rules: str | None = None,
    wild: Any = None,
    discards: Any = (),
    **conditions: Any,
) -> Analysis:
    """Analyze a validated `hand`. With `rules`, each wait is scored under the `conditions` of `score`.

    `discards` are the player's own, and count as seen.
    """
    variant, own_discards = parse_variant(hand, four_as_two_pairs, rules, wild), hand.parse_other_tiles(discards or ())
    if conditions and rules is None:
        raise PaizhuoError(f"{', '.join(conditions)} needs rules: mcr or riichi", "bad_conditions")
    if outside_tiles := own_discards + hand.parse_other_tiles(conditions.get("dora_indicators") or ()):
        hand = validate_hand(hand._replace(seen=hand.seen + outside_tiles))
    wait_evaluator = None
    if rules is not None:
        from paizhuo.mahjong.wait_values import WaitEvaluator

        wait_evaluator = WaitEvaluator(hand, rules, conditions, own_discards)
    is_compiled = not (hand.melds or variant.has_knitted or wild is not None)  # the complete tables cover no more
    analyzer = _HandAnalyzer(hand, variant, _select_compiled_evaluator() if is_compiled else None, wait_evaluator)
    by_pattern = {name: cost - 1 for name, cost in variant.compute_distances(analyzer.buffer).items()}
    analysis = {
        "hand": hand.tile_format.format_names(hand.get_names(hand.tiles)),
        "notation": hand.tile_format.notation,
        "tiles": hand.get_names(hand.tiles),
        "melds": [hand.get_names(meld) for meld in hand.melds],
        "concealed_kongs": [index for index, meld in enumerate(hand.melds) if isinstance(meld, ConcealedKong)],
        "unlisted_melds": hand.unlisted_meld_count,
        "shanten": min(by_pattern.values()),
        "shanten_by_pattern": by_pattern,
        "patterns": variant.find_winning_patterns(analyzer.buffer),
    }
    if hand.must_discard:
        return {
            **analysis,
            "decompositions": analyzer.analyze_win()["decompositions"],
            "discards": analyzer.analyze_discards(),
        }
    return {**analysis, **analyzer.analyze_draws()}


def _select_compiled_evaluator() -> DrawEvaluator | None:
    """Return the compiled `evaluate_draws` once this process has analyzed enough hands to repay loading it."""
    return _load_compiled_evaluator() if next(_hand_counter) > _COMPILE_THRESHOLD_HANDS else None


@lru_cache(maxsize=1)
def _load_compiled_evaluator() -> DrawEvaluator | None:
    if sys.version_info >= (3, 14):  # an older Python may have Numba, but cannot import `batch`
        with suppress(ImportError):
            from paizhuo.mahjong.batch import evaluate_draws_compiled

            return evaluate_draws_compiled
    return None


class _HandAnalyzer:
    """Applies draws and discards to a hand's buffer, and formats the results in the hand's notation."""

    def __init__(
        self,
        hand: Hand,
        variant: Variant,
        compiled_evaluator: DrawEvaluator | None,
        wait_evaluator: WaitEvaluator | None,
    ) -> None:
        self.hand, self.variant = hand, variant
        self.compiled_evaluator, self.wait_evaluator = compiled_evaluator, wait_evaluator
        self.buffer, self.visible = hand.create_buffer(), hand.create_visible_buffer()
        self.names = hand.tile_format.names

    def analyze_discards(self) -> list[Analysis]:
        discards = []
        for tile in sorted({tile.tile_index for tile in self.hand.tiles}):
            distance.remove_tile(self.buffer, tile)
            only_red = Tile(tile) not in self.hand.tiles
            discards.append({**self.describe_tile(tile, only_red), **self.analyze_draws(Tile(tile, only_red))})
            distance.add_tile(self.buffer, tile)
        return sorted(
            discards, key=lambda discard: (discard["shanten"], -discard["useful_count"], -discard["improving_count"])
        )

    def analyze_draws(self, discard: Tile | None = None) -> Analysis:
        """Return the shanten, waits, useful tiles and improving tiles of a hand of 3n + 1 tiles, after `discard`."""
        tile_distance, useful, improving = (
            self.compiled_evaluator(self.buffer, self.visible, self.variant.four_as_two_pairs)
            if self.compiled_evaluator
            else self.variant.evaluate_draws(self.buffer, self.visible)
        )
        useful_draws, improving_draws = self.describe_draws(useful), self.describe_draws(improving)
        analysis = {
            "shanten": tile_distance - 1,
            "waits": [{**draw, **self.analyze_wait(draw["index"])} for draw in useful_draws if tile_distance == 1],
            "useful": useful_draws,
            "useful_count": sum(draw["live"] for draw in useful_draws),
            "improving": improving_draws,
            "improving_count": sum(draw["live"] for draw in improving_draws),
        }
        if self.wait_evaluator:
            tiles = self.hand.tiles[:]
            if discard:
                tiles.remove(discard)
            self.wait_evaluator.add_values(self.hand._replace(tiles=tiles), analysis, discard and discard.tile_index)
        return analysis

    def describe_tile(self, tile: int, red: bool) -> Analysis:
        return {"tile": self.hand.tile_format.get_name(tile, red), "index": tile}

    def describe_draws(self, tile_mask: int) -> list[Analysis]:
        return [
            {"tile": self.names[tile], "index": tile, "live": COPY_COUNT - self.visible[tile]}
            for tile in list_tiles(tile_mask)
        ]

    def analyze_wait(self, tile: int) -> Analysis:
        distance.add_tile(self.buffer, tile)
        win = self.analyze_win()
        distance.remove_tile(self.buffer, tile)
        return win

    def analyze_win(self) -> Analysis:
        """Return the winning patterns of a hand of 3n + 2 tiles, and every decomposition of each."""
        patterns, decompositions = self.variant.find_winning_patterns(self.buffer), []
        for pattern in patterns:
            buffer, substitutes = self.variant.substitute_wilds(self.buffer, pattern)
            tiles = [tile for tile in range(TILE_COUNT) for _ in range(buffer[tile])]
            wilds = {} if self.variant.wild is None else {"wilds_as": [self.names[tile] for tile in substitutes]}
            decompositions += [
                {"pattern": pattern, "groups": [[self.names[tile] for tile in group] for group in groups], **wilds}
                for groups in _list_decompositions(pattern, tiles)
            ]
        return {"patterns": patterns, "decompositions": decompositions}


def _list_decompositions(pattern: str, tiles: list[int]) -> list[list[tuple[int, ...]]]:
    """Return each grouping of sorted `tiles` that forms `pattern`. The pair of a hand with sets comes last."""
    if pattern == variants.SEVEN_PAIRS:
        return [[(tile, tile) for tile in tiles[::2]]]
    if pattern == variants.KNITTED_STRAIGHT:
        return [
            [knitted[:3], knitted[3:6], knitted[6:], *groups]
            for knitted in map(list_tiles, KNITTED_MASKS)
            if set(knitted) <= set(tiles)
            for groups in _list_decompositions(variants.STANDARD, _remove_tiles(tiles, knitted))
        ]
    if pattern != variants.STANDARD:
        return [[tuple(tiles)]]
    pairs = [(tile, tile) for tile in sorted(set(tiles)) if tiles.count(tile) >= 2]
    return [
        [*sets, pair] for pair in pairs for sets in sorted(set(_generate_set_partitions(_remove_tiles(tiles, pair))))
    ]


def _generate_set_partitions(tiles: list[int]) -> Iterator[tuple[tuple[int, ...], ...]]:
    """Yield the partitions of sorted `tiles` into sets, with duplicates. The lowest tile starts a pung or a chow."""
    if not tiles:
        yield ()
        return
    first = tiles[0]
    pung, chow = (first,) * 3, (first, first + 1, first + 2)
    for group, is_present in ((pung, tiles[2] == first), (chow, is_chow(chow) and set(chow) <= set(tiles))):
        if is_present:
            for remaining_sets in _generate_set_partitions(_remove_tiles(tiles, group)):
                yield tuple(sorted((group, *remaining_sets)))


def _remove_tiles(tiles: list[int], group: tuple[int, ...]) -> list[int]:
    remaining_tiles = list(tiles)
    for tile in group:
        remaining_tiles.remove(tile)
    return remaining_tiles
