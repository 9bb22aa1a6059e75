"""Means of clustered samples, with 95% confidence intervals."""

from __future__ import annotations

import math
from typing import Sequence

_NORMAL_QUANTILE = 1.959964  # at 97.5%


class ClusteredMean:
    """A mean with a cluster-robust variance: values come in groups, and only the groups are independent."""

    def __init__(self) -> None:
        self.group_count = self.count = 0
        self._total = self._totals_squared = self._products = self._counts_squared = 0.0

    def add_group(self, values: Sequence[float]) -> None:
        self.add_total(sum(values), len(values))

    def add_total(self, total: float, count: int) -> None:
        """Add a group of `count` values whose sum is `total`."""
        self.group_count += 1
        self.count += count
        self._total += total
        self._totals_squared += total * total
        self._products += total * count
        self._counts_squared += count * count

    @property
    def value(self) -> float:
        return self._total / self.count

    def compute_mean_interval(self) -> list[float] | None:
        """Return the Student's t interval, or None for fewer than two groups."""
        if self.group_count < 2:
            return None
        margin = _approximate_t_quantile(self.group_count - 1) * math.sqrt(self._compute_variance())
        return [self.value - margin, self.value + margin]

    def compute_rate_interval(self) -> list[float]:
        """Return the Wilson score interval (Wilson, 1927) at the effective sample size of the clustered data."""
        rate, variance = self.value, self._compute_variance() if self.group_count > 1 else 0.0
        if variance < 1e-15:  # identical groups have zero sample variance, so count each as one sample
            weight = _NORMAL_QUANTILE**2 / self.group_count
        else:
            weight = _approximate_t_quantile(self.group_count - 1) ** 2 * variance / (rate * (1 - rate))
        margin = math.sqrt(weight * rate * (1 - rate) + weight**2 / 4)
        return [min(1.0, max(0.0, (rate + weight / 2 + sign * margin) / (1 + weight))) for sign in (-1, 1)]

    def _compute_variance(self) -> float:
        mean = self.value
        residuals = self._totals_squared - 2 * mean * self._products + mean * mean * self._counts_squared
        return max(0.0, residuals) * self.group_count / (self.group_count - 1) / self.count**2


def _approximate_t_quantile(degrees_of_freedom: int) -> float:
    """Return the 97.5% quantile of Student's t: exact for 1 or 2 degrees of freedom, else a series within 1%."""
    if degrees_of_freedom < 3:
        return (12.706, 4.303)[degrees_of_freedom - 1]
    return (
        _NORMAL_QUANTILE + 2.3723 / degrees_of_freedom + 2.8225 / degrees_of_freedom**2 + 2.5558 / degrees_of_freedom**3
    )
