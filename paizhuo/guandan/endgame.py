"""GuanDan's kernels for the open-hand solver.

A listed move omits its suits, but they decide which straight flushes remain. Where that leaves a choice, the solver's
move has the number of a *suit variant* above the bits of the move code.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import update_hashes
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, NO_SEAT, PASS, TRICK_OWNER, EndgameKernels
from paizhuo.guandan import notation
from paizhuo.guandan.cards import NATURAL_COUNTS_MASK, RANK_BITS, count_cards, get_wild_count, get_wild_mask
from paizhuo.guandan.moves import (
    KEY_SHIFT,
    STRAIGHT,
    STRAIGHT_FLUSH,
    get_key,
    get_kind,
    get_move_counts,
    get_move_wild_count,
)
from paizhuo.guandan.planning import compute_cost_without_chains
from paizhuo.guandan.rules import generate_legal_moves, select_move_cards
from paizhuo.guandan.state import (
    DECLINED_MASKS,
    FINISH_POSITIONS,
    FINISHED_SEAT_COUNT,
    FIRST_COPY_MASKS,
    HANDS,
    LEVEL,
    SEAT_COUNT,
    SECOND_COPY_MASKS,
    find_seat_at_position,
    get_team,
    play_cards,
    play_pass,
)
from paizhuo.guandan.suits import find_flush_cards, find_flush_starts

MAX_CHOICES = 4096
_VARIANT_SHIFT = 50
_MOVE_MASK = (1 << _VARIANT_SHIFT) - 1
_MAX_VARIANTS = 1 << 11
_FINISH_PRIORITY = 1 << 30


@kernel
def generate_choices(state: IntBuffer, out: IntBuffer) -> int:
    listed_count = move_count = generate_legal_moves(state, out)
    flush_cards = _get_flush_cards(state, state[CURRENT_SEAT])
    for index in range(listed_count if flush_cards else 0):
        move = out[index]
        if move == PASS or get_kind(move) == STRAIGHT_FLUSH or not _select_suits(state, move, flush_cards, 1)[0]:
            continue
        slot, variant = index, 0
        while True:
            first_copy_mask, _ = _select_suits(state, move, flush_cards, variant)
            if not first_copy_mask:
                break
            variant += 1
            if move_count == MAX_CHOICES or variant == _MAX_VARIANTS:
                return -1
            # Five natural cards of one suit can only be read as a straight flush.
            if get_kind(move) != STRAIGHT or get_move_wild_count(move) or not find_flush_starts(first_copy_mask, 0):
                out[slot] = move | variant << _VARIANT_SHIFT
                move_count += slot == move_count
                slot = move_count
    return move_count


@kernel
def apply_choice(state: IntBuffer, choice: int) -> None:
    if choice == PASS:
        play_pass(state)
    else:
        first_copy_mask, second_copy_mask = _select_choice_cards(state, choice)
        play_cards(state, choice & _MOVE_MASK, first_copy_mask, second_copy_mask)


@kernel
def get_winning_team(state: IntBuffer) -> int:
    return get_team(state, find_seat_at_position(state, FINISH_POSITIONS, 1)) if state[FINISHED_SEAT_COUNT] else NO_SEAT


@kernel
def hash_position(state: IntBuffer) -> tuple[int, int]:
    """The suits of a hand are hashed only as far as they can form a straight flush."""
    table = (state[MOVE_TO_BEAT] >> KEY_SHIFT << 2 | state[CURRENT_SEAT]) << 3 | state[TRICK_OWNER] + 1
    first, second = update_hashes(0, 0, table)
    for seat in range(SEAT_COUNT):
        first, second = update_hashes(first, second, state[HANDS + seat])
        flush_cards = _get_flush_cards(state, seat)
        if flush_cards:
            first, second = update_hashes(first, second, state[FIRST_COPY_MASKS + seat] & flush_cards)
            first, second = update_hashes(first, second, state[SECOND_COPY_MASKS + seat] & flush_cards)
    return update_hashes(first, second, 0)


@kernel
def compute_priorities(state: IntBuffer, moves: IntBuffer, move_count: int, out: IntBuffer) -> None:
    """Prefer the moves that leave the fewest plays, and then the lowest."""
    for index in range(move_count):
        move = moves[index] & _MOVE_MASK
        remaining_cards = state[HANDS + state[CURRENT_SEAT]] - get_move_counts(move)
        priority = -32 * compute_cost_without_chains(remaining_cards) - get_key(move)
        out[index] = priority if remaining_cards else _FINISH_PRIORITY


@kernel
def _get_flush_cards(state: IntBuffer, seat: int) -> int:
    natural_mask = state[FIRST_COPY_MASKS + seat] & ~get_wild_mask(state[LEVEL])
    return find_flush_cards(natural_mask, get_wild_count(state[HANDS + seat])) & natural_mask


@kernel
def _select_choice_cards(state: IntBuffer, choice: int) -> tuple[int, int]:
    if choice <= _MOVE_MASK:
        return select_move_cards(state, choice)
    flush_cards = _get_flush_cards(state, state[CURRENT_SEAT])
    return _select_suits(state, choice & _MOVE_MASK, flush_cards, (choice >> _VARIANT_SHIFT) - 1)


@kernel
def _select_suits(state: IntBuffer, move: int, flush_cards: int, variant: int) -> tuple[int, int]:
    """Return the exact cards of `move` in the given variant, or empty masks past the last variant.

    `variant` is a mixed-radix number with a digit for each rank. Cards outside `flush_cards` are always taken first.
    """
    seat, wild_mask, wild_count = state[CURRENT_SEAT], get_wild_mask(state[LEVEL]), get_move_wild_count(move)
    selected_first, selected_second = wild_mask if wild_count > 0 else 0, wild_mask if wild_count > 1 else 0
    required_counts = get_move_counts(move) & NATURAL_COUNTS_MASK
    while required_counts:
        shift = lowest_bit_index(required_counts) & -RANK_BITS
        required_count = required_counts >> shift & 15
        required_counts -= required_count << shift
        first = (state[FIRST_COPY_MASKS + seat] & ~wild_mask) >> shift & 15
        second = (state[SECOND_COPY_MASKS + seat] & ~wild_mask) >> shift & 15
        spare = ~flush_cards >> shift & 15
        option_count, _ = _enumerate_subsets(first, second, spare, required_count, -1)
        _, subset = _enumerate_subsets(first, second, spare, required_count, variant % option_count)
        variant //= option_count
        selected_first, selected_second = (
            selected_first | subset >> 4 << shift,
            selected_second | (subset & 15) << shift,
        )
    return (0, 0) if variant else (selected_first, selected_second)


@kernel
def _enumerate_subsets(first: int, second: int, spare: int, size: int, index: int) -> tuple[int, int]:
    """Return the number of ways to take `size` cards of one rank, and way `index` as `first << 4 | second`.

    The arguments are masks of suits. A way takes as many cards of the `spare` suits as it can.
    """
    spare_count = min(size, count_cards(first & spare, second & spare))
    option_count = subset = 0
    for taken_first in range(first + 1):
        if taken_first & ~first or bit_count(taken_first) > size:
            continue
        for taken_second in range((taken_first & second) + 1):
            if taken_second & ~(taken_first & second) or count_cards(taken_first, taken_second) != size:
                continue
            if count_cards(taken_first & spare, taken_second & spare) == spare_count:
                if spare_count == size:  # spare cards are interchangeable
                    return 1, taken_first << 4 | taken_second
                subset = taken_first << 4 | taken_second if option_count == index else subset
                option_count += 1
    return option_count, subset


def format_choice(state: IntBuffer, choice: int) -> str:
    """Return the move's text, with its suits if they were a choice."""
    code = choice & _MOVE_MASK
    if code == choice:
        return notation.decode_move(code).text
    cards = notation.order_cards_by_reading(notation.list_card_names(*_select_choice_cards(state, choice)), code)
    return " ".join(cards) + (notation.format_reading(code) if get_move_wild_count(code) and len(cards) > 4 else "")


ENDGAME_KERNELS = EndgameKernels(
    DECLINED_MASKS,
    MAX_CHOICES,
    generate_choices,
    apply_choice,
    get_winning_team,
    hash_position,
    compute_priorities,
    format_choice,
)
