"""Decomposition of a hand into plays (理牌)."""

from __future__ import annotations

from typing import Iterable, Sequence

from paizhuo.core.cards import parse_cards, take_cards
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import Move, Turn
from paizhuo.doudizhu.counts import (
    count_cards,
)
from paizhuo.doudizhu.decomposition import PLANNED_MOVES, SCRATCH_SIZE, plan_moves
from paizhuo.doudizhu.moves import (
    MAX_PLAY_SIZE,
)
from paizhuo.doudizhu.notation import KIND_NAMES, decode_move
from paizhuo.doudizhu.queries import parse_packed_cards


def split_hand(hand: str | Iterable[str]) -> list[Move]:
    """Return plays that together empty `hand`, given as cards or ranks. Each is legal under every rule set."""
    cards = parse_packed_cards(hand)
    if count_cards(cards) > MAX_PLAY_SIZE:
        raise PaizhuoError(f"the hand has {count_cards(cards)} cards; the maximum is {MAX_PLAY_SIZE}", "too_many_cards")
    scratch = [0] * SCRATCH_SIZE
    move_count = plan_moves(cards, scratch)
    return list(map(decode_move, scratch[PLANNED_MOVES : PLANNED_MOVES + move_count]))


def arrange_cards(seat: int, hand: Sequence[str]) -> list[Turn]:
    """Return the plays of `split_hand` with their cards: by kind, weakest first, with bombs last."""
    turns, kinds = [], list(KIND_NAMES)
    for move in sorted(split_hand(hand), key=lambda move: (kinds.index(move.kind), move.key)):
        turns.append(Turn(seat, move, take_cards(hand, parse_cards(move.ranks))))
        hand = [card for card in hand if card not in turns[-1].cards]
    return turns
