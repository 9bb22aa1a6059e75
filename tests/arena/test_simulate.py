import signal
import tracemalloc

import psutil
import pytest

from paizhuo import arena, games
from paizhuo.batch.rollouts import play_random_game, run_rollouts
from paizhuo.core.rng import derive_game_key, derive_key, random_below

RULE_SETS = [(name, rules) for name in games.GAME_NAMES for rules in games.get_game_class(name).rule_sets]


@pytest.mark.parametrize(("name", "rules"), RULE_SETS)
def test_plain_and_compiled_paths_play_identical_games(name, rules):
    for number in range(40):
        plain = games.create_game(name, seed=-7, rules=rules, number=number, opening=False)
        policy_key = derive_key(derive_game_key(-7, number), 1 << 40)
        while not plain.finished:
            moves = plain.legal_moves()
            plain.play(moves[random_below(policy_key, len(plain.history), len(moves))])
        assert run_rollouts(name, rules, -7, number, number + 1)[:3] == (1, len(plain.history), plain.scores[0])
        traced = play_random_game(name, rules, -7, number)
        assert (traced.history, traced.scores) == (plain.history, plain.scores)


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_result_is_independent_of_thread_count(run_json, name):
    def run_simulation(*options):
        report = run_json("simulate", name, "--games", "2,000", *options)
        assert report["games"] == 2000
        assert report["seconds"] > 0
        return report["decisions"], report["mean_score"]

    assert run_simulation("--threads", 1) == run_simulation("--threads", 3) != run_simulation("--seed", 1)


def test_random_doudizhu_deal_averages_61_decisions():
    assert arena.simulate("doudizhu", 20_000)["decisions"] / 20_000 == pytest.approx(61, abs=0.5)


@pytest.mark.parametrize(("name", "threads"), [("doudizhu", 1), ("guandan", 2)])
def test_recording_preserves_games_and_records_validate(run_json, tmp_path, name, threads):
    path = tmp_path / "games.jsonl.gz"
    recorded = run_json("simulate", name, "--games", 20, "--threads", threads, "--record", path)
    validation = run_json("records", "validate", path)
    assert validation["valid"] == validation["records"] == 20
    assert validation["decisions"] == recorded["decisions"] == arena.simulate(name, 20)["decisions"]


def test_memory_is_independent_of_game_count():
    arena.simulate("doudizhu", 1)
    tracemalloc.start()
    arena.simulate("doudizhu", 300_000, threads=2)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 300_000  # less than a byte a game


def test_sigint_stops_simulation(start_python, wait_until):
    arena.simulate("doudizhu", 1)
    process = start_python("-m", "paizhuo", "simulate", "doudizhu", "--games", 10**14, "--threads", 8)
    wait_until(lambda: psutil.Process(process.pid).cpu_times().user > 1.5)
    process.send_signal(signal.SIGINT)
    assert process.communicate(timeout=20) == ("", "paizhuo: interrupted\n")
    assert process.returncode == 130
