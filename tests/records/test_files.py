"""Files as they really come: padded, cut short, or with lines that are no records."""

import bz2
import codecs
import gzip
import json
import lzma
import zlib

import pytest

from paizhuo import PaizhuoError, records
from paizhuo.records import reader
from tests.records import factories


@pytest.fixture
def texts():
    return [json.dumps(factories.create_record("doudizhu", seed)).encode() for seed in range(12)]


def read_content(tmp_path, content, name="games.jsonl"):
    (tmp_path / name).write_bytes(content)
    return list(records.read(tmp_path / name))


def test_ignores_bom_crlf_and_blank_lines(tmp_path, texts):
    actual = read_content(tmp_path, codecs.BOM_UTF8 + texts[0] + b"\r\n\r\n  \n" + texts[1])
    assert [(record.line, record.problem) for record in actual] == [(1, None), (4, None)]


@pytest.mark.parametrize(("pack", "name"), [(bytes, "games.jsonl.gz"), (gzip.compress, "games.jsonl")])
def test_compression_is_detected_from_content(tmp_path, texts, pack, name):
    assert [record.problem for record in read_content(tmp_path, pack(texts[0]), name)] == [None]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"game": "DouDizhu", "events": [', "not one whole JSON object"),
        (b"hello", "not one whole JSON object"),
        (b'{"sample_id": "\xff"}', "UTF-8"),
        (b"[1, 2]", "Expected `object`"),
        (b"{}", "`game` is missing"),
        (b'{"x":' + b"[" * 4_000_000 + b"]" * 4_000_000 + b"}", "nested too deeply"),
        (b"x" * (8 << 20), "longer than the limit"),
        (b"x" * (20 << 20), "longer than the limit"),
    ],
    ids=range(8),
)
def test_invalid_line_does_not_stop_reading(tmp_path, texts, line, cause):
    before, bad, after = read_content(tmp_path, b"\n".join([texts[0], line, texts[1]]))
    assert (before.problem, after.problem, after.line) == (None, None, 3)
    assert bad.problem[:2] == (str(tmp_path / "games.jsonl"), 2)
    assert cause in bad.problem.message


def test_truncated_archive_yields_complete_lines(tmp_path, texts):
    packed = gzip.compress(b"\n".join(texts) + b"\n")
    for size in (*range(20, len(packed), 331), len(packed) - 1, len(packed) - 8):
        *whole, cut = read_content(tmp_path, packed[:size])
        assert len(whole) == sum(text in zlib.decompressobj(31).decompress(packed[:size]) for text in texts)
        assert not any(record.problem for record in whole)
        assert (cut.line, "cut short" in cut.problem.message) == (len(whole) + 1, True)


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lzma.compress])
def test_corrupt_archive_is_reported(tmp_path, texts, pack):
    packed = bytearray(pack(b"\n".join(texts)))
    packed[len(packed) // 2] ^= 0x55
    assert "damaged" in read_content(tmp_path, packed)[-1].problem.message


def test_pick_and_header_find_one_record(tmp_path):
    path = factories.save_lines(
        tmp_path / "games.jsonl.gz", factories.create_record("doudizhu"), factories.create_record("guandan")
    )
    assert [records.header(line).game for line in records.lines(path)] == ["doudizhu", "guandan"]
    assert records.pick(path).line == 1
    assert records.pick(path, line=2).sample_id == "GUANDAN_0"
    assert records.pick(path, sample_id="GUANDAN_0_ROUND_002").line == 2
    with pytest.raises(PaizhuoError, match="no record on line 3"):
        records.pick(path, line=3)


def test_compiled_and_plain_replays_agree(tmp_path, monkeypatch):
    good = [factories.create_record("guandan"), *(factories.create_record("doudizhu", seed) for seed in range(8))]
    bad = []
    for sample in (good[0]["rounds"][1], good[1]):
        for index in range(len(sample["events"])):
            bad.append({**sample, "events": sample["events"][:index] + sample["events"][index + 1 :]})
        bad += [json.loads(json.dumps(sample).replace(" 19,", f" {code},")) for code in (20, 96, 200)]
    path = factories.save_lines(tmp_path / "games.jsonl", *good, *map(factories.keep_documented_fields, good[1:]), *bad)

    def replay_file():
        return [(actual.problem, [(deal.moves, deal.state) for deal in actual.rounds]) for actual in records.read(path)]

    plain = replay_file()
    monkeypatch.setattr(reader, "_COMPILE_THRESHOLD_BYTES", 0)
    assert replay_file() == plain
