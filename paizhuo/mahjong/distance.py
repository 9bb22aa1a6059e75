"""Kernels for the distance of a hand from a win, and for the draws that reduce it.

Tile indexes are 0 to 33: 1-9 characters, dots and bamboo, then East, South, West, North, White, Green and Red. A tile
mask has one bit for each index. A hand's *distance* is the minimum number of tiles that it must draw, which is its
shanten (向听数) plus one.

The kernels read `Tables`: memoizing dicts on the plain path (`lazy_tables`), and complete arrays on the compiled path
(`tables`).
"""

from __future__ import annotations

from typing import Any, Callable, NamedTuple

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.suit import COPY_COUNT, GOAL_COUNT, MAX_SETS, RANK_COUNT

TILE_COUNT = 34
FIRST_HONOR = 27  # East
MAX_HAND_SIZE = 14
ALL_TILES = (1 << TILE_COUNT) - 1
ORPHAN_MASK = 0b1111111_100000001_100000001_100000001
HONOR_MASK = ALL_TILES >> FIRST_HONOR << FIRST_HONOR
# 147, 258 and 369 in three different suits.
KNITTED_MASKS = tuple(
    0b001001001 << first | 0b001001001 << 9 + second | 0b001001001 << 18 + 3 - first - second
    for first in range(3)
    for second in range(3)
    if first != second
)
UNREACHABLE_DISTANCE = 99  # the distance to a pattern that melds exclude

# A suit's *index* is its counts as a number in base 5, plus HONOR_INDEX for the honors, plus
# MELD_INDEX times the same number for its tiles in melds.
BASE = COPY_COUNT + 1
HONOR_INDEX = BASE**RANK_COUNT
MELD_INDEX = 2 * HONOR_INDEX
TILE_WEIGHTS = tuple(BASE ** (tile % RANK_COUNT) for tile in range(TILE_COUNT))

# The complete tables sort each block of indexes by tile count. Suits with many tiles, the most numerous, then fill
# whole cache lines instead of one or two entries of each.
BLOCK_SIZE = BASE**5

# The *summary* of a suit or a hand is its shape ID above bit-field counters that add across suits: tiles, distinct
# tiles, pairs, quads, distinct orphans, and orphan pairs.
_KINDS_SHIFT, _PAIRS_SHIFT, _FOURS_SHIFT, _ORPHANS_SHIFT, _ORPHAN_PAIRS_SHIFT, SHAPE_SHIFT = 6, 10, 13, 15, 19, 22
SIZE_MASK = (1 << _KINDS_SHIFT) - 1
COUNTERS_MASK = (1 << SHAPE_SHIFT) - 1

# A hand's buffer holds its 34 counts, the four suits' indexes, and the masks of the tiles that it has
# more than 0, 1, 2 and 3 of.
SUIT_INDEXES = TILE_COUNT
COPY_MASKS = SUIT_INDEXES + 4
HAND_BUFFER_SIZE = COPY_MASKS + COPY_COUNT

# Indexed by a mask of five goals: the nine-bit fields of those goals.
_GOAL_FIELDS = tuple(
    sum(511 << RANK_COUNT * set_count for set_count in range(GOAL_COUNT) if goals >> set_count & 1)
    for goals in range(32)
)


class Tables(NamedTuple):
    """Lookup tables of the `suit` kernels' results, in which a small integer ID identifies each shape."""

    offset_delta: Any  # [index % BLOCK_SIZE]: the suit's table offset minus its index
    summary: Any  # [offset]
    merged: Any  # [shape, shape]
    cost: Any  # [shape, sets]: the cost of `sets` sets and the pair
    best_goals: Any  # [sets, own shape, shape of the rest]
    gain_row: Any  # [offset]: suits that gain from the same draws share a row
    gains: Any  # [row, pair]: for each number of sets, the nine-bit mask of the ranks that lower its cost


@kernel
def encode_counters(tile: int, count: int) -> int:
    """Return the contribution of `count` copies of `tile` to a summary's counters."""
    kind, pair, orphan = int(count >= 1), int(count >= 2), ORPHAN_MASK >> tile & 1
    orphans = (kind << _ORPHANS_SHIFT | pair << _ORPHAN_PAIRS_SHIFT) * orphan
    return count | kind << _KINDS_SHIFT | pair << _PAIRS_SHIFT | count // COPY_COUNT << _FOURS_SHIFT | orphans


@kernel
def merge_summaries(tables: Tables, characters: int, dots: int, bamboo: int, honors: int) -> int:
    """Return a hand's summary, given the summaries of its four suits."""
    merged = tables.merged
    shape: int = merged[
        merged[characters >> SHAPE_SHIFT, dots >> SHAPE_SHIFT], merged[bamboo >> SHAPE_SHIFT, honors >> SHAPE_SHIFT]
    ]
    return shape << SHAPE_SHIFT | (characters + dots + bamboo + honors) & COUNTERS_MASK


@kernel
def is_valid_hand_size(size: int) -> bool:
    """Return whether `size` is a valid concealed tile count: 13 or 14, less three for each meld."""
    return size % 3 != 0 and size <= MAX_HAND_SIZE


@kernel
def must_discard(size: int) -> bool:
    return size % 3 == 2


@kernel
def get_winning_distance(summary: int) -> int:
    """Return the distance of a winning hand: 0 with 3n + 2 tiles, and 1 with 3n + 1."""
    return 0 if must_discard(summary & SIZE_MASK) else 1


@kernel
def get_required_set_count(summary: int) -> int:
    """Return the number of sets that the concealed tiles must form: four, less the melds."""
    return (summary & SIZE_MASK) // 3


@kernel
def compute_standard_distance(tables: Tables, summary: int) -> int:
    distance: int = tables.cost[summary >> SHAPE_SHIFT, get_required_set_count(summary)]
    return distance


@kernel
def compute_seven_pairs_distance(summary: int, four_as_two_pairs: bool) -> int:
    """Return the distance to Seven Pairs (七对)."""
    if get_required_set_count(summary) < MAX_SETS:
        return UNREACHABLE_DISTANCE
    unpaired = 7 - (summary >> _PAIRS_SHIFT & 7)
    if four_as_two_pairs:
        return unpaired - (summary >> _FOURS_SHIFT & 3)
    return unpaired + max(7 - (summary >> _KINDS_SHIFT & 15), 0)


@kernel
def compute_thirteen_orphans_distance(summary: int) -> int:
    """Return the distance to Thirteen Orphans (十三幺)."""
    if get_required_set_count(summary) < MAX_SETS:
        return UNREACHABLE_DISTANCE
    return MAX_HAND_SIZE - (summary >> _ORPHANS_SHIFT & 15) - min(summary >> _ORPHAN_PAIRS_SHIFT & 7, 1)


@kernel
def compute_distance(tables: Tables, summary: int, four_as_two_pairs: bool) -> int:
    return min(
        compute_standard_distance(tables, summary),
        compute_seven_pairs_distance(summary, four_as_two_pairs),
        compute_thirteen_orphans_distance(summary),
    )


@kernel
def add_tile(hand: IntBuffer, tile: int) -> None:
    hand[COPY_MASKS + hand[tile]] |= 1 << tile
    hand[tile] += 1
    hand[SUIT_INDEXES + tile // RANK_COUNT] += TILE_WEIGHTS[tile]


@kernel
def remove_tile(hand: IntBuffer, tile: int) -> None:
    hand[tile] -= 1
    hand[COPY_MASKS + hand[tile]] ^= 1 << tile
    hand[SUIT_INDEXES + tile // RANK_COUNT] -= TILE_WEIGHTS[tile]


@kernel
def get_table_offsets(
    tables: Tables, characters: int, dots: int, bamboo: int, honors: int
) -> tuple[int, int, int, int]:
    """Return the table offsets of these suit indexes. The honors' table is small, so it is not reordered."""
    deltas = tables.offset_delta
    return (
        characters + deltas[characters % BLOCK_SIZE],
        dots + deltas[dots % BLOCK_SIZE],
        bamboo + deltas[bamboo % BLOCK_SIZE],
        honors,
    )


@kernel
def summarize_indexes(tables: Tables, characters: int, dots: int, bamboo: int, honors: int) -> int:
    summaries, offsets = tables.summary, get_table_offsets(tables, characters, dots, bamboo, honors)
    return merge_summaries(
        tables, summaries[offsets[0]], summaries[offsets[1]], summaries[offsets[2]], summaries[offsets[3]]
    )


@kernel
def summarize_hand(tables: Tables, hand: IntBuffer) -> int:
    return summarize_indexes(
        tables, hand[SUIT_INDEXES], hand[SUIT_INDEXES + 1], hand[SUIT_INDEXES + 2], hand[SUIT_INDEXES + 3]
    )


@kernel
def find_useful_tiles(tables: Tables, hand: IntBuffer, summary: int, four_as_two_pairs: bool) -> int:
    """Return the mask of the draws that reduce the distance of a hand of 3n + 1 tiles (有效牌)."""
    distance = compute_distance(tables, summary, four_as_two_pairs)
    useful = 0
    if compute_standard_distance(tables, summary) == distance:
        useful = find_standard_useful_tiles(tables, hand, get_required_set_count(summary))
    if compute_seven_pairs_distance(summary, four_as_two_pairs) == distance:
        useful |= find_pairing_tiles(hand, four_as_two_pairs)
    if compute_thirteen_orphans_distance(summary) == distance:
        useful |= find_useful_orphans(hand)
    return useful


@kernel
def find_pairing_tiles(hand: IntBuffer, four_as_two_pairs: bool) -> int:
    """Return the mask of the draws that reduce the distance to Seven Pairs."""
    present_mask = hand[COPY_MASKS]
    useful = present_mask & ~hand[COPY_MASKS + 1]
    if four_as_two_pairs:
        return useful | hand[COPY_MASKS + 2] & ~hand[COPY_MASKS + 3]
    return useful | ALL_TILES & ~present_mask if bit_count(present_mask) < 7 else useful


@kernel
def find_useful_orphans(hand: IntBuffer) -> int:
    return ORPHAN_MASK & ~hand[COPY_MASKS] if ORPHAN_MASK & hand[COPY_MASKS + 1] else ORPHAN_MASK


@kernel
def find_standard_useful_tiles(tables: Tables, hand: IntBuffer, set_count: int) -> int:
    summaries, merged, best = tables.summary, tables.merged, tables.best_goals
    offsets = get_table_offsets(
        tables, hand[SUIT_INDEXES], hand[SUIT_INDEXES + 1], hand[SUIT_INDEXES + 2], hand[SUIT_INDEXES + 3]
    )
    characters, dots, bamboo, honors = (
        summaries[offsets[0]] >> SHAPE_SHIFT,
        summaries[offsets[1]] >> SHAPE_SHIFT,
        summaries[offsets[2]] >> SHAPE_SHIFT,
        summaries[offsets[3]] >> SHAPE_SHIFT,
    )
    first_half, second_half = merged[characters, dots], merged[bamboo, honors]
    return (
        _find_gain_ranks(tables, offsets[0], best[set_count, characters, merged[dots, second_half]])
        | _find_gain_ranks(tables, offsets[1], best[set_count, dots, merged[characters, second_half]]) << RANK_COUNT
        | _find_gain_ranks(tables, offsets[2], best[set_count, bamboo, merged[honors, first_half]]) << 2 * RANK_COUNT
        | _find_gain_ranks(tables, offsets[3], best[set_count, honors, merged[bamboo, first_half]]) << FIRST_HONOR
    )


@kernel
def _find_gain_ranks(tables: Tables, offset: int, goals: int) -> int:
    """Return the mask of the ranks that lower the cost of any of `goals`, for the suit at `offset`."""
    row = tables.gain_row[offset]
    fields: int = (
        tables.gains[row, 0] & _GOAL_FIELDS[goals & 31] | tables.gains[row, 1] & _GOAL_FIELDS[goals >> GOAL_COUNT]
    )
    fields |= fields >> 3 * RANK_COUNT
    return (fields | fields >> RANK_COUNT | fields >> 2 * RANK_COUNT) & 511


@kernel
def count_live_copies(visible: IntBuffer, tiles: int) -> int:
    """Count the drawable copies of the mask `tiles`. `visible` is a hand buffer of all undrawable tiles."""
    live_count = 0
    for count in range(COPY_COUNT):
        live_count += bit_count(tiles & ~visible[COPY_MASKS + count])
    return live_count


@kernel
def evaluate_hand(tables: Tables, hand: IntBuffer, four_as_two_pairs: bool, limit: int) -> tuple[int, int]:
    """Return the distance of a hand of 3n + 1 tiles, and its useful draws unless the distance exceeds `limit`."""
    summary = summarize_hand(tables, hand)
    distance = compute_distance(tables, summary, four_as_two_pairs)
    return distance, 0 if distance > limit else find_useful_tiles(tables, hand, summary, four_as_two_pairs)


def create_draw_evaluator(evaluate: Callable[..., tuple[int, int]]) -> Callable[..., tuple[int, int, int]]:
    """Return `evaluate_draws` for the rules of `evaluate`, which has the signature of `evaluate_hand`."""

    def evaluate_draws(tables: Tables, hand: IntBuffer, visible: IntBuffer, rules: Any) -> tuple[int, int, int]:
        """Return the distance of a hand of 3n + 1 tiles, and the masks of its useful and its improving draws.

        A draw improves (改良) the hand if it is not useful, but some discard then leaves the same distance
        and more live useful tiles.
        """
        distance, useful = evaluate(tables, hand, rules, UNREACHABLE_DISTANCE)
        live_count = count_live_copies(visible, useful)
        improving = 0
        for drawn in range(TILE_COUNT):
            if useful >> drawn & 1 or visible[drawn] == COPY_COUNT:
                continue
            discard_mask = hand[COPY_MASKS] & ~(1 << drawn)
            add_tile(hand, drawn)
            while discard_mask and not improving >> drawn & 1:
                discarded = lowest_bit_index(discard_mask)
                discard_mask &= discard_mask - 1
                remove_tile(hand, discarded)
                next_useful = evaluate(tables, hand, rules, distance)[1]
                if next_useful and count_live_copies(visible, next_useful) - (next_useful >> drawn & 1) > live_count:
                    improving |= 1 << drawn
                add_tile(hand, discarded)
            remove_tile(hand, drawn)
        return distance, useful, improving

    return evaluate_draws


evaluate_draws = create_draw_evaluator(evaluate_hand)
