"""Child processes that are stopped together with their descendants."""

import atexit
import os
import shlex
import signal
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.worker_process import build_worker_environment

ChildProcess = subprocess.Popen[bytes]

_running_children: set[ChildProcess] = set()


def split_command(command: str) -> list[str]:
    """Split `command` into arguments with shell quoting rules. No shell is run."""
    try:
        words = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError as error:
        raise PaizhuoError(f"cannot read the command {command!r}: {error}", "bad_player") from None
    if not words:
        raise PaizhuoError("the player's command is empty", "bad_player")
    return words


def start_child(command: Sequence[str], **options: Any) -> ChildProcess:
    """Start a program in a process group of its own."""
    try:
        child = subprocess.Popen(command, env=build_worker_environment(), start_new_session=True, **options)
    except OSError as error:
        raise PaizhuoError(f"cannot run {command[0]!r}: {error.strerror}", "bad_player") from None
    _running_children.add(child)
    return child


def stop_child(child: ChildProcess, timeout_seconds: float = 0.0) -> int:
    """Kill `child` and its process group unless it exits within `timeout_seconds`. Return its exit status."""
    with suppress(subprocess.TimeoutExpired):
        child.wait(timeout_seconds)
    with suppress(KeyError, ProcessLookupError, PermissionError):
        _running_children.remove(child)
        if hasattr(os, "killpg"):
            os.killpg(child.pid, signal.SIGKILL)
        else:
            _kill_descendants(child.pid)
        child.kill()
    return child.wait()


def _kill_descendants(pid: int) -> None:
    """Kill the process tree below `pid`, on a platform without process groups."""
    with suppress(psutil.Error):
        for descendant in psutil.Process(pid).children(recursive=True):
            with suppress(psutil.Error):
                descendant.kill()


@atexit.register
def stop_children() -> None:
    for child in list(_running_children):
        stop_child(child)
