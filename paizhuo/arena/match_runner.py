"""Duplicate play: one deal in every seating, so that neither player benefits from the cards."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from paizhuo import games
from paizhuo.agents import Agent
from paizhuo.agents.base import supports_batches
from paizhuo.agents.external.base import CRASHED, ILLEGAL, ExternalAgent, Forfeit, ServiceError
from paizhuo.agents.external.python_worker import format_exception
from paizhuo.agents.loader import load_player
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import View

MAX_OPENING_TURNS = 150  # bounds the redeals of players that never bid
MAX_ROUNDS = 1000
MIN_COMPILED_DEALS = 200  # a shorter run takes seconds, so it is not worth a compilation
_MAX_BATCH_DEALS = 256


class MatchConfig(NamedTuple):
    """Every setting that determines the result of each deal."""

    game: str
    rules: str
    seed: int
    players: Sequence[str | Agent]
    openers: Sequence[str | Agent]
    """The agent that bids or gives tribute for each player."""
    opening: bool
    matches: bool
    timeout: float
    record: bool
    transcript: str | None = None


class Outcome(NamedTuple):
    """The result of one game or match for the first player. A journal stores its fields by position."""

    role: str | None
    scores: list[int]
    """One for each round. The last decides who won, and is 0 if nobody did."""
    forfeit: tuple[Literal[0, 1], str, str] | None
    """The index of the player that forfeited, the error code and the message."""
    rounds: list[tuple[dict[str, Any], list[str]]]
    """The setup and actions of each finished round, when recording."""
    usages: dict[int, dict[str, float]] | None = None
    """The counts of each side's language model."""


@dataclass(slots=True)
class _Match:
    """A game or a match in progress."""

    game: Game
    sides: list[int]
    """The index of each seat's player."""
    scored_seat: int
    scores: list[int] = field(default_factory=list)
    forfeit: tuple[Literal[0, 1], str, str] | None = None
    rounds: list[tuple[dict[str, Any], list[str]]] = field(default_factory=list)
    usages: defaultdict[int, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))

    def finish_round(self, config: MatchConfig) -> bool:
        """Record the result of `game`, and return whether another round replaces it."""
        game = self.game
        if self.forfeit:
            self.scores.append(game.forfeit_penalty * (1 if self.forfeit[0] else -1))
        else:
            score = (game.scores if config.opening else game.paper_scores)[self.scored_seat]
            self.scores.append(-score if self.sides[self.scored_seat] else score)
        if config.record and game.finished:
            self.rounds.append((game.setup, game.actions()))
        next_round = game.next_game() if config.matches and game.finished else None
        if next_round is None:
            return False
        if len(self.scores) == MAX_ROUNDS:
            raise PaizhuoError(f"a match has not ended after {MAX_ROUNDS:,} rounds", "endless_match")
        self.game = next_round
        return True

    def get_outcome(self) -> Outcome:
        usages: Any = {side: dict(usage) for side, usage in self.usages.items()} or None
        return Outcome(_get_role(self.game, self.sides), self.scores, self.forfeit, self.rounds, usages)


class MatchRunner:
    """Holds two loaded players, and plays deals between them."""

    def __init__(self, config: MatchConfig, deal_count: int) -> None:
        """`deal_count` is the size of the whole run, which decides whether it is worth loading the compiled path."""
        self._config = config
        self._external_agents: list[tuple[int, ExternalAgent]] = []
        with ExitStack() as stack:
            self._players = [self._load_agent(side, player, stack) for side, player in enumerate(config.players)]
            self._openers = [
                self._players[side] if opener == config.players[side] else self._load_agent(side, opener, stack)
                for side, opener in enumerate(config.openers)
            ]
            self.close = stack.pop_all().close
        self._lockstep_player = None
        agents = [*self._players, *(self._openers if config.opening else self._players)]
        batch_agents = [agent for agent in agents if supports_batches(agent)]
        if len(batch_agents) == len(agents) and deal_count >= MIN_COMPILED_DEALS:
            from paizhuo.arena.lockstep import LockstepPlayer

            self._lockstep_player = LockstepPlayer(config.game, batch_agents[:2], batch_agents[2:])

    def _load_agent(self, side: int, player: str | Agent, stack: ExitStack) -> Agent:
        config = self._config
        agent = (
            load_player(config.game, player, config.timeout, config.transcript) if isinstance(player, str) else player
        )
        if isinstance(agent, ExternalAgent):
            self._external_agents.append((side, agent))
            if agent is not player:
                stack.callback(agent.close)
        return agent

    def play_deals(self, first: int, last: int) -> list[list[Outcome]]:
        """Play deals `first` to `last - 1`, and return the outcome of each seating of each."""
        outcomes = []
        batch_size = _MAX_BATCH_DEALS if self._lockstep_player else 1
        for start in range(first, last, batch_size):
            deals = [self._create_matches(number) for number in range(start, min(last, start + batch_size))]
            matches = [match for deal in deals for match in deal]
            # An external bot follows one match at a time.
            for group in [matches] if self._lockstep_player else [[match] for match in matches]:
                self._play_matches(group)
            outcomes += [[match.get_outcome() for match in deal] for deal in deals]
        return outcomes

    def _create_matches(self, number: int) -> list[_Match]:
        """Seat each player on seat 0's team or, where bidding decides the teams, in each single seat."""
        config = self._config
        game = games.create_game(
            config.game, seed=config.seed, rules=config.rules, number=number, opening=config.opening
        )
        seats, teams = range(game.seats), game.teams
        has_fixed_teams = len(set(teams)) > 1
        groups = (
            [[seat for seat in seats if teams[seat] == teams[0]]] if has_fixed_teams else [[seat] for seat in seats]
        )
        return [
            _Match(game.copy(), [player_index if seat in group else 1 - player_index for seat in seats], group[0])
            for group in groups
            for player_index in (0, 1)
        ]

    def _play_matches(self, matches: list[_Match]) -> None:
        while matches:
            if self._lockstep_player:
                self._lockstep_player.play_rounds(
                    [match.game for match in matches], [match.sides for match in matches], MAX_OPENING_TURNS
                )
            else:
                for match in matches:
                    match.forfeit = self._play_round(match.game, match.sides)
                    for side, agent in self._external_agents:
                        if usage := agent.collect_usage():
                            match.usages[side].update(usage)
            matches = [match for match in matches if match.finish_round(self._config)]

    def _play_round(self, game: Game, sides: list[int]) -> tuple[Literal[0, 1], str, str] | None:
        side = turn_count = 0
        with ExitStack() as cleanup:
            try:
                for side, agent in self._external_agents:
                    agent.start_game(game, [seat for seat, player_index in enumerate(sides) if player_index == side])
                    cleanup.callback(agent.end_game, game)
                while not game.finished:
                    side, opening = sides[game.current_player], game.phase != "playing"
                    if opening and turn_count == MAX_OPENING_TURNS:
                        break
                    _play_turn(game, (self._openers if opening else self._players)[side])
                    turn_count += 1
            except Forfeit as failure:
                return 1 if side else 0, failure.code, str(failure)
        return None


def _play_turn(game: Game, agent: Agent) -> None:
    moves, is_external = game.legal_moves(), isinstance(agent, ExternalAgent)
    if len(moves) == 1 and not is_external:
        game.play(moves[0])
        return
    view = game.view(game.current_player)
    try:
        action = agent.request_move(view) if isinstance(agent, ExternalAgent) else _call_agent(agent, view)
    except Forfeit, ServiceError:
        raise
    except (Exception, SystemExit) as error:
        raise Forfeit(format_exception(error), CRASHED) from None
    try:
        game.play(action)
    except PaizhuoError as error:
        raise Forfeit(f"{str(action)[:60]!r}: {error}", ILLEGAL) from None


def _call_agent(agent: Any, view: View) -> Any:
    """Call `agent.act`, or `agent` itself if it is a plain function."""
    return getattr(agent, "act", agent)(view)


def _get_role(game: Game, sides: list[int]) -> str | None:
    """Return the role of the team whose seats are exactly those of the first player, if there is one."""
    teams = game.teams
    for team, role in enumerate(game.team_names):
        if all((teams[seat] == team) == (player_index == 0) for seat, player_index in enumerate(sides)):
            return role
    return None
