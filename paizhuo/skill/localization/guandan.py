"""GuanDan in Chinese."""

from __future__ import annotations

from paizhuo.core.move import TRANSFER_KINDS
from paizhuo.guandan import Game
from paizhuo.skill.localization import format_seat

WILD_NAME = "逢人配"
_FINISH_TITLES = ("头游", "二游", "三游", "末游")


def get_role(game: Game, seat: int, view_seat: int | None) -> str:
    if view_seat is None or seat == view_seat:
        return ""
    return "队友" if game.teams[seat] == game.teams[view_seat] else "对手"


def get_wilds(game: Game) -> tuple[str, ...]:
    return (game.facts()["wild"],)


def list_straight_flushes(game: Game, seat: int) -> list[str]:
    return list(map(" ".join, game.list_straight_flushes(seat)))


def format_header(game: Game, view_seat: int) -> list[str]:
    """Return the board's header lines."""
    facts = game.facts()
    levels = _format_levels(facts["levels"], view_seat)
    lines = [f"第{facts['round']}局，打{facts['level']}（逢人配 {facts['wild']}）｜{levels}"]
    if facts["order"] and not game.finished:
        lines.append(f"已出完: {_format_finishing_order(game, view_seat)}")
    return lines


def format_consequences(game: Game, view_seat: int | None) -> list[str]:
    """Return sentences on the consequences of the last turn."""
    facts, turn = game.facts(), game.history[-1]
    if game.finished:
        winners = _format_team(game.teams[facts["winner"]], view_seat)
        outcome = (
            "过A，赢得整场比赛"
            if facts["match_winner"] >= 0
            else f"获胜，现在{_format_levels(facts['next_levels'], view_seat)}"
        )
        return [f"本局结束: {_format_finishing_order(game, view_seat)}", winners + outcome]
    if turn.move.kind in TRANSFER_KINDS:
        if game.phase == "tribute":  # of two tributes, who gets which is settled only by the second
            return []
        transfers = [
            f"{format_seat(game, transfer['from'], view_seat)}{game.kind_names[transfer['kind']][1]} "
            f"{transfer['card']} 给{format_seat(game, transfer['to'], view_seat)}"
            for transfer in facts["transfers"]
        ]
        return [f"贡牌结束: {'，'.join(transfers)}", f"{format_seat(game, game.current_player, view_seat)}先出"]
    if turn.cards and turn.seat in facts["order"]:
        return [
            f"{format_seat(game, turn.seat, view_seat)}出完了牌，是{_FINISH_TITLES[facts['order'].index(turn.seat)]}"
        ]
    return []


def format_round_start(game: Game, view_seat: int | None) -> list[str]:
    """How a round that follows another begins."""
    facts, first = game.facts(), format_seat(game, game.current_player, view_seat)
    opening = f"{first}先进贡" if game.phase == "tribute" else f"{'抗贡，' if facts['refused'] else ''}{first}先出"
    return [f"第{facts['round']}局开始，打{facts['level']}", opening]


def _format_team(team: int, view_seat: int | None) -> str:
    if view_seat is None:
        return f"玩家{team}和玩家{team + 2}"
    return "我方" if team == view_seat % 2 else "对方"


def _format_levels(levels: list[str], view_seat: int | None) -> str:
    return "，".join(f"{_format_team(team, view_seat)}的级数是{level}" for team, level in enumerate(levels))


def _format_finishing_order(game: Game, view_seat: int | None) -> str:
    return "，".join(
        f"{title} {format_seat(game, seat, view_seat)}" for title, seat in zip(_FINISH_TITLES, game.finishing_order)
    )
