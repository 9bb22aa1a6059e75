"""Mahjong (麻将) hands: winning patterns, waits, shanten, useful tiles, discards and scores."""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING

from paizhuo.mahjong.analysis import analyze
from paizhuo.mahjong.queries import patterns, shanten, waits

__all__ = [
    "analyze",
    "discards_batch",
    "patterns",
    "score",
    "score_batch",
    "shanten",
    "shanten_batch",
    "tile_flags",
    "useful_batch",
    "waits",
    "win_batch",
]

if TYPE_CHECKING:
    from paizhuo.mahjong.batch import discards_batch, shanten_batch, tile_flags, useful_batch, win_batch
    from paizhuo.mahjong.scoring.batch import score_batch
    from paizhuo.mahjong.scoring.scorer import score
else:
    _LAZY_MODULES = {"score": "scoring.scorer", "score_batch": "scoring.batch"}

    def __getattr__(name):
        """Import the scorer and the batch functions on first use. Only the latter need NumPy and Numba."""
        if name not in __all__:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(f"{__name__}.{_LAZY_MODULES.get(name, 'batch')}"), name)
        return globals()[name]
