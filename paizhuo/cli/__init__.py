"""The `paizhuo` command. Only the chosen command's module is imported.

A command's module has `configure_parser(command, parser)`, which adds the arguments and sets the default
`run`: a function that takes the parsed arguments and returns the exit status.
"""

from __future__ import annotations

import argparse
import atexit
import gc
import io
import os
import sys
from contextlib import contextmanager, nullcontext
from functools import partial
from importlib import import_module
from typing import Iterator, Sequence

from paizhuo import __version__
from paizhuo.core.dependencies import format_install_hint
from paizhuo.core.errors import PaizhuoError

COMMANDS = {
    "new": ("skill", "deal a game and print its state"),
    "bid": ("skill", "bid for the landlord's seat"),
    "play": ("skill", "play cards"),
    "pass": ("skill", "pass"),
    "give": ("skill", "pay or return tribute"),
    "auto": ("skill", "play the computer's seats, up to the user's next choice"),
    "undo": ("skill", "take back the user's last move"),
    "next": ("skill", "deal again after a finished game, and keep the scores"),
    "show": ("skill", "print the whole state, hidden hands included"),
    "view": ("skill", "print what one seat can see"),
    "hint": ("skill", "list a seat's legal plays"),
    "suggest": ("skill", "advise a seat, with the reason"),
    "explain": ("skill", "say why a move is good or bad for a seat"),
    "counter": ("skill", "count the cards that a seat has not seen"),
    "arrange": ("skill", "group a seat's hand into plays"),
    "review": ("skill", "list a seat's costliest moves"),
    "mcp": ("mcp", "serve the games to an MCP host over standard input and output"),
    "advise": ("advise", "rank the moves in a game that is played elsewhere"),
    "solve": ("solve", "solve an endgame with open hands"),
    "skill": ("skill_install", "install the skill in a directory"),
    "mahjong": ("mahjong", "classify or analyse Mahjong hands"),
    "records": ("records", "validate, summarise, show, export, score or save KSCB records"),
    "simulate": ("simulate", "play random games at full speed"),
    "arena": ("arena", "compare two agents on paired deals"),
    "league": ("league", "rate several agents in a round robin"),
    "train": ("train", "train an agent by self-play, or on records"),
    "serve": ("serve", "open the table in a browser"),
}

_ACYCLIC_MODULES = ("skill", "mahjong", "records", "simulate")  # their commands create few reference cycles
_DEFERRED_GC_THRESHOLD = 200_000
_STDLIB_ONLY_MODULES = ("skill", "skill_install", "mahjong", "advise", "solve")


def main(argv: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status."""
    arguments = list(sys.argv[1:] if argv is None else argv)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    if sys.stdout is None:
        return _report_error("standard output is closed")
    try:
        try:
            return _dispatch_command(arguments)
        finally:
            _flush_stdout()
    except PaizhuoError as error:
        return _report_error(str(error))
    except ModuleNotFoundError as error:
        return _report_error(format_install_hint(error.name, arguments))
    except BrokenPipeError:
        return 141
    except OSError as error:
        return _report_error(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or str(error))
    except MemoryError:
        return _report_error("out of memory")
    except KeyboardInterrupt:
        _report_error("interrupted")
        return 130


def _dispatch_command(arguments: list[str]) -> int:
    if not arguments or arguments[0] not in COMMANDS:
        overview = _create_root_parser()
        overview.parse_args(arguments)
        overview.print_help()
        return 0
    command = arguments[0]
    module = COMMANDS[command][0]
    minimum_version = (3, 12) if command == "train" else (3, 14)
    if (
        module not in _STDLIB_ONLY_MODULES and sys.version_info < minimum_version
    ):  # where those modules do not even import
        raise PaizhuoError(format_install_hint(arguments=arguments))
    with _defer_garbage_collection() if module in _ACYCLIC_MODULES else nullcontext():
        options = create_command_parser(command).parse_args(arguments[1:])
        status: int = options.run(options)
    return status


def create_command_parser(command: str) -> argparse.ArgumentParser:
    module, summary = COMMANDS[command]
    # Without a width, argparse imports shutil and three compressors to query it: 2 ms of every command.
    formatter = partial(argparse.HelpFormatter, width=100)
    parser = argparse.ArgumentParser(prog=f"paizhuo {command}", description=summary, formatter_class=formatter)
    import_module(f"{__name__}.{module}").configure_parser(command, parser)
    return parser


@contextmanager
def _defer_garbage_collection() -> Iterator[None]:
    """Raise the collector's threshold in this block, and skip the collection at exit.

    Scanning the imported modules for cycles takes a tenth of a skill verb's time, and a quarter of a long replay's.
    """
    thresholds = gc.get_threshold()
    gc.set_threshold(_DEFERRED_GC_THRESHOLD)
    atexit.register(gc.freeze)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


def _create_root_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="paizhuo", description="Dou Dizhu, GuanDan and Mahjong hands.")
    parser.add_argument("--version", action="version", version=f"paizhuo {__version__}")
    commands = parser.add_subparsers(metavar="COMMAND")
    for command, (_, summary) in COMMANDS.items():
        commands.add_parser(command, help=summary)
    return parser


def _flush_stdout() -> None:
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # the flush at exit would fail too
        raise


def _report_error(message: str) -> int:
    print(f"paizhuo: {message}", file=sys.stderr)
    return 1
