"""The match standing at the start of a round, from the previous round and from the record's fields."""

from collections.abc import Mapping, Sequence
from typing import Annotated

import msgspec
from msgspec import Meta, Struct

from paizhuo.core.state import NO_SEAT
from paizhuo.guandan import state as slots
from paizhuo.guandan.cards import ACE
from paizhuo.guandan.notation import format_level
from paizhuo.guandan.options import NO_TRIBUTE, has_option
from paizhuo.guandan.setup import MAX_ROUNDS, Standing
from paizhuo.guandan.state import SEAT_COUNT, get_partner
from paizhuo.guandan.tribute import is_payer
from paizhuo.records.fields import get_seat, parse_round_number
from paizhuo.records.guandan.codes import CARD_CODES, FACES, LEVELS, PAID, RANKS_BY_FACE, REFUSED, RETURNED, STARTED
from paizhuo.records.guandan.events import GroupedEvents, list_decision_indexes
from paizhuo.records.guandan.kernels import FINISHERS, MATCH_WINNER, NEXT_FAILURES, NEXT_LEVELS
from paizhuo.records.record import Round
from paizhuo.records.replay_kernel import CARDS, SEAT
from paizhuo.records.schema import Name, PlayerResult, RecordError, Sample, create_decoder, decode_event_data


class _Start(Struct, gc=False):
    bankeruid: Name
    newround: bool | None = None


class _Team(Struct, gc=False):
    level: int
    toptimes: Annotated[int, Meta(ge=0, lt=MAX_ROUNDS)] | None = None
    """The number of rounds that the team has hosted at A, this one included."""


class _Teams(Struct, gc=False):
    hostteam: _Team
    guestteam: _Team


_START_DECODER, _TEAMS_DECODER = create_decoder(_Start), create_decoder(_Teams)


def determine_standing(
    sample: Sample,
    events: GroupedEvents,
    seats: Mapping[str, int],
    outcomes: list[PlayerResult],
    previous_round: Round | None,
    rules: int,
) -> Standing:
    """Return the standing, after checking every field of `sample` that states it."""
    leader = events.decisions[SEAT] if events.decisions else 0
    start_index = events.unique_indexes.get(STARTED)
    start = None if start_index is None else decode_event_data(sample.events[start_index], start_index, _START_DECODER)
    banker = None if start is None else get_seat(seats, start.bankeruid, start_index, "bankeruid")
    statements, ace_round_counts = _parse_stated_levels(sample, events)
    number = min(parse_round_number(sample.sample_id) or 1, MAX_ROUNDS - 1)
    if previous_round is not None:
        state = previous_round.state
        _check_continuation(previous_round, seats, banker, start_index)
        order = tuple(state[FINISHERS : FINISHERS + SEAT_COUNT])
        host, levels = slots.get_team(state, order[0]), (state[NEXT_LEVELS], state[NEXT_LEVELS + 1])
        failures = (state[NEXT_FAILURES], state[NEXT_FAILURES + 1])
    else:
        if not statements and number > 1:
            raise RecordError("the round states no level, and the round before it is not available")
        stated = events.unique_indexes.get(LEVELS)
        stating_seat = None if stated is None else get_seat(seats, sample.events[stated].uid, stated)
        host = int(not outcomes[0].is_banker) if stating_seat is None else stating_seat % 2
        hosts, guests = _faces_to_ranks(*statements[0]) if statements else (0, 0)
        levels = (guests, hosts) if host else (hosts, guests)
        failed = max(0, ace_round_counts[0] - (hosts == ACE))
        failures = (ace_round_counts[1], failed) if host else (failed, ace_round_counts[1])
        leader = leader if banker is None or not events.deals else banker
        order = (
            _infer_previous_order(events, stating_seat if banker is None else banker, leader, host)
            if events.deals
            else ()
        )
        if not order and start and start.newround is False and events.deals and not has_option(rules, NO_TRIBUTE):
            raise RecordError("the round follows another, but has neither tribute nor its refusal", start_index)
    expected = FACES[levels[host]], FACES[levels[1 - host]]
    for faces, event_index in statements:
        if faces != expected:
            source = "the round before gives" if previous_round else "the round also states"
            stated_text, expected_text = (
                " and ".join(map(format_level, _faces_to_ranks(pair, event_index))) for pair in (faces, expected)
            )
            raise RecordError(
                f"the levels of host and guest are stated as {stated_text}, but {source} {expected_text}", event_index
            )
    if order and not events.deals and leader != order[0] and not has_option(rules, NO_TRIBUTE):
        _check_payer_leads(sample, order, leader)
        order = ()  # without the deal, the hands are known only as the tribute left them
    return Standing(number, host, levels, failures, order, leader)


def _parse_stated_levels(
    sample: Sample, events: GroupedEvents
) -> tuple[list[tuple[tuple[int, int], int | None]], tuple[int, int]]:
    """Return each statement of the host's and guest's levels with its event index, and their rounds hosted at A."""
    statements: list[tuple[tuple[int, int], int | None]] = []
    ace_round_counts = (0, 0)
    if (number := events.unique_indexes.get(LEVELS)) is not None:
        event = sample.events[number]
        if event.tiles:
            try:
                statements.append((msgspec.convert(event.tiles, tuple[int, int], strict=False), number))
            except msgspec.ValidationError:
                raise RecordError("its tiles are not the levels of host and guest", number) from None
        else:
            teams = decode_event_data(event, number, _TEAMS_DECODER)
            statements.append(((teams.hostteam.level, teams.guestteam.level), number))
            ace_round_counts = teams.hostteam.toptimes or 0, teams.guestteam.toptimes or 0
    if sample.host_team_level is not None and sample.opposite_team_level is not None:
        statements.append(((sample.host_team_level, sample.opposite_team_level), None))
    return statements, ace_round_counts


def _faces_to_ranks(faces: tuple[int, int], event_index: int | None) -> list[int]:
    for face in faces:
        if face not in RANKS_BY_FACE:
            raise RecordError(f"unknown level {face}: a level is 2 to 13, or 1 for A", event_index)
    return [RANKS_BY_FACE[face] for face in faces]


def _check_continuation(
    previous_round: Round, seats: Mapping[str, int], banker: int | None, start_index: int | None
) -> None:
    if previous_round.state[MATCH_WINNER] != NO_SEAT:
        raise RecordError("the match was over after the round before")
    if tuple(seats) != previous_round.players:
        raise RecordError(
            f"the players sit as {' '.join(seats)}, but as {' '.join(previous_round.players)} in the round before"
        )
    first = previous_round.state[FINISHERS]
    if banker not in (None, first):
        raise RecordError(f"bankeruid is not {previous_round.players[first]}, who won the round before", start_index)


def _infer_previous_order(events: GroupedEvents, first: int | None, leader: int, host: int) -> tuple[int, ...]:
    """Return a finishing order that implies the round's tribute or refusal, when the previous round is unavailable."""
    payers = [transfer_event.seat for transfer_event in events.transfers if transfer_event.kind == PAID]
    if not payers and REFUSED not in events.unique_indexes:
        return ()
    if first is None:
        first = next(
            (transfer_event.seat for transfer_event in events.transfers if transfer_event.kind == RETURNED), leader
        )
    if first % 2 != host or first in payers:
        raise RecordError("the tribute does not fit the winner of the round before", events.unique_indexes.get(STARTED))
    partner, rivals = get_partner(first), ((first + 1) % SEAT_COUNT, (first + 3) % SEAT_COUNT)
    refuses_alone = any(
        deal.seat == partner and deal.step[CARDS:].count(CARD_CODES["大王"]) == 2 for deal in events.deals
    )
    if payers == [partner] or (not payers and refuses_alone):
        return first, *rivals, partner
    if len(payers) == 1:
        return first, get_partner(payers[0]), partner, payers[0]
    return first, partner, *rivals


def _check_payer_leads(sample: Sample, order: Sequence[int], leader: int) -> None:
    state = [0] * slots.STATE_SIZE
    for finish_position, seat in enumerate(order, 1):
        state[slots.PREVIOUS_FINISH_POSITIONS + seat] = finish_position
    if not is_payer(state, leader):
        first_decision = next(iter(list_decision_indexes(sample.events)), None)
        raise RecordError("the leader neither won the round before nor owed tribute for it", first_decision)
