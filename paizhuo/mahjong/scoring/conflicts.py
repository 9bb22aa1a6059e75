"""Conditions that cannot hold together."""

from __future__ import annotations

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.state import (
    AFTER_KONG,
    DOUBLE_RIICHI,
    FIRST_TURN,
    IPPATSU,
    LAST_COPY,
    LAST_TILE,
    RIICHI,
    ROBBING_KONG,
    SELF_DRAWN,
)

RIICHI_CONDITIONS = RIICHI | DOUBLE_RIICHI | IPPATSU | FIRST_TURN
_ABSENT_CHARACTERS = 0b011111110

# In English and Chinese, in the order of the tests in `find_conflict`.
CONFLICT_MESSAGES = (
    ("the winning tile is not among the concealed tiles", "和的那张牌不在手牌里"),
    ("three players have no 2m to 8m, no chow and no North seat", "三人麻将没有二到八万，不能吃，也没有北家"),
    ("riichi, double_riichi, ippatsu and first_turn are not conditions of mcr", "国标没有立直、一发和天和地和"),
    ("last_copy is not a condition of riichi", "日麻没有和绝张"),
    ("last_copy contradicts another concealed copy of the winning tile", "手牌里还有这张牌，不是和绝张"),
    ("after_kong needs self_drawn", "杠上开花必须是自摸"),
    ("after_kong needs a kong in the hand", "杠上开花需要有杠"),
    ("robbing_kong contradicts self_drawn", "抢杠不是自摸"),
    ("robbing_kong contradicts another copy of the winning tile in the hand", "手里还有这张牌，别人不可能开杠"),
    ("last_tile contradicts after_kong and robbing_kong", "海底与岭上开花、抢杠不能同时成立"),
    ("riichi contradicts an open meld", "有副露不能立直"),
    ("ippatsu needs riichi", "一发需要立直"),
    ("ippatsu contradicts after_kong", "开杠之后没有一发"),
    (
        "first_turn needs self_drawn, with no meld, kong or other condition",
        "天和、地和必须是第一巡自摸，没有副露和其他条件",
    ),
)


@kernel
def find_conflict(state: IntBuffer, is_riichi: bool, has_north: bool) -> int:
    """Return the index of the first of CONFLICT_MESSAGES that applies, or -1. `has_north` allows after_kong."""
    conditions, win = state[slots.CONDITIONS], 1 << state[slots.WIN]
    if not state[slots.CONCEALED] & win:
        return 0
    is_four_player_hand = state[slots.ALL_TILES] & _ABSENT_CHARACTERS or state[slots.MELD_CHOWS]
    if state[slots.OPTIONS] & slots.THREE_PLAYERS and (is_four_player_hand or state[slots.SEAT_WIND] == 3):
        return 1
    if conditions <= SELF_DRAWN:
        return -1
    has_riichi, has_melds = (
        conditions & (RIICHI | DOUBLE_RIICHI) != 0,
        state[slots.MELD_CHOWS] | state[slots.MELD_PUNGS],
    )
    tests = (
        not is_riichi and conditions & RIICHI_CONDITIONS != 0,
        is_riichi and conditions & LAST_COPY != 0,
        conditions & LAST_COPY != 0 and state[slots.CONCEALED + 1] & win != 0,
        conditions & (AFTER_KONG | SELF_DRAWN) == AFTER_KONG,
        conditions & AFTER_KONG != 0 and not (state[slots.KONGS] != 0 or has_north),
        conditions & ROBBING_KONG != 0 and conditions & SELF_DRAWN != 0,
        conditions & ROBBING_KONG != 0 and state[slots.ALL_TILES + 1] & win != 0,
        is_riichi and conditions & LAST_TILE != 0 and conditions & (AFTER_KONG | ROBBING_KONG) != 0,
        has_riichi and state[slots.OPEN_MELD_COUNT] != 0,
        conditions & IPPATSU != 0 and not has_riichi,
        conditions & IPPATSU != 0 and conditions & AFTER_KONG != 0,
        conditions & FIRST_TURN != 0 and (conditions != FIRST_TURN | SELF_DRAWN or has_melds != 0),
    )
    for index, is_conflict in enumerate(tests):
        if is_conflict:
            return index + 2
    return -1
