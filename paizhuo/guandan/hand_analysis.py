"""GuanDan's implementation of `games.HandAnalysis`."""

from __future__ import annotations

from typing import Sequence

from paizhuo.core.move import Move, Turn
from paizhuo.guandan import notation
from paizhuo.guandan.arrangement import plan_exact_plays
from paizhuo.guandan.cards import masks_to_counts
from paizhuo.guandan.dealing import get_unseen_cards
from paizhuo.guandan.generation import generate_moves
from paizhuo.guandan.observation import observe_game as observe_game
from paizhuo.guandan.queries import MAX_MOVES_OF_TWO_DECKS
from paizhuo.guandan.state import FIRST_COPY_MASKS, HAND_SIZES, LEVEL, RULES, SECOND_COPY_MASKS


def plan_plays(state: list[int], seat: int) -> list[Move]:
    return [turn.move for turn in arrange_hand(state, seat, ())]


def arrange_hand(state: list[int], seat: int, hand: Sequence[str]) -> list[Turn]:
    """`state` has the suits, so `hand` is not read."""
    plays = plan_exact_plays(
        state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], state[LEVEL], state[RULES]
    )
    return [Turn(seat, notation.decode_move(code), cards) for code, cards in plays]


def list_unseen_replies(state: list[int], seat: int, move: Move) -> list[Move]:
    masks, level, out = get_unseen_cards(state, seat), state[LEVEL], [0] * MAX_MOVES_OF_TWO_DECKS
    count = generate_moves(masks_to_counts(*masks, level), masks[0], level, move.code, state[RULES], out)
    return list(map(notation.decode_move, out[:count]))


def get_hand_size(state: list[int], seat: int) -> int:
    return state[HAND_SIZES + seat]
