import json
import subprocess
import sys

import pytest

from paizhuo import agents, doudizhu, games, records
from paizhuo.cli import main
from paizhuo.records.transcript import build_transcript, format_transcript
from paizhuo.skill.state_file import read_rounds
from tests.records import factories


@pytest.fixture
def run_records(capsys):
    def call_main(*arguments):
        status = main([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        return status, json.loads(out) if out.startswith("{") else out, err

    return call_main


@pytest.fixture
def mixed_file(tmp_path):
    """A game, a damaged game, and two rounds of a match."""
    damaged, match = factories.create_record("doudizhu", 1), factories.create_record("guandan")
    damaged["result"]["bomb_count"] += 1
    match.update(rounds=match["rounds"][:2], round_count=2)
    return factories.save_lines(tmp_path / "mixed.jsonl.gz", factories.create_record("doudizhu"), damaged, match)


def count_decisions(path):
    return sum(1 for record in records.read(path) for _ in record.decisions())


def test_validate(run_records, mixed_file):
    status, result, _ = run_records("records", "validate", mixed_file, mixed_file, "--json")
    problems = result.pop("problems")
    assert (status, result) == (
        1,
        {"records": 6, "valid": 4, "invalid": 2, "decisions": 2 * count_decisions(mixed_file)},
    )
    assert problems[0].pop("message").startswith("the result's bomb_count is")
    assert problems[0] == {"file": str(mixed_file), "line": 2, "sample_id": "DOUDIZHU_1", "event": None, "round": None}
    assert run_records("records", "validate", mixed_file)[1].startswith(
        f"{mixed_file}:2: DOUDIZHU_1: the result's bomb_count"
    )


def test_small_piped_file_skips_compilation(root, mixed_file):
    program = "import sys, paizhuo.cli; paizhuo.cli.main(sys.argv[1:]); print('numpy' in sys.modules)"
    command = [sys.executable, "-c", program, "records", "validate", "/dev/stdin"]
    out = subprocess.run(command, cwd=root, input=mixed_file.read_bytes(), capture_output=True, check=True).stdout
    assert b"valid: 2, invalid: 1" in out
    assert out.split()[-1] == b"False"


@pytest.mark.parametrize("verb", ["validate", "stats", "show"])
def test_error_names_unreadable_file(run_records, tmp_path, verb):
    for path in (tmp_path / "missing.jsonl", tmp_path):
        status, out, err = run_records("records", verb, path)
        assert (status, out) == (1, "")
        assert str(path) in err


@pytest.mark.parametrize("verb", ["validate", "stats", "show", "score", "export"])
def test_an_empty_file_is_a_failure(run_records, tmp_path, monkeypatch, verb):
    monkeypatch.chdir(tmp_path)
    status, _, err = run_records("records", verb, factories.save_lines(tmp_path / "none.jsonl.gz"))
    assert (status, "none.jsonl.gz" in err, "no record" in err) == (1, True, True)


@pytest.mark.parametrize(
    ("source", "expected_tops"),
    [
        ("def Bot(view):\n    return view.legal_moves[-1]", ["1"]),
        ("class Bot(Agent):\n    def act(self, view):\n        return view.legal_moves[-1]", ["1"]),
        ("from paizhuo.agents.rule.doudizhu import RuleAgent as Bot", ["1", "3", "5", "10"]),
    ],
    ids=["function", "default_rank", "ranking"],
)
def test_ranks_are_reported_only_for_a_ranking_agent(run_records, tmp_path, source, expected_tops):
    (tmp_path / "bot.py").write_text(f"from paizhuo.agents import Agent\n{source}\n")
    arguments = (
        factories.save_lines(tmp_path / "games.jsonl", factories.create_record("doudizhu")),
        "--agent",
        f"{tmp_path / 'bot.py'}:Bot",
    )
    assert (
        list(run_records("records", "score", *arguments, "--json")[1]["games"]["doudizhu"]["all"]["top"])
        == expected_tops
    )
    assert ("#" in run_records("records", "show", *arguments)[1]) == (len(expected_tops) > 1)


def test_export_never_replaces_a_file_without_force(run_records, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    first, second = (factories.save_lines(f"kscb.{name}.jsonl", factories.create_record("doudizhu")) for name in "ab")
    outputs = [
        run_records("records", "export", *files, "--json")[1]["output"]
        for files in ([first], [second], [first, second])
    ]
    assert outputs == [f"{stem}.decisions.parquet" for stem in ("kscb.a", "kscb.b", "kscb.a+kscb.b")]
    (tmp_path / outputs[0]).write_text("old")
    status, _, err = run_records("records", "export", first)
    assert (status, "--force" in err, (tmp_path / outputs[0]).read_text()) == (1, True, "old")
    status, _, err = run_records("records", "export", first, "--force")
    assert (status, "doudizhu has no test rows" in err) == (0, True)
    assert "use .parquet" in run_records("records", "export", first, "-o", "out.xlsx")[2]
    assert not (tmp_path / "out.xlsx").exists()


def test_file_text_is_escaped(run_records, tmp_path):
    good = json.loads(
        json.dumps(factories.create_record("doudizhu")).replace("P1", "\\u001b[2J").replace("DOUDIZHU", "\\u001b]0;")
    )
    path = factories.save_lines(tmp_path / "games.jsonl", good, {**good, "result": None})
    for verb in ("validate", "stats", "show"):
        _, out, err = run_records("records", verb, path)
        assert "\x1b" not in out + err
        assert "\\x1b]0;" in out + err


def test_stats_skips_and_reports_invalid_records(run_records, mixed_file):
    status, out, err = run_records("records", "stats", mixed_file)
    assert (status, "skipped" in err) == (1, True)
    assert out.splitlines()[2].split()[:3] == ["GuanDan", "1", "2"]
    result = run_records("records", "stats", mixed_file, "--json")[1]
    assert sum(count for game in result["games"].values() for count in game["move_types"].values()) == count_decisions(
        mixed_file
    )


def test_show(run_records, mixed_file):
    status, out, _ = run_records("records", "show", mixed_file)
    assert status == 0
    assert all(" ".join(turn.cards) in out for turn in records.pick(mixed_file).games[0].history)
    for options in (["--line", 3, "--round", 2], ["--sample", "GUANDAN_0_ROUND_002"]):
        [transcript] = run_records("records", "show", mixed_file, *options, "--json")[1]["rounds"]
        assert transcript["sample_id"] == "GUANDAN_0_ROUND_002"
    for options, cause in [
        (["--line", 2], "bomb_count"),
        (["--sample", "nobody"], "has no record 'nobody'"),
        (["--line", 3, "--round", 3], "rounds are 1 to 2"),
    ]:
        status, _, err = run_records("records", "show", mixed_file, *options)
        assert (status, cause in err) == (1, True)


def test_show_reviews(run_records, mixed_file):
    [transcript] = run_records("records", "show", mixed_file, "--review", "rule", "--json")[1]["rounds"]
    assert (
        sorted(transcript["mistakes"])
        == [turn["step"] for turn in transcript["turns"] if turn["review"]["rank"] > 1]
        != []
    )


def test_mistakes_are_sorted_by_cost():
    class RankingAgent(agents.Agent):
        def act(self, view):
            return view.legal_moves[0]

        def rank(self, view):
            return [agents.Choice(move, 1 / index) for index, move in enumerate(view.legal_moves, 1)]

    transcript = build_transcript(factories.replay_data(factories.create_record("doudizhu")).rounds[0], RankingAgent())
    costs = [transcript["turns"][step - 1]["review"]["cost"] for step in transcript["mistakes"]]
    assert costs == sorted(costs, reverse=True)
    assert (
        f"costs {costs[0]:.1%}"
        in "\n".join(format_transcript(transcript, doudizhu.Game)).split("the costliest first")[1]
    )


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_agent_agrees_with_its_own_games(run_records, tmp_path, name):
    agent, game = agents.load(name, "rule"), games.create_game(name, seed=1)
    while not game.finished:
        game.play(agent.act(game.view(game.current_player)))
    path = factories.save_lines(tmp_path / "own.jsonl", records.to_record(game, "X"))
    metrics = run_records("records", "score", path, "--agent", "rule", "--json")[1]["games"][name]
    options = [len(decision.legal_moves) for decision in records.pick(path).decisions()]
    assert metrics["unforced"]["top"]["1"]["rate"] == 1
    assert (metrics["all"]["decisions"], metrics["unforced"]["decisions"]) == (
        len(options),
        len(options) - options.count(1),
    )
    assert metrics["all"]["top"]["3"]["random"] == pytest.approx(sum(min(3, n) / n for n in options) / len(options))


def test_random_agent_matches_random_baseline(run_records, tmp_path):
    path = factories.save_lines(
        tmp_path / "games.jsonl", *(factories.create_record("doudizhu", seed) for seed in range(40))
    )
    result = run_records("records", "score", path, "--agent", "random", "--limit", 30, "--json")[1]
    assert result["records"] == 30
    for top in result["games"]["doudizhu"]["unforced"]["top"].values():
        assert top["ci"][0] < top["rate"] < top["ci"][1]
        assert top["rate"] == pytest.approx(top["random"], abs=0.06)


def test_score_accepts_external_player(run_records, tmp_path):
    (tmp_path / "bot.py").write_text("def first(view):\n    return view.legal_moves[0]\n")
    path = factories.save_lines(tmp_path / "games.jsonl", factories.create_record("doudizhu"))
    choices = [decision.choice for decision in records.pick(path).decisions()]
    status, out, _ = run_records("records", "score", path, "--agent", f"{tmp_path / 'bot.py'}:first")
    assert status == 0
    assert f"{choices.count(0) / len(choices):.1%}" in out.splitlines()[2]


def test_export(run_records, mixed_file, tmp_path):
    pytest.importorskip("pyarrow")
    status, result, _ = run_records(
        "records", "export", mixed_file, "-o", tmp_path / "rows.parquet", "--test-share", 1, "--json"
    )
    assert (status, result["rows"]) == (1, {"train": 0, "test": count_decisions(mixed_file)})
    before = mixed_file.read_bytes()
    assert "is also an input" in run_records("records", "export", mixed_file, "-o", mixed_file)[2]
    assert mixed_file.read_bytes() == before


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_save_writes_skill_game(run_records, tmp_path, name):
    state, output = tmp_path / "evening.json", tmp_path / "saved.jsonl"
    state.write_text(json.dumps(run_records("new", "--game", name, "--seed", 5)[1]))
    assert "not over" in run_records("records", "save", state, "-o", output)[2]
    game = factories.play_to_end(read_rounds(state)[0])
    for turn in game.history:
        verb, words = ("bid", [turn.move.key]) if turn.move.kind == "bid" else ("play", [game.notate(turn)])
        assert run_records(verb, state, turn.seat, *words)[0] == 0
    assert run_records("records", "save", state, "-o", output)[0] == 0
    assert "--force" in run_records("records", "save", state, state, "-o", output)[2]
    [actual] = records.read(output)
    assert "evening, evening_2" in run_records("records", "save", state, state, "-o", output, "--force")[1]
    assert (actual.sample_id, [back.scores for back in actual.games]) == ("evening", [game.scores])


def test_export_and_score_defaults(run_records, tmp_path, monkeypatch):
    parquet = pytest.importorskip("pyarrow.parquet")
    monkeypatch.chdir(tmp_path)
    path = factories.save_lines(tmp_path / "牌 谱.jsonl.gz", factories.create_record("doudizhu"))
    assert run_records("records", "export", path)[0] == 0
    assert parquet.read_table("牌 谱.decisions.parquet").num_rows == count_decisions(path)
    scored = run_records("records", "score", path, "--json")[1]
    assert (scored["agent"], scored["games"]["doudizhu"]["all"]["decisions"]) == ("net", count_decisions(path))


def test_state_file_is_distinguished_from_record(run_records, tmp_path):
    (tmp_path / "game.json").write_text(json.dumps(run_records("new")[1]))
    assert "`records save`" in run_records("records", "validate", tmp_path / "game.json")[1]


def test_problems_above_limit_are_counted_but_not_listed(run_records, tmp_path, monkeypatch):
    monkeypatch.setattr("paizhuo.cli.records.inputs.MAX_PROBLEMS", 2)
    (tmp_path / "junk").write_text("x\n" * 5)
    result = run_records("records", "validate", tmp_path / "junk", "--json")[1]
    assert (result["invalid"], [problem["line"] for problem in result["problems"]]) == (5, [1, 2])
