"""Parsing of card notation and shorthand."""

import random

import pytest

from paizhuo import IllegalMoveError, NotationError, PaizhuoError
from paizhuo.core.cards import DECK, MAX_TEXT_LENGTH, parse_cards, take_cards


def parse_to_text(text, decks=1):
    return " ".join(map(str, parse_cards(text, decks)))


@pytest.mark.parametrize(
    ("expected", "texts"),
    [
        ("3", ["3", "出3", "３", "三", " 3\r\n", "我出3。", "单3", "一个3", "一张3", "出个3", "出张3", "\ufeff3"]),
        ("A", ["A", "a", "出A", "ａ", "尖"]),
        ("10", ["10", "T", "t", "十", "１０"]),
        ("6 6", ["对6", "双6", "66", "6 6", "6,6", "6，6", "6、6", "一对6", "对 6", "两个6", "對六", "出对6", "对子6"]),
        ("6 6", ["6 / 6", "对6吧", "对子: 66", "俩6", "对66", "对子 6 6"]),
        ("K K", ["对k", "对K", "kk", "2个k"]),
        ("10 10", ["对10", "1010", "10 10"]),
        ("5 6 7 8 9 10 J", ["5678910j", "56789TJ", "5-J", "5到j", "顺子5678910J", "5～J", "5–J"]),
        ("10 J Q K A", ["10JQKA", "10-A"]),
        ("3 4 5 6 7", ["3-4-5-6-7"]),
        ("3 3 3 4", ["三个三带一个四", "三个34", "三张333 4"]),
        ("3 3 4 4 5 5", ["334455", "连对334455", "对3对4对5", "连对3-5", "连对345", "33-55"]),
        ("3 3 3 4 4 4", ["333444", "飞机333444", "飞机34"]),
        ("5 5 5 3", ["5553", "三个5带3", "555带3", "555+3", "3个5带一个3", "三带一5553", "三带一 555 3"]),
        ("5 5 5 3 3", ["三个5带对3", "555带一对3", "三带二 55533"]),
        ("7 7 7 7", ["7777", "炸弹7777", "四个7", "4个7", "炸弹7", "7炸"]),
        ("小王 大王", ["王炸", "火箭", "小王 大王", "小王大王", "BR", "双王", "炸弹 小王 大王", "大小王"]),
        ("♠3 ♥3", ["♠3 ♥3", "♠3♥3", "♠️3 ♥️3", "♠️3❤️3", "黑桃3 红桃3", "S3 H3", "s3h3", "3♠ 3♥", "3s 3h"]),
        ("♠3 ♥3", ['["♠3", "♥3"]', "♠ 3 ♥ 3", "“♠3 ♥3”"]),
        ("♦10 ♣Q", ["♦10 ♣q", "方块10梅花Q", "10♦ Q♣"]),
        ("", ["pass", "PASS", "Pass", "不要", "不出", "过", "要不起", "不要。", "ｐａｓｓ", "不要了", "我不要"]),
    ],
)
def test_parses_equivalent_notations(expected, texts):
    def try_parse(text):
        try:
            return parse_to_text(text)
        except NotationError as error:
            return error

    assert {text: actual for text in texts if (actual := try_parse(text)) != expected} == {}


@pytest.mark.parametrize(
    "text", ["x", "1", "11", "王", "对", "♠", "♠小王", "J-5", "。", "出", "0", "不要3", "三个55", "333-5", "3♠ ♥4"]
)
def test_rejects_unparsable_text(text):
    with pytest.raises(NotationError):
        parse_cards(text)


def test_joker_shorthand_with_two_decks():
    assert sorted(parse_to_text("王炸", 2).split()) == ["大王", "大王", "小王", "小王"]
    with pytest.raises(NotationError, match="对小王"):
        parse_cards("对王", 2)


def test_every_card_round_trips():
    assert parse_to_text(" ".join(DECK)).split() == parse_to_text("".join(DECK)).split() == list(DECK)


def test_rejects_text_above_length_limit():
    with pytest.raises(NotationError, match=str(MAX_TEXT_LENGTH)):
        parse_cards("3" * (MAX_TEXT_LENGTH + 1))


def test_fuzzed_text_parses_or_raises_paizhuo_error():
    rng, pieces = (
        random.Random(1),
        [*"0123456789TJQKABRSHDCjqk♠♥♦♣对双个张带出到王炸三十 ,-~+。\ufe0f\x00\udc80ß㈱", "小王", "10", "连对", "飞机"],
    )
    accepted = 0
    for _ in range(20_000):
        text = "".join(rng.choices(pieces, k=rng.randint(1, 7)))
        try:
            specs = parse_cards(text)
        except PaizhuoError:
            continue
        accepted += 1
        assert parse_cards(" ".join(map(str, specs))) == specs, text
    assert accepted > 1000


def test_take_cards_prefers_specified_then_lowest_suit():
    hand = ("♣3", "♦3", "♠3", "♥4")
    assert take_cards(hand, parse_cards("3 ♣3")) == ("♣3", "♦3")
    assert take_cards(hand, parse_cards("4 3")) == ("♣3", "♥4")
    with pytest.raises(IllegalMoveError, match="only 1 of 4"):
        take_cards(hand, parse_cards("44"))
    with pytest.raises(IllegalMoveError, match="no ♥3"):
        take_cards(hand, parse_cards("♥3"))
