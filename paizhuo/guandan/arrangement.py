"""Hand arrangement (理牌): converting a plan into plays of exact cards."""

from __future__ import annotations

from typing import Iterable

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.state import PASS
from paizhuo.guandan import moves, notation, planning
from paizhuo.guandan.cards import count_cards, masks_to_counts, rank_to_key, subtract_card_masks
from paizhuo.guandan.generation import MAX_MOVES, generate_moves
from paizhuo.guandan.queries import parse_card_masks, parse_rule_options
from paizhuo.guandan.state import HAND_SIZE
from paizhuo.guandan.suits import pick_cards


def arrange(hand: str | Iterable[str], level: str | int = 2, rules: str = "standard") -> list[tuple[str, ...]]:
    """Return the exact cards of each play in the best plan for `hand`: by kind, weakest first, with bombs last."""
    rank, options = notation.parse_level(level), parse_rule_options(rules)
    first_copy_mask, second_copy_mask = parse_card_masks(hand, rank)
    if (card_count := count_cards(first_copy_mask, second_copy_mask)) > HAND_SIZE + 1:
        raise PaizhuoError(f"hand has {card_count} cards; the maximum is {HAND_SIZE + 1}", "too_many_cards")
    return [cards for _, cards in plan_exact_plays(first_copy_mask, second_copy_mask, rank, options)]


def plan_exact_plays(
    first_copy_mask: int, second_copy_mask: int, rank: int, options: int
) -> list[tuple[int, tuple[str, ...]]]:
    """Return the move code and the cards of each play of `arrange`, at the level `rank` under the rule `options`."""
    plan, _ = planning.find_best_plan(
        first_copy_mask, second_copy_mask, rank, planning.EXACT_EFFORT, [0] * planning.SCRATCH_SIZE
    )
    chains = _get_plan_chains(plan)
    out = [PASS] * MAX_MOVES
    plays = []
    while first_copy_mask:
        counts = masks_to_counts(first_copy_mask, second_copy_mask, rank)
        leads = out[: generate_moves(counts, first_copy_mask, rank, PASS, options, out)]
        move = _find_chain_move(leads, chains.pop()) if chains else _select_non_chain_move(leads, counts)
        selected_masks = pick_cards(first_copy_mask, second_copy_mask, counts, move)
        plays.append((move, notation.order_cards_by_reading(notation.list_card_names(*selected_masks), move)))
        first_copy_mask, second_copy_mask = subtract_card_masks(first_copy_mask, second_copy_mask, *selected_masks)
    return sorted(plays)


def _get_plan_chains(plan: int) -> list[tuple[int, int, int]]:
    """Return the kind, key and suit of each chain in `plan`, with straight flushes last."""
    return [chain for index in range(planning.MAX_CHAINS) if (chain := planning.get_plan_chain(plan, index))[0]]


def _find_chain_move(legal_moves: Iterable[int], chain: tuple[int, int, int]) -> int:
    """Return the move in `legal_moves` that plays `chain` with the fewest wilds, or PASS if there is none."""
    matching_moves = (
        move for move in legal_moves if (moves.get_kind(move), moves.get_key(move), moves.get_suit(move)) == chain
    )
    return min(matching_moves, default=PASS)


def _select_non_chain_move(leads: list[int], counts: int) -> int:
    """Return a play of the best plan without chains, preferring more cards and then lower keys."""
    hand_cost = planning.compute_cost_without_chains(counts)

    def get_sort_key(move: int) -> tuple[int, int, int, int]:
        move_cost = planning.BOMB_COST if moves.is_bomb(move) else planning.PLAY_COST
        excess_cost = move_cost + planning.compute_cost_without_chains(counts - moves.get_move_counts(move)) - hand_cost
        pair_key = rank_to_key(moves.get_pair_rank(move), moves.get_level(move))
        return (
            max(0, excess_cost),
            moves.get_move_wild_count(move) - 2 * moves.get_card_count(move),
            moves.get_key(move),
            pair_key,
        )

    return min((move for move in leads if not moves.is_chain(move)), key=get_sort_key)
