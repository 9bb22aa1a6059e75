"""Exact open-hand endgames (残局)."""

from paizhuo.solver.solution import Solution, solve

__all__ = ["Solution", "solve"]
