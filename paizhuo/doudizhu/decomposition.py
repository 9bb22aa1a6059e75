"""The moves of a hand's best plan: its chains, and its triples with their kickers."""

from __future__ import annotations

from paizhuo.core.bits import bit_count, highest_bit_index, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.doudizhu.counts import CHAIN_RANKS, JOKERS, RANK_BITS, mask_ranks_with_at_least
from paizhuo.doudizhu.moves import (
    CARDS_MASK,
    CHAIN_MASKS,
    KICKER_WIDTH_SHIFT,
    LENGTH_SHIFT,
    MAX_PLAY_SIZE,
    MIN_CHAIN_LENGTHS,
    ROCKET,
    TOP_SHIFT,
    WIDTH_SHIFT,
    get_length,
    get_width,
)
from paizhuo.doudizhu.planning import STACK_SIZE, find_best_plan, get_unchained_cards

PLANNED_MOVES = STACK_SIZE  # the offset of the result in the scratch buffer
SCRATCH_SIZE = PLANNED_MOVES + MAX_PLAY_SIZE


@kernel
def plan_moves(hand: int, scratch: IntBuffer) -> int:
    """Write the moves of the best plan for `hand` to `scratch[PLANNED_MOVES:]`, and return their count.

    Chains come first, then the rocket, triples and bombs, then the singles and pairs that are not kickers.
    """
    cards = get_unchained_cards(find_best_plan(hand, scratch))
    stop = PLANNED_MOVES + _write_fewest_chains(hand - cards, scratch)
    if cards & JOKERS == JOKERS:
        scratch[stop] = ROCKET
        stop += 1
        cards -= JOKERS
    spare_cards = cards & ~(7 * mask_ranks_with_at_least(cards, 3))
    stop = _write_sets(cards - spare_cards, scratch, stop)
    for index in range(PLANNED_MOVES, stop):
        body = scratch[index]
        if get_width(body) == 3:
            scratch[index] = _attach_kickers(body, spare_cards)
            spare_cards -= scratch[index] - body & CARDS_MASK
    return _write_sets(spare_cards, scratch, stop) - PLANNED_MOVES


@kernel
def _encode_body(ranks: int, width: int) -> int:
    top = highest_bit_index(ranks) // RANK_BITS
    return width << WIDTH_SHIFT | bit_count(ranks) << LENGTH_SHIFT | top << TOP_SHIFT | ranks * width


@kernel
def _write_sets(cards: int, out: IntBuffer, stop: int) -> int:
    """Write one play for each rank of `cards` at `out[stop:]`, low to high, and return the new `stop`."""
    while cards:
        shift = lowest_bit_index(cards) // RANK_BITS * RANK_BITS
        width = cards >> shift & 7
        out[stop] = _encode_body(1 << shift, width)
        cards -= width << shift
        stop += 1
    return stop


@kernel
def _write_fewest_chains(cards: int, scratch: IntBuffer) -> int:
    """Write the fewest chains that use exactly `cards`, and return their count. `scratch[:depth]` is the path."""
    if not cards:
        return 0
    best_count, depth, chain = 0, 0, 0
    while True:
        chain = _find_next_chain(cards, chain) if not best_count or depth + 1 < best_count else 0
        if chain:
            scratch[depth] = chain
            cards -= chain & CARDS_MASK
            depth += 1
            chain = 0
            if cards:
                continue
            best_count = depth
            for index in range(depth):
                scratch[PLANNED_MOVES + index] = scratch[index]
        if not depth:
            return best_count
        depth -= 1
        chain = scratch[depth]
        cards += chain & CARDS_MASK


@kernel
def _find_next_chain(cards: int, previous: int) -> int:
    """Return the chain from the lowest rank of `cards` that follows `previous`: widest first, then shortest. 0 ends."""
    start = 1 << lowest_bit_index(cards) // RANK_BITS * RANK_BITS
    width = get_width(previous) if previous else 3
    length = get_length(previous) + 1 if previous else MIN_CHAIN_LENGTHS[width]
    while width:
        if length < len(CHAIN_MASKS) and start <= CHAIN_RANKS >> RANK_BITS * (length - 1):
            ranks = CHAIN_MASKS[length] * start
            if ranks & mask_ranks_with_at_least(cards, width) == ranks:
                return _encode_body(ranks, width)
        width -= 1
        length = MIN_CHAIN_LENGTHS[width]
    return 0


@kernel
def _attach_kickers(body: int, spare_cards: int) -> int:
    """Return the triple or plane `body` with the lowest valid kickers among `spare_cards`, if there are enough."""
    kicker_count = get_length(body)
    available = spare_cards & ~(7 * mask_ranks_with_at_least(body & CARDS_MASK, 1))
    pairs = mask_ranks_with_at_least(available, 2)
    singles = available - 2 * pairs
    single_ranks, single_sum = _take_lowest_ranks(singles, kicker_count)
    pair_ranks, pair_sum = _take_lowest_ranks(pairs, kicker_count)
    has_singles, has_pairs = bit_count(singles) >= kicker_count, bit_count(pairs) >= kicker_count
    if has_singles and (not has_pairs or single_sum <= pair_sum):
        return body + single_ranks | 1 << KICKER_WIDTH_SHIFT
    if has_pairs:
        return body + 2 * pair_ranks | 2 << KICKER_WIDTH_SHIFT
    pair_count = (kicker_count - bit_count(singles) + 1) // 2  # a pair may serve as two single kickers
    if pair_count > bit_count(pairs) or 2 * pair_count > kicker_count:
        return body
    kickers = (
        _take_lowest_ranks(singles, kicker_count - 2 * pair_count)[0] + 2 * _take_lowest_ranks(pairs, pair_count)[0]
    )
    return body + kickers | 1 << KICKER_WIDTH_SHIFT


@kernel
def _take_lowest_ranks(ranks: int, count: int) -> tuple[int, int]:
    """Return the mask of up to `count` lowest `ranks`, and the sum of their bit indexes."""
    taken = index_sum = 0
    for _ in range(min(count, bit_count(ranks))):
        index = lowest_bit_index(ranks - taken)
        taken += 1 << index
        index_sum += index
    return taken, index_sum
