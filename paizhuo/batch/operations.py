"""Compiled operations on arrays of states, on the CPU or a GPU: deal, advance and encode."""

from __future__ import annotations

from importlib import import_module
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from paizhuo import games
from paizhuo.batch.row_kernels import NO_MOVE, create_row_kernels
from paizhuo.core.backends import Array, Backend, validate_device
from paizhuo.core.backends.cpu import CpuBackend
from paizhuo.core.errors import PaizhuoError

__all__ = ["NO_MOVE", "BatchOperations", "EncodedBatch", "Int64Array", "UInt8Array"]

Int64Array = NDArray[np.int64]
UInt8Array = NDArray[np.uint8]


class EncodedBatch(NamedTuple):
    """N states as their acting seats see them. State i owns rows `offsets[i]:offsets[i + 1]` of the M moves."""

    observations: Array  # uint8 [N, observation_size]
    offsets: Array  # int64 [N + 1]
    moves: Array  # int64 [M]
    candidates: Array  # uint8 [M, candidate_size]
    hidden: Array  # uint8 [N, hidden_size], or [N, 0] unless requested
    owners: Array  # int64 [M]: the index of each move's state


class BatchOperations:
    """Operates on int64 arrays with one kernel state in each row. It validates their shapes but not their contents.

    Arrays are NumPy's on the device "cpu", and PyTorch's on "cuda".
    """

    def __init__(
        self, game: str, worker_count: int = 1, *, features: int = games.LATEST_FEATURES, device: str = "cpu"
    ) -> None:
        """`worker_count` is the number of CPU threads, or the maximum number of GPU threads."""
        self.game, self.device, self._worker_count = game, validate_device(device), worker_count
        self.kernels = games.get_game_class(game).kernels
        self.features = games.get_features(game, features)
        self._row_kernels = create_row_kernels(game)
        self._backend: Backend
        if device == "cpu":
            self._backend = CpuBackend(self.kernels.max_moves, self.features.scratch_size, worker_count)
        else:
            backend_class = import_module("paizhuo.core.backends.cuda").CudaBackend
            self._backend = backend_class(self.kernels.max_moves, self.features.min_scratch_size, worker_count)
        self.xp = self._backend.xp

    def __getstate__(self) -> dict[str, Any]:
        """Return the constructor's arguments, so that a copy has its own threads and buffers."""
        version = self.features.version
        return {"game": self.game, "worker_count": self._worker_count, "features": version, "device": self.device}

    def __setstate__(self, arguments: dict[str, Any]) -> None:
        BatchOperations.__init__(self, **arguments)

    def create_zeros(self, *shape: int, dtype: str = "int64") -> Array:
        return self.xp.zeros(shape, dtype=getattr(self.xp, dtype), device=self._backend.device)

    def create_array(self, values: Any) -> Array:
        """Return `values` on the device, without a copy if they are already there."""
        return self.xp.asarray(values, device=self._backend.device)

    def deal_games(
        self, states: Array, counts: Array, run_key: int, numbers: Array, rules: int, openings: Array, skip_forced: bool
    ) -> None:
        """Where `counts[i]` is 0, start game `numbers[i]` of a run, and set `counts[i]` to its number of moves."""
        self._validate_shapes(states, counts)
        run, size = self._backend.run_operation, len(states)
        run(self._row_kernels.deal_row, size, states, counts == 0, run_key, numbers, rules, openings)
        moves, scores = self.xp.full_like(counts, NO_MOVE), self.create_zeros(size, self.kernels.seat_count)
        run(self._row_kernels.advance_row, size, states, moves, skip_forced, counts, scores)

    def advance(self, states: Array, moves: Array, skip_forced: bool = False) -> tuple[Array, Array]:
        """Apply a move, or NO_MOVE, to each state, and with `skip_forced` the forced moves that follow.

        Returns each state's number of legal moves, and its scores, which are zeros until it is finished.
        """
        self._validate_shapes(states, moves)
        size = len(states)
        counts, scores = self.create_zeros(size), self.create_zeros(size, self.kernels.seat_count)
        self._backend.run_operation(self._row_kernels.advance_row, size, states, moves, skip_forced, counts, scores)
        return counts, scores

    def encode(self, states: Array, counts: Array, hidden: bool = False) -> EncodedBatch:
        """Encode unfinished states that have `counts` legal moves. A count of 0 omits the state's moves."""
        self._validate_shapes(states, counts)
        run, zeros, features, size = self._backend.run_operation, self.create_zeros, self.features, len(states)
        offsets = zeros(size + 1)
        offsets[1:] = counts.cumsum(0)
        move_count, (context_start, context_stop) = int(offsets[-1]), features.context_slots
        observations = zeros(size, features.observation_size, dtype="uint8")
        hidden_rows = zeros(size, features.hidden_size if hidden else 0, dtype="uint8")
        candidates = zeros(move_count, features.candidate_size, dtype="uint8")
        contexts, moves, owners = zeros(size, context_stop - context_start), zeros(move_count), zeros(move_count)
        # numba-cuda cannot pass an empty array, so `observations` is the placeholder for unrequested hidden rows.
        outputs = observations, hidden, hidden_rows if hidden else observations, contexts, moves, owners
        run(self._row_kernels.encode_state_row, size, states, offsets, *outputs)
        run(self._row_kernels.encode_move_row, move_count, states, contexts, moves, owners, candidates)
        return EncodedBatch(observations, offsets, moves, candidates, hidden_rows, owners)

    def _validate_shapes(self, states: Array, vector: Array) -> None:
        if vector.ndim != 1 or states.shape != (len(vector), self.kernels.state_size) or states.dtype != self.xp.int64:
            raise PaizhuoError(
                f"{states.dtype} of shape {tuple(states.shape)} are not {self.game} states "
                f"for a vector of shape {tuple(vector.shape)}"
            )
