"""Playing many rounds at once on the compiled path, for agents that move in batches."""

from collections.abc import Sequence

import numpy as np

from paizhuo.agents.base import BatchAgent, DecisionBatch
from paizhuo.batch.hidden_cards import conceal_states
from paizhuo.batch.operations import NO_MOVE, BatchOperations, Int64Array
from paizhuo.batch.policies import select_first_moves
from paizhuo.core.game import Game
from paizhuo.core.state import CURRENT_SEAT, OPENING, PHASE


class LockstepPlayer:
    """Makes one turn of every unfinished game in each step."""

    def __init__(self, game: str, players: Sequence[BatchAgent], openers: Sequence[BatchAgent]) -> None:
        self._operations = BatchOperations(game)
        self._agents = [*players, *(opener for opener in openers if opener not in players)]
        self._agent_indices = np.array([[*map(self._agents.index, group)] for group in (players, openers)])

    def play_rounds(self, games: Sequence[Game], sides: Sequence[Sequence[int]], max_opening_turns: int) -> None:
        """Play each of the new `games` to its end, or until its opening has had `max_opening_turns` turns.

        `sides` gives the index of each seat's player in each game.
        """
        states, seat_sides = np.array([game.state for game in games]), np.array(sides)
        game_indices, moves = np.arange(len(games)), np.full(len(games), NO_MOVE)
        final_states = np.empty_like(states)
        steps: list[tuple[Int64Array, Int64Array, Int64Array]] = []
        while True:
            move_counts, _ = self._operations.advance(states, moves)
            is_active = move_counts > 0
            if len(steps) == max_opening_turns:
                is_active &= states[:, PHASE] != OPENING
            final_states[game_indices[~is_active]] = states[~is_active]
            states, game_indices, move_counts = states[is_active], game_indices[is_active], move_counts[is_active]
            if not len(states):
                break
            acting_sides = seat_sides[game_indices, states[:, CURRENT_SEAT]]
            moves = self._select_moves(states, move_counts, acting_sides, len(steps))
            steps.append((game_indices, states.copy(), moves))
        step_games, step_states, step_moves = (np.concatenate(column) for column in zip(*steps))
        order, start = np.argsort(step_games, kind="stable"), 0
        for game, stop, final_state in zip(games, np.bincount(step_games).cumsum().tolist(), final_states.tolist()):
            rows, start = order[start:stop], stop
            game.append_steps(step_states[rows].tolist(), step_moves[rows].tolist(), final_state)

    def _select_moves(
        self, states: Int64Array, move_counts: Int64Array, acting_sides: Int64Array, turn_count: int
    ) -> Int64Array:
        game, moves = self._operations.game, np.empty(len(states), np.int64)
        agent_indices = self._agent_indices[(states[:, PHASE] == OPENING).astype(int), acting_sides]
        is_forced = move_counts == 1
        moves[is_forced] = select_first_moves(game, states[is_forced])
        for agent_index, agent in enumerate(self._agents):
            rows = np.flatnonzero((agent_indices == agent_index) & ~is_forced)
            if len(rows):
                concealed = states[rows]
                conceal_states(game, concealed)
                turn_counts = np.full(len(rows), turn_count)
                moves[rows] = agent.select_moves(DecisionBatch(game, concealed, move_counts[rows], turn_counts))
        return moves
