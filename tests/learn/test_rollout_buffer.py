import pytest

torch = pytest.importorskip("torch")

from paizhuo.learn.rollout_buffer import Decisions, RolloutBuffer, sample_by_priority  # noqa: E402


@pytest.fixture
def generator():
    return torch.Generator().manual_seed(0)


def create_step(labels, counts, choices=None, value=0.0):
    """Return two-seat decisions whose candidate rows are filled with their decision's label."""
    labels, counts = torch.tensor(labels, dtype=torch.uint8), torch.tensor(counts)
    return Decisions._make([labels] * len(Decisions._fields))._replace(
        candidates=labels.repeat_interleave(counts)[:, None].repeat(1, 8),
        counts=counts,
        choices=torch.tensor(choices or [0] * len(counts)),
        values=torch.full((len(counts), 2, 2), value),
    )


def test_weighted_minibatches_estimate_mean_of_all_rows(generator):
    priorities = torch.empty(400).exponential_(generator=generator) ** 3 * (torch.arange(400) >= 100)
    values = priorities + (priorities == 0)  # rows without priority count too
    indices, weights = map(torch.cat, zip(*(sample_by_priority(priorities, 2, 50, generator) for _ in range(2000))))
    assert float((values[indices] * weights).mean()) == pytest.approx(float(values.mean()), rel=0.02)
    assert float(weights.mean()) == pytest.approx(1, rel=0.02)


def test_sample_includes_every_high_priority_row_and_few_duplicates(generator):
    priorities = torch.zeros(1000)
    priorities[::100] = 1
    sampled = set(sample_by_priority(priorities, 3, 100, generator)[0].flatten().tolist())
    assert set(range(0, 1000, 100)) <= sampled
    assert len(sampled) >= 295


def test_zero_priorities_are_sampled_uniformly(generator):
    (indices,), (weights,) = sample_by_priority(torch.zeros(8), 1, 8, generator)
    assert sorted(indices.tolist()) == list(range(8))
    assert weights.tolist() == pytest.approx([1] * 8)


def test_gathered_decisions_keep_their_candidates():
    steps = [create_step([10, 11], [2, 1], [1, 0]), create_step([12, 13], [3, 2], [2, 0])]
    buffer = RolloutBuffer(steps, [torch.zeros(2, 2, dtype=torch.int64)] * 2, torch.zeros(2, 2, 2), 0.9)
    candidates, owners, chosen_rows = buffer.gather_moves(torch.tensor([2, 0, 2, 1]), 9)
    assert candidates[:, 0].tolist() == [12, 12, 12, 10, 10, 12, 12, 12, 11]
    assert owners.tolist() == [0, 0, 0, 1, 1, 2, 2, 2, 3]
    assert chosen_rows.tolist() == [2, 4, 7, 8]


def test_advantages_discount_by_trace_and_stop_at_game_end():
    steps = [create_step([0], [1], value=value) for value in (0.1, 0.3, -0.2)]
    scores = [torch.tensor([each]) for each in ([0, 0], [2, -2], [0, 0])]
    advantages = RolloutBuffer(steps, scores, torch.full((1, 2, 2), 0.5), 0.5).advantages
    assert advantages[:, 0, 0].tolist() == pytest.approx([0.2 + 0.5 * 0.7, 1 - 0.3, 0.5 + 0.2])
    assert advantages[1, 1].tolist() == pytest.approx([-1 - 0.3, -0.5 - 0.3])
