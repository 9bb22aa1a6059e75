"""The `net` agent: a trained policy, run by NumPy."""

from __future__ import annotations

import os
from collections.abc import Sequence

import numpy as np

from paizhuo.agents import checkpoint
from paizhuo.agents.base import BatchRanker, DecisionBatch, require_legal_moves
from paizhuo.agents.network import Network
from paizhuo.agents.policy_agent import PolicyAgent
from paizhuo.agents.ragged_logits import FloatArray, rotate_seats, select_best_rows
from paizhuo.agents.stakes import FIRST_STAKE_MOVE, evaluate_stake_choice
from paizhuo.agents.weights import get_weights_path
from paizhuo.batch.operations import NO_MOVE, BatchOperations, EncodedBatch, Int64Array
from paizhuo.core.backends import Array
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import View
from paizhuo.core.rng import derive_run_key
from paizhuo.core.state import CURRENT_SEAT

# BLAS rounds a row differently in a batch than alone, by far less than this. Closer logits are recomputed alone.
_ROUNDING_MARGIN = 1e-3


class NumpyPrimitives:
    def apply_linear(self, inputs: Array, weight: Array, bias: Array, /) -> Array:
        outputs = inputs @ weight.T
        outputs += bias
        return outputs

    def apply_relu(self, values: Array, /) -> Array:
        return np.maximum(values, 0, out=values)

    def take_rows(self, rows: Array, indices: Array, /) -> Array:
        return rows.take(indices, axis=0)


class NetAgent(PolicyAgent, BatchRanker):
    """Encodes with the compiled kernels, one view or many states at a time."""

    def __init__(self, game: str, seed: int = 0, weights: str | os.PathLike[str] | None = None) -> None:
        self.game, self.seed = game, derive_run_key(seed)
        self.operations = BatchOperations(game)
        shape, tensors, _ = checkpoint.load_checkpoint(weights or get_weights_path(game), game)
        self.network = Network(shape, tensors, NumpyPrimitives())

    def select_moves(self, batch: DecisionBatch) -> Int64Array:
        encoded = self.operations.encode(batch.states, batch.move_counts)
        logits = self.compute_logits(encoded)
        rows = select_best_rows(logits, encoded.offsets)
        is_near_best = logits > logits[rows][encoded.owners] - _ROUNDING_MARGIN
        moves: Int64Array = encoded.moves[rows]
        for index in np.flatnonzero(np.bincount(encoded.owners[is_near_best]) > 1):
            moves[index] = self.select_greedy_moves(batch.states[[index]], batch.move_counts[[index]])[0]
        for index in np.flatnonzero(moves >= FIRST_STAKE_MOVE):
            moves[index] = encoded.moves[encoded.offsets[index] + self._select_stake_choice(batch.states[index])]
        return moves

    def find_choice_indices(self, batch: DecisionBatch, moves: Int64Array) -> Int64Array:
        encoded = self.operations.encode(batch.states, batch.move_counts)
        logits, rows = self.compute_logits(encoded), np.flatnonzero(encoded.moves == moves[encoded.owners])
        gaps = logits - logits[rows][encoded.owners]
        indices = np.bincount(encoded.owners[gaps > 0], minlength=len(moves))
        for index in np.flatnonzero(np.bincount(encoded.owners[abs(gaps) < _ROUNDING_MARGIN]) > 1):
            single = self.operations.encode(batch.states[[index]], batch.move_counts[[index]])
            order = np.argsort(-self.compute_logits(single), kind="stable")
            indices[index] = single.moves[order].tolist().index(moves[index])
        for index in np.flatnonzero(moves >= FIRST_STAKE_MOVE):
            indices[index] = rows[index] != encoded.offsets[index] + self._select_stake_choice(batch.states[index])
        return indices

    def select_greedy_moves(self, states: Int64Array, move_counts: Int64Array) -> Int64Array:
        """Return the move with the highest logit in each state. Rounding may decide a near tie."""
        encoded = self.operations.encode(states, move_counts)
        moves: Int64Array = encoded.moves[select_best_rows(self.compute_logits(encoded), encoded.offsets)]
        return moves

    def compute_logits(self, encoded: EncodedBatch) -> FloatArray:
        """Return a logit for each move of `encoded`."""
        return self._run_actor(encoded)[0]

    def compute_values(self, states: Int64Array) -> FloatArray:
        """Return the critic's estimates, [N, seats, ESTIMATES], for states in which no hand is concealed."""
        encoded = self.operations.encode(states, np.zeros(len(states), np.int64), hidden=True)
        inputs = np.concatenate([encoded.observations, encoded.hidden], axis=1, dtype=np.float32)
        return rotate_seats(self.network.compute_values(inputs), -states[:, CURRENT_SEAT])

    def _select_stake_choice(self, state: Int64Array) -> int:
        return int(np.argmax(evaluate_stake_choice(state.tolist(), self.evaluate_moves, self._evaluate_states)[0]))

    def _evaluate_states(self, states: Sequence[Sequence[int]]) -> list[list[list[float]]]:
        values: list[list[list[float]]] = self.compute_values(np.array(states)).tolist()
        return values

    def _run_view(self, view: View) -> tuple[list[float], FloatArray]:
        codes = [move.code for move in require_legal_moves(view, self.game)]
        state = np.array([view.state])
        encoded = self.operations.encode(state, self.operations.advance(state, np.array([NO_MOVE]))[0])
        if encoded.moves.tolist() != codes:
            raise PaizhuoError("the view's legal moves are not those of its state")
        logits, encodings = self._run_actor(encoded)
        return logits.tolist(), encodings

    def _run_actor(self, encoded: EncodedBatch) -> tuple[FloatArray, FloatArray]:
        """Return the moves' logits and the states' encodings."""
        encodings = self.network.encode_observations(encoded.observations.astype(np.float32))
        candidates = encoded.candidates.astype(np.float32)
        return self.network.compute_move_logits(encodings, candidates, encoded.owners), encodings
