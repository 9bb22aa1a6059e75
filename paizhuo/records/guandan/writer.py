"""Finished GuanDan rounds as KSCB samples."""

import itertools
from collections.abc import Iterable, Sequence
from typing import Any

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Turn
from paizhuo.core.state import NO_SEAT
from paizhuo.guandan.moves import get_move_wild_count
from paizhuo.guandan.notation import parse_level
from paizhuo.guandan.options import NO_TRIBUTE, has_option
from paizhuo.guandan.state import SEAT_COUNT
from paizhuo.records.fields import format_uid, serialize_game_rule, serialize_players
from paizhuo.records.guandan import codes
from paizhuo.records.guandan.codes import CARD_CODES, FACES, PAID, PATTERNS, RETURNED, TRANSFER_TYPES
from paizhuo.records.schema import COMPLETE

_PATTERN_NUMBERS = {kind: number for number, kind in PATTERNS.items()}
_TRANSFER_EVENTS = {"tribute": PAID, "return": RETURNED}
_OPTIONS = {"double": 0, "ending": 1, "level_up": 1, "mode": 1}
_SYSTEM_UID = "A5"  # the uid of an event that belongs to no player


def serialize_games(games: Sequence[Game], match_id: str) -> list[dict[str, Any]]:
    rounds = [game.facts() for game in games]
    for number, (before, after) in enumerate(itertools.pairwise(rounds), 2):
        follows = (before["order"], before["next_levels"]) == (after["previous"], after["levels"])
        if not follows or before["match_winner"] != NO_SEAT:
            raise PaizhuoError(f"round {number} does not follow from the round before it", "not_a_match")
    return [{"match_id": match_id, **_build_sample(game, facts)} for game, facts in zip(games, rounds)]


def _build_sample(game: Game, facts: dict[str, Any]) -> dict[str, Any]:
    host = facts["host"]
    levels = [FACES[parse_level(facts["levels"][team])] for team in (host, 1 - host)]
    decisions = game.history[len(facts["transfers"]) :]
    tribute = {} if has_option(game.rules_code(game.rules), NO_TRIBUTE) else {"tribute": 1}
    return {
        "players": serialize_players(game),
        "game_rule": serialize_game_rule(game, {"extra": {**_OPTIONS, **tribute}}),
        "host_team_level": levels[0],
        "opposite_team_level": levels[1],
        "events": [
            *_build_start_events(facts, levels, decisions[0].seat),
            *_build_deal_events(game, facts, decisions),
            *_build_tribute_events(facts),
            *map(_build_decision_event, decisions),
        ],
        "result": _build_result(game, facts),
    }


def _build_start_events(facts: dict[str, Any], levels: list[int], leader: int) -> list[dict[str, Any]]:
    host, previous = facts["host"], facts["previous"]
    banker = previous[0] if previous else leader
    teams = {
        "hostteam": {"level": levels[0], "toptimes": facts["failures"][host] + (facts["level"] == "A")},
        "guestteam": {"level": levels[1], "toptimes": facts["failures"][1 - host]},
    }
    return [
        {
            "event_id": codes.STARTED,
            "uid": _SYSTEM_UID,
            "data": {"bankeruid": format_uid(banker), "newround": not previous},
        },
        {"event_id": codes.LEVELS, "uid": format_uid(banker if banker % 2 == host else host), "data": teams},
    ]


def _build_deal_events(game: Game, facts: dict[str, Any], decisions: Sequence[Turn]) -> list[dict[str, Any]]:
    """Return the deal events: the hands before the tribute, reconstructed from the end of the round."""
    hands = [list(hand) for hand in game.hands]
    for turn in decisions:
        hands[turn.seat] += turn.cards
    for transfer in reversed(facts["transfers"]):
        hands[transfer["to"]].remove(transfer["card"])
        hands[transfer["from"]].append(transfer["card"])
    return [
        {"event_id": codes.DEALT, "uid": format_uid(seat), "tiles": sorted(_encode_cards(hands[seat]))}
        for seat in range(SEAT_COUNT)
    ]


def _build_tribute_events(facts: dict[str, Any]) -> list[dict[str, Any]]:
    if facts["refused"]:
        return [{"event_id": codes.REFUSED, "uid": _SYSTEM_UID}]
    events, transfer_data = [], []
    for transfer in facts["transfers"]:
        kind, giver, tile = (
            _TRANSFER_EVENTS[transfer["kind"]],
            format_uid(transfer["from"]),
            CARD_CODES[transfer["card"]],
        )
        events.append({"event_id": kind, "uid": giver, "tiles": [tile]})
        transfer_data.append(
            {"from": giver, "uid": format_uid(transfer["to"]), "tile": tile, "type": TRANSFER_TYPES[kind]}
        )
    return [*events, {"event_id": codes.TRANSFERS, "uid": _SYSTEM_UID, "data": transfer_data}] if events else []


def _build_decision_event(turn: Turn) -> dict[str, Any]:
    seat, move, cards = turn
    if not cards:
        return {"event_id": codes.PASSED, "uid": format_uid(seat)}
    pattern = _PATTERN_NUMBERS.get(move.kind, _PATTERN_NUMBERS["bomb"])
    event = {
        "event_id": codes.PLAYED,
        "uid": format_uid(seat),
        "tiles": _encode_cards(cards),
        "pattern": pattern,
        "fan": 1,
    }
    if (
        get_move_wild_count(move.code) and len(cards) > 4
    ):  # the format has no way to say that the reading is not the highest
        event["paizhuo_key"] = move.key
    return event


def _build_result(game: Game, facts: dict[str, Any]) -> dict[str, Any]:
    promotion = facts["promotion"]
    is_capped_at_ace = promotion == 1 and facts["levels"][facts["winner"] % 2] == "A"
    outcomes = [
        {
            "uid": format_uid(seat),
            "is_banker": seat % 2 == facts["host"],
            "win_index": facts["order"].index(seat) + 1,
            "hand": _encode_cards(hand) or None,
        }
        for seat, hand in enumerate(game.hands)
    ]
    return {
        "result_type": COMPLETE,
        "win_type": SEAT_COUNT - promotion,
        "levelup": 0 if is_capped_at_ace else promotion,
        "score": promotion,
        **({} if facts["match_winner"] == NO_SEAT else {"pass_ending": True}),
        "players": outcomes,
    }


def _encode_cards(cards: Iterable[str]) -> list[int]:
    return [CARD_CODES[card] for card in cards]
