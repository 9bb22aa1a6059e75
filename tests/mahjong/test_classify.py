import json
import os
import re
import subprocess

import pytest

from paizhuo.cli import main

READY = ["2C", "3C", "4C", "5D", "6D", "7D", "1B", "1B", "1B", "Red", "Red", "8B", "9B"]
STANDARD = '{ "Winning hand - Standard" }'


def run_classify(directory, *options):
    status = main(["mahjong", "classify", str(directory), *options])
    return status, (directory / "result.txt").read_bytes().decode()


def test_spec_verifier_passes_on_bare_python(shared, root, bare_python, tmp_path):
    task = json.loads((shared / "spec" / "mahjong-task.json").read_bytes())
    for name, content in task["setup_files"].items():
        (tmp_path / name).write_text(content)
    subprocess.run([*bare_python, root / "engine.py", "mahjong", "classify"], cwd=tmp_path, check=True)
    subprocess.run(task["verify"], shell=True, check=True, env={**os.environ, "BENCH_WORK_DIR": str(tmp_path)})


def test_result_lines_match_spec_format(root, bare_python, tmp_path):
    hands = {
        "hand_10.json": "1D 1D 2D 2D 3D 3D 4B 4B 5B 5B 6B 6B 7C",
        "hand_2.json": "1D 9D 1B 9B 1C 9C East South West North Red Green White",
        "hand_fifth.json": "1C 2C 3C 4C 5C 6C 7C 8C 9C 1D 1D 1D 1D",
        "hand_four.json": "1D 1D 1D 1D 5B 5B 9C 9C East East Red Red White",
        "hand_full.json": " ".join([*READY, "7B"]),
        "hand_full_miss.json": " ".join([*READY, "West"]),
        "other.json": "",
    }
    directory = tmp_path / "我的 手牌"
    directory.mkdir()
    for name, tiles in hands.items():
        (directory / name).write_text(json.dumps(tiles.split()))
    subprocess.run([*bare_python, root / "engine.py", "mahjong", "classify", directory], check=True, env={"LANG": "C"})
    assert (directory / "result.txt").read_bytes().decode().split("\n") == [
        'hand_10.json: { "Winning hand - Seven Pairs", "Winning hand - Standard" }',
        'hand_2.json: { "Winning hand - Thirteen Orphans" }',
        'hand_fifth.json: { "Not a winning hand" }',
        'hand_four.json: { "Not a winning hand" }',
        'hand_full.json: { "Winning hand - Standard" }',
        'hand_full_miss.json: { "Not a winning hand" }',
        "",
    ]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(READY).encode("utf-8-sig"),
        json.dumps(READY).encode("utf-16"),
        json.dumps(READY, indent=2).replace("\n", "\r\n").encode(),
        json.dumps(READY).lower().encode(),
        json.dumps([f" {tile} " for tile in READY]).encode(),
        json.dumps(READY).replace("2C", "２Ｃ").replace("Red", "红中").encode(),
        json.dumps([READY[:3], *READY[3:]]).encode(),
    ],
)
def test_accepts_encodings_and_notations(tmp_path, content):
    (tmp_path / "Hand_1.JSON").write_bytes(content)
    assert run_classify(tmp_path) == (0, f"Hand_1.JSON: {STANDARD}\n")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b'["1D", "2D"', "not valid JSON"),
        (b'["\xb6\xab"]', "UTF-8"),
        (b"[" * 50_000, "nested too deeply|not valid JSON"),  # the recursion limit depends on the Python version
        (b" " * 70_000, "larger than"),
        ({"tiles": READY}, "expected a JSON array"),
        ([], "0 tiles"),
        (READY[:12], "12 tiles"),
        (READY[:10], "10 tiles"),
        (READY + READY[:2], "15 tiles"),
        ([*READY[:12], "10D"], "no tile 0D"),
        ([*READY[:12], "11D"], "'11D' is not one tile"),
        ([*READY[:12], "Eest"], "cannot read 'Eest'"),
        ([*READY[:12], None], "None is not the name of a tile"),
        ([*READY[:11], "1B", "1B"], "5 copies of 1B"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_invalid_file_is_reported_and_others_are_classified(tmp_path, capsys, content, cause):
    (tmp_path / "hand_1.json").write_bytes(content if isinstance(content, bytes) else json.dumps(content).encode())
    (tmp_path / "hand_2.json").write_text(json.dumps(READY))
    assert run_classify(tmp_path, "--json") == (1, f"hand_2.json: {STANDARD}\n")
    captured = capsys.readouterr()
    assert captured.err.startswith("paizhuo: hand_1.json: ")
    assert re.search(cause, captured.err)
    report = json.loads(captured.out)
    assert report["hands"] == {"hand_2.json": ["Standard"]}
    assert [problem["file"] for problem in report["problems"]] == ["hand_1.json"]


@pytest.mark.skipif(os.name != "posix", reason="needs a named pipe, and a line break in a name")
def test_reports_non_regular_files(tmp_path, capsys):
    os.mkfifo(tmp_path / "hand_pipe.json")
    (tmp_path / "hand_folder.json").mkdir()
    (tmp_path / "hand_\n.json").write_text(json.dumps(READY))
    assert run_classify(tmp_path) == (1, "")
    assert len(capsys.readouterr().err.splitlines()) == 3


def test_does_not_overwrite_unrelated_files(tmp_path, capsys):
    (tmp_path / "result.txt").write_text("earlier")
    assert run_classify(tmp_path) == (1, "earlier")
    assert "no hand_*.json" in capsys.readouterr().err
    hand = tmp_path / "hand_1.json"
    hand.write_text(json.dumps(READY))
    assert run_classify(tmp_path, "--output", str(hand)) == (1, "earlier")
    assert json.loads(hand.read_text()) == READY
    assert run_classify(tmp_path, "--output", str(tmp_path / "other.txt")) == (0, "earlier")
    assert (tmp_path / "other.txt").read_text() == f"hand_1.json: {STANDARD}\n"


@pytest.fixture
def hand_directory(tmp_path, monkeypatch):
    (tmp_path / "hand_1.json").write_text(json.dumps(READY))
    (tmp_path / "result.txt").write_text("previous")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("name", ["notes.txt", "other/result.txt"])
def test_existing_output_requires_force(hand_directory, capsys, name):
    path = hand_directory / name
    path.parent.mkdir(exist_ok=True)
    path.write_text("user data")
    assert run_classify(hand_directory, "--output", name) == (1, "previous")
    assert "--force" in capsys.readouterr().err
    assert path.read_text() == "user data"
    assert run_classify(hand_directory, "--output", name, "--force") == (0, "previous")
    assert path.read_text() == f"hand_1.json: {STANDARD}\n"


@pytest.mark.parametrize("options", [(), ("--output", "result.txt"), ("--output", "./result.txt")])
def test_default_output_is_replaced_without_force(hand_directory, options):
    assert run_classify(hand_directory, *options) == (0, f"hand_1.json: {STANDARD}\n")


def test_output_format_follows_extension(hand_directory, capsys):
    assert run_classify(hand_directory, "--output", "out.JSON") == (0, "previous")
    expected = {"hands": {"hand_1.json": ["Standard"]}, "problems": []}
    assert json.loads((hand_directory / "out.JSON").read_text()) == expected
    for name in ("out.csv", "out.txt.gz"):
        assert run_classify(hand_directory, "--output", name, "--force") == (1, "previous")
        assert ".txt or .json" in capsys.readouterr().err
        assert not (hand_directory / name).exists()
