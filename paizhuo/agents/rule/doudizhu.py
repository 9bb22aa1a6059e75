"""The `rule` agent for Dou Dizhu."""

from __future__ import annotations

from paizhuo.agents.rule.base import Heuristic, HeuristicAgent
from paizhuo.agents.rule.doudizhu_evaluator import FLOAT_COUNT, SCRATCH_SIZE, evaluate_moves
from paizhuo.core.move import Move, View
from paizhuo.doudizhu.notation import format_bid

_BID_REASONS = ("不争地主，不叫。", "叫1分试试。", "叫2分争地主。", "叫3分，直接当地主。")


class RuleAgent(HeuristicAgent):
    game = "doudizhu"
    heuristic = Heuristic(evaluate_moves, SCRATCH_SIZE, FLOAT_COUNT)
    threat_hand_size = 3

    def explain_move(self, view: View, move: Move) -> str:
        if move.kind != "bid":
            return super().explain_move(view, move)
        return _BID_REASONS[move.key] if move.text.startswith("bid") else f"{format_bid(move)}。"
