"""Wild tiles and knitted hands, against brute force."""

import random
from collections import Counter
from itertools import chain, combinations, combinations_with_replacement, permutations

import numpy as np
import pytest

from paizhuo import PaizhuoError, mahjong
from tests.mahjong import oracle
from tests.mahjong.winning_hands import generate_case

KNITTED = [
    [9 * suit + start + step for suit, start in enumerate(order) for step in (0, 3, 6)]
    for order in permutations(range(3))
]


def count_tiles(tiles):
    return np.bincount(tiles, minlength=34).tolist()


def perturb_hand(rng, tiles, change_count, replacements):
    while True:
        hand = rng.sample(tiles, len(tiles) - change_count) + rng.choices(replacements, k=change_count)
        if max(Counter(hand).values()) <= 4:
            return hand


def substitute_wilds(counts, wild):
    """Return every hand that the wilds of `counts` can make."""
    naturals = oracle.add_to_count(counts, wild, -counts[wild])
    choices = np.array(list(combinations_with_replacement(range(34), counts[wild])), int)
    hands = naturals + np.eye(34, dtype=int)[choices].sum(axis=1)
    return hands[hands.max(axis=1) <= 4]


@pytest.mark.parametrize("four_as_two_pairs", [False, True])
def test_wild_shanten_and_useful_tiles_equal_brute_force(four_as_two_pairs):
    rng, options, wild_counts = random.Random(1), {"four_as_two_pairs": four_as_two_pairs}, Counter()

    def find_shanten(counts, wild):
        return mahjong.shanten_batch(substitute_wilds(counts, wild), **options).min()

    for _ in range(70):
        tiles, wild = generate_case(rng, "mcr").tiles, rng.randrange(34)
        hand = perturb_hand(rng, tiles, rng.randint(0, min(5, len(tiles))), [wild] * 80 + list(range(34)))
        counts, short_counts = count_tiles(hand), count_tiles(hand[1:])
        wild_counts[counts[wild]] += 1
        assert mahjong.shanten(counts, wild=wild, **options) == find_shanten(counts, wild), (hand, wild)
        if short_counts[wild] > 2:
            continue
        analysis, shanten = mahjong.analyze(short_counts, wild=wild, **options), find_shanten(short_counts, wild)
        draws = [tile for tile in range(34) if short_counts[tile] < 4]
        useful = [tile for tile in draws if find_shanten(oracle.add_to_count(short_counts, tile, 1), wild) < shanten]
        assert (analysis["shanten"], [draw["index"] for draw in analysis["useful"]]) == (shanten, useful), (hand, wild)
        for wait in analysis["waits"]:
            for reading in wait["decompositions"]:
                tiles = [tile for tile in [*hand[1:], wait["index"]] if tile != wild] + reading["wilds_as"]
                assert sorted(chain(*reading["groups"])) == sorted(tiles)
            assert wait["decompositions"]
    assert set(wild_counts) == {0, 1, 2, 3, 4}


def compute_mcr_shanten(counts):
    costs = [cost + 1 for cost in oracle.compute_shanten_by_pattern(counts, four_as_two_pairs=True).values()]
    for knitted in KNITTED:
        if sum(counts) > 12:
            held = [counts[tile] > 0 for tile in knitted + list(range(27, 34))]
            costs += [14 - sum(chosen) for chosen in combinations(held, 14)]
        if sum(counts) > 9:
            targets = KNITTED_RESTS[sum(counts) > 12] + count_tiles(knitted)
            costs.append(np.maximum(targets[targets.max(axis=1) <= 4] - counts, 0).sum(axis=1).min())
    return min(costs) - 1


SETS = [group for suit in oracle.SUITS for group in oracle.list_sets(suit)]
KNITTED_RESTS = [
    np.array([count_tiles([pair, pair, *group]) for pair in range(34) for group in groups]) for groups in ([()], SETS)
]


def test_knitted_shanten_and_useful_tiles_equal_brute_force():
    rng, patterns = random.Random(2), set()
    for _ in range(24):
        knitted = rng.choice(KNITTED)
        rests = (
            [rng.choice(knitted)] * 2,
            [rng.randrange(34)] * 2 + list(rng.choice(SETS)),
            rng.sample(range(27, 34), 5),
        )
        hand = perturb_hand(rng, knitted + rng.choice(rests), rng.randint(1, 3), knitted + list(range(34)))[:-1]
        counts, analysis = (
            count_tiles(hand),
            mahjong.analyze(count_tiles(hand), rules="mcr") if len(hand) > 12 else None,
        )
        shanten = compute_mcr_shanten(counts)
        assert mahjong.shanten(counts, rules="mcr") == shanten, hand
        if analysis:
            draws = [tile for tile in range(34) if counts[tile] < 4]
            useful = [tile for tile in draws if compute_mcr_shanten(oracle.add_to_count(counts, tile, 1)) < shanten]
            assert [draw["index"] for draw in analysis["useful"]] == useful, hand
            patterns.update(analysis["patterns"])
    assert patterns == {"Knitted Straight", "Honors and Knitted Tiles"}


def test_mcr_wins_are_complete_in_the_analysis():
    rng = random.Random(3)
    for case in (generate_case(rng, "mcr") for _ in range(400)):
        assert mahjong.score(case.format_text(), case.win, "mcr").pattern in mahjong.patterns(
            case.format_text(), rules="mcr"
        )


def test_wild_waits_and_contradictions():
    assert mahjong.waits("123m456p789s13s11z", wild="白") == ["2s", "5z"]
    assert len(mahjong.waits("123m456p789s111z5z", wild="5z")) == 33  # no wild stands for a fifth 1z
    for options in ({"wild": "55z"}, {"wild": "5z", "rules": "mcr"}, {"rules": "riichi", "four_as_two_pairs": True}):
        with pytest.raises(PaizhuoError):
            mahjong.shanten("123m456p789s111z5z", **options)
