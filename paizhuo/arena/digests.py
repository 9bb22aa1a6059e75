"""Digests of the files and objects that determine how a player plays."""

import ast
import hashlib
import os
import re
import site
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import suppress
from glob import escape, glob
from importlib.machinery import PathFinder
from importlib.util import resolve_name
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from paizhuo import agents
from paizhuo.agents.external.process import split_command
from paizhuo.agents.loader import parse_agent_spec, requires_fixed_port

SHIPPED_WEIGHTS = "shipped weights"

_LIBRARY_DIRECTORIES = [
    Path(directory).resolve()
    for directory in (
        sysconfig.get_path("stdlib"),
        *site.getsitepackages(),
        site.getusersitepackages(),
        os.path.dirname(os.path.dirname(__file__)),
    )
]


def hash_file(path: str) -> str:
    with open(path, "rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def find_player_files(game: str, spec: str) -> dict[str, str]:
    """Map a label to the path of each file that the player `spec` depends on. No player code is run."""
    files: dict[str, str] = {}
    kind, _, argument = spec.partition(":")
    if kind in ("douzero", "rlcard"):
        for path in sorted(glob(os.path.join(escape(os.path.expanduser(argument)), "*.ckpt"))) or argument.split(","):
            _add_file(path, files)
        return files
    if kind == "llm":
        uses_net = re.search(r"candidates=[1-9]|fallback=net", spec)
        return {SHIPPED_WEIGHTS: agents.get_weights_path(game)} if uses_net else {}
    if kind in ("cmd", "botzone") or requires_fixed_port(spec):
        command = spec.partition(":")[2]
        for index in (1, 2) if command else ():
            expanded = (
                re.sub(r"\{([^{},]*),([^{},]*)\}", rf"\{index}", command) if requires_fixed_port(spec) else command
            )
            arguments = split_command(expanded)
            # An NJUPT bot runs in its script's directory, so later arguments are relative to that.
            directories = {"", *(os.path.dirname(path) for path in arguments if requires_fixed_port(spec))}
            for previous, argument in zip(["", *arguments], arguments):
                if previous == "-m":
                    for module in (argument, f"{argument}.__main__"):
                        _add_module(module, [os.getcwd(), *sys.path], files)
                for directory in directories:
                    for path in (argument, argument.partition("=")[2]):
                        _add_file(os.path.join(directory, path), files)
        return files
    name, options = parse_agent_spec(spec)
    module = name.rpartition(":")[0]
    if name in ("net", "search") and not options.get("weights"):
        files[SHIPPED_WEIGHTS] = agents.get_weights_path(game)
    elif name.endswith(".safetensors"):
        _add_file(name, files)
    elif module.endswith(".py"):
        _add_file(module, files)
    elif module:
        _add_module(module, [os.getcwd(), *sys.path], files, package=module.partition(".")[0])
    for value in options.values():
        _add_file(str(value), files)
    return files


def _add_file(label: str, files: dict[str, str]) -> None:
    path = os.path.abspath(os.path.expanduser(label))
    if label not in files and os.path.isfile(path):
        files[label] = path
        for name in _list_imports(path, None):
            _add_module(name, [os.path.dirname(path), os.getcwd(), *sys.path], files)


def _add_module(name: str, search_path: Sequence[str], files: dict[str, str], package: str = "") -> None:
    """Add a module, its parents and their imports. Installed libraries other than `package` are skipped."""
    locations, parts = search_path, name.split(".")
    for depth, part in enumerate(parts, 1):
        spec = PathFinder.find_spec(part, list(locations))
        if spec is None:
            return
        locations, module = list(spec.submodule_search_locations or ()), ".".join(parts[:depth])
        if spec.origin is None or f"module {module}" in files:
            continue
        if (parts[0] != package and _is_library_file(spec.origin)) or not os.path.isfile(spec.origin):
            return
        files[f"module {module}"] = spec.origin
        for imported in _list_imports(spec.origin, module if locations else module.rpartition(".")[0]):
            _add_module(imported, search_path, files, package)


def _list_imports(path: str, package: str | None) -> Iterator[str]:
    """Yield every name that an import statement in `path` may load as a module."""
    if not path.endswith(".py"):
        return
    try:
        tree = ast.parse(Path(path).read_bytes())
    except SyntaxError, ValueError:  # reported when the player is loaded
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            with suppress(ImportError):
                module = resolve_name("." * node.level + (node.module or ""), package)
                yield from (f"{module}.{alias.name}" for alias in node.names)


def _is_library_file(path: str) -> bool:
    return any(map(Path(path).resolve().is_relative_to, _LIBRARY_DIRECTORIES))


def _is_user_module(name: str) -> bool:
    path = getattr(sys.modules.get(name), "__file__", None)
    return not _is_library_file(path) if path else name not in sys.builtin_module_names


def hash_object(root: object) -> str:
    """Hash an agent object or function: its state, its bytecode and the globals that the bytecode reads.

    The source of `__main__` is excluded, so that editing the calling script's `deals` keeps the digest.
    """
    visited: dict[int, tuple[object, bytes]] = {}  # holds each object, so that its id is not reused

    def hash_value(value: Any) -> bytes:
        if isinstance(value, bytes | bytearray):
            return hashlib.sha256(value).digest()
        if value is None or isinstance(value, str | int | float | complex):
            return hashlib.sha256(repr(value).encode()).digest()
        if id(value) not in visited:
            visited[id(value)] = value, b"cycle"
            digests = [hash_value(component) for component in _list_components(value)]
            ordered = sorted(digests) if isinstance(value, set | frozenset) else digests
            visited[id(value)] = value, hashlib.sha256(b"".join(ordered)).digest()
        return visited[id(value)][1]

    try:
        return hash_value(root).hex()[:16]
    except RecursionError:  # deeply nested state: only the class can be compared
        return hash_object(type(root))


def _list_components(value: Any) -> list[Any]:
    """Return the values that determine the behaviour of `value`."""
    if type(value) in (list, tuple, set, frozenset):
        return list(value)
    if type(value) is dict:
        return list(value.items())
    if isinstance(value, CodeType):
        return [value.co_code, value.co_consts, value.co_names]
    if isinstance(value, ModuleType):
        files: dict[str, str] = {}
        if value.__name__ != "__main__":
            _add_module(value.__name__, sys.path, files)
        return [value.__name__, *map(hash_file, files.values())]
    if isinstance(value, FunctionType | type):
        if not _is_user_module(value.__module__):
            return [value.__qualname__]
        module = sys.modules.get(value.__module__)
        if isinstance(value, type):
            members = {key: member for key, member in vars(value).items() if key[:2] != "__" or callable(member)}
            return [module, value.__bases__, members]
        referenced = {name: value.__globals__.get(name) for name in _list_names(value.__code__)}
        return [module, value.__code__, value.__defaults__, value.__kwdefaults__, value.__closure__, referenced]
    for attribute in ("__wrapped__", "cell_contents", "fget"):  # decorated functions, closure cells, properties
        with suppress(Exception):
            return [getattr(value, attribute)]
    if type(value).__module__ == "paizhuo.batch.operations":  # scratch buffers
        return [type(value)]
    if type(value).__module__.startswith("torch") and hasattr(value, "detach"):  # its pickle holds an address
        return [value.detach().cpu().tolist()]
    try:
        reduced = value.__reduce_ex__(4)
        return [list(item) if isinstance(item, Iterator) else item for item in reduced]
    except Exception:  # an unpicklable object, such as a lock or a socket
        return [type(value), getattr(value, "__dict__", None)]


def _list_names(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _list_names(constant)
