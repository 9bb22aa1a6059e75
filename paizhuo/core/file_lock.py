"""An advisory lock that gives one process at a time access to a file."""

from __future__ import annotations

import os
import sys
import time
from contextlib import contextmanager
from typing import Iterator

from paizhuo.core.errors import PaizhuoError

TIMEOUT_SECONDS = 10.0

if sys.platform == "win32":
    import msvcrt

    def _acquire_lock(descriptor: int) -> None:
        msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)

else:
    import fcntl

    def _acquire_lock(descriptor: int) -> None:
        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)


@contextmanager
def lock_file(path: str | os.PathLike[str], timeout_seconds: float | None = None) -> Iterator[None]:
    """Hold an exclusive lock for `path`, waiting up to `timeout_seconds` (default: `TIMEOUT_SECONDS`).

    The operating system releases the lock when the process exits, for any reason. `open_output` replaces
    `path` by a rename, so the lock is held on `path + ".lock"`. That file is never removed: two processes
    could then lock two different files of the same name.
    """
    with open(os.path.realpath(path) + ".lock", "ab") as file:
        deadline = time.monotonic() + (TIMEOUT_SECONDS if timeout_seconds is None else timeout_seconds)
        while True:
            try:
                _acquire_lock(file.fileno())
                break
            except (BlockingIOError, PermissionError):  # the lock is held: on POSIX, and on Windows
                if time.monotonic() > deadline:
                    message = f"another command is still using {os.fspath(path)}; try again"
                    raise PaizhuoError(message, "file_busy") from None
                time.sleep(0.005)
        yield
