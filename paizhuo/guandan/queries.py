"""Queries on a hand or a play, outside any game."""

from __future__ import annotations

from collections import Counter
from functools import lru_cache
from typing import Iterable, Sequence

from paizhuo.core.cards import join_cards, take_from_deck
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import parse_rules
from paizhuo.core.move import Move
from paizhuo.core.state import PASS
from paizhuo.guandan import moves, notation
from paizhuo.guandan.cards import ALL_CARDS, masks_to_counts
from paizhuo.guandan.generation import MAX_READINGS, generate_moves, generate_readings
from paizhuo.guandan.options import RULE_OPTIONS, RULE_SETS

MAX_MOVES_OF_TWO_DECKS = 1 << 12


def parse_rule_options(rules: str) -> int:
    """Return the kernels' bit mask for `standard`, or for options joined by `+`."""
    return parse_rules(RULE_SETS, RULE_OPTIONS, rules)


def legal_moves(
    hand: str | Iterable[str],
    beat: Move | str | Iterable[str] | None = None,
    level: str | int = 2,
    rules: str = "standard",
) -> list[Move]:
    """Return the plays that `hand` can lead, or those that beat `beat` followed by a pass."""
    rank = notation.parse_level(level)
    (first_copy_mask, second_copy_mask), move_to_beat = (
        parse_card_masks(hand, rank),
        _parse_move_to_beat(beat, rank, rules),
    )
    out = [PASS] * MAX_MOVES_OF_TWO_DECKS
    count = generate_moves(
        masks_to_counts(first_copy_mask, second_copy_mask, rank),
        first_copy_mask,
        rank,
        move_to_beat,
        parse_rule_options(rules),
        out,
    )
    return list(map(notation.decode_move, out[: count + (move_to_beat != PASS)]))


def readings(cards: str | Iterable[str], level: str | int = 2, rules: str = "standard") -> list[Move]:
    """Return each play that uses all of `cards`, strongest first."""
    rank = notation.parse_level(level)
    request = notation.parse_request(join_cards(cards), rank)
    codes = list_reading_codes(take_from_deck(get_double_deck(rank), request.cards), rank, parse_rule_options(rules))
    return [notation.decode_move(code) for code in codes if matches_request(code, request)]


def classify(cards: str | Iterable[str], level: str | int = 2, rules: str = "standard") -> Move:
    """Return the move that `cards` form as a lead: the named reading, or else the strongest."""
    text = join_cards(cards)
    if matching_moves := readings(text, level, rules):
        return matching_moves[0]
    rank = notation.parse_level(level)
    if requested_cards := notation.parse_request(text, rank).cards:
        if codes := list_reading_codes(
            take_from_deck(get_double_deck(rank), requested_cards), rank, parse_rule_options(rules)
        ):
            alternatives = ", ".join(map(notation.describe_move, codes))
            raise IllegalMoveError(f"{text!r} cannot be read as it is named, only as {alternatives}", "not_a_play")
        raise IllegalMoveError(f"{text!r} is no play at level {level}", "not_a_play")
    return notation.decode_move(PASS)


def list_reading_codes(cards: Sequence[str], level: int, rules: int) -> list[int]:
    """Return the move codes of exact `cards`, strongest first."""
    out = [PASS] * MAX_READINGS
    return sorted(out[: generate_readings(*notation.pack_cards(cards), level, rules, out)], reverse=True)


def matches_request(code: int, request: notation.MoveRequest) -> bool:
    """Return whether the play `code` has a kind, a top rank and ranks for its wilds that `request` allows."""
    return (
        bool(request.kinds >> moves.get_kind(code) & 1)
        and request.top in ("", notation.get_top_rank(code))
        and not (request.wild_ranks and Counter(request.wild_ranks) - Counter(notation.get_wild_ranks(code)))
    )


def parse_card_masks(cards: str | Iterable[str], level: int) -> tuple[int, int]:
    """Parse `cards`, which must not exceed two decks, into first-copy and second-copy masks."""
    return notation.pack_cards(take_from_deck(get_double_deck(level), notation.parse_hand(join_cards(cards), level)))


@lru_cache(maxsize=None)
def get_double_deck(level: int) -> tuple[str, ...]:
    """Return both decks, in the order in which suits are assigned to cards given by rank only.

    The suit order rotates with the rank, so that no straight flush forms by accident, and the wilds come last.
    """
    wild = notation.get_wild_name(level)

    def get_sort_key(card: str) -> tuple[bool, int]:
        rank, suit = divmod(notation.CARD_INDEXES[card], 4)
        return card == wild, (rank + suit) % 4

    return tuple(sorted(notation.unpack_cards(ALL_CARDS, ALL_CARDS, level), key=get_sort_key))


def _parse_move_to_beat(beat: Move | str | Iterable[str] | None, level: int, rules: str) -> int:
    if not isinstance(beat, Move):
        return PASS if beat is None else classify(beat, notation.format_level(level), rules).code
    code = beat.code
    if moves.get_kind(code) >= moves.TRIBUTE or moves.get_bomb_tier(code) > moves.JOKERS_TIER:
        raise IllegalMoveError(f"{beat} is no GuanDan play, so nothing can beat it", "not_a_play")
    if code != PASS and moves.get_level(code) != level:
        raise PaizhuoError(f"{beat} is not a play at level {notation.format_level(level)}", "bad_level")
    return code
