"""Bradley-Terry ratings on the Elo scale, with bootstrap intervals over deals."""

import math

import numpy as np
from numpy.typing import NDArray

FloatArray = NDArray[np.float64]

MEAN_RATING = 1500
BOOTSTRAP_COUNT = 1000
_POINTS_PER_LOGIT = 400 / math.log(10)
_PRIOR_WINS = 0.5  # added to both sides of each pairing, so that a perfect score has a finite rating
_MAX_ITERATIONS, _TOLERANCE = 100, 1e-9


def fit_ratings(wins: FloatArray) -> FloatArray:
    """Return the maximum-likelihood ratings, by Newton's method. `wins[i, j]` counts the wins of i against j."""
    player_count = len(wins)
    wins = wins + _PRIOR_WINS * (1 - np.eye(player_count))
    game_counts, strengths = wins + wins.T, np.zeros(player_count)
    for _ in range(_MAX_ITERATIONS):
        probabilities = 1 / (1 + np.exp(strengths - strengths[:, None]))
        weights = game_counts * probabilities * (1 - probabilities)
        # The added constant fixes the mean, which the likelihood leaves free.
        step = np.linalg.solve(np.diag(weights.sum(1)) - weights + 1, (wins - game_counts * probabilities).sum(1))
        strengths += step / max(1, abs(step).max())
        if abs(step).max() < _TOLERANCE:
            break
    return MEAN_RATING + _POINTS_PER_LOGIT * strengths


def estimate_ratings(
    deal_wins: FloatArray, games_per_deal: int, player_count: int, seed: int
) -> tuple[FloatArray, FloatArray]:
    """Return each player's rating, and its 95% interval.

    `deal_wins[pairing, deal]` counts the first player's wins, with pairings in the order of `itertools.combinations`.
    All pairings share their deals, so a deal is resampled with all of its games.
    """
    deal_count, pairs = deal_wins.shape[1], np.triu_indices(player_count, 1)
    outcomes, frequencies = np.unique(deal_wins, axis=1, return_counts=True)

    def fit_sample(sample_frequencies: NDArray[np.int64]) -> FloatArray:
        wins = np.zeros((player_count, player_count))
        wins[pairs] = outcomes @ sample_frequencies
        wins[pairs[::-1]] = deal_count * games_per_deal - wins[pairs]
        return fit_ratings(wins)

    rng = np.random.default_rng(seed)
    samples = [fit_sample(rng.multinomial(deal_count, frequencies / deal_count)) for _ in range(BOOTSTRAP_COUNT)]
    return fit_sample(frequencies), np.quantile(samples, [0.025, 0.975], axis=0).T
