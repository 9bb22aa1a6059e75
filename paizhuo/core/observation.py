"""What the games share to follow a deal that is played elsewhere, from one seat."""

from __future__ import annotations

import re
from typing import Iterable, NamedTuple

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.move import View

MAX_TURNS = 500  # a GuanDan round has at most 108 plays, each followed by three passes
_SEPARATOR_PATTERN = r"[,;|\n，；、]"
# Between spaces, a turn is one word, with the name of its type before it or its reading after it.
_TURN_PATTERN = r"(?i)(?:(?:同花顺|顺子|三?连对|钢板|飞机|炸弹|三带[一二]|对子?|[单三]张)\s+)?\S+(?:\s+as\s+\w+\s+\w+)?"


class Note(NamedTuple):
    """An assumption about input that was incomplete."""

    code: str
    turn_number: int = 0
    """Counted from 1, or 0 if it concerns no turn."""


class Observation(NamedTuple):
    view: View
    notes: tuple[Note, ...]


def split_turns(turns: str | Iterable[str | int], name: str) -> list[str]:
    """Return one text for each turn. A string is split at commas, semicolons and line breaks, or else at spaces."""
    if isinstance(turns, str):
        parts = re.split(_SEPARATOR_PATTERN, turns)
        texts = (
            re.findall(_TURN_PATTERN, turns) if len(parts) == 1 else [part.strip() for part in parts if part.strip()]
        )
    elif isinstance(turns, (list, tuple)):
        texts = list(map(str, turns))
    else:
        raise PaizhuoError(f"{name} must be a string or a list of strings, not {turns!r}")
    if len(texts) > MAX_TURNS:
        raise PaizhuoError(f"{name} has {len(texts):,} entries; the limit is {MAX_TURNS}", "too_large")
    return texts
