"""Queries on a hand or a play, outside any game."""

from __future__ import annotations

from collections import Counter
from typing import Iterable

from paizhuo.core.cards import (
    DECK,
    RANK_SPECS,
    RANKS,
    Phrase,
    format_ranks,
    join_cards,
    parse_phrase,
    take_from_deck,
)
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import parse_rules
from paizhuo.core.move import CHINESE, ENGLISH, Move, describe_play
from paizhuo.core.state import PASS
from paizhuo.doudizhu import moves, wilds
from paizhuo.doudizhu.counts import FULL_DECK, count_cards
from paizhuo.doudizhu.notation import KIND_NAMES, decode_move, pack_ranks, unpack_ranks
from paizhuo.doudizhu.rules import RULE_OPTIONS, RULE_SETS

MAX_MOVES_OF_FULL_DECK = 1 << 15


def legal_moves(
    hand: str | Iterable[str], beat: Move | str | Iterable[str] | None = None, rules: str = "standard"
) -> list[Move]:
    """Return the plays that `hand` can lead, or those that beat `beat` followed by a pass."""
    rules_code = parse_play_rules(rules)
    cards, move_to_beat = parse_packed_cards(hand, rules_code), _parse_move_to_beat(beat, rules)
    is_hand = count_cards(cards) <= moves.MAX_PLAY_SIZE
    if rules_code & moves.WILD and not is_hand:
        raise PaizhuoError(f"with wilds, a hand has at most {moves.MAX_PLAY_SIZE} cards", "too_many_cards")
    out = [PASS] * (get_move_limit(rules_code) if is_hand else MAX_MOVES_OF_FULL_DECK)
    count = wilds.generate_plays(cards, move_to_beat, rules_code, out)
    return list(map(decode_move, out[:count] + [PASS] * (move_to_beat != PASS)))


def classify(cards: str | Iterable[str], rules: str = "standard") -> Move:
    """Return the move that `cards` form as a lead."""
    text, rules_code = join_cards(cards), parse_play_rules(rules)
    if not parse_packed_cards(text, rules_code):
        return decode_move(PASS)
    return list_readings(text, parse_rules_phrase(text, rules_code), PASS, rules, rules_code)[0]


def parse_play_rules(rules: str) -> int:
    """Return the kernels' mask of `rules`, which must name their wild rank if they have one."""
    rules_code = parse_rules(RULE_SETS, RULE_OPTIONS, rules)
    if rules_code & moves.WILD and rules_code < wilds.FIRST_WILD_RULES:
        raise PaizhuoError("outside a deal, the rules must name the wild rank, as in standard+wild=7", "unknown_rules")
    return rules_code


def get_move_limit(rules_code: int) -> int:
    return wilds.MAX_WILD_MOVES if rules_code & moves.WILD else moves.MAX_MOVES


def get_wild_rank(rules_code: int) -> str:
    """Return the wild rank, or the empty string."""
    return unpack_ranks(wilds.get_wild_card(rules_code))


def parse_rules_phrase(text: str, rules_code: int, allow_open: bool = False) -> Phrase:
    """Apply `parse_phrase`, with the wild rank of `rules_code` for `W` and `癞子`."""
    wild = RANK_SPECS[get_wild_rank(rules_code)] if rules_code >= wilds.FIRST_WILD_RULES else None
    return parse_phrase(text, 1, wild, allow_open)


def list_readings(text: str, phrase: Phrase, move_to_beat: int, rules: str, rules_code: int) -> list[Move]:
    """Return the plays of exactly the cards of `phrase` that fit it and beat `move_to_beat`, strongest first.

    If there is none, raise `IllegalMoveError` with the cause. `phrase` is parsed from `text`.
    """
    cards = pack_ranks([spec.rank for spec in phrase.cards])
    plays = _list_exact_plays(cards, move_to_beat, rules_code)
    if fitting_plays := [move for move in plays if not _find_conflict(phrase, move)]:
        return fitting_plays
    leads = plays or _list_exact_plays(cards, PASS, rules_code)
    if not leads:
        ranks = format_ranks(unpack_ranks(cards))
        raise IllegalMoveError(
            f"{ranks} is no play under the {rules} rules", "not_a_play", f"{ranks} 不是本局能出的牌型"
        )
    lead = leads[0].code
    if plays:
        word = _find_conflict(phrase, plays[0])
        raise IllegalMoveError(
            f"{text!r} names {word}, but its cards are {_describe_move(lead)}",
            "no_such_reading",
            f"说的是{word}，这几张牌却是{_describe_move(lead, CHINESE)}",
        )
    raise IllegalMoveError(
        f"{_describe_move(lead)} does not beat {_describe_move(move_to_beat)}",
        "does_not_beat",
        f"{_describe_move(lead, CHINESE)}压不过{_describe_move(move_to_beat, CHINESE)}",
    )


def _list_exact_plays(cards: int, move_to_beat: int, rules_code: int) -> list[Move]:
    if count_cards(cards) > moves.MAX_PLAY_SIZE:
        return []
    out = [PASS] * get_move_limit(rules_code)
    codes = [
        code
        for code in out[: wilds.generate_plays(cards, move_to_beat, rules_code, out)]
        if code & moves.CARDS_MASK == cards
    ]
    return list(map(decode_move, sorted(codes, key=wilds.get_reading_strength, reverse=True)))


def _find_conflict(phrase: Phrase, move: Move) -> str | None:
    """Return what `phrase` states that is not true of `move`."""
    if phrase.top not in ("", RANKS[moves.get_top_rank(move.code)]):
        return phrase.top
    if phrase.wild_ranks:
        substitutes = Counter(unpack_ranks(wilds.get_effective_cards(move.code))) - Counter(move.ranks)
        if Counter(phrase.wild_ranks) - substitutes:
            return phrase.wild_ranks
    return phrase.find_conflicting_word(move.kind, move.length) if phrase.types else None


def parse_packed_cards(cards: str | Iterable[str], rules_code: int = 0) -> int:
    """Parse `cards`, which must not exceed one deck, into packed counts."""
    specs = parse_rules_phrase(join_cards(cards), rules_code).cards
    packed = pack_ranks([spec.rank for spec in specs])
    # Excess copies of a rank carry or borrow a digit, which changes the sum. `take_from_deck` raises the error.
    if len(specs) + count_cards(FULL_DECK - packed) != len(DECK) or any(spec.suit for spec in specs):
        take_from_deck(DECK, specs)
    return packed


def _parse_move_to_beat(beat: Move | str | Iterable[str] | None, rules: str) -> int:
    if not isinstance(beat, Move):
        return PASS if beat is None else classify(beat, rules).code
    if beat.kind == "bid" or unpack_ranks(beat.code) != beat.ranks:
        raise IllegalMoveError(f"{beat} is no Dou Dizhu play, so nothing can beat it", "not_a_play")
    return beat.code


def _describe_move(code: int, language: int = ENGLISH) -> str:
    move = decode_move(code)
    return describe_play(format_ranks(move.ranks), KIND_NAMES[move.kind], language)
