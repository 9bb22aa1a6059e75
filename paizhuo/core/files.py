"""Output files: each appears complete or not at all, and replaces an existing file only with `overwrite`."""

from __future__ import annotations

import os
import sys
from contextlib import contextmanager, suppress
from typing import BinaryIO, Iterable, Iterator

from paizhuo.core.errors import PaizhuoError

_DESCRIPTOR_DIRECTORY = "/proc/self/fd"


def check_output_path(
    path: str | os.PathLike[str], *, overwrite: bool, inputs: Iterable[str | os.PathLike[str]] = ()
) -> None:
    """Raise if `path` is a directory, one of `inputs`, or an existing file while `overwrite` is false."""
    if os.path.isdir(path):
        raise PaizhuoError(f"output path {os.fspath(path)} is a directory; specify a file", "bad_output")
    if not os.path.isfile(path):
        return
    if any(os.path.samefile(path, input_path) for input_path in filter(os.path.exists, inputs)):
        raise PaizhuoError(f"output file {os.fspath(path)} is also an input; specify another output path")
    if not overwrite:
        raise _create_exists_error(path)


@contextmanager
def open_output(path: str | os.PathLike[str], *, overwrite: bool) -> Iterator[BinaryIO]:
    """Yield a binary file that is atomically renamed to `path` if the block exits without an exception."""
    check_output_path(path, overwrite=overwrite)
    target_path = os.path.realpath(path)
    temporary_path = f"{target_path}.{os.urandom(4).hex()}.tmp"
    directory = os.path.dirname(target_path)
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a device or a pipe cannot be renamed over
            with open(path, "wb") as file:
                yield file
            return
        unnamed_file = _open_unnamed_file(directory)
        with unnamed_file or open(temporary_path, "xb") as file:
            with suppress(FileNotFoundError):
                os.chmod(file.fileno() if unnamed_file else temporary_path, os.stat(target_path).st_mode)
            yield file
            file.flush()
            os.fsync(file.fileno())
            if unnamed_file:
                # A directory descriptor, unused with an absolute path, selects linkat(AT_SYMLINK_FOLLOW).
                os.link(f"{_DESCRIPTOR_DIRECTORY}/{file.fileno()}", temporary_path, src_dir_fd=file.fileno())
        if not overwrite:
            _reserve_path(path, target_path)
        os.replace(temporary_path, target_path)
    except OSError as error:
        if error.filename in (None, temporary_path, target_path):
            error.filename = os.fspath(path)
        raise
    finally:
        with suppress(OSError):
            os.remove(temporary_path)


def _open_unnamed_file(directory: str) -> BinaryIO | None:
    """Open an `O_TMPFILE` file, which the kernel removes even after SIGKILL. Return None where unsupported."""
    if sys.platform == "linux" and hasattr(os, "O_TMPFILE") and os.path.isdir(_DESCRIPTOR_DIRECTORY):
        with suppress(OSError):
            return open(os.open(directory, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
    return None


def _reserve_path(path: str | os.PathLike[str], target_path: str) -> None:
    """Create `target_path` exclusively, since another process may have created it during the write."""
    try:
        open(target_path, "xb").close()
    except FileExistsError:
        raise _create_exists_error(path) from None


def _create_exists_error(path: str | os.PathLike[str]) -> PaizhuoError:
    message = f"output file {os.fspath(path)} already exists; specify another path, or pass --force to replace it"
    return PaizhuoError(message, "output_exists")
