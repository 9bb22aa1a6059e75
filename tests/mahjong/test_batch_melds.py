"""Batch results for hands with melds, against the brute-force oracle and the single-hand functions."""

import random

import numpy as np
import pytest

from paizhuo import NotationError, mahjong
from tests.mahjong import oracle
from tests.mahjong.oracle import parse_counts

CASE_COUNT = 150


def count_tiles(tiles):
    return np.bincount(np.array(tiles, int), minlength=34)


def generate_case(generator, extra_tile_count):
    """Concealed, melded and seen counts, and each meld's counts. The tile range is narrow, so that copies run out."""
    tile_range = generator.choice([range(5), range(9, 18), range(24, 31), range(27, 34)])
    choices = [[tile] * size for tile in tile_range for size in (3, 4)]
    choices += [[tile, tile + 1, tile + 2] for tile in tile_range[:-2] if tile < 27 and tile % 9 < 7]
    while True:
        melds = [count_tiles(meld) for meld in generator.choices(choices, k=generator.randrange(5))]
        melded = sum(melds, count_tiles([]))
        if melded.max() <= 4:
            break
    wall = [tile for tile in tile_range for _ in range(4 - melded[tile])]
    generator.shuffle(wall)
    size = 12 - 3 * len(melds) + extra_tile_count
    return count_tiles(wall[:size]), melded, count_tiles(wall[size : size + 2]), melds


def generate_cases(extra_tile_count):
    generator = random.Random(extra_tile_count)
    *arrays, melds = zip(*(generate_case(generator, extra_tile_count) for _ in range(CASE_COUNT)))
    return *map(np.array, arrays), melds


def list_tiles(mask):
    return np.flatnonzero(mahjong.tile_flags(mask)).tolist()


def summarize_analysis(analysis):
    return analysis["shanten"], [draw["index"] for draw in analysis["useful"]], analysis["useful_count"]


@pytest.mark.parametrize("extra_tile_count", [1, 2])
def test_shanten_and_win_match_oracle(extra_tile_count):
    hands, melded, _, _ = generate_cases(extra_tile_count)
    expected = np.array(
        [min(oracle.compute_shanten_by_pattern(*row).values()) for row in zip(hands.tolist(), melded.tolist())]
    )
    assert (mahjong.shanten_batch(hands, melded=melded) == expected).all()
    assert (mahjong.win_batch(hands, melded=melded) == (expected == 1 - extra_tile_count)).all()


def test_useful_matches_single_call():
    hands, melded, seen, melds = generate_cases(1)
    result = mahjong.useful_batch(hands, seen, melded=melded)
    assert (result.shanten != mahjong.shanten_batch(hands)).any()
    for row, hand in enumerate(hands):
        expected = summarize_analysis(mahjong.analyze(hand, melds[row], seen=seen[row]))
        assert (result.shanten[row], list_tiles(result.tiles[row]), result.live[row]) == expected


def test_discards_match_single_call():
    hands, melded, seen, melds = generate_cases(2)
    result = mahjong.discards_batch(hands, seen, melded=melded)
    assert (result.tiles != mahjong.discards_batch(hands).tiles).any()
    for row, hand in enumerate(hands):
        discards = mahjong.analyze(hand, melds[row], seen=seen[row])["discards"]
        for discard in discards:
            index = row, discard["index"]
            actual = result.shanten[index], list_tiles(result.tiles[index]), result.live[index]
            assert actual == summarize_analysis(discard)
        assert result.best[row] == min((item["shanten"], -item["useful_count"], item["index"]) for item in discards)[2]


@pytest.mark.parametrize(("batch", "suffix"), [(mahjong.useful_batch, ""), (mahjong.discards_batch, "7z")])
def test_melds_in_seen_are_exact_or_rejected(batch, suffix):
    hands = [parse_counts(f"123456789m1p{suffix}")]
    with pytest.raises(NotationError, match=r"row 0: .* `melded`"):
        batch(hands, parse_counts("111p"))
    assert batch(hands, parse_counts("111p"), melded=[0] * 34).shanten.min() == 0
    for actual, expected in zip(batch(hands, parse_counts("999s")), batch(hands, melded=parse_counts("999s"))):
        assert (actual == expected).all()


@pytest.mark.parametrize(
    ("melds", "code"),
    [
        ("1111p", "fifth_copy"),
        ("124s", "bad_meld"),
        ("123z", "bad_meld"),
        ("89p1s", "bad_meld"),
        ("1123s", "bad_meld"),
        ("111222s", "bad_meld"),
    ],
)
def test_invalid_melds_are_rejected(melds, code):
    for batch in (mahjong.shanten_batch, mahjong.useful_batch):
        with pytest.raises(NotationError, match="row 1: ") as error:
            batch([parse_counts("123456789m1p")] * 2, melded=[parse_counts("777z"), parse_counts(melds)])
        assert error.value.code == code
