"""The scoring kernels' buffer: a winning hand, the conditions of the win, and the result.

A multiset of tiles is four tile masks: those of which there are at least one, two, three and four copies.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.distance import FIRST_HONOR as FIRST_HONOR
from paizhuo.mahjong.distance import TILE_COUNT as TILE_COUNT

FIRST_DRAGON = 31
EACH_SUIT = 1 | 1 << 9 | 1 << 18  # multiplies a mask of ranks into a mask of tiles
SUITED, WINDS, DRAGONS = (1 << FIRST_HONOR) - 1, 15 << FIRST_HONOR, 7 << FIRST_DRAGON
HONORS, TERMINALS = WINDS | DRAGONS, 0b100000001 * EACH_SUIT
ORPHANS = HONORS | TERMINALS
GREEN_TILES = 0b010101110 << 18 | 1 << 32

CHOW, PUNG, KONG, CONCEALED_KONG = 1, 2, 3, 4
CHOW_BITS = 6  # a list of chows is one int, with the index of each one's lowest tile plus one
MAX_READINGS = 9

CONCEALED, ALL_TILES = 0, 4  # multisets; both include the winning tile
MELD_CHOWS, MELD_PUNGS, KONGS, CONCEALED_KONGS, OPEN_MELD_COUNT = range(8, 13)  # a kong is also a pung
WIN, CONDITIONS, SEAT_WIND, ROUND_WIND, OPTIONS = range(13, 18)
BONUS = 18  # the number of flowers, or the han of all dora
HONBA, STICKS = 19, 20
# The best reading: its pattern, pair, concealed pungs and chows, and knitted tiles.
PATTERN, PAIR, PUNGS, CHOWS, KNITTED = range(21, 26)
# Its value. ITEMS and MINOR_ITEMS are masks that each rule set defines, and TOTAL is fan or han.
ITEMS, MINOR_ITEMS, TOTAL, FU, BASE_POINTS, POINTS, MAIN_PAYMENT, OTHER_PAYMENT = range(26, 34)
READINGS = 34  # scratch: the pair, pungs and chows of each
STATE_SIZE = READINGS + 3 * MAX_READINGS

NO_PATTERN, STANDARD, SEVEN_PAIRS, THIRTEEN_ORPHANS, KNITTED_STRAIGHT, HONORS_AND_KNITTED = range(6)

CONDITION_NAMES = (
    "self_drawn",
    "last_tile",
    "after_kong",
    "robbing_kong",
    "last_copy",
    "riichi",
    "double_riichi",
    "ippatsu",
    "first_turn",
)
SELF_DRAWN, LAST_TILE, AFTER_KONG, ROBBING_KONG, LAST_COPY, RIICHI, DOUBLE_RIICHI, IPPATSU, FIRST_TURN = (
    1 << index for index in range(len(CONDITION_NAMES))
)

OPTION_NAMES = ("three_players", "closed_tanyao", "double_yakuman", "round_up_mangan", "two_fu_double_wind")
THREE_PLAYERS, CLOSED_TANYAO, DOUBLE_YAKUMAN, ROUND_UP_MANGAN, TWO_FU_DOUBLE_WIND = (
    1 << index for index in range(len(OPTION_NAMES))
)


@kernel
def add_tiles(state: IntBuffer, multiset: int, tiles: int) -> bool:
    """Add one copy of each of the mask `tiles`. Return whether there are still at most four of each."""
    is_valid = tiles & state[multiset + 3] == 0
    state[multiset + 3] |= tiles & state[multiset + 2]
    state[multiset + 2] |= tiles & state[multiset + 1]
    state[multiset + 1] |= tiles & state[multiset]
    state[multiset] |= tiles
    return is_valid


@kernel
def add_meld(state: IntBuffer, kind: int, tile: int) -> bool:
    """Add the meld whose lowest tile is `tile`, after the concealed tiles. Return as `add_tiles` does."""
    state[OPEN_MELD_COUNT] += kind != CONCEALED_KONG
    if kind == CHOW:
        state[MELD_CHOWS] = state[MELD_CHOWS] << CHOW_BITS | tile + 1
        return add_tiles(state, ALL_TILES, 7 << tile)
    mask = 1 << tile
    is_valid = state[ALL_TILES + (1 if kind == PUNG else 0)] & mask == 0
    state[MELD_PUNGS] |= mask
    state[ALL_TILES + 3] |= mask & state[ALL_TILES] if kind == PUNG else mask
    for plane in range(3):
        state[ALL_TILES + plane] |= mask
    if kind != PUNG:
        state[KONGS] |= mask
    if kind == CONCEALED_KONG:
        state[CONCEALED_KONGS] |= mask
    return is_valid


@kernel
def count_tiles(state: IntBuffer, multiset: int) -> int:
    return (
        bit_count(state[multiset])
        + bit_count(state[multiset + 1])
        + bit_count(state[multiset + 2])
        + bit_count(state[multiset + 3])
    )


@kernel
def count_copies(state: IntBuffer, multiset: int, tile: int) -> int:
    return (
        (state[multiset] >> tile & 1)
        + (state[multiset + 1] >> tile & 1)
        + (state[multiset + 2] >> tile & 1)
        + (state[multiset + 3] >> tile & 1)
    )


@kernel
def count_suits(tiles: int) -> int:
    return (tiles & 511 != 0) + (tiles >> 9 & 511 != 0) + (tiles >> 18 & 511 != 0)


@kernel
def find_shared_ranks(tiles: int) -> int:
    """Return the mask of the ranks that `tiles` has in all three suits."""
    return tiles & tiles >> 9 & tiles >> 18 & 511


@kernel
def store_reading(state: IntBuffer, pattern: int, pair: int, pungs: int, chows: int) -> None:
    state[PATTERN], state[PAIR], state[PUNGS], state[CHOWS] = pattern, pair, pungs, chows
