"""The losses of proximal policy optimization (Schulman et al., 2017), of imitation and of the auxiliary heads."""

from __future__ import annotations

from typing import NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from paizhuo.agents.network import Network
from paizhuo.core.state import Features
from paizhuo.learn.policy import compute_entropies, compute_log_probabilities, sum_by_decision
from paizhuo.learn.recipe import Recipe

# Without this z-loss a decision's logits drift together, until bfloat16 rounds their differences away.
_Z_LOSS_WEIGHT = 1e-3
# The entropy bonus's gradient vanishes with a move's probability, so a bid could die out. The cross-entropy from the
# uniform distribution prevents that in the opening.
_OPENING_UNIFORMITY_WEIGHT = 0.03
_WIN_LOSS_WEIGHT = 0.2
_MAX_EXPONENT = 5.0  # keeps an outlier's exponential finite


class ActorBatch(NamedTuple):
    """A minibatch of N decisions with M moves."""

    observations: Tensor
    hidden: Tensor
    candidates: Tensor
    """[M, candidate_size]"""
    owners: Tensor
    """[M]"""
    chosen_rows: Tensor
    advantages: Tensor
    old_log_probabilities: Tensor | None
    """None for recorded moves, whose likelihood is maximized."""
    win_targets: Tensor
    """The acting seat's probability of winning."""
    opening_weights: Tensor
    """1 / the number of moves for a bid or a gift, else 0."""
    importance_weights: Tensor


class CriticBatch(NamedTuple):
    observations: Tensor
    hidden: Tensor
    targets: Tensor
    """[N, seats, ESTIMATES], starting at the acting seat."""
    importance_weights: Tensor


def compute_loss(
    network: Network, actor: ActorBatch, critic: CriticBatch, entropy_bonus: Tensor, recipe: Recipe, features: Features
) -> Tensor:
    """Return the sum of the actor's and the critic's mean losses."""
    encodings = network.encode_observations(actor.observations)
    actor_losses = _compute_policy_losses(network, encodings, actor, entropy_bonus, recipe.clip)
    if network.shape.belief:
        actor_losses = actor_losses + recipe.belief_weight * compute_belief_losses(
            network, encodings, actor.hidden, features
        )
    values = network.compute_values(torch.cat([critic.observations, critic.hidden], 1))
    critic_losses = (values - critic.targets).square().mean((1, 2))
    loss: Tensor = (actor_losses * actor.importance_weights + critic_losses * critic.importance_weights).mean()
    return loss


def compute_belief_losses(network: Network, encodings: Tensor, hidden: Tensor, features: Features) -> Tensor:
    """Return the cross-entropy of each decision's hidden hands in nats, summed over the other seats and the ranks."""
    seat_count, rank_count, class_count = features.hand_shape
    counts = hidden[:, -seat_count * rank_count :].reshape(-1, seat_count, rank_count, 1)
    log_probabilities: Tensor = network.compute_belief_logits(encodings, features).float().log_softmax(-1)
    return -(log_probabilities * (counts == torch.arange(class_count, device=hidden.device))).sum((1, 2, 3))


def _compute_policy_losses(
    network: Network, encodings: Tensor, batch: ActorBatch, entropy_bonus: Tensor, clip: float
) -> Tensor:
    log_probabilities, log_totals = compute_log_probabilities(network, encodings, batch.candidates, batch.owners)
    entropies = compute_entropies(log_probabilities, batch.owners, len(encodings))
    chosen = log_probabilities.index_select(0, batch.chosen_rows)
    surrogates = chosen
    if batch.old_log_probabilities is not None:
        ratios = (chosen - batch.old_log_probabilities).clamp(max=_MAX_EXPONENT).exp()
        surrogates = torch.minimum(ratios * batch.advantages, ratios.clamp(1 - clip, 1 + clip) * batch.advantages)
    uniformities = sum_by_decision(log_probabilities, batch.owners, len(encodings)) * batch.opening_weights
    intercepts, log_slopes = network.compute_win_terms(encodings).float().unbind(1)
    log_odds = intercepts + log_slopes.clamp(max=_MAX_EXPONENT).exp() * (chosen + entropies).detach()
    win_losses = binary_cross_entropy_with_logits(log_odds, batch.win_targets, reduction="none")
    objectives = surrogates + entropy_bonus * entropies + _OPENING_UNIFORMITY_WEIGHT * uniformities
    return _WIN_LOSS_WEIGHT * win_losses + _Z_LOSS_WEIGHT * log_totals.square() - objectives
