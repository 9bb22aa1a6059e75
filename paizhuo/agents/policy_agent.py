"""How a net's logits become a move, a ranking and win chances, whichever library computes them."""

from __future__ import annotations

import math
from abc import abstractmethod
from typing import Iterable, Sequence

from paizhuo import games
from paizhuo.agents.base import Agent, Choice, require_legal_moves
from paizhuo.agents.network import Network
from paizhuo.agents.stakes import FIRST_STAKE_MOVE, evaluate_stake_choice
from paizhuo.core.backends import Array
from paizhuo.core.cards import RANK_NAMES
from paizhuo.core.move import Move, View
from paizhuo.doudizhu.notation import format_bid


class PolicyAgent(Agent):
    """Plays the move with the highest logit, so the same view always gets the same move."""

    name = "net"
    game: str
    network: Network

    def act(self, view: View) -> Move:
        moves = require_legal_moves(view, self.game)
        if len(moves) == 1:
            return moves[0]
        logits = self.evaluate_moves(view)[0] if moves[0].code >= FIRST_STAKE_MOVE else self._run_view(view)[0]
        return moves[logits.index(max(logits))]

    def rank(self, view: View) -> list[Choice]:
        logits, win_probabilities = self.evaluate_moves(view)
        order = sorted(range(len(logits)), key=lambda index: -logits[index])
        return self._create_choices(view, order, win_probabilities)

    def evaluate_moves(self, view: View) -> tuple[list[float], list[float]]:
        """Return the logit of each of the view's legal moves, and the probability of winning after it."""
        if require_legal_moves(view, self.game)[0].code >= FIRST_STAKE_MOVE:
            return evaluate_stake_choice(view.state, self.evaluate_moves, self._evaluate_states)
        logits, encodings = self._run_view(view)
        intercept, log_slope = self.network.compute_win_terms(encodings).tolist()[0]
        highest_logit, slope = max(logits), math.exp(log_slope)
        weights = [math.exp(logit - highest_logit) for logit in logits]
        mean_logit = sum(weight * logit for weight, logit in zip(weights, logits)) / sum(weights)
        return logits, [(1 + math.tanh((intercept + slope * (logit - mean_logit)) / 2)) / 2 for logit in logits]

    @abstractmethod
    def _run_view(self, view: View) -> tuple[list[float], Array]:
        """Return the logits of the view's legal moves, and the encoding of its observation as one row."""

    @abstractmethod
    def _evaluate_states(self, states: Sequence[Sequence[int]]) -> list[list[list[float]]]:
        """Return the critic's estimates of each of the unconcealed `states`, by seat number."""

    def _create_choices(self, view: View, order: Iterable[int], win_probabilities: list[float]) -> list[Choice]:
        moves = view.legal_moves
        return [Choice(moves[index], win_probabilities[index], _describe_move(view, moves[index])) for index in order]


def _describe_move(view: View, move: Move) -> str:
    """Name `move`. The legal move count and the win probability depend on the hand, so they are omitted."""
    if move.kind == "bid":
        return f"选择「{format_bid(move)}」。"
    kind = games.get_game_class(view.game).kind_names[move.kind][1]
    return f"选择「{' '.join([kind, *(RANK_NAMES[rank] for rank in move.ranks)])}」。"
