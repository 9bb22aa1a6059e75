"""Access to the replay viewer's records. A *source* is the ID of a table or of an upload."""

import asyncio
import json
import re
import secrets
import stat
import time
from collections.abc import AsyncIterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from paizhuo import games, records
from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits, uploads
from paizhuo.web.replay import Deal, Record, select_round
from paizhuo.web.snapshot import Json
from paizhuo.web.store import Store
from paizhuo.web.worker_pool import WorkerPool

_PAGE_SIZE = 100
_UPLOAD_ID = re.compile(r"[0-9a-f]{32}")
_INDEX_NAME = re.compile(_UPLOAD_ID.pattern + re.escape(uploads.SUFFIX))
# A temporary file can have any content, so only its name identifies it. SQLite appends `-journal`.
_TEMPORARY_NAME = re.compile(rf"paizhuo-{_UPLOAD_ID.pattern}\.(upload|index|index-journal)")
_ABANDONED_SECONDS = 3600


class TableRecord(NamedTuple):
    game: str
    record_id: str
    rounds: list[tuple[str, dict[int, str], list[str]]]
    """Each one's setup as JSON, the names of its people by seat, and its actions."""

    def count_rounds(self) -> int:
        return len(self.rounds)

    def load_deal(self, number: int) -> Deal:
        setup, names, actions = select_round(self.rounds, number)
        game = games.restore_game(self.game, json.loads(setup), actions)
        return Deal(game, self.record_id, [names.get(seat, "") for seat in range(game.seats)])

    def encode_kscb(self) -> bytes:
        deals = [self.load_deal(number) for number in range(1, len(self.rounds) + 1)]
        record = records.to_record([deal.game for deal in deals], self.record_id, players=deals[-1].players)
        return msgspec.json.encode(record) + b"\n"


class RecordRepository:
    def __init__(self, directory: Path, store: Store, worker_pool: WorkerPool) -> None:
        self._directory, self._store, self._worker_pool = directory.resolve(), store, worker_pool
        self._directory.mkdir(exist_ok=True)
        self._active_upload_count = 0
        for modified_time, path in self._list_files(_TEMPORARY_NAME):  # left by a server that was killed
            if modified_time < time.time() - _ABANDONED_SECONDS:
                path.unlink(missing_ok=True)

    async def add_upload(self, chunks: AsyncIterable[bytes]) -> str:
        """Store an uploaded file, evicting the oldest above `MAX_UPLOADS`, and return its source ID."""
        if self._active_upload_count >= limits.MAX_CONCURRENT_UPLOADS:
            raise PaizhuoError(
                f"{self._active_upload_count} uploads are already in progress; try again soon", "too_fast"
            )
        source = secrets.token_hex(16)
        upload, index = self._directory / f"paizhuo-{source}.upload", self._directory / f"paizhuo-{source}.index"
        self._active_upload_count += 1
        try:
            with upload.open("wb") as file:
                async with asyncio.timeout(limits.UPLOAD_TIMEOUT_SECONDS):
                    async for chunk in chunks:
                        await asyncio.to_thread(file.write, chunk)
            await self._worker_pool.run_job("uploads", uploads.build_index, upload, index)
            index.rename(self._get_index_path(source))
        except TimeoutError:
            raise PaizhuoError(
                f"the upload took more than the limit of {limits.UPLOAD_TIMEOUT_SECONDS} seconds"
            ) from None
        except OSError as error:
            raise PaizhuoError(f"the server could not save the file: {error.strerror}", "not_saved") from None
        finally:
            self._active_upload_count -= 1
            await asyncio.to_thread(self._remove_stale_files, upload, index)
        return source

    async def list_records(self, source: str, search: str, skip: int) -> Json:
        """Return one page of the records of `source` whose IDs contain `search`."""
        if _UPLOAD_ID.fullmatch(source):
            return await self._worker_pool.run_job(
                "replay", uploads.search_index, self._get_index_path(source), search, skip, _PAGE_SIZE
            )
        query = (
            "SELECT DISTINCT record, game, created FROM deals JOIN tables ON table_id = id"
            " WHERE id = ? AND scores NOT NULL ORDER BY record"
        )
        [rows] = await self._store.execute_transaction((query, source))
        summaries = [
            {"record": record, "id": record_id, "game": game}
            for record, game, created in rows
            if search.lower() in (record_id := _format_record_id(created, record)).lower()
        ]
        return {"total": len(summaries), "records": summaries[skip : skip + _PAGE_SIZE]}

    async def get_record(self, source: str, number: int) -> Record:
        """Return line `number` of an upload, or record `number` of a table. Unfinished deals are excluded."""
        if _UPLOAD_ID.fullmatch(source):
            return uploads.UploadedRecord(self._get_index_path(source), number)
        tables, names, moves = await self._store.execute_transaction(
            ("SELECT game, created FROM tables WHERE id = ?", source),
            ("SELECT number, name FROM players WHERE table_id = ?", source),
            (
                "SELECT deal, setup, players, action FROM deals JOIN moves USING (table_id, deal)"
                " WHERE table_id = ? AND record = ? AND scores NOT NULL ORDER BY deal, step",
                source,
                number,
            ),
        )
        if not moves:
            raise PaizhuoError("there is no such finished game", "not_found", "没有这份牌谱，或者这一局还没打完")
        rounds: dict[int, tuple[str, dict[int, str], list[str]]] = {}
        for deal, setup, numbers, action in moves:
            if deal not in rounds:
                seat_names = {int(seat): dict(names)[person] for seat, person in json.loads(numbers).items()}
                rounds[deal] = setup, seat_names, []
            rounds[deal][2].append(action)
        [(game, created)] = tables
        return TableRecord(game, _format_record_id(created, number), list(rounds.values()))

    def _get_index_path(self, source: str) -> Path:
        return self._directory / f"{source}{uploads.SUFFIX}"

    def _remove_stale_files(self, *temporary_paths: Path) -> None:
        index_paths = [path for _, path in self._list_files(_INDEX_NAME) if uploads.has_index_schema(path)]
        for path in (*temporary_paths, *index_paths[: -limits.MAX_UPLOADS]):
            path.unlink(missing_ok=True)

    def _list_files(self, name_pattern: re.Pattern[str]) -> list[tuple[float, Path]]:
        """Return the modification time and path of each regular file that matches `name_pattern`, oldest first."""
        files = []
        for path in self._directory.glob("*"):
            with suppress(FileNotFoundError):  # a concurrent upload may delete it
                if name_pattern.fullmatch(path.name) and stat.S_ISREG((status := path.lstat()).st_mode):
                    files.append((status.st_mtime, path))
        return sorted(files)


def _format_record_id(created: int, record: int) -> str:
    """Return a record ID that does not reveal the table's ID, which grants access to it."""
    return f"PAIZHUO_{time.strftime('%Y%m%d_%H%M%S', time.localtime(created))}_{record:03}"
