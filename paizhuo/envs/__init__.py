"""Environments for learners: thousands of games a call, or one game behind PettingZoo's API."""

from __future__ import annotations

from importlib import import_module
from typing import Any

from paizhuo.envs.batched import Batch, BatchedEnv

__all__ = ["Batch", "BatchedEnv", "pettingzoo_env"]


def pettingzoo_env(game: str, **options: Any) -> Any:
    """A PettingZoo AEC environment (the `pettingzoo` extra), with the options `rules`, `opening` and `render_mode`."""
    return import_module("paizhuo.envs.pettingzoo_aec").CardGameEnv(game, **options)
