import json

import numpy as np
import pytest

from paizhuo import agents, games, records
from paizhuo.agents.base import supports_batch_ranking
from paizhuo.batch.operations import NO_MOVE, BatchOperations
from paizhuo.batch.rollouts import play_random_game
from paizhuo.records import agreement
from paizhuo.records.replayer import Replayer
from paizhuo.records.traces import trace_rounds
from tests.web.server_client import play_to_end


@pytest.mark.parametrize("agent_name", ["rule", "net"])
@pytest.mark.parametrize(("game", "game_count"), [("doudizhu", 8), ("guandan", 3)])
def test_batched_ranking_equals_sequential_ranking(tmp_path, monkeypatch, game, game_count, agent_name):
    path, agent = tmp_path / "games.jsonl", agents.load(game, agent_name)
    played = [play_random_game(game, "standard", 1, number) for number in range(game_count)]
    records.write(path, [records.to_record(each, str(number)) for number, each in enumerate(played)])
    rounds = [record.rounds[0] for record in records.read(path)]
    sequential = [[*map(list, zip(*agreement.rank_decisions(deal, agent)))][:2] for deal in rounds]
    assert [*map(list, agreement.rank_decisions_in_batch(Replayer(game), rounds, agent))] == sequential
    expected = agreement.measure_agreement(rounds, lambda name: agent)
    monkeypatch.setattr(agreement, "MIN_COMPILED_ROUNDS", 0)
    monkeypatch.delattr(agreement, "rank_decisions")
    assert agreement.measure_agreement(rounds, lambda name: agent) == expected


def test_traced_states_have_the_features_of_the_replayed_game(shared):
    house_games = [
        play_to_end(games.create_game("doudizhu", seed=seed, rules="standard+rob+double+wild")) for seed in range(6)
    ]
    lines = [records.Line("", 1, json.dumps(records.to_record(game, "HOUSE")).encode()) for game in house_games]
    all_records = [
        *map(records.replay, lines),
        *(record for path in (shared / "kscb").glob("*.jsonl") for record in records.read(path)),
    ]
    for deal in (deal for record in all_records for deal in record.rounds[:2]):
        operations, states = BatchOperations(deal.name), trace_rounds(Replayer(deal.name), [deal]).states
        expected_states = np.array([game.state for game, _ in deal.generate_positions()])
        counts, _ = operations.advance(states, np.full(len(states), NO_MOVE))
        for actual, expected in zip(
            *(operations.encode(rows, counts, hidden=True) for rows in (states, expected_states))
        ):
            assert np.array_equal(actual, expected), deal.sample_id


@pytest.mark.parametrize("game", games.GAME_NAMES)
def test_search_does_not_inherit_batched_ranking(game):
    assert [name for name in agents.AGENT_NAMES if supports_batch_ranking(agents.load(game, name))] == ["rule", "net"]
