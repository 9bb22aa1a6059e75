import random
import statistics

import pytest

from paizhuo.core.statistics import ClusteredMean


def create_mean(groups):
    mean = ClusteredMean()
    for group in groups:
        mean.add_group(group)
    return mean


@pytest.mark.parametrize(("count", "t"), [(2, 12.706), (3, 4.303), (5, 2.776), (11, 2.228), (101, 1.984)])
def test_mean_interval_matches_students_t(count, t):
    rng = random.Random(count)
    pairs = [[rng.randint(-8, 8), rng.randint(-8, 8)] for _ in range(count)]
    means = [sum(sample_pair) / 2 for sample_pair in pairs]
    low, high = create_mean(pairs).compute_mean_interval()
    assert (low + high) / 2 == pytest.approx(statistics.mean(means))
    assert (high - low) / 2 == pytest.approx(t * statistics.stdev(means) / count**0.5, rel=0.01)


def test_all_wins_give_nonzero_interval_width():
    assert create_mean([[1, 1]] * 10).compute_rate_interval() == pytest.approx(
        [0.7225, 1], abs=1e-4
    )  # Wilson's, for 10 of 10
    assert create_mean([[1, 0]]).compute_mean_interval() is None


@pytest.mark.parametrize(
    ("deals", "tie_probability", "win_probability"), [(200, 0.8, 0.6), (30, 0.5, 0.5), (30, 0.0, 0.9)]
)
def test_rate_interval_coverage(deals, tie_probability, win_probability):
    rng = random.Random(1)
    true_rate = tie_probability / 2 + (1 - tie_probability) * win_probability

    def sample_pair():
        return (
            [1, 0]
            if rng.random() < tie_probability
            else [rng.random() < win_probability, rng.random() < win_probability]
        )

    intervals = [create_mean(sample_pair() for _ in range(deals)).compute_rate_interval() for _ in range(600)]
    assert 0.925 < statistics.mean(low <= true_rate <= high for low, high in intervals) < 0.985
