"""Batched, compiled play gives the results of plain play, one game at a time."""

import numpy as np
import pytest

from paizhuo import agents, games
from paizhuo.agents.base import DecisionBatch, supports_batches
from paizhuo.agents.net import NetAgent
from paizhuo.agents.random_agent import RandomAgent
from paizhuo.arena import match_runner
from paizhuo.arena.match_runner import MIN_COMPILED_DEALS, MatchConfig, MatchRunner


def play_both_ways(config, deal_count):
    sequential, batched = MatchRunner(config, 1), MatchRunner(config, MIN_COMPILED_DEALS)
    batched._play_round = None  # the sequential path must not run
    return sequential.play_deals(3, 3 + deal_count), batched.play_deals(3, 3 + deal_count)


@pytest.mark.parametrize(
    ("game", "rules", "players", "openers", "matches", "deal_count"),
    [
        ("doudizhu", "douzero", ("rule", "random"), None, False, 30),
        ("doudizhu", "standard", ("net", "rule"), ("rule", "net"), False, 8),
        ("doudizhu", "standard+free_bids", ("rule", "net"), ("random", "random:seed=1"), False, 5),
        ("guandan", "random_level", ("rule", "net"), ("rule", "net"), False, 4),
        ("guandan", "standard", ("random", "rule"), ("random", "rule"), True, 1),
    ],
)
def test_batched_games_equal_sequential_games(game, rules, players, openers, matches, deal_count):
    config = MatchConfig(game, rules, 5, players, openers or players, bool(openers), matches, 60, record=True)
    expected, actual = play_both_ways(config, deal_count)
    assert actual == expected
    assert all(outcome.rounds for deal in actual for outcome in deal)


def test_opening_turn_limit_applies_to_batches(monkeypatch):
    monkeypatch.setattr(match_runner, "MAX_OPENING_TURNS", 2)
    players = ("rule", "random")
    expected, actual = play_both_ways(
        MatchConfig("doudizhu", "standard", 1, players, players, True, False, 60, True), 4
    )
    assert actual == expected
    assert {outcome.scores == [0] for deal in actual for outcome in deal} == {True, False}


def test_batch_agent_receives_only_concealed_states():
    batches = []

    class RecordingAgent(RandomAgent):
        def select_moves(self, batch):
            batches.append(batch)
            return super().select_moves(batch)

    players = (RecordingAgent("doudizhu"), "random")
    MatchRunner(MatchConfig("doudizhu", "douzero", 0, players, players, False, False, 60, False), 1000).play_deals(0, 1)
    initial_game = games.create_game("doudizhu", seed=0, rules="douzero", opening=False)
    assert batches[0].states.tolist() == [list(initial_game.view(0).state)] != [list(initial_game.state)]


def test_agent_that_replaces_act_is_not_batched():
    class FirstMoveAgent(NetAgent):
        def act(self, view):
            return view.legal_moves[0]

    patched = agents.load("doudizhu", "rule")
    patched.act = FirstMoveAgent.act
    assert [name for name in agents.AGENT_NAMES if supports_batches(agents.load("doudizhu", name))] == [
        "random",
        "rule",
        "net",
    ]
    assert not supports_batches(FirstMoveAgent("doudizhu"))
    assert not supports_batches(patched)


def test_near_tie_is_decided_as_for_single_view():
    net, views = agents.load("doudizhu", "net"), [games.create_game("doudizhu", seed=seed).view(0) for seed in range(5)]
    # All moves tie, except for a rounding error that depends on the batch size.
    net._run_actor = lambda encoded: (np.arange(len(encoded.moves)) * 1e-6 * (len(encoded.observations) > 1), None)
    move_counts = np.array([len(view.legal_moves) for view in views])
    batch = DecisionBatch("doudizhu", np.array([view.state for view in views]), move_counts, np.zeros(5, np.int64))
    assert net.select_moves(batch).tolist() == [net.act(view).code for view in views]
