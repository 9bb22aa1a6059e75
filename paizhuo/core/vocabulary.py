"""The words of the phrase grammar, in simplified characters and upper case, and its tokenizer."""

from __future__ import annotations

import re
from typing import Iterable, NamedTuple

from paizhuo.core.errors import NotationError
from paizhuo.core.ranks import RANKS


class PlayType(NamedTuple):
    """What a word for a type of play implies."""

    kinds: frozenset[str]
    """The values of `Move.kind` that it allows, in any game."""
    width: int = 1
    """The number of cards of each rank that is written once: 2 in `连对345`."""
    kicker_width: int = 1


class Token(NamedTuple):
    category: str
    text: str
    start: int
    end: int


def _index_words(words_by_value: dict[str, str]) -> dict[str, str]:
    return {word: value for value, words in words_by_value.items() for word in words.split()}


def _define_type(words: str, kinds: str, width: int = 1, kicker_width: int = 1) -> dict[str, PlayType]:
    return dict.fromkeys(words.split(), PlayType(frozenset(kinds.split()), width, kicker_width))


def _join_words(words: Iterable[str]) -> str:
    return "|".join(map(re.escape, sorted(words, key=len, reverse=True)))


SIMPLIFIED_CHARACTERS = str.maketrans(
    "單張對雙帶順連飛機鋼彈個紅塊鉤兩倆過當從進貢還給來壓級賴癩貓龍條隻煙積蘆頭線變轟開喎囉嘍試這沒讓鏈兒",
    "单张对双带顺连飞机钢弹个红块钩两俩过当从进贡还给来压级赖癞猫龙条只烟积芦头线变轰开哦啰喽试这没让链儿",
)
NUMBERS = {
    **{word: number for number, words in enumerate("一 二两 三 四 五 六 七 八 九 十".split(), 1) for word in words},
    **{str(number): number for number in range(1, 11)},
}
SUIT_WORDS = _index_words(
    {
        "♣": "♣ ♧ C 梅花 草花 黑梅",
        "♦": "♦ ♢ D 方块 方片 方角 红方 片子 阶砖",
        "♥": "♥ ♡ ❤ H 红桃 红心",
        "♠": "♠ ♤ S 黑桃 黑心 葵扇",
    }
)
RANK_WORDS = {
    **dict(zip(RANKS + "二三四五六七八九十", RANKS + "23456789T")),
    **_index_words(
        {
            "T": "10",
            "J": "勾 钩 丁 丁勾 丁钩 勾子 钩子 积",
            "Q": "圈 皮蛋 蛋 框 筐 疙瘩 嘎达 女",
            "K": "老开 凯",
            "A": "尖 尖子 帽 帽子 烟 爱斯 艾斯",
            "B": "小王 小鬼 小猫 小毛 小怪 小司令 副司令",
            "R": "大王 大鬼 大猫 大毛 大怪 大司令 正司令",
        }
    ),
}
COUNT_WORDS = {
    **dict.fromkeys("对 双 对子 一对 一对子 一双 俩 孖 啤 一啤".split(), 2),
    "仨": 3,
    **{word + measure: number for word, number in NUMBERS.items() for measure in "个张条只根"},
}
KINDS_BY_COUNT_WORD = _index_words({"single": "一张 1张", "pair": "对 双 对子 一对", "triple": "三张"})
"""The counts that also name a type, if nothing else in the phrase does."""

SINGLE_KICKER_KINDS = "triple_single plane_singles four_singles"
_BOMB_KINDS = "bomb rocket straight_flush four_jokers"
TYPE_WORDS = {
    **_define_type("单 单张 单牌 单个 单只", "single"),
    **_define_type("三不带 三同张", "triple", 3),
    **_define_type("不带", "triple plane two_triples"),
    **_define_type("三带", "triple_single triple_pair full_house"),
    **_define_type("三带一 3带1 三带1 三拖一 三带单", "triple_single", 3),
    **_define_type("三带二 3带2 三带2 三拖二 三带两 三带对 三带一对 葫芦 夫佬 俘虏 夯", "triple_pair full_house", 3, 2),
    **_define_type("四带二 4带2 四带2 四拖二 四带两 四带两单", "four_singles", 4),
    **_define_type("四带两对 4带2对 四带二对", "four_pairs", 4, 2),
    **_define_type("四带一 三带两对", ""),
    **_define_type("顺子 顺 单顺 连子 链子 连牌 龙 一条龙 蛇 一条蛇 杂顺 杂花顺", "straight"),
    **_define_type("连对 双顺 姐妹对 姊妹对 拖拉机 三连对 四连对 五连对 木板", "straight_pairs three_pairs", 2),
    **_define_type("飞机 三顺", "plane plane_singles plane_pairs two_triples", 3),
    **_define_type("飞机不带", "plane two_triples", 3),
    **_define_type("飞机带翅膀", "plane_singles plane_pairs", 3),
    **_define_type("飞机带单 飞机带小翼", "plane_singles", 3),
    **_define_type("飞机带对 飞机带大翼", "plane_pairs", 3, 2),
    **_define_type("钢板 二连三", "two_triples", 3),
    **_define_type("同花顺 同花顺子 同花 同花蛇", "straight_flush"),
    **_define_type("炸弹 炸 轰", _BOMB_KINDS, 4),
}
READING_WORDS = {
    **TYPE_WORDS,
    **_define_type("SINGLE", "single"),
    **_define_type("PAIR 对子", "pair"),
    **_define_type("TRIPLE 三张", "triple"),
    **_define_type("FULL_HOUSE", "triple_pair full_house"),
    **_define_type("STRAIGHT", "straight"),
    **{
        kind.upper(): PlayType(frozenset([kind]))
        for kind in f"{SINGLE_KICKER_KINDS} triple_pair straight_pairs plane plane_pairs four_pairs".split()
    },
    **_define_type("THREE_PAIRS", "three_pairs", 2),
    **_define_type("TWO_TRIPLES", "two_triples", 3),
    **_define_type("BOMB", _BOMB_KINDS, 4),
    **_define_type("STRAIGHT_FLUSH", "straight_flush"),
    **_define_type("FOUR_JOKERS 天王炸", "four_jokers"),
}
"""The words that may follow `as`. A space may stand for an underscore."""
KICKER_TYPE = PlayType(frozenset(f"{SINGLE_KICKER_KINDS} triple_pair plane_pairs four_pairs full_house".split()))
ALL_JOKERS_WORDS = {
    **_define_type("王炸 火箭 核弹 鬼炸 双王炸 大小王 大小鬼 大小猫 大小怪", "rocket four_jokers"),
    **_define_type("天王炸 四大天王 四王 四鬼 天炸", "four_jokers"),
}

_AS = r"(?:(?<![A-Z])AS\s|=|当[作做成]?|作|做|代替?|替|变成?|算作?|顶)\s*"
# The first match wins. `(?<!3)` keeps the last card of `333带2` from starting the type `3带2`.
_PATTERNS = {
    "pass": "PASS|P(?![A-Z])|[不唔][要出跟管压打接]起?|"
    "[要出跟管压打接大吃][不唔][起上住了过动]|放?过牌?|没有?(?:大的|牌)?|让你?",
    "transfer": "TRIBUTE|RETURN|GIVE|[进还回上退]?贡|还牌?",
    "reading": f"{_AS}(?:{_join_words(READING_WORDS).replace('_', '[ _]')})",
    "as": rf"(?:(?<=[W*] )|(?!AS)){_AS}",  # elsewhere, AS is the ace of spades
    "all_jokers": _join_words(ALL_JOKERS_WORDS),
    "bomb_size": "(?:10|[4-9四五六七八九十])[头星线张个]炸弹?|"
    + "|".join(f"(?<!{numeral}){numeral}炸弹?" for numeral in "四五六七八九十"),
    "range": "[顺连]?[到至]|[-–—~]+",
    "type": f"(?!(?<=3)3|(?<=4)4|(?<=三)三|(?<=四)四)(?:{_join_words(TYPE_WORDS)})"
    "(?<![一二两12](?=[个张对]))(?<!带(?=[一两二12][个张对]))",
    "pair_count": "[两二三四五2345]对子?",
    "count": _join_words(COUNT_WORDS),
    "kicker": "[带拖]上?(?:翅膀)?|翅膀",
    "and": r"[和与+]|加上?",
    "wild": r"[W*]|逢人配|红心配|红桃配|万能牌?|百搭|[癞赖]子|混子|配牌?",
    "level": "级牌|主牌",
    "suit": _join_words(SUIT_WORDS),
    "rank": f"{_join_words(RANK_WORDS)}|[老小](?:10|[2-9JQKA二三四五六七八九十])",
    "joker": "[王鬼猫]",
    "one": "一",
    "filler": r"[\s,;:/、。.!…\[\]()'\"“”‘’]|一手|一把|一下|开始|开头|试试|好了|"
    "[我你他它那就先再来出打跟压管上走下要给用把从的这个张只儿起死掉住好嗯吧啦了呀啊呗哦喽啰嘛咧哈呢咯嘞哟]",
}
_TOKEN = re.compile("|".join(f"(?P<{category}>{pattern})" for category, pattern in _PATTERNS.items()))
_RANK = re.compile(f"(?P<rank>{_PATTERNS['rank']})(?![个张条只根])")
_AS_PREFIX = re.compile(_AS)


def tokenize(text: str, original_text: str) -> list[Token]:
    """Split normalized, simplified `text` into tokens, without its filler words. An error quotes `original_text`."""
    tokens: list[Token] = []
    position = 0
    while position < len(text):
        is_counted = tokens and COUNT_WORDS.get(tokens[-1].text, 1) > 1  # the 三带二 of 三个三带二 is no type
        match = (_RANK.match(text, position) if is_counted else None) or _TOKEN.match(text, position)
        if match is None:
            raise create_unreadable_error(text[position : position + 12], original_text)
        if match.lastgroup == "reading":
            tokens.append(Token("reading", _AS_PREFIX.sub("", match[0], 1).replace(" ", "_"), *match.span()))
        elif match.lastgroup != "filler":
            tokens.append(Token(str(match.lastgroup), match[0], *match.span()))
        position = match.end()
    return tokens


def create_unreadable_error(part: str, text: str) -> NotationError:
    return NotationError(f"cannot read {part!r} in {text!r} as a card", chinese=f"没看懂“{text}”里的“{part}”")
