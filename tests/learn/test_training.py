import json
import shutil

import numpy as np
import pytest

torch = pytest.importorskip("torch")

from paizhuo import PaizhuoError  # noqa: E402
from paizhuo.agents import checkpoint  # noqa: E402
from paizhuo.agents.network import Shape  # noqa: E402
from paizhuo.cli import main  # noqa: E402
from paizhuo.envs import BatchedEnv  # noqa: E402
from paizhuo.learn import RECIPES, train  # noqa: E402
from paizhuo.learn.evaluation import evaluate_win_rate  # noqa: E402
from paizhuo.learn.losses import compute_belief_losses  # noqa: E402
from paizhuo.learn.model import create_tensors  # noqa: E402
from paizhuo.learn.policy import compute_log_probabilities, expand_counts  # noqa: E402
from paizhuo.learn.ppo import SelfPlay, convert_batch  # noqa: E402
from tests.agents.test_checkpoint import FORMAT_1  # noqa: E402

requires_gpu = [pytest.mark.gpu, pytest.mark.skipif(not torch.cuda.is_available(), reason="there is no CUDA device")]


def create_small_recipe(game):
    shape = Shape(32, 1, 16, 32, 1, gated=True, belief=True)
    return RECIPES[game]._replace(shape=shape, tables=256, muon_rate=0.01, keep=0.6)


def create_self_play(game, threads=1, device="cpu", tensors=None):
    recipe = create_small_recipe(game)
    return SelfPlay(game, recipe, tensors or create_tensors(game, recipe.shape, 0), 0, threads, device)


@pytest.mark.parametrize(
    ("game", "threads", "device"),
    [
        ("doudizhu", 1, "cpu"),
        ("doudizhu", 2, "cpu"),
        ("guandan", 1, "cpu"),
        pytest.param("doudizhu", 1, "cuda", marks=requires_gpu),
        pytest.param("guandan", 1, "cuda", marks=requires_gpu),
    ],
)
def test_self_play_improves_policy_and_belief(game, threads, device):
    self_play, rules = create_self_play(game, threads, device), RECIPES[game].rules
    initial = self_play.copy_network()
    self_play.opponent_pool.append(initial)
    for iteration in range(60):
        self_play.run_iteration(iteration / 60)
    trained = self_play.copy_network()
    assert evaluate_win_rate(game, initial, initial, rules, 20, 1, device) == 0.5
    assert evaluate_win_rate(game, trained, initial, rules, 200, 1, device) > 0.65
    env = BatchedEnv(game, 64, hidden=True, features=2, device=device)
    batch = convert_batch(env.reset())
    initial_loss, trained_loss = (
        compute_belief_losses(network, network.encode_observations(batch.observations), batch.hidden, env.features)
        for network in (initial, trained)
    )
    assert trained_loss.mean() < 0.85 * initial_loss.mean()


def test_concurrent_rollout_collection_is_reproducible(monkeypatch):
    # In float32, only an explicit copy keeps the collector's weights constant while the learner updates its own.
    monkeypatch.setattr("paizhuo.learn.ppo.select_dtype", lambda device: torch.float32)
    first, second = (create_self_play("doudizhu", threads=2) for _ in range(2))
    assert [first.run_iteration(0) for _ in range(4)] == [second.run_iteration(0) for _ in range(4)]


def test_pool_opponent_chooses_exactly_the_off_policy_moves():
    tensors = create_tensors("doudizhu", create_small_recipe("doudizhu").shape, 0)
    tensors["actor.weigh.bias"][0] = tensors["candidate.bias"][0] = 30
    tensors["candidate.weight"][0, :15] = -5  # each card played lowers the logit, so this policy passes when it can
    self_play = create_self_play("doudizhu")
    self_play.opponent_pool.append(create_self_play("doudizhu", tensors=tensors).copy_network())
    rollout = self_play._collect_rollout(self_play.copy_network())
    decisions = rollout.decisions
    candidates, _, chosen_rows = rollout.gather_moves(torch.arange(len(decisions.counts)), len(decisions.candidates))
    card_counts = candidates[chosen_rows, :15].sum(1)
    assert float(decisions.is_on_policy.float().mean()) == pytest.approx(0.95, abs=0.02)
    assert card_counts[~decisions.is_on_policy].max() == 1 < card_counts[decisions.is_on_policy].max()


def test_format_1_run_is_resumed(tmp_path):
    shutil.copy(FORMAT_1, tmp_path / "state.safetensors")
    shape, _, before = checkpoint.load_checkpoint(FORMAT_1, "doudizhu")
    train("doudizhu", (before["progress"]["seconds"] + 0.01) / 60, tmp_path, recipe=create_small_recipe("doudizhu"))
    resumed, _, after = checkpoint.load_checkpoint(tmp_path / "state.safetensors", "doudizhu")
    assert (resumed, after["legs"][:-1], after["curve"][:-1]) == (shape, before["legs"], before["curve"])
    assert after["progress"]["decisions"] > before["progress"]["decisions"]


def test_initial_weights_become_the_baseline(tmp_path):
    train("doudizhu", 0.0001, tmp_path, recipe=create_small_recipe("doudizhu"), initial_weights=FORMAT_1)
    source = checkpoint.load_checkpoint(FORMAT_1, "doudizhu")
    baseline, trained = (
        checkpoint.load_checkpoint(tmp_path / f"{name}.safetensors", "doudizhu") for name in ("first", "net")
    )
    for name, value in source.tensors.items():
        assert np.array_equal(baseline.tensors[name], value.astype(np.float16))
    assert not np.array_equal(trained.tensors["actor.in.weight"], baseline.tensors["actor.in.weight"])
    assert (trained.shape.belief, trained.training_metadata["parent"]) == (True, source.training_metadata)


def test_train_command_reports_missing_initial_weights(tmp_path, capsys):
    assert main(["train", "doudizhu", "--minutes", "1", "--output", str(tmp_path), "--from", "absent.safetensors"]) == 1
    assert "absent.safetensors: there is no such checkpoint" in capsys.readouterr().err


def test_z_loss_returns_drifted_logits_to_zero():
    tensors = create_tensors("doudizhu", create_small_recipe("doudizhu").shape, 0)
    tensors["actor.shift.bias"][0] = tensors["actor.weigh.bias"][0] = 8  # adds about 64 to every logit
    self_play = create_self_play("doudizhu", tensors=tensors)
    batch = convert_batch(BatchedEnv("doudizhu", 8, features=2).reset())

    def compute_max_log_total():
        network, owners = self_play.copy_network(), expand_counts(batch.offsets.diff(), len(batch.moves))
        encodings = network.encode_observations(batch.observations)
        return compute_log_probabilities(network, encodings, batch.candidates, owners)[1].max()

    assert compute_max_log_total() > 40
    for _ in range(15):
        self_play.run_iteration(0)
    assert abs(compute_max_log_total()) < 10


@pytest.mark.parametrize("invalid", [{"minutes": float("nan")}, {"minutes": -1}, {"threads": 0}, {"device": "tpu"}])
def test_error_names_invalid_argument(tmp_path, invalid):
    with pytest.raises(PaizhuoError, match=next(iter(invalid))):
        train("doudizhu", **{"minutes": 1, "folder": tmp_path, **invalid})


def test_command_resumes_interrupted_run(tmp_path, capsys):
    reports = []

    def raise_interrupt(progress):
        reports.append(progress)
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        train("doudizhu", 10, tmp_path, recipe=create_small_recipe("doudizhu"), on_progress=raise_interrupt)
    minutes = (reports[0].seconds + 0.01) / 60
    command = ["train", "doudizhu", "--minutes", str(minutes), "--output", str(tmp_path), "--threads", "1", "--json"]
    assert main(command) == 0
    result = json.loads(capsys.readouterr().out)
    assert result["decisions"] > reports[0].decisions > 0
    shape, _, metadata = checkpoint.load_checkpoint(result["net"], "doudizhu")
    assert (shape, len(metadata["legs"])) == (create_small_recipe("doudizhu").shape, 2)
    assert (tmp_path / "curve.png").read_bytes().startswith(b"\x89PNG")

    assert main(["train", "guandan", *command[2:]]) == 1
    assert "plays doudizhu, not guandan" in capsys.readouterr().err


@pytest.mark.parametrize("name", ["net.safetensors", "first.safetensors", "curve.png"])
def test_files_in_a_directory_without_a_run_are_not_replaced(tmp_path, name):
    (tmp_path / name).write_text("user data")
    with pytest.raises(PaizhuoError, match=name):
        train("doudizhu", 0.0001, tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["user data"]


def test_concurrent_and_finished_runs_are_rejected(tmp_path, capsys):
    command = ["train", "doudizhu", "--minutes", "0.0001", "--output", str(tmp_path)]
    statuses = []
    recipe = create_small_recipe("doudizhu")
    train("doudizhu", 0.0001, tmp_path, recipe=recipe, on_progress=lambda _: statuses.append(main(command)))
    assert set(statuses) == {1}
    assert "another command is still using" in capsys.readouterr().err
    assert main(command) == 1
    assert "larger --minutes" in capsys.readouterr().err
