"""Integer sort keys for heuristic values."""

from __future__ import annotations

from paizhuo.core.kernel import kernel

INDEX_BITS = 10  # of a move's index among the legal moves
_TIE_BREAK_BITS = 26
_OFFSET, _RESOLUTION = 256.0, 1e8


@kernel
def encode_sort_key(value: float, tie_break: int) -> int:
    """Return a key that orders by `value`, from -256 to 256, and then by lowest `tie_break`, below 2**26.

    `value` is rounded to 1e-8, so that the order of a floating-point sum does not decide a tie.
    """
    return (int((value + _OFFSET) * _RESOLUTION + 0.5) << _TIE_BREAK_BITS) - tie_break
