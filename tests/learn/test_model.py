import numpy as np
import pytest

torch = pytest.importorskip("torch")

from paizhuo import agents, games  # noqa: E402
from paizhuo.agents.checkpoint import Checkpoint, load_checkpoint  # noqa: E402
from paizhuo.agents.net import NumpyPrimitives  # noqa: E402
from paizhuo.agents.network import Network, Shape  # noqa: E402
from paizhuo.envs import BatchedEnv  # noqa: E402
from paizhuo.learn import RECIPES  # noqa: E402
from paizhuo.learn.model import create_frozen_network, create_tensors, grow_network  # noqa: E402
from paizhuo.learn.optimizer import Optimizer  # noqa: E402
from paizhuo.learn.policy import sample_moves, select_best_moves  # noqa: E402


def compute_outputs(network, game, convert=lambda array: array):
    """Return the move logits, win terms and values of a few first leads."""
    batch = BatchedEnv(game, 8, hidden=True, features=2).reset()
    observations, candidates, everything = (
        convert(rows.astype(np.float32))
        for rows in (batch.observations, batch.candidates, np.hstack([batch.observations, batch.hidden]))
    )
    encodings = network.encode_observations(observations)
    logits = network.compute_move_logits(encodings, candidates, convert(np.arange(8).repeat(np.diff(batch.offsets))))
    outputs = logits, network.compute_win_terms(encodings), network.compute_values(everything)
    return np.concatenate([np.asarray(output).ravel() for output in outputs])


@pytest.mark.parametrize("game", games.GAME_NAMES)
def test_numpy_and_pytorch_compute_equal_outputs(game):
    shape, tensors, _ = load_checkpoint(agents.get_weights_path(game), game)
    actual = compute_outputs(create_frozen_network(shape, tensors, "cpu", torch.float32), game, torch.from_numpy)
    assert actual == pytest.approx(compute_outputs(Network(shape, tensors, NumpyPrimitives()), game), abs=1e-3)


@pytest.mark.parametrize(
    ("is_gated", "expected_shape"),
    [(True, Shape(48, 3, 24, 32, 2, True, True)), (False, Shape(32, 1, 16, 32, 1, False, True))],
)
def test_growth_preserves_outputs(is_gated, expected_shape):
    shape = Shape(32, 1, 16, 32, 1, is_gated)
    tensors = {name: value + np.float32(0.01) for name, value in create_tensors("guandan", shape, 1).items()}
    grown = grow_network("guandan", Checkpoint(shape, tensors, {}), Shape(48, 3, 24, 16, 2, True, True), 2)
    assert grown[0] == expected_shape
    expected = compute_outputs(Network(shape, tensors, NumpyPrimitives()), "guandan")
    assert compute_outputs(Network(*grown, NumpyPrimitives()), "guandan") == pytest.approx(expected, abs=1e-4)


def test_optimizer_matches_pytorch_muon_and_adam():
    recipe, generator = RECIPES["doudizhu"], torch.Generator().manual_seed(0)
    sizes = {"a.weight": (8, 16), "b.weight": (24, 8), "c.weight": (8, 16), "a.bias": (8,), "critic.out.weight": (6, 8)}
    initial = {name: torch.randn(size, generator=generator) for name, size in sizes.items()}
    optimizer = Optimizer(initial, recipe, torch.float32)
    expected = [value.clone() for value in initial.values()]
    muon_options = {"momentum": 0.9, "ns_steps": 4, "adjust_lr_fn": "match_rms_adamw"}
    references = (
        torch.optim.Muon(expected[:3], recipe.muon_rate / 2, recipe.weight_decay, **muon_options),
        torch.optim.Adam(expected[3:], recipe.adam_rate / 2, (0.9, 0.99)),
    )
    for _ in range(3):
        for value in expected:
            value.grad = torch.randn(value.shape, generator=generator)
        pairs = zip(optimizer.working_weights.values(), expected, strict=True)
        optimizer.apply_gradients(sum((weight * value.grad).sum() for weight, value in pairs), 0.5)
        for reference in references:
            reference.step()
    for (name, actual), value in zip(optimizer.working_weights.items(), expected, strict=True):
        assert (actual - value).norm() < 0.05 * (value - initial[name]).norm(), name


def test_moves_are_sampled_by_probability_within_their_decision():
    probabilities, repeat_count = torch.tensor([0.1, 0.0, 0.9, 1.0, 0.5, 0.5]), 4000
    offsets = torch.tensor([0] + [3, 1, 2] * repeat_count).cumsum(0)
    rows = sample_moves(probabilities.log().repeat(repeat_count), offsets, torch.Generator().manual_seed(0))
    assert ((offsets[:-1] <= rows) & (rows < offsets[1:])).all()
    assert ((rows % 6).bincount() / repeat_count).tolist() == pytest.approx(probabilities.tolist(), abs=0.025)
    assert select_best_moves(probabilities.log(), torch.tensor([0, 0, 0, 1, 2, 2]), 3).tolist() == [2, 3, 4]
