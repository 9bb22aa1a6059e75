"""One seat's view of a GuanDan round that is played elsewhere.

The state never holds the other hands. A seat is given the cards of its turn just before it makes that turn.
A missing suit is guessed. If a later turn needs the guessed card, the replay starts again with that card reserved.
"""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from typing import Iterable, Iterator, Sequence

from paizhuo.core.bits import bit_count
from paizhuo.core.cards import SUITS, CardSpec, join_cards, take_cards, take_from_deck
from paizhuo.core.errors import IllegalMoveError, PaizhuoError, locate_errors, validate_int
from paizhuo.core.move import Turn
from paizhuo.core.observation import Note, Observation, split_turns
from paizhuo.core.rng import derive_key
from paizhuo.core.state import OPENING, PHASE
from paizhuo.guandan import notation
from paizhuo.guandan import state as slots
from paizhuo.guandan.cards import ALL_CARDS, RANK_BITS, masks_to_counts, rank_to_key
from paizhuo.guandan.dealing import conceal_state, get_unseen_cards
from paizhuo.guandan.game import Game
from paizhuo.guandan.options import ANY_RETURN, has_option
from paizhuo.guandan.queries import get_double_deck
from paizhuo.guandan.setup import Standing, parse_standing
from paizhuo.guandan.suits import find_flush_starts
from paizhuo.guandan.tribute import is_payer

_BIG_JOKER = "大王"
_SUIT_ATTEMPTS = 64


def observe_game(
    hand: str | Iterable[str],
    seat: int,
    *,
    level: str | int = 2,
    leader: int = 0,
    previous: Sequence[int] = (),
    refused: bool = False,
    transfers: str | Sequence[str] = (),
    plays: str | Sequence[str] = (),
    rules: str = "standard",
) -> Observation:
    """Return the view of `seat`, which holds `hand` before `transfers` and `plays`.

    `previous` lists the seats as they finished the round before. It calls for tribute unless that was `refused`, and
    `transfers` has each card that was paid or returned. Without `previous`, `leader` leads.
    """
    seat = validate_int(seat, "the seat", 0, slots.SEAT_COUNT - 1, "bad_seat")
    standing = parse_standing([level, level], None, leader, previous)
    transfer_texts, play_texts = split_turns(transfers, "transfers"), split_turns(plays, "plays")
    hidden_suits, own_suits = _SuitLedger(), _SuitLedger()
    while True:
        game = _ObservedGame(rules, standing, seat, join_cards(hand), refused, hidden_suits, own_suits)
        with suppress(_SuitConflictError):
            game.observe_turns("transfer", transfer_texts, "tribute")
            game.observe_turns("turn", play_texts, "playing")
            return Observation(game.view(seat), tuple(game.notes))
        hidden_suits, own_suits = _SuitLedger(hidden_suits.reserved), _SuitLedger(own_suits.reserved)


class _SuitConflictError(Exception):
    """A turn needs a card that an earlier guess took. The card is now reserved."""


class _SuitLedger:
    """The cards that one replay has taken from a pool: those that their turns required, and those that it guessed."""

    def __init__(self, reserved: Counter[str] | None = None) -> None:
        self.reserved: Counter[str] = reserved or Counter()
        self.required: Counter[str] = Counter()
        self.guessed: Counter[str] = Counter()

    def record_cards(self, cards: Iterable[str], required: Counter[str]) -> None:
        self.required += required
        self.guessed += Counter(cards) - required

    def reserve_cards(self, required: Counter[str]) -> None:
        """Raise `_SuitConflictError` if reserving `required` changes what the next replay may guess."""
        if self.required + required - self.reserved:
            self.reserved |= self.required + required
            raise _SuitConflictError

    def sort_candidates(self, cards: Sequence[str], wild: str) -> list[str]:
        """Move the wilds to the end of `cards`, and before them the copies that later turns need."""
        reserved, keys = self.reserved - self.required, []
        for card in cards:
            keys.append((card == wild, reserved[card] > 0))
            reserved[card] -= 1
        return [cards[index] for index in sorted(range(len(cards)), key=keys.__getitem__)]


class _ObservedGame(Game):
    def __init__(
        self,
        rules: str,
        standing: Standing,
        seat: int,
        hand: str,
        refused: bool,
        hidden_suits: _SuitLedger,
        own_suits: _SuitLedger,
    ) -> None:
        super().__init__(0, rules, standing=standing.to_json())
        state, level = self._state, standing.levels[standing.host]
        self._seat, self._level, self._wild = seat, level, notation.get_wild_name(level)
        self.notes: list[Note] = []
        self._hidden_suits, self._own_suits = hidden_suits, own_suits
        with locate_errors("the hand"):
            specs = notation.parse_hand(hand, level)
            self._has_all_suits = all(spec.suit or spec.rank in "BR" for spec in specs)
            cards = self._assign_hand_suits(specs)
        if len(cards) != slots.HAND_SIZE:
            raise PaizhuoError(f"the hand has {len(cards)} cards, not {slots.HAND_SIZE}", "bad_deal")
        hidden_suits.guessed = Counter(cards) - _count_suited_cards(specs)
        if not self._has_all_suits:
            self.notes.append(Note("hand_suits"))
        standing.initialize_state(state, self.rules_code(rules))
        state[slots.UNPLAYED_FIRST_COPY_MASK] = state[slots.UNPLAYED_SECOND_COPY_MASK] = ALL_CARDS
        state[slots.HAND_SIZES : slots.HAND_SIZES + slots.SEAT_COUNT] = [slots.HAND_SIZE] * slots.SEAT_COUNT
        self._set_hand(seat, cards)
        standing.begin_round(state)
        if refused and not state[slots.TRIBUTE_REFUSED]:
            self._refuse_tribute(standing, cards.count(_BIG_JOKER))

    def observe_turns(self, noun: str, texts: list[str], phase: str) -> None:
        """Make each turn of `texts` in `phase`. An error names the turn as `noun` and its number."""
        for number, text in enumerate(texts, 1):
            with locate_errors(f"{noun} {number} ({text!r})"):
                if self.finished:
                    raise IllegalMoveError("the game is over", "game_over")
                if self.phase != phase:
                    cause = "no tribute or return is due" if phase == "tribute" else "the tribute is not complete"
                    raise IllegalMoveError(cause, "wrong_phase")
                if self.current_player == self._seat:
                    self._play_own_turn(text)
                else:
                    self._play_hidden_turn(text, number)
                conceal_state(self._state, self._seat)
                self._check_unseen_cards_fit()

    def _play_own_turn(self, text: str) -> None:
        ledger, named_cards = self._own_suits, _count_suited_cards(notation.parse_request(text, self._level).cards)
        try:
            turn = self.resolve(text)
        except IllegalMoveError as error:
            if named_cards & ledger.guessed:
                ledger.reserve_cards(named_cards)
            is_suit_missing = not self._has_all_suits and (error.code == "no_such_reading" or set(SUITS) & set(text))
            hint = "; give the hand's suits too" if is_suit_missing else ""
            raise IllegalMoveError(f"it is the turn of seat {self._seat}: {error}{hint}", error.code) from None
        required_cards = Counter(turn.cards) if turn.move.kind == "straight_flush" else named_cards
        if (Counter(turn.cards) - required_cards) & (ledger.reserved - ledger.required):
            specs = notation.parse_hand(" ".join(turn.cards), self._level)
            specs = [spec if str(spec) in (*named_cards, self._wild) else CardSpec(spec.rank) for spec in specs]
            with suppress(IllegalMoveError):
                cards = take_cards(ledger.sort_candidates(self.hand(self._seat), self._wild), specs)
                turn = self.resolve(turn._replace(cards=cards))
        ledger.record_cards(turn.cards, required_cards)
        self.play(turn)

    def _assign_hand_suits(self, specs: list[CardSpec]) -> tuple[str, ...]:
        """Return exact cards for `specs`: of several assignments, the one that implies the fewest straight flushes."""

        def assign_suits(attempt: int) -> tuple[str, ...]:
            deck = sorted(
                get_double_deck(self._level), key=lambda card: derive_key(attempt, notation.CARD_INDEXES[card])
            )
            return take_from_deck(self._hidden_suits.sort_candidates(deck, self._wild), specs)

        def count_flushes(cards: tuple[str, ...]) -> int:
            natural_mask, _ = notation.pack_cards(card for card in cards if card != self._wild)
            return bit_count(find_flush_starts(natural_mask, cards.count(self._wild)))

        return min(map(assign_suits, range(1 if self._has_all_suits else _SUIT_ATTEMPTS)), key=count_flushes)

    def _refuse_tribute(self, standing: Standing, own_joker_count: int) -> None:
        payers = [seat for seat in range(slots.SEAT_COUNT) if is_payer(self._state, seat)]
        hidden_payers = [seat for seat in payers if seat != self._seat]
        if self._state[PHASE] != OPENING:
            raise PaizhuoError("no tribute is due, so none can be refused: give the previous order", "bad_deal")
        if not hidden_payers or (own_joker_count and self._seat not in payers):
            raise PaizhuoError("the tribute cannot be refused: the payers do not hold both big jokers", "bad_deal")
        self._set_hand(hidden_payers[0], [_BIG_JOKER] * (2 - own_joker_count))
        standing.begin_round(self._state)
        conceal_state(self._state, self._seat)

    def _play_hidden_turn(self, text: str, turn_number: int) -> None:
        state, seat = self._state, self.current_player
        specs = notation.parse_request(text, self._level).cards
        if len(specs) > state[slots.HAND_SIZES + seat]:
            raise IllegalMoveError(f"seat {seat} has only {state[slots.HAND_SIZES + seat]} cards left", "not_in_hand")
        pool = self._list_possible_cards(seat)
        if state[PHASE] == OPENING:
            if len(specs) != 1:
                raise IllegalMoveError("a tribute or return is one card", "bad_tribute")
            if is_payer(state, seat) or not has_option(state[slots.RULES], ANY_RETURN):
                pool = [card for card in pool if card != self._wild]
        take_cards(pool, [CardSpec(spec.rank) for spec in specs], f"the unseen part of the deck, for seat {seat},")
        try:
            turn, required_cards = self._resolve_hidden_turn(text, specs, pool)
        except IllegalMoveError as error:
            with suppress(IllegalMoveError):
                guessed_cards = self._hidden_suits.guessed.elements()
                self._hidden_suits.reserve_cards(self._resolve_hidden_turn(text, specs, [*pool, *guessed_cards])[1])
            raise error
        self._hidden_suits.record_cards(turn.cards, required_cards)
        self.play(turn)
        has_bare_level_card = self.phase != "tribute" and CardSpec(notation.RANKS[self._level]) in specs
        if has_bare_level_card and pool.count(self._wild) > turn.cards.count(self._wild):
            self.notes.append(Note("wild_suit", turn_number))
        if turn.move.kind == "straight_flush" and set(_count_suited_cards(specs)) <= {self._wild}:
            self.notes.append(Note("flush_suit", turn_number))

    def _resolve_hidden_turn(self, text: str, specs: list[CardSpec], pool: list[str]) -> tuple[Turn, Counter[str]]:
        """Give the current seat cards of `pool` that make the turn `text`. Return it, and the cards that it needs."""
        seat, errors = self.current_player, []
        for alternative in self._generate_alternatives(specs):
            try:
                self._set_hand(seat, take_cards(pool, alternative, f"the unseen part of the deck, for seat {seat},"))
                return self.resolve(text), _count_suited_cards(alternative)
            except IllegalMoveError as error:
                errors.append(error)
        raise errors[0]

    def _generate_alternatives(self, specs: list[CardSpec]) -> Iterator[list[CardSpec]]:
        """Yield `specs`, and then with level cards as wilds, and as a straight flush of each suit."""
        level_spec = CardSpec(notation.RANKS[self._level])
        wild_spec, variants = level_spec._replace(suit=self._wild[0]), [specs]
        while level_spec in variants[-1]:
            index = variants[-1].index(level_spec)
            variants.append([*variants[-1][:index], wild_spec, *variants[-1][index + 1 :]])
        yield from variants
        for variant in variants if len(specs) == 5 else ():
            for suit in SUITS:
                yield [spec if spec.suit else spec._replace(suit=suit) for spec in variant]

    def _list_possible_cards(self, seat: int) -> list[str]:
        """Return the unseen cards that `seat` may hold, the preferred ones first."""
        known_cards, max_key = self._get_known_cards(seat), self._state[slots.MAX_KEYS + seat]
        cards = [card for card in self._list_unassigned_cards() if self._get_key(card) <= max_key]
        cards.sort(key=get_double_deck(self._level).index)
        return known_cards + self._hidden_suits.sort_candidates(cards, self._wild)

    def _check_unseen_cards_fit(self) -> None:
        """Raise unless the other hands can hold the unseen cards, within the bounds that the tribute sets."""
        state, others = self._state, [seat for seat in range(slots.SEAT_COUNT) if seat != self._seat]
        capacities = {seat: state[slots.HAND_SIZES + seat] - len(self._get_known_cards(seat)) for seat in others}
        keys = list(map(self._get_key, self._list_unassigned_cards()))
        for seat in others:
            if capacities[seat] < 0:
                raise IllegalMoveError(f"seat {seat} has not played {self._get_known_cards(seat)[0]}", "not_in_hand")
            bound = state[slots.MAX_KEYS + seat]
            capacity = sum(capacities[other] for other in others if state[slots.MAX_KEYS + other] > bound)
            if sum(key > bound for key in keys) > capacity:
                raise IllegalMoveError("no seat can hold the unseen cards that rank above a tribute", "bad_tribute")

    def _list_unassigned_cards(self) -> list[str]:
        """Return the unseen cards, except those that a seat has publicly received."""
        cards = Counter(notation.list_card_names(*get_unseen_cards(self._state, self._seat)))
        cards.subtract(card for seat in range(self.seats) if seat != self._seat for card in self._get_known_cards(seat))
        return list(cards.elements())

    def _get_known_cards(self, seat: int) -> list[str]:
        return notation.list_card_names(self._state[slots.KNOWN_CARD_MASKS + seat], 0)

    def _get_key(self, card: str) -> int:
        """Return the key of `card` for the tribute's bounds, from which a wild is exempt."""
        return 0 if card == self._wild else rank_to_key(notation.CARD_INDEXES[card] // RANK_BITS, self._level)

    def _set_hand(self, seat: int, cards: Iterable[str]) -> None:
        state, masks = self._state, notation.pack_cards(cards)
        state[slots.FIRST_COPY_MASKS + seat], state[slots.SECOND_COPY_MASKS + seat] = masks
        state[slots.HANDS + seat] = masks_to_counts(*masks, self._level)


def _count_suited_cards(specs: list[CardSpec]) -> Counter[str]:
    return Counter(str(spec) for spec in specs if spec.suit)
