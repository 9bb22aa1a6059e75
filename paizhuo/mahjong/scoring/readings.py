"""Kernels that read the concealed tiles as sets and a pair, or as one of the special patterns."""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.distance import KNITTED_MASKS
from paizhuo.mahjong.scoring.state import (
    CHOW_BITS,
    CONCEALED,
    EACH_SUIT,
    FIRST_HONOR,
    ORPHANS,
    READINGS,
    SUITED,
    WIN,
)

CHOW_STARTS = 0b001111111 * EACH_SUIT
# The ways in which the winning tile can complete a reading.
EDGE_WAIT, CLOSED_WAIT, PAIR_WAIT, TWO_SIDED_WAIT, PUNG_WAIT = 1, 2, 4, 8, 16


@kernel
def remove_tiles(ones: int, twos: int, threes: int, fours: int, tiles: int) -> tuple[int, int, int, int]:
    """Return a multiset without one copy of each of the mask `tiles`."""
    others = ~tiles
    return ones & others | twos, twos & others | threes, threes & others | fours, fours & others


@kernel
def _split_into_sets(ones: int, twos: int, threes: int, fours: int, pair: int) -> tuple[int, int]:
    """Return the pungs and the chows of a multiset without the tile mask `pair`, with the most pungs; or -1 and 0."""
    others = ~pair
    ones, twos, threes, fours = ones & others | threes, twos & others | fours, threes & others, fours & others
    pungs = chows = 0
    while ones:
        tile = ones & -ones
        if threes & tile:
            pungs |= tile
            others = ~tile
            ones, twos, threes, fours = ones & others | fours, twos & others, threes & others, fours & others
        elif tile & CHOW_STARTS and ones & 7 * tile == 7 * tile:
            chows = chows << CHOW_BITS | lowest_bit_index(tile) + 1
            others = ~(7 * tile)
            ones, twos, threes, fours = (
                ones & others | twos,
                twos & others | threes,
                threes & others | fours,
                fours & others,
            )
        else:
            return -1, 0
    return pungs, chows


@kernel
def list_readings(state: IntBuffer, ones: int, twos: int, threes: int, fours: int) -> int:
    """Write each reading of a multiset as sets and a pair to READINGS, and return the slot after the last."""
    slot, pairs = READINGS, twos
    while pairs:
        pair = pairs & -pairs
        pairs -= pair
        pungs, chows = _split_into_sets(ones, twos, threes, fours, pair)
        if pungs < 0:
            continue
        state[slot], state[slot + 1], state[slot + 2] = pair, pungs, chows
        slot += 3
        runs = pungs & pungs >> 1 & pungs >> 2 & CHOW_STARTS  # three consecutive pungs are also three equal chows
        while runs:
            run = runs & -runs
            runs -= run
            three_chows = (lowest_bit_index(run) + 1) * (1 | 1 << CHOW_BITS | 1 << 2 * CHOW_BITS)
            state[slot], state[slot + 1], state[slot + 2] = pair, pungs - 7 * run, chows << 3 * CHOW_BITS | three_chows
            slot += 3
    return slot


@kernel
def _is_complete(ones: int, twos: int, threes: int, fours: int, has_pair: bool) -> bool:
    if not has_pair:
        return _split_into_sets(ones, twos, threes, fours, 0)[0] >= 0
    pairs = twos
    while pairs:
        if _split_into_sets(ones, twos, threes, fours, pairs & -pairs)[0] >= 0:
            return True
        pairs &= pairs - 1
    return False


@kernel
def has_other_wait(ones: int, twos: int, threes: int, fours: int, win: int, pair: int) -> bool:
    """Return whether another tile than index `win` would have completed a multiset whose pair is the mask `pair`."""
    odd_tiles = ones ^ twos ^ threes ^ fours
    if odd_tiles >> win & 1 and bit_count(odd_tiles) == 2 and bit_count(twos) + bit_count(fours) == 6:
        return True  # the other odd tile makes Seven Pairs
    suit = 1 << win if win >= FIRST_HONOR else 511 << win - win % 9
    ones, twos, threes, fours = remove_tiles(ones & suit, twos & suit, threes & suit, fours & suit, 1 << win)
    has_pair = pair & suit != 0
    if not has_pair and _is_complete(ones, twos, threes, fours, True):
        return True  # the pair's tile makes a pung
    draws = (ones | ones << 1 | ones >> 1) & suit & ~(1 << win)
    while draws:
        tile = draws & -draws
        draws -= tile
        if fours & tile:  # a fifth copy counts here, as part of a pung or of the pair
            is_wait = _is_complete(ones, twos, threes - tile, fours - tile, has_pair) or (
                has_pair and _is_complete(ones, twos, threes, fours - tile, False)
            )
        else:
            is_wait = _is_complete(
                ones | tile, twos | ones & tile, threes | twos & tile, fours | threes & tile, has_pair
            )
        if is_wait:
            return True
    return False


@kernel
def find_waits(state: IntBuffer, pair: int, pungs: int, chows: int) -> int:
    """Return the mask of the ways in which the winning tile can have completed this reading."""
    win = state[WIN]
    waits = (pair >> win & 1) * PAIR_WAIT | (pungs >> win & 1) * PUNG_WAIT
    while chows:
        position = win + 1 - (chows & 63)
        if position == 1:
            waits |= CLOSED_WAIT
        elif position == 0 or position == 2:
            waits |= EDGE_WAIT if win % 9 == 6 - 2 * position else TWO_SIDED_WAIT
        chows >>= CHOW_BITS
    return waits


@kernel
def is_seven_pairs(state: IntBuffer) -> bool:
    """Return whether the hand is seven pairs, where four of a kind may be two."""
    ones, threes = state[CONCEALED], state[CONCEALED + 2]
    return ones == state[CONCEALED + 1] and threes == state[CONCEALED + 3] and bit_count(ones) + bit_count(threes) == 7


@kernel
def is_thirteen_orphans(state: IntBuffer) -> bool:
    return state[CONCEALED] == ORPHANS


@kernel
def is_nine_gates(state: IntBuffer) -> bool:
    """Return whether a complete hand is 1112345678999 of one suit and any tile of it, with no meld or kong."""
    ones = state[CONCEALED]
    lowest = ones & -ones
    is_one_suit = lowest & EACH_SUIT != 0 and ones == 511 * lowest
    return is_one_suit and state[CONCEALED + 2] & 257 * lowest == 257 * lowest


@kernel
def is_nine_sided_wait(state: IntBuffer) -> bool:
    """Return whether the winning tile is the extra one of a hand that `is_nine_gates`."""
    return state[CONCEALED + (3 if ORPHANS >> state[WIN] & 1 else 1)] >> state[WIN] & 1 == 1


@kernel
def find_knitted_mask(state: IntBuffer, is_whole: bool) -> int:
    """Return the knitted tiles that the hand holds all of or, unless `is_whole`, that include its suited ones; or 0."""
    suited = state[CONCEALED] & SUITED
    if bit_count(suited) < 7:
        return 0
    for mask in KNITTED_MASKS:
        if suited & mask == (mask if is_whole else suited):
            return mask
    return 0


@kernel
def join_chows(first: int, second: int) -> tuple[int, int]:
    """Return two lists of chows as one, and the mask of their lowest tiles."""
    while second:
        first = first << CHOW_BITS | second & 63
        second >>= CHOW_BITS
    starts, remaining = 0, first
    while remaining:
        starts |= 1 << (remaining & 63) - 1
        remaining >>= CHOW_BITS
    return first, starts
