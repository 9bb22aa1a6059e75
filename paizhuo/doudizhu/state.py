"""A deal's state, and the kernels that advance and score it."""

from __future__ import annotations

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import random_below
from paizhuo.core.state import (
    CURRENT_SEAT,
    FINISHED,
    HEADER_SIZE,
    MOVE_TO_BEAT,
    NO_SEAT,
    OPENING,
    PASS,
    PHASE,
    PLAYING,
    TRICK_OWNER,
)
from paizhuo.doudizhu.counts import SMALL_JOKER, count_cards
from paizhuo.doudizhu.moves import (
    BOMB,
    CARDS_MASK,
    DOUBLING,
    FREE_BIDS,
    LENGTH_SHIFT,
    ROBBING,
    SHAPE_MASK,
    TOP_SHIFT,
    TWO_SEATS,
    WILD,
    get_history_index,
    get_length,
    get_top_rank,
)
from paizhuo.doudizhu.wilds import FIRST_WILD_RULES, generate_plays

SEAT_COUNT = 3
HAND_SIZE, KITTY_SIZE = 17, 3
HIGHEST_BID = 3
NO_BID = -1
BID = 1 << 62  # marks a move as a bid, whose amount is stored in the top-rank field
CALL, ROB, DOUBLE = 1, 2, 3  # in the length field of a bid, whose amount is then 1 to accept and 0 to decline
CALLED, ROBBED, ROBBED_BACK = 1, 2, 3  # the values of BIDS under ROBBING
_WILD_KEY_INDEX = 1 << 32  # the stream index of the wild rank, above those of the deals

# Slots of the state. Each of the first five is followed by the same for seats 1 and 2.
HANDS, PLAYED, LAST_MOVES, PREVIOUS_MOVES, BIDS = range(HEADER_SIZE, HEADER_SIZE + 5 * SEAT_COUNT, SEAT_COUNT)
KITTY, LANDLORD, STAKE, DOUBLED_SEATS, BOMB_COUNT, LANDLORD_PLAY_COUNT, REDEAL_COUNT, RULES, KEY = range(
    BIDS + SEAT_COUNT, BIDS + SEAT_COUNT + 9
)
# History masks for each seat, with the bit `get_history_index(move)` set for each opponent's play on which the seat
# passed, each play that it led, and each play with which it followed. Only the features read them.
DECLINED_MASKS, LED_MASKS, FOLLOWED_MASKS, STATE_SIZE = range(KEY + 1, KEY + 1 + 4 * SEAT_COUNT, SEAT_COUNT)


@kernel
def reset_state(state: IntBuffer, first_hand: int, second_hand: int, third_hand: int, kitty: int, bidder: int) -> None:
    """Start the bidding on these cards. REDEAL_COUNT, RULES and KEY are preserved."""
    for slot in range(REDEAL_COUNT):
        state[slot] = 0
    for slot in range(DECLINED_MASKS, STATE_SIZE):
        state[slot] = 0
    state[PHASE], state[CURRENT_SEAT], state[TRICK_OWNER], state[LANDLORD] = OPENING, bidder, NO_SEAT, NO_SEAT
    state[HANDS], state[HANDS + 1], state[HANDS + 2], state[KITTY] = first_hand, second_hand, third_hand, kitty
    state[BIDS] = state[BIDS + 1] = state[BIDS + 2] = NO_BID


@kernel
def assign_landlord(state: IntBuffer, seat: int, stake: int) -> None:
    """End the bidding: the landlord (地主) takes the kitty (底牌) and leads."""
    state[PHASE], state[CURRENT_SEAT], state[LANDLORD], state[STAKE] = PLAYING, seat, seat, stake
    state[HANDS + seat] += state[KITTY]
    if state[RULES] & WILD and state[RULES] < FIRST_WILD_RULES:
        state[RULES] += FIRST_WILD_RULES * (1 + random_below(state[KEY], _WILD_KEY_INDEX, SMALL_JOKER))


@kernel
def generate_legal_moves(state: IntBuffer, out: IntBuffer) -> int:
    if state[PHASE] == PLAYING:
        move_to_beat = state[MOVE_TO_BEAT]
        count = generate_plays(state[HANDS + state[CURRENT_SEAT]], move_to_beat, state[RULES], out)
        out[count] = PASS
        return count + (move_to_beat != PASS)
    if state[PHASE] == FINISHED:
        return 0
    if state[LANDLORD] != NO_SEAT or state[RULES] & ROBBING:
        kind = DOUBLE if state[LANDLORD] != NO_SEAT else ROB if state[STAKE] else CALL
        out[0], out[1] = encode_stake_choice(kind, 1), encode_stake_choice(kind, 0)
        return 2
    minimum_bid = get_minimum_bid(state)
    raise_count = HIGHEST_BID + 1 - minimum_bid
    for index in range(raise_count):
        out[index] = encode_bid(minimum_bid + index)
    out[raise_count] = encode_bid(0)  # no bid comes last, as a pass does
    return raise_count + 1


@kernel
def get_minimum_bid(state: IntBuffer) -> int:
    """Return the lowest legal bid other than 0: one more than the standing bid, or 1 with FREE_BIDS."""
    if state[RULES] & FREE_BIDS:
        return 1
    return max(0, state[BIDS], state[BIDS + 1], state[BIDS + 2]) + 1


@kernel
def encode_bid(amount: int) -> int:
    return BID | amount << TOP_SHIFT


@kernel
def encode_stake_choice(kind: int, amount: int) -> int:
    return encode_bid(amount) | kind << LENGTH_SHIFT


@kernel
def find_claimant(state: IntBuffer) -> int:
    """Return the seat with the highest bid, or NO_SEAT if all are 0. The later of two equal bids wins."""
    claimant, highest = NO_SEAT, 0
    latest_seat = state[CURRENT_SEAT]
    if state[RULES] & ROBBING and state[BIDS + latest_seat] == CALLED:  # the caller's second turn follows both robs
        latest_seat += SEAT_COUNT - 1
    for distance in range(SEAT_COUNT):
        seat = (latest_seat + SEAT_COUNT - distance) % SEAT_COUNT
        if state[BIDS + seat] > highest:
            claimant, highest = seat, state[BIDS + seat]
    return claimant


@kernel
def record_bid(state: IntBuffer, move: int) -> bool:
    """Apply the bid `move`, and return whether it was the third zero, which requires a redeal."""
    seat, amount, kind = state[CURRENT_SEAT], get_top_rank(move), get_length(move)
    next_seat, is_first_turn = (seat + 1) % SEAT_COUNT, state[BIDS + seat] == NO_BID
    if kind == DOUBLE:
        state[DOUBLED_SEATS] |= amount << seat
        state[PHASE], state[CURRENT_SEAT] = (PLAYING, seat) if seat == state[LANDLORD] else (OPENING, next_seat)
        return False
    if kind and amount:
        state[STAKE] = max(1, 2 * state[STAKE])
        amount = CALLED if kind == CALL else ROBBED if is_first_turn else ROBBED_BACK
    state[BIDS + seat] = max(amount, state[BIDS + seat])
    if amount < HIGHEST_BID and state[BIDS + next_seat] == NO_BID:
        state[CURRENT_SEAT] = next_seat
        return False
    if is_first_turn and state[STAKE] > 1:  # the caller was robbed, and may rob back
        state[CURRENT_SEAT] = next_seat if state[BIDS + next_seat] == CALLED else (next_seat + 1) % SEAT_COUNT
        return False
    landlord = find_claimant(state)
    if landlord == NO_SEAT:
        return True
    assign_landlord(state, landlord, state[STAKE] if kind else state[BIDS + landlord])
    if state[RULES] & DOUBLING:
        state[PHASE], state[CURRENT_SEAT] = OPENING, (landlord + 1) % SEAT_COUNT
    return False


@kernel
def play_cards(state: IntBuffer, move: int) -> None:
    """Apply a play or a pass."""
    seat = state[CURRENT_SEAT]
    next_seat = 0 if seat == (1 if state[RULES] & TWO_SEATS else 2) else seat + 1
    state[PREVIOUS_MOVES + seat] = state[LAST_MOVES + seat]
    state[LAST_MOVES + seat] = move
    state[CURRENT_SEAT] = next_seat
    if move == PASS:
        is_opponent = (seat == state[LANDLORD]) | (state[TRICK_OWNER] == state[LANDLORD])
        state[DECLINED_MASKS + seat] |= int(is_opponent) << get_history_index(state[MOVE_TO_BEAT])
        if next_seat == state[TRICK_OWNER]:
            state[MOVE_TO_BEAT], state[TRICK_OWNER] = PASS, NO_SEAT
        return
    cards = move & CARDS_MASK
    state[HANDS + seat] -= cards
    state[PLAYED + seat] += cards
    state[(LED_MASKS if state[MOVE_TO_BEAT] == PASS else FOLLOWED_MASKS) + seat] |= 1 << get_history_index(move)
    state[MOVE_TO_BEAT], state[TRICK_OWNER] = move, seat
    state[BOMB_COUNT] += move & SHAPE_MASK == BOMB
    state[LANDLORD_PLAY_COUNT] += seat == state[LANDLORD]
    if not state[HANDS + seat]:
        state[PHASE], state[CURRENT_SEAT] = FINISHED, seat


@kernel
def get_hand_size(state: IntBuffer, seat: int) -> int:
    """Return the number of cards of `seat`, computed from public information only."""
    return HAND_SIZE + (KITTY_SIZE if seat == state[LANDLORD] else 0) - count_cards(state[PLAYED + seat])


@kernel
def get_team(state: IntBuffer, seat: int) -> int:
    """Return 0 for the landlord, and 1 for a farmer (农民)."""
    return 0 if seat == state[LANDLORD] else 1


@kernel
def is_spring(state: IntBuffer) -> bool:
    """Return whether the landlord went out before either farmer played (春天)."""
    landlord = state[LANDLORD]
    farmers_played = state[PLAYED] + state[PLAYED + 1] + state[PLAYED + 2] - state[PLAYED + landlord]
    return state[PHASE] == FINISHED and farmers_played == 0


@kernel
def is_anti_spring(state: IntBuffer) -> bool:
    """Return whether a farmer went out and the landlord made only the first lead (反春)."""
    return state[PHASE] == FINISHED and state[TRICK_OWNER] != state[LANDLORD] and state[LANDLORD_PLAY_COUNT] == 1


@kernel
def compute_paper_score(state: IntBuffer, seat: int) -> int:
    """Return a finished game's score with bombs only: the landlord wins or pays twice what a farmer does."""
    share = 2 if seat == state[LANDLORD] else 1
    return (share if get_team(state, seat) == get_team(state, state[TRICK_OWNER]) else -share) << state[BOMB_COUNT]


@kernel
def count_shares(state: IntBuffer, seat: int) -> int:
    """Return how many times the stake `seat` wins or pays: once for each opponent, and twice that for each double."""
    landlord, doubled, share_count = state[LANDLORD], state[DOUBLED_SEATS], 0
    for farmer in range(SEAT_COUNT):
        if farmer != landlord and (seat == farmer or seat == landlord):  # noqa: SIM109
            share_count += 1 << (doubled >> farmer & 1) + (doubled >> landlord & 1)
    return share_count


@kernel
def compute_score(state: IntBuffer, seat: int) -> int:
    doubling_count = state[BOMB_COUNT] + (is_spring(state) or is_anti_spring(state))
    score = state[STAKE] * count_shares(state, seat) << doubling_count
    return score if get_team(state, seat) == get_team(state, state[TRICK_OWNER]) else -score
