"""Resolution of a player's text to a legal turn, or to an error that names the cause."""

from __future__ import annotations

from functools import lru_cache

from paizhuo.core.cards import RANK_NAMES, CardSpec, take_cards
from paizhuo.core.errors import AmbiguousMoveError, IllegalMoveError
from paizhuo.core.move import CHINESE, Turn
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, OPENING, PASS, PHASE
from paizhuo.guandan import moves, notation, rules
from paizhuo.guandan.cards import (
    RANK_BITS,
    WILD_SHIFT,
    count_cards,
    get_rank_count,
    masks_to_counts,
    subtract_card_masks,
)
from paizhuo.guandan.generation import MAX_MOVES, MAX_READINGS, generate_moves
from paizhuo.guandan.notation import MoveRequest
from paizhuo.guandan.queries import list_reading_codes, matches_request
from paizhuo.guandan.state import FIRST_COPY_MASKS, HANDS, LEVEL, RULES, SECOND_COPY_MASKS
from paizhuo.guandan.suits import pick_cards
from paizhuo.guandan.tribute import get_transferable_cards, is_payer


def get_hand(state: list[int], seat: int) -> tuple[str, ...]:
    return notation.unpack_cards(state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], state[LEVEL])


def select_cards(state: list[int], code: int) -> tuple[str, ...]:
    """Return the exact cards that the listed move `code` takes."""
    if code == PASS:
        return ()
    return _order_card_masks(*rules.select_move_cards(state, code), code)


def find_removed_cards(state: list[int], code: int, next_state: list[int]) -> tuple[str, ...]:
    """Return `select_cards(state, code)` from the difference to `next_state`, which is faster than selecting again."""
    first, second = FIRST_COPY_MASKS + state[CURRENT_SEAT], SECOND_COPY_MASKS + state[CURRENT_SEAT]
    return _order_card_masks(
        *subtract_card_masks(state[first], state[second], next_state[first], next_state[second]), code
    )


@lru_cache(maxsize=1 << 14)
def _order_card_masks(first_copy_mask: int, second_copy_mask: int, code: int) -> tuple[str, ...]:
    return notation.order_cards_by_reading(notation.list_card_names(first_copy_mask, second_copy_mask), code)


def list_straight_flushes(state: list[int], seat: int) -> list[tuple[str, ...]]:
    """Return the cards of each straight flush that `seat` could lead: fewest wilds first, then highest first."""
    hand_masks, counts = (state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat]), state[HANDS + seat]
    out, five_card_bomb = [PASS] * MAX_MOVES, moves.encode_shape(moves.FLUSH_TIER - 1, moves.BOMB, 5, state[LEVEL])
    count = generate_moves(counts, hand_masks[0], state[LEVEL], five_card_bomb, state[RULES], out)
    codes = [code for code in out[:count] if moves.get_kind(code) == moves.STRAIGHT_FLUSH]
    flushes: dict[tuple[int, int], int] = {}
    for code in sorted(codes, key=lambda code: (moves.get_move_wild_count(code), -code)):
        flushes.setdefault((moves.get_suit(code), moves.get_key(code)), code)
    return [
        notation.order_cards_by_reading(notation.list_card_names(*pick_cards(*hand_masks, counts, code)), code)
        for code in flushes.values()
    ]


def parse_turn(state: list[int], text: str) -> Turn:
    """Return the current player's turn that `text` denotes, in an unfinished round."""
    request = notation.parse_request(text, state[LEVEL])
    cards = _choose_suits(state, request)
    kinds, key = request.kinds, rules.ANY_KEY
    if request.top or request.wild_ranks:
        requested_codes = [
            code for code in list_reading_codes(cards, state[LEVEL], state[RULES]) if matches_request(code, request)
        ]
        kinds, key = (
            (1 << moves.get_kind(requested_codes[0]), moves.get_key(requested_codes[0]))
            if requested_codes
            else (0, key)
        )
    code = rules.find_exact_move(state, *notation.pack_cards(cards), kinds, key, [PASS] * MAX_READINGS)
    if code < 0:
        raise _create_move_error(state, code, cards, request)
    return Turn(state[CURRENT_SEAT], notation.decode_move(code), notation.order_cards_by_reading(cards, code))


def match_turn(state: list[int], turn: Turn) -> Turn | None:
    """Return the current player's legal turn with the cards, kind and key of `turn`, or None."""
    masks = notation.pack_cards(card for card in turn.cards if card in notation.CARD_INDEXES)
    kind, key = moves.get_kind(turn.move.code), moves.get_key(turn.move.code)
    code = rules.find_exact_move(state, *masks, 1 << kind, key, [PASS] * MAX_READINGS)
    if code < 0 or moves.get_kind(code) != kind or count_cards(*masks) != len(turn.cards):
        return None
    return Turn(turn.seat, notation.decode_move(code), notation.order_cards_by_reading(turn.cards, code))


def list_legal_readings(state: list[int], text: str) -> list[Turn]:
    """Return each legal reading of the cards in `text`, strongest first."""
    request = notation.parse_request(text, state[LEVEL])
    if state[PHASE] == OPENING or not request.cards:
        return [parse_turn(state, text)]
    cards = _choose_suits(state, request)
    codes = [code for code in list_reading_codes(cards, state[LEVEL], state[RULES]) if matches_request(code, request)]
    legal = [code for code in codes if moves.can_beat(code, state[MOVE_TO_BEAT])]
    turns = [
        Turn(state[CURRENT_SEAT], notation.decode_move(code), notation.order_cards_by_reading(cards, code))
        for code in legal
    ]
    return turns or [parse_turn(state, text)]  # which raises the error


def _choose_suits(state: list[int], request: MoveRequest) -> tuple[str, ...]:
    """Return the exact cards for `request`. Unspecified suits are those of a listed move."""
    seat, level = state[CURRENT_SEAT], state[LEVEL]
    if request.is_transfer and state[PHASE] != OPENING:
        raise IllegalMoveError("there is no tribute or return to give now", "wrong_phase")
    if state[PHASE] == OPENING and len(request.cards) == 1 and not request.kinds >> moves.SINGLE & 1:
        raise IllegalMoveError(
            "a tribute or return is a single card, but the text names another type", "no_such_reading"
        )
    cards = take_cards(get_hand(state, seat), request.cards)
    if all(spec.suit or spec.rank in "BR" for spec in request.cards):
        return cards
    suited_cards = [str(spec) for spec in request.cards if spec.suit and str(spec) != notation.get_wild_name(level)]
    matching_codes = _find_matching_moves(
        state, cards, request, 0 if suited_cards else request.cards.count(CardSpec(notation.RANKS[level]))
    )
    flushes = [select_cards(state, code) for code in matching_codes if moves.get_kind(code) == moves.STRAIGHT_FLUSH]
    flushes = [flush for flush in flushes if set(suited_cards) <= set(flush)]
    others = [code for code in matching_codes if moves.get_kind(code) != moves.STRAIGHT_FLUSH]
    if not others:
        return flushes[0] if flushes else cards
    if suited_cards and flushes:
        raise AmbiguousMoveError(
            f"{' '.join(map(str, request.cards))} could be a straight or the straight flush {' '.join(flushes[0])}: "
            "give each card's suit, or add 'as straight' or 'as straight_flush'",
            chinese=f"可以是顺子，也可以是同花顺 {' '.join(flushes[0])}，请说明是哪一种",
        )
    return cards if suited_cards else select_cards(state, max(others))


def _find_matching_moves(
    state: list[int], cards: tuple[str, ...], request: MoveRequest, max_wild_substitutions: int
) -> list[int]:
    """Return the listed plays that match `request` and have the ranks of `cards`.

    If there is none, wilds replace level cards one at a time, up to `max_wild_substitutions`.
    """
    seat, level = state[CURRENT_SEAT], state[LEVEL]
    out = [PASS] * MAX_MOVES
    count = generate_moves(
        state[HANDS + seat], state[FIRST_COPY_MASKS + seat], level, state[MOVE_TO_BEAT], state[RULES], out
    )
    candidates = [
        code for code in out[:count] if moves.get_card_count(code) == len(cards) and matches_request(code, request)
    ]
    requested_counts = masks_to_counts(*notation.pack_cards(cards), level)
    for _ in range(min(max_wild_substitutions, get_rank_count(requested_counts, level)) + 1):
        if matching_codes := [code for code in candidates if moves.get_move_counts(code) == requested_counts]:
            return matching_codes
        requested_counts += (1 << WILD_SHIFT) - (1 << RANK_BITS * level)
    return []


def _create_move_error(
    state: list[int], error_code: int, cards: tuple[str, ...], request: MoveRequest
) -> IllegalMoveError:
    seat, level, card_text = state[CURRENT_SEAT], state[LEVEL], " ".join(cards)
    if error_code == rules.MUST_LEAD:
        return IllegalMoveError.for_seat(seat, "has the lead, and cannot pass", "must_lead")
    if error_code == rules.NOT_TRANSFERABLE:
        choices = " ".join(notation.unpack_cards(get_transferable_cards(state), 0, level))
        if is_payer(state, seat):
            requirement = f"must pay its highest card, wilds apart: {choices}"
            return IllegalMoveError.for_seat(seat, requirement, "bad_tribute", f"进贡要交逢人配以外最大的牌: {choices}")
        requirement = f"must return one card out of {choices}"
        return IllegalMoveError.for_seat(seat, requirement, "bad_return", f"还贡只能从这些牌里选一张: {choices}")
    if error_code == rules.NOT_A_PLAY:
        message = f"{card_text} is no play at level {notation.format_level(level)}"
        return IllegalMoveError(message, "not_a_play", f"{card_text} 不是能出的牌型")
    codes = list_reading_codes(cards, level, state[RULES])
    if error_code == rules.NO_SUCH_READING:
        alternatives = ", ".join(
            f"{notation.decode_move(code).kind} {RANK_NAMES[notation.get_top_rank(code)]}" for code in codes
        )
        return IllegalMoveError(
            f"{card_text} cannot be read that way, only as {alternatives}",
            "no_such_reading",
            f"{card_text} 不能这样出，只能当作{'、'.join(notation.describe_move(code, CHINESE) for code in codes)}",
        )
    played, standing = next(code for code in codes if matches_request(code, request)), state[MOVE_TO_BEAT]
    return IllegalMoveError(
        f"{notation.describe_move(played)} does not beat {notation.describe_move(standing)}",
        "does_not_beat",
        f"{notation.describe_move(played, CHINESE)}压不过{notation.describe_move(standing, CHINESE)}",
    )
