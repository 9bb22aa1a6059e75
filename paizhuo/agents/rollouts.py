"""Rollouts in which the net plays every seat."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from paizhuo.agents.determinization import sample_deals
from paizhuo.agents.net import NetAgent
from paizhuo.agents.network import ESTIMATES, WIN, compute_outcomes
from paizhuo.agents.ragged_logits import FloatArray
from paizhuo.agents.random_agent import derive_view_key
from paizhuo.batch.operations import NO_MOVE, Int64Array
from paizhuo.core.move import Move, View

EVALUATION_DEPTHS = (2, 5, 10)  # in decisions: a shallow estimate is biased, and a deep one noisy
PROPOSALS_PER_DEAL = 8
_MIN_VARIANCE = 0.01  # added for each deal, since a few distinct deals understate the spread


class CostEstimate(NamedTuple):
    """The win probability that one move loses against another."""

    mean: float
    standard_error: float


def simulate_moves(
    net: NetAgent, deals: Int64Array, moves: Int64Array, seat: int, depths: Sequence[int] = EVALUATION_DEPTHS
) -> FloatArray:
    """Return the outcome for `seat` of each move on each deal: [deals, moves, ESTIMATES].

    An outcome is the mean, over `depths`, of the result or else of the critic's value at that depth.
    """
    states = deals.repeat(len(moves), axis=0)
    net.operations.advance(states, np.tile(moves, len(deals)))
    results = np.zeros((len(states), len(depths), ESTIMATES))
    rows, next_moves, evaluation_count = np.arange(len(states)), np.full(len(states), NO_MOVE), 0
    for depth in range(depths[-1] + 1):
        move_counts, scores = net.operations.advance(states, next_moves, skip_forced=True)
        is_active = move_counts > 0
        results[rows[~is_active], evaluation_count:] = compute_outcomes(scores[~is_active, seat], np)[:, None]
        states, rows = states[is_active], rows[is_active]
        if len(states) and depth == depths[evaluation_count]:
            results[rows, evaluation_count] = net.compute_values(states)[:, seat]
            evaluation_count += 1
        if not len(states) or evaluation_count == len(depths):
            break
        next_moves = net.select_greedy_moves(states, move_counts[is_active])
    outcomes: FloatArray = results.mean(axis=1).reshape(len(deals), len(moves), ESTIMATES)
    return outcomes


def estimate_cost(
    net: NetAgent, view: View, best: Move, played: Move, deal_count: int, depths: Sequence[int] = EVALUATION_DEPTHS
) -> CostEstimate:
    """Compare `played` with `best` on the same `deal_count` sampled deals."""
    samples = sample_deals(net, view, derive_view_key(net.seed, view), PROPOSALS_PER_DEAL * deal_count, deal_count)
    deals, copy_counts = np.unique(samples, axis=0, return_counts=True)
    wins = simulate_moves(net, deals, np.array([best.code, played.code]), view.seat, depths)[..., WIN]
    costs, weights = (wins[:, 0] - wins[:, 1]) / 2, copy_counts / deal_count
    mean = costs @ weights
    return CostEstimate(float(mean), float(np.sqrt(((costs - mean) ** 2 + _MIN_VARIANCE) @ weights**2)))
