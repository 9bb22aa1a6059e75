"""Hand decomposition (理牌): partitioning a hand into few plays and many bombs.

A plan's *cost* is its number of ordinary plays minus its number of bombs, because a bomb regains the lead; ties go to
the plan with more bombs. Straight flushes count as bombs, and each rank forms at most one bomb. The search enumerates
each set of chains that the hand contains (a *candidate*), and computes the cost of the *residual* cards in closed form.

The `scratch` buffer has SCRATCH_SIZE slots and must be zero-initialized. It caches the candidates of ordinary chains
for one hand, which are valid for every subset of that hand, so plan all moves of one hand consecutively.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import CURRENT_SEAT, PASS
from paizhuo.guandan.cards import (
    ALL_RANKS,
    JOKERS,
    NATURAL_COUNTS_MASK,
    RANK_BITS,
    SUITED_RANKS,
    WILD_SHIFT,
    from_chain_order,
    get_wild_count,
    get_wild_mask,
    mask_ranks_with_at_least,
    masks_to_counts,
    subtract_card_masks,
    subtract_with_wilds,
    to_chain_order,
)
from paizhuo.guandan.generation import find_chain_gaps
from paizhuo.guandan.moves import CHAIN_LENGTHS, STRAIGHT, STRAIGHT_FLUSH
from paizhuo.guandan.rules import select_move_cards
from paizhuo.guandan.state import FIRST_COPY_MASKS, HANDS, LEVEL, SECOND_COPY_MASKS
from paizhuo.guandan.suits import find_flush_starts

PLAY_COST, BOMB_COST = 16, -17
MAX_CHAINS = 5
_INDEX_BITS = 12
EXACT_EFFORT = 1 << _INDEX_BITS  # exceeds the number of candidates of any hand

# A chain's id is 64 times its width (0 for a straight flush), plus the bit index of its lowest card in chain order. A
# plan encodes its cost, then one byte per chain: the id plus 1.
_COST_SHIFT = 40
_CHAINS_MASK = (1 << _COST_SHIFT) - 1
_CHAIN_RANK_MASKS = (0, 0x11111, 0x111, 0x11)  # indexed by width
_INFEASIBLE_PLAN = 1 << 62

# Scratch buffer layout: the cache header, a stack for straight flushes, the cached candidate list and a temporary one.
# A list has EXACT_EFFORT slots of residual counts, then as many partial plans, whose cost covers only their chains.
_CACHED_HAND, _CACHED_EFFORT, _CACHED_CANDIDATE_COUNT, _STACK = range(4)
_NODE_SIZE = 5
_CACHED_LIST = _STACK + (MAX_CHAINS + 1) * _NODE_SIZE
_TEMPORARY_LIST = _CACHED_LIST + 2 * EXACT_EFFORT
SCRATCH_SIZE = _TEMPORARY_LIST + 2 * EXACT_EFFORT


@kernel
def find_best_plan(
    first_copy_mask: int, second_copy_mask: int, level: int, effort: int, scratch: IntBuffer
) -> tuple[int, int]:
    """Return the minimum-cost plan for up to 28 exact cards, and the counts of its residual cards.

    An `effort` below EXACT_EFFORT limits the number of candidates, so the plan may be suboptimal.
    """
    return _search_plans(
        masks_to_counts(first_copy_mask, second_copy_mask, level),
        first_copy_mask,
        second_copy_mask,
        level,
        effort,
        scratch,
    )


@kernel
def find_best_plan_after(state: IntBuffer, move: int, effort: int, scratch: IntBuffer) -> tuple[int, int]:
    """Run `find_best_plan` on the current seat's hand after the legal `move`."""
    seat = state[CURRENT_SEAT]
    removed_first_mask, removed_second_mask = (0, 0) if move == PASS else select_move_cards(state, move)
    first_copy_mask, second_copy_mask = subtract_card_masks(
        state[FIRST_COPY_MASKS + seat], state[SECOND_COPY_MASKS + seat], removed_first_mask, removed_second_mask
    )
    return _search_plans(state[HANDS + seat], first_copy_mask, second_copy_mask, state[LEVEL], effort, scratch)


@kernel
def count_plays_and_bombs(plan: int) -> tuple[int, int]:
    cost = get_plan_cost(plan)
    bombs = -cost % PLAY_COST
    return (cost - bombs * BOMB_COST) // PLAY_COST, bombs


@kernel
def get_plan_cost(plan: int) -> int:
    return plan >> _COST_SHIFT


@kernel
def encode_plan_cost(cost: int) -> int:
    """Encode a plan with `cost` and no chains."""
    return cost << _COST_SHIFT


@kernel
def get_plan_chain(plan: int, index: int) -> tuple[int, int, int]:
    """Return the kind, key and suit of chain `index` of `plan`, last appended first. The kind is 0 past the end."""
    chain_id = ((plan & _CHAINS_MASK) >> 8 * index & 255) - 1
    if chain_id < 0:
        return 0, 0, 0
    width, start = chain_id >> 6, chain_id & 63
    return (
        STRAIGHT + width - 1 if width else STRAIGHT_FLUSH,
        start // RANK_BITS + CHAIN_LENGTHS[max(1, width)],
        start & 3,
    )


@kernel
def compute_cost_without_chains(counts: int) -> int:
    """Return the minimum cost without chains: each triple takes a pair, and wilds complete bombs."""
    bomb_ranks = (counts >> 2 | counts >> 3) & ALL_RANKS
    odd_ranks, multiple_ranks = counts & ALL_RANKS & ~bomb_ranks, counts >> 1 & ALL_RANKS & ~bomb_ranks
    singles, pairs, triples = (
        bit_count(odd_ranks & ~multiple_ranks),
        bit_count(multiple_ranks & ~odd_ranks),
        bit_count(odd_ranks & multiple_ranks),
    )
    bombs, wild_count = bit_count(bomb_ranks), counts >> WILD_SHIFT
    joker_bombs = int(multiple_ranks & JOKERS == JOKERS)
    completed_bombs = min(wild_count, triples)
    pairs, triples, bombs, wild_count = (
        pairs - 2 * joker_bombs,
        triples - completed_bombs,
        bombs + joker_bombs + completed_bombs,
        wild_count - completed_bombs,
    )
    # Remaining wilds extend a pair; otherwise both extend a single. The arithmetic is branchless, for speed.
    pair_wilds = wild_count * (multiple_ranks & ~odd_ranks & SUITED_RANKS != 0)
    promoted_singles = (wild_count - pair_wilds >> 1) * (odd_ranks & SUITED_RANKS != 0)
    only_wilds = (wild_count > 0) & ((odd_ranks | multiple_ranks | bomb_ranks) & SUITED_RANKS == 0)
    singles, pairs = singles - promoted_singles + only_wilds, pairs - (pair_wilds > 0)
    triples, bombs = triples + promoted_singles + (pair_wilds & 1), bombs + (pair_wilds >> 1)
    return PLAY_COST * (singles + max(pairs, triples)) + BOMB_COST * bombs


@kernel
def _search_plans(
    hand_counts: int, first_copy_mask: int, second_copy_mask: int, level: int, effort: int, scratch: IntBuffer
) -> tuple[int, int]:
    """Return the best plan for exact cards that equal `hand_counts`, or `hand_counts` minus one play."""
    if scratch[_CACHED_HAND] != hand_counts or scratch[_CACHED_EFFORT] != effort:
        scratch[_CACHED_HAND], scratch[_CACHED_EFFORT] = hand_counts, effort
        scratch[_CACHED_CANDIDATE_COUNT] = _enumerate_candidates(hand_counts, 0, effort, scratch, _CACHED_LIST)
    counts = masks_to_counts(first_copy_mask, second_copy_mask, level)
    best_plan, residual_counts = _select_best_candidate(
        hand_counts - counts, scratch[_CACHED_CANDIDATE_COUNT], scratch, _CACHED_LIST
    )
    # Depth-first search over the sets of straight flushes; suits are irrelevant once those are removed. A stack node
    # holds the remaining counts, the two remaining masks, the partial plan and the untried flush starts.
    first_copy_mask, second_copy_mask = (
        first_copy_mask & ~get_wild_mask(level),
        second_copy_mask & ~get_wild_mask(level),
    )
    node, partial_plan, starts, evaluated_count = (
        _STACK,
        0,
        find_flush_starts(first_copy_mask, get_wild_count(counts)),
        0,
    )
    while effort == EXACT_EFFORT or evaluated_count < effort:
        scratch[node], scratch[node + 1], scratch[node + 2] = counts, first_copy_mask, second_copy_mask
        scratch[node + 3], scratch[node + 4] = partial_plan, starts
        while not scratch[node + 4]:
            if node == _STACK:
                return best_plan, residual_counts
            node -= _NODE_SIZE
        start = lowest_bit_index(scratch[node + 4])
        scratch[node + 4] -= 1 << start
        gaps = ~to_chain_order(scratch[node + 1]) >> start & _CHAIN_RANK_MASKS[1]
        flush_counts = from_chain_order(_CHAIN_RANK_MASKS[1] - gaps << (start & -RANK_BITS))
        counts = scratch[node] - flush_counts - (bit_count(gaps) << WILD_SHIFT)
        first_copy_mask, second_copy_mask = subtract_card_masks(
            scratch[node + 1], scratch[node + 2], flush_counts << (start & 3), 0
        )
        partial_plan = _append_chain(scratch[node + 3], start, BOMB_COST)
        starts = find_flush_starts(first_copy_mask, get_wild_count(counts)) & -1 << start
        node += _NODE_SIZE
        candidate_count = _enumerate_candidates(counts, partial_plan, effort, scratch, _TEMPORARY_LIST)
        plan, remaining_counts = _select_best_candidate(0, candidate_count, scratch, _TEMPORARY_LIST)
        if plan < best_plan:
            best_plan, residual_counts = plan, remaining_counts
        evaluated_count += candidate_count
    return best_plan, residual_counts


@kernel
def _enumerate_candidates(counts: int, partial_plan: int, max_candidates: int, scratch: IntBuffer, offset: int) -> int:
    """Write the extensions of `partial_plan` by ordinary chains, breadth-first, at `offset`. Return their count."""
    scratch[offset], scratch[offset + EXACT_EFFORT] = counts, partial_plan
    index, end = offset, offset + 1
    while index < end:
        counts, partial_plan = scratch[index], scratch[index + EXACT_EFFORT]
        # Chains are appended in order of id, so that each set is enumerated once.
        min_chain_id = max(64, (partial_plan & 255) - 1)
        chain_mask = _find_candidate_chains(counts) & _mask_chains_from_id(min_chain_id)
        if end + bit_count(chain_mask) > offset + max_candidates:
            break
        while chain_mask:
            width, start = lowest_bit_index(chain_mask) & 3, lowest_bit_index(chain_mask) & -RANK_BITS
            chain_mask &= chain_mask - 1
            remaining_counts = subtract_with_wilds(counts, from_chain_order(width * _CHAIN_RANK_MASKS[width] << start))
            scratch[end], scratch[end + EXACT_EFFORT] = (
                remaining_counts,
                _append_chain(partial_plan, 64 * width + start, PLAY_COST),
            )
            end += 1
        index += 1
    return end - offset


@kernel
def _select_best_candidate(
    removed_counts: int, candidate_count: int, scratch: IntBuffer, offset: int
) -> tuple[int, int]:
    """Return the best plan in the list at `offset`, and its residual counts, after subtracting `removed_counts`."""
    residual_counts, partial_plans = (
        scratch[offset : offset + candidate_count],
        scratch[offset + EXACT_EFFORT : offset + EXACT_EFFORT + candidate_count],
    )
    best_plan = _INFEASIBLE_PLAN
    for index in range(candidate_count):  # branchless, so that it compiles to vector instructions
        remaining_counts = subtract_with_wilds(residual_counts[index], removed_counts)
        plan = (
            partial_plans[index] + encode_plan_cost(compute_cost_without_chains(remaining_counts)) << _INDEX_BITS
            | index
        )
        best_plan = min(best_plan, plan if remaining_counts >= 0 else _INFEASIBLE_PLAN)
    return best_plan >> _INDEX_BITS, subtract_with_wilds(residual_counts[best_plan & EXACT_EFFORT - 1], removed_counts)


@kernel
def _append_chain(plan: int, chain_id: int, cost: int) -> int:
    """Return `plan` with `chain_id` appended and `cost` added."""
    return encode_plan_cost(get_plan_cost(plan) + cost) | (plan & _CHAINS_MASK) << 8 | chain_id + 1


@kernel
def _mask_chains_from_id(chain_id: int) -> int:
    """Return the ordinary chains with an id of at least `chain_id`, in the layout of `_find_candidate_chains`."""
    width, start = chain_id >> 6, chain_id & 63
    same_width, greater_width = ALL_RANKS << width & -1 << start, ALL_RANKS * (-2 << width & 15)
    return same_width | greater_width


@kernel
def _find_candidate_chains(counts: int) -> int:
    """Return the ordinary chains to search: bit `width` of each start rank's digit, in chain order.

    Dominated chains are pruned. Wilds that complete two triples cost less in a bomb. So do two wilds that complete
    three pairs, unless the natural pair among them comes from a rank that also forms a bomb.
    """
    natural_counts = counts & NATURAL_COUNTS_MASK
    pair_chain_counts = min(counts, natural_counts + (1 + (mask_ranks_with_at_least(counts, 6) != 0) << WILD_SHIFT))
    return (
        find_chain_gaps(counts, 1)[0] << 1
        | find_chain_gaps(pair_chain_counts, 2)[0] << 2
        | find_chain_gaps(natural_counts, 3)[0] << 3
    )
