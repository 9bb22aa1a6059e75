"""The results of reading: records, their rounds and decisions, and their problems."""

from array import array
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from paizhuo.core.game import Game
from paizhuo.core.move import Move, Turn, View
from paizhuo.records.game_adapter import get_game_adapter
from paizhuo.records.replay_input import ReplayInput
from paizhuo.records.replay_kernel import DEAL, LEFTOVER


class Problem(NamedTuple):
    """The cause and location of a record's rejection."""

    file: str
    line: int
    sample_id: str | None
    event: int | None
    """The index in `events`, from 0. None if the cause lies elsewhere, as in the result."""
    message: str
    round: int | None = None
    """The round of a match, from 1."""

    def __str__(self) -> str:
        location = [f"{self.file}:{self.line}", self.sample_id, self.event is not None and f"events[{self.event}]"]
        return ": ".join([*(part for part in location if part), self.message])


class Round(NamedTuple):
    """One deal that the engine has replayed: a Dou Dizhu game or a GuanDan round."""

    name: str
    sample_id: str | None
    match_id: str | None
    players: tuple[str, ...]
    """Each seat's `uid`."""
    replay_input: ReplayInput
    moves: array[int]
    """The code of each move, tribute included."""
    state: array[int]
    """The kernels' state at the end."""

    @property
    def decisions(self) -> int:
        """The number of plays and passes."""
        return len(self.moves) - self.replay_input.transfer_count

    @property
    def scores(self) -> list[int]:
        score = get_game_adapter(self.name).game.kernels.compute_score
        return [score(self.state, seat) for seat in range(len(self.players))]

    @property
    def roles(self) -> list[str]:
        """Each seat's role: `landlord` or `farmer`, or in GuanDan `host` (whose level is played) or `guest`."""
        adapter = get_game_adapter(self.name)
        teams = [adapter.game.kernels.get_team(self.state, seat) for seat in range(len(self.players))]
        return [adapter.roles[team != teams[self.replay_input.banker]] for team in teams]

    @property
    def facts(self) -> dict[str, int | str]:
        """The game-specific facts, such as a spring or the level."""
        return get_game_adapter(self.name).get_facts(self.state, self.replay_input)

    def reconstruct_hands(self) -> list[list[str]]:
        """Return each seat's cards before the first decision."""
        cards, steps = get_game_adapter(self.name).cards, list(self.replay_input.decode_steps())
        hands: list[list[str]] = [[] for _ in self.players]
        for step in [step for step in steps if step.step_type == DEAL] or steps:
            hands[step.seat] += [cards[code] for code in step.codes]
        return hands

    def decode_turns(self) -> Iterator[Turn]:
        """Yield the turns, with their cards in the record's order."""
        adapter = get_game_adapter(self.name)
        decision_steps = (step for step in self.replay_input.decode_steps() if step.step_type not in (DEAL, LEFTOVER))
        for code, step in zip(self.moves, decision_steps):
            yield Turn(step.seat, adapter.game.move_of(code), tuple([adapter.cards[card] for card in step.codes]))

    def game(self) -> Game:
        """Return a new `Game` in which this deal has been played."""
        game = self.replay_input.create_game(self.reconstruct_hands())
        for turn in self.decode_turns():
            game.play(turn)
        return game

    def generate_positions(self) -> Iterator[tuple[Game, Turn]]:
        """Yield one `Game`, mutated in place, before each play or pass, with the turn made there."""
        game = self.replay_input.create_game(self.reconstruct_hands())
        for turn in self.decode_turns():
            if game.phase == "playing":
                yield game, turn
            game.play(turn)


class Decision(NamedTuple):
    """A play or a pass, with all that its player knew."""

    sample_id: str | None
    """The ID of the game or round."""
    view: View
    turn: Turn
    """What the player did, with the exact cards."""
    choice: int
    """The index of that move in `legal_moves`, up to the choice of suits."""

    @property
    def legal_moves(self) -> tuple[Move, ...]:
        return self.view.legal_moves


@dataclass(frozen=True)
class Record:
    """One line of a file, replayed. A record with a problem has no rounds."""

    file: str
    line: int
    sample_id: str | None
    game: str | None
    """`doudizhu` or `guandan`, if the line says."""
    rounds: tuple[Round, ...] = field(default=(), repr=False)
    is_match: bool = False
    problem: Problem | None = None

    @cached_property
    def games(self) -> list[Game]:
        """A finished `Game` for each round. They are built at the first use, which takes far longer than the check."""
        return [deal.game() for deal in self.rounds]

    def decisions(self) -> Iterator[Decision]:
        """Each play and pass, in order. Bids and tribute are not among the dataset's decision points."""
        for deal in self.rounds:
            for game, turn in deal.generate_positions():
                view = game.view(turn.seat)
                yield Decision(deal.sample_id, view, turn, view.legal_moves.index(turn.move))
