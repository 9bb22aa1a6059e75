import random
from array import array

import numpy as np
import pytest

from paizhuo import NotationError, mahjong
from paizhuo.mahjong import tile_formats
from paizhuo.mahjong.notation import NAMED_NOTATIONS, parse_tiles
from tests.mahjong.oracle import parse_counts

COUNTS = parse_counts("123m456p789s1177z")
ENGLISH = "1C 2C 3C 4D 5D 6D 7B 8B 9B East East Red Red"


@pytest.mark.parametrize(
    ("hand", "notation", "waits"),
    [
        ("123m456p789s1177z", None, ["1z", "7z"]),
        ("\ufeff１２３Ｍ，406p、7s8s9s　1177Z\r\n", None, ["1z", "7z"]),
        ("123m456p789s 东东中中", None, ["1z", "7z"]),
        (ENGLISH, None, ["East", "Red"]),
        (ENGLISH.lower().replace(" ", ""), None, ["East", "Red"]),
        (ENGLISH.split(), None, ["East", "Red"]),
        (str(ENGLISH.split()), None, ["East", "Red"]),
        (str(ENGLISH.split()).replace("'", '"'), None, ["East", "Red"]),
        ("一万二万三万四筒五筒六筒七条八条九条东东红中红中", None, ["东", "红中"]),
        ("123万 4饼 红5饼 6饼 789索 东风 东风 中中", None, ["东", "中"]),
        ("一二三萬 四伍六餅 七八九條 東東 紅中紅中", None, ["東", "紅中"]),
        ("🀇🀈🀉🀜🀝🀞🀖🀗🀘🀀🀀🀄\ufe0f🀄\ufe0e", None, ["🀀", "🀄"]),
        ("W1 W2 W3 B4 B5 B6 T7T8T9 F1 F1 J1 j1", "botzone", ["F1", "J1"]),
        ("1m 2m 3m 4p 5pr 6p 7s 8s 9s E E C C", "mjai", ["E", "C"]),
        (COUNTS, None, [27, 33]),
        (bytes(COUNTS), None, [27, 33]),
        (array("i", COUNTS), None, [27, 33]),
        (np.array(COUNTS), None, [27, 33]),
        (list(np.array(COUNTS, np.float32)), None, [27, 33]),
        (np.array(COUNTS, float), None, [27, 33]),
        (str(COUNTS), None, [27, 33]),
        (str([float(count) for count in COUNTS]), None, [27, 33]),
        ("".join(map(str, COUNTS)), None, [27, 33]),
    ],
)
def test_parses_every_notation(hand, notation, waits):
    assert (
        sorted(tile.tile_index for tile in parse_tiles(hand, notation).tiles) == np.repeat(range(34), COUNTS).tolist()
    )
    assert mahjong.waits(hand, notation=notation) == waits
    assert mahjong.shanten(hand, notation=notation) == 0


@pytest.mark.parametrize(
    ("dragons", "notation"),
    [("567z", None), ("White Green Red", None), ("白板发财红中", None), ("白發中", None), ("🀆🀅🀄", None),
     ("J3 J2 J1", "botzone"), ("P F C", "mjai")],
)  # fmt: skip
def test_dragon_order(dragons, notation):
    assert [tile.tile_index for tile in parse_tiles(dragons, notation).tiles] == [31, 32, 33]


@pytest.mark.parametrize(
    "tile_format",
    [tile_formats.MPSZ, tile_formats.ENGLISH, tile_formats.UNICODE, tile_formats.MJAI, tile_formats.BOTZONE,
     tile_formats.create_chinese_format("一万"), tile_formats.create_chinese_format("1餅 發財 白板 紅中")],
)  # fmt: skip
def test_formatted_tiles_round_trip(tile_format):
    tiles = [(tile, False) for tile in range(34)] + [(five, bool(tile_format.red_fives)) for five in (4, 13, 22)]
    text = tile_format.format_names(tile_format.get_name(*tile) for tile in tiles)
    assert parse_tiles(text, tile_format.notation if tile_format.notation in NAMED_NOTATIONS else None).tiles == tiles


@pytest.mark.parametrize(
    ("hand", "melds"),
    [
        ("1177z [123m] (456p) 【7777s】", ()),
        ("[123m][456p]1177z[7777s]", ()),
        ("1177z", "[123m][456p][7777s]"),
        ("1177z[123m]", ["456p", ["7s"] * 4]),
        (["1z", "1z", "7z", "7z", ["1m", "2m", "3m"]], ["456p", "7777s"]),
        ('["1z", "1z", "7z", "7z", ["1m", "2m", "3m"]]', ["456p", "7777s"]),
    ],
)
def test_meld_input_forms(hand, melds):
    assert mahjong.analyze(hand, melds)["melds"] == [["1m", "2m", "3m"], ["4p", "5p", "6p"], ["7s"] * 4]


@pytest.mark.parametrize(
    ("hand", "code", "cause"),
    [
        ("11111m", "fifth_copy", "5 copies of 1m"),
        ("05555m", "fifth_copy", "5 copies of 5m"),
        ("东东 [东东东]", "fifth_copy", "5 copies of 东"),
        ("123m456", "bad_notation", "'456' has no suit"),
        ("123m456 789s1122z", "bad_notation", "'456' has no suit"),
        ("123x456p", "bad_notation", "'x' after '123' is not a suit"),
        ("128z1m", "bad_notation", "no tile 8z"),
        ("0z", "bad_notation", "no tile 0z"),
        ("B1 B2 B3 W1", "bad_notation", "Botzone and MJAI"),
        ("1m 2m 3m C", "bad_notation", "Botzone and MJAI"),
        ("5mr", "bad_notation", "Botzone and MJAI"),
        ("123m🀢", "bad_notation", "flowers"),
        ("123m\x1b[2J", "bad_notation", r"'\\x1b\[2J' as a tile, at character 5"),
        ("1m [123p", "bad_notation", "never closed"),
        ("1m 123p]", "bad_notation", "is unmatched"),
        ("1234567m [124p] [111z]", "bad_meld", r"\[124p\]"),
        ("1234567m [123z] [111p]", "bad_meld", r"\[123z\]"),
        ("1234567m [89p1s] [111z]", "bad_meld", r"\[89p1s\]"),
        ("1234567m [] [111z]", "bad_meld", r"\[\]"),
        ("", "wrong_count", "0 tiles"),
        ("123456789m123p", "wrong_count", "12 tiles"),
        ("123456789m1234567p", "wrong_count", "16 tiles"),
        ("123456789m1234p [111z]", "wrong_count", "16 tiles"),
        ("1234m [111z]", "wrong_count", "7 tiles"),
        ([1] * 34, "wrong_count", "34 tiles"),
        ([1] * 13, "bad_notation", "34 counts"),
        ([*COUNTS, 0], "bad_notation", "has 35"),
        ([5, *COUNTS[1:]], "fifth_copy", r"\(1m\) is 5"),
        ([-1, *COUNTS[1:]], "bad_notation", "is -1"),
        ([0.5, *COUNTS[1:]], "bad_notation", "is 0.5"),
        (np.array([COUNTS]), "bad_notation", "not the name of a tile"),
        (34, "bad_notation", "not 34"),
        (None, "bad_notation", "not None"),
        pytest.param("1m" * 100_000, "bad_notation", "limit", id="long"),
    ],
)
def test_error_names_cause(hand, code, cause):
    with pytest.raises(NotationError, match=cause) as raised:
        mahjong.shanten(hand)
    assert raised.value.code == code


def test_fuzzed_text_parses_or_raises_notation_error():
    pieces = [
        *"0123456789mpszCDBrEFJW[]()\"', .一五万筒条红中发幺🀄🀇\0\ud800İſK٣²",
        "East",
        "123m",
        "55p",
        "[777z]",
        "1" * 34,
    ]
    rng = random.Random(1)
    results = []
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randint(0, 6)))
        hand = rng.choice([text, text, text.split(), [text.split(), text]])
        try:
            results.append(mahjong.shanten(hand, notation=rng.choice([None, None, "mjai", "botzone"])))
        except NotationError as error:
            assert str(error).isprintable()
    assert len(results) > 50
    assert set(results) <= set(range(-1, 9))


def test_none_means_no_melds_and_no_seen_tiles():
    hand = "123m456p789s1122z"
    assert mahjong.analyze(hand, None, seen=None) == mahjong.analyze(hand)
    with pytest.raises(NotationError, match="expected tiles"):
        mahjong.waits(hand, 5)
