"""Checkpoint files: safetensors, with a JSON header under the metadata key `paizhuo`."""

from __future__ import annotations

import json
import os
from collections.abc import Mapping
from typing import Any, NamedTuple

import msgspec
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from safetensors.numpy import save

from paizhuo import games
from paizhuo.agents.network import Shape, get_layer_sizes
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import open_output
from paizhuo.core.state import Features

FORMAT_VERSION = 3  # the shape lacks `belief` in format 2, and also `gated` in format 1

Tensors = dict[str, NDArray[Any]]


class Checkpoint(NamedTuple):
    shape: Shape
    tensors: Tensors
    """In float32, with input layers for the latest features."""
    training_metadata: dict[str, Any]


class _Version(msgspec.Struct):
    format: int


class _Header(_Version):
    game: str
    features: int
    shape: dict[str, int | bool]
    training: dict[str, Any]


def save_checkpoint(
    path: str | os.PathLike[str], game: str, shape: Shape, tensors: Tensors, training_metadata: Mapping[str, Any]
) -> None:
    """Save `tensors`, whose input layers take the latest features."""
    header = _Header(FORMAT_VERSION, game, games.LATEST_FEATURES, shape._asdict(), dict(training_metadata))
    with open_output(path, overwrite=True) as file:
        file.write(save(tensors, {"paizhuo": json.dumps(msgspec.structs.asdict(header))}))


def load_checkpoint(path: str | os.PathLike[str], game: str) -> Checkpoint:
    """Load and validate a checkpoint of `game`. Columns that later features added get zero weights."""

    def create_error(cause: str) -> PaizhuoError:
        return PaizhuoError(f"{os.fspath(path)}: {cause}", "bad_checkpoint")

    seat_count = games.get_game_class(game).kernels.seat_count
    try:
        with safe_open(path, "np") as file:
            metadata = json.loads((file.metadata() or {})["paizhuo"])
            if (version := msgspec.convert(metadata, _Version).format) > FORMAT_VERSION:
                raise create_error(f"checkpoint format {version} needs a newer paizhuo")
            names = file.keys()
            stored = {name: file.get_tensor(name).astype(np.float32) for name in names}
        header = msgspec.convert(metadata, _Header)
        if header.game != game:
            raise create_error(f"this net plays {header.game}, not {game}")
        if not 1 <= header.features <= games.LATEST_FEATURES:
            raise create_error(
                f"this net takes version {header.features} of the features, not 1 to {games.LATEST_FEATURES}"
            )
        fields: dict[str, Any] = header.shape
        shape, features = Shape(**fields), games.get_features(game, header.features)
        if shape.actor_blocks + shape.critic_blocks > len(stored):
            raise create_error("its header describes more layers than it contains")
        tensors = {}
        for layer, size in get_layer_sizes(shape, features, seat_count).items():
            for name, expected_size in ((f"{layer}.weight", size), (f"{layer}.bias", size[:1])):
                if stored[name].shape != expected_size:
                    raise create_error(f"layer {layer} has the wrong size")
                if not np.isfinite(stored[name]).all():
                    raise create_error(f"layer {layer} holds values that are not finite")
                tensors[name] = stored[name]
    except FileNotFoundError:
        raise create_error("there is no such checkpoint") from None
    except (OSError, SafetensorError, KeyError, TypeError, ValueError, msgspec.ValidationError) as error:
        raise create_error(f"not a paizhuo checkpoint ({type(error).__name__}: {error})") from None
    _pad_input_layers(tensors, features, games.get_features(game, games.LATEST_FEATURES))
    return Checkpoint(shape, tensors, header.training)


def _pad_input_layers(tensors: Tensors, source: Features, target: Features) -> None:
    """Insert a zero column for each feature that `target` appends to `source`."""
    observation = [source.observation_size] * (target.observation_size - source.observation_size)
    candidate = [source.candidate_size] * (target.candidate_size - source.candidate_size)
    hidden = [source.observation_size + source.hidden_size] * (target.hidden_size - source.hidden_size)
    for layer, indices in (("actor.in", observation), ("candidate", candidate), ("critic.in", observation + hidden)):
        tensors[f"{layer}.weight"] = np.insert(tensors[f"{layer}.weight"], indices, 0, axis=1)
