"""The heuristic move evaluation of the Dou Dizhu `rule` agent.

It plans the hand that each move would leave into the fewest plays, and values those in *leads*: a play that will be
beaten costs a lead, and one that nobody can follow wins a lead back. The probabilities that the move wins the trick,
starts a run to the last card, or lets another seat go out are added in the same unit. The weights were tuned by
self-play.
"""

from __future__ import annotations

from paizhuo.agents.rule.doudizhu_probabilities import (
    TAIL_COUNT,
    compute_bomb_probability,
    compute_follow_probability,
    write_hand_distributions,
)
from paizhuo.agents.rule.sort_keys import encode_sort_key
from paizhuo.core.bits import bit_count
from paizhuo.core.kernel import FloatBuffer, IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, MOVE_TO_BEAT, NO_SEAT, OPENING, PASS, PHASE, TRICK_OWNER
from paizhuo.doudizhu.counts import RANK_BITS, TWO, count_cards, get_rank_count, mask_ranks_with_at_least
from paizhuo.doudizhu.dealing import get_unseen_cards
from paizhuo.doudizhu.decomposition import PLANNED_MOVES, plan_moves
from paizhuo.doudizhu.decomposition import SCRATCH_SIZE as PLAN_SCRATCH_SIZE
from paizhuo.doudizhu.moves import CARDS_MASK, TOP_SHIFT, get_length, get_top_rank, get_width, is_bomb
from paizhuo.doudizhu.state import BIDS, HANDS, LANDLORD, RULES, SEAT_COUNT, get_hand_size, get_minimum_bid
from paizhuo.doudizhu.wilds import assign_wilds

# A planned play costs one lead, less these.
_UNBEATEN_VALUE = 0.95  # a single or pair that nobody can follow
_HEIGHT_VALUE = 0.65  # a single or pair above every unseen card, which can follow any lead of its type
_UNBEATEN_COMBINATION_VALUE = 0.8  # a triple or chain that nobody can follow
_BOMB_VALUE = 3.5

# The value of a move.
_FOLLOW_VALUE = 0.45  # for beating an opponent
_TRICK_VALUE = 0.1  # more, if nobody can follow
_WASTE_COST = 0.25  # for leading a play that nobody can follow, which could have won a lead back
_CARD_VALUE = 0.05  # for each card led
_RUN_VALUE = 5.0  # for a run to the last card that cannot be stopped
_GAME_VALUE = 6.5  # for a partner going out on it, or against an opponent doing so
_PASS_COST = 6.0  # divided by the hand size of the trick's owner
_DECISIVE_VALUE = 100.0
_CERTAIN_PROBABILITY = 0.999

_HIGH_CARD_STRENGTHS = (1.2, 2.0, 4.0, 6.0)  # of A, 2 and the jokers; their sum less the hand's cost decides the bid
_BID_THRESHOLDS = (2.8, 5.0, 7.5)  # for 1, 2 and 3: the landlord then wins about 48%, 56% and 66%
# At most this many kicker choices of a body are planned, and at most _PLAN_BUDGET divided by the number of moves.
_MAX_PLANNED_KICKERS, _PLAN_BUDGET = 4, 800
_DAMAGE_BITS = 6

# After the planner's slots: each seat's hand size, and the keys of a direct-mapped cache of play estimates.
_CACHE_SIZE = 127
_HAND_SIZES = PLAN_SCRATCH_SIZE
_CACHE_KEYS = _HAND_SIZES + SEAT_COUNT
SCRATCH_SIZE = _CACHE_KEYS + _CACHE_SIZE
# After the hand distributions, each cache entry holds a play's cost in leads, its probability of not being followed,
# and that of being neither followed nor bombed.
_COST, _UNBEATEN, _SAFE, _ENTRY_SIZE = range(4)
FLOAT_COUNT = TAIL_COUNT + _CACHE_SIZE * _ENTRY_SIZE


@kernel
def evaluate_moves(
    state: IntBuffer, moves: IntBuffer, move_count: int, keys: IntBuffer, scratch: IntBuffer, floats: FloatBuffer
) -> None:
    """Write each move's sort key. Of a body's kicker choices, only those with the least damage are planned."""
    hand = state[HANDS + state[CURRENT_SEAT]]
    write_hand_distributions(state, floats)
    for seat in range(SEAT_COUNT):
        scratch[_HAND_SIZES + seat] = get_hand_size(state, seat)
    for slot in range(_CACHE_KEYS, SCRATCH_SIZE):
        scratch[slot] = 0
    plan_limit = max(1, min(_MAX_PLANNED_KICKERS, _PLAN_BUDGET // move_count))
    straight_ranks, start = -1, 0
    while start < move_count:
        stop = start + 1
        while stop < move_count and moves[stop] >> TOP_SHIFT == moves[start] >> TOP_SHIFT:
            stop += 1
        is_pruned = stop - start > plan_limit
        if is_pruned and straight_ranks < 0:
            straight_ranks = _find_straight_ranks(hand, scratch)
        for index in range(start, stop):  # until it is planned, a move's key is its negated tie-break
            damage = _compute_damage(hand, moves[index], straight_ranks) if is_pruned else 0
            keys[index] = -((start << _DAMAGE_BITS) + damage * (stop - start) + index - start)
        lowest_value = 2 * _DECISIVE_VALUE
        for _ in range(min(plan_limit, stop - start)):
            best = -1
            for index in range(start, stop):
                if keys[index] <= 0 and (best < 0 or keys[index] > keys[best]):
                    best = index
            value = _evaluate_move(state, moves[best], scratch, floats)
            keys[best], lowest_value = encode_sort_key(value, -keys[best]), min(lowest_value, value)
        for index in range(start, stop):
            if keys[index] <= 0:
                keys[index] = encode_sort_key(lowest_value, -keys[index])
        start = stop


@kernel
def _find_straight_ranks(hand: int, scratch: IntBuffer) -> int:
    """Return the mask of the ranks in the planned straights and straights of pairs of `hand`."""
    cards = 0
    for index in range(PLANNED_MOVES, PLANNED_MOVES + plan_moves(hand, scratch)):
        if get_length(scratch[index]) > 1 and get_width(scratch[index]) < 3:
            cards += scratch[index] & CARDS_MASK
    return mask_ranks_with_at_least(cards, 1)


@kernel
def _compute_damage(hand: int, move: int, straight_ranks: int) -> int:
    """Estimate the fragmentation after `move`: a gap in a planned straight counts 2, and any other rank left 1."""
    remaining_ranks = mask_ranks_with_at_least(hand - (move & CARDS_MASK), 1)
    return 2 * bit_count(straight_ranks & ~remaining_ranks) + bit_count(remaining_ranks & ~straight_ranks)


@kernel
def _evaluate_move(state: IntBuffer, move: int, scratch: IntBuffer, floats: FloatBuffer) -> float:
    seat, owner, move_to_beat = state[CURRENT_SEAT], state[TRICK_OWNER], state[MOVE_TO_BEAT]
    remaining_cards = assign_wilds(state[HANDS + seat] - (move & CARDS_MASK), state[RULES])
    if not remaining_cards:
        return _DECISIVE_VALUE
    cost, run_probability = _evaluate_hand(state, remaining_cards, scratch, floats)
    if state[PHASE] == OPENING:
        return float(-abs(get_top_rank(move) - _choose_bid(state, cost, get_length(move))))
    next_seat = (seat + 1) % SEAT_COUNT
    is_partner_next = not _is_opponent(state, next_seat)
    is_partner_winning = owner != NO_SEAT and not _is_opponent(state, owner)
    # The probability that the landlord goes out on the partner's play, unless this seat beats it.
    threat = 0.0
    if is_partner_winning and not is_partner_next:
        threat = _compute_opponent_out_probability(state, move_to_beat, scratch, floats)
    if move == PASS:
        if is_partner_winning:
            return -cost - _GAME_VALUE * threat
        owner_size = scratch[_HAND_SIZES + owner]
        return -cost - (_PASS_COST / owner_size + _GAME_VALUE * (owner_size == 1) / 2)
    entry = _estimate_play(state, move, scratch, floats)
    unbeaten_probability = floats[entry + _UNBEATEN]
    run_probability *= floats[entry + _SAFE]
    opponent_out, partner_out = _compute_opponent_out_probability(state, move, scratch, floats), 0.0
    if is_partner_next and scratch[_HAND_SIZES + next_seat] == count_cards(move):
        partner_out = compute_follow_probability(floats, next_seat, count_cards(move), move)
    value = _RUN_VALUE * run_probability - cost + _GAME_VALUE * (partner_out - opponent_out)
    if move_to_beat == PASS:
        return value - _WASTE_COST * unbeaten_probability + _CARD_VALUE * count_cards(move)
    if is_partner_winning:  # overtake only to block the landlord, or to start a run with a play that wins the trick
        may_overtake = threat > opponent_out or (unbeaten_probability >= _CERTAIN_PROBABILITY and run_probability > 0.5)
        return value if may_overtake else value - _DECISIVE_VALUE
    return value + _TRICK_VALUE * unbeaten_probability + _FOLLOW_VALUE


@kernel
def _evaluate_hand(state: IntBuffer, hand: int, scratch: IntBuffer, floats: FloatBuffer) -> tuple[float, float]:
    """Return the cost of the plan for `hand`, and the probability that every play but its weakest wins a trick."""
    cost, run_probability, weakest = 0.0, 1.0, 1.0
    for index in range(PLANNED_MOVES, PLANNED_MOVES + plan_moves(hand, scratch)):
        entry = _estimate_play(state, scratch[index], scratch, floats)
        cost += floats[entry + _COST]
        run_probability *= max(weakest, floats[entry + _SAFE])
        weakest = min(weakest, floats[entry + _SAFE])
    return cost, run_probability


@kernel
def _estimate_play(state: IntBuffer, play: int, scratch: IntBuffer, floats: FloatBuffer) -> int:
    """Return the offset in `floats` of the cache entry for `play`, which is computed on a miss."""
    reading = play >> TOP_SHIFT
    slot = reading % _CACHE_SIZE
    entry = TAIL_COUNT + slot * _ENTRY_SIZE
    if scratch[_CACHE_KEYS + slot] == reading:
        return entry
    unbeaten = unbombed = 1.0
    for seat in range(SEAT_COUNT):
        if _is_opponent(state, seat):
            unbeaten *= 1 - compute_follow_probability(floats, seat, scratch[_HAND_SIZES + seat], play)
            unbombed *= 1 - compute_bomb_probability(floats, seat, scratch[_HAND_SIZES + seat], play)
    if is_bomb(play):
        cost, unbeaten, unbombed = 1 - _BOMB_VALUE, unbombed, 1.0
    elif get_length(play) == 1 and get_width(play) < 3:
        unseen = get_unseen_cards(state, state[CURRENT_SEAT])
        height = 1 - count_cards(unseen >> RANK_BITS * (get_top_rank(play) + 1)) / count_cards(unseen)
        cost = 1 - _HEIGHT_VALUE * height * height * height - _UNBEATEN_VALUE * unbeaten
    else:
        cost = 1 - _UNBEATEN_COMBINATION_VALUE * unbeaten
    scratch[_CACHE_KEYS + slot] = reading
    floats[entry + _COST], floats[entry + _UNBEATEN], floats[entry + _SAFE] = cost, unbeaten, unbeaten * unbombed
    return entry


@kernel
def _compute_opponent_out_probability(state: IntBuffer, play: int, scratch: IntBuffer, floats: FloatBuffer) -> float:
    """Return the probability that an opponent follows `play` with its last cards."""
    card_count, none_probability = count_cards(play), 1.0
    for seat in range(SEAT_COUNT):
        if scratch[_HAND_SIZES + seat] == card_count and _is_opponent(state, seat) and not is_bomb(play):
            none_probability *= 1 - compute_follow_probability(floats, seat, card_count, play)
    return 1 - none_probability


@kernel
def _is_opponent(state: IntBuffer, other: int) -> bool:
    """Return whether seat `other` opposes the current seat. During the bidding, both other seats do."""
    seat, landlord = state[CURRENT_SEAT], state[LANDLORD]
    return other != seat and (landlord == NO_SEAT or landlord == seat or landlord == other)  # noqa: SIM109


@kernel
def _choose_bid(state: IntBuffer, hand_cost: float, kind: int) -> int:
    """Return the bid that the hand's strength justifies, or 0 if that bid would not win the auction so far.

    A `kind` of CALL, ROB or DOUBLE takes the strength of a bid of 1, 2 or 3.
    """
    hand, strength, amount = state[HANDS + state[CURRENT_SEAT]], -hand_cost, 0
    for index in range(len(_HIGH_CARD_STRENGTHS)):
        strength += _HIGH_CARD_STRENGTHS[index] * get_rank_count(hand, TWO - 1 + index)
    for threshold in _BID_THRESHOLDS:
        amount += strength >= threshold
    if kind:
        return int(amount >= kind)
    return amount if amount >= max(state[BIDS], state[BIDS + 1], state[BIDS + 2], get_minimum_bid(state)) else 0
