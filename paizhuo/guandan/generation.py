"""Move generation kernels.

A hand is passed as its counts and its `first_copy_mask` (see `cards`). Each `_add_*` kernel writes moves to `out` from
index `move_count`, weakest first, and returns the new count. It writes only moves with a key above `key_to_beat`.
"""

from __future__ import annotations

from paizhuo.core.bits import bit_count, lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel
from paizhuo.core.state import PASS
from paizhuo.guandan.cards import (
    ALL_RANKS,
    BIG_JOKER_KEY,
    JOKERS,
    LEVEL_KEY,
    LOWEST_KEY,
    RANK_BITS,
    SUITED_RANKS,
    count_cards,
    get_rank_count,
    get_wild_count,
    get_wild_mask,
    key_to_rank,
    mask_ranks_with_at_least,
    masks_to_counts,
    to_chain_order,
    to_key_order,
)
from paizhuo.guandan.moves import (
    BOMB,
    CHAIN_LENGTHS,
    FLUSH_TIER,
    FOUR_JOKERS,
    FULL_HOUSE,
    GAPS_MASK,
    JOKERS_TIER,
    KEY_SHIFT,
    ONE_WILD,
    PAIR_SHIFT,
    STRAIGHT,
    STRAIGHT_FLUSH,
    SUIT_SHIFT,
    THREE_PAIRS,
    TRIPLE,
    TWO_TRIPLES,
    encode_shape,
    get_bomb_tier,
    get_key,
    get_kind,
)
from paizhuo.guandan.options import NO_JOKER_PAIR, has_option
from paizhuo.guandan.suits import find_flush_starts

MAX_MOVES = 1536  # 27 cards make at most 500 full houses, 320 straight flushes and 500 other plays
MAX_READINGS = 16
MAX_PLAY_SIZE = 10
_CHAIN_RANKS = ALL_RANKS >> RANK_BITS


@kernel
def generate_moves(counts: int, first_copy_mask: int, level: int, move_to_beat: int, rules: int, out: IntBuffer) -> int:
    """Write the plays that beat `move_to_beat` (all leads if it is PASS) to `out`, and return their count."""
    move_count, tier, key_to_beat = 0, get_bomb_tier(move_to_beat), get_key(move_to_beat)
    natural_mask = first_copy_mask & ~get_wild_mask(level)
    if tier == 0:
        first_kind, last_kind = (
            (1, TWO_TRIPLES) if move_to_beat == PASS else (get_kind(move_to_beat), get_kind(move_to_beat))
        )
        for kind in range(first_kind, last_kind + 1):
            if kind <= TRIPLE:
                move_count = _add_sets(counts, kind, level, key_to_beat, out, move_count)
            elif kind == FULL_HOUSE:
                move_count = _add_full_houses(counts, level, key_to_beat, rules, out, move_count)
            else:
                move_count = _add_chains(counts, natural_mask, kind, level, key_to_beat, out, move_count)
    wild_count = get_wild_count(counts)
    flush_starts = find_flush_starts(natural_mask, wild_count) if tier <= FLUSH_TIER else 0
    card_count = 4
    while card_count - wild_count <= 8 and mask_ranks_with_at_least(counts, card_count - wild_count):
        if card_count == 6 and flush_starts:
            move_count = _add_flushes(
                natural_mask, wild_count, flush_starts, level, key_to_beat if tier == FLUSH_TIER else 0, out, move_count
            )
            flush_starts = 0
        if _compute_bomb_tier(card_count) >= tier:
            move_count = _add_sets(
                counts, card_count, level, key_to_beat if _compute_bomb_tier(card_count) == tier else 0, out, move_count
            )
        card_count += 1
    if flush_starts:
        move_count = _add_flushes(
            natural_mask, wild_count, flush_starts, level, key_to_beat if tier == FLUSH_TIER else 0, out, move_count
        )
    return move_count if tier == JOKERS_TIER else _add_joker_bomb(counts, level, out, move_count)


@kernel
def generate_readings(first_copy_mask: int, second_copy_mask: int, level: int, rules: int, out: IntBuffer) -> int:
    """Write each play that uses all of the exact cards to `out`, and return their count."""
    card_count, counts = (
        count_cards(first_copy_mask, second_copy_mask),
        masks_to_counts(first_copy_mask, second_copy_mask, level),
    )
    if not 0 < card_count <= MAX_PLAY_SIZE or card_count - get_wild_count(counts) > 8:
        return 0
    natural_mask, wild_count = first_copy_mask & ~get_wild_mask(level), get_wild_count(counts)
    rank_count = bit_count(mask_ranks_with_at_least(counts, 1))
    move_count = _add_sets(counts, card_count, level, 0, out, 0) if rank_count <= 1 else 0
    if card_count == 4:
        move_count = _add_joker_bomb(counts, level, out, move_count)
    elif card_count == 5 and rank_count <= 2:
        move_count = _add_full_houses(counts, level, 0, rules, out, move_count)
    elif card_count == 5:
        move_count = _add_chains(counts, natural_mask, STRAIGHT, level, 0, out, move_count)
        move_count = _add_flushes(
            natural_mask, wild_count, find_flush_starts(natural_mask, wild_count), level, 0, out, move_count
        )
    elif card_count == 6:
        for kind in (THREE_PAIRS, TWO_TRIPLES):
            move_count = _add_chains(counts, natural_mask, kind, level, 0, out, move_count)
    return move_count


@kernel
def find_chain_gaps(counts: int, width: int) -> tuple[int, int]:
    """Return the start ranks of the chains of `width` that the wilds can complete, and the cards missing per link.

    The first is a mask of ranks and the second is counts, both in chain order.
    """
    chain_counts = to_chain_order(counts)
    missing_counts = width * _CHAIN_RANKS
    for depth in range(1, width + 1):
        missing_counts -= mask_ranks_with_at_least(chain_counts, depth)
    window_sums = 0
    for link in range(CHAIN_LENGTHS[width]):
        window_sums += missing_counts >> RANK_BITS * link
    starts = _CHAIN_RANKS >> RANK_BITS * (CHAIN_LENGTHS[width] - 1)
    return starts & ~mask_ranks_with_at_least(window_sums, get_wild_count(counts) + 1), missing_counts


@kernel
def _compute_bomb_tier(card_count: int) -> int:
    return card_count - 3 + (card_count > 5)


@kernel
def _find_set_keys(counts: int, card_count: int, level: int, key_to_beat: int) -> int:
    """Return the mask, in key order, of the keys above `key_to_beat` with `card_count` cards, wilds included."""
    wild_count = get_wild_count(counts)
    ranks = mask_ranks_with_at_least(counts, max(1, card_count - wild_count)) & SUITED_RANKS
    if card_count <= 2:
        ranks |= mask_ranks_with_at_least(counts, card_count) & JOKERS
        if card_count <= wild_count:  # a set of only wilds has the level's rank
            ranks |= 1 << RANK_BITS * level
    keys = to_key_order(ranks, level)
    return keys & -2 << RANK_BITS * (key_to_beat - LOWEST_KEY) if key_to_beat else keys


@kernel
def _add_sets(counts: int, card_count: int, level: int, key_to_beat: int, out: IntBuffer, move_count: int) -> int:
    """Add singles, pairs, triples or bombs: `card_count` cards of one rank."""
    base_move = (
        encode_shape(0, card_count, card_count, level)
        if card_count <= TRIPLE
        else encode_shape(_compute_bomb_tier(card_count), BOMB, card_count, level)
    )
    keys, wild_count = _find_set_keys(counts, card_count, level, key_to_beat), get_wild_count(counts)
    while keys:
        key = lowest_bit_index(keys) // RANK_BITS + LOWEST_KEY
        keys &= keys - 1
        if wild_count == 0 or key > LEVEL_KEY:
            out[move_count] = base_move | key << KEY_SHIFT
            move_count += 1
            continue
        natural_count = get_rank_count(counts, key_to_rank(key, level))
        for used_wilds in range(
            max(0, card_count - natural_count), min(wild_count, card_count - (key != LEVEL_KEY)) + 1
        ):
            out[move_count] = (base_move | key << KEY_SHIFT) + used_wilds * (ONE_WILD + 1)
            move_count += 1
    return move_count


@kernel
def _add_full_houses(counts: int, level: int, key_to_beat: int, rules: int, out: IntBuffer, move_count: int) -> int:
    """Add triples with a pair (三带二)."""
    keys, wild_count = _find_set_keys(counts, 3, level, key_to_beat), get_wild_count(counts)
    pairs = mask_ranks_with_at_least(counts, 2) & (SUITED_RANKS if has_option(rules, NO_JOKER_PAIR) else ALL_RANKS)
    partial_pairs = mask_ranks_with_at_least(counts, 1) & SUITED_RANKS
    wild_in_pair = ONE_WILD + (1 << RANK_BITS)
    while keys:
        key = lowest_bit_index(keys) // RANK_BITS + LOWEST_KEY
        keys &= keys - 1
        rank = key_to_rank(key, level)
        for used_wilds in range(max(0, 3 - get_rank_count(counts, rank)), wild_count + 1):
            triple = (encode_shape(0, FULL_HOUSE, 5, level) | key << KEY_SHIFT) + used_wilds * (ONE_WILD + 1)
            for pair_wilds in range(min(1, wild_count - used_wilds) + 1):
                pair_keys = to_key_order((partial_pairs if pair_wilds else pairs) & ~(1 << RANK_BITS * rank), level)
                while pair_keys:
                    pair_rank = key_to_rank(lowest_bit_index(pair_keys) // RANK_BITS + LOWEST_KEY, level)
                    pair_keys &= pair_keys - 1
                    out[move_count] = (triple | pair_rank << PAIR_SHIFT) + pair_wilds * wild_in_pair
                    move_count += 1
            if wild_count - used_wilds == 2:
                out[move_count] = (triple | level << PAIR_SHIFT) + 2 * wild_in_pair
                move_count += 1
    return move_count


@kernel
def _add_chains(
    counts: int, natural_mask: int, kind: int, level: int, key_to_beat: int, out: IntBuffer, move_count: int
) -> int:
    """Add straights (顺子), three pairs (三连对) or two triples (钢板)."""
    width = kind - STRAIGHT + 1
    links = CHAIN_LENGTHS[width]
    starts, missing_counts = find_chain_gaps(counts, width)
    starts &= -1 << RANK_BITS * max(0, key_to_beat + 1 - links)
    while starts:
        bit_index = lowest_bit_index(starts)
        starts &= starts - 1
        base_move = encode_shape(0, kind, width * links, level) | bit_index // RANK_BITS + links << KEY_SHIFT
        gaps = missing_counts >> bit_index & GAPS_MASK >> RANK_BITS * (5 - links)
        # Five natural cards of one suit have only the straight flush reading.
        suits = to_chain_order(natural_mask) >> bit_index & GAPS_MASK
        if kind != STRAIGHT or bit_count(suits) != 5 or suits != (suits & 15) * 0x11111:
            out[move_count] = base_move + gaps + gaps % 15 * ONE_WILD  # digit sum, modulo 15
            move_count += 1
        if get_wild_count(counts) > gaps % 15:
            move_count = _add_wild_variants(
                base_move + gaps + gaps % 15 * ONE_WILD, width, get_wild_count(counts) - gaps % 15, out, move_count
            )
    return move_count


@kernel
def _add_flushes(
    natural_mask: int, wild_count: int, starts: int, level: int, key_to_beat: int, out: IntBuffer, move_count: int
) -> int:
    starts &= -1 << RANK_BITS * max(0, key_to_beat - 4)
    while starts:
        card = lowest_bit_index(starts)
        starts &= starts - 1
        gaps = ~to_chain_order(natural_mask) >> card & 0x11111
        flush = encode_shape(FLUSH_TIER, STRAIGHT_FLUSH, 5, level) | card // RANK_BITS + 5 << KEY_SHIFT
        out[move_count] = (flush | (card & 3) << SUIT_SHIFT) + gaps + bit_count(gaps) * ONE_WILD
        move_count += 1
        if wild_count > bit_count(gaps):
            move_count = _add_wild_variants(out[move_count - 1], 1, wild_count - bit_count(gaps), out, move_count)
    return move_count


@kernel
def _add_wild_variants(chain: int, width: int, spare_wilds: int, out: IntBuffer, move_count: int) -> int:
    """Add the variants of `chain` in which one or two of `spare_wilds` replace natural cards."""
    for link in range(CHAIN_LENGTHS[width]):
        if get_rank_count(chain, link) < width:
            variant = chain + ONE_WILD + (1 << RANK_BITS * link)
            out[move_count] = variant
            move_count += 1
            for second_link in range(link, CHAIN_LENGTHS[width] if spare_wilds > 1 else 0):
                if get_rank_count(variant, second_link) < width:
                    out[move_count] = variant + ONE_WILD + (1 << RANK_BITS * second_link)
                    move_count += 1
    return move_count


@kernel
def _add_joker_bomb(counts: int, level: int, out: IntBuffer, move_count: int) -> int:
    if counts & 15 * JOKERS != 2 * JOKERS:
        return move_count
    out[move_count] = encode_shape(JOKERS_TIER, FOUR_JOKERS, 4, level) | BIG_JOKER_KEY << KEY_SHIFT
    return move_count + 1
