import json
import math

import numpy as np
import pytest
from scipy.optimize import minimize

from paizhuo import PaizhuoError, arena
from paizhuo.arena import comparison
from paizhuo.arena.ratings import estimate_ratings, fit_ratings
from paizhuo.cli import main


def test_ratings_maximize_the_likelihood():
    wins = np.random.default_rng(1).integers(0, 200, (5, 5)) * (1 - np.eye(5))
    wins[1:, 0] = 0  # a perfect score

    def compute_loss(ratings):
        return ((wins + 0.5 - 0.5 * np.eye(5)) * np.log1p(10 ** ((ratings - ratings[:, None]) / 400))).sum()

    expected = minimize(compute_loss, np.zeros(5), method="Nelder-Mead", options={"maxfev": 99999, "xatol": 1e-3}).x
    assert fit_ratings(wins) == pytest.approx(expected - expected.mean() + 1500, abs=0.1)


def test_interval_resamples_whole_deals():
    outcomes = np.random.default_rng(2).random(400) < 0.5
    widths = [np.ptp(estimate_ratings(np.array([wins]), 2, 2, 0)[1][0]) for wins in (2.0 * outcomes, np.ones(400))]
    # Both games of a deal have one winner, so there are 400 samples and not 800. Each rating is half of the gap.
    assert widths == pytest.approx([2 * 1.96 * (400 / math.log(10)) / math.sqrt(400), 0], rel=0.1)


def test_added_player_plays_only_the_new_pairings(tmp_path, monkeypatch):
    players, played_pairs = ["rule", "random"], set()
    first = arena.league("doudizhu", players, 20, resume=tmp_path / "league")
    play_deals = comparison._play_deals
    monkeypatch.setattr(comparison, "_play_deals", lambda *job: played_pairs.add(job[1].players) or play_deals(*job))
    report = arena.league("doudizhu", ["random:seed=1", *players[::-1]], 20, resume=tmp_path / "league")
    assert played_pairs == {("random", "random:seed=1"), ("random:seed=1", "rule")}
    win_rate = arena.compare("doudizhu", "rule", "random", 20)["win_rate"]
    assert report["cross_table"]["rule"]["random"] == first["cross_table"]["rule"]["random"] == pytest.approx(win_rate)
    best, *others = report["ratings"]
    assert best["player"] == "rule" and best["elo_ci"][0] > max(other["elo_ci"][1] for other in others)


def test_command_is_independent_of_workers_and_plots(tmp_path, capsys):
    arguments = ["league", "guandan", "random", "random:seed=1", "--deals", "6", "--json"]
    outputs = []
    for extra in (["--workers", "1"], ["--workers", "2", "--plot", str(tmp_path / "a.png")]):
        assert main([*arguments, *extra]) == 0
        outputs.append(json.loads(capsys.readouterr().out))
    assert outputs[0] == outputs[1] and (tmp_path / "a.png").read_bytes().startswith(b"\x89PNG")
    assert main([*arguments, "--plot", str(tmp_path / "a.png")]) == 1 and "--force" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("players", "cause"), [(["rule"], "2 to"), (["rule", "rule"], "twice"), (["rule", "random", "typo"], "no agent")]
)
def test_bad_players_are_refused_before_any_play(tmp_path, players, cause):
    with pytest.raises(PaizhuoError, match=cause):
        arena.league("doudizhu", players, resume=tmp_path / "league")
    assert not (tmp_path / "league").exists()
