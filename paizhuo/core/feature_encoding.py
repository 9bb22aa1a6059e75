"""Kernels that write features into a zeroed row at `offset`. Each returns the offset after the written field."""

from __future__ import annotations

from paizhuo.core.bits import lowest_bit_index
from paizhuo.core.kernel import IntBuffer, kernel


@kernel
def write_value(row: IntBuffer, offset: int, value: int) -> int:
    row[offset] = value
    return offset + 1


@kernel
def write_one_hot(row: IntBuffer, offset: int, value: int, size: int) -> int:
    """Set element `value` of a field of `size` elements; set nothing if `value` is out of range."""
    if 0 <= value < size:
        row[offset + value] = 1
    return offset + size


@kernel
def write_thermometer_code(row: IntBuffer, offset: int, value: int, size: int) -> int:
    """Set the first `value` elements of a field of `size` elements."""
    for index in range(size):
        row[offset + index] = index < value
    return offset + size


@kernel
def write_mask(row: IntBuffer, offset: int, mask: int, size: int) -> int:
    """Set the elements of a field of `size` elements whose indices are the set bits of `mask`."""
    while mask:
        row[offset + lowest_bit_index(mask)] = 1
        mask &= mask - 1
    return offset + size
