"""The kernel that scores a hand under riichi. MINOR_ITEMS holds the concealed pungs, and above them the wait's fu."""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.scoring import readings, riichi_points, yaku
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.readings import PUNG_WAIT, TWO_SIDED_WAIT
from paizhuo.mahjong.scoring.state import (
    CHOW_BITS,
    CONCEALED,
    DRAGONS,
    EACH_SUIT,
    FIRST_DRAGON,
    FIRST_HONOR,
    HONORS,
    ORPHANS,
    READINGS,
    SELF_DRAWN,
    TILE_COUNT,
    WINDS,
)

_OUTSIDE_CHOWS = 0b001000001 * EACH_SUIT
_NARROW_WAITS = readings.EDGE_WAIT | readings.CLOSED_WAIT | readings.PAIR_WAIT


@kernel
def score_hand(state: IntBuffer) -> None:
    """Write the reading with the most points, and its payments. PATTERN stays NO_PATTERN if the hand is incomplete."""
    ones, twos, threes, fours = state[CONCEALED], state[CONCEALED + 1], state[CONCEALED + 2], state[CONCEALED + 3]
    hand_yaku = _find_tile_yaku(state) | _find_condition_yaku(state)
    if not threes and readings.is_seven_pairs(state):
        if _keep_best(state, hand_yaku | yaku.CHIITOITSU, riichi_points.SEVEN_PAIRS_FU, 0):
            slots.store_reading(state, slots.SEVEN_PAIRS, 0, 0, 0)
    elif readings.is_thirteen_orphans(state):
        _keep_best(state, hand_yaku | (yaku.KOKUSHI_13 if twos >> state[slots.WIN] & 1 else yaku.KOKUSHI), 0, 0)
        slots.store_reading(state, slots.THIRTEEN_ORPHANS, 0, 0, 0)
    for slot in range(READINGS, readings.list_readings(state, ones, twos, threes, fours), 3):
        pair, pungs, chows = state[slot], state[slot + 1], state[slot + 2]
        reading_yaku, waits = (
            hand_yaku | _find_set_yaku(state, pair, pungs, chows),
            readings.find_waits(state, pair, pungs, chows),
        )
        for wait in (_NARROW_WAITS, TWO_SIDED_WAIT, PUNG_WAIT):
            if waits & wait and _score_wait(state, reading_yaku, pair, pungs, wait):
                slots.store_reading(state, slots.STANDARD, pair, pungs, chows)
    if state[slots.ITEMS]:
        riichi_points.settle_payments(state)


@kernel
def _score_wait(state: IntBuffer, found: int, pair: int, pungs: int, wait: int) -> bool:
    """Score a reading in which the winning tile completes `wait`. Return whether it is the best so far."""
    win = 1 << state[slots.WIN]
    concealed_pungs = pungs | state[slots.CONCEALED_KONGS]
    if wait == PUNG_WAIT and not state[slots.CONDITIONS] & SELF_DRAWN:
        concealed_pungs -= win
    concealed_count = bit_count(concealed_pungs)
    if concealed_count > 2:
        found |= yaku.SANANKOU if concealed_count == 3 else yaku.SUUANKOU_TANKI if pair == win else yaku.SUUANKOU
    wait_fu = riichi_points.WAIT_FU if wait == _NARROW_WAITS else 0
    shape_fu, remaining = wait_fu + riichi_points.get_pair_fu(state, pair), pungs | state[slots.MELD_PUNGS]
    while remaining:
        shape_fu += riichi_points.get_pung_fu(state, remaining & -remaining, concealed_pungs)
        remaining &= remaining - 1
    fu = (riichi_points.BASE_FU + shape_fu + riichi_points.get_win_fu(state, shape_fu) + 9) // 10 * 10
    return _keep_best(state, found if shape_fu else found | yaku.PINFU, fu, concealed_pungs | wait_fu << TILE_COUNT)


@kernel
def _keep_best(state: IntBuffer, found: int, fu: int, fu_details: int) -> bool:
    """Store this value if it has more points, then han, then fu, than the stored one. Return whether it has."""
    options = state[slots.OPTIONS]
    found, han = yaku.count_han(found, not state[slots.OPEN_MELD_COUNT], options & slots.DOUBLE_YAKUMAN != 0)
    is_yakuman, base_points = found >= yaku.TENHOU, 0
    if found:
        han += 0 if is_yakuman else state[slots.BONUS]
        base_points = riichi_points.compute_base_points(han, fu, is_yakuman, options)
    stored = state[slots.BASE_POINTS], state[slots.ITEMS] >= yaku.TENHOU, state[slots.TOTAL], state[slots.FU]
    if (base_points, is_yakuman, han, fu) <= stored:
        return False
    state[slots.ITEMS], state[slots.MINOR_ITEMS] = found, fu_details
    state[slots.BASE_POINTS], state[slots.TOTAL], state[slots.FU] = base_points, han, fu
    return True


@kernel
def _find_condition_yaku(state: IntBuffer) -> int:
    conditions = state[slots.CONDITIONS]
    found = yaku.TSUMO if conditions & SELF_DRAWN else 0
    if conditions <= SELF_DRAWN:
        return found
    found |= yaku.DOUBLE_RIICHI if conditions & slots.DOUBLE_RIICHI else yaku.RIICHI if conditions & slots.RIICHI else 0
    found |= yaku.IPPATSU if conditions & slots.IPPATSU else 0
    found |= yaku.RINSHAN if conditions & slots.AFTER_KONG else 0
    found |= yaku.CHANKAN if conditions & slots.ROBBING_KONG else 0
    if conditions & slots.LAST_TILE:
        found |= yaku.HAITEI if conditions & SELF_DRAWN else yaku.HOUTEI
    if conditions & slots.FIRST_TURN:
        found |= yaku.CHIIHOU if state[slots.SEAT_WIND] else yaku.TENHOU
    return found


@kernel
def _find_tile_yaku(state: IntBuffer) -> int:
    tiles, found = state[slots.ALL_TILES], 0
    if not tiles & ORPHANS:
        found = 0 if state[slots.OPEN_MELD_COUNT] and state[slots.OPTIONS] & slots.CLOSED_TANYAO else yaku.TANYAO
    elif not tiles & ~ORPHANS:
        found = yaku.TSUUIISOU if not tiles & ~HONORS else yaku.HONROUTOU if tiles & HONORS else yaku.CHINROUTOU
    if slots.count_suits(tiles) == 1:
        found |= yaku.HONITSU if tiles & HONORS else yaku.CHINITSU
        found |= 0 if tiles & ~slots.GREEN_TILES else yaku.RYUUIISOU
        if readings.is_nine_gates(state):
            found |= yaku.JUNSEI_CHUUREN if readings.is_nine_sided_wait(state) else yaku.CHUUREN
    if state[slots.KONGS] and bit_count(state[slots.KONGS]) > 2:
        found |= yaku.SANKANTSU if bit_count(state[slots.KONGS]) == 3 else yaku.SUUKANTSU
    return found


@kernel
def _find_set_yaku(state: IntBuffer, pair: int, pungs: int, chows: int) -> int:
    """Return the yaku of a reading's concealed `pungs` and `chows` together with the melds, whatever the wait."""
    pungs |= state[slots.MELD_PUNGS]
    chows, starts = readings.join_chows(chows, state[slots.MELD_CHOWS])
    found = _find_honor_yaku(state, pair, pungs) if pungs & HONORS else 0
    found |= yaku.SANSHOKU_DOUKOU if slots.find_shared_ranks(pungs) else 0
    if not chows:
        return found | yaku.TOITOI
    found |= yaku.SANSHOKU if slots.find_shared_ranks(starts) else 0
    found |= yaku.ITTSUU if starts & starts >> 3 & starts >> 6 & EACH_SUIT else 0
    if not (pungs | pair) & ~ORPHANS and not starts & ~_OUTSIDE_CHOWS:
        found |= yaku.CHANTA if (pungs | pair) & HONORS else yaku.JUNCHAN
    unmatched, double_count = 0, 0
    while chows:
        double_count += unmatched >> (chows & 63) & 1
        unmatched ^= 1 << (chows & 63)
        chows >>= CHOW_BITS
    return found | (yaku.RYANPEIKOU if double_count == 2 else yaku.IIPEIKOU * double_count)


@kernel
def _find_honor_yaku(state: IntBuffer, pair: int, pungs: int) -> int:
    winds = pungs >> FIRST_HONOR
    found = (pungs >> FIRST_DRAGON) * yaku.HAKU  # the three dragons' yaku have the order of their tiles
    found |= (winds >> state[slots.SEAT_WIND] & 1) * yaku.SEAT_WIND | (
        winds >> state[slots.ROUND_WIND] & 1
    ) * yaku.ROUND_WIND
    if (pungs | pair) & DRAGONS == DRAGONS:
        found |= yaku.SHOUSANGEN if pair & DRAGONS else yaku.DAISANGEN
    if (pungs | pair) & WINDS == WINDS:
        found |= yaku.SHOUSUUSHII if pair & WINDS else yaku.DAISUUSHII
    return found


@kernel
def count_dora(state: IntBuffer, indicator: int, north_count: int) -> int:
    """Return the han that the tile index `indicator` gives. `north_count` is the North tiles set aside."""
    if indicator >= FIRST_HONOR:
        first, size = (FIRST_DRAGON, 3) if indicator >= FIRST_DRAGON else (FIRST_HONOR, 4)
    else:
        first, size = indicator - indicator % 9, 9
    tile = (
        8 if indicator == 0 and state[slots.OPTIONS] & slots.THREE_PLAYERS else first + (indicator - first + 1) % size
    )
    return slots.count_copies(state, slots.ALL_TILES, tile) + (north_count if tile == FIRST_DRAGON - 1 else 0)
