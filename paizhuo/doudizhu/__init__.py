"""Dou Dizhu (斗地主): three players, one deck, no wilds, under the `standard`, `skill` or `douzero` rules."""

from paizhuo.core.move import Move, Turn, View
from paizhuo.doudizhu.game import Game
from paizhuo.doudizhu.queries import classify, legal_moves

__all__ = ["Game", "Move", "Turn", "View", "classify", "legal_moves"]
