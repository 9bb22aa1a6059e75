"""A vectorized environment that steps many games in one call."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from paizhuo import games
from paizhuo.batch.operations import BatchOperations
from paizhuo.core.backends import Array
from paizhuo.core.errors import IllegalMoveError, PaizhuoError, validate_int
from paizhuo.core.rng import derive_run_key
from paizhuo.core.state import CURRENT_SEAT, OPENING, PHASE

MAX_SIZE = 1 << 20
MAX_THREADS = 256
_GPU_WORKERS_PER_TABLE = 16  # moves are encoded in parallel, and a decision has 12 to 19 on average


class Batch(NamedTuple):
    """N games, each at a decision. Game i owns rows `offsets[i]:offsets[i + 1]` of the M moves.

    The fields are NumPy arrays on the device "cpu", and PyTorch tensors on "cuda".
    """

    observations: Array
    """uint8 [N, observation_size]: what the acting seat knows."""
    offsets: Array
    moves: Array
    """[M]: every legal move, as `Game.move_of` takes it."""
    candidates: Array
    """uint8 [M, candidate_size]: the features of each move."""
    hidden: Array
    """uint8 [N, hidden_size]: the other hands, for a critic. It has no columns unless requested."""
    seats: Array
    """[N]: the acting seat."""
    opening: Array
    """bool [N]: whether the decision is a bid or a tribute."""
    done: Array
    """bool [N]: whether the last step finished a game here, so that the other fields show its successor."""
    rewards: Array
    """[N, seats]: that finished game's scores, else zeros."""


class BatchedEnv:
    """`size` tables. Table i plays games i, i + size, i + 2 * size, ... of the run with this seed."""

    def __init__(
        self,
        game: str,
        size: int,
        *,
        seed: int = 0,
        rules: str | None = None,
        opening: bool | float = False,
        hidden: bool = False,
        skip_forced: bool = False,
        threads: int = 1,
        features: int = 1,
        device: str = "cpu",
    ) -> None:
        """`opening` enables bidding or tribute, or gives the fraction of the tables that have it.

        With `skip_forced`, a seat's only legal move is applied automatically. `features` is the encoding's version.
        """
        if not isinstance(opening, int | float | np.integer | np.floating | np.bool_) or not 0 <= opening <= 1:
            raise PaizhuoError(f"opening must be True, False or a share from 0 to 1, not {opening!r}")
        game_class = games.get_game_class(game)
        self.size = size = validate_int(size, "size", 1, MAX_SIZE)
        self._rules = game_class.rules_code(games.validate_rules(game, rules))
        threads = validate_int(threads, "threads", 1, MAX_THREADS)
        worker_count = threads if device == "cpu" else size * _GPU_WORKERS_PER_TABLE
        self.operations = operations = BatchOperations(game, worker_count, features=features, device=device)
        self.features = operations.features
        self.seats = game_class.kernels.seat_count
        self._run_key, self._hidden, self._skip_forced = derive_run_key(seed), bool(hidden), bool(skip_forced)
        self._openings = operations.create_array(np.arange(size) < round(float(opening) * size))
        self._states = operations.create_zeros(size, game_class.kernels.state_size)
        self._offsets: Array = None
        self._moves: Array = None
        self.numbers = operations.create_array(np.arange(size))
        """The number in the run of each table's game."""

    def reset(self) -> Batch:
        """Start again from the run's first games."""
        zeros, self.numbers = self.operations.create_zeros, self.operations.create_array(np.arange(self.size))
        return self._create_batch(zeros(self.size), zeros(self.size, dtype="bool"), zeros(self.size, self.seats))

    def step(self, choices: Any) -> Batch:
        """Apply each table's move, given as an index into that table's own moves."""
        counts, scores = self.operations.advance(self._states, self._select_moves(choices), self._skip_forced)
        done = counts == 0
        self.numbers += self.size * done
        return self._create_batch(counts, done, scores)

    def _select_moves(self, choices: Any) -> Array:
        if self._offsets is None:
            raise PaizhuoError("call reset() before step()")
        xp = self.operations.xp
        try:
            indices = self.operations.create_array(choices)
        except (TypeError, ValueError):
            raise PaizhuoError(f"choices must be {self.size} ints, not nested lists or other values") from None
        if indices.shape != (self.size,) or "int" not in str(indices.dtype):
            raise PaizhuoError(f"choices must be {self.size} ints, not {indices.dtype} of shape {tuple(indices.shape)}")
        rows = self._offsets[:-1] + xp.asarray(indices, dtype=xp.int64)
        is_invalid = (rows < self._offsets[:-1]) | (rows >= self._offsets[1:])
        if is_invalid.any():
            table = is_invalid.tolist().index(True)
            count = int(self._offsets[table + 1] - self._offsets[table])
            raise IllegalMoveError(f"table {table} has moves 0 to {count - 1}, not {int(indices[table])}")
        return self._moves[rows]

    def _create_batch(self, counts: Array, done: Array, rewards: Array) -> Batch:
        """Deal a new game at each table whose count of legal moves is 0, and encode all tables."""
        operations, states = self.operations, self._states
        operations.deal_games(
            states, counts, self._run_key, self.numbers, self._rules, self._openings, self._skip_forced
        )
        encoded = operations.encode(states, counts, self._hidden)
        # The kernels do not validate moves, so the next step must not read arrays that the caller can modify.
        self._offsets, self._moves, seats = (
            operations.xp.asarray(array, copy=True)
            for array in (encoded.offsets, encoded.moves, states[:, CURRENT_SEAT])
        )
        return Batch(*encoded[:-1], seats, states[:, PHASE] == OPENING, done, rewards)
