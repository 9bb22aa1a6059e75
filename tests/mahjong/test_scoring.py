"""Scores under MCR and riichi, against the peers and against values worked out from the rules."""

import json
import subprocess
from itertools import chain

import numpy as np
import pytest

from paizhuo import PaizhuoError, mahjong
from paizhuo.mahjong.scoring import mcr_fan, yaku
from tests.mahjong.winning_hands import create_arrays, find_differences, generate_cases


def list_items(result):
    return {item.chinese: item.value for item in result.items}


@pytest.mark.parametrize(
    ("rules", "count"),
    [
        ("mcr", 20_000),
        ("riichi", 8000),
        ("riichi+three_players", 1500),
        ("riichi+closed_tanyao+double_yakuman+round_up_mangan", 1500),
    ],
)
def test_sample_equals_peers_and_batch_and_reaches_every_item(rules, count):
    for module in ("MahjongGB", "mahjong", "riichienv"):
        pytest.importorskip(module)
    cases = generate_cases(rules, count)
    results, differences = zip(*(find_differences(case, rules) for case in cases))
    assert [(case, names) for case, names in zip(cases, differences) if names] == []
    item_lists, is_mcr = [result.items for result in results], rules == "mcr"
    totals = [result.fan if is_mcr else result.han for result in results]
    assert [sum(item.value for item in items) for items in item_lists] == totals
    for case, result in list(zip(cases, results))[:1500]:
        assert sorted(chain(*result.groups)) == sorted(result.hand.get_names(result.hand.tiles))
        sticks = 1000 * case.conditions.get("sticks", 0) * result.qualifies
        assert sum(payment.points * payment.player_count for payment in result.payments) + sticks == result.points
        assert is_mcr or 0 <= result.fu - sum(item.value for item in result.fu_items) < 10
    bonus = {} if is_mcr else {"dora": [sum(result._dora) for result in results]}
    scores = mahjong.score_batch(rules=rules, **create_arrays(cases), **bonus)
    assert (scores.fan.tolist(), scores.points.tolist()) == (totals, [result.points for result in results])
    if "+" not in rules:
        table = mcr_fan.MAJOR_FAN + mcr_fan.MINOR_FAN if is_mcr else yaku.YAKU
        assert {each.english for each in table} - {item.english for items in item_lists for item in items} == set()
        assert all(counts.any() for counts in scores.count_items().values())


def test_mcr_has_81_fan_and_the_mixed_kongs():
    assert len({fan.chinese for fan in mcr_fan.MAJOR_FAN + mcr_fan.MINOR_FAN} - {"明暗杠"}) == 81


def test_knitted_straight_with_a_meld():
    hand = "147m258p369s22z [678s]"
    result = mahjong.score(hand, "2z", "mcr")
    assert (list_items(result), result.points) == ({"组合龙": 12, "单钓将": 1}, 13 + 3 * 8)
    assert result.groups == [["1m", "4m", "7m"], ["2p", "5p", "8p"], ["3s", "6s", "9s"], ["2z", "2z"]]
    assert (mahjong.shanten(hand, rules="mcr"), mahjong.patterns(hand, rules="mcr")) == (-1, ["Knitted Straight"])
    assert mahjong.shanten(hand) > 0


def test_flowers_do_not_reach_the_minimum():
    result = mahjong.score("234m456p11z [678s] [999s]", "4p", "mcr", flowers=8)
    assert (result.fan, result.points, result.qualifies) == (9, 0, False)
    assert result.reason == "1 fan without flowers is below the minimum of 8"


def test_riichi_fu_and_payments():
    result = mahjong.score(
        "123m406p78999s {1111z}",
        "7s",
        "riichi",
        riichi=True,
        self_drawn=True,
        seat_wind="南",
        round_wind="S",
        honba=1,
        sticks=2,
    )
    assert list_items(result) == {"立直": 1, "门前清自摸和": 1, "赤宝牌": 1}
    assert [item.value for item in result.fu_items] == [20, 2, 32, 2] and result.fu == 60
    assert [tuple(payment) for payment in result.payments] == [("dealer", 4000, 1), ("other", 2100, 2)]
    assert result.points == 10_200


def test_double_wind_pair_and_missing_yaku():
    hand = "123m456p999s11z [789m]"
    result = mahjong.score(hand, "1m", "riichi", dora_indicators="9m")
    assert (result.han, result.fu, result.points, result.items) == (0, 40, 0, [])
    assert "no yaku; dora alone" in result.reason
    assert mahjong.score(hand, "1m", "riichi+two_fu_double_wind").fu == 30


@pytest.mark.parametrize(
    ("hand", "win", "options"),
    [
        ("123m456p789s11z {5555z}", "3m", {}),
        ("12m456p789s11z{5555z}", "3m", {}),
        ("１２３ｍ ４５６ｐ ７８９ｓ １１ｚ ｛５５５５ｚ｝", "３ｍ", {"seat_wind": " east "}),
        ("一二三万 四五六筒 七八九条 东东 【暗杠 白白白白】", "三万", {"round_wind": "东风"}),
        ("123m456p789s11z", 2, {"melds": ["{5555z}"]}),
        ("W1 W2 W3 B4 B5 B6 T7 T8 T9 F1 F1 {J3 J3 J3 J3}", "W3", {"notation": "botzone"}),
    ],
)
def test_notations_give_one_score(hand, win, options):
    expected = {"花龙": 8, "五门齐": 6, "箭刻": 2, "门前清": 2, "暗杠": 2, "边张": 1}
    assert list_items(mahjong.score(hand, win, "MCR", **options)) == expected


@pytest.mark.parametrize(
    ("rules", "options", "message"),
    [
        ("riichi", {"riichi": True}, "riichi contradicts an open meld"),
        ("riichi", {"ippatsu": True}, "ippatsu needs riichi"),
        ("riichi", {"after_kong": True}, "after_kong needs self_drawn"),
        ("mcr", {"after_kong": True, "self_drawn": True}, "after_kong needs a kong"),
        ("mcr", {"robbing_kong": True, "self_drawn": True}, "robbing_kong contradicts self_drawn"),
        ("mcr", {"robbing_kong": True, "win": "1z"}, "robbing_kong contradicts another copy"),
        ("mcr", {"last_copy": True, "win": "1z"}, "last_copy contradicts"),
        ("riichi", {"first_turn": True, "self_drawn": True}, "first_turn needs"),
        ("riichi", {"ura_indicators": "1m"}, "ura_indicators needs riichi"),
        ("riichi", {"dora_indicators": "55z"}, "five copies of 5z"),
        ("riichi", {"flowers": 1}, "flowers is not a condition of riichi"),
        ("riichi", {"north": 1}, "three_players"),
        ("riichi+three_players", {}, "no 2m to 8m"),
        ("mcr", {"riichi": True}, "not conditions of mcr"),
        ("mcr", {"honba": 1}, "honba is not a condition of mcr"),
        ("mcr", {"win": "5z"}, "not among the concealed tiles"),
        ("mcr", {"win": "12m"}, "win must be one tile"),
        ("mcr", {"seat_wind": "X"}, "seat_wind must be"),
        ("mcr", {"flowers": 9}, "flowers must be"),
        ("mcr", {"tsumo": True}, "tsumo is no condition"),
        ("mcr+three_players", {}, "no rule set"),
        ("mcr", {"hand": "123m456p789s12z [555z]"}, "not a complete hand"),
        ("mcr", {"hand": "123m456p789s11z"}, "melds are not listed"),
        ("mcr", {"hand": "123m456p789s11z {555z}"}, "not a kong"),
    ],
)
def test_contradiction_is_rejected_by_name(rules, options, message):
    with pytest.raises(PaizhuoError, match=message):
        mahjong.score(**{"hand": "123m456p789s11z [555z]", "win": "3m", "rules": rules, **options})


def test_batch_marks_incomplete_hands_and_names_invalid_rows():
    arrays = create_arrays(generate_cases("mcr", 3))
    arrays["counts"][1], arrays["melds"][1], arrays["win"][1] = (
        np.bincount([0, 1, 3, 4, 6, 9, 10] * 2, minlength=34),
        0,
        0,
    )
    arrays["counts"][1, 9:12], arrays["last_copy"][1] = 1, False
    arrays["counts"][1, 33] = 1
    assert mahjong.score_batch(rules="mcr", **arrays).complete.tolist() == [True, False, True]
    for name, value, message in (
        ("win", [0, 34, 0], "row 1: win is 34"),
        ("melds", np.full((3, 4, 2), 2), "row 0: the counts and the melds"),
        ("riichi", True, "row 0: riichi"),
        ("honba", 1, "honba under mcr"),
        ("seat_wind", [0, 1], "one int or 3"),
    ):
        with pytest.raises(PaizhuoError, match=message):
            mahjong.score_batch(rules="mcr", **{**arrays, name: value})


def test_waits_have_values_and_furiten():
    analysis = mahjong.analyze("23m456p789s55m [234s]", rules="riichi", discards="1m")
    assert analysis["furiten"] and [wait["live"] for wait in analysis["waits"]] == [3, 4]
    waits = mahjong.analyze("23m456p678s55m [234s]", rules="riichi", seat_wind="S")["waits"]
    assert [(wait["tile"], wait["by_discard"]["points"], wait["self_drawn"]["points"]) for wait in waits] == [
        ("1m", 0, 0),
        ("4m", 1000, 1100),
    ]
    for hand, expected in (("12344m456p678s [234s]", True), ("23559m456p678s [234s]", False)):
        assert mahjong.analyze(hand, rules="riichi")["discards"][0]["furiten"] is expected
    [wait] = mahjong.analyze("147m258p369s2z [678s]", rules="mcr")["waits"]
    assert (wait["by_discard"]["fan"], wait["self_drawn"]["fan"], wait["by_discard"]["qualifies"]) == (13, 14, True)


def test_command_runs_on_bare_python(root, bare_python):
    command = [*bare_python, root / "engine.py", "mahjong", "score", "234m456p22678s [567s]", "--win", "4m", "--rules"]
    result = json.loads(subprocess.check_output([*command, "riichi", "--self-drawn", "--seat-wind", "w", "--json"]))
    assert (result["han"], result["fu"], result["points"], result["items"][0]["japanese"]) == (1, 30, 1100, "断幺九")
    assert "no win: 4 fan is below the minimum of 8" in subprocess.check_output([*command, "mcr"], encoding="utf-8")
