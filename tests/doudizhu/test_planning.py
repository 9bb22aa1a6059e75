"""The planner against an exhaustive search over the ways to play out a hand."""

import random
from collections import Counter
from functools import cache

import pytest

from paizhuo.doudizhu import legal_moves
from paizhuo.doudizhu.arrangement import split_hand
from paizhuo.doudizhu.notation import pack_ranks
from paizhuo.doudizhu.planning import STACK_SIZE, find_best_plan, get_play_count
from tests.doudizhu import oracle


def count_planned_plays(hand):
    return get_play_count(find_best_plan(pack_ranks(hand), [0] * STACK_SIZE))


@cache
def count_optimal_plays(hand):
    """The fewest legal plays that empty a hand, without four-with-two. Some play holds the lowest card."""
    plays = [move.ranks for move in legal_moves(hand, rules="skill") if move.ranks[0] == hand[0]] if hand else []
    return min(
        (1 + count_optimal_plays(oracle.sort_ranks((Counter(hand) - Counter(play)).elements())) for play in plays),
        default=0,
    )


@pytest.mark.parametrize(
    ("hand", "plays"),
    [
        ("", 0),
        ("BR", 1),
        ("3456789", 1),
        ("33344456", 1),
        ("3455667789", 2),
        ("3334", 1),
        ("33334445", 2),
        ("345672222", 2),
    ],
)
def test_known_plans(hand, plays):
    assert count_planned_plays(hand) == plays


def test_plan_is_feasible_and_usually_optimal():
    rng, suboptimal_count = random.Random(1), 0
    hands = [oracle.sample_hand(rng, rng.randint(5, 15)) for _ in range(300)]
    for hand in hands:
        assert count_planned_plays(hand) >= count_optimal_plays(hand), hand
        if max(Counter(hand).values()) < 3:
            assert count_planned_plays(hand) == count_optimal_plays(hand), hand
        suboptimal_count += count_planned_plays(hand) > count_optimal_plays(hand)
    assert suboptimal_count < len(hands) // 5


def test_split_partitions_hand_into_legal_plays():
    rng, suboptimal_count = random.Random(2), 0
    hands = [oracle.sample_hand(rng, rng.randint(1, 20)) for _ in range(1000)]
    for hand in hands:
        plays = split_hand(hand)
        assert oracle.sort_ranks("".join(move.ranks for move in plays)) == hand
        assert all(
            (move.kind, move.key, move.length) in oracle.list_readings(move.ranks, "standard") for move in plays
        ), hand
        suboptimal_count += len(plays) > count_planned_plays(hand)
    assert suboptimal_count < len(hands) // 30
