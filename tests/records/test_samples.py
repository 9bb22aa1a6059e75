"""The human games of the dataset's public sample."""

import json

import pytest

from paizhuo import records
from tests.records import factories

FILES = {"doudizhu_games": (33, 33, 911), "guandan_matches": (3, 32, 2530), "guandan_rounds": (8, 8, 671)}


def load_samples(shared, name):
    return [json.loads(line) for line in (shared / "kscb" / f"{name}.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("name", FILES)
def test_every_game_validates_and_every_move_is_listed(shared, name):
    actual = list(records.read(shared / "kscb" / f"{name}.jsonl"))
    assert [record.problem for record in actual if record.problem] == []
    games = [game for record in actual for game in record.games]
    decisions = [decision for record in actual for decision in record.decisions()]
    assert (len(actual), len(games), len(decisions)) == FILES[name]
    assert all(game.finished for game in games)
    for decision in decisions:
        assert decision.legal_moves[decision.choice] == decision.turn.move
        assert set(decision.turn.cards) <= set(decision.view.hand)


@pytest.mark.parametrize("name", ["doudizhu_games", "guandan_matches"])
def test_documented_fields_suffice(shared, name):
    for data in load_samples(shared, name):
        bare, full = factories.replay_data(factories.keep_documented_fields(data)), factories.replay_data(data)
        assert bare.problem is None
        for actual_value, expected_value in zip(bare.rounds, full.rounds, strict=True):
            assert actual_value.moves == expected_value.moves[expected_value.replay_input.transfer_count :]
            assert (actual_value.roles, actual_value.facts.get("level")) == (
                expected_value.roles,
                expected_value.facts.get("level"),
            )
            assert actual_value.game().hands == expected_value.game().hands


def test_each_round_validates_alone(shared):
    for match in load_samples(shared, "guandan_matches"):
        for sample, within in zip(match["rounds"], factories.replay_data(match).rounds):
            assert factories.replay_data(sample).rounds[0].moves == within.moves


def test_bare_rounds_inherit_level_from_previous_line(shared, tmp_path):
    path = factories.save_lines(
        tmp_path / "rounds.jsonl", *map(factories.keep_documented_fields, load_samples(shared, "guandan_rounds"))
    )
    actual = list(records.read(path))
    assert [deal.facts["level"] for record in actual for deal in record.rounds] == list("2343525")
    assert actual[5].sample_id == "GD_MATCH_0003_ROUND_007"  # the sample lacks the sixth round
    assert "states no level" in actual[5].problem.message
    assert records.pick(path, line=5).rounds[0].moves == actual[4].rounds[0].moves


@pytest.mark.parametrize("name", FILES)
def test_written_results_match_dataset(shared, name):
    for data in load_samples(shared, name):
        games = factories.replay_data(data).games
        again = records.to_record(games if "rounds" in data else games[0], data["sample_id"])
        for actual_value, expected_value in zip(
            factories.list_samples(again), factories.list_samples(data), strict=True
        ):
            for key in expected_value["result"].keys() - {"players", "fan"}:
                assert actual_value["result"][key] == expected_value["result"][key]
            kinds = factories.EVENTS[data["game"]]
            for (_, written_sample), (_, real) in zip(
                factories.find_events(actual_value, *kinds), factories.find_events(expected_value, *kinds), strict=True
            ):
                assert [written_sample.get(key) for key in ("uid", "pattern", "bei_shu")] == [
                    real.get(key) for key in ("uid", "pattern", "bei_shu")
                ]


@pytest.mark.parametrize("name", FILES)
def test_detects_any_missing_decision(shared, name):
    sample = factories.list_samples(load_samples(shared, name)[0])[-1]
    for index, _ in factories.find_events(sample, *factories.EVENTS[sample["game"]]):
        damaged = {**sample, "events": sample["events"][:index] + sample["events"][index + 1 :]}
        assert factories.replay_data(damaged).problem is not None


@pytest.mark.parametrize("name", FILES)
def test_detects_any_changed_result_field(shared, name):
    for data in load_samples(shared, name):
        sample = factories.list_samples(data)[-1]
        for holder in (sample["result"], *sample["result"]["players"]):
            for key in holder.keys() - {"players", "uid", "is_cap", "can_cut"}:
                value = holder[key]
                if key == "hand":
                    holder[key] = value[1:] if value else [19]
                else:
                    holder[key] = not value if isinstance(value, bool) else value + 1
                assert key in factories.replay_data(sample).problem.message
                holder[key] = value


def test_statistics_table(shared):
    metrics = records.stats(record for name in FILES for record in records.read(shared / "kscb" / f"{name}.jsonl"))
    games = load_samples(shared, "doudizhu_games")
    landlord_won = [
        player["is_winner"] for game in games for player in game["result"]["players"] if player["uid"] == game["banker"]
    ]
    assert metrics["doudizhu"]["win_rates"]["landlord"] == sum(landlord_won) / 33
    assert metrics["doudizhu"]["bombs"] == sum(game["result"]["bomb_count"] for game in games)
    assert metrics["doudizhu"]["rounds_by"]["spring"]["spring"] == sum(game["result"]["is_spring"] for game in games)
    guandan = metrics["guandan"]
    assert (guandan["matches"], guandan["rounds"], guandan["decisions"]) == (3, 40, 3201)
    assert guandan["decisions_per_match"] == 2530 / 3
