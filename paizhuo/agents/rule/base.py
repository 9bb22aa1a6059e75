"""The `rule` agent: it sorts the legal moves by a game's heuristic kernel, and explains them."""

from __future__ import annotations

from typing import TYPE_CHECKING, Callable, ClassVar, NamedTuple

from paizhuo import games
from paizhuo.agents.base import BatchRanker, Choice, DecisionBatch, require_legal_moves
from paizhuo.core.kernel import FloatBuffer, IntBuffer
from paizhuo.core.move import Move, View
from paizhuo.core.state import PASS

if TYPE_CHECKING:
    from paizhuo.batch.operations import Int64Array


class Heuristic(NamedTuple):
    """One game's move evaluation."""

    evaluate_moves: Callable[[IntBuffer, IntBuffer, int, IntBuffer, IntBuffer, FloatBuffer], None]
    """`(state, moves, move_count, keys, scratch, floats)`: write a distinct sort key for each move; higher is better.

    It reads only what the current seat knows. `scratch` starts as zeros.
    """
    scratch_size: int
    float_count: int


class HeuristicAgent(BatchRanker):
    """Plans its hand, counts the unseen cards, and helps its partner. It uses no randomness."""

    name = "rule"
    game: ClassVar[str]
    heuristic: ClassVar[Heuristic]
    threat_hand_size: ClassVar[int]
    """An opponent with at most this many cards is about to go out."""

    def __init__(self, game: str = "", seed: int = 0) -> None:
        """Every built-in agent accepts `game` and `seed`. This one uses neither."""

    def act(self, view: View) -> Move:
        moves = require_legal_moves(view, self.game)
        return moves[0] if len(moves) == 1 else self._sort_moves(view)[0]

    def rank(self, view: View) -> list[Choice]:
        require_legal_moves(view, self.game)
        return [Choice(move, None, self.explain_move(view, move)) for move in self._sort_moves(view)]

    def select_moves(self, batch: DecisionBatch) -> Int64Array:
        from paizhuo.batch.policies import rank_heuristic_moves

        return rank_heuristic_moves(self.game, batch.states, None, *self.heuristic)[0]

    def find_choice_indices(self, batch: DecisionBatch, moves: Int64Array) -> Int64Array:
        from paizhuo.batch.policies import rank_heuristic_moves

        return rank_heuristic_moves(self.game, batch.states, moves, *self.heuristic)[1]

    def explain_move(self, view: View, move: Move) -> str:
        """Explain `move` from public facts only, since a host reads the text out to other seats."""
        game_class = games.get_game_class(self.game)
        teams = [game_class.kernels.get_team(list(view.state), seat) for seat in range(len(view.hand_sizes))]
        is_partner_winning = view.to_beat is not None and teams[view.to_beat.seat] == teams[view.seat]
        if move.code == PASS:
            return "让队友继续控牌。" if is_partner_winning else "这一手不跟。"
        if len(move.ranks) == len(view.hand):
            return "这一手正好把牌出完。"
        if is_partner_winning:
            return "接过队友的牌，不让对手轻松过牌。"
        is_threatened = any(
            team != teams[view.seat] and 0 < size <= self.threat_hand_size for team, size in zip(teams, view.hand_sizes)
        )
        if move.kind in game_class.bomb_kinds:
            return "对手快出完了，用炸弹拦住。" if is_threatened else "用炸弹拿下出牌权。"
        if view.to_beat is not None:
            return "对手快出完了，能压就压。" if is_threatened else "压住对手，不让对方轻松过牌。"
        return "先走成型的组合，一次多出几张。" if len(move.ranks) > 2 else "先出一手，探探对手。"

    def _sort_moves(self, view: View) -> list[Move]:
        moves, (evaluate_moves, scratch_size, float_count) = view.legal_moves, self.heuristic
        codes, keys = [move.code for move in moves], [0] * len(moves)
        evaluate_moves(list(view.state), codes, len(moves), keys, [0] * scratch_size, [0.0] * float_count)
        return [move for _, move in sorted(zip(keys, moves), reverse=True)]
