"""What each verb prints and saves, in Dou Dizhu."""

import json
import re

import pytest

from paizhuo import agents
from paizhuo.doudizhu import Game
from tests.skill.cli_client import SkillClient, run_cli

CARD = re.compile(r"[♣♦♥♠](?:10|[2-9JQKA])|[大小]王")


def find_cards(output):
    return set(CARD.findall(json.dumps(output, ensure_ascii=False)))


def test_new_game():
    status, output = run_cli("new", "--seed", 123)
    state = json.loads(output)
    unset = {"landlord": -1, "bids": [-1] * 3, "last_move": None, "last_player": -1, "winner": -1, "history": []}
    assert status == 0 and output.isascii() and output == run_cli("new", "--seed", 123)[1]
    assert (
        state.items() >= {"phase": "bidding", "current_player": 0, "pass_count": 0, "rules": "skill", **unset}.items()
    )
    assert [*map(len, state["hands"]), len(state["kitty"]), len(find_cards(state))] == [17, 17, 17, 3, 54]
    first, second = (json.loads(run_cli("new")[1]) for _ in range(2))
    assert first["hands"] != second["hands"] and float(first["setup"]["seed"]) == first["setup"]["seed"]


def test_bidding(tmp_path):
    client = SkillClient(tmp_path, "--seed", 1)
    dealt = client("show")
    assert client("hint", 0) == []
    client("bid", 0, 0), client("bid", 1, "不叫")
    redealt = client("bid", 2, 0)
    assert "重新发牌" in redealt["_event"] and redealt["hands"] != dealt["hands"] and redealt["bids"] == [-1] * 3
    client("bid", 0, 2), client("bid", 1, 2)
    state = client("bid", 2, 1)
    assert (state["phase"], state["landlord"], state["current_player"], state["bids"]) == ("playing", 1, 1, [2, 2, 1])
    assert set(state["hands"][1]) == {*redealt["hands"][1], *redealt["kitty"]}
    assert find_cards(state["_event"]) == set(state["kitty"])


def test_trick(tmp_path):
    client = SkillClient.from_fixed_deal(tmp_path)
    state = client("play", 0, "♦5", "♣5")
    assert state["last_move"] == {"mt": "pair", "key": 5, "length": 1, "cards": ["♣5", "♦5"]}
    assert (state["last_player"], state["pass_count"], state["current_player"]) == (0, 0, 1)
    assert {field: value for field, value in state.items() if field[0] != "_"} == json.loads(client.path.read_bytes())
    assert client("pass", 1)["pass_count"] == 1
    state = client("play", 2, "不要")
    assert (state["last_move"], state["last_player"], state["pass_count"], state["current_player"]) == (None, -1, 0, 0)
    assert state["history"][1:] == [{"player": 1, "action": "pass"}, {"player": 2, "action": "pass"}]


@pytest.mark.parametrize(
    ("typed", "cards", "key", "length"),
    [
        ("对7", "♣7 ♦7", 7, 1),
        ("出A", "♣A", 14, 1),
        ("双k", "♣K ♦K", 13, 1),
        ("5678910j", "♣5 ♣6 ♣7 ♣8 ♣9 ♣10 ♣J", 11, 7),
        ("♥️7 ♣７", "♣7 ♥7", 7, 1),
        ("王炸", "小王 大王", 17, 1),
    ],
)
def test_shorthand_is_resolved_and_reported(tmp_path, typed, cards, key, length):
    state = SkillClient.from_fixed_deal(tmp_path)("play", 0, typed)
    assert [state["_move"][field] for field in ("cards", "key", "length")] == [cards.split(), key, length]
    assert cards in state["_event"]


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (("play", 1, "3"), "not_your_turn"),
        (("play", 3, "3"), "bad_seat"),
        (("play", "me", "3"), "bad_seat"),
        (("play", 0, "2"), "not_in_hand"),
        (("play", 0, "34"), "not_a_play"),
        (("play", 0, "炸"), "ambiguous_move"),
        (("play", 0, " "), "bad_notation"),
        (("play", 0, "3" * 5000), "bad_notation"),
        (("pass", 0), "must_lead"),
        (("bid", 0, "3"), "wrong_phase"),
        (("give", 0, "3"), "wrong_phase"),
    ],
)
def test_rejection_prints_unchanged_state(tmp_path, command, code):
    client = SkillClient.from_fixed_deal(tmp_path)
    printed_json = client.assert_rejected(*command)
    printed_json.pop("_choices", None)
    assert printed_json.pop("_error") and printed_json.pop("_code") == code
    assert max(printed_json.pop("_message")) >= "一" and printed_json == client("show")


@pytest.mark.parametrize(
    ("command", "code"),
    [
        (("play", 0, "3"), "wrong_phase"),
        (("pass", 0), "wrong_phase"),
        (("bid", 0, "4"), "bad_bid"),
        (("bid", 0, "-1"), "bad_bid"),
        (("bid", 0, ""), "bad_notation"),
    ],
)
def test_bid_rejects_other_text(tmp_path, command, code):
    assert SkillClient(tmp_path).assert_rejected(*command)["_code"] == code


@pytest.mark.parametrize("arguments", [("play", "game.json", 0), ("new", "--seed", "x"), ("new", "--rules", "house")])
def test_usage_error_is_json(arguments):
    status, output = run_cli(*arguments)
    assert status and set(json.loads(output)) - {"_message"} == {"_error", "_code"}


def test_hints(tmp_path):
    client = SkillClient.from_fixed_deal(tmp_path)
    leads = client("hint", 0)
    assert (leads[0], leads[-1], client("hint", 1)) == ("♣3", "小王 大王", []) and "PASS" not in leads
    client("play", 0, "KK")
    assert client("hint", 1) == ["PASS"] and client("view", 1)["must_pass"]
    client("play", 1, "PASS")
    assert client("hint", 2) == ["♦A ♥A", "♣2 ♦2", "♣2 ♦2 ♥2 ♠2", "PASS"] and not client("view", 2)["must_pass"]


def test_view_groups_hand_and_shows_move_to_beat(tmp_path):
    client = SkillClient.from_fixed_deal(tmp_path)
    assert client("view", 0)["groups"]["bombs"] == ["小王 大王"]
    view = client("play", 0, "33", "--view", 2)
    assert view["groups"] == {
        "singles": ["♠6", "♠7", "♠9", "♠10", "♠J"],
        "pairs": ["♥K ♠K"],
        "triples": ["♦Q ♥Q ♠Q", "♦A ♥A ♠A"],
        "bombs": ["♣2 ♦2 ♥2 ♠2"],
    }
    assert (view["hand_sizes"], view["to_beat"]) == ([18, 17, 17], "♣3 ♦3（对子）")
    assert view["board"][-1] == "轮到玩家1（农民）出牌，要压过玩家0（地主）的 ♣3 ♦3（对子）"


def test_full_game_leaks_nothing_to_seat_0(tmp_path):
    client = SkillClient(tmp_path, "--seed", 987654321)
    view = client("view", 0)
    while view["phase"] != "finished":
        assert not find_cards(client("suggest", view["current_player"], "--agent", "rule")["reason"])
        view, state = client.follow_advice(view["current_player"], "--view", 0), client("show")
        hidden = {*state["hands"][1], *state["hands"][2], *state["kitty"]}
        if state["landlord"] >= 0:
            hidden -= set(state["kitty"])
        if state["phase"] == "finished":
            assert view["leftover_hands"] == state["hands"]
            hidden = set()
        assert not find_cards(view) & hidden and "987654321" not in json.dumps(view)
    assert state["hands"][view["winner"]] == [] and view["last_player"] == view["winner"]
    assert sum(view["scores"]) == 0 and "获胜" in view["_event"]
    assert (
        client.assert_rejected("pass", view["winner"])["_code"]
        == client.assert_rejected("suggest", 0)["_code"]
        == "game_over"
    )
    assert client("hint", view["winner"]) == []


def test_read_only_verb_errors_contain_no_state(tmp_path):
    client = SkillClient.from_fixed_deal(tmp_path)
    for command in (
        ("view", 3),
        ("hint", -1),
        ("suggest", 1),
        ("suggest", 0, "--agent", "x"),
        ("pass", 0, "--view", 9),
    ):
        assert set(client.assert_rejected(*command)) - {"_message"} == {"_error", "_code"}
    printed_json = client.assert_rejected("play", 0, "♣3 ♣4", "--view", 1)
    assert printed_json["_code"] == "not_a_play" and find_cards(printed_json) == find_cards(client("view", 1))


def test_advice_depends_only_on_view(tmp_path):
    landlord, second, third = Game(5, opening=False).hands
    advice = [
        SkillClient(tmp_path, game=Game.from_deal(hands))("suggest", 0, "--agent", "rule")
        for hands in ([landlord, second, third], [landlord, third, second])
    ]
    assert advice[0] == advice[1] and advice[0]["reason"]


def test_suggest_uses_strongest_agent_and_gives_reason(tmp_path, monkeypatch):
    monkeypatch.setattr("paizhuo.agents.registry.list_available_agents", lambda game: ("rule", "random"))
    client = SkillClient.from_fixed_deal(tmp_path)
    before, advice = client.path.read_bytes(), client("suggest", 0)
    assert advice["agent"] == "random" and advice["reason"] and advice["argument"] in client("hint", 0)
    assert client.path.read_bytes() == before


def test_suggest_ignores_reason_of_other_agents(tmp_path, monkeypatch):
    def rank(self, view):
        return [agents.Choice(view.legal_moves[0], 0.25, "我还有王炸。")]

    monkeypatch.setattr("paizhuo.agents.random_agent.RandomAgent.rank", rank)
    advice = SkillClient.from_fixed_deal(tmp_path)("suggest", 0, "--agent", "random")
    assert (advice["argument"], advice["win_chance"]) == ("♣3", 0.25) and "王炸" not in advice["reason"]
