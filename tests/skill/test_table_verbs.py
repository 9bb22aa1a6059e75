"""`auto`, `undo`, `next` and the verbs that help a player."""

import json
from collections import Counter

import pytest

from paizhuo import agents, games, records
from paizhuo.agents.stdlib_net import StdlibNetAgent
from paizhuo.core.cards import CARD_RANKS, RANK_NAMES
from paizhuo.skill import state_file
from tests.skill.cli_client import SkillClient, run_cli

each_game = pytest.mark.parametrize("name", games.GAME_NAMES)
VERBS = {"bidding": "bid", "playing": "play", "tribute": "give"}


def create_client(directory, name, seed=3, *options):
    return SkillClient(directory, "--game", name, "--seed", seed, "--view", 0, "--agent", "rule", *options)


def read_game(client):
    return state_file.read_match(str(client.path)).game


def make_user_move(client, *options):
    game = read_game(client)
    turn = game.resolve(agents.load(game.name, "rule").act(game.view(0)))
    return client(VERBS[game.phase], 0, game.notate(turn), *options)


def play_round(client):
    """Return the output of each call."""
    outputs, round_count = [client("auto", "--brief")], len(client("show").get("earlier_rounds", ()))
    while outputs[-1]["phase"] != "finished" and len(client("show").get("earlier_rounds", ())) == round_count:
        outputs.append(make_user_move(client, "--auto", "--brief"))
    return outputs


@each_game
def test_auto_equals_single_turns_and_stops_only_at_a_choice(tmp_path, name):
    (tmp_path / "single").mkdir()
    client, single = create_client(tmp_path, name), create_client(tmp_path / "single", name)
    forced_pass_count = 0
    while len(read_game(client).history) < 30 and not read_game(client).finished:
        events = client("auto")["_events"]
        assert [single("auto", "--one")["_events"] for _ in events] == [[event] for event in events]
        assert client("show") == single("show")
        assert client("auto")["_events"] == single("auto", "--one")["_events"] == []
        own_events = [event for event in events if event.startswith("你")]
        assert all("不要" in event for event in own_events)
        forced_pass_count += len(own_events)
        if not read_game(client).finished:
            assert client("hint", 0) != ["PASS"] and client("view", 0)["current_player"] == 0
            make_user_move(client), make_user_move(single)
    assert forced_pass_count or name == "guandan"


@pytest.mark.parametrize(("name", "max_calls", "max_bytes"), [("doudizhu", 20, 15_000), ("guandan", 40, 35_000)])
def test_round_fits_its_budget_and_ends_with_leftover_hands(tmp_path, name, max_calls, max_bytes):
    client = create_client(tmp_path, name)
    outputs = play_round(client)
    assert len(outputs) < max_calls
    assert sum(len(json.dumps(output, ensure_ascii=False).encode()) for output in outputs) < max_bytes
    leftovers = filter(None, state_file.read_rounds(client.path)[0].hands)
    assert all(" ".join(hand) in "".join(outputs[-1]["_events"]) for hand in leftovers)


@each_game
def test_undo_restores_each_earlier_choice(tmp_path, name):
    client, states = create_client(tmp_path, name), []
    client("auto")
    while not read_game(client).finished and read_game(client).facts().get("round", 1) == 1:
        states.append(client("show"))
        make_user_move(client, "--auto")
    for expected in reversed(states):
        assert "悔棋" in client("undo", "--brief")["_events"][0]
        assert client("show") == expected
    assert client.assert_rejected("undo")["_code"] == "nothing_to_undo"
    assert not list(tmp_path.glob("*.previous-*"))


def test_next_rotates_first_bidder_and_sums_scores(tmp_path):
    client, scores = create_client(tmp_path, "doudizhu"), []
    assert client.assert_rejected("next")["_code"] == "not_finished"
    for number in range(1, 5):
        play_round(client)
        scores.append(client("show")["scores"])
        view = client("next")
        assert (view["current_player"], view["total_scores"]) == (number % 3, list(map(sum, zip(*scores))))
        assert view["board"][0].startswith(f"第{number + 1}盘｜累计得分: 你 {view['total_scores'][0]:+}")
    assert client.assert_rejected("undo")["_code"] == "nothing_to_undo"
    output = tmp_path / "deals.jsonl"
    assert run_cli("records", "save", client.path, "--output", output)[0] == 0
    assert [list(record.games[0].scores) for record in records.read(output)] == scores


def test_level_sets_both_teams_and_is_rejected_for_doudizhu(tmp_path):
    client = create_client(tmp_path, "guandan", 3, "--level", "q")
    assert [client("view", 0)[field] for field in ("level", "levels", "wild")] == ["Q", ["Q", "Q"], "♥Q"]
    play_round(client)
    assert "Q" in client("view", 0)["levels"] and read_game(client).create_rematch().level == "Q"
    for options in (["--level", "5"], ["--game", "guandan", "--level", "1"], ["--agent", "x.safetensors"]):
        status, output = run_cli("new", *options)
        assert status == 1 and json.loads(output)["_code"] in ("bad_level", "unknown_agent")


@each_game
def test_counter_and_arrangement_match_the_hands(tmp_path, name):
    client = create_client(tmp_path, name)
    client("auto")
    for _ in range(3):
        make_user_move(client, "--auto")
    hands = client("show")["hands"]
    expected = Counter(RANK_NAMES[CARD_RANKS[card]] for hand in hands[1:] for card in hand)
    assert +Counter(client("counter")["unseen"]) == expected
    assert sorted(card for play in client("arrange")["plays"] for card in play["cards"]) == sorted(hands[0])
    for verb in ("counter", "arrange", "review"):
        assert client.assert_rejected(verb, 1)["_code"] == "hidden_seat"


def test_board_and_hints_show_straight_flushes(tmp_path):
    client = create_client(tmp_path, "guandan", 346)
    flushes = ["♠A ♠2 ♠3 ♠4 ♠5", "♠2 ♠3 ♠4 ♠5 ♠6", "♠3 ♠4 ♠5 ♠6 ♠7"]
    assert client("hint", 0, "同花顺") == flushes == client("arrange")["straight_flushes"][::-1]
    assert flushes[2] in "".join(client("view", 0, "--brief")["board"])
    error = client.assert_rejected("play", 0, "同花顺", "--brief")
    assert (error["_code"], error["_choices"]) == ("ambiguous_move", flushes) and flushes[0] in error["_message"]


def test_review_names_a_wasted_rocket(tmp_path):
    client = SkillClient.from_fixed_deal(tmp_path)
    client("play", 0, "王炸")
    review = client("review")
    assert (review["decisions"], review["agreed"], review["moves"][0]["played"]) == (1, 0, "小王 大王")
    assert review["moves"][0]["cost"] > 0


@each_game
def test_stdlib_net_equals_numpy_net(name):
    stdlib_net, net = StdlibNetAgent(name), agents.load(name, "net")
    game = games.create_game(name, seed=2, rules="random_level" if name == "guandan" else "standard")
    while not game.finished:
        view = game.view(game.current_player)
        for actual, expected in zip(stdlib_net.evaluate_moves(view), net.evaluate_moves(view), strict=True):
            assert actual == pytest.approx(expected, abs=2e-3)
        game.play(net.act(view))
