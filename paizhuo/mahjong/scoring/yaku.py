"""The yaku of riichi: their names and han. A constant is the yaku's bit in a mask."""

from __future__ import annotations

from typing import NamedTuple

from paizhuo.core.bits import lowest_bit_index
from paizhuo.core.kernel import kernel

YAKUMAN_HAN = 13


class Yaku(NamedTuple):
    closed_han: int
    open_han: int
    """0 if it needs a closed hand."""
    japanese: str
    chinese: str
    english: str


YAKU: list[Yaku] = []


def _define(closed_han: int, open_han: int, japanese: str, chinese: str, english: str) -> int:
    YAKU.append(Yaku(closed_han, open_han, japanese, chinese, english))
    return 1 << len(YAKU) - 1


RIICHI = _define(1, 0, "立直", "立直", "Riichi")
DOUBLE_RIICHI = _define(2, 0, "ダブル立直", "两立直", "Double Riichi")
IPPATSU = _define(1, 0, "一発", "一发", "Ippatsu")
TSUMO = _define(1, 0, "門前清自摸和", "门前清自摸和", "Fully Concealed Hand")
HAITEI = _define(1, 1, "海底摸月", "海底摸月", "Under the Sea")
HOUTEI = _define(1, 1, "河底撈魚", "河底捞鱼", "Under the River")
RINSHAN = _define(1, 1, "嶺上開花", "岭上开花", "After a Kong")
CHANKAN = _define(1, 1, "槍槓", "抢杠", "Robbing a Kong")
PINFU = _define(1, 0, "平和", "平和", "Pinfu")
TANYAO = _define(1, 1, "断幺九", "断幺九", "All Simples")
IIPEIKOU = _define(1, 0, "一盃口", "一杯口", "Pure Double Sequence")
SEAT_WIND = _define(1, 1, "自風牌", "自风牌", "Seat Wind")
ROUND_WIND = _define(1, 1, "場風牌", "场风牌", "Round Wind")
HAKU = _define(1, 1, "役牌 白", "役牌 白", "White Dragon")
HATSU = _define(1, 1, "役牌 發", "役牌 发", "Green Dragon")
CHUN = _define(1, 1, "役牌 中", "役牌 中", "Red Dragon")
CHIITOITSU = _define(2, 0, "七対子", "七对子", "Seven Pairs")
CHANTA = _define(2, 1, "混全帯幺九", "混全带幺九", "Half Outside Hand")
ITTSUU = _define(2, 1, "一気通貫", "一气通贯", "Pure Straight")
SANSHOKU = _define(2, 1, "三色同順", "三色同顺", "Mixed Triple Sequence")
SANSHOKU_DOUKOU = _define(2, 2, "三色同刻", "三色同刻", "Triple Triplets")
SANKANTSU = _define(2, 2, "三槓子", "三杠子", "Three Quads")
TOITOI = _define(2, 2, "対々和", "对对和", "All Triplets")
SANANKOU = _define(2, 2, "三暗刻", "三暗刻", "Three Concealed Triplets")
SHOUSANGEN = _define(2, 2, "小三元", "小三元", "Little Three Dragons")
HONROUTOU = _define(2, 2, "混老頭", "混老头", "All Terminals and Honors")
RYANPEIKOU = _define(3, 0, "二盃口", "二杯口", "Twice Pure Double Sequence")
JUNCHAN = _define(3, 2, "純全帯幺九", "纯全带幺九", "Fully Outside Hand")
HONITSU = _define(3, 2, "混一色", "混一色", "Half Flush")
CHINITSU = _define(6, 5, "清一色", "清一色", "Full Flush")
TENHOU = _define(13, 0, "天和", "天和", "Blessing of Heaven")
CHIIHOU = _define(13, 0, "地和", "地和", "Blessing of Earth")
DAISANGEN = _define(13, 13, "大三元", "大三元", "Big Three Dragons")
SUUANKOU = _define(13, 0, "四暗刻", "四暗刻", "Four Concealed Triplets")
TSUUIISOU = _define(13, 13, "字一色", "字一色", "All Honors")
RYUUIISOU = _define(13, 13, "緑一色", "绿一色", "All Green")
CHINROUTOU = _define(13, 13, "清老頭", "清老头", "All Terminals")
CHUUREN = _define(13, 0, "九蓮宝燈", "九莲宝灯", "Nine Gates")
KOKUSHI = _define(13, 0, "国士無双", "国士无双", "Thirteen Orphans")
SHOUSUUSHII = _define(13, 13, "小四喜", "小四喜", "Little Four Winds")
SUUKANTSU = _define(13, 13, "四槓子", "四杠子", "Four Quads")
DAISUUSHII = _define(13, 13, "大四喜", "大四喜", "Big Four Winds")
SUUANKOU_TANKI = _define(13, 0, "四暗刻単騎", "四暗刻单骑", "Single-Wait Four Concealed Triplets")
JUNSEI_CHUUREN = _define(13, 0, "純正九蓮宝燈", "纯正九莲宝灯", "True Nine Gates")
KOKUSHI_13 = _define(13, 0, "国士無双十三面", "国士无双十三面", "Thirteen-Wait Thirteen Orphans")

_DOUBLE_YAKUMAN = DAISUUSHII | SUUANKOU_TANKI | JUNSEI_CHUUREN | KOKUSHI_13
_CLOSED_ONLY = sum(1 << index for index, yaku in enumerate(YAKU) if not yaku.open_han)
_CLOSED_HAN, _OPEN_HAN = tuple(yaku.closed_han for yaku in YAKU), tuple(yaku.open_han for yaku in YAKU)


@kernel
def count_han(found: int, is_closed: bool, has_double_yakuman: bool) -> tuple[int, int]:
    """Return the yaku among `found` that count, and their han. A yakuman replaces all ordinary yaku."""
    if not is_closed:
        found &= ~_CLOSED_ONLY
    if found >= TENHOU:
        found &= -TENHOU
    remaining, han = found, 0
    while remaining:
        index = lowest_bit_index(remaining)
        remaining &= remaining - 1
        value = _CLOSED_HAN[index] if is_closed else _OPEN_HAN[index]
        han += 2 * value if has_double_yakuman and _DOUBLE_YAKUMAN >> index & 1 else value
    return found, han
