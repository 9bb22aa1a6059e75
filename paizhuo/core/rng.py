"""A counter-based random number generator: each value is a pure function of a key and an index.

Game `i` of a run has the key `derive_key(seed, i)`, so it is the same on any thread or machine. The mixing function is
SplitMix64 (Steele, Lea and Flood, 2014), truncated to 62 bits so that no sum overflows an int64.
"""

from __future__ import annotations

import operator
import os

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.kernel import kernel

KEY_MASK = (1 << 62) - 1
_STRIDE = 0x278DDE6E5FD29F05  # 2**62 divided by the golden ratio, made odd
_FIRST_MULTIPLIER = 0x3F58476D1CE4E5B9
_SECOND_MULTIPLIER = 0x14D049BB133111EB


@kernel
def derive_key(key: int, index: int) -> int:
    """Return the 62-bit value at `index` in the stream of `key`. The result is itself a valid key."""
    mixed = (key + ((index + 1) * _STRIDE & KEY_MASK)) & KEY_MASK
    mixed = (mixed ^ mixed >> 29) * _FIRST_MULTIPLIER & KEY_MASK
    mixed = (mixed ^ mixed >> 26) * _SECOND_MULTIPLIER & KEY_MASK
    return mixed ^ mixed >> 30


@kernel
def random_below(key: int, index: int, bound: int) -> int:
    """Return the draw at `index` in the stream of `key`: uniform on `range(bound)`, for `bound` < 2**20."""
    return (derive_key(key, index) >> 20) * bound >> 42


@kernel
def update_hashes(first_hash: int, second_hash: int, value: int) -> tuple[int, int]:
    """Absorb the 62-bit `value` into two independent hashes. It is cheaper than `derive_key`, and mixes less."""
    first_hash = (first_hash ^ value) * _FIRST_MULTIPLIER + _STRIDE & KEY_MASK
    second_hash = (second_hash + value) * _SECOND_MULTIPLIER + _STRIDE & KEY_MASK
    return first_hash ^ first_hash >> 31, second_hash ^ second_hash >> 29


def generate_seed() -> int:
    """Return an unpredictable seed from the operating system."""
    return int.from_bytes(os.urandom(8), "little") & KEY_MASK


def derive_run_key(seed: int) -> int:
    """Return the key of the run with `seed`, which may be any int."""
    return _validate_key(seed, "seed")


def derive_game_key(seed: int, number: int) -> int:
    """Return the key of game `number` in the run with `seed`."""
    return derive_key(derive_run_key(seed), _validate_key(number, "game number"))


def _validate_key(value: int, name: str) -> int:
    try:
        return operator.index(value) & KEY_MASK
    except TypeError:
        raise PaizhuoError(f"the {name} must be a whole number, not {value!r}", "bad_seed") from None
