"""The tools that need no saved game. A docstring is the tool's description, and a function's name is the tool's."""

from typing import Annotated, Any, Literal

from pydantic import Field

from paizhuo import coach, games, mahjong, solver
from paizhuo.coach.advice import DEFAULT_TOP_COUNT
from paizhuo.core.errors import PaizhuoError
from paizhuo.mahjong.analysis import analyze_hand
from paizhuo.mahjong.formatting import format_analysis
from paizhuo.mahjong.hand import read_hand
from paizhuo.mahjong.scoring.formatting import format_score
from paizhuo.mcp_server.table_tools import GameName, Result

MahjongHand = Annotated[
    str, Field(description="Such as 123m456p789s11z [555z], or in Chinese. Melds go in [], and concealed kongs in {}.")
]
MahjongRules = Literal["mcr", "riichi", "riichi+three_players"]
Wind = Literal["E", "S", "W", "N"]
WinEvent = Literal[
    "last_tile", "after_kong", "robbing_kong", "last_copy", "riichi", "double_riichi", "ippatsu", "first_turn"
]

_MAX_SOLVER_SECONDS = 300
_HISTORY_FIELDS = {
    "doudizhu": ("landlord", "kitty", "bids", "first_bidder"),
    "guandan": ("level", "leader", "previous", "refused", "transfers"),
}


def advise(
    game: GameName,
    hand: Annotated[str, Field(description="The seat's cards as dealt, before any play.")],
    seat: Annotated[int, Field(description="From 0, in the order of play.")] = 0,
    plays: Annotated[list[str] | None, Field(description="Every turn since the first lead, passes included.")] = None,
    landlord: int | None = None,
    kitty: str | None = None,
    bids: list[int] | None = None,
    first_bidder: int | None = None,
    level: str | int | None = None,
    leader: int | None = None,
    previous: Annotated[list[int] | None, Field(description="Last round's finishing order, for tribute.")] = None,
    transfers: Annotated[list[str] | None, Field(description="Each card paid or returned.")] = None,
    refused: Annotated[bool | None, Field(description="抗贡")] = None,
    rules: str | None = None,
    language: Literal["zh", "en"] = "zh",
) -> Result:
    """Rank and explain the best moves in a game that is played elsewhere.

    Dou Dizhu takes `landlord` and `kitty`, or `bids` and `first_bidder`. GuanDan takes `level`, and `leader` or the
    tribute.
    """
    history = _drop_absent(locals(), "language")
    for other_game, fields in _HISTORY_FIELDS.items():
        if other_game != game and (foreign_fields := history.keys() & fields):
            raise PaizhuoError(f"{game} takes no {', '.join(sorted(foreign_fields))}")
    result = coach.advise(**history).to_json(language)
    choices = result["choices"][:DEFAULT_TOP_COUNT]
    return result | {"choices": [{"move": choice["move"], "reason": choice["reason"]} for choice in choices]}


def solve(
    game: GameName,
    hands: Annotated[list[str], Field(description="Each hand in the order of play. The first one moves.")],
    landlord: Annotated[int | None, Field(description="Of three hands, the index of the one with no partner.")] = None,
    beat: Annotated[str | None, Field(description="The play on the table, made by the last hand.")] = None,
    level: str | int | None = None,
    rules: str | None = None,
    seconds: Annotated[float, Field(gt=0, le=_MAX_SOLVER_SECONDS)] = 20,
) -> Result:
    """Solve an endgame (残局) with open hands: the winning moves, and one line of best play."""
    position = games.get_game_class(game).from_position(hands, landlord=landlord, beat=beat, level=level, rules=rules)
    return solver.solve(position, max_seconds=seconds)._asdict()


def analyze_mahjong(
    hand: MahjongHand,
    seen: Annotated[str, Field(description="Other visible tiles.")] = "",
    rules: Annotated[MahjongRules | None, Field(description="Also scores each wait.")] = None,
    wild: Annotated[str | None, Field(description="A tile that may stand for any (癞子).")] = None,
    discards: Annotated[str, Field(description="The player's own discards, for furiten.")] = "",
    four_as_two_pairs: bool = False,
    seat_wind: Wind | None = None,
    round_wind: Wind | None = None,
    riichi: bool | None = None,
    dora_indicators: str | None = None,
) -> Result:
    """Give a Mahjong hand's shanten and waits (13 tiles), or whether it wins and what to discard (14 tiles)."""
    options = _drop_absent(locals(), "hand", "seen")
    parsed_hand = read_hand(hand, seen=seen)
    return {"lines": format_analysis(analyze_hand(parsed_hand, **options), parsed_hand.tile_format).splitlines()}


def score_mahjong(
    hand: MahjongHand,
    win: Annotated[str, Field(description="The winning tile, which the hand includes.")],
    rules: MahjongRules,
    self_drawn: bool = False,
    seat_wind: Wind = "E",
    round_wind: Wind = "E",
    events: list[WinEvent] | None = None,
    flowers: int = 0,
    dora_indicators: str = "",
    ura_indicators: str = "",
    north: Annotated[int, Field(description="North tiles set aside, with three players.")] = 0,
    honba: int = 0,
    sticks: int = 0,
) -> Result:
    """Score a winning Mahjong hand under MCR (国标) or riichi: each fan or yaku, the fu, and who pays what."""
    arguments = _drop_absent(locals(), "events")
    arguments.update(dict.fromkeys(events or (), True))
    return {"lines": format_score(mahjong.score(**arguments)).splitlines()}


def _drop_absent(arguments: dict[str, Any], *excluded_names: str) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if value is not None and name not in excluded_names}


TOOLS = advise, solve, analyze_mahjong, score_mahjong
