"""Start-up of Python worker subprocesses that exchange messages over their standard streams."""

from __future__ import annotations

import os
import sys
from typing import BinaryIO, Callable

# For a process that is one of many, one per CPU.
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


def build_worker_command(entry_point: Callable[[], None]) -> list[str]:
    """Return the command that calls the module-level function `entry_point`, with this process's `sys.path`."""
    module, name = entry_point.__module__, entry_point.__name__
    package_parent = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))
    program = f"import sys; sys.path[:] = sys.argv[1:]; from {module} import {name}; {name}()"
    return [sys.executable, "-c", program, *map(os.path.abspath, sys.path), package_parent]


def build_worker_environment() -> dict[str, str]:
    """Return `os.environ`, with numerical libraries limited to one thread unless it sets their limits."""
    return {**SINGLE_THREAD_ENVIRONMENT, **os.environ}


def detach_standard_streams() -> tuple[BinaryIO, BinaryIO]:
    """Return private handles to stdin and stdout, so that a job's `input` and `print` cannot corrupt the messages.

    Afterwards stdin is empty, and stdout writes to stderr.
    """
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    sys.stdout = sys.stderr
    return requests, replies
