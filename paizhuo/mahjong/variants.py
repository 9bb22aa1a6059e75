"""Distances and useful draws by pattern, in plain Python. Only this path has knitted patterns and wild tiles."""

from __future__ import annotations

from functools import lru_cache, reduce
from operator import or_
from typing import Any, NamedTuple

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong import distance
from paizhuo.mahjong.distance import (
    ALL_TILES,
    BASE,
    COPY_MASKS,
    HONOR_MASK,
    KNITTED_MASKS,
    MAX_HAND_SIZE,
    MELD_INDEX,
    SIZE_MASK,
    SUIT_INDEXES,
    TILE_COUNT,
    TILE_WEIGHTS,
    UNREACHABLE_DISTANCE,
    Tables,
)
from paizhuo.mahjong.hand import Hand
from paizhuo.mahjong.lazy_tables import TABLES
from paizhuo.mahjong.suit import COPY_COUNT, MAX_SETS, RANK_COUNT

SEVEN_PAIRS, STANDARD, THIRTEEN_ORPHANS = "Seven Pairs", "Standard", "Thirteen Orphans"
HONORS_AND_KNITTED, KNITTED_STRAIGHT = "Honors and Knitted Tiles", "Knitted Straight"
_KNITTED_TILE_COUNT = 9


class Variant(NamedTuple):
    """Which hands win."""

    four_as_two_pairs: bool = False
    has_knitted: bool = False
    wild: int | None = None
    """The index of the tile whose concealed copies may stand for any tile."""

    def compute_distances(self, hand: list[int], limit: int = UNREACHABLE_DISTANCE) -> dict[str, int]:
        """Return the distance of each pattern that the melds permit, in alphabetical order.

        A knitted straight is left out if its distance is above `limit`.
        """
        naturals, wild_count = self.remove_wilds(hand)
        summary = distance.summarize_hand(TABLES, naturals) + wild_count  # the low field is the size
        distances = {}
        if self.has_knitted:
            if distance.get_required_set_count(summary) == MAX_SETS:
                distances[HONORS_AND_KNITTED] = min(cost for cost, _ in _list_scattered_goals(hand))
            if goals := _list_knitted_straights(hand, summary, limit):
                distances[KNITTED_STRAIGHT] = min(cost for cost, _, _ in goals)
        distances.update(compute_basic_distances(TABLES, summary, self.four_as_two_pairs))
        if self.four_as_two_pairs and wild_count and SEVEN_PAIRS in distances:
            distances[SEVEN_PAIRS] += _count_unstarted_pairs(naturals, distances[SEVEN_PAIRS])
        return {name: cost - wild_count for name, cost in distances.items()}

    def find_winning_patterns(self, hand: list[int]) -> list[str]:
        """Return the patterns for which a hand of 3n + 1 tiles is ready, or one of 3n + 2 complete."""
        winning_distance = distance.get_winning_distance(sum(hand[:TILE_COUNT]))
        return [name for name, cost in self.compute_distances(hand, 1).items() if cost == winning_distance]

    def remove_wilds(self, hand: list[int]) -> tuple[list[int], int]:
        """Return the buffer of the other tiles, and the number of wilds."""
        if self.wild is None or not hand[self.wild]:
            return hand, 0
        naturals = hand[:]
        for _ in range(hand[self.wild]):
            distance.remove_tile(naturals, self.wild)
        return naturals, hand[self.wild]

    def evaluate_hand(self, hand: list[int], limit: int = UNREACHABLE_DISTANCE) -> tuple[int, int]:
        """Return the distance of a hand of 3n + 1 tiles, and its useful draws unless the distance exceeds `limit`."""
        distances, useful = self.compute_distances(hand, limit), 0
        lowest = min(distances.values())
        if lowest <= limit:
            for pattern in distances:
                if distances[pattern] == lowest:
                    useful |= self._find_missing_tiles(*self.remove_wilds(hand), pattern)
            if self.wild is not None:
                useful = useful & ~(1 << self.wild) | (_count_own_copies(hand, self.wild) < COPY_COUNT) << self.wild
        return lowest, useful

    def evaluate_draws(self, hand: list[int], visible: list[int]) -> tuple[int, int, int]:
        """Return what the kernel `distance.evaluate_draws` does."""
        if not self.has_knitted and self.wild is None:
            return distance.evaluate_draws(TABLES, hand, visible, self.four_as_two_pairs)
        return _evaluate_variant_draws(TABLES, hand, visible, self)

    def substitute_wilds(self, hand: list[int], pattern: str) -> tuple[list[int], list[int]]:
        """Return a complete `hand` with its wilds replaced to form `pattern`, and the tiles that they stand for."""
        naturals, wild_count = self.remove_wilds(hand)
        substitutes = []
        for remaining_count in range(wild_count, 0, -1):
            substitutes.append(lowest_bit_index(self._find_missing_tiles(naturals, remaining_count, pattern)))
            distance.add_tile(naturals, substitutes[-1])
        return naturals, substitutes

    def _find_missing_tiles(self, naturals: list[int], wild_count: int, pattern: str) -> int:
        """Return the mask of the tiles that reduce the distance of `pattern`."""
        summary = distance.summarize_hand(TABLES, naturals) + wild_count
        absent, set_count = ~naturals[COPY_MASKS], distance.get_required_set_count(summary)
        if pattern == STANDARD:
            return distance.find_standard_useful_tiles(TABLES, naturals, set_count)
        if pattern == THIRTEEN_ORPHANS:
            return distance.find_useful_orphans(naturals)
        if pattern == SEVEN_PAIRS:
            unpaired_count = distance.compute_seven_pairs_distance(summary, True)
            if self.four_as_two_pairs and _count_unstarted_pairs(naturals, unpaired_count):
                return ALL_TILES & ~naturals[COPY_MASKS + COPY_COUNT - 1]
            return distance.find_pairing_tiles(naturals, self.four_as_two_pairs)
        if pattern == HONORS_AND_KNITTED:
            goals = [(cost, mask & absent) for cost, mask in _list_scattered_goals(naturals)]
        else:
            goals = [
                (cost, mask & absent | distance.find_standard_useful_tiles(TABLES, rest, set_count - 3))
                for cost, mask, rest in _list_knitted_straights(naturals, summary, UNREACHABLE_DISTANCE)
            ]
        return reduce(or_, [mask for cost, mask in goals if cost == min(goals)[0]])


def compute_basic_distances(tables: Tables, summary: int, four_as_two_pairs: bool) -> dict[str, int]:
    """Return the distances of the three patterns that every variant has, as far as the melds permit them."""
    distances = {
        SEVEN_PAIRS: distance.compute_seven_pairs_distance(summary, four_as_two_pairs),
        STANDARD: int(distance.compute_standard_distance(tables, summary)),
        THIRTEEN_ORPHANS: distance.compute_thirteen_orphans_distance(summary),
    }
    return {name: cost for name, cost in distances.items() if cost != UNREACHABLE_DISTANCE}


def find_basic_patterns(tables: Tables, summary: int) -> tuple[str, ...]:
    """Return `Variant().find_winning_patterns` of the hand that has `summary`."""
    distances = compute_basic_distances(tables, summary, False)
    return tuple(name for name, cost in distances.items() if cost == distance.get_winning_distance(summary))


def parse_variant(hand: Hand, four_as_two_pairs: bool, rules: str | None, wild: Any) -> Variant:
    """Return the variant of a query's keywords. `mcr` has knitted hands, and counts four of a kind as two pairs."""
    is_mcr = False
    if rules is not None:
        from paizhuo.mahjong.scoring.conditions import parse_rules

        is_mcr = parse_rules(rules)[0] == "mcr"
        if wild is not None or (four_as_two_pairs and not is_mcr):
            option = "four_as_two_pairs" if wild is None else "wild"
            raise PaizhuoError(f"{option} contradicts the rules {rules}", "bad_conditions", "这套规则没有这个选项")
    wild_tiles = [] if wild is None else hand.parse_other_tiles(wild)
    if wild is not None and len(wild_tiles) != 1:
        raise NotationError(f"wild must be one tile, not {wild!r}", chinese="癞子只能是一种牌")
    return Variant(bool(four_as_two_pairs) or is_mcr, is_mcr, wild_tiles[0].tile_index if wild_tiles else None)


def _evaluate_variant_hand(tables: Tables, hand: list[int], variant: Variant, limit: int) -> tuple[int, int]:
    return variant.evaluate_hand(hand, limit)


_evaluate_variant_draws = distance.create_draw_evaluator(_evaluate_variant_hand)


@lru_cache(maxsize=1 << 12)
def list_tiles(mask: int) -> tuple[int, ...]:
    return tuple(tile for tile in range(TILE_COUNT) if mask >> tile & 1)


def _count_own_copies(hand: list[int], tile: int) -> int:
    """Return the copies of `tile` in the concealed tiles and the melds."""
    melded_count: int = hand[SUIT_INDEXES + tile // RANK_COUNT] // MELD_INDEX // TILE_WEIGHTS[tile] % BASE
    return hand[tile] + melded_count


def _count_unstarted_pairs(hand: list[int], unpaired_count: int) -> int:
    """Return how many of the missing pairs have no tile yet, where four of a kind is two pairs."""
    return max(0, unpaired_count - bit_count(distance.find_pairing_tiles(hand, True)))


def _list_scattered_goals(hand: list[int]) -> list[tuple[int, int]]:
    """Return the distance to 全不靠 and the tiles that it may have, for each order of the suits."""
    masks = [mask | HONOR_MASK for mask in KNITTED_MASKS]
    return [(max(0, MAX_HAND_SIZE - bit_count(hand[COPY_MASKS] & mask)), mask) for mask in masks]


def _list_knitted_straights(hand: list[int], summary: int, limit: int) -> list[tuple[int, int, list[int]]]:
    """Return the distance to 组合龙, its nine tiles and the rest of the hand, for each order of the suits."""
    goals, set_count = [], (summary & SIZE_MASK) // 3 - 3
    for mask in KNITTED_MASKS if set_count >= 0 else ():
        missing_count = _KNITTED_TILE_COUNT - bit_count(hand[COPY_MASKS] & mask)
        if missing_count > limit or any(
            not hand[tile] and _count_own_copies(hand, tile) == COPY_COUNT for tile in list_tiles(mask)
        ):
            continue
        rest = hand[:]
        for tile in list_tiles(mask):  # like a meld's, these copies are not available to the rest
            rest[SUIT_INDEXES + tile // RANK_COUNT] += MELD_INDEX * TILE_WEIGHTS[tile]
            if hand[tile]:
                distance.remove_tile(rest, tile)
        shape = distance.summarize_hand(TABLES, rest) >> distance.SHAPE_SHIFT
        goals.append((missing_count + TABLES.cost[shape, set_count], mask, rest))
    return goals
