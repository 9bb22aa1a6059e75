"""Hypergeometric probabilities for the hidden hands."""

from __future__ import annotations

from paizhuo.core.kernel import FloatBuffer, kernel


@kernel
def write_tail_probabilities(
    out: FloatBuffer, offset: int, size: int, copy_count: int, draw_count: int, pool_size: int, known_count: int
) -> None:
    """Write P(a hand has at least k cards of a rank) to `out[offset + k]`, for k in `range(size)`.

    The hand has `known_count` cards of the rank, and `draw_count` cards from a pool of `pool_size` that holds
    `copy_count` of the rank. The integers stay below 82**8 < 2**53, so each quotient is correctly rounded.
    """
    total = 1
    for index in range(copy_count):
        total *= pool_size - index
    for count in range(size):
        out[offset + count] = 1.0 if count <= known_count else 0.0
    # `ways` counts the placements of the copies with exactly `drawn` of them in the hand.
    max_drawn = min(copy_count, draw_count)
    ways = 1
    for index in range(max_drawn):
        ways = ways * (copy_count - index) // (index + 1) * (draw_count - index)
    for index in range(copy_count - max_drawn):
        ways *= pool_size - draw_count - index
    tail = 0
    for drawn in range(max_drawn, 0, -1):
        tail += ways
        if known_count + drawn < size:
            out[offset + known_count + drawn] = tail / total
        free_count = max(0, pool_size - draw_count - copy_count + drawn)
        ways = ways * drawn // (copy_count - drawn + 1) // (draw_count - drawn + 1) * free_count
