"""KSCB extension version 1 and the Parquet export, in files written by commit 735a279."""

import json
import shutil
from pathlib import Path

import pytest

from paizhuo import records

DATA_DIRECTORY = Path(__file__).parent / "data"


@pytest.fixture
def stored_records(tmp_path):
    return list(records.read(shutil.copy(DATA_DIRECTORY / "kscb_v1.jsonl", tmp_path)))


def summarize_game(game):
    turns = [f"{turn.seat} {turn.move.text} {' '.join(turn.cards)}".strip() for turn in game.history]
    return {"scores": list(game.scores), "turns": turns}


def test_records_replay_and_survive_a_rewrite(stored_records, tmp_path):
    expected = json.loads((DATA_DIRECTORY / "kscb_v1_expected.json").read_text(encoding="utf-8"))
    path = tmp_path / "rewritten.jsonl"
    records.write(path, [records.to_record(record.games, record.sample_id) for record in stored_records])
    for loaded in (stored_records, list(records.read(path))):
        assert [record.problem for record in loaded] == [None, None]
        assert {record.sample_id: list(map(summarize_game, record.games)) for record in loaded} == expected
        assert [record.games[0].rules for record in loaded] == ["standard+free_bids", "standard"]
        assert [deal.facts["tribute"] for deal in loaded[1].rounds] == ["none", "refused", "paid"]


def test_export_reproduces_the_stored_table(stored_records, tmp_path):
    pq = pytest.importorskip("pyarrow.parquet")
    pytest.importorskip("paizhuo.records.parquet").export(stored_records, tmp_path / "new.parquet", test_share=0.5)
    expected = pq.read_table(DATA_DIRECTORY / "decisions_v1.parquet")
    assert expected.num_rows == 337
    assert pq.read_table(tmp_path / "new.parquet").select(range(expected.num_columns)).equals(expected)
