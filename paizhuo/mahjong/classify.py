"""Classification of a directory of `hand_*.json` files, each a JSON array of 13 or 14 tiles."""

from __future__ import annotations

import json
import os
import re
from typing import Any, Iterator

from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong import distance
from paizhuo.mahjong.distance import TILE_COUNT
from paizhuo.mahjong.hand import read_hand
from paizhuo.mahjong.lazy_tables import TABLES, Memo
from paizhuo.mahjong.queries import summarize_counts
from paizhuo.mahjong.tile_formats import ENGLISH
from paizhuo.mahjong.variants import find_basic_patterns

MAX_FILE_BYTES = 1 << 16
HAND_FILE = re.compile(r"hand_.*\.json", re.IGNORECASE | re.DOTALL)

_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029]")
_TILE_INDEXES = {name: tile for tile, name in enumerate(ENGLISH.names)}
_OPEN_FLAGS = os.O_RDONLY | getattr(os, "O_BINARY", 0)


def _format_patterns(patterns: tuple[str, ...]) -> str:
    return ", ".join(f'"Winning hand - {pattern}"' for pattern in patterns) or '"Not a winning hand"'


_PATTERNS = Memo(lambda summary: find_basic_patterns(TABLES, summary))
_PATTERN_TEXTS = Memo(_format_patterns)


def classify_directory(directory: str) -> Iterator[tuple[str, tuple[str, ...] | PaizhuoError]]:
    """Yield each hand file's name, in sorted order, with its winning patterns or its error."""
    with os.scandir(directory) as entries:
        is_file = {entry.name: entry.is_file() for entry in entries if HAND_FILE.fullmatch(entry.name)}
    if not is_file:
        raise PaizhuoError(f"there is no hand_*.json file in {os.path.abspath(directory)}")
    prefix = os.path.join(directory, "")
    for name in sorted(is_file):
        try:
            if not is_file[name]:  # opening a pipe would block indefinitely
                raise PaizhuoError("not a file")
            if not name.isprintable() and _CONTROL.search(name):
                raise PaizhuoError("the name has a control character, which a line of results cannot hold")
            yield name, _PATTERNS[_summarize_tiles(_load_json(prefix + name))]
        except PaizhuoError as error:
            yield name, error.with_traceback(None)


def format_result_line(name: str, patterns: tuple[str, ...]) -> str:
    return f"{name}: {{ {_PATTERN_TEXTS[patterns]} }}\n"


def _load_json(path: str) -> Any:
    try:
        descriptor = os.open(path, _OPEN_FLAGS)  # `open` would take longer than classifying the hand
        try:
            content = os.read(descriptor, MAX_FILE_BYTES + 1)
        finally:
            os.close(descriptor)
    except OSError as error:
        raise PaizhuoError(str(error.strerror)) from None
    if len(content) > MAX_FILE_BYTES:
        raise PaizhuoError(f"larger than the {MAX_FILE_BYTES:,} bytes that a hand file may be")
    try:
        return json.loads(content)
    except RecursionError:
        raise NotationError("nested too deeply to be a hand") from None
    except UnicodeDecodeError:
        raise NotationError("not Unicode text: save it as UTF-8") from None
    except ValueError as error:
        raise NotationError(f"not valid JSON: {error}" if content.strip() else "the file is empty") from None


def _summarize_tiles(tiles: Any) -> int:
    if not isinstance(tiles, list):
        raise NotationError('expected a JSON array of tiles, such as ["1D", "2D", "East", ...]')
    if len(tiles) in (13, 14):
        counts = bytearray(TILE_COUNT)
        try:
            for name in tiles:
                counts[_TILE_INDEXES[name]] += 1
            return summarize_counts(counts)
        except (KeyError, TypeError, ValueError):
            pass  # `read_hand` parses the other notations, and raises the errors
    hand = read_hand(tiles)
    if hand.unlisted_meld_count:
        raise NotationError(f"the hand has {len(hand.tiles)} tiles; it needs 13 or 14", "wrong_count")
    return distance.summarize_hand(TABLES, hand.create_buffer())
