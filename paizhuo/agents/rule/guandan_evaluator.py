"""The heuristic move evaluation of the GuanDan `rule` agent.

It plans the hand that each move would leave, and values that in *leads*: a low play costs a lead, while a high one or
a bomb wins a lead back. The probabilities that the move wins the trick, starts a run to the last card, or lets another
seat go out are added in the same unit. The weights were tuned by self-play.
"""

from __future__ import annotations

from paizhuo.agents.rule.guandan_probabilities import (
    MAX_COPIES,
    TABLES_SIZE,
    compute_follow_probability,
    compute_higher_set_probability,
    write_hand_distributions,
)
from paizhuo.agents.rule.sort_keys import encode_sort_key
from paizhuo.core.bits import bit_length
from paizhuo.core.kernel import FloatBuffer, IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, PASS, TRICK_OWNER
from paizhuo.guandan.cards import (
    BIG_JOKER_KEY,
    LOWEST_KEY,
    RANK_BITS,
    RANK_COUNT,
    count_cards,
    get_rank_count,
    get_wild_count,
    key_to_rank,
    masks_to_counts,
    subtract_with_wilds,
)
from paizhuo.guandan.dealing import get_unseen_cards
from paizhuo.guandan.generation import MAX_MOVES
from paizhuo.guandan.moves import (
    FULL_HOUSE,
    SUIT_SHIFT,
    TRIBUTE,
    get_bomb_tier,
    get_card_count,
    get_key,
    get_kind,
    get_move_counts,
    get_move_wild_count,
    get_suit,
    is_bomb,
)
from paizhuo.guandan.planning import (
    MAX_CHAINS,
    compute_cost_without_chains,
    count_plays_and_bombs,
    encode_plan_cost,
    find_best_plan_after,
    get_plan_chain,
    get_plan_cost,
)
from paizhuo.guandan.planning import SCRATCH_SIZE as PLAN_SCRATCH_SIZE
from paizhuo.guandan.state import HAND_SIZES, HANDS, LEVEL, SEAT_COUNT, get_partner

# Of a single, pair or triple above every unseen card. It falls with the sixth power of the share of cards not above it.
_HEIGHT_VALUES = (0.0, 0.8, 0.8, 0.85)
_UNBEATEN_VALUE = 0.5  # of such a set that no opponent can follow
_BOMB_VALUE = 1.65
_BOMB_CARD_VALUE = 0.35  # of each card in a bomb
_WILD_VALUE = 0.7  # beyond its use in the plan
_TRICK_VALUE = 0.85  # of following with a play that wins the trick
_KEEP_LEAD_VALUE = 0.3  # of leading a play that wins the trick
_RETAKE_VALUE = 0.45  # of leading a set while keeping one of its size that no opponent can follow
_LAST_DEFENDER_VALUE = 0.35  # of beating an opponent when the partner cannot
_PASS_COST = 9.0  # divided by the hand size of the trick's owner
_RUN_VALUE = 2.5  # of a run to the last card that cannot be stopped
_OUT_VALUE = 2.2  # of another seat going out on the move
_OVERTAKE_COST = 0.2  # of beating the partner, who then cannot have the lead
_DECISIVE_VALUE = 100.0
# Every move is first evaluated with the hand's own plan. Only the best few get a plan search of their own, and a
# bounded one, which limits the time for a hand with two wilds.
_SEARCH_COUNT = 6
_HAND_EFFORT, _MOVE_EFFORT = 250, 50

# After the planner's slots: for each move, the index of its *representative*, the move of the same reading with the
# fewest wilds; then a hash table from readings to their representatives.
_REPRESENTATIVES = PLAN_SCRATCH_SIZE
_HASH_TABLE = _REPRESENTATIVES + MAX_MOVES
SCRATCH_SIZE = _HASH_TABLE + 4 * MAX_MOVES
# After the hand distributions: by rank and count, a set's value beyond being one play, and its probability of not
# being followed; the probability that no opponent has a bomb; and each representative's value.
_ROW_SIZE = MAX_COPIES + 1
_SET_VALUES = TABLES_SIZE
_SET_PROBABILITIES = _SET_VALUES + RANK_COUNT * _ROW_SIZE
_NO_BOMB_PROBABILITY = _SET_PROBABILITIES + RANK_COUNT * _ROW_SIZE
_MOVE_VALUES = _NO_BOMB_PROBABILITY + 1
FLOAT_COUNT = _MOVE_VALUES + MAX_MOVES
_UNSELECTED, _SELECTED = range(2)


@kernel
def evaluate_moves(
    state: IntBuffer, moves: IntBuffer, move_count: int, keys: IntBuffer, scratch: IntBuffer, floats: FloatBuffer
) -> None:
    """Write each move's sort key: the value of its representative, less that of its additional wilds."""
    hand = state[HANDS + state[CURRENT_SEAT]]
    _write_set_estimates(state, floats)
    _find_representatives(moves, move_count, scratch)
    plan = loose_cards = 0
    # Step -1 plans the hand, and selects the moves to search. The planner is inlined, so it is called from one place.
    for index in range(-1, move_count):
        if index >= 0 and (keys[index] != _SELECTED or moves[index] == PASS):
            continue
        move, effort = (PASS, _HAND_EFFORT) if index < 0 else (moves[index], _MOVE_EFFORT)
        plan, loose_cards = find_best_plan_after(state, move, effort, scratch)
        if index < 0:
            _estimate_moves(state, hand, plan, loose_cards, moves, move_count, scratch, floats)
            _select_moves_to_search(plan, moves, move_count, keys, scratch, floats)
        else:
            value = _evaluate_move(state, move, get_plan_cost(plan), loose_cards, floats)
            floats[_MOVE_VALUES + index] = max(floats[_MOVE_VALUES + index], value)
    for index in range(move_count):
        representative = scratch[_REPRESENTATIVES + index]
        extra_wilds = get_move_wild_count(moves[index]) - get_move_wild_count(moves[representative])
        keys[index] = encode_sort_key(floats[_MOVE_VALUES + representative] - _WILD_VALUE * extra_wilds, index)


@kernel
def _find_representatives(moves: IntBuffer, move_count: int, scratch: IntBuffer) -> None:
    """Group `moves` by reading, with linear probing. The smallest code of a group has the fewest wilds."""
    table_size = (2 << bit_length(move_count)) - 1
    for slot in range(_HASH_TABLE, _HASH_TABLE + table_size):
        scratch[slot] = -1
    for index in range(move_count):
        reading = moves[index] >> SUIT_SHIFT
        slot = reading % 65521 % table_size
        while scratch[_HASH_TABLE + slot] >= 0 and moves[scratch[_HASH_TABLE + slot]] >> SUIT_SHIFT != reading:
            slot = (slot + 1) % table_size
        if scratch[_HASH_TABLE + slot] < 0 or moves[index] < moves[scratch[_HASH_TABLE + slot]]:
            scratch[_HASH_TABLE + slot] = index
        scratch[_REPRESENTATIVES + index] = slot
    for index in range(_REPRESENTATIVES, _REPRESENTATIVES + move_count):
        scratch[index] = scratch[_HASH_TABLE + scratch[index]]


@kernel
def _estimate_moves(
    state: IntBuffer,
    hand: int,
    plan: int,
    loose_cards: int,
    moves: IntBuffer,
    move_count: int,
    scratch: IntBuffer,
    floats: FloatBuffer,
) -> None:
    """Evaluate each representative without a search: with the sequences of `plan` if they remain, else with none."""
    chain_cost = get_plan_cost(plan) - compute_cost_without_chains(loose_cards)
    for index in range(move_count):
        if scratch[_REPRESENTATIVES + index] == index:
            cards = get_move_counts(moves[index])
            remaining_cards, cost = subtract_with_wilds(loose_cards, cards), chain_cost
            if remaining_cards < 0:
                remaining_cards, cost = hand - cards, 0
            cost += compute_cost_without_chains(remaining_cards)
            floats[_MOVE_VALUES + index] = _evaluate_move(state, moves[index], cost, remaining_cards, floats)


@kernel
def _select_moves_to_search(
    plan: int, moves: IntBuffer, move_count: int, flags: IntBuffer, scratch: IntBuffer, floats: FloatBuffer
) -> None:
    """Flag the _SEARCH_COUNT best representatives, lowest code first among equals, and the sequences of `plan`."""
    for index in range(move_count):
        flags[index] = _UNSELECTED
    for _ in range(_SEARCH_COUNT):
        best = best_key = -1
        for index in range(move_count):
            if scratch[_REPRESENTATIVES + index] == index and flags[index] == _UNSELECTED:
                key = encode_sort_key(floats[_MOVE_VALUES + index], 0)
                if key > best_key or (key == best_key and moves[index] < moves[best]):
                    best, best_key = index, key
        if best < 0:
            return
        flags[best] = _SELECTED
    for chain_index in range(MAX_CHAINS):
        kind, key, suit = get_plan_chain(plan, chain_index)
        for index in range(move_count if kind else 0):
            if get_kind(moves[index]) == kind and get_key(moves[index]) == key and get_suit(moves[index]) == suit:
                flags[scratch[_REPRESENTATIVES + index]] = _SELECTED


@kernel
def _write_set_estimates(state: IntBuffer, floats: FloatBuffer) -> None:
    """Fill the hand distributions, the no-bomb probability, and the estimates of each set that the hand contains."""
    seat, level = state[CURRENT_SEAT], state[LEVEL]
    first_copy_mask, second_copy_mask = get_unseen_cards(state, seat)
    unseen, unseen_count = (
        masks_to_counts(first_copy_mask, second_copy_mask, level),
        count_cards(first_copy_mask, second_copy_mask),
    )
    write_hand_distributions(state, unseen, unseen_count, floats)
    floats[_NO_BOMB_PROBABILITY] = _compute_no_higher_set_probability(state, 4, LOWEST_KEY - 1, floats)
    higher_count = 0
    for key in range(BIG_JOKER_KEY, LOWEST_KEY - 1, -1):
        if key == level + LOWEST_KEY:
            continue
        rank, share = key_to_rank(key, level), 1 - higher_count / unseen_count
        height = share * share * share
        height *= height
        offset = rank * _ROW_SIZE
        floats[_SET_VALUES + offset] = floats[_SET_PROBABILITIES + offset] = 0.0
        for count in range(1, get_rank_count(state[HANDS + seat], rank) + 1):
            if count < len(_HEIGHT_VALUES):
                probability = _compute_no_higher_set_probability(state, count, key, floats)
                value = _HEIGHT_VALUES[count] * height + _UNBEATEN_VALUE * probability
            else:
                probability, value = 0.0, _BOMB_CARD_VALUE * (count - 4 + height)
            floats[_SET_VALUES + offset + count], floats[_SET_PROBABILITIES + offset + count] = value, probability
        higher_count += get_rank_count(unseen, rank)


@kernel
def _compute_no_higher_set_probability(state: IntBuffer, count: int, key: int, floats: FloatBuffer) -> float:
    """Return the probability that no opponent holds `count` cards of one rank above `key`."""
    probability = 1.0
    for opponent in range(1 - state[CURRENT_SEAT] % 2, SEAT_COUNT, 2):
        if state[HAND_SIZES + opponent]:
            probability *= 1 - compute_higher_set_probability(floats, opponent, count, key)
    return probability


@kernel
def _estimate_responses(state: IntBuffer, play: int, floats: FloatBuffer) -> tuple[float, float]:
    """Return the probabilities that no opponent follows `play`, and that one follows with its last cards."""
    unbeaten = none_out = 1.0
    for opponent in range(1 - state[CURRENT_SEAT] % 2, SEAT_COUNT, 2):
        hand_size = state[HAND_SIZES + opponent]
        probability = 1 - compute_follow_probability(floats, opponent, hand_size, play)
        unbeaten *= probability
        if hand_size == get_card_count(play) and not is_bomb(play):
            none_out *= probability
    return unbeaten, 1 - none_out


@kernel
def _evaluate_move(state: IntBuffer, move: int, cost: int, loose_cards: int, floats: FloatBuffer) -> float:
    """Return the value of `move`, given the `cost` and the `loose_cards` of a plan for the cards that it leaves."""
    seat, owner, partner = state[CURRENT_SEAT], state[TRICK_OWNER], get_partner(state[CURRENT_SEAT])
    remaining_cards = state[HANDS + seat] - get_move_counts(move)
    if not remaining_cards:
        return _DECISIVE_VALUE + get_bomb_tier(move) + get_key(move) / 100
    play_count, bomb_count = count_plays_and_bombs(encode_plan_cost(cost))
    width = 3 if get_kind(move) == FULL_HOUSE else get_card_count(move)
    value, retake_probability, weak_count = 0.0, 0.0, play_count
    for rank in range(RANK_COUNT):
        count = loose_cards >> RANK_BITS * rank & 15
        if count:
            value += floats[_SET_VALUES + rank * _ROW_SIZE + count]
            probability = floats[_SET_PROBABILITIES + rank * _ROW_SIZE + count]
            weak_count -= probability > 0.9
            if count == width and probability > retake_probability:
                retake_probability = probability
    value += _BOMB_VALUE * bomb_count + _WILD_VALUE * get_wild_count(remaining_cards) - play_count
    if get_kind(move) >= TRIBUTE:
        return value
    unbeaten, opponent_out = _estimate_responses(state, move if move != PASS else state[MOVE_TO_BEAT], floats)
    if move == PASS:
        if owner == partner:
            return value - _OUT_VALUE * opponent_out
        # If the owner is out, the lead falls to its partner.
        return value - _PASS_COST / (state[HAND_SIZES + owner] or state[HAND_SIZES + get_partner(owner)])
    no_bomb = floats[_NO_BOMB_PROBABILITY]
    trick_probability = unbeaten if is_bomb(move) else unbeaten * no_bomb
    if weak_count == 0 and bomb_count:  # a bomb regains the lead, and every other play wins its trick
        value += _RUN_VALUE * max(trick_probability, no_bomb, 0.8)
    elif weak_count <= 1:  # every play but the last wins its trick, unless it is bombed
        value += _RUN_VALUE * trick_probability * (no_bomb if play_count > 1 else 1.0)
    partner_size, partner_out = state[HAND_SIZES + partner], 0.0
    if owner != partner and partner_size == get_card_count(move):
        partner_out = compute_follow_probability(floats, partner, partner_size, move)
    value += _OUT_VALUE * (partner_out - opponent_out)
    if state[MOVE_TO_BEAT] == PASS:
        return value + _KEEP_LEAD_VALUE * unbeaten + _RETAKE_VALUE * retake_probability
    if owner == partner:
        return value - _OVERTAKE_COST - _PASS_COST / max(1, partner_size)
    is_last_defender = not partner_size or owner == (seat + 1) % SEAT_COUNT
    return value + _TRICK_VALUE * unbeaten + _LAST_DEFENDER_VALUE * is_last_defender
