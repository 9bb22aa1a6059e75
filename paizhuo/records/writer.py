"""Conversion of finished games to KSCB records, and writing of records to a file."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from importlib import import_module
from typing import Any

import msgspec
from xopen import xopen

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import open_output
from paizhuo.core.game import Game
from paizhuo.records.fields import format_uid
from paizhuo.records.formats import COMPRESSIONS
from paizhuo.records.formats import check_record_path as check_record_path
from paizhuo.records.game_adapter import get_game_adapter
from paizhuo.records.line_reader import MAX_LINE_BYTES, Path
from paizhuo.records.schema import MAX_NAME_LENGTH

_UID_KEYS = ("uid", "banker", "bankeruid", "from")
_MAX_ID_LENGTH = MAX_NAME_LENGTH - len("_ROUND_0000")


def to_record(games: Game | Sequence[Game], sample_id: str, *, players: Sequence[str] = ()) -> dict[str, Any]:
    """Convert a finished game to a KSCB record, or a list of consecutive GuanDan rounds to a match.

    A match need not be over, nor start at its first round. The record holds no seed. `players` has
    each seat's `uid`; an empty or repeated one gets its seat's number.
    """
    rounds = [games] if isinstance(games, Game) else list(games)
    if not rounds or not all(game.finished for game in rounds):
        raise PaizhuoError("only a finished game can be saved as a record", "not_finished")
    if not (isinstance(sample_id, str) and sample_id.isprintable() and 0 < len(sample_id) <= _MAX_ID_LENGTH):
        raise PaizhuoError(f"a sample id is a string of 1 to {_MAX_ID_LENGTH} printable characters", "bad_sample_id")
    adapter = get_game_adapter(rounds[0].name)
    if len(rounds) > 1 and not (adapter.has_matches and all(game.name == rounds[0].name for game in rounds)):
        raise PaizhuoError("a record is one game, or the rounds of one GuanDan match", "not_a_match")
    samples = import_module(f"paizhuo.records.{rounds[0].name}.writer").serialize_games(rounds, sample_id)
    if players:
        samples = _rename_players(samples, _create_uids(players, rounds[0].seats))
    identity = {"game": adapter.title, "sample_id": sample_id}
    if isinstance(games, Game) or not adapter.has_matches:
        return {**identity, **samples[0]}
    numbered = [
        {**identity, "sample_id": f"{sample_id}_ROUND_{number:03}", **sample}
        for number, sample in enumerate(samples, 1)
    ]
    return {**identity, "round_count": len(numbered), "rounds": numbered}


def _create_uids(players: Sequence[str], seat_count: int) -> dict[str, str]:
    """Map each default uid to a distinct one from `players`."""
    if isinstance(players, str) or len(players) != seat_count or not all(isinstance(name, str) for name in players):
        raise PaizhuoError(f"players must be a list of {seat_count} names, not {players!r}", "bad_record")
    uids: dict[str, str] = {}
    for seat, name in enumerate(players):
        uid = name[:_MAX_ID_LENGTH] or format_uid(seat)
        while uid in uids.values():
            uid += f"#{seat + 1}"
        uids[format_uid(seat)] = uid
    return uids


def _rename_players(value: Any, uids: Mapping[str, str]) -> Any:
    if isinstance(value, list):
        return [_rename_players(item, uids) for item in value]
    if isinstance(value, dict):
        return {
            key: uids.get(item, item) if key in _UID_KEYS else _rename_players(item, uids)
            for key, item in value.items()
        }
    return value


def write(path: Path, records: Iterable[Mapping[str, Any]] | Mapping[str, Any], *, overwrite: bool = True) -> int:
    """Write one record per line, streaming, and return their count.

    The file appears whole or not at all. A name that ends in .gz, .bz2, .xz or .zst asks for compression.
    `records` may also be a single record.
    """
    check_record_path(path)
    if isinstance(records, Mapping) and "game" in records:
        records = [records]
    if isinstance(records, Mapping | str | bytes) or not isinstance(records, Iterable):
        raise _create_type_error("`records`", records)
    count = 0
    with open_compressed_output(path, overwrite=overwrite) as stream:
        for count, record in enumerate(records, 1):
            stream.write(_encode_record(record, count))
    return count


@contextmanager
def open_compressed_output(path: Path, *, overwrite: bool) -> Iterator[Any]:
    """Like `open_output`, with the compression that the extension of `path` names."""
    with (
        open_output(path, overwrite=overwrite) as file,
        # xopen closes a plain file before `open_output` can sync it.
        open(file.fileno(), "wb", closefd=False) as borrowed_file,
        xopen(borrowed_file, "wb", threads=0, format=COMPRESSIONS.get(os.path.splitext(path)[1].lower())) as stream,
    ):
        yield stream


def _encode_record(record: object, number: int) -> bytes:
    if not isinstance(record, Mapping):
        raise _create_type_error(f"item {number} of `records`", record)
    try:
        line = msgspec.json.encode(dict(record)) + b"\n"
    except (TypeError, ValueError, RecursionError) as error:
        raise PaizhuoError(f"record {number} cannot be encoded as JSON: {error}", "bad_record") from None
    if len(line) > MAX_LINE_BYTES:
        raise PaizhuoError(f"record {number} is longer than the limit of {MAX_LINE_BYTES >> 20} MiB", "too_long")
    return line


def _create_type_error(subject: str, value: object) -> PaizhuoError:
    return PaizhuoError(
        f"{subject} has type {type(value).__name__} and is not a KSCB record; "
        "expected dictionaries with a `game` key, as `records.to_record(game, sample_id)` returns",
        "bad_record",
    )
