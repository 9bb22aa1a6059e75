"""Minimal decomposition of a hand into plays (拆牌), by depth-first branch and bound.

The search enumerates the sets of chains in the hand, then counts the remaining plays: triples take singles and pairs as
kickers, and a bomb or the rocket is one play without kickers. So a plan is legal under every rule set, and only using
bombs or triples as kickers could shorten it.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, highest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.doudizhu.counts import ALL_RANKS, CHAIN_RANKS, FULL_DECK, JOKERS, RANK_BITS, mask_ranks_with_at_least
from paizhuo.doudizhu.moves import CARDS_MASK, CHAIN_MASKS, MIN_CHAIN_LENGTHS

STACK_SIZE = 512

# A search node takes two stack slots. The first holds its cards, and above them the numbers of chains taken and of
# kickers that planes still need. The second is the mask of the ranks available to chains, which are taken from low to
# high, and one bit up the mask of the ranks of the planes with kickers.
_CHAIN_UNIT, _SINGLE_KICKER_UNIT, _PAIR_KICKER_UNIT = 1 << 45, 1 << 50, 1 << 55
_INFEASIBLE_PLAY_COUNT = 31


@kernel
def get_play_count(plan: int) -> int:
    return plan // _CHAIN_UNIT


@kernel
def get_unchained_cards(plan: int) -> int:
    """Return the cards that `plan` leaves outside its chains."""
    return FULL_DECK - (plan & CARDS_MASK)


@kernel
def find_best_plan(hand: int, stack: IntBuffer) -> int:
    """Return the plan with the fewest plays, and of those the one that keeps the highest cards out of chains.

    `hand` has up to 20 cards, and `stack` has STACK_SIZE slots.
    """
    best = _INFEASIBLE_PLAY_COUNT * _CHAIN_UNIT
    stack[0], stack[1] = hand, CHAIN_RANKS
    stack_size = 2
    while stack_size:
        stack_size -= 2
        node, ranks = stack[stack_size], stack[stack_size + 1]
        cards, chains = node & CARDS_MASK, node // _CHAIN_UNIT & 31
        plays = chains + _count_plays_without_chains(node, ranks >> 1 & CHAIN_RANKS)
        best = min(best, plays * _CHAIN_UNIT + FULL_DECK - cards)
        starts = _find_chain_starts(cards, ranks & CHAIN_RANKS)
        if starts and chains < best // _CHAIN_UNIT:  # bound: another chain cannot improve on `best`
            stack_size = _push_chains(node, ranks, starts, stack, stack_size)
    return best


@kernel
def _find_chain_starts(cards: int, ranks: int) -> int:
    """Return the chains that start among `ranks`: bit `width - 1` in the digit of each one's lowest rank."""
    eligible = (
        mask_ranks_with_at_least(cards, 1)
        | mask_ranks_with_at_least(cards, 2) << 1
        | mask_ranks_with_at_least(cards, 3) << 2
    )
    eligible &= 7 * ranks
    two_links = eligible & eligible >> RANK_BITS
    three_links = two_links & two_links >> RANK_BITS
    five_links = three_links & three_links >> 2 * RANK_BITS
    return five_links & ALL_RANKS | three_links & 2 * ALL_RANKS | two_links & 4 * ALL_RANKS


@kernel
def _push_chains(node: int, ranks: int, starts: int, stack: IntBuffer, stack_size: int) -> int:
    """Push a node for each chain from each of `starts`, and return the new `stack_size`."""
    while starts:
        bit = starts & -starts
        starts -= bit
        width = highest_bit_index(bit) % RANK_BITS + 1
        start = bit >> width - 1
        eligible_ranks = mask_ranks_with_at_least(node & CARDS_MASK, width) & ranks
        chain, open_ranks = CHAIN_MASKS[MIN_CHAIN_LENGTHS[width]] * start, ranks & ~(CHAIN_RANKS & start - 1)
        while chain & eligible_ranks == chain:
            child = node - chain * width + _CHAIN_UNIT
            stack[stack_size], stack[stack_size + 1] = child, open_ranks
            stack_size += 2
            if width == 3:
                for kicker_unit in (_SINGLE_KICKER_UNIT, _PAIR_KICKER_UNIT):
                    stack[stack_size], stack[stack_size + 1] = (
                        child + bit_count(chain) * kicker_unit,
                        open_ranks | chain << 1,
                    )
                    stack_size += 2
            chain |= chain << RANK_BITS
    return stack_size


@kernel
def _count_plays_without_chains(node: int, plane_ranks: int) -> int:
    cards, single_kickers, pair_kickers = node & CARDS_MASK, node // _SINGLE_KICKER_UNIT & 31, node // _PAIR_KICKER_UNIT
    rocket = 1 if cards & JOKERS == JOKERS else 0
    odd, doubled, bombs = cards & ALL_RANKS, cards >> 1 & ALL_RANKS, cards >> 2 & ALL_RANKS  # each digit's three bits
    fourths = bit_count(cards & plane_ranks)  # a plane cannot carry a card of its own ranks
    singles = bit_count(odd & ~doubled) - 2 * rocket - fourths
    pairs = bit_count(doubled & ~odd) - pair_kickers
    triples = bit_count(odd & doubled)
    if pairs < 0 or singles + 2 * pairs < single_kickers:
        return _INFEASIBLE_PLAY_COUNT
    unattached = (
        pairs + singles - single_kickers if singles >= single_kickers else pairs - (single_kickers - singles) // 2
    )
    return max(unattached + fourths, triples) + bit_count(bombs) + rocket
