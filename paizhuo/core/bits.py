"""Bit operations, which the backends compile to single instructions. Plain Python calls the methods of `int`."""

from __future__ import annotations

from typing import Callable

from paizhuo.core.kernel import kernel

bit_count: Callable[[int], int] = getattr(int, "bit_count", lambda mask: bin(mask).count("1"))  # new in Python 3.10
"""The number of set bits of a non-negative mask."""

bit_length: Callable[[int], int] = int.bit_length
"""The index of the highest set bit of a non-negative mask, plus one."""


def lowest_bit_index(mask: int) -> int:
    """Return the index of the lowest set bit of a positive mask."""
    return (mask & -mask).bit_length() - 1


@kernel
def highest_bit_index(mask: int) -> int:
    """Return the index of the highest set bit of a positive mask."""
    return bit_length(mask) - 1
