"""The `llm:` player, against a stand-in that refuses, stalls and returns nonsense."""

import json
import random

import pytest

from paizhuo import PaizhuoError, arena, doudizhu, games, records
from paizhuo.agents.external.base import Forfeit, ServiceError
from paizhuo.agents.llm.agent import extract_move_text
from paizhuo.agents.llm.prompt import build_messages
from paizhuo.cli import main
from tests.arena.llm_server import API_KEY
from tests.web.server_client import ServerClient, play_to_end

HANDS = ["33445566778899TTJQKB", "3456789TJJQQKKAA2", "3456789TJQKAA222R"]


@pytest.fixture
def view():
    return doudizhu.Game.from_deal(HANDS).view(0)


@pytest.mark.parametrize(
    "reply",
    [
        "33",
        " `33` ",
        "**33**.",
        "Low first.\n\nMove: 33",
        '```json\n{"move": "33"}\n```',
        "<think>44</think>\n对3",
        "出牌：3 3",
    ],
)
def test_reply_is_understood_as_models_write_it(view, reply):
    assert doudizhu.Game.resolve_in_view(view, extract_move_text(reply)).text == "33"


def test_illegal_reply_is_sent_back_with_its_error(llm_server, view):
    llm_server.script = ["222", {"content": None, "refusal": "I cannot help with gambling"}, "44"]
    player = arena.load_player("doudizhu", "llm:small:8b:temperature=0")
    assert player.act(view).text == "44"
    request = llm_server.requests[-1]
    assert (request["model"], request["temperature"], request["messages"][2]["content"]) == ("small:8b", 0, "222")
    with pytest.raises(PaizhuoError) as expected:
        doudizhu.Game.from_deal(HANDS).play("222")
    assert str(expected.value) in request["messages"][3]["content"]
    assert player.collect_usage() | {"seconds": 0} == {
        "decisions": 1,
        "replies": 3,
        "illegal_replies": 2,
        "prompt_tokens": 300,
        "completion_tokens": 9,
        "seconds": 0,
    }


@pytest.mark.parametrize(
    ("action", "code"), [("", "illegal"), ("♠" * 99999, "illegal"), (1.0, "stalled")], ids=["empty", "long", "slow"]
)
def test_failure_falls_back_or_forfeits(llm_server, view, action, code):
    llm_server.default_action = action
    spec = "llm:m:retries=1,http_retries=0,fallback="
    assert arena.load_player("doudizhu", f"{spec}rule", 0.2).act(view) == arena.load_player("doudizhu", "rule").act(
        view
    )
    with pytest.raises(Forfeit) as failure:
        arena.load_player("doudizhu", f"{spec}forfeit", 0.2).act(view)
    assert (failure.value.code, len(llm_server.requests)) == (code, 4 if code == "illegal" else 2)


def test_rate_limits_and_server_errors_are_retried(llm_server, view):
    llm_server.script = [429, 500, 503, "55"]
    assert arena.load_player("doudizhu", "llm:m").act(view).text == "55"


@pytest.mark.parametrize("action", [401, 404, 500, b"<html>", b"{}", b'{"choices": []}'])
def test_unusable_endpoint_stops_the_run_and_reveals_no_secret(llm_server, action):
    llm_server.default_action = action
    with pytest.raises(ServiceError) as error:
        arena.compare("doudizhu", "llm:m", "random", 1)
    assert API_KEY not in str(error.value) and "127.0.0.1" not in str(error.value)


def test_arena_reports_usage_and_resumes_without_new_requests(llm_server, tmp_path, capsys):
    llm_server.script, llm_server.default_action = ["nonsense"] * 2, 0.02
    journal, transcript = tmp_path / "journal.jsonl", tmp_path / "transcript.jsonl"
    arguments = (
        f"arena doudizhu llm:m random --deals 3 --workers 3 --retries 3 --language zh --resume {journal} --json".split()
    )
    reports = []
    for _ in range(2):
        assert main([*arguments, "--transcript", str(transcript)]) == 0
        reports.append(json.loads(capsys.readouterr().out))
    usage, entries = reports[0]["llm"][0], [*map(json.loads, transcript.read_text("utf-8").splitlines())]
    assert reports[0] == reports[1] and reports[0]["forfeits"] == [0, 0] and reports[0]["llm"][1] is None
    assert (usage["replies"], usage["illegal_replies"]) == (len(llm_server.requests), 2)
    assert usage["decisions"] == len(entries) == usage["replies"] - 2 and usage["mean_latency_seconds"] > 0.015
    assert all(", " in entry["messages"][1]["content"].splitlines()[-1] for entry in entries), "a forced move"
    assert not any(secret in path.read_text("utf-8") for path in (journal, transcript) for secret in (API_KEY, "127.0"))
    assert main([*arguments, "--transcript", str(journal)]) == 1 and "is no transcript" in capsys.readouterr().err


def test_score_runs_concurrently_and_counts_a_failure_as_a_miss(llm_server, tmp_path, capsys):
    records.write(tmp_path / "games.jsonl", records.to_record(play_to_end(doudizhu.Game(seed=1)), "A"))
    arguments = f"records score {tmp_path / 'games.jsonl'} --agent llm:m --retries 0 --json".split()
    for action, expected_ranges in ((0.05, (0.05, 1)), ("?", (0, 0))):
        llm_server.default_action = action
        assert main(arguments) == 0
        report = json.loads(capsys.readouterr().out)
        unforced = report["games"]["doudizhu"]["unforced"]
        assert expected_ranges[0] <= unforced["top"]["1"]["rate"] <= expected_ranges[1]
        assert report["llm"]["doudizhu"]["decisions"] == unforced["decisions"]
    assert llm_server.max_active_count > 1


def test_candidates_are_the_nets_top_moves(llm_server, view):
    arena.load_player("doudizhu", "llm:m:candidates=3").act(view)
    listed_moves = llm_server.requests[0]["messages"][1]["content"].rpartition(": ")[2].split(", ")
    assert set(listed_moves) == {choice.move.text for choice in arena.load_player("doudizhu", "net").rank(view)[:3]}


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_every_turn_has_a_prompt_and_resolves_from_the_view(name):
    rules = {"doudizhu": "standard+rob+double+wild", "guandan": "random_level"}[name]
    game, rng = games.create_game(name, seed=3, rules=rules), random.Random(1)
    while not game.finished:
        view = game.view(game.current_player)
        assert all(
            view.legal_moves[-1].text in build_messages(view, language)[1]["content"] for language in ("en", "zh")
        )
        move = rng.choice(view.legal_moves)
        assert game.resolve_in_view(view, f" {game.notate(game.resolve(move))} ") == move
        game.play(move)


def test_table_offers_the_model(llm_server, tmp_path):
    server = ServerClient(tmp_path, "--agent", "llm:m")
    try:
        seat = server.open_table("doudizhu", agent="llm:m")
        seat.play_until_finished()
    finally:
        assert "Traceback" not in server.stop()
    assert llm_server.requests
