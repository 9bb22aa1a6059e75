"""Analysis of a file with one hand per line."""

from __future__ import annotations

import io
import json
from functools import partial
from typing import Any, Iterator

from paizhuo.core.errors import NotationError, PaizhuoError
from paizhuo.mahjong.analysis import Analysis, analyze_hand
from paizhuo.mahjong.hand import read_hand
from paizhuo.mahjong.notation import MAX_LENGTH, parse_tiles
from paizhuo.mahjong.tile_formats import TileFormat


def analyze_lines(
    file: io.BufferedReader, seen: str, notation: str | None, options: dict[str, Any]
) -> Iterator[tuple[int, tuple[Analysis, TileFormat] | PaizhuoError]]:
    """Yield each hand's line number, with its analysis or its error. Blank lines and `#` comments are skipped."""
    parse_tiles(seen, notation)  # an error in `seen` belongs to no line
    text = io.TextIOWrapper(file, encoding=json.detect_encoding(file.peek(4)), errors="replace")
    hand_count = 0
    for line_number, line in enumerate(iter(partial(text.readline, MAX_LENGTH + 1), ""), 1):
        if len(line) > MAX_LENGTH:
            raise NotationError(f"line {line_number} is longer than {MAX_LENGTH:,} characters")
        tiles = line.partition("#")[0].strip()
        if "\ufffd" in tiles or "\0" in tiles:
            raise NotationError(f"line {line_number} is not UTF-8 or UTF-16 text: save the file as UTF-8")
        if not tiles:
            continue
        hand_count += 1
        try:
            hand = read_hand(tiles, seen=seen, notation=notation)
            result = analyze_hand(hand, **options), hand.tile_format
        except PaizhuoError as error:
            yield line_number, error
        else:
            yield line_number, result
    if not hand_count:
        raise NotationError("the file holds no hand")
