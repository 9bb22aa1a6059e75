"""A view built from one hand and the public turns equals that seat's view in the full game."""

import random

import pytest

from paizhuo import PaizhuoError, agents, doudizhu, guandan, records
from paizhuo.coach import advise
from paizhuo.core.observation import Note, split_turns
from paizhuo.doudizhu.observation import observe_game as observe_doudizhu
from paizhuo.guandan.observation import observe_game as observe_guandan

FARMER_HAND = "3345567799TTJQQK2"
GUANDAN_HAND = "33445566778899TTJJQQKKAA2WB"


def play_random_turns(game, rng, turn_count):
    while len(game.history) < turn_count and not game.finished:
        game.play(rng.choice(game.legal_moves()))
    return game


def describe_doudizhu(game, seat, dealt_hands):
    bids = [turn.move.key for turn in game.history if turn.move.kind == "bid"]
    plays = [str(turn.move) for turn in game.history[len(bids) :]]
    return {"hand": dealt_hands[seat], "seat": seat, "bids": bids, "kitty": game.facts()["kitty"], "plays": plays}


def describe_guandan(game, seat, initial_game):
    facts, actions = game.facts(), game.actions()
    transfer_count = len(facts["transfers"])
    return {
        "hand": initial_game.hand(seat),
        "seat": seat,
        "level": game.level,
        "rules": game.rules,
        "leader": initial_game.current_player,
        "previous": facts["previous"],
        "refused": facts["refused"],
        "transfers": actions[:transfer_count],
        "plays": actions[transfer_count:],
    }


def test_doudizhu_view_equals_view_in_full_game():
    rng = random.Random(0)
    for seed in range(150):
        dealt_hands = doudizhu.Game(seed).hands
        game, seat = play_random_turns(doudizhu.Game(seed), rng, rng.choice([1, 2, rng.randrange(80)])), seed % 3
        if game.facts()["redeals"]:
            continue
        view, expected = observe_doudizhu(**describe_doudizhu(game, seat, dealt_hands)).view, game.view(seat)
        assert (view.state, view.recent_states) == (expected.state, expected.recent_states)
        assert (view.legal_moves, view.hand_sizes) == (expected.legal_moves, expected.hand_sizes)
        assert [turn[:2] for turn in view.history] == [turn[:2] for turn in expected.history]


def test_guandan_view_equals_view_in_full_game():
    rng, refusal_count = random.Random(0), 0
    for seed in range(60):
        initial_game, seat = guandan.Game(seed, "random_level", opening=seed % 4 != 0), rng.randrange(4)
        game = play_random_turns(initial_game.copy(), rng, rng.choice([1, 2, 3, rng.randrange(200)]))
        assert observe_guandan(**describe_guandan(game, seat, initial_game)) == (game.view(seat), ())
        refusal_count += game.facts()["refused"]
    assert refusal_count


def test_guandan_accepts_legal_history_without_suits():
    rng = random.Random(1)
    for seed in range(25):
        initial_game = guandan.Game(seed, "random_level", opening=False)
        game = play_random_turns(initial_game.copy(), rng, 300)
        arguments = describe_guandan(game, 0, initial_game)
        arguments["plays"] = [
            action if turn.seat == 0 or turn.move.kind == "straight_flush" else str(turn.move)
            for action, turn in zip(game.actions(), game.history)
        ]
        if seed % 2 and all(turn.move.kind != "straight_flush" for turn in game.history if turn.seat == 0):
            wild = game.facts()["wild"]
            arguments["hand"] = ["W" if card == wild else card.lstrip("♠♥♣♦") for card in arguments["hand"]]
            arguments["plays"] = [
                str(turn.move) if turn.seat == 0 else action for action, turn in zip(game.actions(), game.history)
            ]
        view = observe_guandan(**arguments).view
        assert [turn[:2] for turn in view.history] == [turn[:2] for turn in game.history]


def test_human_rounds_are_followed_without_suits(shared):
    for game in (game for record in records.read(shared / "kscb/guandan_matches.jsonl") for game in record.games):
        transfer_count, actions = len(game.facts()["transfers"]), game.actions()
        initial_game = game.restore(game.setup, actions[:transfer_count])
        turns = list(zip(actions, game.history))[transfer_count:]
        plays = [action if turn.move.kind == "straight_flush" else str(turn.move) for action, turn in turns]
        history = {"level": game.level, "leader": initial_game.current_player, "plays": plays, "rules": game.rules}
        for seat in (1, 3):
            assert (
                observe_guandan(initial_game.hand(seat), seat, **history).view.facts["order"] == game.facts()["order"]
            )


@pytest.mark.parametrize("agent_name", ["rule", "net", "search"])
def test_advice_equals_ranking_in_full_game(agent_name):
    rng = random.Random(2)
    game, initial_round = play_random_turns(doudizhu.Game(4), rng, 12), guandan.Game(4, "random_level")
    played_round = play_random_turns(initial_round.copy(), rng, 14)
    for position, arguments in (
        (game, describe_doudizhu(game, game.current_player, doudizhu.Game(4).hands)),
        (played_round, describe_guandan(played_round, played_round.current_player, initial_round)),
    ):
        expected = agents.load(position.name, agent_name).rank(position.view(position.current_player))
        assert advise(position.name, agent=agent_name, **arguments).choices == expected


@pytest.mark.parametrize(
    "plays", ["44 pass", "4 4, 不要", "对子 44 过", "♠4 ♥4；过", "对4、pass、", ["44", "pass"], "４４\npass\n"]
)
def test_turns_are_read_as_typed(plays):
    view = observe_doudizhu(FARMER_HAND, 2, landlord=0, plays=plays).view
    assert [str(turn.move) for turn in view.history] == ["44", "pass"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"plays": "333"}, r"turn 1 \('333'\): that makes 5 of 3"),
        ({"plays": "88 77"}, r"turn 2 \('77'\): 77 \(pair\) does not beat 88"),
        ({"plays": "88 77 333"}, "turn 2"),
        ({"plays": "4 A"}, r"turn 2 \('A'\): it is the turn of seat 1, whose hand has too few of A"),
        ({"plays": "pass"}, "turn 1 .* cannot pass"),
        ({"plays": "4 pass R", "kitty": "4AR"}, "turn 3 .* 2 of 大王"),
        ({"plays": "4 xyz"}, "turn 2"),
        ({"plays": ["三带一 8888"]}, "turn 1"),
        ({"hand": "345"}, "has 3 cards"),
        ({"kitty": "333"}, "the hand and the kitty: that makes 5 of 3"),
        ({"landlord": 1}, "give the kitty"),
        ({"landlord": None, "plays": "4"}, "need the landlord"),
        ({"bids": "2 1"}, r"bid 2 \('1'\): a bid of 1 does not exceed"),
        ({"bids": "1 3"}, "do not make seat 0 the landlord"),
        ({"bids": "0 0 0"}, "dealt again"),
        ({"plays": "pass " * 501}, "the limit is 500"),
    ],
)
def test_impossible_doudizhu_history_names_turn_and_cause(arguments, message):
    with pytest.raises(PaizhuoError, match=message):
        observe_doudizhu(**{"hand": FARMER_HAND, "seat": 1, "landlord": 0, **arguments})


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"plays": "BB"}, r"turn 1 \('BB'\): .* for seat 0, holds only 1 of 小王"),
        ({"plays": "55 44"}, "turn 2 .* does not beat"),
        ({"plays": "5 pass R"}, "turn 3 .* seat 2: the hand holds no 大王"),
        ({"previous": [0, 1, 2, 3], "plays": "5"}, "turn 1 .* tribute is not complete"),
        ({"transfers": "R"}, "transfer 1 .* no tribute or return is due"),
        ({"previous": [0, 1, 2, 3], "transfers": "W"}, "transfer 1"),
        ({"previous": [0, 1, 2, 3], "transfers": "A 5", "plays": "R"}, "turn 1 .* seat 3, holds no 大王"),
        ({"previous": [0, 1, 3, 2], "refused": True}, "cannot be refused"),
        ({"refused": True}, "no tribute is due"),
        ({"hand": "345"}, "has 3 cards"),
    ],
)
def test_impossible_guandan_history_names_turn_and_cause(arguments, message):
    with pytest.raises(PaizhuoError, match=message):
        observe_guandan(**{"hand": GUANDAN_HAND, "seat": 2, **arguments})


def test_guandan_notes_name_missing_suits_that_matter():
    hand = guandan.Game.from_position([GUANDAN_HAND, "3"]).hand(0)
    assert observe_guandan(hand, 3, plays="5 7 9").notes == ()
    assert observe_guandan(hand, 3, plays="5 2").notes == (Note("wild_suit", 2),)
    assert observe_guandan(GUANDAN_HAND, 3, plays="5, 同花顺 34567").notes[1:] == (Note("flush_suit", 2),)
    view, notes = observe_guandan(GUANDAN_HAND, 0)
    assert notes == (Note("hand_suits"),)
    assert "straight_flush" not in {move.kind for move in view.legal_moves}


def test_reading_stays_with_its_turn():
    turns = ["4567W as straight 7", "同花顺 34567", "pass"]
    assert split_turns(" ".join(turns), "plays") == turns


def test_split_turns_rejects_other_types():
    with pytest.raises(PaizhuoError, match="plays must be a string or a list"):
        split_turns(None, "plays")
