"""The kernel that scores a hand under the Chinese official rules (国标)."""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.mahjong.scoring import mcr_fan as fan
from paizhuo.mahjong.scoring import readings
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.mcr_sets import find_chow_fan, find_pung_fan
from paizhuo.mahjong.scoring.state import (
    CONCEALED,
    DRAGONS,
    EACH_SUIT,
    FIRST_HONOR,
    HONORS,
    ORPHANS,
    READINGS,
    SELF_DRAWN,
    TERMINALS,
    WINDS,
)

BASE_PAYMENT = 8
_REVERSIBLE_TILES = 0b110011111 << 9 | 0b110111010 << 18 | 1 << 31
_FIVES, _EVEN_TILES = 0b000010000 * EACH_SUIT, 0b010101010 * EACH_SUIT
_OUTSIDE_CHOWS, _CHOWS_WITH_FIVE = 0b001000001 * EACH_SUIT, 0b000011100 * EACH_SUIT
_LOWER_THREE, _LOWER_FOUR = 0b000000111 * EACH_SUIT, 0b000001111 * EACH_SUIT


@kernel
def score_hand(state: IntBuffer) -> None:
    """Write the reading with the most fan, and its payments. PATTERN stays NO_PATTERN if the hand is incomplete."""
    ones, twos, threes, fours = state[CONCEALED], state[CONCEALED + 1], state[CONCEALED + 2], state[CONCEALED + 3]
    major, minor = _find_hand_fan(state)
    if readings.is_seven_pairs(state):
        lowest = ones & -ones
        is_shifted = ones == 127 * lowest and lowest & _LOWER_THREE != 0
        pattern_fan = fan.SEVEN_PAIRS | fan.SEVEN_SHIFTED_PAIRS * is_shifted
        _keep_best(state, major | pattern_fan, minor, slots.SEVEN_PAIRS, 0, 0, 0)
    end = readings.list_readings(state, ones, twos, threes, fours)
    knitted = 0
    if end == READINGS:
        knitted = readings.find_knitted_mask(state, twos != 0)
        state[slots.KNITTED] = knitted & ones
        if readings.is_thirteen_orphans(state):
            _keep_best(state, major | fan.THIRTEEN_ORPHANS, minor, slots.THIRTEEN_ORPHANS, 0, 0, 0)
        elif knitted and bit_count(ones) == 14:
            major |= fan.LESSER_HONORS_AND_KNITTED | fan.GREATER_HONORS_AND_KNITTED * (ones & HONORS == HONORS)
            major |= fan.KNITTED_STRAIGHT * (ones & knitted == knitted)
            _keep_best(state, major, minor, slots.HONORS_AND_KNITTED, 0, 0, 0)
        elif knitted and twos:
            ones, twos, threes, fours = readings.remove_tiles(ones, twos, threes, fours, knitted)
            major |= fan.KNITTED_STRAIGHT
            end = readings.list_readings(state, ones, twos, threes, fours)
    has_other_wait = -1  # unknown
    for slot in range(READINGS, end, 3):
        pair, pungs, chows = state[slot], state[slot + 1], state[slot + 2]
        waits = readings.find_waits(state, pair, pungs, chows)
        narrow_waits = waits & (readings.EDGE_WAIT | readings.CLOSED_WAIT | readings.PAIR_WAIT)
        if narrow_waits and has_other_wait < 0:
            has_other_wait = int(readings.has_other_wait(ones, twos, threes, fours, state[slots.WIN], pair))
        # The three wait fan have the order of the waits' bits.
        wait_fan = 0 if has_other_wait else (narrow_waits & -narrow_waits) * fan.EDGE_WAIT
        is_pung_claimed = waits == readings.PUNG_WAIT and not knitted >> state[slots.WIN] & 1
        set_major, set_minor = _find_set_fan(state, pair, pungs, chows, is_pung_claimed, knitted != 0)
        pattern = slots.KNITTED_STRAIGHT if knitted else slots.STANDARD
        _keep_best(state, major | set_major, minor + set_minor + wait_fan, pattern, pair, pungs, chows)
    if state[slots.PATTERN]:
        _settle_payments(state)


@kernel
def _keep_best(state: IntBuffer, major: int, minor: int, pattern: int, pair: int, pungs: int, chows: int) -> None:
    if major & fan.NINE_GATES:  # the pattern implies one
        minor -= fan.PUNG_OF_TERMINALS_OR_HONORS
    major, minor, points = fan.apply_exclusions(major, minor)
    if not points:
        major, points = fan.CHICKEN_HAND, fan.MINIMUM_FAN
    if points > state[slots.TOTAL]:
        state[slots.ITEMS], state[slots.MINOR_ITEMS], state[slots.TOTAL] = major, minor, points
        slots.store_reading(state, pattern, pair, pungs, chows)


@kernel
def _settle_payments(state: IntBuffer) -> None:
    """Add the flowers, which do not count towards the minimum, and write what each other player pays."""
    reaches_minimum = state[slots.TOTAL] >= fan.MINIMUM_FAN
    state[slots.TOTAL] += state[slots.BONUS]
    state[slots.MINOR_ITEMS] += fan.FLOWER_TILE * state[slots.BONUS]
    if reaches_minimum:
        payment = BASE_PAYMENT + state[slots.TOTAL]
        other_payment = payment if state[slots.CONDITIONS] & SELF_DRAWN else BASE_PAYMENT
        state[slots.MAIN_PAYMENT], state[slots.OTHER_PAYMENT] = payment, other_payment
        state[slots.POINTS] = payment + 2 * other_payment


@kernel
def _find_hand_fan(state: IntBuffer) -> tuple[int, int]:
    """Return the fan that every reading has: those of the tiles, the kongs and the way of winning."""
    major, minor = _find_tile_fan(state[slots.ALL_TILES])
    conditions, win, kongs = state[slots.CONDITIONS], state[slots.WIN], state[slots.KONGS]
    if state[slots.ALL_TILES + 3]:
        minor += fan.TILE_HOG * bit_count(state[slots.ALL_TILES + 3] & ~kongs)
        is_pung_shown = not state[CONCEALED + 1] >> win & 1 and state[slots.ALL_TILES + 3] >> win & 1
        conditions |= slots.LAST_COPY * int(is_pung_shown)
    if kongs:
        kong_major, kong_minor = _find_kong_fan(bit_count(kongs), bit_count(state[slots.CONCEALED_KONGS]))
        major, minor = major | kong_major, minor + kong_minor
    if conditions & SELF_DRAWN:
        minor += fan.SELF_DRAWN + (0 if state[slots.OPEN_MELD_COUNT] else fan.FULLY_CONCEALED_HAND)
    elif not state[slots.OPEN_MELD_COUNT]:
        minor += fan.CONCEALED_HAND
    elif state[slots.OPEN_MELD_COUNT] == 4:
        major |= fan.MELDED_HAND
    if conditions > SELF_DRAWN:
        if conditions & slots.LAST_TILE:
            major |= fan.LAST_TILE_DRAW if conditions & SELF_DRAWN else fan.LAST_TILE_CLAIM
        major |= fan.OUT_WITH_REPLACEMENT_TILE if conditions & slots.AFTER_KONG else 0
        major |= fan.ROBBING_THE_KONG if conditions & slots.ROBBING_KONG else 0
        minor += fan.LAST_TILE if conditions & slots.LAST_COPY else 0
    if major & fan.FULL_FLUSH and readings.is_nine_gates(state) and readings.is_nine_sided_wait(state):
        major |= fan.NINE_GATES
    return major, minor


@kernel
def _find_tile_fan(tiles: int) -> tuple[int, int]:
    suit_count, major, minor = slots.count_suits(tiles), 0, 0
    if suit_count == 2:
        minor = fan.ONE_VOIDED_SUIT
    elif suit_count == 3:
        major = fan.ALL_TYPES if tiles & WINDS and tiles & DRAGONS else 0
    else:
        major = fan.ALL_HONORS if not suit_count else fan.HALF_FLUSH if tiles & HONORS else fan.FULL_FLUSH
        major |= 0 if tiles & ~slots.GREEN_TILES else fan.ALL_GREEN
    if not tiles & ~_REVERSIBLE_TILES:
        major |= fan.REVERSIBLE_TILES
    if not tiles & ~ORPHANS:
        major |= fan.ALL_TERMINALS_AND_HONORS | (0 if tiles & HONORS else fan.ALL_TERMINALS)
    if tiles & HONORS:
        return major, minor
    if not tiles & ~_LOWER_FOUR:
        major |= fan.LOWER_FOUR | (0 if tiles & ~_LOWER_THREE else fan.LOWER_TILES)
    elif not tiles & ~(_LOWER_FOUR << 5):
        major |= fan.UPPER_FOUR | (0 if tiles & ~(_LOWER_THREE << 6) else fan.UPPER_TILES)
    elif not tiles & ~(_LOWER_THREE << 3):
        major |= fan.MIDDLE_TILES
    return major, minor + fan.NO_HONORS + (0 if tiles & TERMINALS else fan.ALL_SIMPLES)


@kernel
def _find_kong_fan(kong_count: int, concealed_count: int) -> tuple[int, int]:
    if kong_count == 1:
        return 0, fan.CONCEALED_KONG if concealed_count else fan.MELDED_KONG
    if kong_count > 2:
        return fan.THREE_KONGS if kong_count == 3 else fan.FOUR_KONGS, 0
    if not concealed_count:
        return 0, fan.TWO_MELDED_KONGS
    return fan.TWO_CONCEALED_KONGS if concealed_count == 2 else fan.CONCEALED_AND_MELDED_KONGS, 0


@kernel
def _find_set_fan(
    state: IntBuffer, pair: int, pungs: int, chows: int, is_pung_claimed: bool, is_knitted: bool
) -> tuple[int, int]:
    """Return the fan of a reading's concealed `pungs` and `chows` together with the melds."""
    concealed_count = bit_count(pungs | state[slots.CONCEALED_KONGS])
    if is_pung_claimed and not state[slots.CONDITIONS] & SELF_DRAWN:
        concealed_count -= 1
    pungs |= state[slots.MELD_PUNGS]
    chows, chow_starts = readings.join_chows(chows, state[slots.MELD_CHOWS])
    major, minor = find_chow_fan(chows, pair)
    if pungs:
        pung_major, pung_minor = find_pung_fan(pungs, pair)
        major, minor = major | pung_major, minor + pung_minor + _find_orphan_pung_fan(state, pungs, pung_major)
        if concealed_count > 2:
            major |= fan.THREE_CONCEALED_PUNGS if concealed_count == 3 else fan.FOUR_CONCEALED_PUNGS
        elif concealed_count == 2:
            minor += fan.TWO_CONCEALED_PUNGS
    elif not pair & HONORS:
        minor += fan.ALL_CHOWS
    if is_knitted:
        return major, minor
    if not chows:
        major |= fan.ALL_PUNGS | (0 if (pungs | pair) & ~_EVEN_TILES else fan.ALL_EVEN_PUNGS)
    if not (pungs | pair) & ~ORPHANS and not chow_starts & ~_OUTSIDE_CHOWS:
        minor += fan.OUTSIDE_HAND
    elif not (pungs | pair) & ~_FIVES and not chow_starts & ~_CHOWS_WITH_FIVE:
        major |= fan.ALL_FIVES
    return major, minor


@kernel
def _find_orphan_pung_fan(state: IntBuffer, pungs: int, pung_major: int) -> int:
    """Return the minor fan of single wind and terminal pungs. One that has a fan of its own is no 幺九刻."""
    seat_wind, round_wind = 1 << FIRST_HONOR + state[slots.SEAT_WIND], 1 << FIRST_HONOR + state[slots.ROUND_WIND]
    plain_winds = 0 if pung_major & fan.BIG_THREE_WINDS else WINDS & ~(seat_wind | round_wind)
    return (
        fan.PUNG_OF_TERMINALS_OR_HONORS * bit_count(pungs & (TERMINALS | plain_winds))
        + (fan.SEAT_WIND if pungs & seat_wind else 0)
        + (fan.PREVALENT_WIND if pungs & round_wind else 0)
    )
