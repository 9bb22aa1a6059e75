import copy
import pickle
import random
from functools import partial

import numpy as np
import pytest

from paizhuo import IllegalMoveError, PaizhuoError, agents, games, guandan
from paizhuo.core.cards import DECK
from paizhuo.envs import BatchedEnv, pettingzoo_env

conformance = pytest.importorskip("pettingzoo.test")

SETUPS = [
    ("doudizhu", {}),
    ("doudizhu", {"opening": True, "rules": "douzero"}),
    ("guandan", {}),
    ("guandan", {"opening": True, "rules": "random_level+any_return"}),
]


@pytest.mark.filterwarnings("ignore::UserWarning")  # api_test frowns on dict observations outside its own games
@pytest.mark.parametrize(("name", "options"), SETUPS)
def test_passes_pettingzoo_conformance_tests(name, options):
    create_env = partial(pettingzoo_env, name, **options)
    conformance.api_test(create_env(), num_cycles=200)
    conformance.seed_test(create_env, num_cycles=200)


def test_actions_match_rlcard():
    expected_names = pytest.importorskip("rlcard.games.doudizhu.utils").ID_2_ACTION
    actual_names = list(pettingzoo_env("doudizhu").action_names)
    assert len(actual_names) == 27_472
    assert sorted(actual_names) == sorted(expected_names)
    assert (actual_names[:1480], actual_names[22_334:]) == (expected_names[:1480], expected_names[22_334:])
    assert pettingzoo_env("doudizhu", opening=True).action_names == (*actual_names, "bid 0", "bid 1", "bid 2", "bid 3")


def test_guandan_actions_are_unique_at_every_level():
    env, used = pettingzoo_env("guandan"), set()
    for level in range(2, 15):
        plays = guandan.legal_moves(DECK * 2, level=level)
        numbers = {env.action_of(play) for play in plays}
        assert len(numbers) == len(plays)
        used |= numbers
    assert used == set(range(len(env.action_names) - 1))


@pytest.mark.parametrize(("name", "options"), SETUPS)
def test_env_matches_game_objects(name, options):
    env, rng = pettingzoo_env(name, **options), random.Random(0)
    for number in range(12):
        env.reset(seed=None if number else 9)
        game, rewards = games.create_game(name, seed=9, number=number, **{"opening": False, **options}), {}
        for agent in env.agent_iter():
            observation, rewards[agent], is_terminated, _, info = env.last()
            assert is_terminated == game.finished
            if is_terminated:
                env.step(None)
                continue
            moves = game.legal_moves()
            assert agent == f"player_{game.current_player}"
            assert info["legal_actions"] == [env.action_of(move) for move in moves]
            assert np.flatnonzero(observation["action_mask"]).tolist() == sorted(info["legal_actions"])
            move = rng.choice(moves)
            game.play(move)
            env.step(env.action_of(move))
        assert tuple(rewards[agent] for agent in env.possible_agents) == game.scores
        assert env.game().actions() == game.actions()


@pytest.mark.parametrize("name", games.GAME_NAMES)
def test_observations_match_batched_env(name):
    env, batched = pettingzoo_env(name), BatchedEnv(name, 1, seed=2)
    env.reset(seed=2)
    batch = batched.reset()
    while not batch.done[0]:
        observation, _, _, _, info = env.last()
        assert np.array_equal(observation["observation"], batch.observations[0])
        env.step(info["legal_actions"][0])
        batch = batched.step([0])


@pytest.mark.parametrize("action", [27_471, -1, 10**9, None, "3", 0.5])
def test_illegal_action_preserves_state(action):
    env = pettingzoo_env("doudizhu", render_mode="ansi")
    env.reset(seed=1)
    before = env.render()
    with pytest.raises(IllegalMoveError):
        env.step(action)
    assert env.render() == before
    assert not env.observe("player_1")["action_mask"].any()


def test_requires_reset():
    env = pettingzoo_env("doudizhu")
    for call in (partial(env.step, 0), partial(env.observe, "player_0"), env.last):
        with pytest.raises(PaizhuoError, match="reset"):
            call()


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_copy_is_independent(duplicate):
    env = pettingzoo_env("doudizhu")
    env.reset(seed=1)
    env_copy = duplicate(env)
    move = agents.load("doudizhu", "random").act(env_copy.game().view(0))
    env_copy.step(env_copy.action_of(move))
    assert ([turn.move for turn in env_copy.game().history], env.game().history) == ([move], ())


def test_rejects_unknown_agent_or_move():
    env = pettingzoo_env("doudizhu")
    env.reset(seed=1)
    with pytest.raises(PaizhuoError, match="no agent 'player_3'"):
        env.observe("player_3")
    for move in ("33", guandan.classify("33"), games.create_game("doudizhu").legal_moves()[0]):
        with pytest.raises(IllegalMoveError, match="not an action"):
            env.action_of(move)


@pytest.mark.parametrize(("rules", "amounts"), [("standard", [0, 3]), ("standard+free_bids", [0, 1, 2, 3])])
def test_action_mask_follows_the_standing_bid(rules, amounts):
    env = pettingzoo_env("doudizhu", rules=rules, opening=True)
    env.reset(seed=1)
    env.step(env.action_names.index("bid 2"))
    (indices,) = env.last()[0]["action_mask"].nonzero()
    assert [env.action_names[index] for index in indices] == [f"bid {amount}" for amount in amounts]
