"""Dou Dizhu's implementation of `games.HandAnalysis`."""

from __future__ import annotations

from typing import Sequence

from paizhuo.core.move import Move, Turn
from paizhuo.doudizhu.arrangement import arrange_cards, split_hand
from paizhuo.doudizhu.dealing import get_unseen_cards
from paizhuo.doudizhu.notation import decode_move, unpack_ranks
from paizhuo.doudizhu.observation import observe_game as observe_game
from paizhuo.doudizhu.queries import MAX_MOVES_OF_FULL_DECK
from paizhuo.doudizhu.state import HANDS, RULES
from paizhuo.doudizhu.state import get_hand_size as get_hand_size
from paizhuo.doudizhu.wilds import generate_plays


def plan_plays(state: list[int], seat: int) -> list[Move]:
    return split_hand(unpack_ranks(state[HANDS + seat]))


def arrange_hand(state: list[int], seat: int, hand: Sequence[str]) -> list[Turn]:
    return arrange_cards(seat, hand)


def list_unseen_replies(state: list[int], seat: int, move: Move) -> list[Move]:
    out = [0] * MAX_MOVES_OF_FULL_DECK
    return list(map(decode_move, out[: generate_plays(get_unseen_cards(state, seat), move.code, state[RULES], out)]))
