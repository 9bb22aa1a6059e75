"""Advice and explanations for a player's own game."""

from paizhuo.coach.advice import Advice, advise, advise_view
from paizhuo.coach.explanation import Explanation, explain_moves

__all__ = ["Advice", "Explanation", "advise", "advise_view", "explain_moves"]
