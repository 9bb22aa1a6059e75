"""The MCR fan that relate a reading's chows or pungs to each other. Each kernel returns major and minor fan.

By the count-once principle (套算一次), a set that is already part of a fan combines only once with the others. The
two-set fan of a hand are therefore the edges of a spanning forest on its sets.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import kernel
from paizhuo.mahjong.scoring import mcr_fan as fan
from paizhuo.mahjong.scoring.readings import CHOW_STARTS
from paizhuo.mahjong.scoring.state import CHOW_BITS, DRAGONS, EACH_SUIT, SUITED, WINDS, find_shared_ranks

_ABSENT = 63


@kernel
def _sort_chows(chows: int) -> tuple[int, int, int, int]:
    """Return the lowest tiles of a list of chows in ascending order, padded with _ABSENT."""
    first, second = chows - 1 & 63, (chows >> CHOW_BITS) - 1 & 63
    third, fourth = (chows >> 2 * CHOW_BITS) - 1 & 63, (chows >> 3 * CHOW_BITS) - 1 & 63
    if first > second:
        first, second = second, first
    if third > fourth:
        third, fourth = fourth, third
    if first > third:
        first, third = third, first
    if second > fourth:
        second, fourth = fourth, second
    return (first, third, second, fourth) if second > third else (first, second, third, fourth)


@kernel
def _relate_two_chows(low: int, high: int) -> int:
    """Return the minor fan of two chows, or 0."""
    distance = high - low
    if high == _ABSENT:
        return 0
    if distance % 9 == 0:
        return fan.MIXED_DOUBLE_CHOW if distance else fan.PURE_DOUBLE_CHOW
    if low // 9 != high // 9:
        return 0
    return fan.SHORT_STRAIGHT if distance == 3 else fan.TWO_TERMINAL_CHOWS if distance == 6 else 0


@kernel
def _relate_three_chows(low: int, middle: int, high: int) -> int:
    """Return the major fan of three chows, or 0."""
    if low // 9 == high // 9:
        step = middle - low
        if high - middle != step:
            return 0
        return fan.PURE_STRAIGHT if step == 3 else fan.PURE_SHIFTED_CHOWS if step else fan.PURE_TRIPLE_CHOW
    if low >= 9 or middle // 9 != 1 or high // 9 != 2:
        return 0
    ranks = 1 << low | 1 << middle - 9 | 1 << high - 18
    steps = ranks // (ranks & -ranks)
    if steps == 1:
        return fan.MIXED_TRIPLE_CHOW
    return fan.MIXED_SHIFTED_CHOWS if steps == 0b111 else fan.MIXED_STRAIGHT if steps == 0b1001001 else 0


@kernel
def _relate_four_chows(first: int, second: int, third: int, fourth: int, pair: int) -> int:
    """Return the major fan of four chows and the tile mask `pair`, or 0."""
    step = second - first
    if first // 9 == fourth // 9 and third - second == step and fourth - third == step:
        return fan.FOUR_PURE_SHIFTED_CHOWS if step else fan.QUADRUPLE_CHOW
    if pair & 16 * EACH_SUIT and first % 9 == 0:
        if step == 0 and third == fourth == first + 6 and pair == 16 << first:
            return fan.PURE_TERMINAL_CHOWS
        if step == 6 and third % 9 == 0 and fourth == third + 6 and not pair & (16 << first | 16 << third):
            return fan.THREE_SUITED_TERMINAL_CHOWS
    return 0


@kernel
def find_chow_fan(chows: int, pair: int) -> tuple[int, int]:
    if chows < 1 << CHOW_BITS:
        return 0, 0
    a, b, c, d = _sort_chows(chows)
    if c == _ABSENT:
        return 0, _relate_two_chows(a, b)
    if d != _ABSENT:
        major = _relate_four_chows(a, b, c, d, pair)
        if major:
            return major, 0
    ab, ac, bc = _relate_two_chows(a, b), _relate_two_chows(a, c), _relate_two_chows(b, c)
    major = _relate_three_chows(a, b, c)
    if d == _ABSENT:
        return major, 0 if major else _count_once(ab, ac, bc, 0, 0, 0)
    ad, bd, cd = _relate_two_chows(a, d), _relate_two_chows(b, d), _relate_two_chows(c, d)
    best, links = major, ad | bd | cd
    # The lower bit is the fan with more points.
    major = _relate_three_chows(a, b, d)
    if major and not 0 < best <= major:
        best, links = major, ac | bc | cd
    major = _relate_three_chows(a, c, d)
    if major and not 0 < best <= major:
        best, links = major, ab | bc | bd
    major = _relate_three_chows(b, c, d)
    if major and not 0 < best <= major:
        best, links = major, ab | ac | ad
    return (best, links & -links) if best else (0, _count_once(ab, ac, bc, ad, bd, cd))


@kernel
def _count_once(ab: int, ac: int, bc: int, ad: int, bd: int, cd: int) -> int:
    """Return a spanning forest of the fan between chows a to d. Repeats of a fan are dropped before other fan."""
    edge_count = (ab > 0) + (ac > 0) + (bc > 0) + (ad > 0) + (bd > 0) + (cd > 0)
    if edge_count < 3:
        return ab + ac + bc + ad + bd + cd
    has_isolated_chow = not (ab | ac | ad and ab | bc | bd and ac | bc | cd and ad | bd | cd)
    forest = ab | ac | bc | ad | bd | cd
    for unit in (fan.PURE_DOUBLE_CHOW, fan.MIXED_DOUBLE_CHOW, fan.SHORT_STRAIGHT, fan.TWO_TERMINAL_CHOWS):
        is_repeated = (ab == unit) + (ac == unit) + (bc == unit) + (ad == unit) + (bd == unit) + (cd == unit) > 1
        if is_repeated and bit_count(forest) < 3 - has_isolated_chow:
            return forest + unit
    return forest


@kernel
def find_pung_fan(pungs: int, pair: int) -> tuple[int, int]:
    """Return the fan between the pungs, and those of the dragons."""
    suited, wind_count, dragon_count = pungs & SUITED, bit_count(pungs & WINDS), bit_count(pungs & DRAGONS)
    major = minor = 0
    if wind_count >= 3:
        major = (
            fan.BIG_FOUR_WINDS if wind_count == 4 else fan.LITTLE_FOUR_WINDS if pair & WINDS else fan.BIG_THREE_WINDS
        )
    if dragon_count == 1:
        minor = fan.DRAGON_PUNG
    elif dragon_count == 2:
        major = fan.LITTLE_THREE_DRAGONS if pair & DRAGONS else fan.TWO_DRAGON_PUNGS
    elif dragon_count == 3:
        major = fan.BIG_THREE_DRAGONS
    if suited & suited - 1 == 0:
        return major, minor
    if find_shared_ranks(suited):
        return fan.TRIPLE_PUNG, minor
    characters, dots, bamboo = suited & 511, suited >> 9 & 511, suited >> 18
    minor += fan.DOUBLE_PUNG * bit_count(characters & dots | dots & bamboo | characters & bamboo)
    runs = suited & suited >> 1 & suited >> 2 & CHOW_STARTS
    if runs:
        major |= fan.FOUR_PURE_SHIFTED_PUNGS if runs & runs - 1 else fan.PURE_SHIFTED_PUNGS
    elif (
        _find_steps(characters, dots, bamboo)
        | _find_steps(dots, bamboo, characters)
        | _find_steps(bamboo, characters, dots)
    ):
        major |= fan.MIXED_SHIFTED_PUNGS
    return major, minor


@kernel
def _find_steps(middle: int, first: int, second: int) -> int:
    """Return the ranks of `middle` that have one neighbor in `first` and the other in `second`."""
    return middle & (first << 1 & second >> 1 | first >> 1 & second << 1)
