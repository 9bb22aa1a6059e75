"""The buffers and limits of a search, which runs as plain Python or compiled."""

from __future__ import annotations

import time
from array import array
from typing import Any, Iterable, NamedTuple, Sequence

from paizhuo import games
from paizhuo.solver.minimax import FRAME_SIZE, OVERFLOW, SUSPENDED, create_search_kernel

# The node counts between two readings of the clock: about 50 ms.
_PLAIN_SLICE, _COMPILED_SLICE = 2_000, 250_000
_MIN_TABLE_BITS, _MAX_TABLE_BITS = 16, 24  # of the entry count; an entry has 8 bytes


class SearchLimitError(Exception):
    """The search passed its node limit or its deadline, or met a position with too many choices."""


class Proof(NamedTuple):
    winning_team: int
    length: int
    """The number of turns that the solver's strategy needs against the longest defence."""


class SearchEngine:
    """Solves states that share their rules and level, with one transposition table of fixed size."""

    def __init__(
        self, game: str, card_count: int, *, compiled: bool, max_nodes: int, max_seconds: float = float("inf")
    ) -> None:
        """No state has more than `card_count` cards. The limits cover all searches together, but no compilation."""
        kernels, max_moves = games.get_game_class(game).kernels, games.get_endgame_kernels(game).max_moves
        max_depth = (card_count + 1) * kernels.seat_count  # each play can be followed by a round of passes
        widths = (kernels.state_size, max_moves, max_moves, FRAME_SIZE)
        table_size = 1 << min(max(card_count - 5, _MIN_TABLE_BITS), _MAX_TABLE_BITS, max_nodes.bit_length())
        self._search: Any = create_search_kernel(game)
        self._max_nodes = max_nodes
        self._slice_size, self.node_count = _COMPILED_SLICE if compiled else _PLAIN_SLICE, 0
        self._buffers: list[Any]
        if compiled:
            import numpy as np

            from paizhuo.core.backends.cpu import compile_kernel

            self._search = compile_kernel(self._search, game)
            self._buffers = [np.zeros((max_depth, width), np.int64) for width in widths]
            self._buffers.append(np.zeros(table_size, np.int64))
            self._search(*self._buffers, 0, 0)  # compiles
        else:
            self._buffers = [[[0] * width for _ in range(max_depth)] for width in widths]
            self._buffers.append(array("q", [0]) * table_size)
        self._deadline = time.monotonic() + max_seconds

    def solve_state(self, state: Sequence[int]) -> Proof:
        """Return the result of `state` under perfect play, or raise `SearchLimitError`."""
        self._buffers[0][0][:] = state
        result, depth = SUSPENDED, 0
        while result == SUSPENDED:
            node_budget = min(self._slice_size, self._max_nodes - self.node_count)
            if node_budget <= 0 or time.monotonic() > self._deadline:
                raise SearchLimitError
            result, depth, remaining_budget = self._search(*self._buffers, depth, node_budget)
            self.node_count += node_budget - remaining_budget
        if result == OVERFLOW:
            raise SearchLimitError
        return Proof(result & 1, result >> 1)


def can_force_win(game: str, states: Iterable[Sequence[int]], seat: int, card_count: int, max_nodes: int) -> bool:
    """Return whether the team of `seat` wins each of `states`, as proved by a compiled search of `max_nodes` in all."""
    engine = SearchEngine(game, card_count, compiled=True, max_nodes=max_nodes)
    get_team = games.get_game_class(game).kernels.get_team
    try:
        return all(engine.solve_state(state).winning_team == get_team(list(state), seat) for state in states)
    except SearchLimitError:
        return False
