"""Inputs and outputs of the wrong format or type, and null in place of absent keys."""

import gzip
import json

import pytest

from paizhuo import PaizhuoError, doudizhu, records
from tests.records import factories


@pytest.mark.parametrize("name", ["a.parquet", "a.CSV", "a.zip", "a.csv.gz", "a.tar.gz"])
def test_write_rejects_an_extension_of_another_format(tmp_path, name):
    with pytest.raises(PaizhuoError, match="JSON Lines"):
        records.write(tmp_path / name, [factories.create_record("doudizhu")])
    assert not list(tmp_path.iterdir())


def test_write_accepts_one_record_and_rejects_other_types(tmp_path):
    path, record = tmp_path / "games.jsonl", factories.create_record("doudizhu")
    assert records.write(path, record) == 1
    for value in ("", None, doudizhu.Game(0), [doudizhu.Game(0)], [[record]], {"A": record}, [{"game": object()}]):
        with pytest.raises(PaizhuoError, match="record"):
            records.write(path, value)
    assert json.loads(path.read_text()) == record


@pytest.mark.parametrize("compress", [bytes, gzip.compress])
@pytest.mark.parametrize(
    ("content", "expected_cause"),
    [
        (b"PK\x03\x04\n\x00\n\x01", "zip"),
        (b"PAR1\n\x00\n\x01", "Parquet"),
        (b"\x89PNG\r\n\x1a\n\x00", "image"),
        ("{}\n{}\n".encode("utf-16"), "UTF-16"),
        (json.dumps({"game": "DouDizhu"}, indent=2).encode(), "pretty-printed"),
        (json.dumps([{"game": "DouDizhu"}], indent=2).encode(), "JSON array"),
        (json.dumps([{"game": "DouDizhu"}]).encode(), "JSON array"),
    ],
)
def test_another_format_gives_one_problem(tmp_path, compress, content, expected_cause):
    path = tmp_path / "games.jsonl"
    path.write_bytes(compress(content))
    [record] = records.read(path)
    assert expected_cause in record.problem.message
    assert records.pick(path, line=3).problem == record.problem


def fill_nulls(value, keys):
    """Give every object in `value` all of `keys`, with null for the absent ones."""
    if isinstance(value, dict):
        return dict.fromkeys(keys) | {key: fill_nulls(item, keys) for key, item in value.items()}
    return [fill_nulls(item, keys) for item in value] if isinstance(value, list) else value


@pytest.mark.parametrize("name", ["doudizhu", "guandan"])
@pytest.mark.parametrize("transform", [dict, factories.keep_documented_fields])
def test_null_is_equivalent_to_an_absent_key(name, transform):
    keys = {"newround", "toptimes", "rounds", "round_count", "paizhuo_key"}
    for game_name in ("doudizhu", "guandan"):
        json.loads(json.dumps(factories.create_record(game_name)), object_hook=keys.update)
    record = transform(factories.create_record(name))
    expected, actual = factories.replay_data(record), factories.replay_data(fill_nulls(record, keys))
    assert actual.problem is None
    assert [deal.moves for deal in actual.rounds] == [deal.moves for deal in expected.rounds]


def test_version_2_standard_requires_rising_bids():
    game = doudizhu.Game(3, "standard+free_bids")
    for amount in (2, 2, 1):
        game.bid(amount)
    record = records.to_record(factories.play_to_end(game), "FREE_BIDS")
    factories.assert_rejected(
        factories.override_game_rule(record, paizhuo={"version": 2, "rules": "standard"}), "requires more than 2", 4
    )
