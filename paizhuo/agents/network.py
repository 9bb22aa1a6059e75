"""The network's arithmetic, written once for NumPy and the standard library (inference) and PyTorch (training).

The *actor* encodes a seat's observation once, and that encoding shifts and weights a small layer over each
candidate move. Two auxiliary heads read the same encoding: one estimates the win probability, and the *belief* head
predicts the hidden hands. The *critic* also sees the hidden hands, and values the state for every seat.
"""

from __future__ import annotations

import math
from typing import Any, Mapping, NamedTuple, Protocol

from paizhuo.core.backends import Array
from paizhuo.core.state import Features

WIN, SCORE = 0, 1  # the critic's two estimates for a seat: the sign of the score, and the scaled score
ESTIMATES = 2
_SCORE_UNIT, _SCORE_LIMIT = 4.0, 3.0  # the limit clips the long tail that bombs give to scores


def compute_outcomes(scores: Array, xp: Any) -> Array:
    """Return the critic's targets for final `scores`, on a new last axis of ESTIMATES. `xp` is the array library."""
    scores = xp.asarray(scores, dtype=xp.float32)
    return xp.stack([xp.sign(scores), xp.clip(scores / _SCORE_UNIT, -_SCORE_LIMIT, _SCORE_LIMIT)], -1)


class Shape(NamedTuple):
    """The widths and depths of a network. The field names are keys in checkpoints."""

    actor_width: int = 320
    actor_blocks: int = 3
    candidate_width: int = 96
    critic_width: int = 256
    critic_blocks: int = 2
    gated: bool = False
    """A plain block adds one ReLU layer to the encoding. A gated one is a ReGLU (Shazeer, 2020)."""
    belief: bool = False
    """Whether the actor has the head that predicts the hidden hands."""


def get_layer_sizes(shape: Shape, features: Features, seat_count: int) -> dict[str, tuple[int, int]]:
    """Return each layer's (output count, input count) by name."""
    actor, critic, candidate = shape.actor_width, shape.critic_width, shape.candidate_width
    return {
        "actor.in": (actor, features.observation_size),
        **_get_block_sizes("actor", actor, shape.actor_blocks, shape.gated),
        "actor.shift": (candidate, actor),
        "actor.weigh": (candidate, actor),
        "actor.chance": (2, actor),
        **({"actor.belief": (math.prod(features.hand_shape), actor)} if shape.belief else {}),
        "candidate": (candidate, features.candidate_size),
        "critic.in": (critic, features.observation_size + features.hidden_size),
        **_get_block_sizes("critic", critic, shape.critic_blocks, shape.gated),
        "critic.out": (seat_count * ESTIMATES, critic),
    }


def _get_block_sizes(prefix: str, width: int, count: int, gated: bool) -> dict[str, tuple[int, int]]:
    half = width // 2
    sizes = {"": (half, width), ".gain": (half, width), ".mix": (width, half)} if gated else {"": (width, width)}
    return {f"{prefix}.{block}{suffix}": size for block in range(count) for suffix, size in sizes.items()}


class Primitives(Protocol):
    """The operations whose interfaces differ between the array libraries."""

    def apply_linear(self, inputs: Array, weight: Array, bias: Array, /) -> Array: ...

    def apply_relu(self, values: Array, /) -> Array:
        """It may overwrite `values`."""

    def take_rows(self, rows: Array, indices: Array, /) -> Array: ...


class Network:
    """The forward pass over weights named `LAYER.weight` and `LAYER.bias`."""

    def __init__(self, shape: Shape, weights: Mapping[str, Array], primitives: Primitives) -> None:
        self.shape, self.weights, self._primitives = shape, weights, primitives
        self._apply_block = self._apply_gated_block if shape.gated else self._apply_plain_block

    def encode_observations(self, observations: Array) -> Array:
        """Return the actor's encodings, [N, actor_width], which its three heads take."""
        return self._apply_trunk("actor", self.shape.actor_blocks, observations)

    def compute_move_logits(self, encodings: Array, candidates: Array, owners: Array) -> Array:
        """Return a logit for each candidate. `owners` has the row of each candidate's encoding."""
        primitives, moves = self._primitives, self._apply_layer("candidate", candidates)
        moves += primitives.take_rows(self._apply_layer("actor.shift", encodings), owners)
        scales = primitives.take_rows(self._apply_layer("actor.weigh", encodings), owners)
        return (primitives.apply_relu(moves) * scales).sum(-1)

    def compute_win_terms(self, encodings: Array) -> Array:
        """Return [N, 2]: an intercept and a log slope.

        A move's log-odds of winning are `intercept + exp(log_slope) * (logit - the policy's mean logit)`.
        """
        return self._apply_layer("actor.chance", encodings)

    def compute_belief_logits(self, encodings: Array, features: Features) -> Array:
        """Return [N, other seats, ranks, counts], whose softmax over the last axis is the distribution of a count.

        Seats are in the order of play after the observer, and ranks in the order of the features' counts block.
        It requires `shape.belief`.
        """
        return self._apply_layer("actor.belief", encodings).reshape(-1, *features.hand_shape)

    def compute_values(self, observations_and_hidden: Array) -> Array:
        """Return [N, seats, ESTIMATES], with the acting seat first and the others in the order of play."""
        encodings = self._apply_trunk("critic", self.shape.critic_blocks, observations_and_hidden)
        values = self._apply_layer("critic.out", encodings)
        return values.reshape(-1, values.shape[1] // ESTIMATES, ESTIMATES)

    def _apply_trunk(self, prefix: str, block_count: int, inputs: Array) -> Array:
        encodings = self._apply_plain_block(f"{prefix}.in", inputs)
        for block in range(block_count):
            encodings = encodings + self._apply_block(f"{prefix}.{block}", encodings)
        return encodings

    def _apply_plain_block(self, name: str, inputs: Array) -> Array:
        return self._primitives.apply_relu(self._apply_layer(name, inputs))

    def _apply_gated_block(self, name: str, inputs: Array) -> Array:
        products = self._apply_plain_block(name, inputs) * self._apply_layer(f"{name}.gain", inputs)
        return self._apply_layer(f"{name}.mix", products)

    def _apply_layer(self, name: str, inputs: Array) -> Array:
        return self._primitives.apply_linear(inputs, self.weights[f"{name}.weight"], self.weights[f"{name}.bias"])
