"""A training run and its output directory: checkpoints, resumption, and the learning curve."""

from __future__ import annotations

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from paizhuo import games
from paizhuo.agents.checkpoint import load_checkpoint, save_checkpoint
from paizhuo.agents.network import Network
from paizhuo.core.backends import validate_device
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.file_lock import lock_file
from paizhuo.core.rng import derive_game_key
from paizhuo.envs.batched import MAX_THREADS
from paizhuo.learn import plotting
from paizhuo.learn.evaluation import evaluate_win_rate
from paizhuo.learn.model import create_frozen_network, create_tensors, grow_network, select_dtype
from paizhuo.learn.ppo import SelfPlay
from paizhuo.learn.recipe import CUDA_RECIPES, RECIPES, Recipe

STATE_FILENAME, WEIGHTS_FILENAME = "state.safetensors", "net.safetensors"
BASELINE_FILENAME, CURVE_FILENAME = "first.safetensors", "curve.png"

_RULES_VERSION = 2  # of the rule-set name in the saved recipe; absent in version 1
_SAVE_INTERVAL_SECONDS = 60
_CURVE_POINT_COUNT = 12
# Evaluation takes a number of deals for each second of training since the last curve point, up to a maximum.
_EVALUATION_DEALS = {"cpu": (3, 1000), "cuda": (300, 16_384)}
_MIN_EVALUATION_DEALS = 50


class Progress(NamedTuple):
    """A run's totals, resumed parts included. The field names are keys in checkpoints and in `train --json`."""

    seconds: float = 0.0
    cpu_seconds: float = 0.0
    games: int = 0
    decisions: int = 0
    """Those with more than one legal move."""
    entropy: float = 0.0
    critic_error: float = 0.0
    win_rate: float | None = None
    """At the latest curve point, against the baseline."""


def train(
    game: str,
    minutes: float,
    folder: str | os.PathLike[str],
    *,
    seed: int = 0,
    device: str = "cpu",
    threads: int = 1,
    recipe: Recipe | None = None,
    initial_weights: str | os.PathLike[str] | None = None,
    on_progress: Callable[[Progress], None] = lambda progress: None,
) -> Progress:
    """Start or resume the run in the directory `folder`, and train until it has lasted `minutes`.

    A new run starts from the checkpoint `initial_weights`, grown to the recipe's shape, or else from random weights.
    A resumed run keeps its weights, and its saved recipe unless `recipe` is passed. A finished run is returned
    unchanged.
    """
    games.get_game_class(game)
    if not (isinstance(minutes, int | float) and minutes > 0):
        raise PaizhuoError(f"minutes must be a number above 0, not {minutes!r}")
    threads = validate_int(threads, "threads", 1, MAX_THREADS)
    output_directory, device = Path(folder), validate_device(device)
    filenames = WEIGHTS_FILENAME, BASELINE_FILENAME, CURVE_FILENAME
    conflicts = [name for name in filenames if os.path.lexists(output_directory / name)]
    if conflicts and not (output_directory / STATE_FILENAME).exists():
        raise PaizhuoError(
            f"{output_directory} contains {', '.join(conflicts)} but no {STATE_FILENAME} to resume from; "
            "specify another output directory",
            "output_exists",
        )
    output_directory.mkdir(parents=True, exist_ok=True)
    with lock_file(output_directory / STATE_FILENAME, timeout_seconds=0):
        run = _TrainingRun(game, recipe, output_directory, seed, device, initial_weights)
        if run.progress.seconds < minutes * 60:
            run.metadata["legs"].append({"minutes": minutes, "seed": seed, "device": device, "threads": threads})
            run.train_until(minutes * 60, seed, threads, on_progress)
        return run.progress


class _TrainingRun:
    def __init__(
        self,
        game: str,
        recipe: Recipe | None,
        directory: Path,
        seed: int,
        device: str,
        initial_weights: str | os.PathLike[str] | None,
    ) -> None:
        self._game, self._directory, self._device = game, directory, device
        self.metadata: dict[str, Any] = {"legs": [], "curve": [], "progress": {}}
        state_path, key = directory / STATE_FILENAME, derive_game_key(seed, 0)
        if state_path.exists():
            shape, self._tensors, self.metadata = load_checkpoint(state_path, game)
            if not {"legs", "curve", "progress"} <= self.metadata.keys():
                raise PaizhuoError(f"{state_path} contains no training run to resume", "bad_checkpoint")
        else:
            recipe = recipe or (CUDA_RECIPES if device == "cuda" else RECIPES)[game]
            if initial_weights is None:
                shape, self._tensors = recipe.shape, create_tensors(game, recipe.shape, key)
            else:
                source = load_checkpoint(initial_weights, game)
                shape, self._tensors = grow_network(game, source, recipe.shape, key)
                self.metadata["parent"] = source.training_metadata
        if recipe is not None:
            self.metadata |= {"recipe": recipe._replace(shape=shape)._asdict(), "rules_version": _RULES_VERSION}
        self._recipe = _load_recipe(game, self.metadata)._replace(shape=shape)
        self.progress = Progress(**self.metadata["progress"])

    def train_until(
        self, total_seconds: float, seed: int, threads: int, on_progress: Callable[[Progress], None]
    ) -> None:
        initial = self.progress
        key = derive_game_key(seed, initial.decisions)
        self_play = SelfPlay(self._game, self._recipe, self._tensors, key, threads, self._device)
        if initial.decisions or "parent" in self.metadata:
            self_play.opponent_pool.append(self_play.copy_network())
        if not initial.decisions and "parent" in self.metadata:
            self._save_state(self_play)
            self._save_weights(BASELINE_FILENAME, np.float16)
        if self._device == "cuda":  # the first iteration compiles, which must not advance the schedules
            self_play.run_iteration(initial.seconds / total_seconds, initial.decisions)
        start_time, start_cpu_time, saved_seconds = time.monotonic(), time.process_time(), initial.seconds
        point_interval = total_seconds / _CURVE_POINT_COUNT
        try:
            while self.progress.seconds < total_seconds:
                previous = self.progress
                metrics = self_play.run_iteration(previous.seconds / total_seconds, initial.decisions)
                seconds = initial.seconds + time.monotonic() - start_time
                self.progress = Progress(
                    seconds,
                    initial.cpu_seconds + time.process_time() - start_cpu_time,
                    initial.games + self_play.game_count,
                    initial.decisions + self_play.decision_count,
                    *metrics,
                    previous.win_rate,
                )
                if seconds // point_interval > previous.seconds // point_interval or seconds >= total_seconds:
                    self._add_curve_point(self_play, point_interval)
                if seconds - saved_seconds > _SAVE_INTERVAL_SECONDS:
                    self._save_state(self_play)
                    saved_seconds = seconds
                on_progress(self.progress)
        finally:
            self._save_state(self_play)
        plotting.plot_curve(self.metadata["curve"], self._game, self._directory / CURVE_FILENAME)

    def _add_curve_point(self, self_play: SelfPlay, interval_seconds: float) -> None:
        """Evaluate the current network against the baseline, and add it to the opponent pool."""
        self._save_state(self_play)
        if not (self._directory / BASELINE_FILENAME).exists():
            self._save_weights(BASELINE_FILENAME, np.float16)
        network, baseline = map(self._load_network, (WEIGHTS_FILENAME, BASELINE_FILENAME))
        deals_per_second, max_deal_count = _EVALUATION_DEALS[self._device]
        deal_count = min(max_deal_count, _MIN_EVALUATION_DEALS + int(interval_seconds * deals_per_second))
        curve = self.metadata["curve"]
        rate = evaluate_win_rate(
            self._game, network, baseline, self._recipe.rules, deal_count, len(curve), self._device
        )
        self.progress = self.progress._replace(win_rate=rate)
        curve.append(self.progress._asdict())
        self_play.opponent_pool.append(network)

    def _load_network(self, filename: str) -> Network:
        shape, tensors, _ = load_checkpoint(self._directory / filename, self._game)
        return create_frozen_network(shape, tensors, self._device, select_dtype(self._device))

    def _save_state(self, self_play: SelfPlay) -> None:
        """Write the current weights in float32 for resumption, and in float16 for inference."""
        self._tensors = self_play.export_tensors()
        self._save_weights(STATE_FILENAME, np.float32)
        self._save_weights(WEIGHTS_FILENAME, np.float16)

    def _save_weights(self, filename: str, dtype: type[np.floating[Any]]) -> None:
        tensors = {name: value.astype(dtype) for name, value in self._tensors.items()}
        metadata = self.metadata | {"progress": self.progress._asdict()}
        save_checkpoint(self._directory / filename, self._game, self._recipe.shape, tensors, metadata)


def _load_recipe(game: str, training_metadata: dict[str, Any]) -> Recipe:
    """Return the recipe in a checkpoint's `training_metadata`, with defaults for the fields that it lacks."""
    fields = {key: value for key, value in training_metadata.get("recipe", {}).items() if key in Recipe._fields}
    recipe = RECIPES[game]._replace(**fields)
    if "rules_version" not in training_metadata:
        recipe = recipe._replace(rules=games.migrate_rules_v1(game, recipe.rules))
    initial_bonus, final_bonus = recipe.entropy_bonus
    return recipe._replace(entropy_bonus=(initial_bonus, final_bonus))
