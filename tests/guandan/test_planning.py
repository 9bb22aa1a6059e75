import random
from collections import Counter
from functools import cache

import pytest

from paizhuo import PaizhuoError, guandan
from paizhuo.guandan import notation, planning
from paizhuo.guandan.arrangement import arrange
from tests.guandan import oracle


def count_planned_plays(cards, level):
    scratch = [0] * planning.SCRATCH_SIZE
    plan, _ = planning.find_best_plan(
        *notation.pack_cards(cards), notation.parse_level(level), planning.EXACT_EFFORT, scratch
    )
    return planning.count_plays_and_bombs(plan)


def find_best_partition(hand, level):
    """Search all partitions into plays, minimizing plays minus bombs and then maximizing bombs."""
    plays = [
        (Counter(cards), readings)
        for cards in oracle.enumerate_subsets(hand)
        if (readings := oracle.find_readings(cards, level))
    ]

    @cache
    def search_partitions(cards):
        options = []
        for play_counts, readings in plays:
            if cards and cards[0] in play_counts and play_counts <= Counter(cards):
                net_cost, negated_bomb_count = search_partitions(
                    tuple(sorted((Counter(cards) - play_counts).elements()))
                )
                options.append(
                    (net_cost - 1, negated_bomb_count - 1)
                    if any(map(oracle.get_bomb_strength, readings))
                    else (net_cost + 1, negated_bomb_count)
                )
        return min(options, default=(0, 0))

    net_cost, negated_bomb_count = search_partitions(tuple(sorted(hand)))
    return net_cost - negated_bomb_count, -negated_bomb_count


@pytest.mark.parametrize("wilds", [0, 1, 2])
def test_plan_matches_exhaustive_search(wilds):
    rng = random.Random(wilds)
    for _ in range(100):
        level = rng.choice(oracle.FACES)
        hand = oracle.sample_small_hand(rng, level, wilds, rng.randint(2, 10))
        if max(Counter(map(oracle.get_face, hand)).values()) + wilds < 8:  # a plan has at most one bomb per rank
            assert count_planned_plays(hand, level) == find_best_partition(hand, level), (hand, level)


def test_arrangement_realizes_plan_with_legal_plays():
    for number in range(20):
        game = guandan.Game(6, "random_level", number=number)
        for hand in game.hands:
            groups = arrange(hand, game.level)
            assert sorted(card for group in groups for card in group) == sorted(hand)
            bombs = sum(
                max(map(oracle.get_bomb_strength, oracle.find_readings(group, game.level))) > 0 for group in groups
            )
            assert (len(groups) - bombs, bombs) == count_planned_plays(hand, game.level), groups


def test_plan_after_move_matches_plan_of_remaining_hand():
    game, scratch = guandan.Game(8, "random_level"), [0] * planning.SCRATCH_SIZE
    for _ in range(12):
        seat = game.current_player
        for turn in game.legal_turns()[::5]:
            remaining_cards = Counter(game.hand(seat)) - Counter(turn.cards)
            plan, _ = planning.find_best_plan_after(list(game.state), turn.move.code, planning.EXACT_EFFORT, scratch)
            assert planning.count_plays_and_bombs(plan) == count_planned_plays(remaining_cards.elements(), game.level)
        game.play(game.legal_moves()[0])


def test_shared_scratch_buffer_preserves_plans():
    shared_scratch = [0] * planning.SCRATCH_SIZE
    for hand in ("♠3 ♠4 ♠5 ♠6 ♣3 ♣4 ♦5 ♦6 ♦7 ♥7 ♠8 W W", "33333333 445567 W W", "AA2233 444555 W B B"):
        cards = [card for play in arrange(hand, "K") for card in play]
        game = guandan.Game.from_deal(oracle.build_deal(" ".join(cards)), level="K")
        for turn in game.legal_turns()[::9]:
            remaining_cards = notation.pack_cards((Counter(game.hand(0)) - Counter(turn.cards)).elements())
            expected = planning.find_best_plan(
                *remaining_cards, notation.parse_level("K"), planning.EXACT_EFFORT, [0] * planning.SCRATCH_SIZE
            )
            assert (
                planning.find_best_plan_after(list(game.state), turn.move.code, planning.EXACT_EFFORT, shared_scratch)
                == expected
            )


def test_arrange_boundary_cases():
    assert arrange("") == []
    assert arrange("♠3 ♠3 ♣3 ♠4 ♣4 ♠A ♣A", level="K") == [("♣A", "♠A"), ("♣3", "♠3", "♠3", "♣4", "♠4")]
    with pytest.raises(PaizhuoError, match="the maximum is 28"):
        arrange(oracle.DECKS)
