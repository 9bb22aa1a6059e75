"""The state layout of a round, and the kernels that advance and score it. Seats 0 and 2 are team 0."""

from __future__ import annotations

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import (
    CURRENT_SEAT,
    FINISHED,
    HEADER_SIZE,
    MOVE_TO_BEAT,
    NO_SEAT,
    PASS,
    PHASE,
    PLAYING,
    TRICK_OWNER,
)
from paizhuo.guandan.cards import ACE, BIG_JOKER_KEY, add_card_masks, count_cards, masks_to_counts, subtract_card_masks
from paizhuo.guandan.moves import get_card_count, get_history_index, get_move_counts
from paizhuo.guandan.options import THREE_TRIES, has_option

SEAT_COUNT = 4
HAND_SIZE = 27
MAX_ACE_ATTEMPTS = 3

# Per-seat slots: each is the offset of seat 0, followed by seats 1 to 3. Only the first three fields are hidden.
(
    HANDS,  # counts
    FIRST_COPY_MASKS,  # with SECOND_COPY_MASKS, the exact cards
    SECOND_COPY_MASKS,
    HAND_SIZES,
    PLAYED_COUNTS,  # counts
    LAST_MOVES,
    PENULTIMATE_MOVES,
    FINISH_POSITIONS,  # 1 to 4 in the finishing order, or 0
    PREVIOUS_FINISH_POSITIONS,  # the same for the previous round
    TRANSFER_MOVES,  # the seat's tribute or return, as a move, or PASS
    KNOWN_CARD_MASKS,  # the mask of the unplayed card that the seat publicly received, or 0
    MAX_KEYS,  # the upper bound, implied by the tribute, on the keys of the seat's other natural cards
    TEAM_LEVELS,  # followed by team 1's
) = range(HEADER_SIZE, HEADER_SIZE + 13 * SEAT_COUNT, SEAT_COUNT)
ACE_FAILURE_COUNTS = TEAM_LEVELS + 2  # rounds at its own A that a team did not pass; followed by team 1's
(
    LEVEL,
    HOST_TEAM,  # the team whose level is played
    UNPLAYED_FIRST_COPY_MASK,  # with UNPLAYED_SECOND_COPY_MASK, the exact cards of all four hands
    UNPLAYED_SECOND_COPY_MASK,
    FINISHED_SEAT_COUNT,
    TRIBUTE_REFUSED,  # whether the tribute was refused (抗贡)
    RULES,
) = range(ACE_FAILURE_COUNTS + 2, ACE_FAILURE_COUNTS + 9)
# History masks for each seat, with the bit `get_history_index(move)` set for each opponent's play on which the seat
# passed, each play that it led, and each play with which it followed. Only the features read them.
DECLINED_MASKS, LED_MASKS, FOLLOWED_MASKS, STATE_SIZE = range(RULES + 1, RULES + 1 + 4 * SEAT_COUNT, SEAT_COUNT)


@kernel
def reset_state(state: IntBuffer, rules: int, host_team: int, host_level: int, opponent_level: int) -> None:
    """Reset `state` for a round at `host_level`. The caller then deals the cards and starts the first turn."""
    for slot in range(STATE_SIZE):
        state[slot] = 0
    for seat in range(SEAT_COUNT):
        state[MAX_KEYS + seat] = BIG_JOKER_KEY
    state[TRICK_OWNER], state[RULES], state[HOST_TEAM], state[LEVEL] = NO_SEAT, rules, host_team, host_level
    state[TEAM_LEVELS + host_team], state[TEAM_LEVELS + 1 - host_team] = host_level, opponent_level


@kernel
def add_cards(state: IntBuffer, seat: int, first_copy_mask: int, second_copy_mask: int) -> bool:
    """Add exact cards to the hand of `seat`. Return False, with `state` unchanged, if they exceed two decks."""
    if (
        first_copy_mask < 0
        or first_copy_mask & state[UNPLAYED_SECOND_COPY_MASK]
        or second_copy_mask & state[UNPLAYED_FIRST_COPY_MASK]
    ):
        return False
    state[UNPLAYED_FIRST_COPY_MASK], state[UNPLAYED_SECOND_COPY_MASK] = add_card_masks(
        state[UNPLAYED_FIRST_COPY_MASK], state[UNPLAYED_SECOND_COPY_MASK], first_copy_mask, second_copy_mask
    )
    state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat] = add_card_masks(
        state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], first_copy_mask, second_copy_mask
    )
    state[HANDS + seat] += masks_to_counts(first_copy_mask, second_copy_mask, state[LEVEL])
    state[HAND_SIZES + seat] += count_cards(first_copy_mask, second_copy_mask)
    return True


@kernel
def remove_cards(state: IntBuffer, seat: int, move: int, first_copy_mask: int, second_copy_mask: int) -> None:
    """Remove the exact cards of `move` from the hand of `seat`."""
    state[UNPLAYED_FIRST_COPY_MASK], state[UNPLAYED_SECOND_COPY_MASK] = subtract_card_masks(
        state[UNPLAYED_FIRST_COPY_MASK], state[UNPLAYED_SECOND_COPY_MASK], first_copy_mask, second_copy_mask
    )
    state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat] = subtract_card_masks(
        state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], first_copy_mask, second_copy_mask
    )
    state[HANDS + seat] -= get_move_counts(move)
    state[HAND_SIZES + seat] -= get_card_count(move)
    state[KNOWN_CARD_MASKS + seat] &= ~first_copy_mask


@kernel
def begin_play(state: IntBuffer, leader: int) -> None:
    state[PHASE], state[CURRENT_SEAT] = PLAYING, leader


@kernel
def play_pass(state: IntBuffer) -> None:
    seat, owner = state[CURRENT_SEAT], state[TRICK_OWNER]
    state[PENULTIMATE_MOVES + seat], state[LAST_MOVES + seat] = state[LAST_MOVES + seat], PASS
    state[DECLINED_MASKS + seat] |= ((seat ^ owner) & 1) << get_history_index(state[MOVE_TO_BEAT])
    seat = (seat + 1) % SEAT_COUNT
    while seat != owner and state[FINISH_POSITIONS + seat]:
        seat = (seat + 1) % SEAT_COUNT
    if seat == owner:
        state[MOVE_TO_BEAT], state[TRICK_OWNER] = PASS, NO_SEAT
        if state[FINISH_POSITIONS + seat]:  # the partner inherits the lead (接风)
            seat = get_partner(seat)
    state[CURRENT_SEAT] = seat


@kernel
def play_cards(state: IntBuffer, move: int, first_copy_mask: int, second_copy_mask: int) -> None:
    """Apply the legal play `move` with the given exact cards."""
    seat = state[CURRENT_SEAT]
    state[PENULTIMATE_MOVES + seat], state[LAST_MOVES + seat] = state[LAST_MOVES + seat], move
    state[(LED_MASKS if state[MOVE_TO_BEAT] == PASS else FOLLOWED_MASKS) + seat] |= 1 << get_history_index(move)
    state[MOVE_TO_BEAT], state[TRICK_OWNER] = move, seat
    state[PLAYED_COUNTS + seat] += get_move_counts(move)
    remove_cards(state, seat, move, first_copy_mask, second_copy_mask)
    if state[HAND_SIZES + seat] == 0:
        state[FINISHED_SEAT_COUNT] += 1
        state[FINISH_POSITIONS + seat] = state[FINISHED_SEAT_COUNT]
        if state[FINISH_POSITIONS + get_partner(seat)]:
            _finish_round(state, seat)
            return
    seat = (seat + 1) % SEAT_COUNT
    while state[FINISH_POSITIONS + seat]:
        seat = (seat + 1) % SEAT_COUNT
    state[CURRENT_SEAT] = seat


@kernel
def _finish_round(state: IntBuffer, seat: int) -> None:
    """Rank the opponents of `seat`, whose team has finished: fewer cards first, with ties in turn order."""
    third_seat, last_seat = (seat + 1) % SEAT_COUNT, (seat + 3) % SEAT_COUNT
    if state[HAND_SIZES + last_seat] < state[HAND_SIZES + third_seat]:
        third_seat, last_seat = last_seat, third_seat
    state[PHASE], state[FINISH_POSITIONS + last_seat] = FINISHED, SEAT_COUNT
    if not state[FINISH_POSITIONS + third_seat]:
        state[FINISH_POSITIONS + third_seat] = SEAT_COUNT - 1


@kernel
def get_partner(seat: int) -> int:
    return seat ^ 2


@kernel
def get_team(state: IntBuffer, seat: int) -> int:
    return seat & 1


@kernel
def find_seat_at_position(state: IntBuffer, offset: int, position: int) -> int:
    """Return the seat with `position`, or NO_SEAT. `offset` is FINISH_POSITIONS or PREVIOUS_FINISH_POSITIONS."""
    for seat in range(SEAT_COUNT):
        if state[offset + seat] == position:
            return seat
    return NO_SEAT


@kernel
def get_winning_team(state: IntBuffer) -> int:
    """Return the team of the first finisher of a finished round."""
    return get_team(state, find_seat_at_position(state, FINISH_POSITIONS, 1))


@kernel
def compute_promotion(state: IntBuffer) -> int:
    """Return 3, 2 or 1 if the first finisher's partner finished second, third or last. The round must be finished."""
    return SEAT_COUNT + 1 - state[FINISH_POSITIONS + get_partner(find_seat_at_position(state, FINISH_POSITIONS, 1))]


@kernel
def compute_score(state: IntBuffer, seat: int) -> int:
    return compute_promotion(state) if get_team(state, seat) == get_winning_team(state) else -compute_promotion(state)


@kernel
def get_match_winner(state: IntBuffer) -> int:
    """Return the team that passed A (过A) in this round, or NO_SEAT."""
    if (
        state[PHASE] == FINISHED
        and state[LEVEL] == ACE
        and get_winning_team(state) == state[HOST_TEAM]
        and compute_promotion(state) > 1
    ):
        return state[HOST_TEAM]
    return NO_SEAT


@kernel
def compute_next_standing(state: IntBuffer, team: int) -> tuple[int, int]:
    """Return the level of `team` and its number of failures at A after a finished round."""
    level, failures = state[TEAM_LEVELS + team], state[ACE_FAILURE_COUNTS + team]
    if team == state[HOST_TEAM] and level == ACE and get_match_winner(state) == NO_SEAT:
        failures += 1
        if failures >= MAX_ACE_ATTEMPTS and has_option(state[RULES], THREE_TRIES):
            return 0, 0
    if team == get_winning_team(state):
        level = min(ACE, level + compute_promotion(state))
    return level, failures
