"""The fields of a KSCB line that a replay reads. The decoder skips every other key without building it.

Every optional field accepts null, which columnar formats such as Arrow substitute for an absent key.
"""

from typing import Annotated, Any

import msgspec
from msgspec import Meta, Raw, Struct, field

from paizhuo.core.errors import PaizhuoError

COMPLETE = 1  # the `result_type` of a game that was played to its end
MAX_NAME_LENGTH = 200
SUIT_NUMBERS = {"♣": 3, "♦": 4, "♥": 2, "♠": 1}  # GuanDan's wilds show that 2 is hearts; the others are our choice

Name = Annotated[str, Meta(max_length=MAX_NAME_LENGTH)]


class RecordError(PaizhuoError):
    """An invalid record. `event` is the index in `events` of the cause, if it has one."""

    code = "bad_record"

    def __init__(self, message: str, event: int | None = None) -> None:
        super().__init__(message)
        self.event = event


class Event(Struct, gc=False):
    """An event. Unknown events may hold any value under any key, so each field is type-checked where it is read."""

    event_id: int
    uid: Any = None
    tiles: Any = None
    pattern: Any = 0
    paizhuo_key: Any = 0
    bei_shu: Any = None
    data: Raw = Raw(b"null")


class Player(Struct, gc=False):
    chair_id: int
    uid: Name


class PlayerResult(Struct, gc=False):
    """One player's part of the result."""

    uid: Name
    hand: list[int] | None = None
    chair_id: int | None = None
    bomb_count: int | None = None
    is_winner: bool | None = None
    is_banker: bool | None = None
    win_index: int | None = None


class Result(Struct, gc=False):
    result_type: int
    players: list[PlayerResult] | None = None
    bomb_count: int | None = None
    is_spring: bool | None = None
    win_type: int | None = None
    levelup: int | None = None
    score: int | None = None
    fan: int | None = None
    pass_ending: bool | None = None


class Sample(Struct, gc=False):
    """A Dou Dizhu game or a GuanDan round."""

    game: Name | None = None
    sample_id: Name | None = None
    match_id: Name | None = None
    game_rule: str | None = None
    nullable_players: list[Player] | None = field(default=None, name="players")
    banker: Name | None = None
    host_team_level: int | None = None
    opposite_team_level: int | None = None
    nullable_events: list[Event] | None = field(default=None, name="events")
    result: Result | None = None

    @property
    def players(self) -> list[Player]:
        return self.nullable_players or []

    @property
    def events(self) -> list[Event]:
        return self.nullable_events or []


class Entry(Sample, gc=False):
    """A whole line: a sample by itself, or a match with its rounds."""

    round_count: int | None = None
    rounds: list[Sample] | None = None


def create_decoder[T](value_type: type[T]) -> msgspec.json.Decoder[T]:
    """Return a decoder that reads 3.0 as 3, since the dataset writes many integers as floats."""
    return msgspec.json.Decoder(value_type, strict=False)


def decode_event_data[T](event: Event, event_index: int, decoder: msgspec.json.Decoder[T]) -> T:
    """Decode the `data` of `event`. `event_index` is the index to report on failure."""
    try:
        return decoder.decode(event.data)
    except (ValueError, RecursionError) as error:
        raise RecordError(f"its data cannot be read: {error}", event_index) from None
