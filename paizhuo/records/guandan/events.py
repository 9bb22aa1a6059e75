"""Groups a round's events into its opening and its decisions, and drops user-interface events."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import msgspec
from msgspec import Meta, Struct

from paizhuo.records.fields import get_seat
from paizhuo.records.guandan.codes import DEALT, LEVELS, PAID, PASSED, PLAYED, REFUSED, RETURNED, STARTED, TRANSFERS
from paizhuo.records.replay_kernel import DEAL, GIVE, PASS_TURN, PLAY
from paizhuo.records.replayer import encode_step
from paizhuo.records.schema import Event, RecordError

_UNIQUE_EVENTS = {
    STARTED: "start",
    LEVELS: "statement of the levels",
    REFUSED: "refusal",
    TRANSFERS: "list of transfers",
}
_STEP_TYPES = {DEALT: DEAL, PAID: GIVE, RETURNED: GIVE}
_Byte = Annotated[int, Meta(ge=0, le=127)]


class OpeningEvent(NamedTuple):
    """A deal, a tribute or a return."""

    kind: int
    seat: int
    event_index: int
    step: bytes


class GroupedEvents(NamedTuple):
    unique_indexes: dict[int, int]
    """The index of each kind of event that a round has at most once."""
    deals: list[OpeningEvent]
    transfers: list[OpeningEvent]
    decisions: bytes
    """The plays and passes, as encoded steps."""


class _TypedFields(Struct):
    tiles: list[int] | None
    pattern: _Byte | None
    paizhuo_key: _Byte | None


def group_events(events: Sequence[Event], seats: Mapping[str, int]) -> GroupedEvents:
    """Group `events`. Field types are coerced only after a failure, since nearly every round has the expected types."""
    try:
        return _group_typed_events(events, seats)
    except KeyError, TypeError, ValueError:
        for event_index, event in enumerate(events):
            if event.event_id in (PLAYED, PASSED, *_STEP_TYPES):
                _coerce_event(event, event_index, seats)
        return _group_typed_events(events, seats)


def list_decision_indexes(events: Sequence[Event]) -> list[int]:
    return [event_index for event_index, event in enumerate(events) if event.event_id in (PLAYED, PASSED)]


def _group_typed_events(events: Sequence[Event], seats: Mapping[str, int]) -> GroupedEvents:
    unique_indexes: dict[int, int] = {}
    deals: list[OpeningEvent] = []
    transfers: list[OpeningEvent] = []
    for event_index, event in enumerate(events):
        kind = event.event_id
        if kind in _STEP_TYPES:
            seat = seats[event.uid]
            (deals if kind == DEALT else transfers).append(
                OpeningEvent(kind, seat, event_index, encode_step(_STEP_TYPES[kind], seat, event.tiles, event_index))
            )
        elif kind in _UNIQUE_EVENTS:
            if unique_indexes.setdefault(kind, event_index) != event_index:
                raise RecordError(f"the round has a second {_UNIQUE_EVENTS[kind]}", event_index)
        elif kind in (PLAYED, PASSED):
            return GroupedEvents(unique_indexes, deals, transfers, _encode_decisions(events, event_index, seats))
    return GroupedEvents(unique_indexes, deals, transfers, b"")


def _encode_decisions(events: Sequence[Event], first: int, seats: Mapping[str, int]) -> bytes:
    """Encode the plays and passes from index `first`. This loop sees every event of a file, so it inlines
    `encode_step`.
    """
    encoded_steps: list[Any] = []
    passes = {uid: (PASS_TURN, seat, 0, 0, 0) for uid, seat in seats.items()}
    for event in events[first:]:
        kind = event.event_id
        if kind > RETURNED:
            continue
        if kind == PASSED:
            encoded_steps += passes[event.uid]
        elif kind == PLAYED:
            tiles = event.tiles
            encoded_steps += (PLAY, seats[event.uid], event.pattern, event.paizhuo_key, len(tiles))
            encoded_steps += tiles
        elif kind >= DEALT:
            event_index = next(event_index for event_index, other in enumerate(events) if other is event)
            raise RecordError("a deal or tribute comes after the first play", event_index)
    return bytes(encoded_steps)


def _coerce_event(event: Event, event_index: int, seats: Mapping[str, int]) -> None:
    """Coerce the fields of `event` to the types that encoding needs, or raise `RecordError`."""
    seat = get_seat(seats, event.uid, event_index)
    if event.event_id != PASSED:
        try:
            typed_fields = msgspec.convert(event, _TypedFields, strict=False, from_attributes=True)
        except msgspec.ValidationError as error:
            raise RecordError(f"it cannot be read: {error}", event_index) from None
        event.tiles, event.pattern, event.paizhuo_key = (
            typed_fields.tiles or [],
            typed_fields.pattern or 0,
            typed_fields.paizhuo_key or 0,
        )
        encode_step(PLAY, seat, event.tiles, event_index)
