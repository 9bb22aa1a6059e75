import csv
import gzip
import json

import numpy as np
import pyarrow.parquet as pq
import pytest

from paizhuo import PaizhuoError, games, records
from paizhuo.agents.llm.agent import extract_move_text
from paizhuo.agents.llm.prompt import build_messages
from paizhuo.batch.operations import BatchOperations
from paizhuo.records import chat, parquet
from tests.records import factories


def export_rows(tmp_path, actual, **options):
    counts = parquet.export(actual, tmp_path / "rows.parquet", **options)
    rows = pq.read_table(tmp_path / "rows.parquet").to_pylist()
    assert counts == {split: sum(row["split"] == split for row in rows) for split in ("train", "test")}
    return rows


@pytest.mark.parametrize("name", ["doudizhu", "guandan"])
@pytest.mark.parametrize("batch", [1 << 15, 50], ids=["plain", "compiled"])
def test_rows_match_seat_views(tmp_path, monkeypatch, name, batch):
    monkeypatch.setattr(parquet, "_BATCH_ROW_COUNT", batch)
    actual = [
        factories.replay_data(factories.create_record(name, seed)) for seed in range(6 if name == "doudizhu" else 1)
    ]
    scores = {deal.sample_id: deal.game().scores for record in actual for deal in record.rounds}
    decisions = [decision for record in actual for decision in record.decisions()]
    for row, (sample_id, view, turn, choice) in zip(export_rows(tmp_path, actual), decisions, strict=True):
        assert (row["sample_id"], row["seat"], row["level"]) == (sample_id, view.seat, view.facts.get("level"))
        assert (sorted(row["hand"]), tuple(row["hand_sizes"])) == (sorted(view.hand), view.hand_sizes)
        assert row["legal_moves"] == [move.text for move in view.legal_moves]
        assert row["to_beat"] == (view.to_beat and view.to_beat.move.text)
        assert (row["choice"], row["move"], tuple(row["cards"])) == (choice, turn.move.text, turn.cards)
        assert (row["score"], row["won"]) == (scores[sample_id][view.seat], scores[sample_id][view.seat] > 0)
        plays = [turn for turn in view.history if turn.move.kind not in ("bid", "tribute", "return")]
        assert row["history"] == [{"seat": turn.seat, "move": turn.move.text} for turn in plays]
        seats = range(len(view.hand_sizes))
        assert row["played_cards"] == [
            [card for turn in plays if turn.seat == seat for card in turn.cards] for seat in seats
        ]
        bids = [turn for turn in view.history if turn.move.kind == "bid"]
        assert row["bids"] == [{"seat": turn.seat, "move": turn.move.text} for turn in bids]
        assert (row["tribute"], row["wild"]) == (view.facts.get("transfers", []), view.facts.get("wild"))
        assert sorted(row["kitty"]) == sorted(view.facts.get("kitty", []))


def test_text_formats_hold_the_rows_of_parquet(tmp_path):
    actual = [factories.replay_data(factories.create_record(name)) for name in ("doudizhu", "guandan")]
    rows = export_rows(tmp_path, actual)
    for name in ("rows.jsonl.gz", "rows.CSV"):
        parquet.export(actual, tmp_path / name)
    assert [*map(json.loads, gzip.decompress((tmp_path / "rows.jsonl.gz").read_bytes()).splitlines())] == rows
    with open(tmp_path / "rows.CSV", encoding="utf-8-sig", newline="") as file:
        for cells, row in zip(csv.DictReader(file), rows, strict=True):
            assert (json.loads(cells["history"]), json.loads(cells["hand"])) == (row["history"], row["hand"])
            assert (cells["move"].removeprefix("'"), int(cells["score"])) == (row["move"], row["score"])


@pytest.mark.parametrize(
    ("text", "is_quoted"),
    [
        *((text, True) for text in ("=1+1", " @A1", "-x", "+1", "'a", "007", "1E5", "1-2", "333444555666", "TRUE")),
        *((text, False) for text in ("33344", "P1", "3456789TJ", "a=b")),
    ],
)
def test_csv_cell_stays_text_in_a_spreadsheet(tmp_path, text, is_quoted):
    record = factories.replay_data({**factories.create_record("doudizhu"), "sample_id": text})
    parquet.export([record], tmp_path / "rows.csv", columns=["sample_id"])
    assert (tmp_path / "rows.csv").read_text("utf-8").splitlines()[:2] == ["\ufeffsample_id", "'" * is_quoted + text]


def test_features_are_those_of_the_seat_view(tmp_path):
    record = factories.replay_data(factories.create_record("doudizhu"))
    operations = BatchOperations("doudizhu")
    for row, decision in zip(export_rows(tmp_path, [record], features=True), record.decisions(), strict=True):
        encoded = operations.encode(np.array([decision.view.state]), np.array([len(decision.legal_moves)]))
        assert (row["observation"], row["candidates"]) == (
            encoded.observations[0].tolist(),
            encoded.candidates.tolist(),
        )


@pytest.mark.parametrize("name", ["doudizhu", "guandan"])
def test_chat_has_the_players_prompt_and_a_parsable_answer(tmp_path, name):
    record = factories.replay_data(factories.create_record(name))
    chat.export([record], tmp_path / "chat.jsonl", language="zh", test_share=0, split="train")
    decisions = [decision for decision in record.decisions() if len(decision.legal_moves) > 1]
    for line, (_, view, turn, _) in zip((tmp_path / "chat.jsonl").read_bytes().splitlines(), decisions, strict=True):
        answer = {"role": "assistant", "content": turn.move.text}
        assert json.loads(line) == {"messages": [*build_messages(view, "zh"), answer]}
        assert games.get_game_class(name).resolve_in_view(view, extract_move_text(turn.move.text)) == turn.move


def test_split_depends_only_on_match_and_seed(tmp_path):
    game, rounds = factories.create_record("doudizhu"), factories.create_record("guandan")["rounds"][:2]
    actual = [factories.replay_data({**game, "sample_id": f"G{number}"}) for number in range(200)]
    actual += [factories.replay_data({**sample, "match_id": f"M{number}"}) for number in range(10) for sample in rounds]

    def export_splits(chosen, **options):
        return {(row["match_id"], row["split"]) for row in export_rows(tmp_path, chosen, test_share=0.3, **options)}

    whole = export_splits(actual)
    assert len(whole) == 210
    assert 40 < sum(split == "test" for _, split in whole) < 85
    assert export_splits(actual[:200:3]) < whole
    assert export_splits(actual, seed=1) != whole


def test_empty_export_keeps_old_file(tmp_path):
    (tmp_path / "rows.parquet").write_text("old")
    with pytest.raises(PaizhuoError, match="no valid record"):
        parquet.export([records.replay(records.Line("file", 1, b"{}"))], tmp_path / "rows.parquet")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize(("test_share", "rare_split"), [(1e-9, "test"), (1 - 1e-9, "train")])
def test_each_game_gets_both_splits(tmp_path, test_share, rare_split):
    samples = [factories.create_record("doudizhu"), factories.create_record("guandan")["rounds"][0]]
    actual = [
        factories.replay_data({**sample, "match_id": f"M{number}"}) for number in (0, 1, 2, 0) for sample in samples
    ]
    matches = {
        (row["game"], row["match_id"], row["split"]) for row in export_rows(tmp_path, actual, test_share=test_share)
    }
    assert len(matches) == 6
    assert sorted(game for game, _, split in matches if split == rare_split) == ["doudizhu", "guandan"]
