"""NumPy operations on ragged logits: state i owns `logits[offsets[i]:offsets[i + 1]]`, which is not empty."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import NDArray

from paizhuo.batch.operations import Int64Array

FloatArray = NDArray[np.floating[Any]]


def log_softmax(logits: FloatArray, offsets: Int64Array) -> FloatArray:
    """Return each move's log-probability."""
    starts, counts = offsets[:-1], offsets[1:] - offsets[:-1]
    shifted = logits - np.maximum.reduceat(logits, starts).repeat(counts)
    log_probabilities: FloatArray = shifted - np.log(np.add.reduceat(np.exp(shifted), starts)).repeat(counts)
    return log_probabilities


def select_best_rows(logits: FloatArray, offsets: Int64Array) -> Int64Array:
    """Return the row of each state's first highest logit."""
    starts = offsets[:-1]
    maximum_rows = np.flatnonzero(logits == np.maximum.reduceat(logits, starts).repeat(offsets[1:] - starts))
    return maximum_rows[maximum_rows.searchsorted(starts)]


def rotate_seats(values: FloatArray, first_seats: Int64Array) -> FloatArray:
    """Rotate each of the [N, seats, estimates] `values` so that it starts at its entry of `first_seats`."""
    seat_count = values.shape[1]
    order = (first_seats[:, None] + np.arange(seat_count)) % seat_count
    return np.take_along_axis(values, order[:, :, None], axis=1)
