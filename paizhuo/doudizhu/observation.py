"""One seat's view of a Dou Dizhu deal that is played elsewhere.

The turns are replayed on some deal that is consistent with them. The view conceals its other hands, so it does not
depend on that choice. Suits have no effect in this game, and only ranks are tracked.
"""

from __future__ import annotations

from collections import Counter
from itertools import islice
from typing import Iterable, Sequence

from paizhuo.core.cards import CARD_RANKS, DECK, RANK_NAMES, Phrase, join_cards, parse_cards, take_from_deck
from paizhuo.core.errors import IllegalMoveError, PaizhuoError, locate_errors, validate_int
from paizhuo.core.observation import Note, Observation, split_turns
from paizhuo.core.state import MOVE_TO_BEAT, NO_SEAT
from paizhuo.doudizhu.game import Game
from paizhuo.doudizhu.queries import list_readings, parse_play_rules, parse_rules_phrase
from paizhuo.doudizhu.state import HAND_SIZE, KITTY_SIZE, SEAT_COUNT


def observe_game(
    hand: str | Iterable[str],
    seat: int,
    *,
    landlord: int | None = None,
    kitty: str | Iterable[str] = "",
    bids: str | Sequence[str | int] = (),
    first_bidder: int = 0,
    plays: str | Sequence[str] = (),
    rules: str = "standard",
) -> Observation:
    """Return the view of `seat`, which was dealt `hand`, after `bids` from `first_bidder` on and then `plays`.

    The landlord's `hand` may include the kitty or not. `landlord` is needed only if the bids are omitted.
    """
    seat = validate_int(seat, "the seat", 0, SEAT_COUNT - 1, "bad_seat")
    hand_ranks, kitty_ranks = _parse_ranks(hand, "the hand"), _parse_ranks(kitty, "the kitty")
    bid_texts, play_texts = split_turns(bids, "bids"), split_turns(plays, "plays")
    if landlord is not None:
        landlord = validate_int(landlord, "the landlord's seat", 0, SEAT_COUNT - 1, "bad_seat")
    elif not bid_texts and _count_cards(hand_ranks) == HAND_SIZE + KITTY_SIZE:
        landlord = seat
    auction = _replay_bids(Game.from_deal(Game(0).hands, rules=rules, first_bidder=first_bidder), bid_texts)
    if bid_texts and landlord not in (None, auction.landlord):
        raise PaizhuoError(f"the bids do not make seat {landlord} the landlord", "bad_bid")
    landlord = auction.landlord if landlord is None else landlord
    if landlord == NO_SEAT and (play_texts or kitty_ranks):
        raise PaizhuoError("plays and the kitty need the landlord's seat, or all the bids", "wrong_phase")
    rules_code = parse_play_rules(rules) if landlord != NO_SEAT else 0
    hands = _CardTracker(seat, hand_ranks, landlord, kitty_ranks)
    # A turn that no deal allows is reported after the turns before it have passed the rules.
    turn_ranks, pending_error = [], None
    for index, text in enumerate(play_texts):
        try:
            with locate_errors(f"turn {index + 1} ({text!r})"):
                turn_ranks.append(hands.add_play((landlord + index) % SEAT_COUNT, parse_rules_phrase(text, rules_code)))
        except PaizhuoError as error:
            pending_error = error
            break
    if landlord == NO_SEAT or (bid_texts and kitty_ranks):
        deal = hands.complete_deal(includes_kitty=False)
        game = _replay_bids(Game.from_deal(deal, rules=rules, first_bidder=first_bidder), bid_texts)
    else:
        deal, stake = hands.complete_deal(includes_kitty=True), max(1, auction.facts()["stake"])
        game = Game.from_deal(deal, list(kitty_ranks.elements()), rules, bid=stake)
    for index, (text, ranks) in enumerate(zip(play_texts, turn_ranks)):
        with locate_errors(f"turn {index + 1} ({text!r})"):
            phrase = parse_rules_phrase(text, rules_code)
            game.play(ranks)
            if ranks and (phrase.types or phrase.wild_ranks):  # apply the reading that the text names
                game.undo()
                game.play(list_readings(text, phrase, game.state[MOVE_TO_BEAT], rules, rules_code)[0])
    if pending_error is not None:
        if game.finished:
            raise IllegalMoveError(f"turn {len(turn_ranks) + 1}: the game is over", "game_over")
        raise pending_error
    return Observation(
        game.view(seat), (Note("no_kitty"),) if landlord not in (NO_SEAT, seat) and not kitty_ranks else ()
    )


class _CardTracker:
    """The cards that each seat is known to have been dealt."""

    def __init__(self, seat: int, hand: Counter[str], landlord: int, kitty: Counter[str]) -> None:
        self._seat, self._landlord, self._kitty = seat, landlord, kitty
        self._sizes = [HAND_SIZE + KITTY_SIZE * (other == landlord) for other in range(SEAT_COUNT)]
        self._dealt: list[Counter[str]] = [Counter() for _ in range(SEAT_COUNT)]
        self._played: list[Counter[str]] = [Counter() for _ in range(SEAT_COUNT)]
        if _count_cards(kitty) not in (0, KITTY_SIZE):
            raise PaizhuoError(f"the kitty has {_count_cards(kitty)} cards, not {KITTY_SIZE}", "bad_deal")
        if seat == landlord and _count_cards(hand) == HAND_SIZE:
            if not kitty:
                raise PaizhuoError("the landlord's hand has 17 cards: give the kitty too", "kitty_needed")
            hand = hand + kitty
        if _count_cards(hand) != self._sizes[seat]:
            role = "the landlord, with the kitty," if seat == landlord else "a player who is not the landlord"
            message = f"the hand has {_count_cards(hand)} cards; before any play, {role} has {self._sizes[seat]}"
            raise PaizhuoError(message, "bad_deal")
        if seat == landlord and kitty - hand:
            raise PaizhuoError("the landlord's hand must include the kitty", "bad_deal")
        self._dealt[landlord] |= kitty
        self._dealt[seat] = hand
        with locate_errors("the hand and the kitty"):
            self._check_deck()

    def add_play(self, seat: int, phrase: Phrase) -> list[str]:
        """Record that `seat` plays `phrase`, and return its ranks. Raise if no deal allows that."""
        ranks = [spec.rank for spec in phrase.cards]
        played, dealt = self._played[seat] + Counter(ranks), self._dealt[seat]
        if seat == self._seat and played - dealt:
            rank = RANK_NAMES[next(iter(played - dealt))]
            raise IllegalMoveError(f"it is the turn of seat {seat}, whose hand has too few of {rank}", "not_in_hand")
        if _count_cards(played | dealt) > self._sizes[seat]:
            remaining_count = self._sizes[seat] - _count_cards(self._played[seat])
            detail = ", the unplayed kitty among them" if dealt - self._played[seat] else ""
            raise IllegalMoveError(f"seat {seat} has only {remaining_count} cards left{detail}", "not_in_hand")
        self._check_deck(played - dealt)
        self._played[seat], self._dealt[seat] = played, played | dealt
        return ranks

    def complete_deal(self, *, includes_kitty: bool) -> list[list[str]]:
        """Return three hands that contain the known cards."""
        unknown_ranks = (Counter(CARD_RANKS.values()) - sum(self._dealt, Counter())).elements()
        hands = [
            dealt + Counter(islice(unknown_ranks, size - _count_cards(dealt)))
            for dealt, size in zip(self._dealt, self._sizes)
        ]
        if not includes_kitty:
            hands[self._landlord] -= self._kitty
        return [list(hand.elements()) for hand in hands]

    def _check_deck(self, added_ranks: Counter[str] | None = None) -> None:
        deck = Counter(CARD_RANKS.values())
        for rank, count in sum(self._dealt, Counter(added_ranks)).items():
            if count > deck[rank]:
                message = f"that makes {count} of {RANK_NAMES[rank]}, but the deck has {deck[rank]}"
                raise IllegalMoveError(message, "too_many_copies")


def _replay_bids(game: Game, bids: Sequence[str]) -> Game:
    for number, bid in enumerate(bids, 1):
        with locate_errors(f"bid {number} ({bid!r})"):
            if game.phase != "bidding":
                raise IllegalMoveError("the bidding is over", "wrong_phase")
            game.play(bid)
            if game.facts()["redeals"]:
                raise IllegalMoveError("nobody bid, so the cards are dealt again: enter the new hand", "redealt")
    return game


def _parse_ranks(cards: str | Iterable[str], name: str) -> Counter[str]:
    with locate_errors(name):
        return Counter(map(CARD_RANKS.__getitem__, take_from_deck(DECK, parse_cards(join_cards(cards)))))


def _count_cards(ranks: Counter[str]) -> int:
    return sum(ranks.values())
