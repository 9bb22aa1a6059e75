"""GuanDan (掼蛋): two teams of two, two decks, a level rank with two wilds, and matches from 2 to A."""

from paizhuo.core.move import Move, Turn, View
from paizhuo.guandan.game import Game
from paizhuo.guandan.queries import classify, legal_moves, readings

__all__ = ["Game", "Move", "Turn", "View", "classify", "legal_moves", "readings"]
