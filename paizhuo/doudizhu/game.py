"""One deal of Dou Dizhu, from the bidding to the score."""

from __future__ import annotations

from contextlib import suppress
from itertools import filterfalse
from typing import Any, Iterable, Mapping, Sequence

from paizhuo.core import game
from paizhuo.core.cards import (
    CARD_RANKS,
    DECK,
    RANK_NAMES,
    RANKS,
    Phrase,
    join_cards,
    take_cards,
)
from paizhuo.core.errors import IllegalMoveError
from paizhuo.core.move import Move, Turn, View
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, OPENING, PASS, PHASE, PLAYING, TRICK_OWNER
from paizhuo.doudizhu import dealing, moves, notation, wilds
from paizhuo.doudizhu import state as slots
from paizhuo.doudizhu.queries import get_wild_rank, list_readings, parse_rules_phrase
from paizhuo.doudizhu.rules import KERNELS, RULE_OPTIONS, RULE_SETS
from paizhuo.doudizhu.setup import Deal, parse_deal


class _BidTooLowError(IllegalMoveError):
    """A bid other than 0 that does not exceed the standing bid."""


class Game(game.Game):
    """Three players and one deck. `first_bidder` opens the bidding; without it, seat 0 is the landlord."""

    name = "doudizhu"
    kernels = KERNELS
    rule_sets = RULE_SETS
    rule_options = RULE_OPTIONS
    default_rules = "standard"
    opening_name = "bidding"
    kind_names = notation.KIND_NAMES
    bomb_kinds = ("bomb", "rocket")
    team_names = ("landlord", "farmers")
    move_of = staticmethod(notation.decode_move)

    def __init__(
        self,
        seed: int | None = None,
        rules: str = default_rules,
        *,
        number: int = 0,
        opening: bool = True,
        deal: dict[str, Any] | None = None,
        position: dict[str, Any] | None = None,
        first_bidder: int = 0,
        wild: str | None = None,
    ) -> None:
        """Deal game `number` of the run with `seed`, unless `from_deal` or `from_position` supplies the cards."""
        super().__init__(seed, rules, number, opening)
        self._hands: dict[tuple[int, int, bool], tuple[int, tuple[str, ...]]] = {}
        """By seat, deal and role: a number of turns, and the hand after them."""
        rules_code = self.rules_code(rules)
        if wild is not None:  # a recorded deal's, in place of the draw
            rules_code, self.setup["wild"] = self.rules_code(f"{rules}+wild={wild}"), wild
        dealing.start_game(self._state, self._key, rules_code, opening)
        if first_bidder and opening:
            self._state[CURRENT_SEAT] = self.setup["first_bidder"] = self._validate_seat(first_bidder)
        self._explicit_deal = None if deal is None else parse_deal(**deal)
        if self._explicit_deal is not None:
            self._explicit_deal.initialize_state(self._state)
            self.setup["deal"] = self._explicit_deal.to_json()
        if position is not None:
            from paizhuo.doudizhu.position import initialize_position

            self._explicit_deal, self._initial_to_beat = initialize_position(self._state, rules, **position)
            self.setup["position"] = position

    @classmethod
    def from_deal(
        cls,
        hands: Sequence[str | Iterable[str]],
        kitty: str | Iterable[str] = "",
        rules: str = default_rules,
        *,
        bid: int = 1,
        first_bidder: int = 0,
        wild: str | None = None,
    ) -> Game:
        """Create a game from `hands` of cards or ranks.

        A seat with 20 cards is the landlord, for `bid`; the kitty, if known, is three of them.
        With 17 cards each, the other three are the kitty, and `first_bidder` opens the bidding.
        Under the option `wild`, `wild` is the rank that is drawn.
        """
        return cls(0, rules, deal={"hands": hands, "kitty": kitty, "bid": bid, "first_bidder": first_bidder}, wild=wild)

    @classmethod
    def restore(cls, setup: Mapping[str, Any], actions: Sequence[str] = ()) -> Game:
        """Reconstruct a game from its `setup` and `actions()`."""
        try:
            return super().restore(setup, actions)
        except _BidTooLowError as error:
            upgrade_step = "to restore a game saved before bids had to rise, set setup['rules'] = 'standard+free_bids'"
            raise IllegalMoveError(f"{error}; {upgrade_step}", error.code) from None

    @property
    def landlord(self) -> int:
        """The landlord's seat, or -1 during the bidding."""
        return self._state[slots.LANDLORD]

    @property
    def kitty(self) -> tuple[str, ...]:
        """The kitty, which is hidden from the players until the bidding ends."""
        return self._get_deal(self._state).kitty

    @property
    def paper_scores(self) -> tuple[int, ...]:
        """The scores with bombs alone, and no bid or spring: the definition of ADP in published results."""
        return tuple(slots.compute_paper_score(self._state, seat) if self.finished else 0 for seat in range(self.seats))

    @property
    def forfeit_penalty(self) -> int:
        """The landlord's loss at the current stake and bomb count."""
        share_count = slots.count_shares(self._state, self.landlord) if self.landlord >= 0 else 2
        return share_count * max(1, self._state[slots.STAKE]) << self._state[slots.BOMB_COUNT]

    @staticmethod
    def get_top_rank(move: Move) -> str:
        return RANKS[moves.get_top_rank(move.code)]

    @staticmethod
    def get_deck(view: View) -> Sequence[str]:
        return DECK

    @staticmethod
    def get_score_factors(view: View) -> dict[str, int]:
        facts = view.facts
        doublings = {
            "spring": facts["spring"],
            "anti_spring": facts["anti_spring"],
            "landlord": facts["landlord"] == view.seat,
        }
        share_count = slots.count_shares(list(view.state), view.seat) if facts["landlord"] >= 0 else 1
        factors = {
            "bid": facts["stake"],
            "bombs": 2 ** facts["bombs"],
            **{name: 2 for name in doublings if doublings[name]},
        }
        if any(facts.get("doubled", ())):  # the landlord's factor is the sum of the farmers'
            factors.pop("landlord", None)
            factors["doubles"] = share_count
        return factors

    def create_rematch(self) -> Game:
        """Return the next deal of this run, in which the next seat bids first."""
        first_bidder = (self.setup.get("first_bidder", 0) + 1) % self.seats
        return Game(self.setup["seed"], self.rules, number=self.setup["number"] + 1, first_bidder=first_bidder)

    def bid(self, amount: int) -> None:
        """Bid 0 to 3 for the current player. A call, a rob or a double takes 1, or 0 to decline."""
        if self._state[PHASE] != OPENING:
            raise IllegalMoveError("the bidding is over", "wrong_phase")
        self.play(f"bid {amount}")

    def readings(self, cards: str | Iterable[str]) -> list[Turn]:
        if self.finished:
            raise IllegalMoveError("the game is over", "game_over")
        return self._list_readings(join_cards(cards))

    def notate(self, turn: Turn) -> str:
        """Return the exact cards of `turn`, with its reading if it has a wild."""
        return super().notate(turn) + turn.move.text[len(turn.move.ranks) :] * bool(turn.cards)

    def facts(self) -> dict[str, Any]:
        state = self._state
        house_facts: dict[str, Any] = {}
        if state[slots.RULES] & moves.DOUBLING:
            house_facts["doubled"] = [bool(state[slots.DOUBLED_SEATS] >> seat & 1) for seat in range(self.seats)]
        if state[slots.RULES] & moves.WILD:
            house_facts["wild"] = RANK_NAMES.get(get_wild_rank(state[slots.RULES]))
        return {
            "landlord": self.landlord,
            "bids": state[slots.BIDS : slots.BIDS + self.seats],
            "stake": state[slots.STAKE],
            "kitty": [] if self.landlord < 0 else list(self.kitty),
            "redeals": state[slots.REDEAL_COUNT],
            "bombs": state[slots.BOMB_COUNT],
            "spring": slots.is_spring(state),
            "anti_spring": slots.is_anti_spring(state),
            "winner": state[TRICK_OWNER] if self.finished else -1,
            **house_facts,
        }

    def _get_move_limit(self) -> int:
        return moves.MAX_MOVES if "wild" not in str(self.rules) else self.kernels.max_moves

    def _get_deal(self, state: list[int]) -> Deal:
        if self._explicit_deal is not None and not state[slots.REDEAL_COUNT]:
            return self._explicit_deal
        return Deal.from_key(state[slots.KEY], state[slots.REDEAL_COUNT])

    def _get_hand(self, state: list[int], seat: int) -> tuple[str, ...]:
        key = seat, state[slots.REDEAL_COUNT], seat == state[slots.LANDLORD]
        if key not in self._hands:
            deal = self._get_deal(state)
            self._hands[key] = 0, deal.get_landlord_hand(seat) if key[2] else deal.hands[seat]
        turn_count, hand = self._hands[key]
        for turn_seat, _, cards in self._turns[turn_count:]:
            if turn_seat == seat and cards:
                hand = tuple(filterfalse(cards.__contains__, hand))
        self._hands[key] = len(self._turns), hand
        return hand

    def _clear_caches(self) -> None:
        super()._clear_caches()
        self._hands = {}

    def _get_hand_size(self, seat: int) -> int:
        return slots.get_hand_size(self._state, seat)

    def _select_cards(self, state: list[int], move: Move) -> tuple[str, ...]:
        if not move.ranks:
            return ()
        hand, cards, index = self._get_hand(state, state[CURRENT_SEAT]), [], -1
        hand_ranks = [*map(CARD_RANKS.__getitem__, hand)]
        for rank in move.ranks:  # both are sorted, and each rank takes its first cards
            index = hand_ranks.index(rank, index + 1)
            cards.append(hand[index])
        return tuple(cards)

    def _parse_bid(self, text: str) -> int:
        """Return the move code."""
        accepting_move = self.legal_moves()[0]
        if accepting_move.text in notation.STAKE_CHOICES:
            return self._generate_legal_codes()[1 - notation.parse_stake_choice(text, accepting_move.text)]
        amount, minimum_bid = notation.parse_bid(text), slots.get_minimum_bid(self._state)
        if 0 < amount < minimum_bid:
            raise _BidTooLowError(
                f"a bid of {amount} does not exceed the standing bid of {minimum_bid - 1}: "
                f"bid at least {minimum_bid}, or 0 to pass",
                "bad_bid",
                f"已经有人叫了{minimum_bid - 1}分，要叫得更高，或者不叫",
            )
        return slots.encode_bid(amount)

    def _match_turn(self, turn: Turn) -> Turn | None:
        cards = tuple(filter(turn.cards.__contains__, self.hand(turn.seat)))
        has_cards = len(cards) == len(turn.cards) and "".join(map(CARD_RANKS.__getitem__, cards)) == turn.move.ranks
        is_listed = turn.move.code in self._generate_legal_codes()
        if has_cards and not is_listed and turn.move.code >> wilds.MOVE_WILD_SHIFT and self._state[PHASE] == PLAYING:
            with suppress(IllegalMoveError):  # it may have more wilds than it needs
                is_listed = self._parse_turn(turn.move.text).move == turn.move
        return turn._replace(cards=cards) if has_cards and is_listed else None

    def _parse_open_phrase(self, text: str) -> Phrase:
        return parse_rules_phrase(text, self._state[slots.RULES], allow_open=True)

    def _parse_turn(self, text: str) -> Turn:
        return self._list_readings(text)[0]

    def _list_readings(self, text: str) -> list[Turn]:
        seat, move_to_beat, rules_code = self.current_player, self._state[MOVE_TO_BEAT], self._state[slots.RULES]
        if self._state[PHASE] == OPENING:
            return [Turn(seat, self.move_of(self._parse_bid(text)), ())]
        if text.startswith(("bid", "no ", *notation.STAKE_CHOICES)):
            raise IllegalMoveError("the bidding is over", "wrong_phase")
        phrase = parse_rules_phrase(text, rules_code)
        if phrase.cards:
            cards = take_cards(self.hand(seat), phrase.cards)
            return [
                Turn(seat, move, cards) for move in list_readings(text, phrase, move_to_beat, self.rules, rules_code)
            ]
        if move_to_beat == PASS:
            raise IllegalMoveError.for_seat(seat, "has the lead, and cannot pass", "must_lead")
        return [Turn(seat, self.move_of(PASS), ())]
