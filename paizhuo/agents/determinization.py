"""Sampling the hidden hands: deals consistent with a view, weighted by what the history reveals."""

from __future__ import annotations

import numpy as np

from paizhuo.agents.net import NetAgent
from paizhuo.agents.ragged_logits import FloatArray, log_softmax
from paizhuo.batch.hidden_cards import redeal_states, restore_previous_hands
from paizhuo.batch.operations import NO_MOVE, Int64Array
from paizhuo.core.move import View

_BELIEF_PROPOSAL_FACTOR = 4  # a proposal needs no pass of the net
_FITTING_PASSES, _SMOOTHING = 2, 0.02  # the smoothing bounds the weight of a count that few proposals have
_PROBABILITY_FLOOR = 0.02  # added for every move, since the other seats need not play as the net does
_PRUNING_THRESHOLD = np.log(0.003)  # a deal this much less likely than the best is discarded


def sample_deals(net: NetAgent, view: View, key: int, proposal_count: int, sample_count: int) -> Int64Array:
    """Draw `sample_count` complete states for the seat to move, by importance resampling of uniform proposals.

    The weights come from the net's belief head or, if it has none, from the likelihood of the recent moves.
    """
    has_belief = net.network.shape.belief
    deals = np.tile(np.array(view.state), (proposal_count * (_BELIEF_PROPOSAL_FACTOR if has_belief else 1), 1))
    redeal_states(view.game, deals, view.seat, key)
    deals, weights = (deals, _fit_belief(net, deals)) if has_belief else _weigh_by_likelihood(net, view, deals)
    cumulative_weights, quantiles = weights.cumsum(), (np.arange(sample_count) + 0.5) / sample_count
    samples: Int64Array = deals[cumulative_weights.searchsorted(quantiles * cumulative_weights[-1])]
    return samples


def _fit_belief(net: NetAgent, deals: Int64Array) -> FloatArray:
    """Return weights under which the counts in `deals` approach the belief, by iterative proportional fitting."""
    features = net.operations.features
    seat_count, rank_count, class_count = features.hand_shape
    encoded = net.operations.encode(deals, np.zeros(len(deals), np.int64), hidden=True)
    encodings = net.network.encode_observations(encoded.observations[:1].astype(np.float32))
    logits = net.network.compute_belief_logits(encodings, features).ravel()
    beliefs = np.exp(log_softmax(logits, np.arange(0, len(logits) + 1, class_count))).reshape(-1, class_count)
    weights = np.ones(len(deals))
    columns = encoded.hidden[:, -seat_count * rank_count :].T.astype(np.intp)
    for counts, belief in [*zip(columns, beliefs)] * _FITTING_PASSES:
        marginal = np.bincount(counts, weights / weights.sum(), class_count)
        weights *= ((belief + _SMOOTHING) / (marginal + _SMOOTHING))[counts]
    return weights


def _weigh_by_likelihood(net: NetAgent, view: View, deals: Int64Array) -> tuple[Int64Array, FloatArray]:
    """Return the deals that are not pruned, and the relative probability of the other seats' moves in each."""
    next_states, log_likelihoods = deals, np.zeros(len(deals))
    for turn, state in zip(reversed(view.history), reversed(view.recent_states)):
        previous_states = np.tile(np.array(state), (len(next_states), 1))
        restore_previous_hands(view.game, previous_states, next_states)
        next_states = previous_states
        if turn.seat != view.seat:
            log_likelihoods += np.log(
                _PROBABILITY_FLOOR + _compute_move_probabilities(net, next_states, turn.move.code)
            )
            is_kept = log_likelihoods > log_likelihoods.max() + _PRUNING_THRESHOLD
            deals, next_states, log_likelihoods = deals[is_kept], next_states[is_kept], log_likelihoods[is_kept]
    return deals, np.exp(log_likelihoods - log_likelihoods.max())


def _compute_move_probabilities(net: NetAgent, states: Int64Array, move: int) -> FloatArray:
    """Return the probability that the net makes `move` in each state."""
    move_counts, _ = net.operations.advance(states, np.full(len(states), NO_MOVE))
    probabilities, is_unforced = np.ones(len(states)), move_counts > 1
    if is_unforced.any():
        encoded = net.operations.encode(states[is_unforced], move_counts[is_unforced])
        policy = np.exp(log_softmax(net.compute_logits(encoded), encoded.offsets))
        probabilities[is_unforced] = np.add.reduceat(policy * (encoded.moves == move), encoded.offsets[:-1])
    return probabilities
