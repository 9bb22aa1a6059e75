import random
from itertools import combinations_with_replacement

import numpy as np
import pytest

from benchmarks.mahjong_hands import KINDS, deal_hands
from paizhuo import PaizhuoError, mahjong
from tests.mahjong import oracle
from tests.mahjong.oracle import add_to_count, parse_counts


@pytest.mark.parametrize(
    ("hand", "shanten"),
    [
        ("123456789m1111p", 1),
        ("245568m245568p77s", 2),
        ("19m19p19s12345z", 6),
        ("19m19p19s12345z [234m]", 6),
        ("1123405556789m", 0),
        ("1111222233334z", 3),
        ("123456789m1p [111p]", 1),
        ("123456m11z13p [2222p]", 1),
        ("123456m11z13p [222p]", 0),
        ("1z", 0),
        ("11z [1111m] [2222m] [3333m] [4444m]", -1),
    ],
)
def test_hard_cases(hand, shanten):
    assert mahjong.shanten(hand) == shanten
    assert bool(mahjong.patterns(hand)) == (shanten <= 0)


@pytest.mark.parametrize(
    ("hand", "waits"),
    [
        ("1113456666788s", "2s 5s 7s 8s"),
        ("1112345678999p", "1p 2p 3p 4p 5p 6p 7p 8p 9p"),
        ("19m19p19s1234566z", "7z"),
        ("123456789m1111p", ""),
        ("123m11z23p [1111p] [777z]", "4p"),
    ],
)
def test_waits(hand, waits):
    assert mahjong.waits(hand) == waits.split()


def test_four_as_two_pairs_is_opt_in():
    assert mahjong.patterns("1111m5599p11223z") == []
    assert mahjong.waits("1111m5599p11223z", four_as_two_pairs=True) == ["3z"]
    assert mahjong.waits("111m5599p113377z", four_as_two_pairs=True) == ["1m"]


def test_shanten_for_one_pattern():
    assert mahjong.shanten("19m19p19s1234567z", pattern="seven_pairs") == 6
    with pytest.raises(PaizhuoError, match="expected one of: Standard"):
        mahjong.shanten("1122m", pattern="Seven Pairs")


@pytest.mark.parametrize("name", ["normal", "hon", "tin", "koku"])
def test_published_problem_sets(shared, name):
    table = np.loadtxt(shared / "mahjong" / f"p_{name}_10000.txt", int)
    hands = np.eye(34, dtype=np.uint8)[table[:, :14]].sum(axis=1)
    assert mahjong.shanten_batch(hands).tolist() == table[:, 14:].min(axis=1).tolist()
    for hand, expected in zip(hands.tolist(), table[:, 14:].tolist()):
        assert [mahjong.shanten(hand, pattern=p) for p in ("Standard", "Thirteen Orphans", "Seven Pairs")] == expected
        assert mahjong.shanten(hand) == min(expected)


def test_fifth_copy_is_not_a_wait(shared):
    cases = [line.split() for line in (shared / "mahjong" / "fifth_tile_one_suit.txt").read_text().splitlines()]
    assert len(cases) == 676
    for hand, shanten in cases:
        assert (mahjong.shanten(hand), mahjong.waits(hand), mahjong.patterns(hand)) == (int(shanten), [], [])
    assert mahjong.shanten_batch([parse_counts(hand) for hand, _ in cases]).tolist() == [int(s) for _, s in cases]


@pytest.mark.parametrize(("size", "total", "winning"), [(13, 93_600, 40_196), (14, 118_800, 13_277)])
def test_every_hand_of_one_suit(size, total, winning):
    suits = np.indices([5] * 9, np.uint8).reshape(9, -1).T
    hands = np.pad(suits[suits.sum(axis=1) == size], [(0, 0), (9, 16)])
    assert (len(hands), mahjong.win_batch(hands).sum()) == (total, winning)


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("option", [False, True])
def test_shanten_and_useful_tiles_match_oracle(kind, option):
    for hand in [*deal_hands(kind, 8, 13, seed=1).tolist(), *deal_hands(kind, 2, 7, seed=1).tolist()]:
        analysis = mahjong.analyze(hand, four_as_two_pairs=option)
        assert analysis["shanten_by_pattern"] == oracle.compute_shanten_by_pattern(hand, four_as_two_pairs=option)
        assert [draw["tile"] for draw in analysis["useful"]] == oracle.find_useful_tiles(hand, four_as_two_pairs=option)


def test_melded_copies_are_not_drawable():
    rng = random.Random(1)
    limited = 0
    for _ in range(120):
        suit = rng.choice(oracle.SUITS)
        groups = [*oracle.list_sets(suit), *((tile,) * 4 for tile in suit)]
        melds = [np.bincount(meld, minlength=34) for meld in rng.sample(groups, rng.randint(1, 4))]
        melded = sum(melds).tolist()
        if max(melded) > 4:
            continue
        wall = [tile for tile in suit for _ in range(4 - melded[tile])]
        hand = np.bincount(rng.sample(wall, 13 - 3 * len(melds)), minlength=34).tolist()
        analysis = mahjong.analyze(hand, melds)
        assert analysis["shanten_by_pattern"] == oracle.compute_shanten_by_pattern(hand, melded)
        assert [draw["tile"] for draw in analysis["useful"]] == oracle.find_useful_tiles(hand, melded)
        limited += analysis["shanten"] != mahjong.shanten(hand)
    assert limited


def test_every_decomposition_is_listed_once():
    assert len(mahjong.analyze("11122233344s222z")["decompositions"]) == 3
    choices = list(combinations_with_replacement(oracle.list_sets(range(9)), 4))
    hands = [np.bincount(sum(sets, (3, 3)), minlength=34).tolist() for sets in random.Random(2).sample(choices, 60)]
    for hand in (hand for hand in hands if max(hand) <= 4):
        wait = next(wait for wait in mahjong.analyze(add_to_count(hand, 3, -1))["waits"] if wait["tile"] == 3)
        actual = [
            list(map(tuple, decomposition["groups"]))
            for decomposition in wait["decompositions"]
            if decomposition["pattern"] == "Standard"
        ]
        assert sorted(actual) == oracle.list_standard_decompositions(hand)
