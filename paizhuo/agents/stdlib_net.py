"""The shipped `net`, run by the standard library alone. It starts in a fraction of the time that Numba takes."""

from __future__ import annotations

import json
import math
import struct
import time
from importlib import import_module
from itertools import repeat
from operator import add, mul
from typing import Any, Callable, Dict, Sequence

from paizhuo import games
from paizhuo.agents.base import require_legal_moves
from paizhuo.agents.network import Network, Shape
from paizhuo.agents.policy_agent import PolicyAgent
from paizhuo.agents.weights import get_weights_path
from paizhuo.core.move import Move, View
from paizhuo.core.state import CURRENT_SEAT

# A GuanDan hand with two wilds can have a thousand leads. Those that `rule` ranks last are skipped when time runs out.
_MAX_UNSORTED_MOVES, _ENCODING_SECONDS = 100, 0.65


class Matrix:
    """Rows of floats, with the array operations that `Network` uses."""

    def __init__(self, rows: Sequence[Any]) -> None:
        self._rows = rows

    def __add__(self, other: Matrix) -> Matrix:
        return self._combine_elements(add, other)

    def __mul__(self, other: Matrix) -> Matrix:
        return self._combine_elements(mul, other)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self._rows), len(self._rows[0])

    def reshape(self, row_count: int, group_count: int, group_size: int) -> Matrix:
        """Split each row into groups. `row_count` is -1."""
        starts = range(0, group_count * group_size, group_size)
        return Matrix([[list(row[start : start + group_size]) for start in starts] for row in self._rows])

    def sum(self, axis: int) -> Matrix:
        """Return the sum of each row. `axis` is -1."""
        return Matrix(list(map(sum, self._rows)))

    def tolist(self) -> list[Any]:
        return list(self._rows)

    def _combine_elements(self, operation: Callable[[float, float], float], other: Matrix) -> Matrix:
        return Matrix([tuple(map(operation, *rows)) for rows in zip(self._rows, other._rows)])


class _Weights:
    """A layer's rows, and half of each row's squared norm."""

    def __init__(self, rows: list[tuple[float, ...]]) -> None:
        self.rows, self.half_squares = rows, [math.hypot(*row) ** 2 / 2 for row in rows]


class StdlibPrimitives:
    def apply_linear(self, inputs: Matrix, weight: _Weights, bias: Sequence[float], /) -> Matrix:
        # Python 3.8 has no dot product in C, but it has a distance: x·w = (|x|² + |w|² - |x - w|²) / 2.
        offsets, outputs = list(map(add, weight.half_squares, bias)), []
        for row in inputs.tolist():
            half_square, distances = math.hypot(*row) ** 2 / 2, map(math.dist, repeat(row), weight.rows)
            outputs.append(tuple([half_square + offset - d * d / 2 for offset, d in zip(offsets, distances)]))
        return Matrix(outputs)

    def apply_relu(self, values: Matrix, /) -> Matrix:
        return Matrix([tuple([value if value > 0 else 0.0 for value in row]) for row in values.tolist()])

    def take_rows(self, rows: Matrix, indices: Sequence[int], /) -> Matrix:
        return Matrix(list(map(rows.tolist().__getitem__, indices)))


class StdlibNetAgent(PolicyAgent):
    """Ranks as `NetAgent` does, but for rounding, at some tens of milliseconds a move."""

    def __init__(self, game: str, seed: int = 0) -> None:
        """Every built-in agent accepts `seed`. This one does not use it."""
        self.game = game
        weights = _LazyWeights(get_weights_path(game))
        metadata = weights.metadata
        self.network = Network(Shape(**metadata["shape"]), weights, StdlibPrimitives())
        self._features = games.get_features(game, metadata["features"])
        self._scratch = [0] * self._features.min_scratch_size

    def _run_view(self, view: View) -> tuple[list[float], Matrix]:
        moves, state, features = require_legal_moves(view, self.game), list(view.state), self._features
        deadline, observation = time.monotonic() + _ENCODING_SECONDS, [0] * features.observation_size
        features.encode_observation(state, view.seat, observation, self._scratch)
        candidates: dict[Move, list[int]] = {}
        for move in moves if len(moves) <= _MAX_UNSORTED_MOVES else self._sort_by_rule(view):
            candidates[move] = [0] * features.candidate_size
            features.encode_move(state, move.code, candidates[move], self._scratch)
            if len(moves) > _MAX_UNSORTED_MOVES and time.monotonic() > deadline:
                break
        encodings = self.network.encode_observations(_create_float_matrix([observation]))
        rows = _create_float_matrix(list(candidates.values()))
        logits = dict(
            zip(candidates, self.network.compute_move_logits(encodings, rows, [0] * len(candidates)).tolist())
        )
        skipped_logit = min(logits.values()) - 1
        return [logits.get(move, skipped_logit) for move in moves], encodings

    def _evaluate_states(self, states: Sequence[Sequence[int]]) -> list[list[list[float]]]:
        features, rows = self._features, []
        for state in map(list, states):
            observation, hidden = [0] * features.observation_size, [0] * features.hidden_size
            features.encode_observation(state, state[CURRENT_SEAT], observation, self._scratch)
            features.encode_hidden(state, state[CURRENT_SEAT], hidden, self._scratch)
            rows.append(observation + hidden)
        all_values = self.network.compute_values(_create_float_matrix(rows)).tolist()
        return [
            values[-state[CURRENT_SEAT] :] + values[: -state[CURRENT_SEAT]] for state, values in zip(states, all_values)
        ]

    def _sort_by_rule(self, view: View) -> list[Move]:
        rule_agent = import_module(f"{__package__}.rule.{self.game}").RuleAgent()
        return [choice.move for choice in rule_agent.rank(view)]


def _create_float_matrix(rows: list[list[int]]) -> Matrix:
    return Matrix([tuple(map(float, row)) for row in rows])


class _LazyWeights(Dict[str, Any]):
    """The tensors of a shipped checkpoint, which is safetensors in float16. Each is decoded at its first use."""

    def __init__(self, path: str) -> None:
        with open(path, "rb") as file:
            self._header = json.loads(file.read(int.from_bytes(file.read(8), "little")))
            self._data = memoryview(file.read())
        self.metadata = json.loads(self._header["__metadata__"]["paizhuo"])

    def __missing__(self, name: str) -> Any:
        entry = self._header[name]
        rows = list(struct.iter_unpack(f"<{entry['shape'][-1]}e", self._data[slice(*entry["data_offsets"])]))
        self[name] = _Weights(rows) if name.endswith(".weight") else rows[0]
        return self[name]
