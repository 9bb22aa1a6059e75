"""The names of the 34 tiles in each notation."""

from __future__ import annotations

from typing import Iterable, NamedTuple, Sequence, Union

from paizhuo.mahjong.distance import FIRST_HONOR, TILE_COUNT
from paizhuo.mahjong.suit import RANK_COUNT

FIVES = (4, 13, 22)
DIGITS = "123456789"
NUMERALS = "一二三四五六七八九"

# A tile in the input's notation: text, or its index if the hand was given as counts.
TileName = Union[str, int]


class TileFormat(NamedTuple):
    """A notation's names for the tiles."""

    notation: str
    names: Sequence[TileName]
    red_fives: Sequence[TileName] = ()  # by suit, where the notation has them

    def get_name(self, tile: int, red: bool = False) -> TileName:
        return self.red_fives[tile // RANK_COUNT] if red and self.red_fives else self.names[tile]

    def format_names(self, names: Iterable[TileName]) -> str:
        """Join `names` according to the notation's conventions."""
        words = [str(MPSZ.names[name] if isinstance(name, int) else name) for name in names]
        if self.notation in ("mpsz", "counts"):
            return "".join(
                word[0] if word[1] == next_word[1:] else word for word, next_word in zip(words, [*words[1:], ""])
            )
        return ("" if self.notation == "unicode" else " ").join(words)


def _list_suited_names(suits: Iterable[str], ranks: str = DIGITS) -> list[str]:
    return [rank + suit for suit in suits for rank in ranks]


MPSZ = TileFormat("mpsz", _list_suited_names("mpsz")[:TILE_COUNT], ("0m", "0p", "0s"))
ENGLISH = TileFormat("english", [*_list_suited_names("CDB"), "East", "South", "West", "North", "White", "Green", "Red"])
MJAI = TileFormat("mjai", [*MPSZ.names[:FIRST_HONOR], *"ESWNPFC"], ("5mr", "5pr", "5sr"))
BOTZONE = TileFormat(
    "botzone", [name[::-1] for name in _list_suited_names("WBT")] + ["F1", "F2", "F3", "F4", "J3", "J2", "J1"]
)
COUNTS = TileFormat("counts", range(TILE_COUNT))
UNICODE = TileFormat(
    "unicode",
    [chr(0x1F000 + code) for code in (*range(7, 16), *range(25, 34), *range(16, 25), 0, 1, 2, 3, 6, 5, 4)],
)


def create_chinese_format(sample: str) -> TileFormat:
    """Return Chinese names that match `sample` in script, numerals and suit words."""
    traditional = any(character in sample for character in "萬餅條東發紅風")

    def select_word(*choices: str) -> str:
        """Return the first of `choices` that occurs in `sample`, or else the last."""
        return next((choice for choice in choices if choice in sample), choices[-1])

    suits = (
        select_word("万", "萬" if traditional else "万"),
        select_word("饼", "餅", "筒"),
        select_word("索", "条", "條" if traditional else "条"),
    )
    east, green, red = ("東", "發", "紅") if traditional else ("东", "发", "红")
    honors = (
        select_word("东", east),
        "南",
        "西",
        "北",
        select_word("白板", "白"),
        select_word("发财", "發財", "発", "发", green),
    )
    ranks = DIGITS if any(digit in sample for digit in DIGITS) else NUMERALS
    red_fives = [select_word("赤", red) + ranks[4] + suit for suit in suits]
    return TileFormat(
        "chinese", [*_list_suited_names(suits, ranks), *honors, select_word("红中", "紅中", "中")], red_fives
    )
