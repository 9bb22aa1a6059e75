"""An agent's ranking of a seat's moves, with explanations."""

from __future__ import annotations

from typing import Any, Iterable, NamedTuple, Sequence

from paizhuo import agents, games
from paizhuo.agents.base import Agent, Choice
from paizhuo.agents.registry import select_available_agent
from paizhuo.agents.review import verify_choice
from paizhuo.coach.explanation import Explanation, explain_moves
from paizhuo.coach.wording import Wording
from paizhuo.core.errors import validate_int
from paizhuo.core.move import Move, View
from paizhuo.core.observation import Note

DEFAULT_TOP_COUNT, MAX_TOP_COUNT = 3, 100


class Advice(NamedTuple):
    view: View
    agent: str
    choices: list[Choice]
    """The agent's ranking of every legal move. It is empty unless the seat is to move."""
    explanations: dict[Move, Explanation]
    """For the first choices, and for each move that was asked about."""
    notes: tuple[Note, ...] = ()

    def to_json(self, language: str = "en") -> dict[str, Any]:
        """Return the result of `advise --json`, with its sentences in `language`: `en` or `zh`."""
        wording = Wording(self.view, language)
        return {
            "agent": self.agent,
            "phase": self.view.phase,
            "current_player": self.view.current_player,
            "choices": [self._serialize_choice(choice, wording) for choice in self.choices],
            "notes": list(map(wording.format_note, self.notes)),
        }

    def _serialize_choice(self, choice: Choice, wording: Wording) -> dict[str, Any]:
        result: dict[str, Any] = {"move": str(choice.move), "win_chance": choice.win_chance, "reason": choice.reason}
        if explanation := self.explanations.get(choice.move):
            result.update(
                win_chance=explanation.win_chance,
                reason=wording.format_explanation(explanation, self.explanations[self.choices[0].move]),
                remaining_plays=list(map(str, explanation.remaining_plays)),
                reply_chance=explanation.reply_chance,
                bomb_chance=explanation.bomb_chance,
                forced_line=list(map(str, explanation.forced_line)),
            )
        return result


def advise(
    game: str,
    hand: str | Iterable[str],
    seat: int,
    *,
    agent: str | Agent | None = None,
    top: int = DEFAULT_TOP_COUNT,
    **history: Any,
) -> Advice:
    """Advise `seat` in a game that is played elsewhere. `history` has the keywords of the game's `observe_game`."""
    view, notes = games.get_hand_analysis(game).observe_game(hand, seat, **history)
    return advise_view(view, agent, top)._replace(notes=notes)


def advise_view(
    view: View, agent: str | Agent | None = None, top: int = DEFAULT_TOP_COUNT, asked: Sequence[Move] = ()
) -> Advice:
    """Rank the moves of `view` with `agent`, by default the strongest installed. Explain `top` moves and `asked`.

    The win chance of an `asked` move is verified by rollouts.
    """
    top = validate_int(top, "top", 1, MAX_TOP_COUNT)
    if not isinstance(agent, Agent):
        agent = agents.load(view.game, select_available_agent(view.game, agent))
    choices = agent.rank(view) if view.legal_moves else []
    explained = []
    for index, choice in enumerate(choices):
        if index and choice.move in asked:
            explained.append(verify_choice(agent, view, choices[0], choice) or choice)
        elif index < top or choice.move in asked:
            explained.append(choice)
    explanations = explain_moves(view, explained)
    return Advice(view, agent.name, choices, {explanation.move: explanation for explanation in explanations})
