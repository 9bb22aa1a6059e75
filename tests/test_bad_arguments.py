"""Argument validation in the Python API: NumPy integers are accepted, and a bad argument is a `PaizhuoError`."""

import copy
import json
import pickle
import random

import numpy as np
import pytest

from paizhuo import IllegalMoveError, NotationError, PaizhuoError, agents, arena, doudizhu, games, guandan
from paizhuo.batch.operations import BatchOperations
from paizhuo.core.cards import CARD_RANKS
from paizhuo.envs import BatchedEnv

NON_INTEGERS = [1.0, 1.5, "1", b"1", [1], {1: 1}, np.array([1, 1]), float("nan"), object()]
each_game = pytest.mark.parametrize("name", games.GAME_NAMES)


def assert_rejected(call, *arguments, **options):
    with pytest.raises(PaizhuoError) as raised:
        call(*arguments, **options)
    return raised.value


@each_game
def test_integer_arguments_accept_numpy_integers_only(name):
    game = games.create_game(name, seed=np.uint64(3), number=np.int8(2), opening=np.False_)
    duplicate_game = games.restore_game(name, json.loads(json.dumps(game.setup)))
    assert (
        game.view(np.int32(1))
        == duplicate_game.view(1)
        == games.create_game(name, seed=3, number=2, opening=False).view(1)
    )
    for bad in [*NON_INTEGERS, None, -1, 4]:
        assert assert_rejected(game.view, bad).code == assert_rejected(game.hand, bad).code == "bad_seat"
    for bad in NON_INTEGERS:
        assert (
            assert_rejected(games.create_game, name, seed=bad).code
            == assert_rejected(games.create_game, name, number=bad).code
            == "bad_seed"
        )
        assert_rejected(games.create_game, bad)
        assert_rejected(games.create_game, name, rules=bad)


@each_game
def test_move_from_numpy_code_is_playable(name):
    game = games.create_game(name, seed=1, opening=False)
    while not game.finished:
        game.play(game.move_of(np.int64(game.legal_moves()[0].code)))
    assert {type(value) for value in (*game.state, *(turn.move.code for turn in game.history))} == {int}


@each_game
def test_ranks_of_legal_move_are_legal(name):
    rng = random.Random(1)
    for number in range(6):
        game = games.create_game(name, seed=5, number=number, opening=False)
        while moves := game.legal_moves():
            for move in rng.sample(moves, min(len(moves), 12)):
                assert sorted(game.resolve(move.ranks).move.ranks) == sorted(move.ranks)
            game.play(rng.choice(moves))


@each_game
def test_from_deal_accepts_any_sequence_of_cards_or_ranks(name):
    dealt = games.create_game(name, seed=2, opening=False)
    from_deal = type(dealt).from_deal
    assert from_deal(np.array(list(map(list, dealt.hands)), object)).hands == dealt.hands
    ranks = ["".join(CARD_RANKS[card] for card in hand) for hand in dealt.hands]
    assert ["".join(CARD_RANKS[card] for card in hand) for hand in from_deal(iter(ranks)).hands] == ranks
    for bad in (None, 7, "".join(ranks), dict.fromkeys(ranks), [None] * dealt.seats, [[3]] * dealt.seats, ranks[1:]):
        assert_rejected(from_deal, bad)
    options = {"doudizhu": ("bid", "first_bidder"), "guandan": ("leader", "round", "previous", "failures", "levels")}
    for option in options[name]:
        for bad in [*NON_INTEGERS, -1]:
            if option != "failures" or not isinstance(bad, np.ndarray):
                assert_rejected(from_deal, ranks, **{option: bad})


@each_game
def test_rejects_invalid_setup(name):
    setup = games.create_game(name, seed=1).setup
    for bad in (None, [], {**setup, "colour": 1}, {**setup, "deal": 5}, {**setup, "deal": {"hands": []}}):
        assert_rejected(games.restore_game, name, bad)
    for bad in (None, "pass", 3, [3]):
        assert_rejected(games.restore_game, name, setup, bad)


@each_game
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda value: pickle.loads(pickle.dumps(value))])
def test_objects_support_copy_and_pickle(name, clone):
    game = games.create_game(name, seed=1, opening=False)
    game.play(game.legal_moves()[0])
    duplicate_game, view = clone(game), game.view(game.current_player)
    assert clone(view) == duplicate_game.view(duplicate_game.current_player) == view
    duplicate_game.play("pass")
    assert game.view(game.current_player) == view
    error = clone(assert_rejected(game.view, 9))
    assert (error.code, "not 9" in str(error)) == ("bad_seat", True)
    env = BatchedEnv(name, 4, threads=2)
    env.reset()
    assert all(map(np.array_equal, clone(env).step([1] * 4), env.step([1] * 4)))


def test_rejects_excess_copies():
    for rank, max_copies in (("3", 4), ("2", 4), ("B", 1), ("R", 1)):
        assert doudizhu.legal_moves(rank * max_copies + "7")
        for copies in range(max_copies + 1, 70):
            assert assert_rejected(doudizhu.legal_moves, rank * copies + "7").code == "too_many_copies"
    assert assert_rejected(doudizhu.legal_moves, "♠3 ♠3").code == "too_many_copies"
    assert "3 10 小王 is no play" in str(assert_rejected(doudizhu.classify, "3TB"))


def test_bid_errors_distinguish_notation_from_legality():
    game = doudizhu.Game(1)
    assert [type(assert_rejected(game.play, text)) for text in ("banana", "bid x", "bid 4", "-1", "♠3 ♥3")] == [
        *[NotationError] * 2,
        *[IllegalMoveError] * 3,
    ]


def test_rejects_beat_that_is_not_a_play_of_the_game():
    bid, transfer = doudizhu.Game(1).legal_moves()[0], guandan.Game(1, "random_level").legal_moves()[0]
    assert transfer.kind == "tribute"
    for module, foreign in ((doudizhu, guandan.classify("33")), (guandan, doudizhu.classify("33"))):
        for move in (bid, transfer, foreign):
            assert assert_rejected(module.legal_moves, "4455", move).code == "not_a_play"


def test_rule_agent_rejects_other_game():
    for name, other in (games.GAME_NAMES, games.GAME_NAMES[::-1]):
        game = games.create_game(other, seed=1)
        assert assert_rejected(agents.load(name, "rule").rank, game.view(game.current_player)).code == "wrong_game"


def test_runs_validate_arguments():
    for bad in [*NON_INTEGERS, None]:
        for option in ("size", "threads", "seed"):
            assert_rejected(BatchedEnv, "doudizhu", **{"size": 2, option: bad})
        for option in ("count", "threads", "seed"):
            assert_rejected(arena.simulate, "doudizhu", **{"count": 2, option: bad})
        for option in ("deals", "workers", "seed", "first"):
            assert_rejected(arena.compare, "doudizhu", **{"first": "random", "second": "random", option: bad})
    for bad in ("1", None, float("nan"), -1):
        assert_rejected(BatchedEnv, "doudizhu", 2, opening=bad)
        assert_rejected(arena.compare, "doudizhu", "random", "random", timeout=bad)
    env = BatchedEnv("doudizhu", np.int8(2), seed=np.int32(1))
    assert np.array_equal(env.reset().moves, BatchedEnv("doudizhu", 2, seed=1).reset().moves)
    assert_rejected(env.step, [[0], [0, 1]])
    assert json.dumps(arena.compare("doudizhu", "random", "random", np.int64(2), seed=np.int32(1))) == json.dumps(
        arena.compare("doudizhu", "random", "random", 2, seed=1)
    )


def test_batch_operations_reject_wrong_shape():
    operations, states = BatchOperations("doudizhu"), np.array([doudizhu.Game(1).state] * 2)
    for bad in (states[:1], states[:, 1:], states[0], states.astype(float), np.array([guandan.Game(1).state] * 2)):
        assert_rejected(operations.advance, bad, np.full(2, -1))
        assert_rejected(operations.encode, bad, np.zeros(2, np.int64))
