"""paizhuo (牌桌): one exact, fast engine for Dou Dizhu, GuanDan and Mahjong hands."""

from __future__ import annotations

from importlib import import_module
from types import ModuleType

from paizhuo.core.errors import AmbiguousMoveError, IllegalMoveError, NotationError, PaizhuoError

__version__ = "0.1.0"
__all__ = ["AmbiguousMoveError", "IllegalMoveError", "NotationError", "PaizhuoError"]

_SUBPACKAGES = ("agents", "arena", "doudizhu", "envs", "guandan", "learn", "mahjong", "records")


def __getattr__(name: str) -> ModuleType:
    """Import a subpackage on first use, so that a command loads only what it needs."""
    if name in _SUBPACKAGES:
        return import_module(f"{__name__}.{name}")
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
