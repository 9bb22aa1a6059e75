"""The network in PyTorch: its primitives, and the initialization and growth of its weights."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import linear, pad

from paizhuo import games
from paizhuo.agents.checkpoint import Checkpoint, Tensors
from paizhuo.agents.network import Network, Shape, get_layer_sizes

# These start small, so that the first policy is nearly uniform.
_SMALL_LAYERS = ("actor.weigh", "actor.chance", "actor.belief", "critic.out")
_TENSOR_CORE_ALIGNMENT = 8


class TorchPrimitives:
    def apply_linear(self, inputs: Tensor, weight: Tensor, bias: Tensor, /) -> Tensor:
        inputs, padding = inputs.to(weight.dtype), -len(bias) % _TENSOR_CORE_ALIGNMENT
        if padding and weight.is_cuda:
            return linear(inputs, pad(weight, (0, 0, 0, padding)), pad(bias, (0, padding)))[:, :-padding]
        return linear(inputs, weight, bias)

    def apply_relu(self, values: Tensor, /) -> Tensor:
        return values.relu_()

    def take_rows(self, rows: Tensor, indices: Tensor, /) -> Tensor:
        # On a GPU the backward pass accumulates by atomic additions, which need float32's precision.
        return (rows.float() if rows.is_cuda else rows).index_select(0, indices)


def select_dtype(device: str) -> torch.dtype:
    """Return bfloat16 where the hardware has it, which doubles the speed; emulated, it is far slower than float32."""
    on_cpu = device == "cpu"
    is_native = torch.cpu.get_capabilities().get("avx512_bf16") if on_cpu else torch.cuda.is_bf16_supported(False)
    return torch.bfloat16 if is_native else torch.float32


def create_frozen_network(shape: Shape, weights: Mapping[str, Any], device: str, dtype: torch.dtype) -> Network:
    """Return a network on a copy of `weights`, which are arrays or tensors, without gradients."""
    copies = {name: torch.as_tensor(value).detach().to(device, dtype, copy=True) for name, value in weights.items()}
    return Network(shape, copies, TorchPrimitives())


def create_tensors(game: str, shape: Shape, seed: int) -> Tensors:
    """Return random initial weights."""
    features, seat_count = (
        games.get_features(game, games.LATEST_FEATURES),
        games.get_game_class(game).kernels.seat_count,
    )
    rng, tensors = np.random.default_rng(seed), {}
    for layer, size in get_layer_sizes(shape, features, seat_count).items():
        scale = (0.03 if layer in _SMALL_LAYERS else 1.0) / size[1] ** 0.5
        tensors[f"{layer}.weight"] = rng.standard_normal(size, np.float32) * scale
        tensors[f"{layer}.bias"] = np.zeros(size[0], np.float32)
    return tensors


def grow_network(game: str, source: Checkpoint, minimum_shape: Shape, seed: int) -> tuple[Shape, Tensors]:
    """Return a network of at least `minimum_shape` that computes the same policy and values as `source`.

    New units have random input weights and zero output weights, as in network morphism (Wei et al., 2016).
    A network of plain blocks keeps its size, since a ReLU layer of zeros receives no gradient.
    """
    sizes: list[Any] = list(map(max, source.shape, minimum_shape) if source.shape.gated else source.shape)
    shape = Shape(*sizes)._replace(belief=source.shape.belief or minimum_shape.belief)
    tensors = create_tensors(game, shape, seed)
    for name, value in tensors.items():
        if name.endswith((".mix.weight", ".weigh.weight")):
            value[:] = 0
        if (original := source.tensors.get(name)) is not None:
            value[: len(original)] = 0
            value[tuple(map(slice, original.shape))] = original
    return shape, tensors
