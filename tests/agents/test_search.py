import itertools
import random
from types import SimpleNamespace

import numpy as np
import pytest

from paizhuo import agents, games
from paizhuo.agents import search
from paizhuo.agents.determinization import sample_deals
from paizhuo.agents.ragged_logits import log_softmax, select_best_rows
from paizhuo.doudizhu.state import HANDS
from paizhuo.solver.engine import can_force_win

for_each_game = pytest.mark.parametrize("name", games.GAME_NAMES)


def is_forced_win(game, seat):
    """Plain minimax over `Game` objects."""
    if game.finished:
        return game.scores[seat] > 0

    def is_win_after(move):
        game.play(move)
        won = is_forced_win(game, seat)
        game.undo()
        return won

    choose = any if game.teams[game.current_player] == game.teams[seat] else all
    return choose(map(is_win_after, game.legal_moves()))


def generate_endgames(name, card_count, count):
    generator = random.Random(0)
    for seed in range(10_000):
        game = games.create_game(name, seed=seed, opening=False)
        while not game.finished:
            game.play(generator.choice(game.legal_moves()))
        for _ in range(4):
            game.undo()
        if sum(map(len, game.hands)) <= card_count:
            yield game
            count -= 1
            if not count:
                return


@for_each_game
def test_prover_agrees_with_minimax(name):
    results = set()
    for game in generate_endgames(name, 8, 25):
        for seat in range(2):
            expected = is_forced_win(game, seat)
            assert can_force_win(name, np.array([game.state] * 2), seat, 8, 10**7) == expected
            assert not can_force_win(name, np.array([game.state]), seat, 8, 0)
            results.add(expected)
    assert results == {True, False}


@for_each_game
def test_sampled_deals_are_consistent_with_view(name):
    net, game = agents.load(name, "net"), games.create_game(name, seed=4, opening=False)
    for _ in range(14):
        game.play(net.act(game.view(game.current_player)))
    view = game.view(game.current_player)
    deals = sample_deals(net, view, 1, 200, 20).tolist()
    assert len(set(map(tuple, deals))) > 1
    for deal in deals:
        game.kernels.conceal(deal, view.seat)
        assert tuple(deal) == view.state


def test_weighted_deals_have_lower_error_than_uniform_deals():
    net, errors = agents.load("doudizhu", "net"), np.zeros(2)

    def get_rank_counts(states):
        return np.asarray(states)[..., HANDS : HANDS + 3, None] >> np.arange(0, 45, 3) & 7

    for seed in range(30):
        game = games.create_game("doudizhu", seed=seed, opening=False)
        while len(game.history) < 14 and not game.finished:
            game.play(net.act(game.view(game.current_player)))
        view = game.view(0)
        for index, known in enumerate((view, view._replace(recent_states=()))):
            errors[index] += np.abs(
                get_rank_counts(sample_deals(net, known, seed, 200, 50)) - get_rank_counts(game.state)
            ).mean()
    assert errors[0] < 0.95 * errors[1]


@for_each_game
def test_sampled_deals_follow_belief_head(name):
    net, game = agents.load(name, "net"), games.create_game(name, seed=4, opening=False)
    seat_count, rank_count, class_count = net.operations.features.hand_shape

    def get_hidden_counts(states):
        hidden = net.operations.encode(np.array(states), np.zeros(len(states), np.int64), hidden=True).hidden
        return hidden[:, -seat_count * rank_count :].astype(int)

    def measure_error():
        deals = sample_deals(net, game.view(game.current_player), 0, 256, 32)
        return np.abs(get_hidden_counts(deals) - true_counts).mean()

    true_counts = get_hidden_counts([game.state])
    uniform_error = measure_error()
    net.network.shape = net.network.shape._replace(belief=True)
    net.network.compute_belief_logits = lambda *_: -2.0 * np.abs(np.arange(class_count) - true_counts[..., None])
    assert measure_error() < 0.8 * uniform_error


@pytest.mark.parametrize(("seconds", "max_duration"), [(1, 10), (21, 10), (26, 24)])
def test_time_budget_has_margin_for_slower_round(monkeypatch, seconds, max_duration):
    def sample_and_advance_clock(*arguments):
        rounds.append(next(lengths))
        return sample_deals(*arguments)

    monkeypatch.setattr(search, "time", SimpleNamespace(monotonic=lambda: sum(rounds)))
    monkeypatch.setattr(search, "sample_deals", sample_and_advance_clock)
    agent, durations = agents.load("doudizhu", "search", seconds=seconds), []
    for seed in range(8):
        rounds, lengths = [], itertools.cycle([10, 14])
        agent.act(games.create_game("doudizhu", seed=seed, opening=False).view(0))
        durations.append(sum(rounds))
    assert max(durations) == max_duration


def test_ragged_softmax_and_argmax():
    offsets, logits = np.array([0, 1, 4, 6]), np.array([5.0, 0, np.log(3), np.log(3), 900, -900])
    log_probabilities = log_softmax(logits, offsets)
    assert np.exp(log_probabilities) == pytest.approx([1, 1 / 7, 3 / 7, 3 / 7, 1, 0])
    assert select_best_rows(logits, offsets).tolist() == [0, 2, 4]
