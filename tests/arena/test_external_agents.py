import json
import shlex
import sys

import pytest

from paizhuo import PaizhuoError, arena, doudizhu, games
from paizhuo.agents.external.subprocess_agent import serialize_view
from paizhuo.agents.loader import parse_agent_spec
from tests.arena import players

PLAYERS = "tests.arena.players"


def format_command_spec(program):
    return "cmd:" + shlex.join([sys.executable, "-S", "-c", program])


def format_replying_spec(expression):
    return format_command_spec(
        f"import json, sys\nfor line in sys.stdin.buffer: view = json.loads(line); print({expression}, flush=True)"
    )


def compare_with_random(player, deals=3, **options):
    report = arena.compare("doudizhu", player, "random", deals, **options)
    return {key: value for key, value in report.items() if key != "agents"}


@pytest.mark.parametrize(
    "spec",
    [
        f"{PLAYERS}:play_first_move",
        f"{PLAYERS}:play_with_console_io",
        f"{PLAYERS}:SlowAgent:seconds=0.001",
        format_replying_spec("0"),
        format_replying_spec("json.dumps({'index': 0.0, 'error': None})"),
        format_replying_spec("'\\n' + json.dumps({'move': view['legal_moves'][0]}) + '\\r'"),
        format_replying_spec("json.dumps(view['legal_moves'][0].lower())"),
    ],
)
def test_result_is_independent_of_transport(spec):
    assert compare_with_random(spec) == compare_with_random(players.play_first_move)


def test_accepts_exact_cards_and_shorthand():
    assert compare_with_random(f"{PLAYERS}:play_exact_cards") == compare_with_random(players.play_lowest_single)


@pytest.mark.parametrize(
    ("fault", "kind", "cause"),
    [
        ("raise", "crashed", "ZeroDivisionError: division by zero"),
        ("exit", "crashed", "status 0"),
        ("kill", "crashed", "status -9"),
        ("segfault", "crashed", "status -11"),
        ("sleep", "stalled", "no answer within"),
        ("spin", "stalled", "no answer within"),
        ("none", "illegal", "None"),
        ("number", "illegal", "names no move"),
        ("pass", "illegal", "cannot pass"),
        ("gibberish", "illegal", "cannot read"),
    ],
)
def test_fault_forfeits_one_game(fault, kind, cause):
    report = compare_with_random(f"{PLAYERS}:FaultyAgent:fault={fault}", 1, timeout=1 if kind == "stalled" else 60)
    details = report["forfeit_details"][0]
    assert (report["forfeits"], details[kind]) == ([1, 0], 1)
    assert cause in details["first"][0]["message"]
    assert (report["roles"]["landlord"]["win_rate"], report["roles"]["landlord"]["mean_score"]) == (0, -2)
    assert report["roles"]["farmers"] == compare_with_random(players.play_first_move, 1)["roles"]["farmers"]


@pytest.mark.parametrize(("fault", "kind"), [("raise", "crashed"), ("exit", "crashed"), ("none", "illegal")])
def test_in_process_agent_forfeits(fault, kind):
    report = arena.compare("doudizhu", "random", players.FaultyAgent(fault), 2)
    assert (report["forfeits"], report["forfeit_details"][1][kind]) == ([0, 2], 2)
    assert report["roles"]["farmers"]["win_rate"] == 1


@pytest.mark.parametrize(
    ("spec", "kind"),
    [
        (format_command_spec("pass"), "crashed"),
        (format_command_spec("import time; time.sleep(600)"), "stalled"),
        (format_command_spec("import os, time; os.fork() and os._exit(0); time.sleep(600)"), "stalled"),
        (format_command_spec("while True: print(end='x' * 9999)"), "illegal"),
        (format_replying_spec("'I pass'"), "illegal"),
        (format_replying_spec("-1"), "illegal"),
        (format_replying_spec("'true'"), "illegal"),
        (format_replying_spec("'[' * 100000"), "illegal"),
        (format_replying_spec("'{}'"), "illegal"),
        (format_replying_spec("json.dumps('3' * 5000)"), "illegal"),
        (format_replying_spec("json.dumps({'error': 'out of tokens'})"), "crashed"),
    ],
)
def test_misbehaving_command_forfeits(spec, kind):
    report = compare_with_random(spec, 1, timeout=0.3 if kind == "stalled" else 60)
    assert (report["win_rate"], report["forfeit_details"][0][kind]) == (0, 2)


def test_deals_without_forfeit_are_reported_separately():
    def fail_with_big_joker(view):
        assert view.history or view.hand[-1] != "大王"
        return view.legal_moves[0]

    clean = sum("大王" not in doudizhu.Game(0, number=number, opening=False).hand(0) for number in range(12))
    report = compare_with_random(fail_with_big_joker, 12)
    assert report["forfeits"] == [12 - clean, 0]
    assert report["without_forfeits"]["games"] == 2 * clean


def test_agent_error_text_is_escaped(run_cli):
    spec = format_replying_spec("json.dumps({'error': chr(27) + '[2Joops'})")
    out = run_cli("arena", "doudizhu", spec, "random", "--deals", 1)[1]
    assert "forfeited 2: 2 crashed" in out
    assert "deal 0:  [2Joops" in out


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_request_contains_no_hidden_card(name):
    game = games.create_game(name, seed=3, opening=False)
    for _ in range(5):
        game.play(game.legal_moves()[0])
    seat = game.current_player
    text = json.dumps(serialize_view(game.view(seat)), ensure_ascii=False)
    seen = {*game.hand(seat), *game.facts().get("kitty", ()), *(card for turn in game.history for card in turn.cards)}
    hidden = {card for hand in game.hands for card in hand} - seen
    assert hidden
    assert not [card for card in hidden if f'"{card}"' in text]
    assert "seed" not in text


def test_loaded_player_implements_agent_interface():
    view = doudizhu.Game(1, opening=False).view(0)
    ranking_agent, text_agent = (
        arena.load_player("doudizhu", f"{PLAYERS}:{name}") for name in ("ReverseRankingAgent", "play_exact_cards")
    )
    assert ranking_agent.rank(view) == players.ReverseRankingAgent("doudizhu").rank(view)
    assert text_agent.rank(view)[0].move == text_agent.act(view) == view.legal_moves[0]
    with pytest.raises(PaizhuoError, match="not seat 1's"):
        ranking_agent.act(doudizhu.Game(1, opening=False).view(1))
    ranking_agent.close()
    text_agent.close()


def test_agent_file_may_have_any_name_and_import_siblings(tmp_path):
    directory = tmp_path / "我的 agents"
    directory.mkdir()
    (directory / "neighbour.py").write_text("FIRST = 0")
    for name in ("my-agent v2.py", "random.py"):
        (directory / name).write_text(
            "import neighbour\nact = lambda view: view.legal_moves[neighbour.FIRST]", "utf-8-sig"
        )
        assert compare_with_random(f"{directory / name}:act") == compare_with_random(players.play_first_move)


def test_json_lines_example_beats_random(root):
    report = compare_with_random("cmd:" + shlex.join([sys.executable, str(root / "examples" / "shedder_lines.py")]), 30)
    assert report["forfeits"] == [0, 0]
    assert report["win_rate_ci"][0] > 0.5


@pytest.mark.parametrize(
    ("spec", "expected"),
    [
        ("search:simulations=200,seconds=0.2", ("search", {"simulations": 200, "seconds": 0.2})),
        ("a.b:C:greedy=True, note=x,y", ("a.b:C", {"greedy": True, "note": "x,y"})),
        (r"C:\runs\lr=1\best.safetensors", (r"C:\runs\lr=1\best.safetensors", {})),
        ("search:weights=my run/a.safetensors", ("search", {"weights": "my run/a.safetensors"})),
    ],
)
def test_parses_agent_options(spec, expected):
    assert parse_agent_spec(spec) == expected
