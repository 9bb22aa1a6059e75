"""Loading of any agent, built-in or external, from its specification string."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from importlib.util import find_spec
from typing import Any, get_type_hints

import msgspec

from paizhuo import games
from paizhuo.agents import registry
from paizhuo.agents.base import Agent
from paizhuo.agents.external.base import ExternalAgent
from paizhuo.agents.external.botzone.agent import BotzoneAgent
from paizhuo.agents.external.process import split_command
from paizhuo.agents.external.subprocess_agent import CommandAgent, PythonAgent
from paizhuo.core.errors import PaizhuoError

DEFAULT_TIMEOUT_SECONDS = 60.0
NJUPT_PORT = 23456

# The class that loads each library's agents, its argument, and the command that installs the library.
_ADAPTERS = {
    "douzero": ("douzero_adapter:CheckpointAgent", "directory", "pip install torch; pip install --no-deps douzero"),
    "rlcard": ("rlcard_adapter:SavedAgent", "source", 'pip install "rlcard[torch]"'),
}
_NJUPT_PATTERN = re.compile(r"njupt(?:@(?P<port>\d{1,5}))?(?::(?P<command>.*))?", re.DOTALL)
_OPTIONS_PATTERN = re.compile(r"(?P<name>.+?):(?P<options>\w+=.*)", re.DOTALL)


def load_player(game: str, spec: str, timeout: float = DEFAULT_TIMEOUT_SECONDS, transcript: str | None = None) -> Agent:
    """Load the agent that `spec` names. This may run a program, so `spec` must be trusted.

    - `rule`, `search:simulations=200,seed=1`: a built-in agent, with options
    - `run/best.safetensors`: a checkpoint
    - `llm:MODEL`, `llm:MODEL:retries=1`: a language model, whose conversations are appended to `transcript`
    - `douzero:DIR`, `rlcard:MODEL`, `botzone:COMMAND`: the agents of those projects
    - `module:object`, `file.py:object`: a Python class, agent or function, in a process of its own
    - `cmd:COMMAND`: a program that speaks JSON lines
    - `njupt[@PORT][:COMMAND]`: two bots of the NJUPT GuanDan competition, started or awaited

    All but the first two raise a `PaizhuoError` when they crash, or take over `timeout` seconds for a move.
    """
    games.get_game_class(game)
    spec = _validate_spec(spec)
    kind, _, command = spec.partition(":")
    if kind == "cmd":
        return CommandAgent(spec, split_command(command), timeout)
    if kind == "botzone":
        return BotzoneAgent(game, spec, split_command(command), timeout)
    if kind in _ADAPTERS:
        return _load_peer_agent(game, spec, timeout)
    if is_llm(spec):
        name, options = parse_agent_spec(spec)
        if not (model := name.partition(":")[2]):
            raise PaizhuoError(f"{spec!r} names no model; write llm:MODEL", "bad_player")
        from paizhuo.agents.llm.agent import LlmAgent

        return LlmAgent(game, model, timeout, transcript, **options)
    if njupt_match := _NJUPT_PATTERN.fullmatch(spec):
        if game != "guandan":
            raise PaizhuoError("njupt bots play only GuanDan", "bad_player")
        from paizhuo.agents.external.njupt.agent import NjuptAgent

        return NjuptAgent(njupt_match["command"], int(njupt_match["port"] or NJUPT_PORT), timeout)
    name, options = parse_agent_spec(spec)
    if name in registry.AGENT_NAMES or name.endswith(".safetensors"):
        return _load_built_in(game, name, options)
    if re.fullmatch(r".+:[\w.]+", name):
        return PythonAgent(game, name, options, timeout)
    raise PaizhuoError(
        f"there is no agent {spec!r}; name one of {', '.join(registry.AGENT_NAMES)}, a .safetensors checkpoint, "
        "a Python module:object, llm:MODEL, douzero:DIR, rlcard:MODEL, cmd:COMMAND, botzone:COMMAND or njupt:COMMAND",
        "unknown_agent",
    )


@contextmanager
def open_player(game: str, spec: str, **options: Any) -> Iterator[Agent]:
    """Yield the agent of `load_player`, and close it afterwards if it is external."""
    agent = load_player(game, spec, **options)
    with closing(agent) if isinstance(agent, ExternalAgent) else nullcontext():
        yield agent


def validate_player(player: str | Agent) -> str | Agent:
    """Return `player` if it is an agent or a function, or else as a specification string. Raise for anything else."""
    if isinstance(player, type):
        raise PaizhuoError(f"{player.__name__} is a class; an agent is made by calling it", "bad_player")
    return player if callable(getattr(player, "act", player)) else _validate_spec(player)


def _validate_spec(spec: object) -> str:
    if not isinstance(spec, str | os.PathLike):
        raise PaizhuoError(f"{spec!r} is neither an agent nor the name of one", "unknown_agent")
    return os.fsdecode(spec)


def requires_fixed_port(player: object) -> bool:
    """Return whether `player` listens on a fixed port, so that a machine can run only one instance."""
    return isinstance(player, str) and _NJUPT_PATTERN.fullmatch(player) is not None


def is_llm(player: object) -> bool:
    return isinstance(player, str) and player.partition(":")[0] == "llm"


def _load_peer_agent(game: str, spec: str, timeout: float) -> Agent:
    library, _, argument = spec.partition(":")
    target, parameter, install_command = _ADAPTERS[library]
    if game != "doudizhu":
        raise PaizhuoError(f"{library} agents play only Dou Dizhu", "bad_player")
    if find_spec(library) is None:
        raise PaizhuoError(f"{spec} needs {library}; run: {install_command}", "not_installed")
    return PythonAgent(
        game, f"paizhuo.agents.external.{target}", {parameter: os.path.expanduser(argument)}, timeout, spec
    )


def _load_built_in(game: str, name: str, options: dict[str, Any]) -> Agent:
    """Load a built-in agent, and type-check `options`: a wrong type would later crash it and forfeit a game."""
    try:
        agent = registry.load(game, name, **options)
    except (TypeError, ValueError) as error:
        if not options:
            raise
        raise PaizhuoError(f"bad options for {name}: {str(error).rpartition('() ')[2]}", "bad_player") from None
    for key, value in options.items():
        try:
            msgspec.convert(value, get_type_hints(type(agent).__init__).get(key, Any))
        except msgspec.ValidationError as error:
            raise PaizhuoError(f"bad options for {name}: {key}={value}: {error}", "bad_player") from None
        except TypeError:  # a type that text cannot express, such as a path object
            continue
    return agent


def parse_agent_spec(spec: str) -> tuple[str, dict[str, Any]]:
    """Parse `name:a=1,b=x` into the name and its options."""
    match = _OPTIONS_PATTERN.fullmatch(spec)
    if match is None:
        return spec, {}
    options = {}
    for option in re.split(r",\s*(?=\w+=)", match["options"]):
        key, _, text = option.partition("=")
        try:
            options[key] = json.loads(text.lower() if text in ("True", "False") else text)
        except ValueError, RecursionError:
            options[key] = text
    return match["name"], options
