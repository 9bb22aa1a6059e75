"""A fixed enumeration of every GuanDan action. An action has the same ranks and wilds at every level."""

from __future__ import annotations

from paizhuo.core.cards import DECK
from paizhuo.core.move import Move
from paizhuo.guandan.notation import KINDS, RANKS, WILD
from paizhuo.guandan.queries import legal_moves


def list_action_names(rules: str, has_opening: bool) -> list[str]:
    """Return the plays by kind, size and name, then the pass, then the tributes and returns if `has_opening`."""
    # Wilds take two hearts from their rank. No play has both a 2 and an 8 of hearts, so these levels cover all plays.
    plays = [play for level in (2, 8) for play in legal_moves(DECK * 2, level=level, rules=rules)]
    sort_keys = sorted({(KINDS.index(play.kind), len(play.ranks), get_action_name(play)) for play in plays})
    transfers = [f"{kind} {card}" for kind in ("tribute", "return") for card in (*DECK, WILD)] if has_opening else []
    return [*(name for *_, name in sort_keys), "pass", *transfers]


def get_action_name(move: Move) -> str:
    """Return the text of `move`, with a full house's ranks in an order that is independent of the level."""
    if move.kind != "full_house":
        return move.text
    return "".join(sorted(move.text[:5], key=(RANKS + WILD).index)) + move.text[5:]
