"""The 81 fan of the Chinese official rules of 1998: their names, values and exclusions.

A hand's fan are two ints. The *major* mask has a bit for each fan of 6 points or more. The *minor* one has a field
with the count of each other fan. A constant is the value of one occurrence.
"""

from __future__ import annotations

from typing import NamedTuple

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import kernel

MINIMUM_FAN = 8
_LOWEST_MAJOR_POINTS = 5


class Fan(NamedTuple):
    points: int
    chinese: str
    english: str
    unit: int
    mask: int


MAJOR_FAN: list[Fan] = []
MINOR_FAN: list[Fan] = []


def _define(points: int, chinese: str, english: str, bit_width: int = 1) -> int:
    table = MAJOR_FAN if points >= _LOWEST_MAJOR_POINTS else MINOR_FAN
    unit = table[-1].unit + table[-1].mask if table else 1
    table.append(Fan(points, chinese, english, unit, (unit << bit_width) - unit))
    return unit


BIG_FOUR_WINDS = _define(88, "大四喜", "Big Four Winds")
BIG_THREE_DRAGONS = _define(88, "大三元", "Big Three Dragons")
ALL_GREEN = _define(88, "绿一色", "All Green")
NINE_GATES = _define(88, "九莲宝灯", "Nine Gates")
FOUR_KONGS = _define(88, "四杠", "Four Kongs")
SEVEN_SHIFTED_PAIRS = _define(88, "连七对", "Seven Shifted Pairs")
THIRTEEN_ORPHANS = _define(88, "十三幺", "Thirteen Orphans")
ALL_TERMINALS = _define(64, "清幺九", "All Terminals")
LITTLE_FOUR_WINDS = _define(64, "小四喜", "Little Four Winds")
LITTLE_THREE_DRAGONS = _define(64, "小三元", "Little Three Dragons")
ALL_HONORS = _define(64, "字一色", "All Honors")
FOUR_CONCEALED_PUNGS = _define(64, "四暗刻", "Four Concealed Pungs")
PURE_TERMINAL_CHOWS = _define(64, "一色双龙会", "Pure Terminal Chows")
QUADRUPLE_CHOW = _define(48, "一色四同顺", "Quadruple Chow")
FOUR_PURE_SHIFTED_PUNGS = _define(48, "一色四节高", "Four Pure Shifted Pungs")
FOUR_PURE_SHIFTED_CHOWS = _define(32, "一色四步高", "Four Pure Shifted Chows")
THREE_KONGS = _define(32, "三杠", "Three Kongs")
ALL_TERMINALS_AND_HONORS = _define(32, "混幺九", "All Terminals and Honors")
SEVEN_PAIRS = _define(24, "七对", "Seven Pairs")
GREATER_HONORS_AND_KNITTED = _define(24, "七星不靠", "Greater Honors and Knitted Tiles")
ALL_EVEN_PUNGS = _define(24, "全双刻", "All Even Pungs")
FULL_FLUSH = _define(24, "清一色", "Full Flush")
PURE_TRIPLE_CHOW = _define(24, "一色三同顺", "Pure Triple Chow")
PURE_SHIFTED_PUNGS = _define(24, "一色三节高", "Pure Shifted Pungs")
UPPER_TILES = _define(24, "全大", "Upper Tiles")
MIDDLE_TILES = _define(24, "全中", "Middle Tiles")
LOWER_TILES = _define(24, "全小", "Lower Tiles")
PURE_STRAIGHT = _define(16, "清龙", "Pure Straight")
THREE_SUITED_TERMINAL_CHOWS = _define(16, "三色双龙会", "Three-Suited Terminal Chows")
PURE_SHIFTED_CHOWS = _define(16, "一色三步高", "Pure Shifted Chows")
ALL_FIVES = _define(16, "全带五", "All Fives")
TRIPLE_PUNG = _define(16, "三同刻", "Triple Pung")
THREE_CONCEALED_PUNGS = _define(16, "三暗刻", "Three Concealed Pungs")
LESSER_HONORS_AND_KNITTED = _define(12, "全不靠", "Lesser Honors and Knitted Tiles")
KNITTED_STRAIGHT = _define(12, "组合龙", "Knitted Straight")
UPPER_FOUR = _define(12, "大于五", "Upper Four")
LOWER_FOUR = _define(12, "小于五", "Lower Four")
BIG_THREE_WINDS = _define(12, "三风刻", "Big Three Winds")
MIXED_STRAIGHT = _define(8, "花龙", "Mixed Straight")
REVERSIBLE_TILES = _define(8, "推不倒", "Reversible Tiles")
MIXED_TRIPLE_CHOW = _define(8, "三色三同顺", "Mixed Triple Chow")
MIXED_SHIFTED_PUNGS = _define(8, "三色三节高", "Mixed Shifted Pungs")
CHICKEN_HAND = _define(8, "无番和", "Chicken Hand")
LAST_TILE_DRAW = _define(8, "妙手回春", "Last Tile Draw")
LAST_TILE_CLAIM = _define(8, "海底捞月", "Last Tile Claim")
OUT_WITH_REPLACEMENT_TILE = _define(8, "杠上开花", "Out with Replacement Tile")
ROBBING_THE_KONG = _define(8, "抢杠和", "Robbing the Kong")
ALL_PUNGS = _define(6, "碰碰和", "All Pungs")
HALF_FLUSH = _define(6, "混一色", "Half Flush")
MIXED_SHIFTED_CHOWS = _define(6, "三色三步高", "Mixed Shifted Chows")
ALL_TYPES = _define(6, "五门齐", "All Types")
MELDED_HAND = _define(6, "全求人", "Melded Hand")
TWO_CONCEALED_KONGS = _define(6, "双暗杠", "Two Concealed Kongs")
TWO_DRAGON_PUNGS = _define(6, "双箭刻", "Two Dragon Pungs")
CONCEALED_AND_MELDED_KONGS = _define(5, "明暗杠", "Concealed Kong and Melded Kong")  # a case of 双明杠 in the rule book
OUTSIDE_HAND = _define(4, "全带幺", "Outside Hand")
FULLY_CONCEALED_HAND = _define(4, "不求人", "Fully Concealed Hand")
TWO_MELDED_KONGS = _define(4, "双明杠", "Two Melded Kongs")
LAST_TILE = _define(4, "和绝张", "Last Tile")
DRAGON_PUNG = _define(2, "箭刻", "Dragon Pung")
PREVALENT_WIND = _define(2, "圈风刻", "Prevalent Wind")
SEAT_WIND = _define(2, "门风刻", "Seat Wind")
CONCEALED_HAND = _define(2, "门前清", "Concealed Hand")
ALL_CHOWS = _define(2, "平和", "All Chows")
TILE_HOG = _define(2, "四归一", "Tile Hog", 2)
DOUBLE_PUNG = _define(2, "双同刻", "Double Pung", 2)
TWO_CONCEALED_PUNGS = _define(2, "双暗刻", "Two Concealed Pungs")
CONCEALED_KONG = _define(2, "暗杠", "Concealed Kong")
ALL_SIMPLES = _define(2, "断幺", "All Simples")
PURE_DOUBLE_CHOW = _define(1, "一般高", "Pure Double Chow", 2)
MIXED_DOUBLE_CHOW = _define(1, "喜相逢", "Mixed Double Chow", 2)
SHORT_STRAIGHT = _define(1, "连六", "Short Straight", 2)
TWO_TERMINAL_CHOWS = _define(1, "老少副", "Two Terminal Chows", 2)
PUNG_OF_TERMINALS_OR_HONORS = _define(1, "幺九刻", "Pung of Terminals or Honors", 3)
MELDED_KONG = _define(1, "明杠", "Melded Kong")
ONE_VOIDED_SUIT = _define(1, "缺一门", "One Voided Suit")
NO_HONORS = _define(1, "无字", "No Honors")
EDGE_WAIT = _define(1, "边张", "Edge Wait")
CLOSED_WAIT = _define(1, "坎张", "Closed Wait")
SINGLE_WAIT = _define(1, "单钓将", "Single Wait")
SELF_DRAWN = _define(1, "自摸", "Self-Drawn")
FLOWER_TILE = _define(1, "花牌", "Flower Tiles", 4)

# What each fan implies, and so does not count. Where one fan is a larger form of another, as 大三元 is of 双箭刻, the
# kernels find only the larger.
_EXCLUSIONS = {
    "大四喜": "碰碰和 圈风刻 门风刻 幺九刻",
    "绿一色": "混一色",
    "九莲宝灯": "清一色 门前清 不求人 无字",
    "四杠": "碰碰和 单钓将",
    "连七对": "七对 清一色 门前清 不求人 无字",
    "十三幺": "混幺九 五门齐 门前清 不求人",
    "清幺九": "混幺九 碰碰和 全带幺 幺九刻 双同刻 无字",
    "小四喜": "幺九刻",
    "字一色": "混幺九 碰碰和 全带幺 幺九刻",
    "四暗刻": "碰碰和 门前清 不求人",
    "一色双龙会": "清一色 平和 无字",
    "一色四同顺": "四归一",
    "一色四节高": "碰碰和",
    "混幺九": "碰碰和 全带幺 幺九刻",
    "七对": "门前清 不求人",
    "七星不靠": "全不靠 五门齐 门前清 不求人",
    "全双刻": "碰碰和 断幺 无字",
    "清一色": "无字",
    "全大": "大于五 无字",
    "全中": "断幺 无字",
    "全小": "小于五 无字",
    "三色双龙会": "平和 无字",
    "全带五": "断幺 无字",
    "全不靠": "五门齐 门前清 不求人",
    "大于五": "无字",
    "小于五": "无字",
    "推不倒": "缺一门",
    "妙手回春": "自摸",
    "杠上开花": "自摸",
    "抢杠和": "和绝张",
    "全求人": "单钓将",
    "双暗杠": "双暗刻",
}


def _list_exclusions(table: list[Fan]) -> tuple[int, ...]:
    """Return, for each major fan, the mask of those in `table` that it excludes."""
    masks = {fan.chinese: fan.mask for fan in table}
    return tuple(sum(masks.get(name, 0) for name in _EXCLUSIONS.get(fan.chinese, "").split()) for fan in MAJOR_FAN)


_MAJOR_POINTS = tuple(fan.points for fan in MAJOR_FAN)
_EXCLUDED_MAJOR, _EXCLUDED_MINOR = _list_exclusions(MAJOR_FAN), _list_exclusions(MINOR_FAN)
# The minor bits that are worth 1, 2 and 4 points.
_ONES, _TWOS, _FOURS = (
    sum(fan.unit * value // fan.points & fan.mask for fan in MINOR_FAN if value >= fan.points) for value in (1, 2, 4)
)


@kernel
def apply_exclusions(major: int, minor: int) -> tuple[int, int, int]:
    """Return the major and the minor fan that count, and their points."""
    remaining, points = major, 0
    while remaining:
        index = lowest_bit_index(remaining)
        major &= ~_EXCLUDED_MAJOR[index]
        minor &= ~_EXCLUDED_MINOR[index]
        remaining &= major & remaining - 1
        points += _MAJOR_POINTS[index]
    if minor & FULLY_CONCEALED_HAND:
        minor &= ~SELF_DRAWN
    if minor & (ALL_CHOWS | ALL_SIMPLES):
        minor &= ~NO_HONORS
    points += bit_count(minor & _ONES) + 2 * bit_count(minor & _TWOS) + 4 * bit_count(minor & _FOURS)
    return major, minor, points
