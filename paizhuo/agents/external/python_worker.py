"""The subprocess in which a Python `module:object` agent runs: the peer of `subprocess_agent.PythonAgent`."""

import importlib.util
import inspect
import json
import os
import pickle
import pkgutil
import random
import sys
import traceback
from collections.abc import Iterator
from contextlib import AbstractContextManager, nullcontext, suppress
from typing import Any, BinaryIO

from paizhuo.agents.base import Agent
from paizhuo.agents.external.base import START_TIMEOUT_SECONDS
from paizhuo.agents.random_agent import derive_view_key
from paizhuo.core.file_lock import lock_file
from paizhuo.core.move import Move, View
from paizhuo.core.worker_process import detach_standard_streams

_FILE_MODULE = "paizhuo_agent_file"


def run_worker() -> None:
    """Reply to requests until the parent closes the pipe."""
    requests, replies = detach_standard_streams()
    with suppress(BrokenPipeError), requests, replies:
        for reply in _handle_requests(_read_requests(requests)):
            replies.write(json.dumps(reply).encode() + b"\n")
            replies.flush()


def _read_requests(stream: BinaryIO) -> Iterator[Any]:
    with suppress(EOFError):
        while True:
            yield pickle.load(stream)


def _handle_requests(requests: Iterator[Any]) -> Iterator[object]:
    game, target, options = next(requests)
    sys.path.insert(0, os.getcwd())
    try:
        agent = _create_agent(game, target, options)
    except Exception as error:
        yield {"error": format_exception(error)}
        return
    yield {}
    for method, view in requests:
        _seed_libraries(view)
        try:
            yield _handle_rank(agent, view) if method == "rank" else _handle_act(agent, view)
        except Exception as error:
            yield {"error": format_exception(error)}


def _create_agent(game: str, target: str, options: dict[str, Any]) -> Any:
    module, _, name = target.rpartition(":")
    if module.endswith(".py"):
        module = _import_file(os.path.abspath(os.path.expanduser(module)))
    with _lock_rlcard_import() if "rlcard" in module else nullcontext():
        target_object = pkgutil.resolve_name(f"{module}:{name}")
    if options and not inspect.isclass(target_object):
        raise TypeError(f"{name} is not a class, so it takes no options")

    def create_instance(**offered_arguments: Any) -> Any:
        if not inspect.isclass(target_object):
            return target_object
        parameters = inspect.signature(target_object).parameters
        return target_object(**{key: value for key, value in offered_arguments.items() if key in parameters} | options)

    if hasattr(target_object, "eval_step"):
        with _lock_rlcard_import():
            from paizhuo.agents.external.rlcard_adapter import ACTION_COUNT, RlcardAgent

        return RlcardAgent([create_instance(num_actions=ACTION_COUNT)] * 3)
    if inspect.isroutine(act := getattr(target_object, "act", None)) and "infoset" in inspect.signature(act).parameters:
        from paizhuo.agents.external.douzero_adapter import InfosetAgent

        return InfosetAgent(lambda position: create_instance(position=position))
    agent = create_instance(game=game)
    if not callable(getattr(agent, "act", agent)):
        raise TypeError(f"{name} is not a function, and has no method act(view)")
    return agent


def _lock_rlcard_import() -> AbstractContextManager[None]:
    """RLCard extracts its tables on its first import, which fails if two workers do so at once."""
    import platformdirs

    return lock_file(
        platformdirs.user_cache_path("paizhuo", False, ensure_exists=True) / "rlcard", START_TIMEOUT_SECONDS
    )


def _import_file(path: str) -> str:
    """Import `path`, with its directory on `sys.path`, under a reserved module name, and return that name."""
    sys.path.insert(0, os.path.dirname(path))
    spec: Any = importlib.util.spec_from_file_location(_FILE_MODULE, path)
    sys.modules[_FILE_MODULE] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules[_FILE_MODULE])
    return _FILE_MODULE


def _seed_libraries(view: View) -> None:
    """Seed the global RNGs from `view`, so that an agent that uses them plays identically on any worker."""
    key = derive_view_key(0, view)
    random.seed(key)
    if "numpy.random" in sys.modules:
        sys.modules["numpy.random"].seed(key >> 30)
    if "torch" in sys.modules:
        sys.modules["torch"].default_generator.manual_seed(key)


def _handle_act(agent: Any, view: View) -> object:
    move = getattr(agent, "act", agent)(view)
    if isinstance(move, Move):
        return view.legal_moves.index(move) if move in view.legal_moves else move.text
    if isinstance(move, str) or (isinstance(move, list | tuple) and all(isinstance(card, str) for card in move)):
        return move
    return {"returned": repr(move)}


def _handle_rank(agent: Any, view: View) -> object:
    """Return the agent's ranking, or nothing if it has no `rank` of its own."""
    if getattr(type(agent), "rank", Agent.rank) is Agent.rank:
        return []
    return [
        (view.legal_moves.index(move), win_probability and float(win_probability), reason)
        for move, win_probability, reason in agent.rank(view)
    ]


def format_exception(error: BaseException) -> str:
    """Format `error` as one line, with the location in the agent's code that raised it."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not frame.filename.startswith("<")]
    loader_files = (__file__, pkgutil.__file__, os.path.join("importlib", "__init__.py"))
    location = (
        "" if frames[-1].filename.endswith(loader_files) else f" ({frames[-1].filename}, line {frames[-1].lineno})"
    )
    return f"{type(error).__name__}: {str(error)[:300]}{location}"
