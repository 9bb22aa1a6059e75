import json
import os
from pathlib import Path

import numpy as np
import pytest
from safetensors.numpy import save_file

from paizhuo import PaizhuoError, agents, doudizhu, games
from paizhuo.agents import checkpoint

FORMAT_1 = Path(__file__).with_name("format1.safetensors")  # the state of a tiny run


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_shipped_weights_are_small_and_have_training_metadata(name):
    path = agents.get_weights_path(name)
    _, _, training = checkpoint.load_checkpoint(path, name)
    assert os.path.getsize(path) <= 10_000_000
    assert training["progress"]["seconds"] > 0
    assert all({"minutes", "seed"} <= leg.keys() for leg in training["legs"])


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 4}, "needs a newer paizhuo"),
        ({"game": "guandan"}, "plays guandan, not doudizhu"),
        ({"features": 0}, "version 0 of the features"),
        ({"shape": {"actor_width": 7}}, "actor.in has the wrong size"),
        ({"shape": {"actor_blocks": 10**9}}, "more layers"),
        ({"shape": {"colour": 1}}, "not a paizhuo checkpoint"),
    ],
)
def test_rejects_incompatible_header(tmp_path, change, message):
    shape, tensors, _ = checkpoint.load_checkpoint(agents.get_weights_path("doudizhu"), "doudizhu")
    description = {"format": 3, "game": "doudizhu", "features": 2, "shape": shape._asdict(), "training": {}}
    save_file(tensors, tmp_path / "net.safetensors", {"paizhuo": json.dumps(description | change)})
    with pytest.raises(PaizhuoError, match=message):
        agents.load("doudizhu", str(tmp_path / "net.safetensors"))


def test_format_1_network_reproduces_recorded_outputs():
    net, game = agents.load("doudizhu", FORMAT_1), doudizhu.Game(1)
    logits, probabilities = net.evaluate_moves(game.view(0))
    assert logits == pytest.approx([-4.52365, -4.70196, -5.18341, -4.52558], abs=1e-4)
    assert probabilities == pytest.approx([0.49599, 0.49460, 0.49086, 0.49598], abs=1e-4)
    assert net.compute_values(np.array([game.state]))[0, :, 0] == pytest.approx([-0.00842, 0.06844, 0.04846], abs=1e-4)


def test_rejects_non_finite_weights(tmp_path):
    shape, tensors, _ = checkpoint.load_checkpoint(agents.get_weights_path("doudizhu"), "doudizhu")
    tensors["candidate.bias"][0] = np.nan
    checkpoint.save_checkpoint(tmp_path / "net.safetensors", "doudizhu", shape, tensors, {})
    with pytest.raises(PaizhuoError, match="candidate holds values that are not finite"):
        agents.load("doudizhu", tmp_path / "net.safetensors")


def test_error_names_missing_or_truncated_checkpoint(tmp_path):
    path = tmp_path / "net.safetensors"
    with pytest.raises(PaizhuoError, match=r"net\.safetensors: there is no such"):
        agents.load("doudizhu", str(path))
    with open(agents.get_weights_path("doudizhu"), "rb") as source:
        path.write_bytes(source.read(100_000))
    with pytest.raises(PaizhuoError, match=r"net\.safetensors: not a paizhuo checkpoint"):
        agents.load("doudizhu", str(path))
