"""The messages of Botzone's GuanDan, built from one seat's view."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

from paizhuo import guandan
from paizhuo.agents.external.base import ILLEGAL, Forfeit
from paizhuo.agents.external.botzone.exchange import Exchange, Responses, list_card_names, validate_card_ids
from paizhuo.core.cards import CARD_RANKS, RANK_NAMES
from paizhuo.core.move import Move, Turn, View
from paizhuo.guandan import notation

_CARDS = 2 * list_card_names("A 2 3 4 5 6 7 8 9 10 J Q K")
_SEAT_COUNT, _HISTORY_LENGTH = 4, 4
_PLAYED, _UNKNOWN = -1, -2  # in place of a card's holder


def list_exchanges(view: View, own_responses: Responses) -> list[Exchange]:
    return _Round(view, own_responses).exchanges


def parse_response(view: View, own_responses: Responses, response: Any) -> str:
    """Return the action for `Game.play`, in the reading that the bot claims."""
    holders = _Round(view, own_responses).holders
    own_ids = [card_id for card_id, seat in enumerate(holders) if seat == view.seat]
    if view.phase == "tribute":
        return " ".join(_CARDS[card_id] for card_id in validate_card_ids(response, own_ids))
    if response in ([], [[], []]):
        return "pass"
    if not (isinstance(response, list) and len(response) == 2 and isinstance(response[1], list)):
        raise Forfeit(f"the response {str(response)[:60]} is no pair of cards and claim", ILLEGAL)
    cards = [_CARDS[card_id] for card_id in validate_card_ids(response[0], own_ids)]
    claim = [_CARDS[validate_card_ids([card_id], range(len(_CARDS)))[0]] for card_id in response[1]]
    claimed_ranks, is_one_suit = Counter(map(CARD_RANKS.get, claim)), len({card[0] for card in claim}) == 1
    moves = [
        move
        for move in guandan.readings(cards, view.facts["level"], view.rules)
        if Counter(map(CARD_RANKS.get, _build_claim(cards, move, view.facts["wild"]))) == claimed_ranks
    ]
    if not moves:
        raise Forfeit(f"{' '.join(cards)} make no play as {' '.join(claim)}", ILLEGAL)
    move = min(moves, key=lambda move: (move.kind == "straight_flush") != is_one_suit)
    return " ".join(cards) + notation.format_reading(move.code)


def _build_claim(cards: Sequence[str], move: Move, wild: str) -> list[str]:
    """Return `cards` with each wild replaced by the card that it stands for in `move`."""
    ranks = iter(notation.get_wild_ranks(move.code))
    natural_suit = next((card[0] for card in cards if card != wild), wild[0])
    # In a plain straight, the wild must not complete a flush.
    suit = {"straight_flush": natural_suit, "straight": "♣" if natural_suit == "♠" else "♠"}.get(move.kind, wild[0])
    return [suit + RANK_NAMES[next(ranks, CARD_RANKS[wild])] if card == wild else card for card in cards]


class _Round:
    """Replays a view. A card has two ids, so those of the other seats are assigned as their cards appear."""

    def __init__(self, view: View, own_responses: Responses) -> None:
        self._view, self._own_responses, facts = view, own_responses, view.facts
        self.holders = [_UNKNOWN] * len(_CARDS)
        self.exchanges: list[Exchange] = []
        previous, transfers = facts["previous"], facts["transfers"]
        has_tribute = facts["refused"] or bool(transfers) or view.phase == "tribute"
        self._payers = [seat for seat in previous[:1:-1] if (seat - previous[-1]) % 2 == 0] if has_tribute else []
        self._receivers = [(previous[0] + 2 * index) % _SEAT_COUNT for index in range(len(self._payers))]
        # Without tribute, Botzone's seat 0 leads.
        self._first_seat = 0 if has_tribute else view.history[0].seat if view.history else view.seat
        self._settings = {
            "level": facts["level"][-1],
            "tribute": len(self._payers),
            "first": previous[0] if has_tribute else None,
            "last": previous[-1] if has_tribute else None,
        }
        dealt_cards = Counter(
            [*view.hand, *(card for turn in view.history if turn.seat == view.seat for card in turn.cards)]
        )
        dealt_cards.subtract(transfer["card"] for transfer in transfers if transfer["to"] == view.seat)
        deal = {"deliver": sorted(self._move_cards(dealt_cards.elements(), _UNKNOWN, view.seat)), "stage": "deal"}
        request = {**deal, "your_id": self._get_position(view.seat), "global": self._settings}
        self.exchanges.append(Exchange(request, [], False))
        self._settings = {**self._settings, "tribute_cards": {}, "return_cards": {}, "resist": facts["refused"]}
        self._replay_tribute()
        if view.phase == "playing":
            self._replay_plays(view.history[len(transfers) :])

    def _get_position(self, seat: int) -> int:
        return (seat - self._first_seat) % _SEAT_COUNT

    def _move_cards(
        self, cards: Iterable[str], source: int, target: int, preferred_ids: Sequence[int] = ()
    ) -> list[int]:
        """Return an id for each of `cards`, and record that it passes from the holder `source` to `target`."""
        card_ids = []
        for card in cards:
            copies = (_CARDS.index(card), _CARDS.index(card) + len(_CARDS) // 2)
            card_id = max(
                copies,
                key=lambda copy: (self.holders[copy] == source, copy in preferred_ids, self.holders[copy] == _UNKNOWN),
            )
            self.holders[card_id] = target
            card_ids.append(card_id)
        return card_ids

    def _replay_tribute(self) -> None:
        view, is_refused = self._view, self._view.facts["refused"]
        transfers = {(transfer["kind"], transfer["from"]): transfer for transfer in view.facts["transfers"]}
        for stage, seats in (("tribute", self._payers), ("return", self._receivers)):
            for seat in seats:
                transfer, card_ids = transfers.get((stage, seat)), []
                if transfer:
                    own_ids = self._own_responses.get(len(self.exchanges), ()) if seat == view.seat else ()
                    card_ids = self._move_cards([transfer["card"]], seat, transfer["to"], own_ids)
                if seat == view.seat:
                    self.exchanges.append(
                        Exchange({"stage": stage, "global": self._settings}, card_ids, not is_refused)
                    )
                    if not (transfer or is_refused):
                        return
                if transfer or is_refused:
                    given_cards = {**self._settings[f"{stage}_cards"], str(seat): card_ids[0] if card_ids else -1}
                    self._settings = {**self._settings, f"{stage}_cards": given_cards}

    def _replay_plays(self, turns: Sequence[Turn]) -> None:
        view = self._view
        history: list[Any] = [{} if self._payers else []] * _HISTORY_LENGTH
        sizes, pass_on, remaining_pass_count = [len(_CARDS) // _SEAT_COUNT] * _SEAT_COUNT, -1, 0
        finished_seats: list[int] = []
        for turn in [*turns, None]:
            request = {"history": history[-_HISTORY_LENGTH:], "done": finished_seats[:], "pass_on": pass_on}
            request = {"stage": "play", **request, "global": self._settings}
            if turn is None:
                self.exchanges.append(Exchange(request))
                return
            own_response = self._own_responses.get(len(self.exchanges)) if turn.seat == view.seat else None
            card_ids = self._move_cards(turn.cards, turn.seat, _PLAYED, own_response[0] if own_response else ())
            claim = _build_claim(turn.cards, turn.move, view.facts["wild"]) if turn.cards else []
            claim_ids = [
                card_id if _CARDS[card_id] == card else _CARDS.index(card) for card_id, card in zip(card_ids, claim)
            ]
            response = own_response or [card_ids, claim_ids]
            if turn.seat == view.seat:
                self.exchanges.append(Exchange(request, response))
            history.append({"player": self._get_position(turn.seat), "response": response})
            sizes[turn.seat] -= len(turn.cards)
            # `pass_on` names a seat that has gone out, until its last play is beaten or everyone has passed it.
            if turn.cards and not sizes[turn.seat]:
                finished_seats.append(pass_on := self._get_position(turn.seat))
                remaining_pass_count = _SEAT_COUNT - len(finished_seats)
            elif turn.cards or (remaining_pass_count := remaining_pass_count - 1) <= 0:
                pass_on = -1
