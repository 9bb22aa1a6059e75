"""Installation hints for a command whose libraries are missing."""

from __future__ import annotations

import os
import sys
from importlib.machinery import PathFinder

_REPOSITORY_ROOT = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
_EXTRAS_BY_COMMAND = {("train",): "train", ("league",): "plot", ("mcp",): "mcp", ("records", "export"): "parquet"}
_EXTRAS_BY_LIBRARY = {"dask": "dask", "distributed": "dask", "numba_cuda": "cuda", "openai": "llm"}


def can_compile() -> bool:
    """Return whether this interpreter has the libraries of the compiled path, without importing them."""
    libraries = ("numba", "safetensors", "platformdirs")
    return sys.version_info >= (3, 12) and all(map(PathFinder.find_spec, libraries))


def get_invoked_command() -> str:
    """Return the shell command that started this process, without its arguments."""
    script_path = sys.argv[0]
    if os.path.basename(script_path) == "engine.py":
        return "python engine.py" if script_path == "engine.py" else f'python "{script_path}"'
    return "python -m paizhuo" if os.path.basename(script_path) == "__main__.py" else "paizhuo"


def format_install_hint(module: str | None = None, arguments: list[str] | None = None) -> str:
    """Return the `pip` command that installs `module` and every extra that the command in `arguments` needs."""
    library, words = (module or "the full package").partition(".")[0], tuple(arguments or ())
    extra = _EXTRAS_BY_LIBRARY.get(library) or _EXTRAS_BY_COMMAND.get(words[:1]) or _EXTRAS_BY_COMMAND.get(words[:2])
    source, location = (
        (_REPOSITORY_ROOT, "")
        if os.path.exists(os.path.join(_REPOSITORY_ROOT, "pyproject.toml"))
        else (".", " in a clone of paizhuo")
    )
    requirement = f"{source}[{extra}]" if extra else source
    return f'this command needs {library}. With Python 3.14 or later, run{location}: pip install "{requirement}"'
