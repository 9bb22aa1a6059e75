"""Matches between agents, their statistics, and random play at full speed."""

from paizhuo.agents.loader import load_player
from paizhuo.arena.comparison import compare
from paizhuo.arena.round_robin import league
from paizhuo.arena.simulation import simulate

__all__ = ["compare", "league", "load_player", "simulate"]
