import json
import re

import pytest

from paizhuo import PaizhuoError, agents, arena, doudizhu
from tests.arena import players


def play_game(game, by_seat):
    while not game.finished:
        game.play(by_seat[game.current_player](game.view(game.current_player)))
    return game


def test_metrics_match_manual_duplicate_play():
    agent, opponent = players.play_first_move, agents.load("doudizhu", "random").act
    as_landlord, as_farmers = [], []
    for number in range(30):
        for results, seating, sign in (
            (as_landlord, [agent, opponent, opponent], 1),
            (as_farmers, [opponent, agent, agent], -1),
        ):
            game = play_game(doudizhu.Game(5, "douzero", number=number, opening=False), seating)
            bombs = sum(turn.move.kind in ("bomb", "rocket") for turn in game.history)
            results.append(sign * (2 if not game.hand(0) else -2) * 2**bombs)

    report = arena.compare("doudizhu", agent, "random", 30, seed=5, rules="douzero")

    both = as_landlord + as_farmers
    for metrics, scores in ((report, both), *zip(report["roles"].values(), (as_landlord, as_farmers))):
        assert metrics["games"] == len(scores)
        assert metrics["win_rate"] == sum(score > 0 for score in scores) / len(scores)
        assert metrics["mean_score"] == sum(scores) / len(scores)
    assert list(report["roles"]) == ["landlord", "farmers"]


@pytest.mark.parametrize(
    ("game", "options", "games_a_deal"),
    [
        ("doudizhu", {}, 2),
        ("doudizhu", {"opening": True}, 6),
        ("guandan", {}, 2),
        ("guandan", {"opening": True, "rules": "random_level"}, 2),
    ],
)
def test_equal_players_tie(game, options, games_a_deal):
    report = arena.compare(game, "random", "random", 5, **options)
    assert (report["games"], report["win_rate"], report["mean_score"]) == (5 * games_a_deal, 0.5, 0)


@pytest.mark.parametrize(("game", "options"), [("doudizhu", {"opening": True}), ("guandan", {})])
def test_swapping_players_mirrors_report(game, options):
    one = arena.compare(game, "random", "random:seed=1", 6, **options)
    other = arena.compare(game, "random:seed=1", "random", 6, **options)
    assert one["win_rate"] == pytest.approx(1 - other["win_rate"])
    assert one["mean_score"] == -other["mean_score"] != 0


def test_openers_bid_and_players_play():
    def play_cards_only(view):
        assert view.phase == "playing"
        return players.play_first_move(view)

    report = arena.compare(
        "doudizhu", play_cards_only, play_cards_only, 10, openers=(players.bid_three, players.play_last_move)
    )

    total = 0
    for number in range(10):
        for alone in range(3):
            for first_is_alone in (True, False):
                game = doudizhu.Game(0, number=number)
                while game.phase == "bidding":
                    game.bid(3 if (game.current_player == alone) == first_is_alone else 0)
                scores = play_game(game, [players.play_first_move] * 3).scores
                total += sum(score for seat, score in enumerate(scores) if (seat == alone) == first_is_alone)
    assert report["mean_score"] == total / 60
    assert report["forfeits"] == [0, 0]
    assert report["roles"]["landlord"]["games"] == 30


def test_deal_without_bid_is_a_draw():
    report = arena.compare("doudizhu", players.play_last_move, players.play_last_move, 1, opening=True)
    assert (report["undecided"], report["win_rate"], report["mean_score"]) == (6, 0.5, 0)


def test_matches_report_rounds_and_records_validate(run_json, tmp_path):
    path = tmp_path / "matches.jsonl.gz"
    report = run_json("arena", "guandan", "rule", "random", "--matches", "--deals", 1, "--record", path)
    assert (report["games"], report["win_rate"]) == (2, 1)
    assert report["rounds"] >= 10  # from 2 to A takes four rounds at least, and one more wins
    assert report["round_win_rate"] > 0.7
    validation = run_json("records", "validate", path)
    assert (validation["records"], validation["valid"]) == (2, 2)


@pytest.mark.parametrize(("game", "options", "games"), [("doudizhu", ["--bidding"], 12), ("guandan", [], 4)])
def test_recorded_games_validate(run_json, tmp_path, game, options, games):
    path = tmp_path / "对局 1.jsonl"
    run_json("arena", game, "random", "random:seed=1", "--deals", 2, "--workers", 1, "--record", path, *options)
    validation = run_json("records", "validate", path)
    assert (validation["records"], validation["valid"]) == (games, games)
    assert len({json.loads(line)["sample_id"] for line in path.read_bytes().splitlines()}) == games


def test_text_report_matches_json(run_cli, run_json):
    command = ("arena", "doudizhu", "random", "random:seed=1", "--deals", 20, "--workers", 1)
    report, (status, out, err) = run_json(*command), run_cli(*command)
    assert (status, err) == (0, "")
    assert re.search(rf"games +40 +{report['win_rate']:.3f} \[{report['win_rate_ci'][0]:.3f}, ", out)
    assert re.search(rf"as farmers +20 +{report['roles']['farmers']['win_rate']:.3f}", out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["doudizhu", "champion", "random"], "no agent 'champion'"),
        (["doudizhu", "random:depth=3", "random"], "'depth'"),
        (["doudizhu", "random:seed=x", "random"], "seed"),
        (["doudizhu", "no_such_module:Agent", "random"], "No module named 'no_such_module'"),
        (["doudizhu", "json:nothing", "random"], "has no attribute 'nothing'"),
        (["doudizhu", "math:pi", "random"], "has no method act"),
        (["doudizhu", "cmd:no-such-program --now", "random"], "cannot run 'no-such-program'"),
        (["doudizhu", "cmd:'open", "random"], "cannot read the command"),
        (["doudizhu", "njupt", "random"], "only GuanDan"),
        (["doudizhu", "random", "random", "--rules", "house"], "no rule set 'house'"),
        (["guandan", "random", "random", "--tribute"], "a first round has no tribute"),
        (["doudizhu", "random", "random", "--matches"], "has no matches"),
        (["doudizhu", "random", "random", "--timeout", "nan"], "positive number"),
        (["doudizhu", "random", "random", "--resume", "."], "not a regular file"),
        (["doudizhu", "random", "random", "--deals", "0"], "from 1 to"),
        (["doudizhu", "random", "random", "--record", "no/such/folder.jsonl"], "no/such/folder.jsonl"),
    ],
)
def test_error_names_bad_argument(run_cli, arguments, cause):
    status, out, err = run_cli("arena", *arguments, "--workers", 1)
    assert status in (1, 2)
    assert out == ""
    assert cause in err


@pytest.mark.parametrize(
    "options", [{"deals": 0}, {"deals": 2.5}, {"workers": 0}, {"seed": "1"}, {"openers": ["rule"]}]
)
def test_python_api_rejects_bad_values(options):
    with pytest.raises(PaizhuoError):
        arena.compare("doudizhu", "random", "random", **options)


def test_example_script_measures_its_agent(start_python, root, run_json):
    example = root / "examples" / "shedder.py"
    assert len([line for line in example.read_text("utf-8").splitlines() if line.strip()]) <= 12
    out, err = start_python(example).communicate()
    report = run_json("arena", "doudizhu", f"{example}:Shedder", "random", "--deals", 200, "--workers", 1)
    assert out.startswith(f"wins {report['win_rate']:.0%} of games"), err
    assert report["win_rate_ci"][0] > 0.7
