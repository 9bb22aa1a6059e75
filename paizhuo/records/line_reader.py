"""The lines of a plain or compressed file."""

import codecs
import io
import json
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from xopen import xopen

from paizhuo.records.formats import describe_foreign_format

MAX_LINE_BYTES = 8 << 20  # bytes; a long human match takes about one sixteenth of this
CUT_SHORT = "the file is cut short or damaged here, and cannot be read further"
_BUFFER_BYTES = 1 << 18

Path = str | os.PathLike[str]
Progress = Callable[[int], object]


class Line(NamedTuple):
    """One line of a file, not yet decoded."""

    file: str
    number: int
    """Counted from 1, blank lines included."""
    text: bytes
    damage: str = ""
    """Why the line could not be read, in which case `text` is empty."""


def lines(path: Path, progress: Progress | None = None) -> Iterator[Line]:
    """Yield the lines that are not blank. `progress` receives the number of bytes read from the file on disk."""
    name = os.fspath(path)
    with open(path, "rb", buffering=0) as file:
        report = progress if file.seekable() else None
        for line_number, text in enumerate(_read_raw_lines(file), 1):
            if isinstance(text, str):
                yield Line(name, line_number, b"", text)
            elif (text := text.removeprefix(codecs.BOM_UTF8)) and not text.isspace():
                if report:
                    report(file.tell())
                yield Line(name, line_number, text)


def _read_raw_lines(file: io.FileIO) -> Iterator[bytes | str]:
    """Yield each line's bytes or, for an unreadable line, an error message."""
    offset = 0
    try:
        with _open_decompressed(file) as decompressed, io.BufferedReader(decompressed, _BUFFER_BYTES) as stream:
            if message := describe_foreign_format(stream.peek()):
                yield message
                return
            while text := stream.readline(MAX_LINE_BYTES + 1):
                size = len(text)
                while len(text) > MAX_LINE_BYTES and not text.endswith(b"\n"):
                    text = stream.readline(MAX_LINE_BYTES + 1)
                    size += len(text)
                offset += size
                yield (
                    text
                    if size <= MAX_LINE_BYTES
                    else f"the line is longer than the limit of {MAX_LINE_BYTES >> 20} MiB"
                )
    except Exception as error:  # each decompressor has errors of its own, with no common base
        yield from _recover_complete_lines(file, offset)
        yield f"{CUT_SHORT} ({error})"


def _recover_complete_lines(file: io.FileIO, offset: int) -> list[bytes]:
    """Return the lines between `offset` and the corruption: a failed read discards what it had decompressed."""
    tail = bytearray()
    with suppress(Exception):
        file.seek(0)
        with _open_decompressed(file) as stream:
            stream.seek(offset)
            while len(tail) < MAX_LINE_BYTES and (byte := stream.read1(1)):
                tail += byte
    *complete_lines, last = bytes(tail).split(b"\n")
    with suppress(ValueError, RecursionError):
        json.loads(last)  # it may lack only its line terminator
        complete_lines.append(last)
    return complete_lines


@contextmanager
def _open_decompressed(file: io.FileIO) -> Iterator[Any]:
    """Open `file` without its name, so that xopen detects the compression from the content and not the extension."""
    with open(file.fileno(), "rb", closefd=False) as unnamed_file, xopen(unnamed_file, "rb", threads=0) as stream:
        yield stream
