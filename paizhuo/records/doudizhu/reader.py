"""Replays a Dou Dizhu record, and checks each stated field against the replay."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from msgspec import Struct, ValidationError, convert

from paizhuo.core.cards import CARD_RANKS
from paizhuo.core.state import CURRENT_SEAT, OPENING, PHASE, TRICK_OWNER
from paizhuo.doudizhu import Game
from paizhuo.doudizhu import state as slots
from paizhuo.doudizhu.moves import DOUBLING, FREE_BIDS, ROBBING, WILD, is_bomb
from paizhuo.doudizhu.notation import encode_reading
from paizhuo.doudizhu.state import HAND_SIZE, HIGHEST_BID, KITTY_SIZE, SEAT_COUNT
from paizhuo.doudizhu.wilds import FIRST_WILD_RULES
from paizhuo.records.doudizhu.codes import BID, CARDS, DEALT, LANDLORD, PASSED, PLAYED, POINTS_PER_BID
from paizhuo.records.doudizhu.kernels import READING_BYTE_BITS
from paizhuo.records.fields import create_mismatch_error, get_seat, parse_result, parse_rule_set, parse_seats
from paizhuo.records.record import Round
from paizhuo.records.replay_input import ReplayInput
from paizhuo.records.replay_kernel import DEAL, LEFTOVER, PASS_TURN, PLAY
from paizhuo.records.replayer import Replayer, encode_step
from paizhuo.records.schema import PlayerResult, RecordError, Result, Sample, create_decoder, decode_event_data

_SUPPORTED_OPTIONS = (
    ("laizi_count", 0, "wild cards, 癞子", WILD),
    ("rangpai", 0, "conceded cards, 让牌"),
    ("qiang_di_zhu", 0, "calling and robbing in place of bids, 抢地主", ROBBING),
    ("is_double", 0, "doubling", DOUBLING),
    ("jia_bei", 0, "doubling, 加倍"),
    ("dipaifanbei", 0, "a kitty that doubles the stake"),
)
_PHASES = {DEALT: 0, BID: 1, LANDLORD: 2, PLAYED: 3, PASSED: 3}
_PHASE_NAMES = ("a deal", "a bid", "the naming of the landlord", "a play or pass")


class _Data(Struct, gc=False):
    handcards: list[int] | None = None
    score: int | None = None
    dipai: list[int] | None = None
    dzscore: int | None = None
    laizicards: list[int] | None = None
    replacecards: list[int] | None = None
    cardlist: list[int] | None = None
    handcardcount: int | None = None
    seatid: int | None = None
    seatindex: int | None = None
    paizhuo_doubled: tuple[bool, bool, bool] | None = None
    paizhuo_reading: tuple[str, int] | None = None


class _Event(NamedTuple):
    event_index: int
    kind: int
    seat: int
    data: _Data


_DATA_DECODER, _NO_DATA = create_decoder(_Data), _Data()


def replay_sample(sample: Sample, previous: Round | None, replayer: Replayer) -> Round:
    rules, rules_code = parse_rule_set(sample.game_rule, Game, "douzero", _SUPPORTED_OPTIONS)
    seats = parse_seats(sample, SEAT_COUNT)
    result, outcomes = parse_result(sample, seats)
    chairs = sorted([player.chair_id for player in sample.players])
    deals, bids, landlord_events, decisions = _group_events(sample, seats, chairs, rules_code)
    landlord = get_seat(seats, sample.banker, field="banker")
    bid_state, bid_moves = _replay_bids(bids, list(seats), rules_code)
    stake = _determine_stake(bids, bid_state, landlord_events, landlord, list(seats))
    wild, doubled = _parse_house_facts(landlord_events, rules_code)
    if wild:
        rules_code = Game.rules_code(f"{rules}+wild={wild}") if rules_code < FIRST_WILD_RULES else rules_code
    if not rules_code & (FREE_BIDS | ROBBING):
        _check_bids_rise(bids, rules)
    kitty = (landlord_events[0].data.dipai or []) if landlord_events else []
    if (any(doubled) or stake > HIGHEST_BID) and not (bids and kitty):
        raise RecordError("a doubled or robbed deal needs its bids and its dipai")
    if deals and not kitty:
        kitty = sorted(CARDS.keys() - {card for deal in deals for card in deal.data.handcards or ()})[:KITTY_SIZE]

    event_indexes: list[int | None] = [deal.event_index for deal in deals]
    encoded_steps = [encode_step(DEAL, deal.seat, deal.data.handcards or (), deal.event_index) for deal in deals]
    if deals:
        event_indexes.append(landlord_events[0].event_index if landlord_events else None)
        encoded_steps.append(encode_step(DEAL, landlord, kitty, event_indexes[-1]))
    for event_index, kind, seat, data in decisions:
        encoded_steps.append(
            encode_step(
                PLAY, seat, data.cardlist or (), event_index, *(_split_reading(data, event_index) if wild else ())
            )
            if kind == PLAYED
            else encode_step(PASS_TURN, seat, (), event_index)
        )
        event_indexes.append(event_index)
    encoded_steps += [encode_step(LEFTOVER, seat, outcome.hand or (), None) for seat, outcome in enumerate(outcomes)]
    event_indexes += [None] * SEAT_COUNT

    sizes = [HAND_SIZE + KITTY_SIZE * (seat == landlord) for seat in range(SEAT_COUNT)]
    create_game = partial(
        _create_game, rules, stake, kitty, [(bid.seat, bid.data.score or 0) for bid in bids], wild, doubled
    )
    setup_values = [*sizes, rules_code, landlord, stake, doubled[0] | doubled[1] << 1 | doubled[2] << 2]
    final_bids = bid_state[slots.BIDS : slots.BIDS + SEAT_COUNT] if kitty else [slots.NO_BID] * SEAT_COUNT
    setup_values += [*final_bids, *([code * (code in CARDS) for code in kitty] or [0] * KITTY_SIZE)]
    for seat in ((landlord + step) % SEAT_COUNT for step in (1, 2, 0) if bids and rules_code & DOUBLING):
        bid_moves.append((seat, slots.encode_stake_choice(slots.DOUBLE, doubled[seat])))
    replay_input = ReplayInput(b"".join(encoded_steps), setup_values, create_game, landlord, 0, bid_moves, kitty)
    replayed_round = replayer.replay_round(sample, tuple(seats), replay_input, lambda: event_indexes)
    if (
        kitty
        and not deals
        and not {CARDS.get(card) for card in kitty} <= {*replayed_round.reconstruct_hands()[landlord]}
    ):
        raise RecordError("dipai has a card that the landlord never held", landlord_events[0].event_index)
    bombs = _check_plays(sample, decisions, replayed_round, sizes)
    _check_result(result, outcomes, replayed_round, bombs, chairs)
    return replayed_round


def _group_events(sample: Sample, seats: dict[str, int], chairs: list[int], rules_code: int) -> list[list[_Event]]:
    """Return the deal, bid, landlord and decision events. A deal on which every player bid 0 is dropped."""
    phase_events: list[list[_Event]] = [[] for _ in _PHASE_NAMES]
    current_phase = 0
    for event_index, event in enumerate(sample.events):
        phase = _PHASES.get(event.event_id)
        if phase is None:
            continue
        seat = get_seat(seats, event.uid, event_index)
        data = _NO_DATA if bytes(event.data) == b"null" else decode_event_data(event, event_index, _DATA_DECODER)
        if (data.laizicards and not rules_code & WILD) or data.replacecards:
            raise RecordError("unsupported variant: the game has wild cards (癞子)", event_index)
        for chair in (data.seatid, data.seatindex):
            if chair is not None and chair != chairs[seat]:
                raise RecordError(f"it names chair {chair}, but {event.uid} sits in chair {chairs[seat]}", event_index)
        if current_phase == 1 and phase <= 1 and [bid.data.score for bid in phase_events[1]] == [0] * SEAT_COUNT:
            _replay_bids(phase_events[1], list(seats), rules_code)
            phase_events[0], phase_events[1], current_phase = [], [], 0
        if phase < current_phase or (phase == 2 and phase_events[2]):
            raise RecordError(f"{_PHASE_NAMES[phase]} comes after {_PHASE_NAMES[current_phase]}", event_index)
        if event.event_id == DEALT and len(data.handcards or ()) != HAND_SIZE:
            raise RecordError(f"{event.uid} is dealt {len(data.handcards or ())} cards, not {HAND_SIZE}", event_index)
        current_phase = phase
        phase_events[phase].append(_Event(event_index, event.event_id, seat, data))
    if phase_events[0] and sorted([deal.seat for deal in phase_events[0]]) != list(range(SEAT_COUNT)):
        raise RecordError("the deal does not give each player one hand", phase_events[0][-1].event_index)
    return phase_events


def _parse_house_facts(landlord_events: Sequence[_Event], rules_code: int) -> tuple[str | None, Sequence[bool]]:
    """Return the wild rank, and whether each seat doubled."""
    event_index, _, _, data = landlord_events[0] if landlord_events else (None, 0, 0, _NO_DATA)
    doubled = (rules_code & DOUBLING and data.paizhuo_doubled) or (False,) * SEAT_COUNT
    if not rules_code & WILD:
        return None, doubled
    ranks = {CARD_RANKS.get(CARDS.get(code, "")) for code in data.laizicards or ()}
    if len(ranks) != 1 or ranks & {None, "B", "R"}:
        raise RecordError("laizicards does not name one wild rank from 3 to 2", event_index)
    return ranks.pop(), doubled


def _split_reading(data: _Data, event_index: int) -> tuple[int, int]:
    """Return the pattern and the key of a play's step. They are 0 if it states no reading."""
    if data.paizhuo_reading is None:
        return 0, 0
    reading = encode_reading(*data.paizhuo_reading, len(data.cardlist or ()))
    if reading is None:
        raise RecordError("paizhuo_reading is not a kind of play and its deciding rank", event_index)
    return divmod(reading, 1 << READING_BYTE_BITS)


def _replay_bids(
    bids: Sequence[_Event], players: Sequence[str], rules_code: int
) -> tuple[list[int], list[tuple[int, int]]]:
    """Return the state after `bids`, with no cards dealt and no doubling, and each bid's seat and move code."""
    state, is_robbing = [0] * slots.STATE_SIZE, bool(rules_code & ROBBING)
    state[slots.RULES], highest_bid = rules_code & ROBBING, 1 if is_robbing else HIGHEST_BID
    slots.reset_state(state, 0, 0, 0, 0, bids[0].seat if bids else 0)
    is_redeal, moves = False, []
    for event_index, _, seat, data in bids:
        if state[PHASE] != OPENING or is_redeal:
            raise RecordError(f"{players[seat]} bids after the bidding is over", event_index)
        if seat != state[CURRENT_SEAT]:
            raise RecordError(
                f"{players[seat]} bids out of turn: it is {players[state[CURRENT_SEAT]]}'s turn", event_index
            )
        if data.score is None or not 0 <= data.score <= highest_bid:
            raise RecordError(f"the bid is {data.score}, not 0 to {highest_bid}", event_index)
        kind = is_robbing * (slots.ROB if state[slots.STAKE] else slots.CALL)
        moves.append((seat, slots.encode_stake_choice(kind, data.score)))
        is_redeal = slots.record_bid(state, moves[-1][1])
    return state, moves


def _check_bids_rise(bids: Sequence[_Event], rules: str) -> None:
    standing_bid = 0
    for bid in bids:
        if amount := bid.data.score:
            if amount <= standing_bid:
                raise RecordError(
                    f"the bid is {amount}, but `{rules}` requires more than {standing_bid}", bid.event_index
                )
            standing_bid = amount


def _determine_stake(
    bids: Sequence[_Event], state: list[int], landlord_events: Sequence[_Event], landlord: int, players: Sequence[str]
) -> int:
    """Return the landlord's bid, or 1 if the record does not state it. `state` follows `bids`."""
    stakes: Sequence[int] = range(1, HIGHEST_BID + 1)
    if bids:
        if state[PHASE] == OPENING:
            raise RecordError("the bidding stops before there is a landlord", bids[-1].event_index)
        if state[slots.LANDLORD] != landlord:
            raise create_mismatch_error("banker", players[landlord], players[state[slots.LANDLORD]])
        stakes = [state[slots.STAKE]]
    for event_index, _, seat, data in landlord_events:
        if seat != landlord:
            raise RecordError(
                f"it names {players[seat]} as the landlord, but the banker is {players[landlord]}", event_index
            )
        if data.dipai and (len(data.dipai), len(set(data.dipai))) != (KITTY_SIZE, KITTY_SIZE):
            raise RecordError(f"dipai is not {KITTY_SIZE} different cards", event_index)
        if data.dzscore is not None:
            if data.dzscore not in [POINTS_PER_BID * stake for stake in stakes]:
                raise RecordError(
                    f"dzscore is {data.dzscore}, not {POINTS_PER_BID} times the landlord's bid", event_index
                )
            return data.dzscore // POINTS_PER_BID
    return stakes[0]


def _check_plays(sample: Sample, decisions: Sequence[_Event], replayed_round: Round, sizes: Sequence[int]) -> list[int]:
    """Check the running counts on each play, and return each seat's number of bombs."""
    hand_sizes, bombs = list(sizes), [0] * SEAT_COUNT
    for (event_index, kind, seat, data), move in zip(decisions, replayed_round.moves):
        if kind == PLAYED:
            hand_sizes[seat] -= len(data.cardlist or ())
            bombs[seat] += is_bomb(move)
            if data.handcardcount not in (None, hand_sizes[seat]):
                raise create_mismatch_error("handcardcount", data.handcardcount, hand_sizes[seat], event_index)
            springs = (False,) if hand_sizes[seat] else _list_valid_spring_flags(replayed_round)
            stated = _parse_multiplier(sample.events[event_index].bei_shu, event_index)
            if stated is not None and stated not in [1 << sum(bombs) + spring for spring in springs]:
                raise create_mismatch_error("bei_shu", stated, 1 << sum(bombs) + springs[0], event_index)
    return bombs


def _parse_multiplier(stated: object, event_index: int) -> int | None:
    try:
        return None if stated is None else convert(stated, int, strict=False)
    except ValidationError as error:
        raise RecordError(f"its bei_shu cannot be read: {error}", event_index) from None


def _list_valid_spring_flags(replayed_round: Round) -> tuple[bool, ...]:
    """Return the valid values of `is_spring`. How the dataset marks an anti-spring is unknown."""
    return (True, False) if slots.is_anti_spring(replayed_round.state) else (slots.is_spring(replayed_round.state),)


def _check_result(
    result: Result, outcomes: list[PlayerResult], replayed_round: Round, bombs: list[int], chairs: list[int]
) -> None:
    if result.bomb_count != replayed_round.state[slots.BOMB_COUNT]:
        raise create_mismatch_error(
            "the result's bomb_count", result.bomb_count, replayed_round.state[slots.BOMB_COUNT]
        )
    if result.is_spring not in _list_valid_spring_flags(replayed_round):
        raise create_mismatch_error(
            "the result's is_spring", result.is_spring, _list_valid_spring_flags(replayed_round)[0]
        )
    for seat, outcome in enumerate(outcomes):
        if outcome.is_winner != (seat == replayed_round.state[TRICK_OWNER]):
            raise create_mismatch_error(
                f"the result's is_winner of {outcome.uid}", outcome.is_winner, seat == replayed_round.state[TRICK_OWNER]
            )
        if outcome.bomb_count != bombs[seat]:
            raise create_mismatch_error(f"the result's bomb_count of {outcome.uid}", outcome.bomb_count, bombs[seat])
        if outcome.chair_id not in (None, chairs[seat]):
            raise create_mismatch_error(f"the result's chair_id of {outcome.uid}", outcome.chair_id, chairs[seat])


def _create_game(
    rules: str,
    stake: int,
    codes: list[int],
    bids: list[tuple[int, int]],
    wild: str | None,
    doubled: Sequence[bool],
    hands: list[list[str]],
) -> Game:
    """Without the kitty, the hands that were bid on are unknown, and the game starts after the bidding."""
    kitty, wild = [CARDS[code] for code in codes], None if "=" in rules else wild
    if not (bids and kitty):
        return Game.from_deal(hands, kitty, rules, bid=stake, wild=wild)
    dealt = [[card for card in hand if card not in kitty] for hand in hands]
    game = Game.from_deal(dealt, kitty, rules, first_bidder=bids[0][0], wild=wild)
    for _, amount in bids:
        game.bid(amount)
    while game.phase == "bidding":
        game.bid(int(doubled[game.current_player]))
    return game
