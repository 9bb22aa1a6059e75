"""The opening phase of a round: tribute (进贡), tribute refusal (抗贡) and the return (还贡).

A *transfer* is a tribute or a return. After a 1-2 finish, the seat after the first finisher pays, then its partner;
neither card is delivered until both are paid. The first finisher returns a card, then the second finisher.
"""

from __future__ import annotations

from paizhuo.core.bits import lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, NO_SEAT, OPENING, PASS, PHASE
from paizhuo.guandan.cards import (
    BIG_JOKER,
    BIG_JOKER_KEY,
    LOWEST_KEY,
    RANK_BITS,
    SMALL_JOKER_KEY,
    get_key_mask,
    get_rank_count,
    get_wild_mask,
    key_to_rank,
    rank_to_key,
)
from paizhuo.guandan.moves import (
    KEY_SHIFT,
    ONE_WILD,
    RETURN,
    SUIT_SHIFT,
    TRIBUTE,
    encode_shape,
    get_key,
    get_kind,
    get_level,
    get_suit,
)
from paizhuo.guandan.options import ANY_RETURN, NO_TRIBUTE, has_option
from paizhuo.guandan.state import (
    FIRST_COPY_MASKS,
    HANDS,
    KNOWN_CARD_MASKS,
    LEVEL,
    MAX_KEYS,
    PREVIOUS_FINISH_POSITIONS,
    RULES,
    SEAT_COUNT,
    TRANSFER_MOVES,
    TRIBUTE_REFUSED,
    add_cards,
    begin_play,
    find_seat_at_position,
    get_partner,
    remove_cards,
)

_TWO_TO_TEN = (1 << 9 * RANK_BITS) - 1


@kernel
def begin_tribute(state: IntBuffer, first: int, second: int, third: int, last: int) -> None:
    """Start the opening phase of a dealt round, given the seats in the previous round's finishing order."""
    state[PREVIOUS_FINISH_POSITIONS + first], state[PREVIOUS_FINISH_POSITIONS + second] = 1, 2
    state[PREVIOUS_FINISH_POSITIONS + third], state[PREVIOUS_FINISH_POSITIONS + last] = 3, 4
    if has_option(state[RULES], NO_TRIBUTE):
        begin_play(state, first)
    elif can_payers_refuse(state):
        state[TRIBUTE_REFUSED] = 1
        for seat in range(SEAT_COUNT):
            if not is_payer(state, seat):
                state[MAX_KEYS + seat] = SMALL_JOKER_KEY
        begin_play(state, first)
    else:
        state[PHASE], state[CURRENT_SEAT] = OPENING, (first + 1) % SEAT_COUNT if second == get_partner(first) else last


@kernel
def is_payer(state: IntBuffer, seat: int) -> bool:
    """Return whether `seat` finished last, or third with its partner last."""
    position = state[PREVIOUS_FINISH_POSITIONS + seat]
    return position == 4 or (position == 3 and state[PREVIOUS_FINISH_POSITIONS + get_partner(seat)] == 4)


@kernel
def can_payers_refuse(state: IntBuffer) -> bool:
    big_jokers = 0
    for seat in range(SEAT_COUNT):
        if is_payer(state, seat):
            big_jokers += get_rank_count(state[HANDS + seat], BIG_JOKER)
    return big_jokers == 2


@kernel
def get_transferable_cards(state: IntBuffer) -> int:
    """Return the mask of the cards that the current seat may pay or return."""
    seat, level = state[CURRENT_SEAT], state[LEVEL]
    hand_mask = state[FIRST_COPY_MASKS + seat]
    if is_payer(state, seat):
        key, step = BIG_JOKER_KEY, -1
    elif has_option(state[RULES], ANY_RETURN):
        return hand_mask
    elif hand_mask & _TWO_TO_TEN & ~(15 << RANK_BITS * level):
        return hand_mask & _TWO_TO_TEN & ~(15 << RANK_BITS * level)
    else:
        key, step = LOWEST_KEY, 1
    while not hand_mask & get_key_mask(key, level):
        key += step
    return hand_mask & get_key_mask(key, level)


@kernel
def encode_transfer_move(state: IntBuffer, card: int) -> int:
    """Encode the move by which the current seat transfers the card with the mask `card`."""
    level, bit_index = state[LEVEL], lowest_bit_index(card)
    move = encode_shape(0, TRIBUTE if is_payer(state, state[CURRENT_SEAT]) else RETURN, 1, level)
    move |= rank_to_key(bit_index // RANK_BITS, level) << KEY_SHIFT | (bit_index & 3) << SUIT_SHIFT
    return move + ONE_WILD + 1 if card == get_wild_mask(level) else move


@kernel
def get_transfer_card(move: int) -> int:
    """Return the mask of the card that a tribute or return `move` transfers."""
    return 1 << RANK_BITS * key_to_rank(get_key(move), get_level(move)) + get_suit(move)


@kernel
def get_counterpart(state: IntBuffer, seat: int) -> int:
    """Return the seat that exchanges cards with `seat`, or NO_SEAT if there is none or a tribute is still unpaid."""
    first, last = (
        find_seat_at_position(state, PREVIOUS_FINISH_POSITIONS, 1),
        find_seat_at_position(state, PREVIOUS_FINISH_POSITIONS, 4),
    )
    if first == NO_SEAT or state[TRANSFER_MOVES + last] == PASS:
        return NO_SEAT
    if not is_payer(state, get_partner(last)):
        return first if seat == last else last if seat == first else NO_SEAT
    payer = (first + 1) % SEAT_COUNT
    if state[TRANSFER_MOVES + payer] == PASS or state[TRANSFER_MOVES + get_partner(payer)] == PASS:
        return NO_SEAT
    if get_key(state[TRANSFER_MOVES + get_partner(payer)]) > get_key(state[TRANSFER_MOVES + payer]):
        payer = get_partner(payer)
    return seat ^ first ^ payer  # XOR pairs the first finisher with its payer, and the other two seats


@kernel
def apply_transfer(state: IntBuffer, move: int) -> None:
    """Apply a legal tribute or return."""
    seat, first = state[CURRENT_SEAT], find_seat_at_position(state, PREVIOUS_FINISH_POSITIONS, 1)
    remove_cards(state, seat, move, get_transfer_card(move), 0)
    state[TRANSFER_MOVES + seat] = move
    if get_kind(move) == RETURN:
        _deliver_card(state, seat)
        if seat == first and get_counterpart(state, get_partner(first)) not in (NO_SEAT, first):
            state[CURRENT_SEAT] = get_partner(first)
        else:
            begin_play(state, get_counterpart(state, first))
        return
    state[MAX_KEYS + seat] = min(get_key(move), SMALL_JOKER_KEY)  # both big jokers imply a refusal
    if get_counterpart(state, seat) == NO_SEAT:
        if get_key(move) == BIG_JOKER_KEY:
            state[MAX_KEYS + get_partner(seat)] = SMALL_JOKER_KEY
        state[CURRENT_SEAT] = get_partner(seat)
        return
    for payer in range(SEAT_COUNT):
        if is_payer(state, payer):
            _deliver_card(state, payer)
    state[CURRENT_SEAT] = first


@kernel
def _deliver_card(state: IntBuffer, sender: int) -> None:
    receiver, card = get_counterpart(state, sender), get_transfer_card(state[TRANSFER_MOVES + sender])
    add_cards(state, receiver, card, 0)
    state[KNOWN_CARD_MASKS + receiver] = card
