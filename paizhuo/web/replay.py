"""The replay viewer's jobs on a finished deal. Each runs in a worker process."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

from paizhuo import records
from paizhuo.agents import Choice
from paizhuo.agents.review import costliest, review
from paizhuo.coach.advice import advise_view
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Turn
from paizhuo.web.agent_jobs import load_cached_agent
from paizhuo.web.messages import Position
from paizhuo.web.snapshot import Json, Snapshot, serialize_turn

_MAX_CHOICES = 4
_REVIEWER = "net"  # `search` is stronger, but would take half a minute for a GuanDan round


class Deal(NamedTuple):
    game: Game
    record_id: str
    players: Sequence[str]


class Record(Protocol):
    """A finished game or the finished rounds of a match, from a table or from a file."""

    def count_rounds(self) -> int: ...

    def load_deal(self, number: int) -> Deal:
        """Return round `number`, counted from 1."""

    def encode_kscb(self) -> bytes:
        """Return the whole record as one line of a KSCB file."""


def select_round[T](rounds: Sequence[T], number: int) -> T:
    if not 1 <= number <= len(rounds):
        raise PaizhuoError(f"the record has no finished round {number}", "not_found", f"这份牌谱没有第 {number} 局")
    return rounds[number - 1]


def render_replay(record: Record, number: int) -> Json:
    """Return the render state before each turn of round `number`, and the final one."""
    game, record_id, players = record.load_deal(number)
    snapshots = [Snapshot(game.restore(game.setup))]
    for action in game.actions():
        snapshots.append(snapshots[-1].apply_action(action))
    return {
        "game": game.name,
        "id": record_id,
        "players": players,
        "rounds": record.count_rounds(),
        "turns": [serialize_turn(game.name, turn) for turn in game.history],
        "scenes": [snapshot.render_open_state() for snapshot in snapshots],
    }


def render_sheet(record: Record) -> list[Json | None]:
    """Return the result of each round of `record`, or None for a round that cannot be replayed."""
    rows: list[Json | None] = []
    for number in range(1, record.count_rounds() + 1):
        try:
            game = record.load_deal(number).game
            rows.append({"facts": game.facts(), "scores": game.scores})
        except PaizhuoError:
            rows.append(None)
    return rows


def encode_download(record: Record) -> tuple[str, bytes]:
    """Return a file name made from the record's ID, and the file's content."""
    line = record.encode_kscb()
    record_id = records.header(records.Line("", 1, line)).sample_id or "record"
    return re.sub(r"[^\w-]+", "_", record_id, flags=re.ASCII) + ".jsonl", line


def review_deal(record: Record, number: int) -> Json:
    """Return the review of each turn, and the mistakes' steps, worst first."""
    game = record.load_deal(number).game
    reviews = list(review(game, load_cached_agent(game.name, _REVIEWER)))
    position, serialized_reviews = game.restore(game.setup), []
    for move_review in reviews:
        turns = [position.resolve(choice.move) for choice in move_review.choices[:_MAX_CHOICES]]
        serialized_reviews.append(
            {
                "best": [_serialize_choice(game, *pair) for pair in zip(turns, move_review.choices)],
                "played": _serialize_choice(game, move_review.turn, move_review.choices[move_review.choice_index]),
                "place": move_review.choice_index,
                "cost": float(move_review.cost),
            }
        )
        position.play(move_review.turn)
    return {"verdicts": serialized_reviews, "costliest": [move_review.step for move_review in costliest(reviews)]}


def explain_turn(record: Record, number: int, step: int, language: str) -> Json:
    """Return the explanations of the reviewer's best move at `step`, and of the move that was played."""
    game = record.load_deal(number).game
    if step >= len(game.history):
        raise PaizhuoError(f"the deal has no step {step}", "not_found")
    turn, agent = game.history[step], load_cached_agent(game.name, _REVIEWER)
    advice = advise_view(game.restore(game.setup, game.actions()[:step]).view(turn.seat), agent, 1, [turn.move])
    reasons = {choice["move"]: choice["reason"] for choice in advice.to_json(language)["choices"]}
    return {"best": reasons[str(advice.choices[0].move)], "played": reasons[str(turn.move)]}


def get_branch_point(record: Record, position: Position) -> tuple[str, dict[str, Any], list[str]]:
    """Return the game's name, its setup and its actions up to `position`."""
    game = record.load_deal(position.round).game
    if position.step >= len(game.history) or position.seat >= game.seats:
        raise PaizhuoError(f"the deal has no step {position.step} for seat {position.seat} to continue from")
    return game.name, game.setup, game.actions()[: position.step]


def _serialize_choice(game: Game, turn: Turn, choice: Choice) -> Json:
    win_probability = None if choice.win_chance is None else round(float(choice.win_chance), 4)
    return {**serialize_turn(game.name, turn), "chance": win_probability}
