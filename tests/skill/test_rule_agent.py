"""The Dou Dizhu rule agent, which backs `suggest` on a bare Python."""

import pytest

from paizhuo import IllegalMoveError, agents
from paizhuo.doudizhu import Game

RULE, RANDOM = (agents.load("doudizhu", name) for name in ("rule", "random"))


def choose_ranks(hands, *actions):
    game = Game.from_deal(hands)
    for action in actions:
        game.play(action)
    return RULE.act(game.view(game.current_player)).ranks


def test_beats_random_on_both_sides():
    wins = 0
    for number in range(40):
        game, side = Game(1, number=number // 2, opening=False), number % 2
        while not game.finished:
            view = game.view(game.current_player)
            game.play((RULE if game.teams[view.seat] == side else RANDOM).act(view))
        wins += game.scores[side] > 0
    assert wins >= 35


@pytest.mark.parametrize("rules", ["skill", "standard", "douzero"])
def test_ranks_every_move_with_a_reason(rules):
    for number in range(4):
        game = Game(2, rules, number=number)
        while not game.finished:
            view = game.view(game.current_player)
            choices = RULE.rank(view)
            assert sorted(choice.move for choice in choices) == sorted(view.legal_moves)
            assert choices[0].move == RULE.act(view) and all(choice.reason.count("。") == 1 for choice in choices)
            game.play(RANDOM.act(view))
    with pytest.raises(IllegalMoveError):
        RULE.act(game.view(0))


def test_bids_by_strength_and_never_below_standing_bid():
    hands = ["33445566778899TTJ", "3456789 TJ QQ KK AA 22", "345 7 T J QQ KK AA 22 BR 6"]
    game = Game.from_deal(hands)
    assert RULE.act(game.view(0)).key == 0
    assert RULE.act(Game.from_deal(hands, first_bidder=2).view(2)).key == 3
    for number in range(100):
        game = Game(3, number=number)
        game.bid(2)
        assert RULE.act(game.view(1)).key != 1


HANDS = ["3 456789TJQ 456789TJQ K", "33 44 5 6 7 8 9 T J Q AAA 22", "3 5 6 7 8 9 T J Q KKK A 22 BR"]
NEARLY_OUT = ("445566778899TTJJQQ", "pass", "pass")


def test_does_not_overtake_partner():
    assert choose_ranks(HANDS, "3", "4") == ""


def test_plays_last_cards():
    assert choose_ranks(["33445566778899TTJJQQ", "33445566778899TTK", "JJQQKKKAAAA2222BR"]) == "33445566778899TTJJQQ"


def test_blocks_landlord_with_one_card():
    assert choose_ranks(HANDS, *NEARLY_OUT, "3", "4") in ("2", "B", "R", "BR")


def test_avoids_low_single_against_one_card():
    assert len(choose_ranks(HANDS, *NEARLY_OUT, "3", "2", "pass", "pass")) > 1


def test_keeps_rocket_early():
    assert choose_ranks(HANDS, "3", "pass") not in ("", "B", "R", "BR")
