"""Random numbers and bit counts, plain and compiled."""

import random
from collections import Counter

import pytest

from paizhuo import PaizhuoError
from paizhuo.core.backends.cpu import compile_kernel
from paizhuo.core.bits import bit_count, highest_bit_index, lowest_bit_index
from paizhuo.core.rng import KEY_MASK, derive_game_key, derive_key, generate_seed, random_below


def test_adjacent_seeds_give_uncorrelated_keys():
    keys = [derive_game_key(seed, number) for seed in range(100) for number in range(100)]
    assert len(set(keys)) == len(keys)
    assert max(keys) <= KEY_MASK
    for bit in range(62):
        assert abs(sum(key >> bit & 1 for key in keys) - 5000) < 250  # five standard deviations


def test_successive_draws_are_uniform_and_independent():
    pairs = Counter((random_below(key, 0, 7), random_below(key, 1, 7)) for key in range(49 * 400))
    assert 20 < sum((pairs[a, b] - 400) ** 2 / 400 for a in range(7) for b in range(7)) < 90  # 48 degrees of freedom


def test_seed_must_be_an_integer():
    assert 0 <= derive_game_key(-1, 0) <= KEY_MASK and 0 <= derive_game_key(10**40, 0) <= KEY_MASK
    assert generate_seed() != generate_seed()
    for seed in ("7", 1.5, None):
        with pytest.raises(PaizhuoError, match="must be a whole number"):
            derive_game_key(seed, 0)


def test_compiled_rng_matches_plain_rng():
    rng = random.Random(1)
    for key in [0, KEY_MASK, *(rng.getrandbits(62) for _ in range(500))]:
        index = rng.choice((0, 53, rng.getrandbits(40)))
        assert compile_kernel(derive_key)(key, index) == derive_key(key, index)


def test_bit_operations():
    rng = random.Random(2)
    for _ in range(200):
        indexes = rng.sample(range(63), rng.randint(1, 63))
        mask = sum(1 << index for index in indexes)
        assert (bit_count(mask), lowest_bit_index(mask), highest_bit_index(mask)) == (
            len(indexes),
            min(indexes),
            max(indexes),
        )
