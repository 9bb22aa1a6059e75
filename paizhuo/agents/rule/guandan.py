"""The `rule` agent for GuanDan."""

from __future__ import annotations

from paizhuo.agents.rule.base import Heuristic, HeuristicAgent
from paizhuo.agents.rule.guandan_evaluator import FLOAT_COUNT, SCRATCH_SIZE, evaluate_moves
from paizhuo.core.move import Move, View
from paizhuo.guandan.state import get_partner

_TRANSFER_REASONS = {"tribute": "按规则进贡最大的一张牌。", "return": "按规则还一张牌。"}


class RuleAgent(HeuristicAgent):
    game = "guandan"
    heuristic = Heuristic(evaluate_moves, SCRATCH_SIZE, FLOAT_COUNT)
    threat_hand_size = 6

    def explain_move(self, view: View, move: Move) -> str:
        partner = get_partner(view.seat)
        if move.kind == "pass" and view.to_beat and view.to_beat.seat == partner and not view.hand_sizes[partner]:
            return "不要，等着接队友的风。"
        return _TRANSFER_REASONS.get(move.kind) or super().explain_move(view, move)
