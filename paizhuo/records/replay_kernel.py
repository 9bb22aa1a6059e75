"""The replay kernel, which runs a deal's steps through either game's rules.

The *encoded steps* of a deal are small ints: the hands, each decision, then the leftover cards. A step is its type,
seat, pattern, key and card count, followed by the cards in the dataset's codes. The pattern and the key are the type
and the rank that the record states for a play, or 0.
"""

from collections.abc import Callable

from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, FINISHED, PHASE

STEP_TYPE, SEAT, PATTERN, KEY, CARD_COUNT, CARDS = range(6)
DEAL, GIVE, PLAY, PASS_TURN, LEFTOVER = range(5)  # the step types
CARD_CODE_COUNT = 96  # every card code is below this
ILLEGAL = -1  # returned by a step handler instead of a move

# The result codes of a replay. The detail is a card code, a seat, or a number of cards.
(
    SUCCESS,
    UNKNOWN_CARD,
    EXTRA_COPY,
    WRONG_HAND_SIZE,
    GAME_OVER,
    OUT_OF_TURN,
    NOT_IN_HAND,
    ILLEGAL_MOVE,
    UNFINISHED,
    MISSING_LEFTOVER,
) = range(10)

ReplayResult = tuple[int, int, int, int]  # the cause, the step, the seat and the detail
StateInitializer = Callable[[IntBuffer, IntBuffer, IntBuffer], None]
StepHandler = Callable[[IntBuffer, IntBuffer, IntBuffer, int, IntBuffer], int]


def build_replay_kernel(
    seat_count: int, initialize_state: StateInitializer, apply_step: StepHandler
) -> Callable[..., ReplayResult]:
    """Return the replay kernel of one game.

    `initialize_state(state, hand_counts, setup_values)` deals the cards, where `hand_counts[seat * CARD_CODE_COUNT +
    code]` counts a seat's cards and `setup_values` starts with each hand's size. `apply_step(state, hand_counts,
    encoded_steps, offset, scratch)` applies the decision at `offset`, and returns its move.
    """

    def replay_steps(
        encoded_steps: IntBuffer,
        deck: IntBuffer,
        setup_values: IntBuffer,
        state: IntBuffer,
        hand_counts: IntBuffer,
        scratch: IntBuffer,
        moves: IntBuffer,
        trace: IntBuffer,
    ) -> ReplayResult:
        """Write each decision's move to `moves`, and the state before it to `trace` unless that is empty."""
        replay_result = _count_dealt_cards(encoded_steps, deck, setup_values, seat_count, hand_counts)
        if replay_result[0] != SUCCESS:
            return replay_result
        initialize_state(state, hand_counts, setup_values)
        offset = step_index = move_count = 0
        while offset < len(encoded_steps):
            step_type, seat, end = (
                encoded_steps[offset + STEP_TYPE],
                encoded_steps[offset + SEAT],
                _get_step_end(encoded_steps, offset),
            )
            if step_type == LEFTOVER:
                if state[PHASE] != FINISHED:
                    return UNFINISHED, step_index, state[CURRENT_SEAT], 0
            elif step_type != DEAL:
                if state[PHASE] == FINISHED:
                    return GAME_OVER, step_index, seat, 0
                if seat != state[CURRENT_SEAT]:
                    return OUT_OF_TURN, step_index, seat, state[CURRENT_SEAT]
            if step_type != DEAL:
                for card_offset in range(offset + CARDS, end):
                    if not hand_counts[seat * CARD_CODE_COUNT + encoded_steps[card_offset]]:
                        return NOT_IN_HAND, step_index, seat, encoded_steps[card_offset]
                    hand_counts[seat * CARD_CODE_COUNT + encoded_steps[card_offset]] -= 1
            if step_type == LEFTOVER:
                for card in range(CARD_CODE_COUNT):
                    if hand_counts[seat * CARD_CODE_COUNT + card]:
                        return MISSING_LEFTOVER, step_index, seat, card
            elif step_type != DEAL:
                if len(trace):
                    for slot in range(len(state)):
                        trace[move_count * len(state) + slot] = state[slot]
                moves[move_count] = apply_step(state, hand_counts, encoded_steps, offset, scratch)
                if moves[move_count] == ILLEGAL:
                    return ILLEGAL_MOVE, step_index, seat, 0
                move_count += 1
            offset = end
            step_index += 1
        return SUCCESS, step_index, 0, move_count

    return replay_steps


def build_move_lister(generate_legal_moves: Callable[[IntBuffer, IntBuffer], int]) -> Callable[..., None]:
    """Return the kernel that lists the moves of each state in a trace. With empty `move_codes`, it only counts them."""

    def list_moves(
        trace: IntBuffer, state: IntBuffer, scratch: IntBuffer, offsets: IntBuffer, move_codes: IntBuffer
    ) -> None:
        for row in range(len(offsets) - 1):
            for slot in range(len(state)):
                state[slot] = trace[row * len(state) + slot]
            count = generate_legal_moves(state, scratch)
            offsets[row + 1] = offsets[row] + count
            for index in range(count if len(move_codes) else 0):
                move_codes[offsets[row] + index] = scratch[index]

    return list_moves


@kernel
def find_step_offsets(encoded_steps: IntBuffer, offsets: IntBuffer) -> int:
    """Write the offset of each step, and return their number."""
    offset = count = 0
    while offset < len(encoded_steps):
        offsets[count] = offset
        offset = _get_step_end(encoded_steps, offset)
        count += 1
    return count


@kernel
def _get_step_end(encoded_steps: IntBuffer, offset: int) -> int:
    return offset + CARDS + (encoded_steps[offset + CARD_COUNT] & 255)


@kernel
def _count_dealt_cards(
    encoded_steps: IntBuffer, deck: IntBuffer, setup_values: IntBuffer, seat_count: int, hand_counts: IntBuffer
) -> ReplayResult:
    """Fill `hand_counts`. If the steps have no deal, each hand is its plays plus its leftovers."""
    has_deal = encoded_steps[STEP_TYPE] == DEAL
    totals_offset, sizes_offset = (
        seat_count * CARD_CODE_COUNT,
        (seat_count + 1) * CARD_CODE_COUNT,
    )  # two more rows of `hand_counts`
    offset = step_index = 0
    while offset < len(encoded_steps):
        seat, end = encoded_steps[offset + SEAT], _get_step_end(encoded_steps, offset)
        for card_offset in range(offset + CARDS, end):
            card = encoded_steps[card_offset]
            if not 0 <= card < CARD_CODE_COUNT or not deck[card]:
                return UNKNOWN_CARD, step_index, seat, card & 255
            if not has_deal or encoded_steps[offset + STEP_TYPE] == DEAL:
                hand_counts[seat * CARD_CODE_COUNT + card] += 1
                hand_counts[sizes_offset + seat] += 1
                hand_counts[totals_offset + card] += 1
                if hand_counts[totals_offset + card] > deck[card]:
                    return EXTRA_COPY, step_index, seat, card
        offset = end
        step_index += 1
    for hand_index in range(seat_count):
        if hand_counts[sizes_offset + hand_index] != setup_values[hand_index]:
            return WRONG_HAND_SIZE, 0, hand_index, hand_counts[sizes_offset + hand_index]
    return SUCCESS, 0, 0, 0
