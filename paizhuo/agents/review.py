"""An agent's review of each decision of a game."""

from __future__ import annotations

from typing import Iterable, Iterator, NamedTuple

from paizhuo.agents.base import Agent, Choice
from paizhuo.core.game import Game
from paizhuo.core.move import Move, Turn, View

VERIFICATION_DEAL_COUNT = 48
_MIN_COST, _MIN_STANDARD_ERRORS = 0.03, 2


class MoveReview(NamedTuple):
    """One decision, evaluated from its seat's view alone."""

    step: int
    """The index of the turn in `game.history`."""
    turn: Turn
    choices: list[Choice]
    """Every legal move, best first."""
    choice_index: int
    """The index of the played move in `choices`."""
    is_verified: bool = False
    """Whether the win chance of the played move comes from `verify_choice`."""

    @property
    def cost(self) -> float:
        """The win probability that the move lost against the best choice; 0 if the agent estimates none."""
        best, played = self.choices[0].win_chance, self.choices[self.choice_index].win_chance
        return 0.0 if best is None or played is None else max(0.0, best - played)


def verify_choice(agent: Agent, view: View, best: Choice, played: Choice) -> Choice | None:
    """Return `played` with the win chance of `best` less its verified cost, or None if the agent has no net."""
    cost = verify_cost(agent, view, best.move, played.move)
    if cost is None or best.win_chance is None:
        return None
    return played._replace(win_chance=max(0.0, best.win_chance - cost))


def verify_cost(agent: Agent, view: View, best: Move, played: Move) -> float | None:
    """Return what `played` loses against `best` in rollouts of the agent's net, or None if it has no net.

    The net's own estimate is too rough to call a move a mistake. A loss that is small, or within the sampling error,
    counts as 0. So does a bid, whose aim is the score and not the win.
    """
    if not hasattr(agent, "operations"):  # a bare Python cannot import NetAgent
        return None
    from paizhuo.agents.net import NetAgent
    from paizhuo.agents.rollouts import estimate_cost

    if not isinstance(agent, NetAgent):
        return None
    if played.kind == "bid":
        return 0.0
    cost, standard_error = estimate_cost(agent, view, best, played, VERIFICATION_DEAL_COUNT)
    return cost if cost > max(_MIN_COST, _MIN_STANDARD_ERRORS * standard_error) else 0.0


def review(game: Game, agent: Agent, seat: int | None = None) -> Iterator[MoveReview]:
    """Yield a `MoveReview` by `agent` of each turn of `game`, or of each turn of `seat`, in order."""
    replay = type(game).restore(game.setup)
    for step, turn in enumerate(game.history):
        if seat in (None, turn.seat):
            view = replay.view(turn.seat)
            choices = list(agent.rank(view))
            index = [choice.move for choice in choices].index(turn.move)
            verified_choice = verify_choice(agent, view, choices[0], choices[index]) if index else None
            choices[index] = verified_choice or choices[index]
            yield MoveReview(step, turn, choices, index, verified_choice is not None)
        replay.play(turn)


def costliest(reviews: Iterable[MoveReview]) -> list[MoveReview]:
    """Return the `reviews` in which the agent prefers another move, unless rollouts refute that; costliest first."""
    disputed = [each for each in reviews if each.choice_index and (each.cost or not each.is_verified)]
    return sorted(disputed, key=lambda move_review: (-move_review.cost, -move_review.choice_index))
