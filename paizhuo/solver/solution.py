"""The solution of a game's current position: its winning moves, and a line of best play."""

from __future__ import annotations

from contextlib import suppress
from typing import Iterator, NamedTuple

from paizhuo import games
from paizhuo.core.dependencies import can_compile
from paizhuo.core.errors import IllegalMoveError, PaizhuoError, validate_int
from paizhuo.core.game import Game
from paizhuo.core.state import CURRENT_SEAT, NO_SEAT
from paizhuo.solver.engine import SearchEngine, SearchLimitError

DEFAULT_SECONDS, MAX_SECONDS = 30.0, 86_400
MAX_NODES = 10**15
_MAX_PLAIN_NODES = 4_000  # a search of this size ends sooner in plain Python than Numba loads


class Solution(NamedTuple):
    """The result for the team of the seat to move. Each move is text that `Game.play` accepts."""

    result: str
    """`win`, `loss`, or `unknown` if a limit was reached before either was proved."""
    winning_moves: list[str] | None
    """The moves that are proved to win, or None if the result is unknown."""
    unsolved_moves: list[str]
    """The moves that were not searched to the end."""
    line: list[str]
    """The turns to the end of the game: the winners' proof, against the defence that lasts longest."""
    nodes: int


def solve(
    game: Game,
    *,
    all_moves: bool = True,
    max_seconds: float = DEFAULT_SECONDS,
    max_nodes: int = MAX_NODES,
    compiled: bool | None = None,
) -> Solution:
    """Solve `game` with every hand visible. Without `all_moves`, stop at the first winning move.

    By default the search is compiled if it is long and Numba is installed.
    """
    if game.finished:
        raise IllegalMoveError("the game is over", "game_over")
    if game.phase != "playing":
        raise IllegalMoveError(f"the {game.phase} is not over, and only card play can be solved", "wrong_phase")
    if games.get_endgame_kernels(game.name).get_winning_team(list(game.state)) != NO_SEAT:
        raise IllegalMoveError("a player has gone out, so the winner is already known", "game_over")
    if not (isinstance(max_seconds, (int, float)) and 0 < max_seconds <= MAX_SECONDS):
        raise PaizhuoError(f"max_seconds must be above 0 and at most {MAX_SECONDS:,}, not {max_seconds!r}")
    max_nodes = validate_int(max_nodes, "max_nodes", 1, MAX_NODES)
    if compiled is None and can_compile():
        solution = _Solver(game, False, min(max_nodes, _MAX_PLAIN_NODES), max_seconds).solve_root(all_moves)
        if solution.nodes < _MAX_PLAIN_NODES:
            return solution
        compiled = True
    return _Solver(game, bool(compiled), max_nodes, max_seconds).solve_root(all_moves)


class _Solver:
    def __init__(self, game: Game, compiled: bool, max_nodes: int, max_seconds: float) -> None:
        self._game, self._kernels = game, games.get_endgame_kernels(game.name)
        card_count = sum(map(len, game.hands))
        self._engine = SearchEngine(
            game.name, card_count, compiled=compiled, max_nodes=max_nodes, max_seconds=max_seconds
        )

    def solve_root(self, all_moves: bool) -> Solution:
        state, team = list(self._game.state), self._game.teams[self._game.current_player]
        choices: list[int] = []
        wins: dict[int, bool] = {}
        line: list[str] = []
        is_complete = False
        with suppress(SearchLimitError):
            choices = self._list_choices(state)
            for choice in choices:
                wins[choice] = self._engine.solve_state(self._apply_choice(state, choice)).winning_team == team
                if wins[choice] and not line:
                    line = [*self._generate_line(state)]
                    if not all_moves:
                        break
            is_complete = True
            line = line or [*self._generate_line(state)]
        result = "win" if any(wins.values()) else "loss" if is_complete else "unknown"
        winning_moves = self._format_choices(state, [choice for choice in wins if wins[choice]])
        unsolved_moves = self._format_choices(state, [choice for choice in choices if choice not in wins])
        node_count = self._engine.node_count
        return Solution(result, None if result == "unknown" else winning_moves, unsolved_moves, line, node_count)

    def _generate_line(self, state: list[int]) -> Iterator[str]:
        while self._kernels.get_winning_team(state) == NO_SEAT:
            team, best, max_length = self._game.kernels.get_team(state, state[CURRENT_SEAT]), 0, -1
            for choice in self._list_choices(state):
                proof = self._engine.solve_state(self._apply_choice(state, choice))
                if proof.winning_team == team:
                    best = choice
                    break
                if proof.length > max_length:
                    best, max_length = choice, proof.length
            yield self._kernels.format_move(state, best)
            state = self._apply_choice(state, best)

    def _list_choices(self, state: list[int]) -> list[int]:
        """Return the choices in `state`, highest priority first."""
        choices, priorities = [0] * self._kernels.max_moves, [0] * self._kernels.max_moves
        count = self._kernels.generate_moves(state, choices)
        if count < 0:
            raise SearchLimitError
        self._kernels.compute_priorities(state, choices, count, priorities)
        return [choices[index] for index in sorted(range(count), key=lambda index: -priorities[index])]

    def _apply_choice(self, state: list[int], choice: int) -> list[int]:
        child = state[:]
        self._kernels.apply_move(child, choice)
        return child

    def _format_choices(self, state: list[int], choices: list[int]) -> list[str]:
        """Return the text of `choices`, in the order of the legal moves."""
        listed = [0] * self._kernels.max_moves
        count, selected = self._kernels.generate_moves(state, listed), set(choices)
        return [self._kernels.format_move(state, choice) for choice in listed[:count] if choice in selected]
