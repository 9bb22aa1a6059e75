"""Dou Dizhu's kernels for the open-hand solver."""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.rng import update_hashes
from paizhuo.core.state import CURRENT_SEAT, FINISHED, MOVE_TO_BEAT, NO_SEAT, PASS, PHASE, TRICK_OWNER, EndgameKernels
from paizhuo.doudizhu.counts import CHAIN_RANKS, JOKERS, RANK_BITS, mask_ranks_with_at_least
from paizhuo.doudizhu.moves import CARDS_MASK, MAX_MOVES, SHAPE_MASK, find_higher_bodies, get_top_rank, is_bomb
from paizhuo.doudizhu.notation import decode_move
from paizhuo.doudizhu.state import HANDS, KEY, LANDLORD, RULES, SEAT_COUNT, generate_legal_moves, get_team, play_cards
from paizhuo.doudizhu.wilds import FIRST_WILD_RULES

# The weights of the move ordering minimize the node count on random positions.
_PLAY_COST, _RANK_COST, _BOMB_COST, _PASS_PRIORITY = 16, 9, 45, 30
_CONTROL_PRIORITY = 10  # for a play whose type the seat can beat last
_FINISH_PRIORITY = 1 << 20


@kernel
def get_winning_team(state: IntBuffer) -> int:
    return get_team(state, state[TRICK_OWNER]) if state[PHASE] == FINISHED else NO_SEAT


@kernel
def hash_position(state: IntBuffer) -> tuple[int, int]:
    """Hash a canonical form, so that isomorphic positions share a table entry.

    Only the order of the remaining ranks matters, and which of them are linked in a possible chain or rocket. Where
    consecutive unlinked ranks belong to one seat alone, even their order does not: they form a *run*, which is hashed
    as a histogram of its counts. The move to beat is its shape, and its position in that order.
    """
    first_hand, second_hand, third_hand = state[HANDS], state[HANDS + 1], state[HANDS + 2]
    if state[RULES] >= FIRST_WILD_RULES:  # wilds link any ranks, so no two positions are taken to be isomorphic
        token = state[RULES] << 6 | state[CURRENT_SEAT] << 4 | (state[TRICK_OWNER] & 3) << 2 | state[LANDLORD]
        first_hash = second_hash = 0
        for token_part in (token, state[MOVE_TO_BEAT], first_hand, second_hand, third_hand, 0):
            first_hash, second_hash = update_hashes(first_hash, second_hash, token_part)
        return first_hash, second_hash
    links = _find_links(first_hand) | _find_links(second_hand) | _find_links(third_hand)
    in_first, in_second = mask_ranks_with_at_least(first_hand, 1), mask_ranks_with_at_least(second_hand, 1)
    ranks = in_first | in_second | mask_ranks_with_at_least(third_hand, 1)
    higher_ranks = ranks & -8 << RANK_BITS * get_top_rank(state[MOVE_TO_BEAT]) if state[MOVE_TO_BEAT] else 0
    first_higher_rank, linked_ranks = higher_ranks & -higher_ranks, links | links << RANK_BITS
    seats = state[CURRENT_SEAT] << 4 | (state[TRICK_OWNER] & 3) << 2 | state[LANDLORD]
    token, run_owner, first_hash, second_hash = state[MOVE_TO_BEAT] & SHAPE_MASK | seats, -1, 0, 0
    while ranks:
        rank, shift = ranks & -ranks, lowest_bit_index(ranks)
        ranks -= rank
        count = first_hand + second_hand + third_hand >> shift & 7
        counts = first_hand >> shift & 7 | (second_hand >> shift & 7) << 3 | (third_hand >> shift & 7) << 6
        owner = lowest_bit_index(counts) // 3
        if counts != count << 3 * owner or rank & linked_ranks:
            owner = -1
        if owner < 0 or owner != run_owner or rank == first_higher_rank:
            first_hash, second_hash = update_hashes(first_hash, second_hash, token)
            token = (owner + 1) << 2 | (rank == first_higher_rank) << 1 | (rank & links != 0)
        token += counts << 4 if owner < 0 else 1 << 4 * count
        run_owner = owner
    first_hash, second_hash = update_hashes(first_hash, second_hash, token)
    return update_hashes(first_hash, second_hash, 0)


@kernel
def _find_links(hand: int) -> int:
    """Return the mask of the ranks that `hand` can play together with the next rank, in a chain or the rocket."""
    pairs, triples = mask_ranks_with_at_least(hand, 2) & CHAIN_RANKS, mask_ranks_with_at_least(hand, 3) & CHAIN_RANKS
    starts, pair_starts = _find_straight_starts(hand), pairs & pairs >> 3 & pairs >> 6
    chain_links = starts | starts << 3 | starts << 6 | starts << 9 | pair_starts | pair_starts << 3
    return chain_links | triples & triples >> 3 | hand & hand >> 3 & JOKERS


@kernel
def _find_straight_starts(hand: int) -> int:
    ranks = mask_ranks_with_at_least(hand, 1) & CHAIN_RANKS
    return ranks & ranks >> 3 & ranks >> 6 & ranks >> 9 & ranks >> 12


@kernel
def compute_priorities(state: IntBuffer, moves: IntBuffer, move_count: int, out: IntBuffer) -> None:
    seat = state[CURRENT_SEAT]
    hand = state[HANDS + seat]
    first_opponent = second_opponent = state[HANDS + state[LANDLORD]]
    if seat == state[LANDLORD]:
        first_opponent, second_opponent = state[HANDS + (seat + 1) % SEAT_COUNT], state[HANDS + (seat + 2) % SEAT_COUNT]
    is_lead = state[MOVE_TO_BEAT] == PASS
    for index in range(move_count):
        move = moves[index]
        remaining_cards = hand - (move & CARDS_MASK)
        rank_count = bit_count(mask_ranks_with_at_least(remaining_cards, 1))
        priority = -_PLAY_COST * _estimate_play_count(remaining_cards) - _RANK_COST * rank_count
        if move == PASS:
            is_partner_winning = get_team(state, seat) == get_team(state, state[TRICK_OWNER])
            priority += _PASS_PRIORITY if is_partner_winning else -_PASS_PRIORITY
        else:
            priority -= is_lead * get_top_rank(move) + _BOMB_COST * is_bomb(move)
            replies = find_higher_bodies(first_opponent, move) | find_higher_bodies(second_opponent, move)
            if find_higher_bodies(remaining_cards, move) >= replies and (is_lead or replies != 0):
                priority += _CONTROL_PRIORITY
        out[index] = priority if remaining_cards else _FINISH_PRIORITY


@kernel
def _estimate_play_count(hand: int) -> int:
    """Count the plays of a greedy split: one straight of maximal length, then sets, with a kicker for each triple."""
    starts, play_count = _find_straight_starts(hand), _count_sets(hand)
    if starts:
        straights = starts | starts << 3 | starts << 6 | starts << 9 | starts << 12
        return min(play_count, 1 + _count_sets(hand - straights))
    return play_count


@kernel
def _count_sets(hand: int) -> int:
    triple_count = bit_count(mask_ranks_with_at_least(hand, 3))
    return max(triple_count, bit_count(mask_ranks_with_at_least(hand, 1)) - triple_count)


@kernel
def generate_choices(state: IntBuffer, out: IntBuffer) -> int:
    count = generate_legal_moves(state, out)
    return count if count < len(out) - 1 else -1


def format_move(state: IntBuffer, move: int) -> str:
    return decode_move(move).text


ENDGAME_KERNELS = EndgameKernels(
    KEY, MAX_MOVES, generate_choices, play_cards, get_winning_team, hash_position, compute_priorities, format_move
)
