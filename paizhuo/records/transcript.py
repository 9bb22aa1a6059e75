"""A turn-by-turn transcript of one deal, with an optional review by an agent."""

from collections.abc import Iterator
from typing import Any

from paizhuo.agents import Agent
from paizhuo.agents.review import MoveReview, costliest, review
from paizhuo.core.game import Game
from paizhuo.records.agreement import has_ranked_alternatives
from paizhuo.records.record import Round

_MAX_ALTERNATIVES = 3
_MAX_PRINTED_MISTAKES = 10
_NON_FACT_KEYS = ("sample_id", "game", "ranked")


def build_transcript(deal: Round, agent: Agent | None = None) -> dict[str, Any]:
    """Return `deal` as JSON-serializable data. With `agent`, each turn has a `review`, and `mistakes` lists steps."""
    game = deal.game()
    start = type(game).restore(game.setup)
    turns: list[dict[str, Any]] = [
        {"step": step, "seat": seat, "kind": move.kind, "move": move.text, "cards": list(cards)}
        for step, (seat, move, cards) in enumerate(game.history, 1)
    ]
    players = [
        {"uid": uid, "role": role, "dealt": list(dealt), "left": list(left), "score": score}
        for uid, role, dealt, left, score in zip(deal.players, deal.roles, start.hands, game.hands, game.scores)
    ]
    kitty = {"kitty": game.facts()["kitty"]} if "kitty" in game.facts() else {}
    transcript = {
        "sample_id": deal.sample_id,
        "game": deal.name,
        **deal.facts,
        **kitty,
        "players": players,
        "turns": turns,
    }
    if agent is not None:
        reviews = list(review(game, agent))
        transcript["ranked"] = is_ranked = _has_ranking(game, reviews)
        for move_review in reviews:
            turns[move_review.step]["review"] = _serialize_review(move_review, is_ranked)
        mistakes = [move_review.step + 1 for move_review in costliest(reviews)]
        transcript["mistakes"] = mistakes if is_ranked else sorted(mistakes)
    return transcript


def format_transcript(transcript: dict[str, Any], game: type[Game]) -> Iterator[str]:
    """Format the result of `build_transcript` as lines of text."""
    names = [player["uid"] for player in transcript["players"]]
    facts = [
        f"{key} {value}"
        for key, value in transcript.items()
        if isinstance(value, int | str) and key not in _NON_FACT_KEYS
    ]
    yield f"{transcript['sample_id'] or transcript['game']}: {', '.join(facts)}"
    for player in transcript["players"]:
        yield f"  {player['uid']} {player['role']:<8}  {' '.join(player['dealt'])}"
    if transcript.get("kitty"):
        yield f"  {'kitty':<{len(names[0]) + 9}}  {' '.join(transcript['kitty'])}"
    yield ""
    for turn in transcript["turns"]:
        yield _format_turn(turn, names, game)
    yield ""
    for player in transcript["players"]:
        left = "left with " + " ".join(player["left"]) if player["left"] else "out"
        yield f"  {player['uid']} {player['score']:+}  {left}"
    if "mistakes" in transcript:
        mistakes = [transcript["turns"][step - 1] for step in transcript["mistakes"]]
        has_probabilities = any(turn["review"]["win_chance"] is not None for turn in mistakes)
        order = "the costliest first" if has_probabilities else "those that it ranks lowest first"
        order = order if transcript["ranked"] else "in order of play"
        yield ""
        yield f"The agent would have played {len(mistakes)} of {len(transcript['turns'])} turns otherwise; {order}:"
        for turn in mistakes[:_MAX_PRINTED_MISTAKES]:
            yield _format_turn(turn, names, game)


def _has_ranking(game: Game, reviews: list[MoveReview]) -> bool:
    """Whether the agent ranked the alternatives to its move in any of the game's `reviews`."""
    position = type(game).restore(game.setup)
    for move_review in reviews:
        if has_ranked_alternatives(move_review.choices, position.legal_moves()):
            return True
        position.play(move_review.turn)
    return False


def _serialize_review(move_review: MoveReview, is_ranked: bool) -> dict[str, Any]:
    best = [
        {"move": choice.move.text, "win_chance": choice.win_chance}
        for choice in move_review.choices[:_MAX_ALTERNATIVES]
    ]
    return {
        "rank": move_review.choice_index + 1 if is_ranked or move_review.choice_index == 0 else None,
        "options": len(move_review.choices),
        "win_chance": move_review.choices[move_review.choice_index].win_chance,
        "cost": move_review.cost,
        "best": best if is_ranked else best[:1],
    }


def _format_turn(turn: dict[str, Any], names: list[str], game: type[Game]) -> str:
    action_text = f"{' '.join(turn['cards'])}  ({game.kind_names[turn['kind']][0]})" if turn["cards"] else turn["move"]
    line = f"{turn['step']:>4}  {names[turn['seat']]}  {action_text}"
    turn_review = turn.get("review")
    if turn_review is None or turn_review["options"] == 1:
        return line
    if len(turn_review["best"]) == 1:
        return f"{line:<52} " + ("agrees" if turn_review["rank"] else f"best: {turn_review['best'][0]['move']}")
    others = [choice for rank, choice in enumerate(turn_review["best"], 1) if rank != turn_review["rank"]]
    cost = f", costs {turn_review['cost']:.1%}" if turn_review["cost"] else ""
    alternatives_text = " | ".join(choice["move"] + _format_probability(choice["win_chance"]) for choice in others)
    word = "next" if turn_review["rank"] == 1 else "best"
    standing = f"#{turn_review['rank']} of {turn_review['options']}{_format_probability(turn_review['win_chance'])}"
    return f"{line:<52} {standing}{cost}; {word}: {alternatives_text}"


def _format_probability(probability: float | None) -> str:
    return "" if probability is None else f" ({probability:.0%})"
