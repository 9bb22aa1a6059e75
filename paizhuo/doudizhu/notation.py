"""Conversion between the kernels' encoding and text: ranks, bids and the names of move kinds."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import Iterable

from paizhuo.core.cards import RANKS, normalize_text, parse_cards
from paizhuo.core.errors import IllegalMoveError, NotationError
from paizhuo.core.move import Move
from paizhuo.core.state import PASS
from paizhuo.doudizhu.counts import RANK_BITS
from paizhuo.doudizhu.moves import (
    KICKER_WIDTH_SHIFT,
    LENGTH_SHIFT,
    ROCKET,
    TOP_SHIFT,
    WIDTH_SHIFT,
    get_kicker_width,
    get_length,
    get_top_rank,
    get_width,
)
from paizhuo.doudizhu.state import BID, HIGHEST_BID
from paizhuo.doudizhu.wilds import MOVE_WILD_SHIFT

KIND_NAMES = {
    "pass": ("pass", "不要"),
    "bid": ("bid", "叫分"),
    "single": ("single", "单张"),
    "pair": ("pair", "对子"),
    "triple": ("triple", "三张"),
    "triple_single": ("triple with a single", "三带一"),
    "triple_pair": ("triple with a pair", "三带二"),
    "straight": ("straight", "顺子"),
    "straight_pairs": ("straight of pairs", "连对"),
    "plane": ("plane", "飞机"),
    "plane_singles": ("plane with singles", "飞机带单"),
    "plane_pairs": ("plane with pairs", "飞机带对"),
    "four_singles": ("four with two singles", "四带二"),
    "four_pairs": ("four with two pairs", "四带两对"),
    "bomb": ("bomb", "炸弹"),
    "rocket": ("rocket", "王炸"),
}

# By width and kicker width: the kind of length 1, and the kind of a longer chain.
_KINDS = {
    (1, 0): ("single", "straight"),
    (2, 0): ("pair", "straight_pairs"),
    (3, 0): ("triple", "plane"),
    (3, 1): ("triple_single", "plane_singles"),
    (3, 2): ("triple_pair", "plane_pairs"),
    (4, 0): ("bomb",),
    (4, 1): ("four_singles",),
    (4, 2): ("four_pairs",),
}
STAKE_CHOICES = ("call", "rob", "double")
_CHINESE_STAKE_CHOICES = {
    "call": "叫地主",
    "no call": "不叫",
    "rob": "抢地主",
    "no rob": "不抢",
    "double": "加倍",
    "no double": "不加倍",
}
_LOWEST_FACE = 3
_RANK_UNITS = {name: 1 << RANK_BITS * rank for rank, name in enumerate(RANKS)}


def pack_ranks(ranks: Iterable[str]) -> int:
    """Return the packed counts of `ranks`, which must not exceed one deck."""
    return sum(map(_RANK_UNITS.__getitem__, ranks))


def unpack_ranks(cards: int) -> str:
    """Return the ranks of a card set or move code, low to high."""
    return "".join([name * (cards >> RANK_BITS * rank & 7) for rank, name in enumerate(RANKS)])


@lru_cache(maxsize=None)
def decode_move(code: int) -> Move:
    """Return the `Move` for a kernel move `code`."""
    code = int(code)  # NumPy integers from a batch must not enter a game's state
    if code == PASS:
        return Move(code, "pass", "", 0, 1, "pass")
    if code >= BID and get_length(code):
        name = STAKE_CHOICES[get_length(code) - 1]
        return Move(code, "bid", "", get_top_rank(code), 1, name if get_top_rank(code) else f"no {name}")
    if code >= BID:
        return Move(code, "bid", "", get_top_rank(code), 1, f"bid {get_top_rank(code)}")
    length = get_length(code)
    kind = "rocket" if code == ROCKET else _KINDS[get_width(code), get_kicker_width(code)][length > 1]
    ranks = unpack_ranks(code)
    has_choice = code >> MOVE_WILD_SHIFT and len(set(ranks)) > 1
    text = f"{ranks} as {kind} {RANKS[get_top_rank(code)]}" if has_choice else ranks
    return Move(code, kind, ranks, get_top_rank(code) + _LOWEST_FACE, length, text)


def encode_reading(kind: str, key: int, card_count: int) -> int | None:
    """Return the `wilds.get_reading` of a play of `card_count` cards, or None if `kind` or `key` is invalid."""
    for (width, kicker_width), kinds in _KINDS.items():
        if kind in kinds and 0 <= key - _LOWEST_FACE < len(RANKS):
            length = card_count // (width + kicker_width) if kinds.index(kind) else 1
            shape = kicker_width << KICKER_WIDTH_SHIFT | width << WIDTH_SHIFT | (length & 15) << LENGTH_SHIFT
            return shape >> TOP_SHIFT | key - _LOWEST_FACE
    return None


def format_bid(move: Move) -> str:
    """Return the Chinese for a bid, a call, a rob or a double."""
    return _CHINESE_STAKE_CHOICES.get(move.text) or (f"叫{move.key}分" if move.key else "不叫")


def parse_stake_choice(text: str, name: str) -> int:
    """Parse the answer to the choice `name`, one of STAKE_CHOICES: 1 to accept, and 0 to decline."""
    words = _strip_bid_text(text)
    verbs = "DOUBLE|加倍?|翻倍" if name == "double" else "CALL|ROB|[叫抢当]?地主|叫|抢"
    if re.fullmatch(f"{verbs}|1|YES", words):
        return 1
    if re.fullmatch(f"(?:NO|不)(?:{verbs}|要)?|PASS|过|0|", words):
        return 0
    choices = f"{_CHINESE_STAKE_CHOICES[name]}”或“{_CHINESE_STAKE_CHOICES[f'no {name}']}"
    raise IllegalMoveError(
        f"the bidding is not over, and takes `{name}` or `pass`, not {text!r}", "bad_bid", f"请说“{choices}”"
    )


def _strip_bid_text(text: str) -> str:
    normalized_text = normalize_text(text).translate(str.maketrans("零一二两兩三搶當過唔", "012223抢当过不"))
    return re.sub(
        r"(?<![0-9])[\s,。!]|[\s,。!](?![\s,。!]*[0-9])|^(?:BID|[那我就来要想先])+|[吧啦了呀啊呗哦]",
        "",
        normalized_text,
    )


def parse_bid(text: str) -> int:
    """Parse `2`, `bid 2` or `叫两分`; `不叫` or `pass` for 0; and `叫地主` for the highest bid."""
    words = _strip_bid_text(text)
    if words in ("", "PASS", "过") or re.fullmatch("不[叫要抢当](?:地主|分)?", words):
        return 0
    if re.fullmatch("[叫抢当]?地主|叫满|满分", words):
        return HIGHEST_BID
    match = re.fullmatch(r"叫?个?(-?[0-9]+)分?", words)
    if match and 0 <= int(match[1]) <= HIGHEST_BID:
        return int(match[1])
    message = f"the bidding is not over, and {text!r} is no bid from 0 to {HIGHEST_BID}"
    try:
        if not match:
            parse_cards(text)
    except NotationError:
        raise NotationError(message, "bad_bid") from None
    raise IllegalMoveError(message, "bad_bid")
