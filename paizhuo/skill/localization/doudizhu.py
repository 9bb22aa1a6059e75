"""Dou Dizhu in Chinese."""

from __future__ import annotations

from paizhuo.core.ranks import SUITS
from paizhuo.doudizhu import Game
from paizhuo.doudizhu.notation import format_bid as format_bid
from paizhuo.skill.localization import format_player, format_seat

WILD_NAME = "癞子"


def get_role(game: Game, seat: int, view_seat: int | None) -> str:
    return "" if game.landlord < 0 else "地主" if seat == game.landlord else "农民"


def get_wilds(game: Game) -> tuple[str, ...]:
    return tuple(suit + rank for suit in SUITS if (rank := game.facts().get("wild")))


def list_straight_flushes(game: Game, seat: int) -> list[str]:
    return []


def format_round_start(game: Game, view_seat: int | None) -> list[str]:
    return ["重新发牌", f"{format_seat(game, game.current_player, view_seat)}先叫"]


def format_header(game: Game, view_seat: int) -> list[str]:
    """Return the board's header lines."""
    facts = game.facts()
    if game.landlord >= 0:
        fields = [f"底牌: {' '.join(facts['kitty'])}", f"叫分: {facts['stake']}", f"已出炸弹: {facts['bombs']}"]
        doubled = [
            format_player(seat, view_seat) for seat, has_doubled in enumerate(facts.get("doubled", ())) if has_doubled
        ]
        fields += [f"加倍: {'、'.join(doubled)}"] * bool(doubled) + [f"癞子: {facts.get('wild')}"] * ("wild" in facts)
        return ["｜".join(fields)]
    bids = [
        f"{format_player(turn.seat, view_seat)} {format_bid(turn.move)}"
        for turn in game.history[game.seats * facts["redeals"] :]
    ]
    return ["底牌: 暂时隐藏" + (f"｜叫分: {'，'.join(bids)}" if bids else "")]


def format_consequences(game: Game, view_seat: int | None) -> list[str]:
    """Return sentences on the consequences of the last turn."""
    facts = game.facts()
    if game.finished:
        side = "地主" if facts["winner"] == game.landlord else "农民"
        spring = "（春天）" if facts["spring"] else "（反春）" if facts["anti_spring"] else ""
        scores = "，".join(f"{format_seat(game, seat, view_seat)} {score:+}" for seat, score in enumerate(game.scores))
        return [f"{format_seat(game, facts['winner'], view_seat)}出完了牌，{side}获胜{spring}", f"得分: {scores}"]
    if game.history[-1].move.kind != "bid" or game.history[-1].move.text.endswith("double"):
        return []
    if game.landlord >= 0:
        landlord = format_seat(game, game.landlord, view_seat)
        return [
            f"叫分结束，底牌 {' '.join(facts['kitty'])} 归{landlord}",
            *[f"癞子是{facts.get('wild')}"] * ("wild" in facts),
        ]
    return ["三家都不叫，重新发牌"] if max(facts["bids"]) < 0 else []
