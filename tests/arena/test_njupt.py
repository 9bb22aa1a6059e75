import json
import random
import shlex
import shutil
import socket
import sys
from itertools import combinations
from pathlib import Path

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from paizhuo import PaizhuoError, arena, guandan
from paizhuo.agents.external.njupt import actions
from paizhuo.agents.external.njupt.server import accept_connections
from paizhuo.core.cards import CARD_RANKS, DECK

CARDS = {actions.format_card(card): card for card in DECK}


@pytest.fixture
def port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


@pytest.fixture
def client(tmp_path):
    """Our small bot, in a folder where it can leave its summary."""
    return shutil.copy(Path(__file__).with_name("njupt_client.py"), tmp_path)


def format_team_spec(client, port, names, *fault):
    return f"njupt@{port}:" + shlex.join([sys.executable, client, str(port), names, *fault])


def list_wire_actions(hand, level, beat=None):
    legal = guandan.legal_moves([CARDS[card] for card in hand.split()], beat, level)
    return [f"{kind} {rank} {''.join(cards)}" for (kind, rank, cards), _ in actions.list_plays(hand.split(), legal)]


def test_leads_are_in_server_order():
    assert list_wire_actions("S3 C3 D3 S8 H7", "7") == [
        *("Single 3 S3", "Single 3 C3", "Single 3 D3", "Single 8 S8", "Single 7 H7"),
        *("Pair 3 S3H7", "Pair 3 S3D3", "Pair 3 S3C3", "Pair 3 C3H7", "Pair 3 C3D3", "Pair 3 D3H7", "Pair 8 S8H7"),
        *("Trips 3 S3C3H7", "Trips 3 S3C3D3", "Trips 3 S3D3H7", "Trips 3 C3D3H7"),
        "ThreeWithTwo 3 S3C3D3S8H7",
        "Bomb 3 S3C3D3H7",
    ]


def test_responses_are_in_server_order():
    assert list_wire_actions("C3 C4 C5 C6 C7 D7 SB SB HR HR", "K", beat="♠A ♥2 ♠3 ♠4 ♠5") == [
        "PASS PASS PASS",
        "Straight 3 C3C4C5C6D7",
        "Bomb JOKER SBSBHRHR",
        "StraightFlush 3 C3C4C5C6C7",
    ]


def test_sequence_uses_lowest_rank_and_wild_position():
    assert [play for play in list_wire_actions("S2 D4 D5 CA HT", "T") if play.startswith("Straight")] == [
        "Straight A CAS2HTD4D5"
    ]
    assert actions.format_hand(["大王", "♦5", "♥5", "♠A", "♣10", "♠10", "♥2"], "5") == [
        "H2",
        "ST",
        "CT",
        "SA",
        "H5",
        "D5",
        "HR",
    ]


@pytest.mark.parametrize("seed", range(12))
def test_action_list_matches_brute_force(seed):
    rng = random.Random(seed)
    level, ranks = rng.choice("25A"), rng.choice(["A2345", "345", "2345B", "45"])
    pool = [card for card in DECK * 2 if CARD_RANKS[card] in ranks and card[0] != "♣" and card != f"♥{level}"]
    hand = rng.sample(pool, 7) + [f"♥{level}"] * (seed % 3)
    expected = {
        (cards, move.kind, move.key)
        for size in range(1, len(hand) + 1)
        for cards in set(combinations(sorted(hand), size))
        for move in guandan.readings(cards, level)
        if not (move.kind == "full_house" and len(set(move.ranks)) == 1)  # five level cards are only a bomb there
    }
    plays = actions.list_plays(actions.format_hand(hand, level), guandan.legal_moves(hand, level=level))
    assert len({action for action, _ in plays}) == len(plays)
    assert {(tuple(sorted(map(CARDS.get, action[2]))), move.kind, move.key) for action, move in plays} == expected
    for action, move in plays:
        played = guandan.classify(actions.to_action_text(action, move), level)
        assert (played.kind, played.key) == (move.kind, move.key)


def test_bots_play_matches_and_records_validate(client, port, run_json, tmp_path):
    record = tmp_path / "matches.jsonl"
    report = run_json(
        "arena",
        "guandan",
        "random",
        format_team_spec(client, port, "{north,south}"),
        "--matches",
        "--deals",
        1,
        "--record",
        record,
    )
    assert report["forfeits"] == [0, 0], report["forfeit_details"]
    assert run_json("records", "validate", record)["valid"] == 2
    won = round(2 * report["win_rate"])
    for name, position in (("north", 0), ("south", 2)):
        summary = json.loads((tmp_path / f"{name}.json").read_text())
        stages = summary["stages"]
        assert summary["positions"] == [position]
        assert summary["victories"] == [2 - won, won] * 2
        assert stages["notify beginning"] == stages["notify episodeOver"] == report["rounds"]
        assert stages["notify tribute"] == stages["notify back"] == report["rounds"] - 2 - stages["notify anti-tribute"]
        assert min(stages["act tribute"], stages["act back"]) > 0


def test_two_teams_share_port(client, port):
    report = arena.compare(
        "guandan", format_team_spec(client, port, "{a,b}"), format_team_spec(client, port, "{c,d}"), 2, workers=2
    )
    assert (report["games"], report["forfeits"]) == (4, [0, 0])


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [("raise", "crashed", "KeyError: 'rank'"), ("stall", "stalled", "no answer"), ("range", "illegal", "no actIndex")],
)
def test_failing_bot_forfeits_one_round_and_restarts(client, port, fault, kind, cause):
    report = arena.compare("guandan", "random", format_team_spec(client, port, "{a,b}", fault), 2, timeout=2)
    assert (report["forfeits"], report["forfeit_details"][1][kind]) == ([0, 1], 1)
    assert cause in report["forfeit_details"][1]["first"][0]["message"]
    assert report["without_forfeits"]["games"] == 2


def test_waits_for_externally_started_bots(client, port, start_python):
    host = start_python("-m", "paizhuo", "arena", "guandan", "random", f"njupt@{port}", "--deals", 1, "--json")
    bots = []
    for name in "ab":
        assert f"ws://127.0.0.1:{port}/game/" in host.stderr.readline()
        bots.append(start_python(client, port, name))
    assert json.loads(host.communicate()[0])["forfeits"] == [0, 0]
    assert [bot.wait(30) for bot in bots] == [0, 0]


def test_reports_bot_startup_error(port):
    with pytest.raises(PaizhuoError, match=r"did not connect.*No module named 'ws5py'"):
        arena.compare("guandan", "random", f"njupt@{port}:" + shlex.join([sys.executable, "-c", "import ws5py"]), 1)


def test_error_names_busy_port(port):
    with socket.create_server(("127.0.0.1", port)), pytest.raises(PaizhuoError, match=f"cannot listen on .*{port}"):
        arena.load_player("guandan", f"njupt@{port}")


def test_rejects_browser_origin(port):
    with accept_connections(port), pytest.raises(InvalidStatus, match="403"):
        connect(f"ws://127.0.0.1:{port}/game/a", origin="https://example.org", proxy=None)
