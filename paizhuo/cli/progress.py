"""What the long-running commands share: their arguments, progress display and SIGTERM handling."""

from __future__ import annotations

import argparse
import signal
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from paizhuo import games
from paizhuo.cli.options import add_force_option, add_json_option

_LOG_SECONDS = 10


def add_run_arguments(parser: argparse.ArgumentParser, can_record: bool = True) -> None:
    parser.add_argument("game", type=str.lower, choices=games.GAME_NAMES)
    parser.add_argument("--seed", type=int, default=0, metavar="S", help="the same seed deals the same games (0)")
    parser.add_argument("--rules", type=str.lower, metavar="NAME", help="a rule set other than the game's default")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="run on the cluster of this Dask scheduler")
    if can_record:
        parser.add_argument("--record", metavar="FILE", help="write the games as KSCB records")
    add_force_option(parser)
    add_json_option(parser)


@contextmanager
def interrupt_on_sigterm() -> Iterator[None]:
    """Treat SIGTERM as Ctrl-C, so that a terminated run stops its workers, saves its state and cleans up."""
    previous_handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, previous_handler)


@contextmanager
def show_progress(total: int, unit: str) -> Iterator[Callable[[int, str], None]]:
    """Yield a callback `(done, note)` that shows progress on stderr: a bar on a terminal, else periodic log lines."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        with Progress(console=Console(stderr=True), transient=True, refresh_per_second=4) as bar:
            task = bar.add_task(f"0 of {total:,} {unit}", total=total)
            yield lambda done, note: bar.update(task, completed=done, description=f"{done:,} of {total:,} {unit}{note}")
        return
    next_log_time = time.monotonic() + _LOG_SECONDS

    def log_progress(done: int, note: str) -> None:
        nonlocal next_log_time
        if time.monotonic() > next_log_time:
            next_log_time = time.monotonic() + _LOG_SECONDS
            print(f"paizhuo: {done:,} of {total:,} {unit}{note}", file=sys.stderr)

    yield log_progress
