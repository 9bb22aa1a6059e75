"""The solver's search: depth-first minimax over win and loss, with a transposition table and move ordering.

With two values, alpha-beta pruning reduces to stopping at a node's first winning move. The search is iterative, so it
can be suspended after a number of nodes and resumed.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any, Callable

from paizhuo import games
from paizhuo.core.kernel import IntBuffer
from paizhuo.core.state import CURRENT_SEAT, NO_SEAT

SUSPENDED, OVERFLOW = -1, -2
# The slots of a frame, for one depth of the search.
_UNTRIED_COUNT, _TABLE_INDEX, _CHECKSUM, _MAX_LENGTH, _FORCED_COUNT, FRAME_SIZE = range(6)
# A table entry holds a checksum, then the result: the length of the line in turns, then the bit of the winning team.
_RESULT_BITS = 10
_RESULT_MASK = (1 << _RESULT_BITS) - 1

SearchKernel = Callable[[Any, Any, Any, Any, IntBuffer, int, int], "tuple[int, int, int]"]


@lru_cache(maxsize=None)
def create_search_kernel(game: str) -> SearchKernel:
    """Return the search of `game`, as plain Python that Numba can compile."""
    get_team, endgame = games.get_game_class(game).kernels.get_team, games.get_endgame_kernels(game)
    slot_count, generate_moves, apply_move = endgame.slot_count, endgame.generate_moves, endgame.apply_move
    get_winning_team, hash_position = endgame.get_winning_team, endgame.hash_position
    compute_priorities = endgame.compute_priorities

    def search_position(
        states: Any, moves: Any, priorities: Any, frames: Any, table: IntBuffer, depth: int, node_budget: int
    ) -> tuple[int, int, int]:
        """Solve `states[0]`, continuing from `depth`. The first four arguments have a row for each depth.

        Returns `2 * length + winning team`, SUSPENDED or OVERFLOW; the depth to resume from; and the budget left. The
        length is that of the winner's proof against the defence that lasts longest.
        """
        while True:
            if node_budget == 0:
                return SUSPENDED, depth, 0
            node_budget -= 1
            state, frame, move_count, forced_count = states[depth], frames[depth], 0, 0
            result = get_winning_team(state)
            while result == NO_SEAT:
                move_count = generate_moves(state, moves[depth])
                if move_count != 1:
                    break
                apply_move(state, moves[depth][0])
                result, forced_count = get_winning_team(state), forced_count + 1
            if move_count < 0:
                return OVERFLOW, 0, node_budget
            if result == NO_SEAT:
                index, checksum = hash_position(state)
                index, checksum = index & len(table) - 1, (checksum | 1 << _RESULT_BITS) & ~_RESULT_MASK
                if table[index] & ~_RESULT_MASK == checksum:
                    result = table[index] & _RESULT_MASK
                else:
                    frame[_UNTRIED_COUNT], frame[_TABLE_INDEX], frame[_CHECKSUM] = move_count, index, checksum
                    frame[_MAX_LENGTH], frame[_FORCED_COUNT] = 0, forced_count
                    compute_priorities(state, moves[depth], move_count, priorities[depth])
            while result != NO_SEAT:  # propagate the result until a node has a move left that could change it
                result += 2 * forced_count
                if depth == 0:
                    return result, 0, node_budget
                depth -= 1
                state, frame, result = states[depth], frames[depth], result + 2
                if result & 1 != get_team(state, state[CURRENT_SEAT]):
                    result = frame[_MAX_LENGTH] = max(result, frame[_MAX_LENGTH])
                    if frame[_UNTRIED_COUNT]:
                        break
                table[frame[_TABLE_INDEX]], forced_count = frame[_CHECKSUM] | result, frame[_FORCED_COUNT]
            untried_moves, untried_priorities, best = moves[depth], priorities[depth], 0
            last = frame[_UNTRIED_COUNT] = frame[_UNTRIED_COUNT] - 1
            for candidate in range(1, last + 1):
                if untried_priorities[candidate] > untried_priorities[best]:
                    best = candidate
            move = untried_moves[best]
            untried_moves[best], untried_priorities[best] = untried_moves[last], untried_priorities[last]
            depth += 1
            child = states[depth]
            for slot in range(slot_count):
                child[slot] = state[slot]
            apply_move(child, move)

    return search_position
