"""`suggest`, `explain` and `review`: an agent's choices for a seat, with the reasons."""

from __future__ import annotations

from typing import TYPE_CHECKING, cast

from paizhuo import agents
from paizhuo.agents.registry import load_for_few_moves, select_available_agent
from paizhuo.core.game import Game
from paizhuo.core.move import Move, View
from paizhuo.skill.match import Json, serialize_turn

if TYPE_CHECKING:
    from paizhuo.agents.rule.base import HeuristicAgent

_REVIEWED_MOVE_COUNT = 3


def suggest_move(game: Game, seat: int, agent_name: str | None) -> dict[str, Json]:
    """Return the best move of `agent_name`, or of the strongest installed agent, from the seat's view."""
    view = game.view(seat)
    agent_name = select_available_agent(game.name, agent_name)
    best = load_for_few_moves(game.name, agent_name).rank(view)[0]
    turn = game.resolve(best.move)
    argument = str(turn.move.key) if turn.move.kind == "bid" else game.notate(turn) if turn.cards else None
    return {
        **serialize_turn(turn),
        "argument": argument,
        "reason": explain_publicly(view, best.move),
        "agent": agent_name,
        "win_chance": None if best.win_chance is None else round(best.win_chance, 3),
    }


def explain_publicly(view: View, move: Move) -> str:
    """Return a reason that can be read out to the other seats. A net's own reason only names the move."""
    return cast("HeuristicAgent", agents.load(view.game, "rule")).explain_move(view, move)


def explain_position(game: Game, seat: int, move_text: str, agent_name: str | None, is_brief: bool) -> dict[str, Json]:
    """Return the explanations of the best moves, and of the move `move_text` unless that is empty."""
    from paizhuo.coach.advice import DEFAULT_TOP_COUNT, advise_view

    view = game.view(seat)
    asked = [game.resolve(move_text).move] if move_text else []
    advice = advise_view(view, agent_name, asked=asked)
    choices = [
        {**english, "rank": rank, "reason": chinese["reason"], "reason_en": english["reason"]}
        for rank, (english, chinese) in enumerate(zip(*(advice.to_json(code)["choices"] for code in ("en", "zh"))), 1)
    ]
    if is_brief:
        choices = [{field: choice[field] for field in ("move", "reason")} for choice in choices]
    asked_choices = [choice for choice, ranked in zip(choices, advice.choices) if ranked.move in asked]
    return {"agent": advice.agent, "choices": choices[:DEFAULT_TOP_COUNT], "asked": next(iter(asked_choices), None)}


def review_seat(game: Game, seat: int, agent_name: str | None) -> dict[str, Json]:
    """Return the costliest moves of `seat`, each judged from its view at the time."""
    from paizhuo.agents.review import costliest, review
    from paizhuo.skill.localization import format_action, format_play

    agent = agents.load(game.name, select_available_agent(game.name, agent_name or "net"))
    reviews = [each for each in review(game, agent, seat) if len(each.choices) > 1]
    agreed_count = sum(not each.choice_index for each in reviews)
    lines, moves = [f"你做了{len(reviews)}次选择，其中{agreed_count}次和电脑一样。"], []
    for each in costliest(reviews)[:_REVIEWED_MOVE_COUNT]:
        position = game.copy()
        for _ in game.history[each.step :]:
            position.undo()
        best = position.resolve(each.choices[0].move)
        context = f"要压 {format_play(game, position.to_beat)} 时" if position.to_beat else ""
        verdict = f"胜率约低了{each.cost:.0%}" if each.is_verified else "只是看法不同，未经推演"
        lines.append(
            f"第{each.step + 1}手，手牌 {' '.join(position.hand(seat))}，{context}你{format_action(game, each.turn)}；"
            f"电脑会{format_action(game, best)}，{verdict}。"
        )
        cost = round(each.cost, 3) if each.is_verified else None
        moves.append({"turn": each.step + 1, "played": game.notate(each.turn), "best": game.notate(best), "cost": cost})
    if not moves:
        lines.append("没有发现明显的失误。")
    return {"agent": agent.name, "decisions": len(reviews), "agreed": agreed_count, "moves": moves, "lines": lines}
