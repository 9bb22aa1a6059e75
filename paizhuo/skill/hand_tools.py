"""`counter` (记牌器) and `arrange` (理牌)."""

from __future__ import annotations

from itertools import groupby

from paizhuo import games
from paizhuo.core.cards import RANK_NAMES
from paizhuo.core.game import Game
from paizhuo.core.move import CHINESE, View
from paizhuo.skill import localization
from paizhuo.skill.match import Json


def serialize_counter(view: View) -> dict[str, Json]:
    """Return the number of cards of each rank that the seat has not seen played and does not hold, highest first."""
    counts = games.get_game_class(view.game).count_unseen_ranks(view)
    unseen = {RANK_NAMES[rank]: count for rank, count in reversed(counts.items())}
    remaining = " ".join(f"{name}×{count}" for name, count in unseen.items() if count)
    exhausted = " ".join(name for name, count in unseen.items() if not count)
    return {
        "unseen": unseen,
        "lines": [f"外面还有: {remaining or '无'}", *[f"外面没有: {exhausted}"] * bool(exhausted)],
    }


def serialize_arrangement(game: Game, seat: int) -> dict[str, Json]:
    """Return the hand of `seat` as the fewest plays, and every straight flush that it could make."""
    turns = games.get_hand_analysis(game.name).arrange_hand(list(game.state), seat, game.hand(seat))
    flushes = localization.get_game_module(game).list_straight_flushes(game, seat)
    lines = [f"理牌（{len(turns)}手）:"]
    for kind, same_kind in groupby(turns, lambda turn: turn.move.kind):
        lines.append(f"  {game.kind_names[kind][CHINESE]}: {' / '.join(' '.join(turn.cards) for turn in same_kind)}")
    if flushes:
        lines.append(f"可组同花顺: {' / '.join(flushes)}")
    plays = [{"mt": turn.move.kind, "cards": turn.cards} for turn in turns]
    return {"plays": plays, "straight_flushes": flushes, "lines": lines}
