"""Random dealing kernels: a new round, or the cards hidden from one seat."""

from __future__ import annotations

from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import derive_key, random_below
from paizhuo.core.state import CURRENT_SEAT, OPENING, PHASE
from paizhuo.guandan.cards import (
    ACE,
    ALL_CARDS,
    BIG_JOKER_KEY,
    LOWEST_KEY,
    add_card_masks,
    get_key_mask,
    get_wild_mask,
    masks_to_counts,
    subtract_card_masks,
)
from paizhuo.guandan.options import RANDOM_LEVEL, has_option
from paizhuo.guandan.state import (
    FIRST_COPY_MASKS,
    HAND_SIZE,
    HAND_SIZES,
    HANDS,
    KNOWN_CARD_MASKS,
    LEVEL,
    MAX_KEYS,
    SEAT_COUNT,
    SECOND_COPY_MASKS,
    UNPLAYED_FIRST_COPY_MASK,
    UNPLAYED_SECOND_COPY_MASK,
    begin_play,
    reset_state,
)
from paizhuo.guandan.tribute import begin_tribute, can_payers_refuse

# Indices in the random stream of a key. Indices 0 to 107 are used by the cards.
_LEADER_INDEX, _LEVEL_INDEX, _ORDER_INDEX, _RETRY_INDEX = range(108, 112)


@kernel
def start_game(state: IntBuffer, key: int, rules: int, opening: bool) -> None:
    """Deal the first round of a match, with a random leader.

    With the `random_level` option, both teams start at the same random level, and `opening` enables the tribute for a
    random previous finishing order.
    """
    leader = random_below(key, _LEADER_INDEX, SEAT_COUNT)
    level = random_below(key, _LEVEL_INDEX, ACE + 1) if has_option(rules, RANDOM_LEVEL) else 0
    reset_state(state, rules, leader & 1, level, level)
    deal_cards(state, key)
    if opening and has_option(rules, RANDOM_LEVEL):
        order = random_below(key, _ORDER_INDEX, 6)
        second = 1 + order % 3  # seat offsets from the first finisher
        third = 1 + (second + order // 3) % 3
        last = 6 - second - third
        begin_tribute(
            state, leader, (leader + second) % SEAT_COUNT, (leader + third) % SEAT_COUNT, (leader + last) % SEAT_COUNT
        )
    else:
        begin_play(state, leader)


@kernel
def deal_cards(state: IntBuffer, key: int) -> None:
    """Deal both decks into a `state` that has just been reset."""
    state[UNPLAYED_FIRST_COPY_MASK] = state[UNPLAYED_SECOND_COPY_MASK] = ALL_CARDS
    for seat in range(SEAT_COUNT):
        state[HAND_SIZES + seat] = HAND_SIZE
    _distribute_cards(state, key, ALL_CARDS, ALL_CARDS)


@kernel
def get_unseen_cards(state: IntBuffer, seat: int) -> tuple[int, int]:
    """Return the exact cards in the three hands other than that of `seat`."""
    return subtract_card_masks(
        state[UNPLAYED_FIRST_COPY_MASK],
        state[UNPLAYED_SECOND_COPY_MASK],
        state[FIRST_COPY_MASKS + seat],
        state[SECOND_COPY_MASKS + seat],
    )


@kernel
def conceal_state(state: IntBuffer, seat: int) -> None:
    for other_seat in range(SEAT_COUNT):
        if other_seat != seat:
            state[HANDS + other_seat] = state[FIRST_COPY_MASKS + other_seat] = state[SECOND_COPY_MASKS + other_seat] = 0


@kernel
def redeal_hidden_cards(state: IntBuffer, seat: int, key: int) -> None:
    """Resample the hands hidden from `seat` by rejection sampling.

    The distribution is uniform over the deals consistent with the received cards, the tribute and its refusal.
    """
    while True:
        conceal_state(state, seat)
        first_copy_mask, second_copy_mask = get_unseen_cards(state, seat)
        for other_seat in range(SEAT_COUNT):
            if other_seat != seat:
                state[FIRST_COPY_MASKS + other_seat] = state[KNOWN_CARD_MASKS + other_seat]
                first_copy_mask, second_copy_mask = subtract_card_masks(
                    first_copy_mask, second_copy_mask, state[KNOWN_CARD_MASKS + other_seat], 0
                )
        _distribute_cards(state, key, first_copy_mask, second_copy_mask)
        if state[PHASE] != OPENING or not can_payers_refuse(state):  # MAX_KEYS enforces this after payment
            return
        key = derive_key(key, _RETRY_INDEX)


@kernel
def restore_previous_hands(previous_state: IntBuffer, next_state: IntBuffer) -> None:
    played_first_mask, played_second_mask = subtract_card_masks(
        previous_state[UNPLAYED_FIRST_COPY_MASK],
        previous_state[UNPLAYED_SECOND_COPY_MASK],
        next_state[UNPLAYED_FIRST_COPY_MASK],
        next_state[UNPLAYED_SECOND_COPY_MASK],
    )
    for seat in range(SEAT_COUNT):
        first_copy_mask, second_copy_mask = next_state[FIRST_COPY_MASKS + seat], next_state[SECOND_COPY_MASKS + seat]
        if seat == previous_state[CURRENT_SEAT]:
            first_copy_mask, second_copy_mask = add_card_masks(
                first_copy_mask, second_copy_mask, played_first_mask, played_second_mask
            )
        previous_state[FIRST_COPY_MASKS + seat], previous_state[SECOND_COPY_MASKS + seat] = (
            first_copy_mask,
            second_copy_mask,
        )
        previous_state[HANDS + seat] = masks_to_counts(first_copy_mask, second_copy_mask, previous_state[LEVEL])


@kernel
def _distribute_cards(state: IntBuffer, key: int, first_copy_mask: int, second_copy_mask: int) -> None:
    """Fill each hand to its HAND_SIZES entry with the given cards at random, subject to MAX_KEYS."""
    level = state[LEVEL]
    capacities = 0  # one byte per seat
    for seat in range(SEAT_COUNT):
        capacities |= (
            state[HAND_SIZES + seat]
            - bit_count(state[FIRST_COPY_MASKS + seat])
            - bit_count(state[SECOND_COPY_MASKS + seat])
            << 8 * seat
        )
    draw_count = 0
    # Deal in descending key order, because high keys have the fewest eligible seats. All seats are eligible for wilds.
    for card_key in range(BIG_JOKER_KEY, LOWEST_KEY - 2, -1):
        cards = get_key_mask(card_key, level) if card_key >= LOWEST_KEY else get_wild_mask(level)
        eligible_seats = 0
        for seat in range(SEAT_COUNT):
            if state[MAX_KEYS + seat] >= card_key:
                eligible_seats |= 255 << 8 * seat
        for pending_cards in (first_copy_mask & cards, second_copy_mask & cards):
            while pending_cards:
                card = pending_cards & -pending_cards
                pending_cards -= card
                prefix_sums = (capacities & eligible_seats) * 0x01010101  # one prefix sum per byte
                draw = random_below(key, draw_count, prefix_sums >> 24 & 255)
                seat = (
                    int(draw >= prefix_sums & 255)
                    + int(draw >= prefix_sums >> 8 & 255)
                    + int(draw >= prefix_sums >> 16 & 255)
                )
                state[SECOND_COPY_MASKS + seat] |= state[FIRST_COPY_MASKS + seat] & card
                state[FIRST_COPY_MASKS + seat] |= card
                capacities -= 1 << 8 * seat
                draw_count += 1
    for seat in range(SEAT_COUNT):
        state[HANDS + seat] = masks_to_counts(state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], level)
