"""Whole GuanDan matches through the same verbs."""

import json

import pytest

from paizhuo import agents
from paizhuo.guandan import Game
from paizhuo.skill import state_file
from paizhuo.skill.match import Match
from tests.skill.cli_client import SkillClient


def play_until_last_turn(game):
    """The game, played to where one more turn ends the round, and that turn."""
    agent = agents.load("guandan", "random")
    while not game.finished:
        game.play(agent.act(game.view(game.current_player)))
    last = game.history[-1]
    game.undo()
    return game, last


@pytest.fixture
def second_round(tmp_path):
    game, last = play_until_last_turn(Game(1))
    client = SkillClient(tmp_path, game=game)
    return client, client("play", last.seat, game.notate(last), "--view", 0)


def test_round_end_starts_next_round_with_tribute(second_round):
    client, view = second_round
    assert (view["round"], view["phase"], view["hand_sizes"]) == (2, "tribute", [27] * 4)
    assert "本局结束" in view["_event"] and "第2局开始" in view["_event"] and view["board"][-1].endswith("进贡")
    payer = view["current_player"]
    assert client.assert_rejected("play", payer, client("hint", payer)[0])["_code"] == "wrong_phase"
    lowest = client("view", payer)["hand"][0]
    assert client.assert_rejected("give", payer, lowest)["_code"] == "bad_tribute"
    assert (
        client("hint", payer)[0]
        not in client.assert_rejected("give", payer, lowest, "--view", (payer + 1) % 4)["_error"]
    )
    while view["phase"] == "tribute":
        seat = view["current_player"]
        view = client("give", seat, client("hint", seat)[0], "--view", 0)
    assert view["hand_sizes"] == [27] * 4 and "贡牌结束" in view["_event"]
    assert not {"setup", "earlier_rounds", "hands"} & set(view)


def test_earlier_rounds_have_checksum(second_round):
    client, _ = second_round
    (earlier,) = client("show")["earlier_rounds"]
    client.edit_fields(earlier_rounds=[{**earlier, "actions": earlier["actions"][:-1]}])
    assert "`earlier_rounds`" in client.assert_rejected("view", 0)["_error"]


def test_whole_match(tmp_path):
    client, match = SkillClient(tmp_path), Match(Game(2))
    while not match.game.finished:
        game, last = play_until_last_turn(match.game)
        client.path.write_text(state_file.serialize_match(match))
        printed_json = client("play", last.seat, game.notate(last))
        match = state_file.read_match(str(client.path))
    rounds = state_file.read_rounds(client.path)
    assert (
        printed_json["phase"] == "finished"
        and printed_json["match_winner"] in (0, 1)
        and "赢得整场比赛" in printed_json["_event"]
    )
    assert len(rounds) == printed_json["round"] > 4 and all(game.finished for game in rounds)
    assert [game.next_game().setup for game in rounds[:-1]] == [game.setup for game in rounds[1:]]


def test_every_hint_resolves_to_its_move(tmp_path):
    games = (Game(3, number=number) for number in range(100))
    game = next(game for game in games if game.hand(game.current_player).count("♥2") == 2)
    client = SkillClient(tmp_path, game=game)
    hints = client("hint", game.current_player)
    assert sorted(game.resolve(hint).move for hint in hints) == sorted(game.legal_moves())
    assert any(" as " in hint for hint in hints) and game.resolve(hints[-1]).move.kind in ("bomb", "straight_flush")
    groups = client("view", game.current_player)["groups"]
    assert groups["wilds"] == ["♥2", "♥2"]
    assert sorted(" ".join(map(" ".join, groups.values())).split()) == sorted(game.hand(game.current_player))


def test_view_is_independent_of_hidden_cards(tmp_path):
    first, second, third, fourth = Game(4).hands
    views = set()
    for hands in ([first, second, third, fourth], [first, third, fourth, second]):
        views.add(json.dumps(SkillClient(tmp_path, game=Game.from_deal(hands))("view", 0)))
    assert len(views) == 1


def test_event_names_inherited_lead(tmp_path):
    game, agent = Game(5), agents.load("guandan", "rule")
    while not game.facts()["order"]:
        game.play(agent.act(game.view(game.current_player)))
    client, partner = SkillClient(tmp_path, game=game), (game.history[-1].seat + 2) % 4
    events = [client("pass", client("show")["current_player"])["_event"] for _ in range(3)]
    assert events[-1].endswith(f"不要。无人再压，玩家{partner}接风，自由出牌。") and "接风" not in events[-2]


def test_game_and_rules_names_are_case_insensitive(tmp_path):
    state = SkillClient(tmp_path, "--game", "GuanDan", "--rules", "Standard")("show")
    assert (state["game"], state["rules"]) == ("guandan", "standard")
