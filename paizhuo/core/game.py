"""The `Game` base class: the interface of every card game, and their shared bookkeeping."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import Counter
from itertools import repeat
from typing import Any, ClassVar, Iterable, Mapping, Sequence, TypeVar

from paizhuo.core.cards import CARD_RANKS, Phrase, join_cards, join_hands
from paizhuo.core.errors import (
    AmbiguousMoveError,
    IllegalMoveError,
    PaizhuoError,
    UnderspecifiedError,
    locate_errors,
    validate_int,
)
from paizhuo.core.move import TRANSFER_KINDS, Move, Turn, View
from paizhuo.core.rng import derive_game_key, generate_seed
from paizhuo.core.state import CURRENT_SEAT, FINISHED, MOVE_TO_BEAT, PASS, PHASE, PLAYING, Kernels

_Self = TypeVar("_Self", bound="Game")

MAX_LISTED_CHOICES = 12
_RECENT_TURN_COUNT = 15  # the turns of history by which `search` weights its determinizations


def parse_rules(rule_sets: Mapping[str, int], rule_options: Mapping[str, int], rules: str) -> int:
    """Return the kernels' bit mask for a rule set and options joined by `+`. The rule set defaults to `standard`."""
    names = rules.split("+") if isinstance(rules, str) else [rules]
    code, base_names = 0, []
    for name in names:
        if not isinstance(name, str) or (name not in rule_sets and name not in rule_options):
            choices = ", ".join(choice for choice in rule_sets if choice not in rule_options)
            raise PaizhuoError(
                f"there is no rule set {name!r}; choose from {choices}, "
                f"and append options with '+': {', '.join(option for option in rule_options if '=' not in option)}",
                "unknown_rules",
            )
        if name in rule_options:
            code |= rule_options[name]
        elif name not in base_names:
            base_names.append(name)
    if len({rule_options[name] for name in names if "=" in name}) > 1:
        raise PaizhuoError(f"{rules!r} gives an option two values", "unknown_rules")
    if len(base_names) > 1:
        raise PaizhuoError(f"{rules!r} names several rule sets; choose one of {', '.join(base_names)}", "unknown_rules")
    return code | rule_sets[base_names[0] if base_names else "standard"]


class Game(ABC):
    """One deal of a card game. The kernels hold the rules; this adds suits, history and errors.

    Every game is built as `Game(seed=None, rules=NAME, *, number=0, opening=True)`: game `number`
    of the run with that seed, with or without its bidding or tribute.
    """

    name: ClassVar[str]
    kernels: ClassVar[Kernels]
    rule_sets: ClassVar[Mapping[str, int]]
    """The kernels' code for each rule-set name."""
    rule_options: ClassVar[Mapping[str, int]]
    """The name and bit of each option that `+` appends to a rule set."""
    default_rules: ClassVar[str]
    opening_name: ClassVar[str]
    """The value of `phase` during the opening."""
    kind_names: ClassVar[Mapping[str, tuple[str, str]]]
    """Each `Move.kind` in English and in Chinese."""
    bomb_kinds: ClassVar[tuple[str, ...]]
    """The values of `Move.kind` that beat every ordinary play."""
    team_names: ClassVar[tuple[str, ...]] = ()
    """The name of each team, if the teams have different roles."""

    rules: str
    setup: dict[str, Any]
    """JSON-serializable keyword arguments that reconstruct this deal. They reveal every hand."""
    _initial_to_beat: Turn | None = None  # the play on the table of an endgame position

    def __init__(self, seed: int | None, rules: str, number: int, opening: bool) -> None:
        """Initialize an empty state, into which the subclass deals the game of `_key`."""
        seed = generate_seed() if seed is None else seed
        self._key = derive_game_key(seed, number)
        self.rules = rules
        self.setup = {"seed": int(seed), "rules": rules, "number": int(number), "opening": bool(opening)}
        self._state = [0] * self.kernels.state_size
        # Suits are assigned lazily, since most programs never read them. A step holds the previous state, the move
        # code, and the cards if the player specified them.
        self._steps: list[tuple[list[int], int, tuple[str, ...] | None]] = []
        self._turns: list[Turn] = []
        self._legal_codes: list[int] | None = None
        self._recent_states: dict[int, tuple[int, tuple[tuple[int, ...], ...]]] = {}
        self._move_buffer = [PASS] * self._get_move_limit()

    @classmethod
    def rules_code(cls, rules: str) -> int:
        """Return the kernels' bit mask for the rule-set name `rules`."""
        return parse_rules(cls.rule_sets, cls.rule_options, rules)

    @classmethod
    def from_position(
        cls: type[_Self],
        hands: Sequence[str | Iterable[str]],
        *,
        landlord: int | None = None,
        beat: str | None = None,
        level: str | int | None = None,
        rules: str | None = None,
    ) -> _Self:
        """Create an endgame from `hands` in their order of play. The first moves, and the last has played `beat`.

        Of three hands, `landlord` is the index of the one that has no partner. `level` is GuanDan's.
        """
        position = {"hands": join_hands(hands), "landlord": landlord, "beat": beat, "level": level}
        setup: dict[str, Any] = {"seed": 0, "rules": rules or cls.default_rules, "position": position}
        return cls(**setup)

    @property
    def seats(self) -> int:
        return self.kernels.seat_count

    @property
    def current_player(self) -> int:
        return self._state[CURRENT_SEAT]

    @property
    def finished(self) -> bool:
        return self._state[PHASE] == FINISHED

    @property
    def phase(self) -> str:
        """`bidding` or `tribute`, then `playing`, then `finished`."""
        return (self.opening_name, "playing", "finished")[self._state[PHASE]]

    @property
    def state(self) -> tuple[int, ...]:
        """The kernel state, hidden cards included."""
        return tuple(self._state)

    @property
    def scores(self) -> tuple[int, ...]:
        """Each seat's result, positive for the winners. All zero until the game is finished."""
        if not self.finished:
            return (0,) * self.seats
        return tuple([self.kernels.compute_score(self._state, seat) for seat in range(self.seats)])

    @property
    def paper_scores(self) -> tuple[int, ...]:
        """The scores as published comparisons count them."""
        return self.scores

    @property
    def teams(self) -> tuple[int, ...]:
        """Each seat's team, 0 or 1."""
        return tuple(self.kernels.get_team(self._state, seat) for seat in range(self.seats))

    @property
    def history(self) -> tuple[Turn, ...]:
        """Every turn so far, the opening included."""
        self._materialize_turns()
        return tuple(self._turns)

    @property
    def to_beat(self) -> Turn | None:
        """The play on the table, or None on a free lead."""
        if self._state[PHASE] != PLAYING or self._state[MOVE_TO_BEAT] == PASS:
            return None
        self._materialize_turns()
        return next((turn for turn in reversed(self._turns) if turn.cards), self._initial_to_beat)

    def hand(self, seat: int) -> tuple[str, ...]:
        """Return the cards of `seat`, low to high."""
        self._materialize_turns()
        return self._get_hand(self._state, self._validate_seat(seat))

    @property
    def hands(self) -> tuple[tuple[str, ...], ...]:
        return tuple(self.hand(seat) for seat in range(self.seats))

    def legal_moves(self) -> list[Move]:
        """Return the current player's legal moves. A pass comes last."""
        return [*map(self.move_of, self._legal_codes or self._generate_legal_codes())]

    def legal_turns(self) -> list[Turn]:
        """Return each legal move with the exact cards that it would take."""
        self._materialize_turns()
        return [Turn(self.current_player, move, self._select_cards(self._state, move)) for move in self.legal_moves()]

    def resolve(self, action: Move | Turn | str | Iterable[str]) -> Turn:
        """Return the turn that `play(action)` would make, without making it. Raise as `play` does."""
        if self.finished:
            raise IllegalMoveError("the game is over", "game_over")
        if isinstance(action, Turn):
            turn = self._match_turn(action) if action.seat == self.current_player else None
            if turn is None:
                raise IllegalMoveError(f"{action} is not legal in this state, where seat {self.current_player} acts")
            return turn
        if isinstance(action, Move):
            if action in self.legal_moves():
                self._materialize_turns()
                return Turn(self.current_player, action, self._select_cards(self._state, action))
            if self._state[PHASE] != PLAYING and action.kind not in {move.kind for move in self.legal_moves()}:
                raise IllegalMoveError(f"the {self.phase} is not over, and takes no {action.kind}", "wrong_phase")
            action = action.text
        text = join_cards(action)
        try:
            return self._parse_turn(text)
        except UnderspecifiedError as error:
            turns = self.find_turns(text)
            if len(turns) == 1 and error.alternatives:
                return turns[0]
            raise self._create_choice_error(text, turns) from None

    @classmethod
    def resolve_in_view(cls, view: View, text: str) -> Move:
        """Return the one of `view.legal_moves` that `text` denotes. Raise as `play` does."""
        for move in view.legal_moves:
            if move.text == text:
                return move
        game = cls.restore({"seed": 0, "rules": view.rules})
        vars(game).update(_state=list(view.state), _turns=list(view.history), _get_hand=lambda state, seat: view.hand)
        move = game.resolve(text).move
        if move not in view.legal_moves:
            raise IllegalMoveError(f"{text!r} uses more wilds than it needs; choose a listed move")
        return move

    @abstractmethod
    def readings(self, cards: str | Iterable[str]) -> list[Turn]:
        """Return each turn that the current player can make with exactly `cards`, strongest first.

        `play(notate(turn))` makes one. If there is none, this raises as `play` does.
        """

    def find_turns(self, description: str) -> list[Turn]:
        """Return the legal turns that fit `description`, such as `钢板`, `对子`, `炸弹J` or `555带一对`."""
        try:
            phrase = self._parse_open_phrase(description)
        except UnderspecifiedError as error:
            turns: list[Turn] = []
            for alternative in error.alternatives:
                try:
                    turns.append(self._parse_turn(alternative))
                except UnderspecifiedError:
                    turns += self.find_turns(alternative)
                except IllegalMoveError:
                    continue
            return list(dict.fromkeys(turns))
        return [turn for turn in self.legal_turns() if self._fits_phrase(turn, phrase)]

    def play(self, action: Move | Turn | str | Iterable[str]) -> None:
        """Act for the current player: a `Move`, a `Turn`, or text such as `33`, `♠3 ♥3`, `对3` or `pass`.

        A rejected action raises a `PaizhuoError` and changes nothing.
        """
        state = self._state
        if isinstance(action, Move) and (code := action.code) in (self._legal_codes or self._generate_legal_codes()):
            self._steps.append((state[:], code, None))
            self.kernels.apply_move(state, code)
        else:
            turn = self.resolve(action)
            self._steps.append((state[:], turn.move.code, turn.cards))
            self._apply_turn(turn)
        self._legal_codes = None

    def append_steps(self, states: list[list[int]], codes: list[int], final_state: list[int]) -> None:
        """Record moves that the compiled kernels made from the current state. Nothing is validated.

        `states` has the state before each of the move `codes`.
        """
        self._steps += zip(states, codes, repeat(None))
        self._state, self._legal_codes = final_state, None

    def undo(self) -> None:
        """Revert the last action."""
        if not self._steps:
            raise IllegalMoveError("there is no move to undo", "nothing_to_undo")
        self._state = self._steps.pop()[0][:]
        del self._turns[len(self._steps) :]
        self._clear_caches()
        self._legal_codes = None

    def copy(self: _Self) -> _Self:
        """Return an independent copy of this game."""
        clone = object.__new__(type(self))
        clone.__dict__.update(self.__dict__, _state=self._state[:], _steps=self._steps[:], _turns=self._turns[:])
        clone._move_buffer = self._move_buffer[:]
        clone._clear_caches()
        return clone

    __copy__ = copy

    def view(self, seat: int) -> View:
        """Return the information available to `seat`."""
        seat = self._validate_seat(seat)
        history = self.history  # assigns the suits that `_get_hand` relies on
        return View(
            game=self.name,
            rules=self.rules,
            seat=seat,
            phase=self.phase,
            current_player=self.current_player,
            hand=self._get_hand(self._state, seat),
            hand_sizes=tuple([self._get_hand_size(other) for other in range(self.seats)]),
            to_beat=self.to_beat,
            legal_moves=tuple(self.legal_moves()) if seat == self.current_player else (),
            history=history,
            facts=self.facts(),
            state=self._copy_concealed_state(self._state, seat),
            recent_states=self._update_recent_states(seat),
        )

    def actions(self) -> list[str]:
        """Return the history as text, suits included. With `setup`, it is all that `restore` needs."""
        return [self.notate(turn) for turn in self.history]

    @classmethod
    def restore(cls: type[_Self], setup: Mapping[str, Any], actions: Sequence[str] = ()) -> _Self:
        """Reconstruct a game from its `setup` and `actions()`."""
        if not isinstance(actions, (list, tuple)):
            raise PaizhuoError(f"the actions must be a list, not {actions!r}")
        try:
            game = cls(**setup)
        except TypeError as error:
            raise PaizhuoError(f"the setup describes no {cls.name} deal: {error}", "bad_deal") from None
        for number, action in enumerate(actions, 1):
            with locate_errors(f"action {number} ({action!r})"):
                game.play(action)
        return game

    def notate(self, turn: Turn) -> str:
        """Return text that `play` parses as exactly `turn`."""
        return " ".join(turn.cards) or turn.move.text

    @abstractmethod
    def create_rematch(self: _Self) -> _Self:
        """Return the first deal of the next match with the same rules and seed."""

    def next_game(self: _Self) -> _Self | None:
        """Return the deal that follows this finished one in a match, or None."""
        return None

    @classmethod
    def count_unseen_ranks(cls, view: View) -> dict[str, int]:
        """Return the number of unplayed cards of each rank outside the hand of `view`, weakest rank first."""
        counts = Counter(map(CARD_RANKS.__getitem__, cls.get_deck(view)))
        played_cards = [card for turn in view.history if turn.move.kind not in TRANSFER_KINDS for card in turn.cards]
        counts.subtract(map(CARD_RANKS.__getitem__, [*view.hand, *played_cards]))
        return dict(counts)

    @staticmethod
    def get_score_factors(view: View) -> dict[str, int]:
        """Return the named factors of the viewing seat's score, if the score is a product."""
        return {}

    @staticmethod
    @abstractmethod
    def get_top_rank(move: Move) -> str:
        """Return the rank that decides what the play `move` beats."""

    @staticmethod
    @abstractmethod
    def get_deck(view: View) -> Sequence[str]:
        """Return every card of the game, weakest first in the deal of `view`."""

    @property
    @abstractmethod
    def forfeit_penalty(self) -> int:
        """The points that a player loses by forfeiting in the current state."""

    @abstractmethod
    def facts(self) -> dict[str, Any]:
        """Return the public, game-specific facts as JSON-serializable values."""

    @staticmethod
    @abstractmethod
    def move_of(code: int) -> Move:
        """Return the `Move` for a kernel move `code`."""

    @abstractmethod
    def _get_hand(self, state: list[int], seat: int) -> tuple[str, ...]:
        """Return the cards of `seat` in `state`, which is the state after `self._turns`."""

    @abstractmethod
    def _get_hand_size(self, seat: int) -> int:
        """Return the current number of cards of `seat`."""

    @abstractmethod
    def _select_cards(self, state: list[int], move: Move) -> tuple[str, ...]:
        """Return the cards that the listed `move` takes in `state`, which is the state after `self._turns`."""

    @abstractmethod
    def _parse_turn(self, text: str) -> Turn:
        """Return the legal turn that `text` denotes, or raise a `PaizhuoError` with the cause."""

    @abstractmethod
    def _parse_open_phrase(self, text: str) -> Phrase:
        """Parse `text`, which need not name every card."""

    @abstractmethod
    def _match_turn(self, turn: Turn) -> Turn | None:
        """Return the current player's legal turn with the move and cards of `turn`, in canonical order, or None."""

    def _clear_caches(self) -> None:
        """Drop what was derived from earlier steps, or is shared with a copy."""
        self._recent_states = {}

    def _get_move_limit(self) -> int:
        """Return an upper bound on the number of legal moves under this game's rules."""
        return self.kernels.max_moves

    def _fits_phrase(self, turn: Turn, phrase: Phrase) -> bool:
        move, suits = turn.move, {phrase.suit, *(card.suit for card in phrase.cards)} - {""}
        if not turn.cards or not (phrase.cards or phrase.is_open):
            return not turn.cards and not phrase.cards and not phrase.is_open
        named_counts, counts = Counter(card.rank for card in phrase.cards), Counter(move.ranks)
        if phrase.is_open and named_counts:  # only the kickers are unnamed
            body_counts = {rank: count for rank, count in counts.items() if rank in named_counts}
            if body_counts != named_counts or move.length != len(named_counts):
                return False
        return (
            phrase.find_conflicting_word(move.kind, move.length) is None
            and phrase.size in (0, len(turn.cards))
            and phrase.top in ("", self.get_top_rank(move))
            and all(counts[rank] >= (1 if phrase.size else count) for rank, count in named_counts.items())
            and all(sum(card[0] == suit for card in turn.cards) > len(turn.cards) // 2 for suit in suits)
        )

    def _create_choice_error(self, text: str, turns: list[Turn]) -> PaizhuoError:
        if not turns:
            chinese = f"手里没有{'能压过的' if self.to_beat else ''}“{text}”"
            return IllegalMoveError(f"no legal play fits {text!r}", "no_such_reading", chinese)
        choices = [*map(self.notate, turns[:MAX_LISTED_CHOICES]), *["…"] * (len(turns) > MAX_LISTED_CHOICES)]
        return AmbiguousMoveError(
            f"{text!r} does not say which cards; it could mean {' / '.join(choices)}",
            chinese=f"“{text}”没有说清是哪几张牌",
        )

    def _generate_legal_codes(self) -> list[int]:
        """Return the legal move codes, and cache them until the state changes."""
        self._legal_codes = self._move_buffer[: self.kernels.generate_legal_moves(self._state, self._move_buffer)]
        return self._legal_codes

    def _apply_turn(self, turn: Turn) -> None:
        """Advance the state by `turn`, whose cards the player specified."""
        self.kernels.apply_move(self._state, turn.move.code)

    def _copy_concealed_state(self, state: list[int], seat: int) -> tuple[int, ...]:
        state = state[:]
        self.kernels.conceal(state, seat)
        return tuple(state)

    def _update_recent_states(self, seat: int) -> tuple[tuple[int, ...], ...]:
        """Return `View.recent_states`. Only the steps since the last view of `seat` are concealed anew."""
        step_count, states = self._recent_states.get(seat, (0, ()))
        new_steps = self._steps[max(step_count, len(self._steps) - _RECENT_TURN_COUNT) :]
        states += tuple(
            [self._copy_concealed_state(state, seat) for state, _, _ in new_steps if state[PHASE] == PLAYING]
        )
        self._recent_states[seat] = len(self._steps), states[-_RECENT_TURN_COUNT:]
        return states[-_RECENT_TURN_COUNT:]

    def _materialize_turns(self) -> None:
        steps, turns = self._steps, self._turns
        for index in range(len(turns), len(steps)):
            state, code, cards = steps[index]
            move = self.move_of(code)
            if cards is None and move.ranks:
                cards = self._find_played_cards(
                    state, move, steps[index + 1][0] if index + 1 < len(steps) else self._state
                )
            turns.append(Turn(state[CURRENT_SEAT], move, cards or ()))

    def _find_played_cards(self, state: list[int], move: Move, next_state: list[int]) -> tuple[str, ...]:
        """Return `_select_cards(state, move)`, for a move that has led to `next_state`."""
        return self._select_cards(state, move)

    def _validate_seat(self, seat: int) -> int:
        return validate_int(seat, "the seat", 0, self.seats - 1, "bad_seat")
