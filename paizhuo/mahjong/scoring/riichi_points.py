"""Kernels for riichi's fu, limits and payments."""

from __future__ import annotations

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.state import DRAGONS, FIRST_HONOR, ORPHANS, SELF_DRAWN
from paizhuo.mahjong.scoring.yaku import YAKUMAN_HAN

BASE_FU, SEVEN_PAIRS_FU, WAIT_FU = 20, 25, 2
MANGAN = 2000  # base points
HONBA_POINTS, STICK_POINTS = 100, 1000


@kernel
def get_pung_fu(state: IntBuffer, tile: int, concealed_pungs: int) -> int:
    """Return the fu of the pung or kong of the tile mask `tile`."""
    return 2 << (tile & ORPHANS != 0) + (tile & concealed_pungs != 0) + 2 * (tile & state[slots.KONGS] != 0)


@kernel
def get_pair_fu(state: IntBuffer, pair: int) -> int:
    if pair & DRAGONS:
        return 2
    winds = pair >> FIRST_HONOR
    fu = 2 * (winds >> state[slots.SEAT_WIND] & 1) + 2 * (winds >> state[slots.ROUND_WIND] & 1)
    return min(fu, 2) if state[slots.OPTIONS] & slots.TWO_FU_DOUBLE_WIND else fu


@kernel
def get_win_fu(state: IntBuffer, shape_fu: int) -> int:
    """Return the fu for the way of winning, given those of the sets, the pair and the wait."""
    is_closed = not state[slots.OPEN_MELD_COUNT]
    if state[slots.CONDITIONS] & SELF_DRAWN:
        return 0 if is_closed and not shape_fu else 2  # pinfu forgoes them
    return 10 if is_closed else 0 if shape_fu else 2  # an open hand has at least 30


@kernel
def compute_base_points(han: int, fu: int, is_yakuman: bool, options: int) -> int:
    if han >= YAKUMAN_HAN:
        return 4 * MANGAN * (han // YAKUMAN_HAN if is_yakuman else 1)
    if han >= 6:
        return MANGAN * (6 if han >= 11 else 4 if han >= 8 else 3) // 2
    points = fu << han + 2
    return MANGAN if points >= (1920 if options & slots.ROUND_UP_MANGAN else MANGAN) else points


@kernel
def settle_payments(state: IntBuffer) -> None:
    """Write what the discarder or the dealer pays (MAIN_PAYMENT), what each other player pays, and the total."""
    base_points, is_dealer = state[slots.BASE_POINTS], state[slots.SEAT_WIND] == 0
    opponent_count = 2 if state[slots.OPTIONS] & slots.THREE_PLAYERS else 3
    honba_points = HONBA_POINTS * state[slots.HONBA]
    if state[slots.CONDITIONS] & SELF_DRAWN:
        payment = _round_up(2 * base_points) + honba_points
        other_payment = payment if is_dealer else _round_up(base_points) + honba_points
    else:
        payment, other_payment = _round_up((6 if is_dealer else 4) * base_points) + opponent_count * honba_points, 0
    state[slots.MAIN_PAYMENT], state[slots.OTHER_PAYMENT] = payment, other_payment
    state[slots.POINTS] = payment + (opponent_count - 1) * other_payment + STICK_POINTS * state[slots.STICKS]


@kernel
def _round_up(points: int) -> int:
    return (points + 99) // 100 * 100
