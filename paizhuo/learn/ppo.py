"""Self-play PPO. The games, rollouts, advantages and losses are tensors on one device, the CPU or a GPU."""

from __future__ import annotations

import random
from collections import deque
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import torch
from torch import Tensor

from paizhuo import games
from paizhuo.agents.checkpoint import Tensors
from paizhuo.agents.network import SCORE, WIN, Network
from paizhuo.envs import Batch, BatchedEnv
from paizhuo.learn.losses import ActorBatch, CriticBatch, compute_loss
from paizhuo.learn.model import TorchPrimitives, create_frozen_network, select_dtype
from paizhuo.learn.optimizer import Optimizer
from paizhuo.learn.policy import compute_entropies, compute_policy, expand_counts, rotate_seats, sample_moves
from paizhuo.learn.recipe import Recipe
from paizhuo.learn.rollout_buffer import Decisions, RolloutBuffer, gather_rows, sample_by_priority

_POOL_SIZE = 4
# The first lead has several times the mean number of moves. Random steps keep all tables from reaching it at once.
_BURN_IN_STEPS = 8


class Metrics(NamedTuple):
    entropy: float
    """Of the policy, in nats."""
    critic_error: float
    """The mean squared error of the critic's estimates."""


class SelfPlay:
    """Alternates between collecting a rollout and learning from it."""

    def __init__(
        self, game: str, recipe: Recipe, tensors: Tensors, seed: int, threads: int = 1, device: str = "cpu"
    ) -> None:
        """On the CPU with two `threads` or more, half of them collect a rollout while the others learn the last."""
        self._recipe, self._device, self._dtype = recipe, device, select_dtype(device)
        self._collector = ThreadPoolExecutor(1) if threads > 1 and device == "cpu" else None
        threads = max(1, threads // 2)
        torch.set_num_threads(threads)
        self._env = BatchedEnv(
            game,
            recipe.tables,
            seed=seed,
            rules=recipe.rules,
            opening=recipe.opening,
            hidden=True,
            skip_forced=True,
            threads=threads,
            features=games.LATEST_FEATURES,
            device=device,
        )
        weights = {name: torch.tensor(value, device=device) for name, value in tensors.items()}
        self._optimizer = Optimizer(weights, recipe, self._dtype)
        self._network = Network(recipe.shape, self._optimizer.working_weights, TorchPrimitives())
        self._evaluate_decisions, self._compute_loss = _evaluate_decisions, compute_loss
        if device == "cuda":
            self._evaluate_decisions = torch.compile(_evaluate_decisions, fullgraph=True, dynamic=False)
            self._compute_loss = torch.compile(compute_loss, fullgraph=True, dynamic=False)
        self._pool_rng = random.Random(seed)
        self._move_generator, self._batch_generator = (
            torch.Generator(device).manual_seed(seed + stream) for stream in range(2)
        )
        self.opponent_pool: deque[Network] = deque(maxlen=_POOL_SIZE)
        """Past checkpoints. One of them, drawn for each rollout, plays at `recipe.pool_share` of the tables."""
        self.game_count = self.decision_count = self._update_count = 0
        self._batch = convert_batch(self._env.reset())
        for _ in range(_BURN_IN_STEPS):
            draws = torch.randint(1 << 30, (recipe.tables,), generator=self._move_generator, device=device)
            self._batch = convert_batch(self._env.step(draws % self._batch.offsets.diff()))
        self._rollout: RolloutBuffer | None = None

    def run_iteration(self, elapsed_fraction: float, earlier_decision_count: int = 0) -> Metrics:
        """Collect `recipe.horizon` steps, and learn from one rollout. The arguments position the schedules."""
        scale = self._recipe.compute_learning_rate_scale(elapsed_fraction, earlier_decision_count + self.decision_count)
        initial_bonus, final_bonus = self._recipe.entropy_bonus
        entropy_bonus = initial_bonus + (final_bonus - initial_bonus) * elapsed_fraction
        rollout = self._rollout or self._collect_rollout(self.copy_network())
        pending = self._collector.submit(self._collect_rollout, self.copy_network()) if self._collector else None
        metrics = self._learn_rollout(rollout, scale, entropy_bonus)
        self._rollout = pending.result() if pending else None
        return metrics

    def copy_network(self) -> Network:
        """Return the current network, frozen."""
        return create_frozen_network(self._recipe.shape, self._network.weights, self._device, self._dtype)

    def export_tensors(self) -> Tensors:
        """Return a copy of the float32 weights."""
        return {name: value.to("cpu", copy=True).numpy() for name, value in self._optimizer.master_weights.items()}

    def _collect_rollout(self, network: Network) -> RolloutBuffer:
        opponent = self._pool_rng.choice(self.opponent_pool) if self.opponent_pool else None
        steps, scores = [], []
        for _ in range(self._recipe.horizon):
            steps.append(self._sample_decisions(network, opponent))
            self._batch = convert_batch(self._env.step(steps[-1].choices))
            scores.append(self._batch.rewards)
        self.game_count += int(torch.cat(scores)[:, 0].count_nonzero())
        self.decision_count += self._recipe.horizon * self._recipe.tables
        final_values = _compute_values(network, self._batch.observations, self._batch.hidden, self._batch.seats)
        return RolloutBuffer(steps, scores, final_values, self._recipe.trace)

    def _sample_decisions(self, network: Network, opponent: Network | None) -> Decisions:
        batch, table_count = self._batch, self._recipe.tables
        counts = batch.offsets.diff()
        owners = expand_counts(counts, len(batch.candidates))
        _mark_dynamic(batch.candidates, owners)
        log_probabilities, entropies, values = self._evaluate_decisions(
            network, batch.observations, batch.hidden, batch.seats, batch.candidates, owners
        )
        is_on_policy = torch.ones_like(batch.opening)
        first_table = table_count - round(self._recipe.pool_share * table_count)
        if opponent is not None and first_table < table_count:
            tables = torch.arange(first_table, table_count, device=self._device)
            is_on_policy[first_table:] = (tables + batch.seats[first_table:]) % 2 == 0
            rows = slice(int(batch.offsets[first_table]), None)
            opponent_policy = compute_policy(
                opponent, batch.observations[first_table:], batch.candidates[rows], owners[rows] - first_table
            )
            log_probabilities[rows] = torch.where(is_on_policy[owners[rows]], log_probabilities[rows], opponent_policy)
        chosen_rows = sample_moves(log_probabilities, batch.offsets, self._move_generator)
        return Decisions(
            batch.candidates,
            counts,
            batch.observations,
            batch.hidden,
            batch.seats,
            batch.opening,
            is_on_policy,
            chosen_rows - batch.offsets[:-1],
            log_probabilities[chosen_rows],
            entropies,
            values,
        )

    def _learn_rollout(self, rollout: RolloutBuffer, learning_rate_scale: float, entropy_bonus: float) -> Metrics:
        recipe, decisions = self._recipe, rollout.decisions
        own = rotate_seats(rollout.advantages, decisions.seats)[:, 0]
        advantages = torch.where(decisions.is_opening, own[:, SCORE], own[:, WIN] + recipe.score_weight * own[:, SCORE])
        advantages /= advantages.std(correction=0) + 1e-6
        targets = rotate_seats(decisions.values + rollout.advantages, decisions.seats)
        errors = rollout.advantages.square().mean((1, 2))
        win_targets, opening_weights = (
            (targets[:, 0, WIN].clamp(-1, 1) + 1) / 2,
            decisions.is_opening / decisions.counts,
        )

        # Most decisions give almost no gradient, so the actor and the critic each sample by the gradient's magnitude.
        priorities = (advantages * decisions.log_probabilities.expm1()).abs() + entropy_bonus * decisions.entropies / 2
        batch_size = recipe.minibatch_size or recipe.tables
        batch_count = max(1, round(len(advantages) * recipe.keep / batch_size))
        (actor_indices, actor_weights), (critic_indices, critic_weights) = (
            sample_by_priority(magnitudes, batch_count, batch_size, self._batch_generator)
            for magnitudes in (priorities * decisions.is_on_policy, errors.sqrt())
        )
        bonus = torch.tensor(entropy_bonus, device=self._device)
        for batch, move_count in enumerate(decisions.counts[actor_indices].sum(1).tolist()):
            indices = actor_indices[batch]
            actor = ActorBatch(
                gather_rows(decisions.observations, indices),
                gather_rows(decisions.hidden, indices),
                *rollout.gather_moves(indices, move_count),
                advantages[indices],
                decisions.log_probabilities[indices],
                win_targets[indices],
                opening_weights[indices],
                actor_weights[batch] * decisions.is_on_policy[indices],
            )
            indices = critic_indices[batch]
            critic = CriticBatch(
                gather_rows(decisions.observations, indices),
                gather_rows(decisions.hidden, indices),
                targets[indices],
                critic_weights[batch].clone(),
            )
            _mark_dynamic(actor.candidates, actor.owners)
            loss = self._compute_loss(self._network, actor, critic, bonus, recipe, self._env.features)
            self._update_count += 1
            warmup_scale = min(1, self._update_count / (recipe.warmup_updates + 1))
            self._optimizer.apply_gradients(loss, learning_rate_scale * warmup_scale)
        return Metrics(float(decisions.entropies.mean()), float(errors.mean()))


def convert_batch(batch: Batch) -> Batch:
    """Return `batch` with tensors that share the memory of its arrays."""
    return Batch._make(map(torch.as_tensor, batch))


def _evaluate_decisions(
    network: Network, observations: Tensor, hidden: Tensor, seats: Tensor, candidates: Tensor, owners: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Return each move's log-probability, and each decision's entropy and values."""
    log_probabilities = compute_policy(network, observations, candidates, owners)
    entropies = compute_entropies(log_probabilities, owners, len(seats))
    return log_probabilities, entropies, _compute_values(network, observations, hidden, seats)


def _compute_values(network: Network, observations: Tensor, hidden: Tensor, seats: Tensor) -> Tensor:
    """Return the critic's estimates by seat number."""
    return rotate_seats(network.compute_values(torch.cat([observations, hidden], 1)).float(), -seats)


def _mark_dynamic(*tensors: Tensor) -> None:
    """Make `torch.compile` generate one program for every number of moves."""
    for tensor in tensors:
        torch._dynamo.mark_dynamic(tensor, 0)
