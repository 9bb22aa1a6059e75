"""Imitation: fitting the net to the moves in records."""

from __future__ import annotations

import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from paizhuo import games
from paizhuo.agents.checkpoint import load_checkpoint, save_checkpoint
from paizhuo.agents.net import NetAgent
from paizhuo.agents.network import WIN, Network, compute_outcomes
from paizhuo.agents.ragged_logits import rotate_seats
from paizhuo.batch.operations import NO_MOVE, BatchOperations, Int64Array
from paizhuo.core.backends import validate_device
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.files import check_output_path
from paizhuo.core.rng import derive_game_key
from paizhuo.core.state import CURRENT_SEAT
from paizhuo.learn.losses import ActorBatch, CriticBatch, compute_loss
from paizhuo.learn.model import TorchPrimitives, create_tensors, select_dtype
from paizhuo.learn.optimizer import Optimizer
from paizhuo.learn.recipe import RECIPES
from paizhuo.learn.trainer import STATE_FILENAME, WEIGHTS_FILENAME
from paizhuo.records import Record, Round
from paizhuo.records.agreement import measure_agreement
from paizhuo.records.split import DEFAULT_TEST_SHARE, split_records
from paizhuo.records.traces import batch_rounds, trace_rounds

DEFAULT_EPOCHS, MAX_EPOCHS = 3, 10_000
_BATCH_SIZE = 512
_TRACE_ROW_COUNT = 1 << 15
_WARMUP_UPDATES = 20
_FINE_TUNING_RATE_SCALE = 0.2


class _Examples:
    """The recorded decisions that had a choice. They are encoded a minibatch at a time."""

    def __init__(self, game: str, rounds: Sequence[Round], threads: int) -> None:
        self.operations, parts = BatchOperations(game, threads), []
        for replayer, batch in batch_rounds(rounds, lambda deal: deal, _TRACE_ROW_COUNT):
            states, moves, round_indexes, _ = trace_rounds(replayer, batch)
            counts, _ = self.operations.advance(states, np.full(len(states), NO_MOVE))
            outcomes = compute_outcomes(np.array([deal.scores for deal in batch])[round_indexes], np)
            columns = states, moves, counts, rotate_seats(outcomes, states[:, CURRENT_SEAT])
            parts.append([column[counts > 1] for column in columns])
        self._states, self._moves, self._counts, self._targets = map(np.concatenate, zip(*parts))

    def __len__(self) -> int:
        return len(self._moves)

    def build_batches(self, indices: Int64Array, device: str) -> tuple[ActorBatch, CriticBatch]:
        encoded = self.operations.encode(self._states[indices], self._counts[indices], hidden=True)
        chosen_rows = np.flatnonzero(encoded.moves == self._moves[indices][encoded.owners])
        arrays = encoded.observations, encoded.hidden, encoded.candidates, encoded.owners, chosen_rows
        observations, hidden, *move_tensors = (torch.as_tensor(array, device=device) for array in arrays)
        targets = torch.as_tensor(self._targets[indices], device=device)
        ones, win_targets = targets.new_ones(len(indices)), (targets[:, 0, WIN] + 1) / 2
        candidates, owners, rows = move_tensors
        actor = ActorBatch(observations, hidden, candidates, owners, rows, ones, None, win_targets, 0 * ones, ones)
        return actor, CriticBatch(observations, hidden, targets, ones)


def imitate(
    game: str,
    records: Iterable[Record],
    output_directory: str | os.PathLike[str],
    *,
    epochs: int = DEFAULT_EPOCHS,
    minutes: float | None = None,
    initial_weights: str | os.PathLike[str] | None = None,
    test_share: float = DEFAULT_TEST_SHARE,
    seed: int = 0,
    device: str = "cpu",
    threads: int = 1,
    overwrite: bool = False,
    on_progress: Callable[[float], None] = lambda fraction: None,
) -> dict[str, Any]:
    """Fit a net to the train split of the `game` rounds in `records`, and report its agreement on the test split.

    Training ends after `epochs`, or earlier after `minutes`. The net is saved after each epoch.
    """
    games.get_game_class(game)
    epochs, device = validate_int(epochs, "epochs", 1, MAX_EPOCHS), validate_device(device)
    weights_path, key = Path(output_directory, WEIGHTS_FILENAME), derive_game_key(seed, 0)
    if Path(output_directory, STATE_FILENAME).exists():
        raise PaizhuoError(
            f"{output_directory} holds a self-play run; specify another output directory", "output_exists"
        )
    check_output_path(weights_path, overwrite=overwrite, inputs=[initial_weights] if initial_weights else [])
    recipe = RECIPES[game]
    if initial_weights:
        shape, tensors, _ = load_checkpoint(initial_weights, game)
    else:
        shape, tensors = recipe.shape, create_tensors(game, recipe.shape, key)
    rounds: dict[str, list[Round]] = {"train": [], "test": []}
    for deal, _, split in split_records((record for record in records if record.game == game), test_share, seed):
        rounds[split].append(deal)
    if not rounds["train"]:
        raise PaizhuoError(f"the records have no valid {game} round in the train split", "no_such_record")
    weights_path.parent.mkdir(parents=True, exist_ok=True)

    torch.set_num_threads(threads)
    examples, rng = _Examples(game, rounds["train"], threads), np.random.default_rng(key)
    weights = {name: torch.tensor(value, device=device) for name, value in tensors.items()}
    optimizer = Optimizer(weights, recipe, select_dtype(device))
    network, no_bonus = Network(shape, optimizer.working_weights, TorchPrimitives()), torch.zeros((), device=device)
    batch_count = math.ceil(len(examples) / _BATCH_SIZE)
    start_time, update_count, fraction = time.monotonic(), 0, 0.0
    while fraction < 1:
        for indices in np.array_split(rng.permutation(len(examples)), batch_count):
            loss = compute_loss(
                network, *examples.build_batches(indices, device), no_bonus, recipe, examples.operations.features
            )
            update_count += 1
            scale = (1 - fraction) * min(1, update_count / _WARMUP_UPDATES)
            optimizer.apply_gradients(loss, scale * (_FINE_TUNING_RATE_SCALE if initial_weights else 1))
            seconds = time.monotonic() - start_time
            fraction = min(1, max(update_count / (epochs * batch_count), seconds / (60 * minutes) if minutes else 0))
            on_progress(fraction)
            if fraction == 1:
                break
        summary = {"decisions": len(examples), "epochs": update_count / batch_count, "seconds": seconds, "seed": seed}
        tensors = {name: value.cpu().numpy().astype(np.float16) for name, value in optimizer.master_weights.items()}
        save_checkpoint(weights_path, game, shape, tensors, {"imitation": summary})

    def measure_test_agreement(path: str | os.PathLike[str] | None) -> dict[str, Any] | None:
        if not (path and rounds["test"]):
            return None
        agent = NetAgent(game, weights=path)
        report: dict[str, Any] = measure_agreement(rounds["test"], lambda _: agent)[game]["unforced"]
        return report

    test_reports = {
        "test": measure_test_agreement(weights_path),
        "test_before": measure_test_agreement(initial_weights),
    }
    return {**summary, "net": os.fspath(weights_path), **test_reports}
