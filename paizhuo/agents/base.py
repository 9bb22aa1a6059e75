"""The interface of every agent."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple

from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.move import Move, View

if TYPE_CHECKING:
    from typing import TypeGuard

    from paizhuo.batch.operations import Int64Array


class Choice(NamedTuple):
    """A legal move with an agent's estimates."""

    move: Move
    win_chance: float | None = None
    """The probability that the seat's team wins after this move, if the agent estimates one."""
    reason: str | None = None
    """One sentence in Chinese on why, if the agent gives one. Built-in agents use public facts only."""


class Agent(ABC):
    """A stateless player that sees one seat's view, so one instance can fill many seats."""

    name = "agent"

    @abstractmethod
    def act(self, view: View) -> Move:
        """Return one of `view.legal_moves`."""

    def rank(self, view: View) -> list[Choice]:
        """Return every legal move, best first. By default: the agent's move, then the others in listed order."""
        best = self.act(view)
        return [Choice(best), *(Choice(move) for move in view.legal_moves if move != best)]


class DecisionBatch(NamedTuple):
    """One decision in each of many games."""

    game: str
    states: Int64Array
    """A kernel state in each row, concealed for its current seat."""
    move_counts: Int64Array
    turn_counts: Int64Array
    """The length of each game's history."""


class BatchAgent(Agent):
    """An agent that can also move in many games at once, on the compiled path."""

    @abstractmethod
    def select_moves(self, batch: DecisionBatch) -> Int64Array:
        """Return the code of the move that `act` would make in each decision."""


class BatchRanker(BatchAgent):
    """An agent that can also rank the moves of many decisions at once."""

    @abstractmethod
    def find_choice_indices(self, batch: DecisionBatch, moves: Int64Array) -> Int64Array:
        """Return the index that `rank` would give to each decision's entry of the move codes `moves`."""


def supports_batches(agent: object) -> TypeGuard[BatchAgent]:
    """Return whether `agent.select_moves` can stand for `agent.act`."""
    return isinstance(agent, BatchAgent) and not _is_overridden_after(agent, "act", "select_moves")


def supports_batch_ranking(agent: object) -> TypeGuard[BatchRanker]:
    """Return whether `agent.find_choice_indices` can stand for `agent.rank`."""
    return isinstance(agent, BatchRanker) and not _is_overridden_after(agent, "rank", "find_choice_indices")


def _is_overridden_after(agent: Agent, method: str, batch_method: str) -> bool:
    """Return whether a subclass or the instance replaces `method` but inherits `batch_method`."""
    namespaces = (vars(agent), *map(vars, type(agent).__mro__))
    return batch_method not in next(names for names in namespaces if method in names or batch_method in names)


def require_legal_moves(view: View, game: str | None = None) -> tuple[Move, ...]:
    """Return the legal moves of `view`, or raise if it has none or is not of `game`."""
    if not isinstance(view, View):
        raise PaizhuoError(f"an agent takes game.view(seat), not a {type(view).__name__}")
    if not view.legal_moves:
        if view.phase == "finished":
            raise IllegalMoveError("the game is over", "game_over")
        raise IllegalMoveError(f"it is seat {view.current_player}'s turn, not seat {view.seat}'s", "not_your_turn")
    if game not in (None, view.game):
        raise PaizhuoError(f"this agent plays {game}, not {view.game}", "wrong_game")
    return view.legal_moves
