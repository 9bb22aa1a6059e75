"""The built-in agents by name. Every interface creates them through `load`."""

from __future__ import annotations

import os
from importlib import import_module
from typing import Any

from paizhuo import games
from paizhuo.agents.base import Agent
from paizhuo.core.dependencies import can_compile, format_install_hint
from paizhuo.core.errors import PaizhuoError

# Weakest first. Each is imported on demand, since the last two use NumPy and Numba.
_BUILT_IN = {
    "random": ("random_agent", "RandomAgent"),
    "rule": ("rule.{game}", "RuleAgent"),
    "net": ("net", "NetAgent"),
    "search": ("search", "SearchAgent"),
}
AGENT_NAMES = tuple(_BUILT_IN)


def load(game: str, name: str | os.PathLike[str], **options: Any) -> Agent:
    """Create the built-in agent `name`, or the net in a `.safetensors` checkpoint. Every agent accepts `seed`."""
    games.get_game_class(game)
    name = str(name) if isinstance(name, os.PathLike) else name
    if isinstance(name, str) and name.endswith(".safetensors"):
        name, options = "net", {**options, "weights": name}
    if name not in AGENT_NAMES:
        raise PaizhuoError(f"there is no agent {name!r}; choose from {', '.join(AGENT_NAMES)}", "unknown_agent")
    if name == "net" and "weights" not in options and not can_compile():
        return load_for_few_moves(game, name)
    module, class_name = _BUILT_IN[name]
    agent: Agent = getattr(import_module(f"{__package__}.{module.format(game=game)}"), class_name)(game, **options)
    return agent


def load_for_few_moves(game: str, name: str) -> Agent:
    """Like `load`, but `net` runs on the standard library, which is the faster in a process that makes few moves."""
    if name != "net":
        return load(game, name)
    from paizhuo.agents.stdlib_net import StdlibNetAgent

    return StdlibNetAgent(game)


def list_available_agents(game: str) -> tuple[str, ...]:
    """Return the built-in agents that can play `game` on this interpreter, weakest first."""
    return AGENT_NAMES if can_compile() else AGENT_NAMES[:-1]


def validate_built_in_agent(game: str, name: str) -> str:
    """Return `name` if it is a built-in agent that can run here. A checkpoint's path is rejected."""
    if name not in AGENT_NAMES:
        raise PaizhuoError(f"there is no agent {name!r}; choose from {', '.join(AGENT_NAMES)}", "unknown_agent")
    return select_available_agent(game, name)


def select_available_agent(game: str, name: str | None) -> str:
    """Return `name`, or the strongest available agent for None. Raise for a built-in agent that cannot run here."""
    available_agents = list_available_agents(game)
    if name in AGENT_NAMES and name not in available_agents:
        raise PaizhuoError(format_install_hint(), "not_installed")
    return name or available_agents[-1]
