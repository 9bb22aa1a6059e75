"""Version 2 of the features, against expected values computed from the public history of a `Game`."""

import random

import numpy as np
import pytest

from paizhuo import PaizhuoError, games
from paizhuo.batch.operations import NO_MOVE, BatchOperations
from paizhuo.envs import BatchedEnv

RULES = {"doudizhu": "standard", "guandan": "random_level"}
each_game = pytest.mark.parametrize("name", games.GAME_NAMES)


@each_game
def test_version_2_appends_columns_to_default_version_1(name):
    envs = [BatchedEnv(name, 16, rules=RULES[name], opening=0.5, hidden=True, **each) for each in ({}, {"features": 2})]
    assert [env.features.version for env in envs] == [1, 2]
    rng, (old, new), column_maxima = np.random.default_rng(0), (env.reset() for env in envs), []
    for _ in range(150):
        for field in ("observations", "candidates", "hidden"):
            expected = getattr(old, field)
            assert np.array_equal(getattr(new, field)[:, : expected.shape[1]], expected)
        column_maxima.append([rows[:, -1].max() for rows in (new.observations, new.candidates, new.hidden)])
        choices = rng.integers(np.diff(old.offsets))
        old, new = (env.step(choices) for env in envs)
    assert np.max(column_maxima, axis=0).all()  # the declared widths end at a column that is used


@pytest.mark.parametrize("version", [0, 3, "2"])
def test_rejects_unknown_version(version):
    with pytest.raises(PaizhuoError, match="features must be"):
        BatchedEnv("doudizhu", 1, features=version)


def get_history_column(name, move):
    """Return a play's column in a history block, as docs/environments.md tables it."""
    if name == "doudizhu":
        types = {"single": 0, "pair": 1, "triple": 2, "triple_single": 2, "triple_pair": 2}
        return 15 * types.get(move.kind, 3) + move.key - 3
    if move.kind in ("straight_flush", "four_jokers"):
        return 59
    kinds = ("single", "pair", "triple", "full_house", "straight", "three_pairs", "two_triples", "bomb")
    offset, keys_per_column = list(zip((0, 16, 32, 39, 46, 50, 54, 58), (1, 1, 2, 2, 4, 4, 4, 8)))[
        kinds.index(move.kind)
    ]
    return offset + (move.key - 2) // keys_per_column


def count_ranks(name, game, seat):
    """Return a hand as a counts block, from the names of its cards."""
    cards = [card.replace("10", "T").replace("小王", "B").replace("大王", "R") for card in game.view(seat).hand]
    if name == "doudizhu":
        return [sum(rank in card for card in cards) for rank in "3456789TJQKA2BR"]
    level = game.facts()["level"].replace("10", "T")
    wild_count = sum(level in card and "♥" in card for card in cards)
    counts = {rank: sum(rank in card for card in cards) for rank in "23456789TJQKABR"}
    level_count, counts[level] = counts[level] - wild_count, 0
    return [*list(counts.values())[:13], level_count, counts["B"], counts["R"], wild_count]


@each_game
@pytest.mark.parametrize("seed", range(4))
def test_history_and_hand_columns_match_the_game(name, seed):
    game, rng = games.create_game(name, seed=seed, rules=RULES[name]), random.Random(seed)
    operations, seat_count = BatchOperations(name), len(game.scores)
    history_offset, stride = games.get_features(name).observation_size, {"doudizhu": 180, "guandan": 199}[name]
    expected = np.zeros((seat_count, 3, 60), np.uint8)  # declined, led, followed
    while not game.finished:
        seat, states = game.current_player, np.array([game.state])
        encoded = operations.encode(states, operations.advance(states, np.array([NO_MOVE]))[0], hidden=True)
        others = [(seat + step) % seat_count for step in range(1, seat_count)]
        blocks = encoded.observations[0, history_offset:][: stride * len(others)].reshape(-1, stride)
        assert np.array_equal(blocks[:, :180].reshape(-1, 3, 60), expected[others])
        hands = [count for other in others for count in count_ranks(name, game, other)]
        assert encoded.hidden[0, -len(hands) :].tolist() == hands
        move, to_beat = rng.choice(game.legal_moves()), game.view(seat).to_beat
        if move.kind == "pass":
            expected[seat, 0, get_history_column(name, to_beat.move)] |= game.teams[seat] != game.teams[to_beat.seat]
        elif game.phase == "playing":
            expected[seat, 2 if to_beat else 1, get_history_column(name, move)] = 1
        game.play(move)
    assert expected.any(axis=(0, 2)).all()
