"""The result of scoring one hand. Its explanation is built only when it is read."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Any, NamedTuple

from paizhuo.mahjong.hand import Hand
from paizhuo.mahjong.scoring import mcr_fan, riichi_points, yaku
from paizhuo.mahjong.scoring import state as slots
from paizhuo.mahjong.scoring.conditions import Dora
from paizhuo.mahjong.tile_formats import TileName
from paizhuo.mahjong.variants import HONORS_AND_KNITTED, KNITTED_STRAIGHT, SEVEN_PAIRS, STANDARD, THIRTEEN_ORPHANS

PATTERN_NAMES = ("", STANDARD, SEVEN_PAIRS, THIRTEEN_ORPHANS, KNITTED_STRAIGHT, HONORS_AND_KNITTED)
_DORA_NAMES = (
    ("Dora", "宝牌", "ドラ"),
    ("Ura Dora", "里宝牌", "裏ドラ"),
    ("Red Five", "赤宝牌", "赤ドラ"),
    ("North", "拔北宝牌", "抜きドラ"),
)
_LIMIT_NAMES = {
    2000: ("Mangan", "满贯", "満貫"),
    3000: ("Haneman", "跳满", "跳満"),
    4000: ("Baiman", "倍满", "倍満"),
    6000: ("Sanbaiman", "三倍满", "三倍満"),
    8000: ("Yakuman", "役满", "役満"),
}


class Item(NamedTuple):
    """A fan, a yaku, a kind of dora, a source of fu, or a limit."""

    value: int
    """Its fan, han, fu or base points, for all `occurrences` together."""
    english: str
    chinese: str
    japanese: str | None = None
    occurrences: int = 1


class Payment(NamedTuple):
    payer: str
    """`discarder`, `dealer`, or `other` for each remaining opponent."""
    points: int
    player_count: int


class Score(ABC):
    """What both rule sets report."""

    rules: str

    def __init__(self, hand: Hand, state: list[int], dora: Dora) -> None:
        self.hand, self._state, self._dora = hand, state, dora

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.format_total()}, {self.points} points>"

    @property
    def points(self) -> int:
        """What the winner receives in all, or 0 if the hand does not qualify."""
        return self._state[slots.POINTS]

    @property
    def qualifies(self) -> bool:
        """Whether the hand reaches the minimum, or has a yaku."""
        return self.points > 0

    @property
    def pattern(self) -> str:
        return PATTERN_NAMES[self._state[slots.PATTERN]]

    @property
    def groups(self) -> list[list[TileName]]:
        """The best decomposition of the concealed tiles, with the pair last. The melds are in `hand`."""
        state, tiles = self._state, [tile.tile_index for tile in self.hand.tiles]
        knitted = [tile for tile in range(slots.TILE_COUNT) if state[slots.KNITTED] >> tile & 1]
        if state[slots.PATTERN] == slots.SEVEN_PAIRS:
            groups = [[tile, tile] for tile in tiles[::2]]
        elif not state[slots.PAIR]:
            groups = [tiles]
        else:
            starts = [(state[slots.CHOWS] >> slots.CHOW_BITS * index & 63) - 1 for index in range(4)]
            sets = [[start, start + 1, start + 2] for start in starts if start >= 0]
            sets += [[tile] * 3 for tile in range(slots.TILE_COUNT) if state[slots.PUNGS] >> tile & 1]
            sets += [knitted[index : index + 3] for index in range(0, len(knitted), 3)]
            groups = [*sorted(sets), [state[slots.PAIR].bit_length() - 1] * 2]
        return [[self.hand.tile_format.get_name(tile) for tile in group] for group in groups]

    @property
    @abstractmethod
    def items(self) -> list[Item]:
        """Each fan, or each yaku and kind of dora."""

    @property
    def payments(self) -> list[Payment]:
        state = self._state
        main_payment, other_payment = state[slots.MAIN_PAYMENT], state[slots.OTHER_PAYMENT]
        other_count = 1 if state[slots.OPTIONS] & slots.THREE_PLAYERS else 2
        if main_payment == other_payment:
            payments = [Payment("other", other_payment, other_count + 1)]
        else:
            payer = "dealer" if state[slots.CONDITIONS] & slots.SELF_DRAWN else "discarder"
            payments = [Payment(payer, main_payment, 1), Payment("other", other_payment, other_count)]
        return [payment for payment in payments if payment.points]

    @property
    def reason(self) -> str | None:
        """Why the hand does not qualify, or None."""
        return None if self.qualifies else self._explain_failure()[0]

    @abstractmethod
    def format_total(self) -> str:
        """Return text such as `8 fan` or `3 han 40 fu`."""

    def to_json(self) -> dict[str, Any]:
        hand, win = self.hand, self._state[slots.WIN]
        return {
            "rules": self.rules,
            "hand": hand.format_text(),
            "win": hand.tile_format.get_name(win),
            "self_drawn": bool(self._state[slots.CONDITIONS] & slots.SELF_DRAWN),
            **self.serialize_total(),
            "reason": self.reason,
            "reason_zh": None if self.qualifies else self._explain_failure()[1],
            "pattern": self.pattern,
            "groups": self.groups,
            "melds": [hand.get_names(meld) for meld in hand.melds],
            "items": [item._asdict() for item in self.items],
            "payments": [payment._asdict() for payment in self.payments],
        }

    def serialize_total(self) -> dict[str, Any]:
        return {"points": self.points, "qualifies": self.qualifies}

    @abstractmethod
    def _explain_failure(self) -> tuple[str, str]:
        """Return why the hand does not qualify, in English and in Chinese."""


class McrScore(Score):
    rules = "mcr"

    @property
    def fan(self) -> int:
        """The total, flowers included, even below the minimum."""
        return self._state[slots.TOTAL]

    @property
    def items(self) -> list[Item]:
        return [
            Item(fan.points * count, fan.english, fan.chinese, None, count)
            for slot, table in ((slots.ITEMS, mcr_fan.MAJOR_FAN), (slots.MINOR_ITEMS, mcr_fan.MINOR_FAN))
            for fan in table
            if (count := (self._state[slot] & fan.mask) // fan.unit)
        ]

    def format_total(self) -> str:
        return f"{self.fan} fan"

    def serialize_total(self) -> dict[str, Any]:
        return {"fan": self.fan, **super().serialize_total()}

    def _explain_failure(self) -> tuple[str, str]:
        flower_count, minimum = self._state[slots.BONUS], mcr_fan.MINIMUM_FAN
        english, chinese = (" without flowers", "不计花牌") if flower_count else ("", "")
        fan = self.fan - flower_count
        return f"{fan} fan{english} is below the minimum of {minimum}", f"{chinese}只有{fan}番，不够{minimum}番起和"


class RiichiScore(Score):
    rules = "riichi"

    @property
    def han(self) -> int:
        """The total with dora; 13 for each yakuman, and 0 with no yaku."""
        return self._state[slots.TOTAL]

    @property
    def fu(self) -> int:
        return self._state[slots.FU]

    @property
    def items(self) -> list[Item]:
        state, found = self._state, self._state[slots.ITEMS]
        options = not state[slots.OPEN_MELD_COUNT], bool(state[slots.OPTIONS] & slots.DOUBLE_YAKUMAN)
        items = [
            Item(yaku.count_han(1 << index, *options)[1], each.english, each.chinese, each.japanese)
            for index, each in enumerate(yaku.YAKU)
            if found >> index & 1
        ]
        dora = [Item(han, *names, han) for han, names in zip(self._dora, _DORA_NAMES) if han]
        return items + dora if 0 < found < yaku.TENHOU else items

    @property
    def fu_items(self) -> list[Item]:
        """The sources of `fu`, before it is rounded up to ten."""
        state = self._state
        if state[slots.PATTERN] != slots.STANDARD:
            return [Item(self.fu, "Seven Pairs", "七对子", "七対子")] * (self.fu > 0)
        wait_fu, concealed_pungs = divmod(state[slots.MINOR_ITEMS], 1 << slots.TILE_COUNT)
        pungs = [tile for tile in range(slots.TILE_COUNT) if (state[slots.PUNGS] | state[slots.MELD_PUNGS]) >> tile & 1]
        shape_items = [
            *(self._describe_pung(tile, concealed_pungs) for tile in pungs),
            Item(riichi_points.get_pair_fu(state, state[slots.PAIR]), "Value pair", "役牌雀头", "役牌の雀頭"),
            Item(wait_fu, "Edge, closed or pair wait", "边张、坎张或单骑", "辺張・嵌張・単騎"),
        ]
        if state[slots.CONDITIONS] & slots.SELF_DRAWN:
            win_names = "Self-draw", "自摸", "ツモ"
        elif state[slots.OPEN_MELD_COUNT]:
            win_names = "Open hand with no other fu", "副露平和", "喰い平和"
        else:
            win_names = "Closed hand on a discard", "门清荣和", "門前加符"
        win_fu = riichi_points.get_win_fu(state, sum(item.value for item in shape_items))
        items = [Item(riichi_points.BASE_FU, "Base", "底符", "副底"), Item(win_fu, *win_names), *shape_items]
        return [item for item in items if item.value]

    @property
    def limit(self) -> Item | None:
        """The limit that the hand reaches, with its base points."""
        base_points = self._state[slots.BASE_POINTS]
        names = _LIMIT_NAMES.get(min(base_points, max(_LIMIT_NAMES)))
        return names and Item(base_points, *names, max(1, base_points // max(_LIMIT_NAMES)))

    def format_total(self) -> str:
        limit = self.limit
        if limit is None:
            return f"{self.han} han {self.fu} fu"
        return f"{self.han} han, {limit.english}{f' x{limit.occurrences}' * (limit.occurrences > 1)}"

    def serialize_total(self) -> dict[str, Any]:
        return {"han": self.han, "fu": self.fu, **super().serialize_total()}

    def to_json(self) -> dict[str, Any]:
        return {
            **super().to_json(),
            "fu_items": [item._asdict() for item in self.fu_items],
            "limit": self.limit and self.limit._asdict(),
            "sticks": self._state[slots.STICKS],
        }

    def _describe_pung(self, tile: int, concealed_pungs: int) -> Item:
        name = self.hand.tile_format.format_names([self.hand.tile_format.get_name(tile)])
        is_concealed, is_kong = concealed_pungs >> tile & 1, self._state[slots.KONGS] >> tile & 1
        return Item(
            riichi_points.get_pung_fu(self._state, 1 << tile, concealed_pungs),
            f"{('Open', 'Concealed')[is_concealed]} {('pung', 'kong')[is_kong]} of {name}",
            f"{'明暗'[is_concealed]}{'刻杠'[is_kong]} {name}",
            f"{'明暗'[is_concealed]}{'刻槓'[is_kong]} {name}",
        )

    def _explain_failure(self) -> tuple[str, str]:
        english, chinese = ("; dora alone do not make one", "，只有宝牌不能和") if any(self._dora) else ("", "")
        return f"the hand has no yaku{english}", f"无役{chinese}"
