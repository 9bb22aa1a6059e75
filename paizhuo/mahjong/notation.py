"""Parsing of tiles from text, lists of names, or 34 counts."""

from __future__ import annotations

import re
import reprlib
import unicodedata
from functools import lru_cache
from numbers import Real
from typing import Any, List, NamedTuple, Sequence

from paizhuo.core.errors import NotationError
from paizhuo.mahjong.distance import FIRST_HONOR, TILE_COUNT
from paizhuo.mahjong.suit import COPY_COUNT, RANK_COUNT
from paizhuo.mahjong.tile_formats import (
    BOTZONE,
    COUNTS,
    ENGLISH,
    FIVES,
    MJAI,
    MPSZ,
    NUMERALS,
    UNICODE,
    TileFormat,
    create_chinese_format,
)

# These use letters that denote other tiles in other notations, so they are never auto-detected.
NAMED_NOTATIONS = {"botzone": BOTZONE, "mjai": MJAI}
MAX_LENGTH = 4096  # characters of text, or items of a list

_SUITS = {
    letter: (suit, notation)
    for notation, suits in (("mpsz", "mpsz"), ("english", "cdb"), ("chinese", ("万萬", "筒饼餅", "条條索")))
    for suit, letters in enumerate(suits)
    for letter in letters
}
_RANKS = {
    numeral: rank
    for numerals in ("123456789", NUMERALS, "壹贰叁肆伍陆柒捌玖", "壹貳參肆伍陸柒捌玖", "幺两", "么兩")
    for rank, numeral in enumerate(numerals)
}
_CHINESE_WORDS = {
    18: "幺鸡 幺雞 么雞",
    27: "东 東 东风 東風",
    28: "南 南风 南風",
    29: "西 西风 西風",
    30: "北 北风 北風",
    31: "白 白板",
    32: "发 發 発 发财 發財",
    33: "中 红中 紅中",
}
_WORDS = {
    **{word: (tile, "chinese") for tile, words in _CHINESE_WORDS.items() for word in words.split()},
    **{str(ENGLISH.names[tile]).lower(): (tile, "english") for tile in range(FIRST_HONOR, TILE_COUNT)},
    **{str(name): (tile, "unicode") for tile, name in enumerate(UNICODE.names)},
}
_TILE_FORMATS = {tile_format.notation: tile_format for tile_format in (MPSZ, ENGLISH, UNICODE, BOTZONE, MJAI)}

_PLAIN_MPSZ = re.compile(r"(?:[0-9]+[mpsz] ?)+(?:\[[0-9]+[mpsz]\] ?|\{[0-9]+[mpsz]\} ?)*")
_MPSZ_RUN = re.compile(r"([\[{]?)([0-9]+[mpsz])")
# These patterns are compiled on first use: classifying files in the canonical notation never needs them.
_SEPARATORS = r"""\s,;、。·+|/"'“”‘’\u200b\ufe0e\ufe0f\ufeff"""
_RANK = f"(?:[红紅赤][5五伍]|[0{''.join(_RANKS)}])"
_OPENING = r"[\[(【{](?:\s*暗[杠槓]?:?)?"  # a brace or 暗 marks a concealed kong
_TOKEN = f"(?P<gap>[{_SEPARATORS}]+)|(?P<open>{_OPENING})|(?P<close>[\\])】}}])|(?P<word>%s)"
_COMMON_TOKEN = _TOKEN % "|".join(sorted(_WORDS, key=len, reverse=True)) + (
    f"|(?P<ranks>{_RANK}+)(?P<suit>[{''.join(_SUITS)}]?)"
)


class Tile(NamedTuple):
    tile_index: int  # 0 to 33
    red: bool = False


class ConcealedKong(List[Tile]):
    """A meld of four tiles that leaves the hand closed (暗杠)."""


class ParsedTiles(NamedTuple):
    """The ungrouped tiles, the bracketed groups, and the tile format for output."""

    tiles: list[Tile]
    groups: list[list[Tile]]
    tile_format: TileFormat


def parse_tiles(source: Any, notation: str | None = None) -> ParsedTiles:
    """Parse `source`: text, a list whose items are tile names or lists of them (melds), or 34 counts."""
    if notation is not None and notation not in NAMED_NOTATIONS:
        raise NotationError(f"unknown notation {notation!r}: expected botzone, mjai, or None to detect it")
    if hasattr(source, "tolist"):  # NumPy and the like
        source = source.tolist()
    if not isinstance(source, (str, list, tuple, bytes, bytearray)):
        raise NotationError(f"expected tiles as text, a list of names or 34 counts, not {reprlib.repr(source)}")
    if len(source) > MAX_LENGTH:
        raise NotationError(f"the input has length {len(source):,}; the limit is {MAX_LENGTH:,}")
    if isinstance(source, str):
        return _parse_text(source, notation)
    if source and all(isinstance(item, Real) for item in source):
        return _parse_counts(source)
    groups = [[_validate_name(name) for name in item] for item in source if isinstance(item, (list, tuple))]
    names = [_validate_name(item) for item in source if not isinstance(item, (list, tuple))]
    tiles, *melds = ([_parse_single_tile(name, notation) for name in part] for part in (names, *groups))
    return ParsedTiles(tiles, melds, _parse_text(" ".join(names), notation).tile_format)


def _validate_name(item: object) -> str:
    if not isinstance(item, str):
        raise NotationError(f"{reprlib.repr(item)} is not the name of a tile")
    return item


def _parse_single_tile(name: str, notation: str | None) -> Tile:
    tiles, groups, _ = parse_tiles(name, notation)
    if len(tiles) != 1 or groups:
        raise NotationError(f"{reprlib.repr(name)} is not one tile")
    return tiles[0]


def _parse_counts(counts: Sequence[Any]) -> ParsedTiles:
    if len(counts) != TILE_COUNT:
        raise NotationError(f"a list of numbers must be the 34 counts, one for each tile; this one has {len(counts)}")
    for tile, count in enumerate(counts):
        if count not in range(COPY_COUNT + 1):
            cause = f"count {tile} ({MPSZ.names[tile]}) is {reprlib.repr(count)}, but a tile has 0 to 4 copies"
            raise NotationError(cause, "fifth_copy" if count > COPY_COUNT else None)
    return ParsedTiles([Tile(tile) for tile, count in enumerate(counts) for _ in range(int(count))], [], COUNTS)


@lru_cache(maxsize=1 << 14)
def _parse_mpsz_run(run: str) -> list[Tile]:
    """Parse digits and their suit, such as `406m`."""
    return [_create_suited_tile(rank, _SUITS[run[-1]][0], "mpsz", run[-1]) for rank in run[:-1]]


def _parse_text(text: str, notation: str | None) -> ParsedTiles:
    if notation is None and _PLAIN_MPSZ.fullmatch(text):  # the form that programs use, in a third of the time
        concealed: list[Tile] = []
        melds = []
        for bracket, run in _MPSZ_RUN.findall(text):
            if bracket:
                melds.append((ConcealedKong if bracket == "{" else list)(_parse_mpsz_run(run)))
            else:
                concealed += _parse_mpsz_run(run)
        return ParsedTiles(concealed, melds, MPSZ)
    text = unicodedata.normalize("NFKC", text).replace("\ufeff", "").strip()
    if re.fullmatch(r"\[.*\]" if '"' in text else r"\[[^][]*\]", text, re.DOTALL):  # a pasted list, not a meld
        text = text[1:-1]
    if re.fullmatch(r"[\d\s,.]+", text):
        numbers = re.findall(r"\d+(?:\.\d+)?" if re.search(r"[\s,]", text) else r"\d", text)
        if len(numbers) > RANK_COUNT * 2:  # more than any hand has tiles
            return _parse_counts([float(number) if "." in number else int(number) for number in numbers])

    tiles_by_name = _index_tile_names(NAMED_NOTATIONS[notation]) if notation else {}
    pattern = re.compile(_TOKEN % "|".join(tiles_by_name) if tiles_by_name else _COMMON_TOKEN, re.IGNORECASE | re.ASCII)
    tiles: list[Tile] = []
    groups: list[list[Tile]] = []
    current, position, detected_notation = tiles, 0, notation
    while position < len(text):
        token = pattern.match(text, position)
        if token is None:
            raise _create_unknown_tile_error(text, position, notation)
        if token["open"] or token["close"]:
            if bool(token["open"]) != (current is tiles):
                raise NotationError(f"the bracket at character {position + 1} of {reprlib.repr(text)} is unmatched")
            is_concealed = token["open"] and (token["open"] == "{" or "暗" in token["open"])
            current = ConcealedKong() if is_concealed else [] if token["open"] else tiles
            groups += [current] if token["open"] else []
        elif token["word"] and tiles_by_name:
            current.append(tiles_by_name[token["word"].lower()])
        elif token["word"]:
            tile_index, token_notation = _WORDS[token["word"].lower()]
            current.append(Tile(tile_index))
            detected_notation = detected_notation or token_notation
        elif not token["gap"]:
            if not token["suit"]:
                raise _create_missing_suit_error(text, token)
            suit, token_notation = _SUITS[token["suit"].lower()]
            current += [
                _create_suited_tile(rank, suit, token_notation, token["suit"])
                for rank in re.findall(_RANK, token["ranks"])
            ]
            detected_notation = detected_notation or token_notation
        position = token.end()
    if current is not tiles:
        raise NotationError(f"a bracket in {reprlib.repr(text)} is never closed")
    return ParsedTiles(
        tiles,
        groups,
        create_chinese_format(text) if detected_notation == "chinese" else _TILE_FORMATS[detected_notation or "mpsz"],
    )


def _index_tile_names(tile_format: TileFormat) -> dict[str, Tile]:
    """Map lowercase names to tiles. Red fives come first, since the plain names are prefixes of theirs."""
    words = {str(name).lower(): Tile(five, True) for five, name in zip(FIVES, tile_format.red_fives)}
    return {**words, **{str(name).lower(): Tile(tile) for tile, name in enumerate(tile_format.names)}}


def _create_suited_tile(rank: str, suit: int, notation: str, letter: str) -> Tile:
    red = rank not in _RANKS
    tile_index = RANK_COUNT * suit + _RANKS.get(rank, 4)
    if tile_index >= TILE_COUNT or (red and (tile_index >= FIRST_HONOR or notation == "english")):
        valid_range = "honors run from 1z to 7z" if tile_index >= FIRST_HONOR else "ranks run from 1 to 9"
        raise NotationError(f"there is no tile {rank}{letter}: {valid_range}")
    return Tile(tile_index, red)


def _create_missing_suit_error(text: str, token: re.Match[str]) -> NotationError:
    letter = text[token.end() : token.end() + 1]
    cause = f"{letter!r} after {reprlib.repr(token[0])} is not a suit"
    cause = cause if letter.isalpha() else f"{reprlib.repr(token[0])} has no suit after it"
    return NotationError(f"{cause}: use m, p, s or z; C, D or B; or 万, 筒 or 条")


def _create_unknown_tile_error(text: str, position: int, notation: str | None) -> NotationError:
    word = re.split(f"[{_SEPARATORS}]", text[position:])[0] or text[position]
    message = f"cannot read {reprlib.repr(word)} as {f'a {notation} tile' if notation else 'a tile'}"
    if position:
        message += f", at character {position + 1} of {reprlib.repr(text)}"
    if "\U0001f022" <= word[0] <= "\U0001f02b" or word[0] in "春夏秋冬梅兰蘭竹菊花":
        message += "; flowers, seasons and jokers are not part of a hand"
    elif notation is None and re.match(r"[WBTFJ]\d|([ESWNPFC]+|r)(?![a-z])", word):
        message += "; Botzone and MJAI tiles are read only when that notation is named"
    return NotationError(message)
