"""Replays a GuanDan round, and checks each stated field against the replay."""

from collections.abc import Sequence
from functools import partial

from msgspec import Struct, field

from paizhuo.core.state import NO_SEAT
from paizhuo.guandan import Game
from paizhuo.guandan import state as slots
from paizhuo.guandan.cards import ACE
from paizhuo.guandan.moves import TRIBUTE, get_kind
from paizhuo.guandan.setup import Standing
from paizhuo.guandan.state import HAND_SIZE, SEAT_COUNT
from paizhuo.records.fields import create_mismatch_error, parse_result, parse_rule_set, parse_seats
from paizhuo.records.guandan.codes import PAID, REFUSED, STARTED, TRANSFER_TYPES, TRANSFERS
from paizhuo.records.guandan.events import GroupedEvents, OpeningEvent, group_events, list_decision_indexes
from paizhuo.records.guandan.kernels import FINISHERS, GIVEN_CARDS, MATCH_WINNER, PROMOTION, RECEIVERS
from paizhuo.records.guandan.opening import determine_standing
from paizhuo.records.record import Round
from paizhuo.records.replay_input import ReplayInput
from paizhuo.records.replay_kernel import LEFTOVER
from paizhuo.records.replayer import Replayer, encode_step
from paizhuo.records.schema import Name, PlayerResult, RecordError, Result, Sample, create_decoder, decode_event_data

_SUPPORTED_OPTIONS = (
    ("mode", 1, "another way to play"),
    ("level_up", 1, "another way to rise in level"),
    ("tribute", 1, "another rule of tribute"),
    ("ending", 1, "another way to end the match"),
    ("double", 0, "doubling"),
)
_SIZES, _NO_ORDER = [HAND_SIZE] * SEAT_COUNT, (NO_SEAT,) * SEAT_COUNT


class _Transfer(Struct, gc=False):
    giver: Name = field(name="from")
    uid: Name
    tile: int
    type: int


_TRANSFERS_DECODER = create_decoder(list[_Transfer])


def replay_sample(sample: Sample, previous: Round | None, replayer: Replayer) -> Round:
    rules, rules_code = parse_rule_set(sample.game_rule, Game, "standard", _SUPPORTED_OPTIONS)
    seats = parse_seats(sample, SEAT_COUNT)
    result, outcomes = parse_result(sample, seats)
    events = group_events(sample.events, seats)
    deals = events.deals
    if deals and sorted([deal.seat for deal in deals]) != [0, 1, 2, 3]:
        raise RecordError("the deal does not give each player one hand", deals[-1].event_index)
    standing = determine_standing(sample, events, seats, outcomes, previous, rules_code)
    _, host, levels, failures, order, leader = standing
    transfers = _sort_transfers(events.transfers, order) if deals else []
    encoded_steps = [
        *[opening_event.step for opening_event in deals + transfers],
        events.decisions,
        *[encode_step(LEFTOVER, seat, outcome.hand or (), None) for seat, outcome in enumerate(outcomes)],
    ]
    setup_values = [*_SIZES, rules_code, host, levels[host], levels[1 - host], *failures, leader, *(order or _NO_ORDER)]
    replay_input = ReplayInput(
        b"".join(encoded_steps), setup_values, partial(_create_game, rules, standing), host, len(transfers)
    )

    def list_event_indexes() -> list[int | None]:
        return [
            *(opening_event.event_index for opening_event in deals + transfers),
            *list_decision_indexes(sample.events),
            *[None] * SEAT_COUNT,
        ]

    replayed_round = replayer.replay_round(sample, tuple(seats), replay_input, list_event_indexes)
    if deals:
        _check_tribute(sample, events, transfers, replayed_round)
    _check_finish_positions(sample, outcomes, replayed_round)
    _check_result(result, replayed_round, STARTED in events.unique_indexes)
    return replayed_round


def _sort_transfers(transfers: list[OpeningEvent], order: Sequence[int]) -> list[OpeningEvent]:
    """Sort `transfers` in turn order from the winner. They are simultaneous, so the recorded order is arbitrary."""
    if len(transfers) < 2 or not order:
        return transfers
    return sorted(
        transfers, key=lambda transfer_event: (transfer_event.kind, (transfer_event.seat - order[0]) % SEAT_COUNT)
    )


def _check_tribute(sample: Sample, events: GroupedEvents, transfers: list[OpeningEvent], replayed_round: Round) -> None:
    state, players = replayed_round.state, replayed_round.players
    if state[slots.TRIBUTE_REFUSED] and REFUSED not in events.unique_indexes:
        raise RecordError("the payers hold both big jokers, but no event records that they refused the tribute")
    if REFUSED in events.unique_indexes and not state[slots.TRIBUTE_REFUSED]:
        raise RecordError("the tribute is refused, but no payers hold both big jokers", events.unique_indexes[REFUSED])
    for transfer_event, move in zip(transfers, replayed_round.moves):
        if (transfer_event.kind == PAID) != (get_kind(move) == TRIBUTE):
            raise RecordError(
                f"{players[transfer_event.seat]}'s gift is a {Game.move_of(move).kind}, not as recorded",
                transfer_event.event_index,
            )
    if (number := events.unique_indexes.get(TRANSFERS)) is not None:
        stated_transfers = decode_event_data(sample.events[number], number, _TRANSFERS_DECODER)
        stated = [(transfer.giver, transfer.uid, transfer.tile, transfer.type) for transfer in stated_transfers]
        replayed_transfers = [
            (players[seat], players[state[RECEIVERS + seat]], state[GIVEN_CARDS + seat], TRANSFER_TYPES[kind])
            for kind, seat, _, _ in transfers
        ]
        if sorted(stated) != sorted(replayed_transfers):
            raise create_mismatch_error(
                "the list of transfers (from, uid, tile, type)", stated[: 2 * SEAT_COUNT], replayed_transfers, number
            )


def _check_finish_positions(sample: Sample, outcomes: list[PlayerResult], replayed_round: Round) -> None:
    state = replayed_round.state
    finish_positions: list[int | None] = list(state[slots.FINISH_POSITIONS : slots.FINISH_POSITIONS + SEAT_COUNT])
    stated = [outcome.win_index for outcome in outcomes]
    if sample.host_team_level is None:  # the older layout gives last place no number
        stated = [SEAT_COUNT if finish_position == 0 else finish_position for finish_position in stated]
    if stated != finish_positions:
        third, last = state[FINISHERS + 2], state[FINISHERS + 3]
        if (
            state[slots.HAND_SIZES + third] == state[slots.HAND_SIZES + last] and stated[third] == SEAT_COUNT
        ):  # a tie goes either way
            finish_positions[third], finish_positions[last] = finish_positions[last], finish_positions[third]
        for outcome, claimed, finish_position in zip(outcomes, stated, finish_positions):
            if claimed != finish_position:
                raise create_mismatch_error(
                    f"the result's win_index of {outcome.uid}", outcome.win_index, finish_position
                )
    for seat, outcome in enumerate(outcomes):
        if outcome.is_banker != (hosts := seat % 2 == state[slots.HOST_TEAM]):
            raise create_mismatch_error(f"the result's is_banker of {outcome.uid}", outcome.is_banker, hosts)


def _check_result(result: Result, replayed_round: Round, requires_pass_ending: bool) -> None:
    state = replayed_round.state
    promotion = state[PROMOTION]
    if result.win_type != SEAT_COUNT - promotion:
        raise create_mismatch_error("the result's win_type", result.win_type, SEAT_COUNT - promotion)
    if result.score not in (None, promotion):
        raise create_mismatch_error("the result's score", result.score, promotion)
    if result.levelup != promotion:
        is_capped_at_ace = promotion == 1 and state[slots.TEAM_LEVELS + slots.get_winning_team(state)] == ACE
        if not (is_capped_at_ace and result.levelup == 0):
            raise create_mismatch_error("the result's levelup", result.levelup, promotion)
    if result.fan not in (None, 1):
        raise create_mismatch_error("the result's fan", result.fan, 1)
    ends = state[MATCH_WINNER] != NO_SEAT
    if bool(result.pass_ending) != ends and (requires_pass_ending or result.pass_ending is not None):
        raise create_mismatch_error("the result's pass_ending", result.pass_ending, ends)


def _create_game(rules: str, standing: Standing, hands: list[list[str]]) -> Game:
    return Game(0, rules, standing=standing.to_json(), deal=[" ".join(hand) for hand in hands])
