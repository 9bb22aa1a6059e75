"""Decoding of a file's lines into records, with match validation and the location of each problem."""

import os
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache
from importlib import import_module

import msgspec

from paizhuo import games
from paizhuo.core.cards import normalize_text
from paizhuo.core.errors import PaizhuoError
from paizhuo.records.fields import create_mismatch_error, parse_round_number, strip_round_number
from paizhuo.records.formats import NOT_JSON_LINES
from paizhuo.records.line_reader import Line, Path, Progress, lines
from paizhuo.records.record import Problem, Record, Round
from paizhuo.records.replayer import Replayer
from paizhuo.records.schema import Entry, Name, RecordError, Sample, create_decoder

_COMPILE_THRESHOLD_BYTES = 4 << 20  # below this, plain Python finishes before Numba has loaded
_MAX_MATCH_LINES = 200  # the number of preceding one-round lines that `pick` keeps
_ERROR_PATH_PATTERN = re.compile(r" - at `\$(?:\.rounds\[(\d+)\])?(?:\.events\[(\d+)\])?[^`]*`$")


class Header(msgspec.Struct, frozen=True):
    """A line's identifying fields. A missing or unreadable field is None."""

    game: Name | None = None
    sample_id: Name | None = None
    match_id: Name | None = None
    round_count: int | None = None


_HEADER_DECODER, _ENTRY_DECODER = create_decoder(Header), create_decoder(Entry)


def read(path: Path, progress: Progress | None = None) -> Iterator[Record]:
    """Replay each line of a plain or compressed file. A bad line gives a record with a `problem`."""
    reader = _Reader(os.path.getsize(path))
    return map(reader.replay_line, lines(path, progress))


def replay(line: Line, earlier: Iterable[Line] = ()) -> Record:
    """Replay one line. A round on a line of its own may need its match's `earlier` lines for its level."""
    reader = _Reader()
    for earlier_line in earlier:
        reader.replay_line(earlier_line)
    return reader.replay_line(line)


def header(line: Line) -> Header:
    """Return the game (`doudizhu` or `guandan`) and IDs of `line`, without replaying it."""
    try:
        decoded = _HEADER_DECODER.decode(line.text)
    except ValueError, RecursionError:
        return Header()
    return msgspec.structs.replace(decoded, game=_parse_game_name(decoded.game))


def pick(path: Path, *, line: int | None = None, sample_id: str | None = None) -> Record:
    """Replay only the first record that has this line number and id, which may be that of one of its rounds."""
    earlier: deque[Line] = deque(maxlen=_MAX_MATCH_LINES)
    match_id = None
    base_id = strip_round_number(sample_id)
    for candidate in lines(path):
        line_header = header(candidate)
        if line_header.match_id is None or line_header.match_id != match_id:
            earlier.clear()
        has_requested_id = sample_id in (None, line_header.sample_id) or (
            line_header.round_count and line_header.sample_id == base_id
        )
        if (line in (None, candidate.number) and has_requested_id) or candidate.damage.startswith(NOT_JSON_LINES):
            return replay(candidate, earlier)
        if line is not None and candidate.number >= line:
            break
        match_id = line_header.match_id
        earlier.append(candidate)
    requested = (f" {sample_id!r}" if sample_id else "") + (f" on line {line}" if line else "")
    raise PaizhuoError(f"{os.fspath(path)} has no record{requested}", "no_such_record")


class _Reader:
    """Replays the lines of one file in order."""

    def __init__(self, file_size: int = 0) -> None:
        self._file_size, self._bytes_read = file_size, 0
        self._replayers: dict[str, Replayer] = {}
        self._previous: Round | None = None

    def replay_line(self, line: Line) -> Record:
        previous, self._previous = self._previous, None
        self._bytes_read += len(line.text)
        try:
            entry = _ENTRY_DECODER.decode(line.text)
        except (ValueError, RecursionError) as error:
            return _create_undecodable_record(line, error)
        name = _parse_game_name(entry.game)
        rounds: list[Round] = []
        current_sample = None
        try:
            replayer = self._get_replayer(name, entry.game)
            replay_sample = _get_sample_reader(replayer.adapter.game.name)
            if entry.rounds is None:
                self._previous = replay_sample(entry, previous if _is_next_round(entry, previous) else None, replayer)
                rounds.append(self._previous)
            else:
                _check_match(entry, entry.rounds, replayer)
                for current_sample in entry.rounds:
                    _check_round_in_match(current_sample, entry, entry.rounds[0].match_id)
                    rounds.append(replay_sample(current_sample, rounds[-1] if rounds else None, replayer))
        except RecordError as record_error:
            number = None if current_sample is None else len(rounds) + 1
            location = "" if current_sample is None else f"round {number} ({current_sample.sample_id}): "
            problem = Problem(
                line.file, line.number, entry.sample_id, record_error.event, f"{location}{record_error}", number
            )
            return Record(line.file, line.number, entry.sample_id, name, problem=problem)
        return Record(line.file, line.number, entry.sample_id, name, tuple(rounds), entry.rounds is not None)

    def _get_replayer(self, name: str | None, title: str | None) -> Replayer:
        if name is None:
            stated = "missing" if title is None else repr(title)
            raise RecordError(f"`game` is {stated}; a KSCB record is of DouDizhu or GuanDan")
        if name not in self._replayers:
            self._replayers[name] = Replayer(name)
        if max(self._file_size, self._bytes_read) > _COMPILE_THRESHOLD_BYTES:
            self._replayers[name].enable_compilation()
        return self._replayers[name]


@cache
def _get_sample_reader(game_name: str) -> Callable[[Sample, Round | None, Replayer], Round]:
    """Return the function that replays and checks one deal, given the previous round of its match."""
    replay_sample: Callable[..., Round] = import_module(f"paizhuo.records.{game_name}.reader").replay_sample
    return replay_sample


@lru_cache(maxsize=16)
def _parse_game_name(title: str | None) -> str | None:
    name = normalize_text(title or "").lower()
    return name if name in games.GAME_NAMES else None


def _is_next_round(sample: Sample, previous: Round | None) -> bool:
    """Return whether the IDs of `sample`, a round on its own line, make it the successor of `previous`."""
    if previous is None or sample.match_id is None or sample.match_id != previous.match_id:
        return False
    last = parse_round_number(previous.sample_id)
    return (
        last is not None
        and parse_round_number(sample.sample_id) == last + 1
        and previous.name == _parse_game_name(sample.game)
    )


def _check_match(match: Entry, rounds: list[Sample], replayer: Replayer) -> None:
    if not replayer.adapter.has_matches:
        raise RecordError(f"a {replayer.adapter.title} record is one game, and has no `rounds`")
    if match.round_count != len(rounds):
        raise create_mismatch_error("round_count", match.round_count, len(rounds))
    if not rounds:
        raise RecordError("the match has no rounds")


def _check_round_in_match(sample: Sample, match: Entry, match_id: str | None) -> None:
    if sample.match_id != match_id:
        raise RecordError(f"its match_id is {sample.match_id!r}, but the first round's is {match_id!r}")
    if sample.game is not None and _parse_game_name(sample.game) != _parse_game_name(match.game):
        raise RecordError(f"its game is {sample.game!r}, but it is in a match of {match.game}")


def _create_undecodable_record(line: Line, error: Exception) -> Record:
    line_header, event, round_number = header(line), None, None
    if line.damage:
        message = line.damage
    elif isinstance(error, RecursionError):
        message = "the JSON is nested too deeply"
    elif isinstance(error, msgspec.ValidationError):
        message = f"the line is no KSCB record: {error}"
        if path_match := _ERROR_PATH_PATTERN.search(message):
            round_number, event = (
                int(path_match[1]) + 1 if path_match[1] else None,
                int(path_match[2]) if path_match[2] else None,
            )
    else:
        message = f"the line is not one whole JSON object in UTF-8, as each line must be: {error}"
    problem = Problem(line.file, line.number, line_header.sample_id, event, message, round_number)
    return Record(line.file, line.number, line_header.sample_id, line_header.game, problem=problem)
