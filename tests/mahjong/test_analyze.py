import json
import subprocess
import sys

import numpy as np
import pytest

from benchmarks.mahjong_hands import KINDS, deal_hands
from paizhuo import NotationError, mahjong
from paizhuo.cli import main
from tests.mahjong.oracle import add_to_count


def get_live_counts(draws):
    return {draw["tile"]: draw["live"] for draw in draws}


def test_waits_have_patterns_and_live_counts():
    waits = mahjong.analyze("112233m4455667p", seen="77p 1p")["waits"]
    assert [(wait["tile"], wait["live"], wait["patterns"]) for wait in waits] == [
        ("4p", 2, ["Standard"]),
        ("7p", 1, ["Seven Pairs", "Standard"]),
    ]


def test_wait_with_no_live_copy_is_listed():
    analysis = mahjong.analyze("123456789m13p11z", seen="2222p")
    assert (analysis["shanten"], get_live_counts(analysis["waits"])) == (0, {"2p": 0})
    assert get_live_counts(analysis["improving"]) == {"1p": 3, "3p": 3, "4p": 4, "5p": 4, "1z": 2}


def test_rejects_fifth_copy_among_seen_tiles():
    with pytest.raises(NotationError, match="seen tiles have 5 copies of 1z"):
        mahjong.analyze("123456789m13p11z", seen="111z")


def test_improving_draws_break_discard_ties():
    first, second = mahjong.analyze("123789m111s11z246p")["discards"][:2]
    assert (first["tile"], second["tile"]) == ("2p", "6p")
    assert first["useful_count"] == second["useful_count"] == 4
    first, second = mahjong.analyze("123789m111s11z579p")["discards"][:2]
    assert (first["tile"], second["tile"]) == ("9p", "5p")
    assert first["improving_count"] > second["improving_count"]


def test_red_five_is_discarded_last():
    analysis = mahjong.analyze("05m0p123456789s11z")
    assert analysis["hand"] == "50m0p123456789s11z"
    assert {"5m", "0p"} <= {discard["tile"] for discard in analysis["discards"]}


@pytest.mark.parametrize("kind", KINDS)
def test_improving_draws_match_definition(kind):
    xiangting = pytest.importorskip("xiangting")

    def evaluate_hand(hand, visible):
        distance, tiles = xiangting.calculate_necessary_tiles(hand, xiangting.PlayerCount.FOUR)
        return distance, sum(4 - visible[tile] for tile in range(34) if tiles >> tile & 1)

    for hand, others in zip(deal_hands(kind, 10, 13, seed=1), deal_hands("random", 10, 30, seed=1)):
        seen = np.minimum(others, 4 - hand)
        counts, visible = hand.tolist(), (hand + seen).tolist()
        distance, copies = evaluate_hand(counts, visible)
        expected = []
        for drawn in (tile for tile in range(34) if visible[tile] < 4):
            full = add_to_count(counts, drawn, 1)
            left = [
                evaluate_hand(add_to_count(full, tile, -1), add_to_count(visible, drawn, 1))
                for tile in range(34)
                if full[tile]
            ]
            useful = evaluate_hand(full, visible)[0] < distance
            if not useful and any(
                next_distance == distance and next_live_count > copies for next_distance, next_live_count in left
            ):
                expected.append(drawn)
        assert list(get_live_counts(mahjong.analyze(hand, seen=seen)["improving"])) == expected


def test_command_runs_on_bare_python(root, bare_python):
    def run_analyze(*arguments, **options):
        command = [*bare_python, root / "engine.py", "mahjong", "analyze", *arguments]
        return subprocess.check_output(command, env={"LANG": "C"}, **options).decode()

    hand = "一二三万 四五六筒 七八九条 东东 发发 北"
    assert json.loads(run_analyze(*hand.split(), "--seen", "东", "--json")) == mahjong.analyze(hand, seen="东")
    assert run_analyze(hand, "--seen", "东").splitlines()[0].endswith("ready, discard 北, waits 东 发 (3 live)")
    assert run_analyze("--file", "-", input=b"1z\n" * 30).splitlines()[-1].startswith("30: 1z (beside 4 melds): ready")


def test_single_query_imports_no_library(root):
    script = "from paizhuo import mahjong; mahjong.analyze('11223344556789m'); mahjong.shanten([1] * 13 + [0] * 21)"
    loaded = subprocess.check_output([sys.executable, "-c", f"{script}; import sys; print(*sys.modules)"], cwd=root)
    assert not {b"numpy", b"numba"} & set(loaded.split())


def test_documented_example_matches_output(root, capsys):
    assert main(["mahjong", "analyze", "34567m678p55s [777z]", "--seen", "2m2m"]) == 0
    assert capsys.readouterr().out in (root / "docs" / "mahjong.md").read_text("utf-8")


def test_error_is_printed_as_json(capsys):
    assert main(["mahjong", "analyze", "11111m", "--json"]) == 1
    captured = capsys.readouterr()
    assert json.loads(captured.out)["code"] == "fifth_copy"
    assert "5 copies of 1m" in captured.err


def test_file_analysis_matches_single_queries(tmp_path, capsys):
    hands = [
        str(hand) for kind in KINDS for size in (13, 13, 14) for hand in deal_hands(kind, 3, size, seed=2).tolist()
    ]
    hands.append("123456789m1p [111p]")
    path = tmp_path / "hands.txt"
    path.write_bytes("\r\n".join(["# 手牌", "", "123m456", *hands]).encode("utf-8-sig"))
    assert main(["mahjong", "analyze", "--file", str(path), "--json"]) == 1
    captured = capsys.readouterr()
    problem, *results = map(json.loads, captured.out.splitlines())
    assert (problem["line"], problem["code"]) == (3, "bad_notation")
    assert "hands.txt, line 3: '456' has no suit" in captured.err
    assert results == [{"line": line, **mahjong.analyze(hand)} for line, hand in enumerate(hands, 4)]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("东".encode("gbk"), "UTF-8"),
        ("1m".encode("utf-16")[:-1], "UTF-16"),
        (b"1" * 10**6, "longer than"),
        (b"\n", "no hand"),
    ],
    ids=["gbk", "truncated-utf-16", "long", "empty"],
)
def test_rejects_unreadable_file(tmp_path, capsys, content, cause):
    (tmp_path / "hands.txt").write_bytes(content)
    assert main(["mahjong", "analyze", "--file", str(tmp_path / "hands.txt")]) == 1
    assert cause in capsys.readouterr().err


@pytest.mark.parametrize(("prefix", "encoding"), [("\ufeff", "utf-16-le"), ("\ufeff", "utf-16-be"), ("", "utf-16-le")])
def test_utf16_hand_list_from_file_and_stdin(root, bare_python, tmp_path, prefix, encoding):
    hands = ["123m456p789s1122z", "一二三万 四五六筒 七八九条 东东 发发", "🀇🀈🀉🀀"]
    path = tmp_path / "hands.txt"
    path.write_bytes((prefix + "\r\n".join(hands) + "\r\n").encode(encoding))
    expected = [{"line": line, **mahjong.analyze(hand)} for line, hand in enumerate(hands, 1)]
    for source in (path, "-"):
        command = [*bare_python, root / "engine.py", "mahjong", "analyze", "--json", "--file", source]
        output = subprocess.check_output(command, input=path.read_bytes())
        assert list(map(json.loads, output.splitlines())) == expected
