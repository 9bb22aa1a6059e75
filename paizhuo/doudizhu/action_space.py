"""A fixed enumeration of every Dou Dizhu action."""

from __future__ import annotations

from paizhuo.core.cards import DECK, RANKS
from paizhuo.core.move import Move
from paizhuo.doudizhu.notation import KIND_NAMES, unpack_ranks
from paizhuo.doudizhu.queries import legal_moves
from paizhuo.doudizhu.state import HIGHEST_BID
from paizhuo.doudizhu.wilds import get_effective_cards


def list_action_names(rules: str, has_opening: bool) -> list[str]:
    """Return the plays without wilds by kind, length, body and kickers, then the pass, then the opening's moves."""
    kinds, options = list(KIND_NAMES), rules.split("+")
    collation = str.maketrans(RANKS, "".join(sorted(RANKS)))
    plays = sorted(
        legal_moves(DECK, rules="+".join([name for name in options if "wild" not in name]) or "standard"),
        key=lambda play: (kinds.index(play.kind), play.length, play.key, play.ranks.translate(collation)),
    )
    bids = (
        ["no call", "call", "no rob", "rob"] if "rob" in options else [f"bid {bid}" for bid in range(HIGHEST_BID + 1)]
    )
    bids += ["no double", "double"] * ("double" in options)
    return [*map(get_action_name, plays), "pass", *bids * has_opening]


def get_action_name(move: Move) -> str:
    """A play with wilds is named by the cards that it stands for."""
    return unpack_ranks(get_effective_cards(move.code)) if move.ranks else move.text
