"""The rules and the circumstances of a win, and their translation into the kernels' buffer."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from paizhuo.core.errors import NotationError, PaizhuoError, validate_int
from paizhuo.mahjong.hand import Hand
from paizhuo.mahjong.notation import ConcealedKong, Tile
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.riichi import count_dora

RULE_SETS = ("mcr", "riichi")
MAX_FLOWERS, MAX_NORTH, MAX_INDICATORS, MAX_COUNTERS = 8, 4, 5, 99
_WINDS = {
    word: index
    for index, words in enumerate(("e east 东 東 1z", "s south 南 2z", "w west 西 3z", "n north 北 4z"))
    for word in (index, *words.split())
}
_RULE_NAMES = {"国标": "mcr", "guobiao": "mcr", "日麻": "riichi", "立直": "riichi"}
_RIICHI_FIELDS = ("dora_indicators", "ura_indicators", "north", "honba", "sticks")


class Conditions(NamedTuple):
    """The keywords of `score`. The flags come first, in the order of `state.CONDITION_NAMES`."""

    self_drawn: bool = False
    last_tile: bool = False
    after_kong: bool = False
    robbing_kong: bool = False
    last_copy: bool = False
    riichi: bool = False
    double_riichi: bool = False
    ippatsu: bool = False
    first_turn: bool = False
    seat_wind: str | int = "E"
    round_wind: str | int = "E"
    flowers: int = 0
    dora_indicators: Any = ()
    ura_indicators: Any = ()
    north: int = 0
    honba: int = 0
    sticks: int = 0


class Dora(NamedTuple):
    """The han of each kind of bonus."""

    dora: int = 0
    ura: int = 0
    red: int = 0
    north: int = 0


@lru_cache(maxsize=64)
def _parse_rules(rules: str) -> tuple[str, int]:
    name, *options = rules.lower().replace("-", "_").replace(" ", "").split("+")
    name = _RULE_NAMES.get(name, name)
    if name not in RULE_SETS or not set(options) <= set(slots.OPTION_NAMES if name == "riichi" else ()):
        raise _create_rules_error(rules)
    return name, sum({1 << slots.OPTION_NAMES.index(option) for option in options})


def parse_rules(rules: str) -> tuple[str, int]:
    """Return the name of the rule set, and the mask of the options that `+` appends to it."""
    if not isinstance(rules, str):
        raise _create_rules_error(rules)
    return _parse_rules(rules)


def parse_wind(wind: str | int, name: str) -> int:
    try:
        return _WINDS[wind.strip().lower().rstrip("风風") if isinstance(wind, str) else wind]
    except (KeyError, TypeError):
        raise PaizhuoError(
            f"{name} must be E, S, W or N, not {wind!r}", "bad_wind", "风位只能是东、南、西、北"
        ) from None


def create_state(hand: Hand, win: int, rules: str, conditions: Conditions) -> tuple[list[int], Dora]:
    """Return the kernels' buffer for a validated `hand` that includes the tile index `win`."""
    name, options = parse_rules(rules)
    state = [0] * slots.STATE_SIZE
    ones = twos = threes = fours = red_count = 0
    for tile, is_red in hand.tiles:  # `add_tiles` is inlined, since this loop dominates a call
        mask, red_count = 1 << tile, red_count + is_red
        if not ones & mask:
            ones |= mask
        elif not twos & mask:
            twos |= mask
        elif not threes & mask:
            threes |= mask
        else:
            fours |= mask
    state[: slots.MELD_CHOWS] = (ones, twos, threes, fours) * 2
    for meld in hand.melds:
        kong_kind = slots.CONCEALED_KONG if isinstance(meld, ConcealedKong) else slots.KONG
        kind = kong_kind if len(meld) == 4 else slots.PUNG if meld[0][0] == meld[1][0] else slots.CHOW
        slots.add_meld(state, kind, meld[0][0])
        red_count += sum([is_red for _, is_red in meld])
    flags = sum([1 << index for index, flag in enumerate(conditions[: len(slots.CONDITION_NAMES)]) if flag])
    winds = parse_wind(conditions.seat_wind, "seat_wind"), parse_wind(conditions.round_wind, "round_wind")
    state[slots.WIN : slots.BONUS] = win, flags, *winds, options
    if name == "mcr":
        for field in _RIICHI_FIELDS:
            if getattr(conditions, field):
                raise create_conflict_error(f"{field} is not a condition of mcr", "国标没有宝牌、本场和立直棒")
        state[slots.BONUS] = validate_int(conditions.flowers, "flowers", 0, MAX_FLOWERS)
        return state, Dora()
    dora = _count_dora(state, hand, conditions, red_count)
    state[slots.BONUS] = sum(dora)
    if conditions.honba or conditions.sticks:
        state[slots.HONBA] = validate_int(conditions.honba, "honba", 0, MAX_COUNTERS)
        state[slots.STICKS] = validate_int(conditions.sticks, "sticks", 0, MAX_COUNTERS)
    return state, dora


def create_conflict_error(message: str, chinese: str) -> PaizhuoError:
    return PaizhuoError(message, "bad_conditions", chinese)


def _count_dora(state: list[int], hand: Hand, conditions: Conditions, red_count: int) -> Dora:
    if conditions.flowers:
        raise create_conflict_error("flowers is not a condition of riichi", "日麻没有花牌")
    north_count = conditions.north and validate_int(conditions.north, "north", 0, MAX_NORTH)
    if north_count and not state[slots.OPTIONS] & slots.THREE_PLAYERS:
        raise create_conflict_error("north needs the rules riichi+three_players", "只有三人麻将才能拔北")
    if conditions.ura_indicators and not (conditions.riichi or conditions.double_riichi):
        raise create_conflict_error("ura_indicators needs riichi", "立直才有里宝牌")
    if not (conditions.dora_indicators or conditions.ura_indicators or north_count):
        return Dora(0, 0, red_count)
    indicators = [_parse_indicators(conditions, field, hand) for field in ("dora_indicators", "ura_indicators")]
    outside_tiles = [*indicators[0], *indicators[1], *[slots.FIRST_DRAGON - 1] * north_count]
    for tile in outside_tiles:
        if slots.count_copies(state, slots.ALL_TILES, tile) + outside_tiles.count(tile) > 4:
            name = hand.tile_format.format_names([hand.tile_format.get_name(tile)])
            raise NotationError(
                f"with the indicators and north there are five copies of {name}", "fifth_copy", f"{name}超过了四张"
            )
    dora, ura = (sum([count_dora(state, tile, north_count) for tile in tiles]) for tiles in indicators)
    return Dora(dora, ura, red_count, north_count)


def _parse_indicators(conditions: Conditions, field: str, hand: Hand) -> list[int]:
    source = getattr(conditions, field)
    tiles: list[Tile] = hand.parse_other_tiles(source) if source else []
    if len(tiles) > MAX_INDICATORS:
        raise create_conflict_error(
            f"{field} has {len(tiles)} tiles; the maximum is {MAX_INDICATORS}", "宝牌指示牌最多五张"
        )
    return [tile.tile_index for tile in tiles]


def _create_rules_error(rules: object) -> PaizhuoError:
    options = ", ".join(slots.OPTION_NAMES)
    message = f"there is no rule set {rules!r}; choose mcr or riichi, and append riichi's options with '+': {options}"
    return PaizhuoError(message, "unknown_rules")
