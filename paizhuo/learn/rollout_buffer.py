"""A rollout's decisions, their advantages, and prioritized sampling of minibatches."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import torch
from torch import Tensor

from paizhuo.agents.network import compute_outcomes
from paizhuo.learn.policy import expand_counts

_PRIORITY_FLOOR = 0.1  # this fraction of the mean priority is added to each, which bounds the importance weights
_CAPPING_ROUNDS = 6


class Decisions(NamedTuple):
    """N decisions, with M candidate moves in all."""

    candidates: Tensor
    """[M, candidate_size]. Every other field has a row for each decision."""
    counts: Tensor
    observations: Tensor
    hidden: Tensor
    seats: Tensor
    is_opening: Tensor
    is_on_policy: Tensor
    """False where a past checkpoint chose the move."""
    choices: Tensor
    """An index into the decision's own moves."""
    log_probabilities: Tensor
    """Of the chosen move."""
    entropies: Tensor
    values: Tensor
    """[N, seats, ESTIMATES], by seat number."""


class RolloutBuffer:
    """The decisions of consecutive steps, flattened, with generalized advantage estimates (Schulman et al., 2016)."""

    def __init__(
        self, steps: Sequence[Decisions], scores: Sequence[Tensor], final_values: Tensor, trace: float
    ) -> None:
        """`scores[i]` is nonzero where `steps[i]` finished a game. `final_values` are those after the last step."""
        targets, advantages = final_values, []
        for step, step_scores in zip(reversed(steps), reversed(scores)):
            is_done = step_scores[:, :1, None] != 0
            advantages.append(torch.where(is_done, compute_outcomes(step_scores, torch), targets) - step.values)
            targets = step.values + trace * advantages[-1]
        self.advantages = torch.cat(advantages[::-1])
        self.decisions = Decisions._make(map(torch.cat, zip(*steps)))
        self._move_ends = self.decisions.counts.cumsum(0)

    def gather_moves(self, indices: Tensor, move_count: int) -> tuple[Tensor, Tensor, Tensor]:
        """Return the candidates, owners and chosen rows of the decisions `indices`, which have `move_count` moves."""
        counts = self.decisions.counts[indices]
        ends, owners = counts.cumsum(0), expand_counts(counts, move_count)
        rows = (self._move_ends[indices] - ends)[owners] + torch.arange(move_count, device=owners.device)
        return gather_rows(self.decisions.candidates, rows), owners, ends - counts + self.decisions.choices[indices]


def gather_rows(features: Tensor, indices: Tensor) -> Tensor:
    """Return `features[indices]` for uint8 rows whose width is a multiple of 8, copying 8 bytes at a time."""
    return features.view(torch.int64).index_select(0, indices).view(torch.uint8)


def sample_by_priority(
    priorities: Tensor, batch_count: int, batch_size: int, generator: torch.Generator
) -> tuple[Tensor, Tensor]:
    """Return indices and importance weights, each [batch_count, batch_size], by systematic sampling.

    A row is rarely drawn twice. A minibatch's weighted mean is an unbiased estimate of the mean over all rows.
    """
    total, device = batch_count * batch_size, priorities.device
    expected_counts = priorities.double() + _PRIORITY_FLOOR * priorities.mean() + torch.finfo(torch.float32).tiny
    expected_counts *= total / expected_counts.sum()
    for _ in range(_CAPPING_ROUNDS):
        expected_counts.clamp_(max=1)
        expected_counts *= total / expected_counts.sum()
    points = torch.randperm(total, generator=generator, device=device).double()
    points += torch.rand(1, generator=generator, device=device)
    indices = torch.searchsorted(expected_counts.cumsum(0)[:-1], points).view(batch_count, batch_size)
    return indices, (total / len(priorities) / expected_counts[indices]).float()
