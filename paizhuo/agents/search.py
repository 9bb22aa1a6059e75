"""The `search` agent: it evaluates the net's best moves by rollouts on sampled deals of the hidden cards."""

from __future__ import annotations

import os
import time

import numpy as np

from paizhuo.agents.base import Choice, require_legal_moves
from paizhuo.agents.determinization import sample_deals
from paizhuo.agents.net import NetAgent
from paizhuo.agents.network import ESTIMATES, SCORE, WIN
from paizhuo.agents.ragged_logits import FloatArray
from paizhuo.agents.random_agent import derive_view_key
from paizhuo.agents.rollouts import PROPOSALS_PER_DEAL, simulate_moves
from paizhuo.batch.operations import Int64Array
from paizhuo.core.errors import PaizhuoError, validate_int
from paizhuo.core.move import Move, View
from paizhuo.core.rng import derive_key
from paizhuo.solver.engine import can_force_win

DEFAULT_SIMULATIONS = 320
MAX_SIMULATIONS, MAX_SECONDS = 10_000_000, 3600

_MAX_CANDIDATES, _MAX_LOGIT_GAP = 4, 7.0
_ROUND_DEAL_COUNT = 32
_PRIOR_DEAL_COUNT = 80  # the weight of the net's own estimate
_SCORE_WEIGHT = 0.1
_ROUND_TIME_MARGIN = 1.5  # the next round may take this many times as long as the last
_ENDGAME_CARD_COUNT, _ENDGAME_NODE_BUDGET = 20, 50_000


class SearchAgent(NetAgent):
    """Searches in rounds until its budget is spent or one move is clearly best. It bids as the net does."""

    name = "search"

    def __init__(
        self,
        game: str,
        seed: int = 0,
        weights: str | os.PathLike[str] | None = None,
        simulations: int | None = None,
        seconds: float | None = None,
    ) -> None:
        """A move's budget is a number of `simulations`, which is reproducible, or `seconds`, or both."""
        super().__init__(game, seed, weights)
        if seconds is not None and not (isinstance(seconds, int | float) and 0 < seconds <= MAX_SECONDS):
            raise PaizhuoError(f"seconds must be a number above 0 and up to {MAX_SECONDS:,}, not {seconds!r}")
        if simulations is None:
            simulations = MAX_SIMULATIONS if seconds else DEFAULT_SIMULATIONS
        self._simulations = validate_int(simulations, "simulations", 1, MAX_SIMULATIONS)
        self._seconds = seconds or float("inf")

    def act(self, view: View) -> Move:
        return self.rank(view)[0].move if len(require_legal_moves(view, self.game)) > 1 else view.legal_moves[0]

    def rank(self, view: View) -> list[Choice]:
        deadline = time.monotonic() + self._seconds
        logits, probabilities = map(np.array, self.evaluate_moves(view))
        order = np.argsort(-logits, kind="stable")
        count = int((logits[order[:_MAX_CANDIDATES]] > logits.max() - _MAX_LOGIT_GAP).sum())
        if view.phase == "playing" and count > 1:
            candidates = order[:count].copy()
            utilities, searched = self._search_moves(view, candidates, probabilities[candidates], deadline)
            order[:count] = candidates[np.argsort(-utilities, kind="stable")]
            # The other moves keep their distance from the net's best, and stay below the searched ones.
            probabilities = np.clip(probabilities + searched[0] - probabilities[candidates[0]], 0, searched.min())
            probabilities[candidates] = searched
        return self._create_choices(view, order, probabilities.tolist())

    def _search_moves(
        self, view: View, candidates: Int64Array, win_probabilities: FloatArray, deadline: float
    ) -> tuple[FloatArray, FloatArray]:
        """Return the utility and the win probability of the legal moves whose indices are `candidates`."""
        moves = np.array([view.legal_moves[index].code for index in candidates])
        prior = np.stack([2 * win_probabilities - 1, np.zeros(len(moves))], axis=-1)
        results = np.empty((0, len(moves), ESTIMATES))
        is_active, key, simulation_count = np.ones(len(moves), bool), derive_view_key(self.seed, view), 0
        while True:
            start_time = time.monotonic()
            deal_count = max(1, min(_ROUND_DEAL_COUNT, (self._simulations - simulation_count) // is_active.sum()))
            deals = sample_deals(self, view, derive_key(key, len(results)), PROPOSALS_PER_DEAL * deal_count, deal_count)
            outcomes = np.zeros((deal_count, len(moves), ESTIMATES))
            outcomes[:, is_active] = self._evaluate_on_deals(view, deals, moves[is_active])
            if not is_active.all():  # an eliminated move keeps its distance from an active one
                reference, means = is_active.argmax(), results.mean(axis=0)
                outcomes[:, ~is_active] = outcomes[:, [reference]] + means[~is_active] - means[reference]
            results = np.concatenate([results, outcomes])
            simulation_count += deal_count * is_active.sum()
            estimates = (_PRIOR_DEAL_COUNT * prior + results.sum(axis=0)) / (_PRIOR_DEAL_COUNT + len(results))
            utilities = _compute_utilities(estimates)
            gaps = _compute_utilities(results[:, [utilities.argmax()]] - results)
            is_active &= utilities.max() - utilities <= 2.5 * (gaps.std(axis=0) + 0.1) / np.sqrt(len(results))
            now = time.monotonic()
            is_timed_out = now + _ROUND_TIME_MARGIN * (now - start_time) > deadline
            if is_active.sum() < 2 or simulation_count + is_active.sum() > self._simulations or is_timed_out:
                return utilities, np.clip((estimates[:, WIN] + 1) / 2, 0, 1)

    def _evaluate_on_deals(self, view: View, deals: Int64Array, moves: Int64Array) -> FloatArray:
        """Return the outcome of each move on each deal, for the view's seat: [deals, moves, ESTIMATES]."""
        deals, deal_indices = np.unique(deals, axis=0, return_inverse=True)
        results = simulate_moves(self, deals, moves, view.seat)
        if (card_count := sum(view.hand_sizes)) <= _ENDGAME_CARD_COUNT:
            for index, move in enumerate(moves):
                states = deals.copy()
                self.operations.advance(states, np.full(len(states), move))
                if can_force_win(self.game, states, view.seat, card_count, _ENDGAME_NODE_BUDGET):
                    results[:, index, WIN] = 1
        return results[deal_indices]


def _compute_utilities(estimates: FloatArray) -> FloatArray:
    return estimates[..., WIN] + _SCORE_WEIGHT * estimates[..., SCORE]
