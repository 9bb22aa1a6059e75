"""The policy's distribution over ragged moves, in PyTorch. `owners[i]` is the decision to which move i belongs."""

from __future__ import annotations

import torch
from torch import Tensor
from torch.nn.functional import pad

from paizhuo.agents.network import Network

# On the CPU, PyTorch generates and caches machine code for each matrix size, so the moves are padded to few sizes.
_CPU_ROW_BLOCK = 1024


def expand_counts(counts: Tensor, move_count: int) -> Tensor:
    """Return the `owners` of decisions that have `counts` moves, `move_count` in all."""
    return torch.repeat_interleave(counts, output_size=move_count)


def sum_by_decision(values: Tensor, owners: Tensor, decision_count: int) -> Tensor:
    return values.new_zeros(decision_count).index_add(0, owners, values)


def max_by_decision(values: Tensor, owners: Tensor, decision_count: int) -> Tensor:
    return values.new_zeros(decision_count).scatter_reduce(0, owners, values, "amax", include_self=False)


def compute_log_probabilities(
    network: Network, encodings: Tensor, candidates: Tensor, owners: Tensor
) -> tuple[Tensor, Tensor]:
    """Return each move's log-probability, and the log-sum-exp of each decision's logits."""
    if candidates.is_cuda:
        logits = network.compute_move_logits(encodings, candidates, owners).float()
    else:
        padding = -len(owners) % _CPU_ROW_BLOCK
        padded = pad(candidates, (0, 0, 0, padding)), pad(owners, (0, padding))
        logits = network.compute_move_logits(encodings, *padded)[: len(owners)].float()
    maxima = max_by_decision(logits.detach(), owners, len(encodings))
    log_totals = maxima + sum_by_decision((logits - maxima[owners]).exp(), owners, len(encodings)).log()
    return logits - log_totals.index_select(0, owners), log_totals


def compute_policy(network: Network, observations: Tensor, candidates: Tensor, owners: Tensor) -> Tensor:
    """Return each move's log-probability."""
    return compute_log_probabilities(network, network.encode_observations(observations), candidates, owners)[0]


def compute_entropies(log_probabilities: Tensor, owners: Tensor, decision_count: int) -> Tensor:
    return -sum_by_decision(log_probabilities.exp() * log_probabilities, owners, decision_count)


def sample_moves(log_probabilities: Tensor, offsets: Tensor, generator: torch.Generator) -> Tensor:
    """Return the row of a move for each decision, by inverse transform sampling."""
    totals = pad(log_probabilities.exp().cumsum(0, dtype=torch.float64), (1, 0))
    bounds = totals[offsets]
    points = bounds[:-1].lerp(bounds[1:], torch.empty_like(bounds[1:]).uniform_(generator=generator))
    return torch.searchsorted(totals, points, right=True).clamp(offsets[:-1] + 1, offsets[1:]) - 1


def select_best_moves(log_probabilities: Tensor, owners: Tensor, decision_count: int) -> Tensor:
    """Return the row of each decision's first most probable move."""
    is_best = log_probabilities == max_by_decision(log_probabilities, owners, decision_count)[owners]
    rows = torch.arange(len(owners), device=owners.device)
    return -max_by_decision(-torch.where(is_best, rows, len(owners)), owners, decision_count)


def rotate_seats(values: Tensor, first_seats: Tensor) -> Tensor:
    """Rotate each of the [N, seats, estimates] `values` so that it starts at its entry of `first_seats`."""
    seats = (first_seats[:, None] + torch.arange(values.shape[1], device=values.device)) % values.shape[1]
    return values.gather(1, seats[:, :, None].expand_as(values))
