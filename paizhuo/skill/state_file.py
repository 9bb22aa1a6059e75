"""The state file, and the backup copy that survives an accidental redirection such as `play ... > game.json`."""

from __future__ import annotations

import json
import os
import stat
import time
from contextlib import ExitStack, contextmanager, suppress
from typing import Iterator

from paizhuo.core.dependencies import get_invoked_command
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.file_lock import lock_file
from paizhuo.core.files import open_output
from paizhuo.core.game import Game
from paizhuo.skill.match import Json, Match

MAX_BYTES = 4 << 20
COPY_SUFFIX = ".last"  # not `.bak`, the name that people give to copies of their own
BACKUP_COUNT = 9


def create_state_file(path: str, match: Match) -> None:
    with open_output(path, overwrite=False) as file:
        file.write(serialize_match(match).encode())


def serialize_match(match: Match) -> str:
    """Return the state file's text. It is ASCII, so no code page can corrupt it in a shell's `>`."""
    return json.dumps(match.to_json()) + "\n"


def read_rounds(path: str | os.PathLike[str]) -> list[Game]:
    """Return every round in the state file `path`, oldest first. The last may be unfinished."""
    return _load_match(os.fspath(path))[0].list_rounds()


def read_match(path: str) -> Match:
    """Load the match in `path`, for a command that does not change it."""
    _check_is_file(path)
    with ExitStack() as stack:
        with suppress(OSError):  # a read-only directory can be neither locked nor saved to
            stack.enter_context(lock_file(path))
        match, content = _load_match(path)
        _save_copy(path, content)
        return match


@contextmanager
def update_match(path: str) -> Iterator[Match]:
    """Yield the match in `path` under a lock, and save it if the block exits without an exception."""
    _check_is_file(path)
    with lock_file(path):
        match, content = _load_match(path)
        _save_copy(path, content)
        yield match
        content = serialize_match(match).encode()
        if len(content) > MAX_BYTES:
            raise PaizhuoError(f"{path} has reached the limit of {MAX_BYTES >> 20} MB; start a new game", "file_error")
        with open_output(path, overwrite=True) as file:
            file.write(content)
        with suppress(OSError), open_output(path + COPY_SUFFIX, overwrite=True) as file:
            file.write(content)


def save_copy_of_stdout(text: str) -> None:
    """Save `text` as the backup copy of the state file that stdout is redirected to, if that file can be found."""
    with suppress(OSError):
        output = os.fstat(1)
        if stat.S_ISREG(output.st_mode):
            for path in (os.path.realpath("/dev/stdout"), *os.listdir()):  # only Linux has a name for stdout's file
                is_state = path.lower().endswith(".json") or os.path.exists(path + COPY_SUFFIX)
                if is_state and os.path.isfile(path) and os.path.samestat(output, os.stat(path)):
                    _save_copy(path, text.encode())
                    return


def _check_is_file(path: str) -> None:
    if not os.path.isfile(path):
        cause = "is not a file" if os.path.exists(path) else "does not exist"
        raise PaizhuoError(f"{path} {cause}. {_format_recovery_hint(path, None)}", "no_state_file")


def _load_match(path: str) -> tuple[Match, bytes]:
    stored = None
    try:
        content = _read_bytes(path)
        stored = _parse_json(content)
        return Match.from_json(stored), content
    except PaizhuoError as error:
        advice = "" if error.code == "unknown_version" else f" {_format_recovery_hint(path, stored)}"
        raise PaizhuoError(f"{path} {error}.{advice}", error.code) from None


def _read_bytes(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read(MAX_BYTES + 1)


def _parse_json(content: bytes) -> Json:
    if len(content) > MAX_BYTES:
        raise PaizhuoError(f"is larger than the limit of {MAX_BYTES >> 20} MB for a game", "not_a_game")
    try:
        return json.loads(content, parse_float=_parse_number)
    except json.JSONDecodeError as error:
        if not error.doc.strip():
            cause = "is empty: a shell empties a file when output is redirected into it, and only `new` takes `>`"
            raise PaizhuoError(cause, "state_empty") from None
        cause = f"{error.msg}: line {error.lineno}, column {error.colno}"
    except (ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else str(error)
    raise PaizhuoError(f"is truncated or not JSON ({cause})", "state_unreadable")


def _parse_number(text: str) -> float:
    """Parse a JSON float, as an int if it is integral: some tools rewrite `7` as `7.0`."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _save_copy(path: str, content: bytes) -> None:
    copy = path + COPY_SUFFIX
    with suppress(OSError):  # the state file is authoritative, and the next command retries
        if not os.path.isfile(copy) or _read_bytes(copy) != content:
            _back_up_replaced_game(path, content)
            with open_output(copy, overwrite=True) as file:
                file.write(content)


def _back_up_replaced_game(path: str, content: bytes) -> None:
    """Rotate the copy of `path` to `.previous-1` if it holds an unfinished match that `content` does not continue."""
    try:
        previous = _parse_json(_read_bytes(path + COPY_SUFFIX))
        if previous["phase"] == "finished" or _is_continuation(_parse_json(content), previous):
            return
    except (FileNotFoundError, PaizhuoError, LookupError, TypeError):  # no match to recover
        return
    paths = [path + COPY_SUFFIX, *(f"{path}.previous-{index}" for index in range(1, BACKUP_COUNT + 1))]
    for index in reversed(range(BACKUP_COUNT)):
        with suppress(FileNotFoundError):
            os.replace(paths[index], paths[index + 1])


def _is_continuation(state: Json, previous: Json) -> bool:
    """Return whether `state` is the match `previous` after zero or more further actions."""
    rounds, previous_rounds = ([*each.get("earlier_rounds", ()), each] for each in (state, previous))
    return len(rounds) >= len(previous_rounds) and all(
        later["setup"]["seed"] == earlier["setup"]["seed"]
        and later["actions"][: len(earlier["actions"])] == earlier["actions"]
        for later, earlier in zip(rounds, previous_rounds)
    )


def _format_recovery_hint(path: str, stored: Json) -> str:
    """Return instructions for recovering from the invalid state file `path`.

    The backup copy is never restored automatically. An emptied file does not show which game it held, and a new game
    can be written unobserved, through a pipe or `cp`. So the message describes what the copy holds.
    """
    copy, new_game_hint = path + COPY_SUFFIX, f'To start a game: {get_invoked_command()} new > "{path}"'
    try:
        game = Match.from_json(_parse_json(_read_bytes(copy))).game
        when = time.strftime("%Y-%m-%d %H:%M:%S", time.localtime(os.path.getmtime(copy)))
    except (OSError, PaizhuoError):
        return new_game_hint
    setup = stored.get("setup") if isinstance(stored, dict) else None
    other_deal = isinstance(setup, dict) and setup.get("seed") != game.setup["seed"]
    caveat = "Its seed differs, so it is another game unless the seed was edited" if other_deal else (
        "It is an earlier game if a new one was put in the file after that"
    )  # fmt: skip
    return (
        f"{copy} holds the last good state that a command saw there: {game.name}, {game.phase}, "
        f"{len(game.history)} actions made, at {when}. {caveat}. "
        f'To get it back: cp "{copy}" "{path}" (in cmd.exe: copy). {new_game_hint}'
    )
