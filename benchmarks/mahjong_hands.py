"""Seeded Mahjong hands of several kinds, as uint8 [N, 34], for the benchmarks and the tests."""

import numpy as np
from numpy.typing import NDArray

KINDS = ("random", "one suit", "rich in fours", "orphans", "pairs")
_ORPHANS = [0, 8, 9, 17, 18, 26, *range(27, 34)]


def deal_hands(kind: str, hand_count: int, size: int, seed: int) -> NDArray[np.uint8]:
    """Return `hand_count` hands of `size` tiles, drawn from the whole wall or from the subset that `kind` selects."""
    rng = np.random.default_rng([seed, KINDS.index(kind), size])

    def shuffle_per_hand(tiles: object) -> NDArray[np.uint8]:
        return rng.permuted(np.tile(np.array(tiles, np.uint8), (hand_count, 1)), axis=1)

    if kind == "random":
        wall = np.arange(34)
    elif kind == "one suit":
        wall = np.arange(9) + 9 * rng.integers(3, size=(hand_count, 1))
    elif kind == "orphans":
        wall = np.array([*_ORPHANS, 1, 13])
    elif kind == "pairs":
        wall = shuffle_per_hand(range(34))[:, :8]
    else:  # five tile types, arbitrary or from eight consecutive ones, so most hands have four copies of one
        adjacent_tiles = shuffle_per_hand(range(8))[:, :5] + rng.integers(27, size=(hand_count, 1))
        wall = np.where(rng.random((hand_count, 1)) < 0.5, adjacent_tiles, shuffle_per_hand(range(34))[:, :5])
    wall = np.broadcast_to(wall, (hand_count, wall.shape[-1]))
    tiles = np.take_along_axis(wall, shuffle_per_hand(np.repeat(np.arange(wall.shape[1]), 4))[:, :size], axis=1)
    counts = np.zeros((hand_count, 34), np.uint8)
    for column in tiles.T:
        counts[np.arange(hand_count), column] += 1
    return counts
