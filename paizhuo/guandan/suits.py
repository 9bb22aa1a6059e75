"""Straight flush detection, and suit selection that preserves a hand's straight flushes."""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import kernel
from paizhuo.guandan.cards import (
    RANK_BITS,
    SUITED_RANKS,
    WILD_SHIFT,
    add_card_masks,
    from_chain_order,
    get_wild_count,
    get_wild_mask,
    mask_ranks_with_at_least,
    subtract_card_masks,
    to_chain_order,
)
from paizhuo.guandan.moves import (
    RETURN,
    STRAIGHT,
    STRAIGHT_FLUSH,
    TRIBUTE,
    get_kind,
    get_level,
    get_move_counts,
    get_suit,
)

_STRAIGHT_START_MASK = (1 << 10 * RANK_BITS) - 1  # start ranks in chain order: the low ace to the ten


@kernel
def find_flush_starts(natural_mask: int, wild_count: int) -> int:
    """Return the lowest card, in chain order, of each straight flush that needs at most `wild_count` wilds."""
    chain_mask = to_chain_order(natural_mask)
    if wild_count == 0:
        return chain_mask & chain_mask >> 4 & chain_mask >> 8 & chain_mask >> 12 & chain_mask >> 16
    missing_none, missing_one, missing_two = (
        chain_mask & chain_mask >> 4,
        chain_mask | chain_mask >> 4,
        _STRAIGHT_START_MASK,
    )
    for link in range(2, 5):
        link_mask = chain_mask >> RANK_BITS * link
        missing_two = missing_two & link_mask | missing_one
        missing_one = missing_one & link_mask | missing_none
        missing_none &= link_mask
    return (missing_one if wild_count == 1 else missing_two) & _STRAIGHT_START_MASK


@kernel
def pick_cards(first_copy_mask: int, second_copy_mask: int, counts: int, move: int) -> tuple[int, int]:
    """Return the exact cards that the legal `move` removes from a hand, given as both masks and `counts`."""
    required_counts, kind, wild_mask = get_move_counts(move), get_kind(move), get_wild_mask(get_level(move))
    wild_count = get_wild_count(required_counts)
    wild_first_mask, wild_second_mask = wild_mask if wild_count > 0 else 0, wild_mask if wild_count > 1 else 0
    required_counts -= wild_count << WILD_SHIFT
    if kind == STRAIGHT_FLUSH or kind == TRIBUTE or kind == RETURN:  # noqa: SIM109 (this is the faster form)
        return required_counts << get_suit(move) | wild_first_mask, wild_second_mask
    first_copy_mask, second_copy_mask = first_copy_mask & ~wild_mask, second_copy_mask & ~wild_mask
    spare_wilds = get_wild_count(counts) - wild_count
    partial_ranks = mask_ranks_with_at_least(required_counts, 1) & mask_ranks_with_at_least(counts - required_counts, 1)
    full_rank_mask = 15 * (mask_ranks_with_at_least(required_counts, 1) - partial_ranks)
    selected_first_mask, selected_second_mask = first_copy_mask & full_rank_mask, second_copy_mask & full_rank_mask
    if partial_ranks:
        remaining_first_mask, remaining_second_mask = (
            first_copy_mask & ~full_rank_mask,
            second_copy_mask & ~full_rank_mask,
        )
        required_counts &= 15 * partial_ranks
        flush_cards = find_flush_cards(remaining_first_mask, spare_wilds)
        while required_counts:
            bit_index = lowest_bit_index(required_counts) & -RANK_BITS
            card = _select_cheapest_card(
                remaining_first_mask & 15 << bit_index,
                remaining_first_mask,
                remaining_second_mask,
                flush_cards,
                spare_wilds,
            )
            selected_first_mask, selected_second_mask = add_card_masks(
                selected_first_mask, selected_second_mask, card, 0
            )
            remaining_first_mask, remaining_second_mask = subtract_card_masks(
                remaining_first_mask, remaining_second_mask, card, 0
            )
            required_counts -= 1 << bit_index
    if kind == STRAIGHT and wild_count == 0 and find_flush_starts(selected_first_mask, 0):
        selected_first_mask = _substitute_off_suit_card(
            selected_first_mask, first_copy_mask, second_copy_mask, spare_wilds
        )
    return selected_first_mask | wild_first_mask, selected_second_mask | wild_second_mask


@kernel
def find_flush_cards(natural_mask: int, wild_count: int) -> int:
    """Return the mask of the cards that belong to at least one straight flush."""
    starts = find_flush_starts(natural_mask, wild_count)
    return from_chain_order(starts | starts << 4 | starts << 8 | starts << 12 | starts << 16)


@kernel
def _select_cheapest_card(
    candidates: int, first_copy_mask: int, second_copy_mask: int, flush_cards: int, wild_count: int
) -> int:
    """Return the card of `candidates` whose removal costs the least flush value. Ties go to the lowest suit."""
    zero_cost_cards = candidates & ~flush_cards
    if not zero_cost_cards:
        zero_cost_cards = candidates & second_copy_mask
    if zero_cost_cards:
        return zero_cost_cards & -zero_cost_cards
    best_card, best_value = 0, -1
    while candidates:
        card = candidates & -candidates
        candidates -= card
        value = _evaluate_flushes(first_copy_mask - card, wild_count)
        if value > best_value:
            best_card, best_value = card, value
    return best_card


@kernel
def _substitute_off_suit_card(straight: int, first_copy_mask: int, second_copy_mask: int, wild_count: int) -> int:
    """Replace one card of the single-suited `straight` with another suit, so that it is not a straight flush."""
    alternatives = first_copy_mask & 15 * mask_ranks_with_at_least(straight, 1) & ~straight
    best_straight, best_value = straight, -1
    while alternatives:
        card = alternatives & -alternatives
        alternatives -= card
        mixed_straight = straight & ~(15 << (lowest_bit_index(card) & -RANK_BITS)) | card
        value = _evaluate_flushes(
            subtract_card_masks(first_copy_mask, second_copy_mask, mixed_straight, 0)[0], wild_count
        )
        if value > best_value:
            best_straight, best_value = mixed_straight, value
    return best_straight


@kernel
def _evaluate_flushes(natural_mask: int, wild_count: int) -> int:
    """Score a hand's straight flushes lexicographically.

    The criteria are the number of suits that have one with 0 wilds, then with each further wild, then the total number
    of straight flushes.
    """
    value = starts = 0
    for used_wilds in range(wild_count + 1):
        starts = find_flush_starts(natural_mask, used_wilds)
        value *= 5
        for suit in range(4):
            value += starts >> suit & SUITED_RANKS != 0
    return 64 * value + bit_count(starts)
