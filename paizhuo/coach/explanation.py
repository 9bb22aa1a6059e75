"""The facts that speak for or against a move, computed from one seat's view."""

from __future__ import annotations

from typing import NamedTuple, Sequence

from paizhuo import games
from paizhuo.agents.base import Choice
from paizhuo.agents.random_agent import derive_view_key
from paizhuo.core.move import Move, View
from paizhuo.core.rng import derive_key
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, PASS

SAMPLE_COUNT = 200  # of deals, for a standard error of at most 3.5 percentage points
_MAX_RUN_NODES = 200


class Explanation(NamedTuple):
    """One legal move. Its facts depend on the seat's hand, so they are private to that seat."""

    move: Move
    win_chance: float | None
    remaining_plays: tuple[Move, ...]
    """The plays into which the rest of the hand splits."""
    replies: tuple[Move, ...] | None
    """The plays that beat it, of unseen cards and small enough for an opponent's hand. None unless cards are played."""
    reply_chance: float
    """The probability that an opponent holds a reply of the same type, if the unseen cards are dealt at random."""
    bomb_chance: float
    """The same for a bomb that beats it."""
    forced_line: tuple[Move, ...]
    """Plays that empty the hand, starting with this one, of which no opponent can beat any but the last. Or empty."""


def explain_moves(view: View, choices: Sequence[Choice]) -> list[Explanation]:
    """Explain each of `choices`, which an agent gave for `view`."""
    return list(map(_Explainer(view).explain_choice, choices))


class _Explainer:
    def __init__(self, view: View) -> None:
        self._view, self._state = view, list(view.state)
        self._game_class, self._analysis = games.get_game_class(view.game), games.get_hand_analysis(view.game)
        self._kernels = self._game_class.kernels
        self._move_buffer = [PASS] * self._kernels.max_moves
        teams = [self._kernels.get_team(self._state, seat) for seat in range(len(view.hand_sizes))]
        self._opponents = [
            seat for seat, size in enumerate(view.hand_sizes) if size and teams[seat] != teams[view.seat]
        ]
        self._deals: list[list[int]] = []
        self._replies: dict[tuple[str, int, int], tuple[Move, ...]] = {}

    def explain_choice(self, choice: Choice) -> Explanation:
        move = choice.move
        next_state = self._apply_move(self._state, move.code) if move.ranks else self._state
        remaining_plays = tuple(self._analysis.plan_plays(next_state, self._view.seat))
        if self._view.phase != "playing" or move.code == PASS:
            return Explanation(move, choice.win_chance, remaining_plays, None, 0.0, 0.0, ())
        replies = self._list_replies(move)
        reply_chance, bomb_chance = self._estimate_reply_chances(move) if replies else (0.0, 0.0)
        forced_line = self._find_run(self._state, [move], set())
        return Explanation(move, choice.win_chance, remaining_plays, replies, reply_chance, bomb_chance, forced_line)

    def _list_replies(self, move: Move) -> tuple[Move, ...]:
        reading = move.kind, move.key, len(move.ranks)
        if reading not in self._replies:
            max_size = max(self._view.hand_sizes[seat] for seat in self._opponents)
            replies = self._analysis.list_unseen_replies(self._state, self._view.seat, move)
            self._replies[reading] = tuple(reply for reply in replies if len(reply.ranks) <= max_size)
        return self._replies[reading]

    def _estimate_reply_chances(self, move: Move) -> tuple[float, float]:
        """Return the fractions of the sampled deals with a reply of the same type, and with a bomb."""
        if not self._deals:
            key = derive_view_key(0, self._view)
            self._deals = [self._state[:] for _ in range(SAMPLE_COUNT)]
            for index, deal in enumerate(self._deals):
                self._kernels.redeal(deal, self._view.seat, derive_key(key, index))
        reply_count = bomb_count = 0
        for deal in self._deals:
            are_bombs = set()
            for opponent in self._opponents:
                deal[CURRENT_SEAT], deal[MOVE_TO_BEAT] = opponent, move.code
                are_bombs |= {reply.kind in self._game_class.bomb_kinds for reply in self._list_moves(deal)[:-1]}
            reply_count, bomb_count = reply_count + (False in are_bombs), bomb_count + (True in are_bombs)
        return reply_count / SAMPLE_COUNT, bomb_count / SAMPLE_COUNT

    def _find_run(self, state: list[int], moves: list[Move], visited: set[tuple[Move, ...]]) -> tuple[Move, ...]:
        """Search depth-first for a forced line that starts with one of `moves`. It gives up after _MAX_RUN_NODES."""
        hand_size = self._analysis.get_hand_size(state, self._view.seat)
        for move in sorted(moves, key=lambda move: -len(move.ranks)):
            if len(move.ranks) == hand_size:
                return (move,)
            if len(visited) < _MAX_RUN_NODES and not self._list_replies(move):
                next_state = self._apply_move(state, move.code)
                while next_state[MOVE_TO_BEAT] != PASS:
                    self._kernels.apply_move(next_state, PASS)
                leads = self._list_moves(next_state)
                if tuple(leads) not in visited:
                    visited.add(tuple(leads))
                    if line := self._find_run(next_state, leads, visited):
                        return (move, *line)
        return ()

    def _list_moves(self, state: list[int]) -> list[Move]:
        count = self._kernels.generate_legal_moves(state, self._move_buffer)
        return list(map(self._game_class.move_of, self._move_buffer[:count]))

    def _apply_move(self, state: list[int], code: int) -> list[int]:
        next_state = state[:]
        self._kernels.apply_move(next_state, code)
        return next_state
