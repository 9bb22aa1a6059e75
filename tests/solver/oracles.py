"""Plain minimax, with no move ordering and no equivalence of positions."""

import itertools
from collections import Counter
from functools import cache

from paizhuo import doudizhu, guandan
from paizhuo.core.cards import CARD_RANKS


def find_doudizhu_winning_moves(hands, landlord, beat, rules):
    @cache
    def list_moves(hand, to_beat):
        return doudizhu.legal_moves(hand, to_beat, rules)

    def is_win_after(move, hands, seat, to_beat, owner):
        next_seat = (seat + 1) % len(hands)
        if move.ranks:
            remaining = "".join(sorted((Counter(hands[seat]) - Counter(move.ranks)).elements()))
            if not remaining:
                return True
            hands, to_beat, owner = (*hands[:seat], remaining, *hands[seat + 1 :]), move, seat
        is_same_team = (seat == landlord) == (next_seat == landlord)
        return is_win(hands, next_seat, None if owner == next_seat else to_beat, owner) == is_same_team

    @cache
    def is_win(hands, seat, to_beat, owner):
        return any(is_win_after(move, hands, seat, to_beat, owner) for move in list_moves(hands[seat], to_beat))

    ranks = tuple("".join(sorted(CARD_RANKS[card] for card in hand)) for hand in hands)
    to_beat = beat and doudizhu.classify(beat)
    moves = list_moves(ranks[0], to_beat)
    return sorted(str(move) for move in moves if is_win_after(move, ranks, 0, to_beat, len(hands) - 1))


def find_guandan_winning_plays(game):
    """Return the cards, kind and key of each winning lead. It tries every subset of exact cards in every reading."""

    @cache
    def list_plays(hand):
        subsets = {cards for size in range(1, len(hand) + 1) for cards in itertools.combinations(hand, size)}
        return [(cards, move) for cards in subsets for move in guandan.readings(cards)]

    def can_follow(move, to_beat):
        return to_beat is None or guandan.moves.can_beat(move.code, to_beat.code)

    def is_win_after(cards, move, hands, seat, owner):
        remaining = tuple(sorted((Counter(hands[seat]) - Counter(cards)).elements()))
        if not remaining:
            return True
        hands = (*hands[:seat], remaining, *hands[seat + 1 :])
        next_seat = next(other % 4 for other in range(seat + 1, seat + 4) if hands[other % 4])
        return is_win(hands, next_seat, None if owner == next_seat else move, owner) == (next_seat % 2 == seat % 2)

    @cache
    def is_win(hands, seat, to_beat, owner):
        plays = [(cards, move) for cards, move in list_plays(hands[seat]) if can_follow(move, to_beat)]
        if any(is_win_after(cards, move, hands, seat, seat) for cards, move in plays):
            return True
        return to_beat is not None and is_win_after((), to_beat, hands, seat, owner)

    hands = tuple(tuple(sorted(hand)) for hand in game.hands)
    return {
        (cards, move.kind, move.key) for cards, move in list_plays(hands[0]) if is_win_after(cards, move, hands, 0, 0)
    }
