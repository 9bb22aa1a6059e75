"""One round of GuanDan, from the tribute to the promotion, and the transition to the next."""

from __future__ import annotations

from typing import Any, Iterable, Sequence

from paizhuo.core import game
from paizhuo.core.cards import Phrase, join_cards, join_hands
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.move import Move, Turn, View
from paizhuo.core.rng import derive_key
from paizhuo.core.state import CURRENT_SEAT, NO_SEAT, OPENING, PHASE
from paizhuo.guandan import actions, dealing, moves, notation, queries, tribute
from paizhuo.guandan import state as slots
from paizhuo.guandan.options import RULE_OPTIONS, RULE_SETS
from paizhuo.guandan.rules import KERNELS, apply_exact_move
from paizhuo.guandan.setup import Standing, parse_hands, parse_standing

_LATER_ROUND_KEY_OFFSET = 1 << 32  # the stream index of later rounds' keys, above those used to deal


class Game(game.Game):
    """One round of a promotion match. Seats 0 and 2 play against seats 1 and 3."""

    name = "guandan"
    kernels = KERNELS
    rule_sets = RULE_SETS
    rule_options = RULE_OPTIONS
    default_rules = "standard"
    opening_name = "tribute"
    kind_names = notation.KIND_NAMES
    bomb_kinds = tuple(kind for index, kind in enumerate(notation.KINDS) if moves.BOMB_KINDS >> index & 1)
    move_of = staticmethod(notation.decode_move)

    def __init__(
        self,
        seed: int | None = None,
        rules: str = default_rules,
        *,
        number: int = 0,
        opening: bool = True,
        level: str | int | None = None,
        standing: dict[str, Any] | None = None,
        deal: Sequence[str] | None = None,
        position: dict[str, Any] | None = None,
    ) -> None:
        """Deal the first round of match `number` of the run with `seed`. Both teams start at `level`.

        `next_game`, `from_deal` and `from_position` supply a `standing`, a `deal` or a `position`.
        """
        super().__init__(seed, rules, number, opening)
        state, key = self._state, self._key
        self.round = 1
        if position is not None:
            from paizhuo.guandan.position import initialize_position

            self._initial_to_beat, self.setup["position"] = initialize_position(state, rules, **position), position
            return
        if standing is None and deal is None:
            dealing.start_game(state, key, self.rules_code(rules), opening and level is None)
            if level is None:
                return
            standing = {"levels": (level, level), "leader": self.current_player}
        if level is not None:
            self.setup["level"] = notation.format_level(notation.parse_level(level))
        parsed_standing = parse_standing(**(standing or {"levels": (2, 2)}))
        self.round, self.setup["standing"] = parsed_standing.round, parsed_standing.to_json()
        parsed_standing.initialize_state(state, self.rules_code(rules))
        if deal is None:
            dealing.deal_cards(state, derive_key(key, _LATER_ROUND_KEY_OFFSET + parsed_standing.round))
        else:
            for seat, cards in enumerate(parse_hands(join_hands(deal), state[slots.LEVEL])):
                slots.add_cards(state, seat, *cards)
            self.setup["deal"] = [" ".join(hand) for hand in self.hands]
        parsed_standing.begin_round(state)

    @classmethod
    def from_deal(
        cls,
        hands: Sequence[str | Iterable[str]],
        level: str | int | None = None,
        rules: str = default_rules,
        *,
        levels: Sequence[str | int] | None = None,
        leader: int = 0,
        previous: Sequence[int] = (),
        failures: Sequence[int] = (0, 0),
        round: int = 1,
        seed: int | None = None,
    ) -> Game:
        """Create a round from four `hands` of cards or ranks, as dealt before any tribute.

        `previous` lists the seats as they finished the round before, and calls for tribute; without
        it, `leader` leads. `levels` are those of teams 0 and 1, and by default both are `level`.
        The seed deals the rounds that follow.
        """
        levels = [2 if level is None else level] * 2 if levels is None else levels
        standing = parse_standing(levels, None, leader, previous, failures, round)
        if level is not None and standing.levels[standing.host] != notation.parse_level(level):
            standing = standing._replace(host=1 - standing.host)
            if standing.levels[standing.host] != notation.parse_level(level):
                raise PaizhuoError(f"the level is {level!r}, but the teams stand at {levels!r}", "bad_deal")
        return cls(seed, rules, standing=standing.to_json(), deal=join_hands(hands))

    @property
    def level(self) -> str:
        """The rank that this round is played at: `2` to `10`, `J`, `Q`, `K` or `A`."""
        return notation.format_level(self._state[slots.LEVEL])

    @property
    def finishing_order(self) -> tuple[int, ...]:
        """The seats that are out, the first first. All four, once the round is finished."""
        return self._get_finishing_order(slots.FINISH_POSITIONS)

    @property
    def forfeit_penalty(self) -> int:
        """The largest promotion of a round."""
        return self.seats - 1

    @staticmethod
    def get_top_rank(move: Move) -> str:
        return notation.get_top_rank(move.code)

    @staticmethod
    def get_deck(view: View) -> Sequence[str]:
        card_order = notation.get_card_order(notation.parse_level(view.facts["level"]))
        return [card for card, _ in card_order for _ in range(2)]

    def give(self, card: str | Iterable[str]) -> None:
        """Pay a tribute or return a card for the current player."""
        if self._state[PHASE] != OPENING:
            raise IllegalMoveError("there is no tribute or return to give now", "wrong_phase")
        self.play(card)

    def readings(self, cards: str | Iterable[str]) -> list[Turn]:
        if self.finished:
            raise IllegalMoveError("the game is over", "game_over")
        return actions.list_legal_readings(self._state, join_cards(cards))

    def list_straight_flushes(self, seat: int) -> list[tuple[str, ...]]:
        """Return the cards of each straight flush in the hand of `seat`, those with the fewest wilds first."""
        return actions.list_straight_flushes(self._state, self._validate_seat(seat))

    def notate(self, turn: Turn) -> str:
        """Return the exact cards of `turn`, with its reading if they have a stronger one."""
        text, code = super().notate(turn), turn.move.code
        if moves.get_move_wild_count(code) and len(turn.cards) > 4:
            strongest = queries.list_reading_codes(turn.cards, moves.get_level(code), self._state[slots.RULES])[0]
            return text if code == strongest else text + notation.format_reading(code)
        return text

    def next_game(self) -> Game | None:
        """Return the next round of the match, or None if this round won it or is an endgame position."""
        state = self._state
        if not self.finished:
            raise IllegalMoveError("the round is not finished, so the next cannot be dealt", "not_finished")
        if slots.get_match_winner(state) != NO_SEAT or "position" in self.setup:
            return None
        levels, failures = zip(slots.compute_next_standing(state, 0), slots.compute_next_standing(state, 1))
        order = self.finishing_order
        standing = Standing(self.round + 1, slots.get_winning_team(state), levels, failures, order, order[0])
        seed, number, level = self.setup["seed"], self.setup["number"], self.setup.get("level")
        return type(self)(seed, self.rules, number=number, level=level, standing=standing.to_json())

    def create_rematch(self) -> Game:
        return Game(self.setup["seed"], self.rules, number=self.setup["number"] + 1, level=self.setup.get("level"))

    def facts(self) -> dict[str, Any]:
        state, finished = self._state, self.finished
        next_levels = [slots.compute_next_standing(state, team)[0] for team in range(2)] if finished else []
        return {
            "round": self.round,
            "level": self.level,
            "wild": notation.get_wild_name(state[slots.LEVEL]),
            "host": state[slots.HOST_TEAM],
            "levels": [notation.format_level(state[slots.TEAM_LEVELS + team]) for team in range(2)],
            "failures": state[slots.ACE_FAILURE_COUNTS : slots.ACE_FAILURE_COUNTS + 2],
            "previous": list(self._get_finishing_order(slots.PREVIOUS_FINISH_POSITIONS)),
            "transfers": self._list_transfers(),
            "refused": bool(state[slots.TRIBUTE_REFUSED]),
            "order": list(self.finishing_order),
            "winner": slots.find_seat_at_position(state, slots.FINISH_POSITIONS, 1) if finished else NO_SEAT,
            "promotion": slots.compute_promotion(state) if finished else 0,
            "next_levels": list(map(notation.format_level, next_levels)),
            "match_winner": slots.get_match_winner(state),
        }

    def _get_finishing_order(self, first_slot: int) -> tuple[int, ...]:
        finish_positions = self._state[first_slot : first_slot + slots.SEAT_COUNT]
        return tuple([seat for position, seat in sorted(zip(finish_positions, range(slots.SEAT_COUNT))) if position])

    def _list_transfers(self) -> list[dict[str, Any]]:
        state = self._state
        return [
            {
                "kind": self.move_of(code).kind,
                "from": previous_state[CURRENT_SEAT],
                "to": tribute.get_counterpart(state, previous_state[CURRENT_SEAT]),
                "card": notation.unpack_cards(tribute.get_transfer_card(code), 0, state[slots.LEVEL])[0],
            }
            for previous_state, code, _ in self._steps[: slots.SEAT_COUNT]
            if previous_state[PHASE] == OPENING
        ]

    def _get_hand(self, state: list[int], seat: int) -> tuple[str, ...]:
        return actions.get_hand(state, seat)

    def _get_hand_size(self, seat: int) -> int:
        return self._state[slots.HAND_SIZES + seat]

    def _select_cards(self, state: list[int], move: Move) -> tuple[str, ...]:
        return actions.select_cards(state, move.code)

    def _find_played_cards(self, state: list[int], move: Move, next_state: list[int]) -> tuple[str, ...]:
        if state[PHASE] == OPENING:
            return self._select_cards(state, move)
        return actions.find_removed_cards(state, move.code, next_state)

    def _match_turn(self, turn: Turn) -> Turn | None:
        return actions.match_turn(self._state, turn)

    def _parse_open_phrase(self, text: str) -> Phrase:
        return notation.parse_level_phrase(text, self._state[slots.LEVEL], allow_open=True)

    def _parse_turn(self, text: str) -> Turn:
        return actions.parse_turn(self._state, text)

    def _apply_turn(self, turn: Turn) -> None:
        apply_exact_move(self._state, turn.move.code, *notation.pack_cards(turn.cards))
