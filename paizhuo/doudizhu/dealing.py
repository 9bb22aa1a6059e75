"""Kernels that deal cards at random: a new game, or a determinization of the cards hidden from one seat."""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import derive_key
from paizhuo.core.state import NO_SEAT
from paizhuo.doudizhu.counts import FULL_DECK, RANK_BITS, count_cards, subtract_cards
from paizhuo.doudizhu.state import (
    HAND_SIZE,
    HANDS,
    KEY,
    KITTY,
    LANDLORD,
    PLAYED,
    REDEAL_COUNT,
    RULES,
    SEAT_COUNT,
    assign_landlord,
    get_hand_size,
    reset_state,
)

DECK_SIZE = 54
_FRACTION_BITS = 56  # enough for four draws, to within one part in a billion
_FRACTION_MASK = (1 << _FRACTION_BITS) - 1


@kernel
def start_game(state: IntBuffer, key: int, rules: int, opening: bool) -> None:
    """Deal a game. Without the bidding, seat 0 is the landlord for a stake of 1."""
    state[KEY], state[RULES], state[REDEAL_COUNT] = key, rules, 0
    deal_cards(state, 0)
    if not opening:
        assign_landlord(state, 0, 1)


@kernel
def deal_cards(state: IntBuffer, bidder: int) -> None:
    first, second, third = deal_card_masks(state[KEY], state[REDEAL_COUNT])
    first, second, third = (
        _select_cards(FULL_DECK, first),
        _select_cards(FULL_DECK, second),
        _select_cards(FULL_DECK, third),
    )
    reset_state(state, first, second, third, FULL_DECK - first - second - third, bidder)


@kernel
def deal_card_masks(key: int, redeal_count: int) -> tuple[int, int, int]:
    """Return each seat's cards as a mask of indexes into the sorted deck. The other three cards are the kitty."""
    return _sample_disjoint_masks(derive_key(key, redeal_count), DECK_SIZE, HAND_SIZE, HAND_SIZE, HAND_SIZE)


@kernel
def get_unseen_cards(state: IntBuffer, seat: int) -> int:
    """Return the cards in the other hands, and in the kitty while it is face down."""
    return FULL_DECK - state[HANDS + seat] - state[PLAYED] - state[PLAYED + 1] - state[PLAYED + 2]


@kernel
def get_unplayed_kitty(state: IntBuffer) -> int:
    """Return the cards that the landlord is publicly known to hold."""
    return 0 if state[LANDLORD] == NO_SEAT else subtract_cards(state[KITTY], state[PLAYED + state[LANDLORD]])


@kernel
def conceal_state(state: IntBuffer, seat: int) -> None:
    state[HANDS + (seat + 1) % SEAT_COUNT] = state[HANDS + (seat + 2) % SEAT_COUNT] = state[KEY] = 0
    if state[LANDLORD] == NO_SEAT:
        state[KITTY] = 0


@kernel
def redeal_hidden_cards(state: IntBuffer, seat: int, key: int) -> None:
    next_seat, previous_seat = (seat + 1) % SEAT_COUNT, (seat + 2) % SEAT_COUNT
    next_known = get_unplayed_kitty(state) if next_seat == state[LANDLORD] else 0
    previous_known = get_unplayed_kitty(state) if previous_seat == state[LANDLORD] else 0
    pool = get_unseen_cards(state, seat) - next_known - previous_known
    next_capacity, previous_capacity = (
        get_hand_size(state, next_seat) - count_cards(next_known),
        get_hand_size(state, previous_seat) - count_cards(previous_known),
    )
    next_mask, previous_mask, _ = _sample_disjoint_masks(key, count_cards(pool), next_capacity, previous_capacity, 0)
    state[HANDS + next_seat] = next_known + _select_cards(pool, next_mask)
    state[HANDS + previous_seat] = previous_known + _select_cards(pool, previous_mask)
    state[KEY] = derive_key(key, DECK_SIZE)
    if state[LANDLORD] == NO_SEAT:
        state[KITTY] = pool - state[HANDS + next_seat] - state[HANDS + previous_seat]


@kernel
def restore_previous_hands(earlier: IntBuffer, later: IntBuffer) -> None:
    for seat in range(SEAT_COUNT):
        earlier[HANDS + seat] = later[HANDS + seat] + later[PLAYED + seat] - earlier[PLAYED + seat]


@kernel
def _sample_disjoint_masks(key: int, item_count: int, first: int, second: int, third: int) -> tuple[int, int, int]:
    """Sample disjoint subsets of `range(item_count)` of sizes `first`, `second` and `third`, as bit masks."""
    # Selection sampling: an index joins a subset in proportion to the subset's remaining capacity. Cumulative sizes and
    # masks keep the loop free of branches, which would be mispredicted half the time.
    second += first
    third += second
    in_first = in_two = in_three = fraction = 0
    for index in range(item_count):
        if index & 3 == 0:
            fraction = derive_key(key, index)
        fraction = (fraction & _FRACTION_MASK) * (
            item_count - index
        )  # the integer part is the draw; the rest is reused
        draw = fraction >> _FRACTION_BITS
        hit_first, hit_two, hit_three = draw < first, draw < second, draw < third
        first, second, third = first - hit_first, second - hit_two, third - hit_three
        in_first, in_two, in_three = 2 * in_first + hit_first, 2 * in_two + hit_two, 2 * in_three + hit_three
    return in_first, in_two - in_first, in_three - in_two


@kernel
def _select_cards(cards: int, index_mask: int) -> int:
    """Return the `cards`, in ascending order, whose indexes are set in `index_mask`."""
    selected = shift = 0
    while cards:
        count = cards & 7
        selected |= bit_count(index_mask & (1 << count) - 1) << shift
        index_mask >>= count
        cards >>= RANK_BITS
        shift += RANK_BITS
    return selected
