"""Rising bids, the `free_bids` option and the migration of stored rule-set names."""

from itertools import product

import pytest

from paizhuo import games
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.doudizhu import Game


@pytest.mark.parametrize("rules", ["standard", "standard+free_bids", "free_bids", "skill", "douzero"])
def test_legal_bids_in_every_bidding_sequence(rules):
    for bids in product(range(4), repeat=3):
        game, standing_bid = Game(1, rules), 0
        for amount in bids:
            expected = [bid for bid in (1, 2, 3) if rules != "standard" or bid > standing_bid] + [0]
            assert [move.key for move in game.legal_moves()] == expected
            if amount not in expected:
                state = game.state
                for action in (f"叫{amount}分", Game(1).resolve(str(amount)).move):
                    with pytest.raises(IllegalMoveError, match=f"standing bid of {standing_bid}") as error:
                        game.play(action)
                    assert (error.value.code, game.state) == ("bad_bid", state)
                break
            game.bid(amount)
            standing_bid = max(standing_bid, amount)
            if amount == 3:
                break


def test_restore_names_the_upgrade_step_for_a_bid_that_does_not_rise():
    setup, actions = {"seed": 1, "rules": "standard", "number": 0, "opening": True}, ["bid 2", "bid 2", "bid 1"]
    with pytest.raises(IllegalMoveError, match=r"action 2 .*standing bid of 2.*standard\+free_bids"):
        Game.restore(setup, actions)
    game = Game.restore({**setup, "rules": games.migrate_rules_v1("doudizhu", "standard")}, actions)
    assert (game.landlord, game.facts()["stake"]) == (1, 2)


@pytest.mark.parametrize(("game_name", "rules"), [("doudizhu", "skill"), ("guandan", "standard")])
def test_migration_keeps_other_names(game_name, rules):
    assert games.migrate_rules_v1(game_name, rules) == rules


@pytest.mark.parametrize("rules", ["standard+skill", "standard+", "standard+no_tribute"])
def test_invalid_combinations_are_rejected(rules):
    with pytest.raises(PaizhuoError) as error:
        Game(1, rules)
    assert error.value.code == "unknown_rules"
