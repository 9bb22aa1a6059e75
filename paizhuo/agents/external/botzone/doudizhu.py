"""The messages of Botzone's FightTheLandlord2, built from one seat's view."""

from collections.abc import Iterable
from typing import Any

from paizhuo.agents.external.base import CRASHED, ILLEGAL, Forfeit
from paizhuo.agents.external.botzone.exchange import Exchange, Responses, list_card_names, validate_card_ids
from paizhuo.core.move import View

_CARDS = list_card_names("3 4 5 6 7 8 9 10 J Q K A 2")
_SEAT_COUNT = 3


def list_exchanges(view: View, own_responses: Responses) -> list[Exchange]:
    """Return the seat's requests in this deal. Seats are renumbered so that the first to act is 0."""
    facts = view.facts
    if {"rob", "double", "wild"} & set(view.rules.replace("=", "+").split("+")):
        raise Forfeit("a Botzone bot does not know the options rob, double and wild", CRASHED)
    turns = view.history[_SEAT_COUNT * facts["redeals"] :]
    first_seat = turns[0].seat if turns else view.seat
    bids = [turn.move.key for turn in turns if turn.move.kind == "bid"]
    played_cards = [card for turn in turns if turn.seat == view.seat for card in turn.cards]
    own = _encode_cards(card for card in (*view.hand, *played_cards) if card not in facts["kitty"])
    introduction = {
        "own": own,
        "publiccard": _encode_cards(facts["kitty"]),
        "landlord": (facts["landlord"] - first_seat) % _SEAT_COUNT,
        "pos": (view.seat - first_seat) % _SEAT_COUNT,
        "finalbid": facts["stake"],
    }
    exchanges: list[Exchange] = []
    plays: list[list[int]] = [[], []]
    for step, turn in enumerate([*turns, None]):
        is_bid = turn.move.kind == "bid" if turn else view.phase == "bidding"
        response = turn and (turn.move.key if is_bid else _encode_cards(turn.cards))
        if turn is None or turn.seat == view.seat:
            request = {"own": own, "bid": bids[:step]} if is_bid else {"history": plays[-2:], **introduction}
            exchanges.append(Exchange(request, own_responses.get(len(exchanges), response)))
            introduction = introduction if is_bid else {}
        if isinstance(response, list):
            plays.append(response)
    return exchanges


def parse_response(view: View, own_responses: Responses, response: Any) -> str:
    """Return the action for `Game.play`."""
    if view.phase == "bidding":
        if type(response) is not int:
            raise Forfeit(f"the response {str(response)[:60]} is no bid", ILLEGAL)
        return f"bid {response}"
    return " ".join(_CARDS[card_id] for card_id in validate_card_ids(response, _encode_cards(view.hand))) or "pass"


def _encode_cards(cards: Iterable[str]) -> list[int]:
    return sorted(map(_CARDS.index, cards))
