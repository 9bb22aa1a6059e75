import random

import numpy as np
import pytest

from paizhuo import IllegalMoveError, PaizhuoError, games
from paizhuo.envs import BatchedEnv

RULES = {"doudizhu": "douzero", "guandan": "random_level"}
each_game = pytest.mark.parametrize("name", games.GAME_NAMES)


def encode_interpreted(name, state, seat, moves):
    """Return the features from uncompiled kernels. Lists raise if a kernel writes outside its row."""
    features = games.get_features(name, 2)
    scratch, observation = [0] * features.scratch_size, [0] * features.observation_size
    features.encode_observation(list(state), seat, observation, scratch)
    candidates = [[0] * features.candidate_size for _ in moves]
    for move, row in zip(moves, candidates):
        features.encode_move(list(state), move.code, row, scratch)
    return observation, candidates


def sample_choices(batch, generator):
    return generator.integers(np.diff(batch.offsets))


@each_game
@pytest.mark.parametrize("opening", [False, True])
def test_batches_match_games_and_interpreted_features(name, opening):
    size, generator, finished = 2, np.random.default_rng(1), 0
    env = BatchedEnv(name, size, seed=5, rules=RULES[name], opening=opening, hidden=True, features=2)

    def create_game(number):
        return games.create_game(name, seed=5, rules=RULES[name], number=number, opening=opening)

    tables, batch = [create_game(number) for number in range(size)], env.reset()
    while finished < 3:
        choices = sample_choices(batch, generator)
        for table, game in enumerate(tables):
            rows, seat = slice(*batch.offsets[table : table + 2]), game.current_player
            assert batch.moves[rows].tolist() == [move.code for move in game.legal_moves()]
            assert (batch.seats[table], batch.opening[table]) == (seat, game.phase != "playing")
            observation, candidates = encode_interpreted(name, game.state, seat, game.legal_moves()[:8])
            assert batch.observations[table].tolist() == observation
            assert batch.candidates[rows][:8].tolist() == candidates
            hidden = [0] * env.features.hidden_size
            env.features.encode_hidden(list(game.state), seat, hidden, [0] * env.features.scratch_size)
            assert batch.hidden[table].tolist() == hidden
            game.play(game.legal_moves()[choices[table]])
        batch = env.step(choices)
        for table, game in enumerate(tables):
            assert (batch.done[table], tuple(batch.rewards[table])) == (game.finished, game.scores)
            if game.finished:
                finished += 1
                tables[table] = create_game(game.setup["number"] + size)


@each_game
@pytest.mark.parametrize("seed", range(3))
def test_features_are_independent_of_hidden_cards(name, seed):
    game, generator, changed = games.create_game(name, seed=seed, rules=RULES[name]), random.Random(seed), 0
    while not game.finished:
        seat, moves = game.current_player, game.legal_moves()
        sampled_moves = generator.sample(moves, min(3, len(moves)))
        redealt = list(game.state)
        game.kernels.redeal(redealt, seat, generator.getrandbits(60))
        changed += tuple(redealt) != game.state
        expected_rows = encode_interpreted(name, game.state, seat, sampled_moves)
        assert encode_interpreted(name, redealt, seat, sampled_moves) == expected_rows
        assert encode_interpreted(name, game.view(seat).state, seat, sampled_moves) == expected_rows
        game.play(sampled_moves[0])
    assert changed > 10


@each_game
def test_batches_are_independent_of_threads_and_skip_forced_moves(name):
    envs = [BatchedEnv(name, 51, seed=3, rules=RULES[name], opening=0.5, skip_forced=True, threads=n) for n in (1, 3)]
    generator, (one, other), finished = np.random.default_rng(0), (env.reset() for env in envs), 0
    for _ in range(120):
        assert all(np.array_equal(*fields) for fields in zip(one, other))
        assert np.diff(one.offsets).min() > 1
        assert one.hidden.shape == (51, 0)
        finished += one.done.sum()
        choices = sample_choices(one, generator)
        one, other = (env.step(choices) for env in envs)
    assert finished > 30


def test_invalid_step_raises_and_preserves_state():
    env, reference_env = BatchedEnv("doudizhu", 3), BatchedEnv("doudizhu", 3)
    with pytest.raises(PaizhuoError, match="reset"):
        env.step([0, 0, 0])
    env.reset(), reference_env.reset()
    for choices in ([0, 0], [0.0, 0.0, 0.0], None):
        with pytest.raises(PaizhuoError, match="must be 3 ints"):
            env.step(choices)
    for invalid_choice in (-1, 5000):
        with pytest.raises(IllegalMoveError, match=f"table 1 has moves 0 to .*, not {invalid_choice}"):
            env.step([0, invalid_choice, 0])
    assert np.array_equal(env.step([0, 1, 2]).observations, reference_env.step([0, 1, 2]).observations)


@pytest.mark.parametrize(
    "options", [{"size": 0}, {"size": 10**9}, {"size": 1, "threads": 0}, {"size": 1, "opening": 2}]
)
def test_rejects_options_out_of_range(options):
    with pytest.raises(PaizhuoError, match=r"must be .* from"):
        BatchedEnv("doudizhu", **options)
