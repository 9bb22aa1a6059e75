"""The interface of external agents, and their failure modes."""

from abc import abstractmethod
from collections.abc import Mapping, Sequence

from paizhuo import games
from paizhuo.agents.base import Agent, require_legal_moves
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move, Turn, View

MAX_REPLY_BYTES = 1 << 20
START_TIMEOUT_SECONDS = 120.0
CRASHED, TIMED_OUT, ILLEGAL = "crashed", "stalled", "illegal"


class Forfeit(PaizhuoError):
    """An agent's failure to move. Its `code` is CRASHED, STALLED or ILLEGAL."""


class ServiceError(PaizhuoError):
    """A failure of the service behind an agent. It stops the run, since it says nothing about the agent's play."""

    code = "service_failed"


class ExternalAgent(Agent):
    """An agent that may fail. After a `Forfeit` it is ready for the next game."""

    @abstractmethod
    def request_move(self, view: View) -> Move | str:
        """Return a listed move, or text for `Game.play` to validate."""

    def act(self, view: View) -> Move:
        require_legal_moves(view)
        answer = self.request_move(view)
        if isinstance(answer, Move):
            return answer
        try:
            return games.get_game_class(view.game).resolve_in_view(view, answer)
        except PaizhuoError as error:
            raise Forfeit(f"{answer[:60]!r} is not among the legal moves: {error}", ILLEGAL) from None

    def collect_usage(self) -> Mapping[str, float] | None:
        """Return a language model's counts since the last call."""
        return None

    def start_game(self, game: Game, seats: Sequence[int]) -> None:
        """Take `seats` in `game`, which is about to start."""

    def end_game(self, game: Game) -> None:
        """Leave `game`, which is unfinished if a player forfeited."""

    @abstractmethod
    def close(self) -> None:
        """Stop every process and server that the agent started."""


def list_plain_plays(view: View, agent_description: str) -> list[Turn]:
    """Return the plays and passes so far. Raise unless `view` is of Dou Dizhu's card play, without wilds."""
    if view.game != "doudizhu" or view.facts.get("wild"):
        raise ValueError(f"{agent_description} plays only Dou Dizhu without wilds")
    if view.phase != "playing":
        raise ValueError(f"{agent_description} cannot bid; name other agents with --openers")
    return [turn for turn in view.history if turn.move.kind != "bid"]
