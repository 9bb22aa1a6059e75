"""Uploaded KSCB files. Each is converted to a SQLite index of its lines, for random access."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import msgspec
from isal import isal_zlib
from xopen import xopen

from paizhuo import records
from paizhuo.core.errors import PaizhuoError
from paizhuo.records.fields import parse_round_number, strip_round_number
from paizhuo.records.formats import NOT_JSON_LINES
from paizhuo.records.line_reader import CUT_SHORT
from paizhuo.web import limits
from paizhuo.web.replay import Deal, select_round
from paizhuo.web.snapshot import Json

SUFFIX = ".v1.sqlite"  # an index of any other version is not found, and the file is uploaded again
_SCHEMA = "CREATE TABLE lines (line INTEGER PRIMARY KEY, id, game, match_id, damage, text)"
_MAX_LISTED_LINES = 10
_CHUNK_BYTES = 1 << 20
_DISPLAY_FILENAME = "upload"  # the filename in a `Problem`


def build_index(upload: Path, target: Path) -> None:
    """Build the index of the file `upload` at `target`, without replaying any record."""
    _check_size(upload)
    try:
        with closing(sqlite3.connect(target)) as database, database:
            database.execute(_SCHEMA)
            database.executemany(
                "INSERT INTO lines VALUES (?, ?, ?, ?, ?, ?)", map(_create_index_row, records.lines(upload))
            )
            (record_count,) = database.execute("SELECT count(game) FROM lines").fetchone()
    except sqlite3.Error as error:
        raise PaizhuoError(f"the server could not save the file: {error}", "not_saved") from None
    if not record_count:
        raise _create_empty_error(next(records.lines(upload), None))


def _create_empty_error(first_line: records.Line | None) -> PaizhuoError:
    if first_line is None:
        return PaizhuoError("the file is empty", "no_records", "文件是空的")
    if first_line.damage.startswith(NOT_JSON_LINES):
        chinese = "这不是 KSCB 牌谱。请选择 .jsonl 或 .jsonl.gz 文件；zip 压缩包请先解压"
        return PaizhuoError(first_line.damage, "no_records", chinese)
    problem = records.replay(first_line).problem
    return PaizhuoError(f"line {first_line.number}: {problem and problem.message}", "no_records")


def has_index_schema(path: Path) -> bool:
    """Return whether `path` is a database with exactly the schema of an upload index. The check writes nothing."""
    with suppress(sqlite3.Error), closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as database:
        return database.execute("SELECT sql FROM sqlite_master").fetchall() == [(_SCHEMA,)]
    return False


def search_index(path: Path, search: str, skip: int, count: int) -> Json:
    """Return one page of the records whose IDs contain `search`, and the file's unreadable lines.

    The ID of a round finds its match.
    """
    matching = "FROM lines WHERE game NOT NULL AND (instr(lower(id), lower(?1)) OR lower(id) = lower(?2) OR ?1 = '')"
    match_id, round_number = strip_round_number(search.upper()), parse_round_number(search.upper())
    with _open_index(path) as database:
        (total,) = database.execute(f"SELECT count(*) {matching}", [search, match_id]).fetchone()
        page = f"SELECT line, id, game {matching} ORDER BY line LIMIT ?3 OFFSET ?4"
        rows = database.execute(page, [search, match_id, count, skip]).fetchall()
        damaged_lines = database.execute("SELECT line, damage FROM lines WHERE game IS NULL ORDER BY line").fetchall()
    unreadable_lines = [line for line, damage in damaged_lines if not damage.startswith(CUT_SHORT)]
    return {
        "total": total,
        "records": [
            {"record": line, "id": record_id, "game": game}
            | ({"round": round_number} if round_number and record_id.upper() == match_id else {})
            for line, record_id, game in rows
        ],
        "unreadable_count": len(unreadable_lines),
        "unreadable_lines": unreadable_lines[:_MAX_LISTED_LINES],
        "cut_at_line": next((line for line, damage in damaged_lines if damage.startswith(CUT_SHORT)), None),
    }


class UploadedRecord(NamedTuple):
    path: Path
    line: int

    def count_rounds(self) -> int:
        return len(_split_match(self._read_lines()[-1]))

    def load_deal(self, number: int) -> Deal:
        *earlier, line = self._read_lines()
        record = records.replay(line, earlier)
        rounds = record.rounds
        if record.problem and record.problem.round:  # the match's other rounds may be valid
            round_lines = _split_match(line)
            round_record = records.replay(select_round(round_lines, number), round_lines[: number - 1])
            problem, rounds = round_record.problem, round_record.rounds * number
        else:
            problem = record.problem
        if problem:
            chinese = f"第 {line.number} 行的牌谱（第 {number} 局）有错，无法回放"
            raise PaizhuoError(str(problem), "bad_record", chinese)
        selected_round = select_round(rounds, number)
        return Deal(selected_round.game(), record.sample_id or "", selected_round.players)

    def encode_kscb(self) -> bytes:
        return self._read_lines()[-1].text.rstrip() + b"\n"

    def _read_lines(self) -> list[records.Line]:
        """Return the record's line, preceded by the lines of any earlier rounds of its match."""
        query = (
            "SELECT line, text, damage FROM lines WHERE line BETWEEN :line - :rounds AND :line"
            " AND (line = :line OR match_id = (SELECT match_id FROM lines WHERE line = :line)) ORDER BY line"
        )
        with _open_index(self.path) as database:
            rows = database.execute(query, {"line": self.line, "rounds": limits.MAX_EARLIER_ROUNDS}).fetchall()
        if not rows:
            raise PaizhuoError(
                f"the file has no record on line {self.line}", "not_found", f"文件的第 {self.line} 行没有牌谱"
            )
        return [
            records.Line(_DISPLAY_FILENAME, line, isal_zlib.decompress(text), damage) for line, text, damage in rows
        ]


class _Match(msgspec.Struct):
    game: str
    rounds: list[dict[str, msgspec.Raw]]


def _split_match(line: records.Line) -> list[records.Line]:
    """Return each round of a match as a line of its own, or else `line` alone."""
    try:
        match = msgspec.json.decode(line.text, type=_Match)
    except msgspec.DecodeError, RecursionError:
        return [line]
    return [line._replace(text=msgspec.json.encode({"game": match.game, **sample})) for sample in match.rounds]


def _check_size(upload: Path) -> None:
    size = lines = 0
    with suppress(Exception), xopen(upload, "rb", threads=0) as stream:  # `records.lines` will report any damage
        while (
            size <= limits.MAX_DECOMPRESSED_BYTES and lines <= limits.MAX_LINES and (chunk := stream.read(_CHUNK_BYTES))
        ):
            size, lines = size + len(chunk), lines + chunk.count(b"\n")
    if size > limits.MAX_DECOMPRESSED_BYTES:
        raise PaizhuoError(
            f"the file decompresses to more than the limit of {limits.MAX_DECOMPRESSED_BYTES:,} bytes", "too_large"
        )
    if lines > limits.MAX_LINES:
        raise PaizhuoError(f"the file has more than the limit of {limits.MAX_LINES:,} lines", "too_large")


def _create_index_row(line: records.Line) -> tuple[object, ...]:
    header = records.header(line)
    return line.number, header.sample_id, header.game, header.match_id, line.damage, isal_zlib.compress(line.text, 1)


@contextmanager
def _open_index(path: Path) -> Iterator[sqlite3.Connection]:
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except sqlite3.Error:
        raise PaizhuoError(
            "the file is no longer stored; open it again", "not_found", "服务器上已没有这个文件，请重新打开"
        ) from None
