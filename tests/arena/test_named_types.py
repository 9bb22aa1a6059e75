import pytest

from paizhuo import doudizhu
from paizhuo.agents.external.base import ExternalAgent, Forfeit


class FixedAnswerAgent(ExternalAgent):
    def __init__(self, text):
        self.text = text

    def request_move(self, view):
        return self.text

    def close(self):
        pass


def test_answer_that_names_another_type_is_illegal():
    games = (doudizhu.Game(seed=seed, opening=False) for seed in range(100))
    views = (game.view(game.current_player) for game in games)
    view, bomb = next((view, move) for view in views for move in view.legal_moves if move.kind == "bomb")
    assert FixedAnswerAgent(f"炸弹 {bomb.text}").act(view) == bomb
    with pytest.raises(Forfeit, match="not among the legal moves"):
        FixedAnswerAgent(f"三带一 {bomb.text}").act(view)
