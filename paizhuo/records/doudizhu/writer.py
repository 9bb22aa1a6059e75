"""A finished Dou Dizhu game as a KSCB sample."""

from collections.abc import Iterable, Sequence
from typing import Any

from paizhuo.core.game import Game
from paizhuo.core.move import Turn
from paizhuo.core.ranks import SUITS
from paizhuo.doudizhu.moves import is_bomb
from paizhuo.doudizhu.state import KITTY_SIZE, SEAT_COUNT
from paizhuo.doudizhu.wilds import MOVE_WILD_SHIFT
from paizhuo.records.doudizhu.codes import (
    BID,
    CARD_CODES,
    DEALT,
    HOUSE_OPTIONS,
    LANDLORD,
    PASSED,
    PLAYED,
    POINTS_PER_BID,
)
from paizhuo.records.fields import format_uid, serialize_game_rule, serialize_players
from paizhuo.records.schema import COMPLETE

_OPTIONS = {"bu_xi_pai": False, "is_double": False, "laizi_count": 0, "ming_pai": False, "quickplay": False}


def serialize_games(games: Sequence[Game], match_id: str) -> list[dict[str, Any]]:
    [game] = games
    facts, leftovers = game.facts(), game.hands
    history = game.history[SEAT_COUNT * facts["redeals"] :]  # a record is one deal, so redealt ones are dropped
    decisions = [turn for turn in history if turn.move.kind != "bid"]
    hands = [list(hand) for hand in leftovers]
    for turn in decisions:
        hands[turn.seat] += turn.cards
    events = _build_opening_events(facts, hands, history[: len(history) - len(decisions)])
    hand_sizes, bombs = [len(hand) for hand in hands], [0] * SEAT_COUNT
    for seat, move, cards in decisions:
        if not cards:
            events.append(_build_event(PASSED, seat, seatid=seat + 1))
            continue
        hand_sizes[seat] -= len(cards)
        bombs[seat] += is_bomb(move.code)
        play = _build_event(
            PLAYED, seat, seatid=seat + 1, cardlist=_encode_cards(cards), handcardcount=hand_sizes[seat]
        )
        if move.code >> MOVE_WILD_SHIFT:
            play["data"]["paizhuo_reading"] = [move.kind, move.key]
        events.append({**play, "bei_shu": 1 << sum(bombs)})
    spring = facts["spring"] or facts["anti_spring"]
    events[-1]["bei_shu"] <<= spring
    outcomes = [
        {
            **player,
            "bomb_count": bombs[seat],
            "is_winner": seat == facts["winner"],
            "hand": _encode_cards(leftovers[seat]),
        }
        for seat, player in enumerate(serialize_players(game))
    ]
    sample = {
        "players": serialize_players(game),
        "banker": format_uid(facts["landlord"]),
        "dice": [],
        "game_rule": serialize_game_rule(game, _OPTIONS | _list_house_options(game)),
        "max_mj_count": 0,
        "remain_mjs": [],
        "events": events,
        "result": {"result_type": COMPLETE, "bomb_count": facts["bombs"], "is_spring": spring, "players": outcomes},
    }
    return [sample]


def _build_opening_events(
    facts: dict[str, Any], hands: Sequence[Sequence[str]], bids: Sequence[Turn]
) -> list[dict[str, Any]]:
    """Return the events before the first play. Where the kitty is unknown, so are the hands as dealt."""
    kitty, landlord = facts["kitty"], facts["landlord"]
    events = [
        _build_event(DEALT, seat, handcards=sorted(_encode_cards(card for card in hand if card not in kitty)))
        for seat, hand in enumerate(hands)
        if len(kitty) == KITTY_SIZE
    ]
    events += [
        _build_event(BID, bid.seat, score=bid.move.key, seatindex=bid.seat + 1)
        for bid in bids
        if not bid.move.text.endswith("double")
    ]
    details = {"dipai": _encode_cards(kitty), "dzscore": POINTS_PER_BID * facts["stake"], "seatindex": landlord + 1}
    if "wild" in facts:
        details["laizicards"] = _encode_cards(suit + facts["wild"] for suit in SUITS)
    if "doubled" in facts:
        details["paizhuo_doubled"] = facts["doubled"]
    return [*events, _build_event(LANDLORD, landlord, **details)]


def _list_house_options(game: Game) -> dict[str, int]:
    """Return the dataset's flags for the game's house rules, so that no reader takes it for a plain game."""
    rules_code = game.rules_code(game.rules)
    return {name: value for name, (option, value) in HOUSE_OPTIONS.items() if rules_code & option}


def _build_event(kind: int, seat: int, **data: Any) -> dict[str, Any]:
    return {"event_id": kind, "uid": format_uid(seat), "data": data}


def _encode_cards(cards: Iterable[str]) -> list[int]:
    return [CARD_CODES[card] for card in cards]
