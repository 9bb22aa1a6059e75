"""The SQLite database of tables, players, deals and moves."""

import asyncio
import sqlite3
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from paizhuo import games
from paizhuo.core.errors import PaizhuoError

_TABLE_NAMES = {"tables", "deals", "moves"}
# Script `n` takes a database from version `n` to `n + 1`.
_MIGRATIONS = (
    """
    CREATE TABLE tables (
        id TEXT PRIMARY KEY, game TEXT NOT NULL, agent TEXT NOT NULL, pace TEXT NOT NULL,
        friends INTEGER NOT NULL, created INTEGER NOT NULL
    );
    CREATE TABLE seats (table_id, seat, token, name, autoplay);
    -- The rounds of a match share a `record`. `scores` is null until the deal is finished.
    CREATE TABLE deals (
        table_id TEXT, deal INTEGER, record INTEGER NOT NULL, setup TEXT NOT NULL, scores TEXT,
        PRIMARY KEY (table_id, deal)
    );
    CREATE TABLE moves (
        table_id TEXT, deal INTEGER, step INTEGER, action TEXT NOT NULL,
        PRIMARY KEY (table_id, deal, step)
    ) WITHOUT ROWID;
    """,
    """
    UPDATE deals SET setup = json_replace(setup, '$.rules', migrate_rules_v1(game, json_extract(setup, '$.rules')))
    FROM tables WHERE id = table_id AND json_valid(setup);
    """,
    """
    ALTER TABLE tables ADD COLUMN rules TEXT NOT NULL DEFAULT 'standard';
    ALTER TABLE tables ADD COLUMN level TEXT;
    ALTER TABLE tables ADD COLUMN single_round INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE tables ADD COLUMN turn_seconds INTEGER NOT NULL DEFAULT 30;
    -- Only people have a row here. `token` is a hash, and `seat` is null after leaving.
    CREATE TABLE players (
        table_id TEXT, number INTEGER, token TEXT NOT NULL, name TEXT NOT NULL, seat INTEGER, autoplay INTEGER NOT NULL,
        PRIMARY KEY (table_id, number)
    );
    CREATE INDEX players_by_token ON players (token);
    INSERT INTO players
    SELECT table_id, row_number() OVER (PARTITION BY table_id ORDER BY rowid), token, name, seat, autoplay FROM seats;
    DROP TABLE seats;
    -- A JSON object with the number of the person in each seat.
    ALTER TABLE deals ADD COLUMN players TEXT;
    UPDATE deals SET players = (
        SELECT json_group_object(CAST(seat AS TEXT), number) FROM players WHERE players.table_id = deals.table_id
    );
    """,
)
SCHEMA_VERSION = len(_MIGRATIONS)

Statement = tuple[Any, ...]
"""SQL, then its parameters."""
Rows = list[Any]


def _prepare_schema(database: sqlite3.Connection, path: Path) -> None:
    """Create or migrate the schema in one transaction. Raise before any write if the database is newer or foreign."""
    (version,) = database.execute("PRAGMA user_version").fetchone()
    if version > SCHEMA_VERSION:
        raise PaizhuoError(
            f"{path} has schema version {version}, and this paizhuo reads {SCHEMA_VERSION}: "
            "upgrade paizhuo, or pass another directory to --data",
            "newer_version",
        )
    names = {name for (name,) in database.execute("SELECT name FROM sqlite_master")}
    is_own_database = names >= _TABLE_NAMES if version else not names
    if not is_own_database:
        raise PaizhuoError(f"{path} is not a paizhuo database; pass another directory to --data")
    database.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
    if version < SCHEMA_VERSION:
        database.create_function("migrate_rules_v1", 2, games.migrate_rules_v1)
        steps = "".join(_MIGRATIONS[version:])
        database.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {SCHEMA_VERSION}; COMMIT;")


class Store:
    """A database with group commit: the transactions of one event-loop iteration share one disk sync.

    The commit runs on the event loop: every move must wait for it anyway, and a thread would add a wait for the GIL
    after each statement.
    """

    def __init__(self, path: Path) -> None:
        self._pending: list[tuple[Sequence[Statement], asyncio.Future[list[Rows]]]] = []
        try:
            self._database = database = sqlite3.connect(path, isolation_level=None)
            with ExitStack() as on_error:
                on_error.callback(database.close)  # rolls back an incomplete migration
                _prepare_schema(database, path)
                on_error.pop_all()
        except sqlite3.Error as error:
            raise PaizhuoError(f"cannot store games in {path}: {error}; pass another directory to --data") from None

    async def execute_transaction(self, *statements: Statement) -> list[Rows]:
        """Execute `statements` atomically, and return each one's rows once they are durable."""
        future: asyncio.Future[list[Rows]] = asyncio.get_running_loop().create_future()
        self._pending.append((statements, future))
        if len(self._pending) == 1:
            asyncio.get_running_loop().call_soon(self._flush_pending)
        return await future

    def close(self) -> None:
        self._database.close()

    def _flush_pending(self) -> None:
        batch, self._pending = self._pending, []
        for (_, future), result in zip(batch, self._commit_transactions([statements for statements, _ in batch])):
            if future.cancelled():
                continue
            if isinstance(result, PaizhuoError):
                future.set_exception(result)
            else:
                future.set_result(result)

    def _commit_transactions(self, transactions: list[Sequence[Statement]]) -> list[list[Rows] | PaizhuoError]:
        try:
            with self._database as database:
                database.execute("BEGIN")
                return [
                    [database.execute(sql, values).fetchall() for sql, *values in transaction]
                    for transaction in transactions
                ]
        except sqlite3.Error as error:
            if len(transactions) > 1:  # retry separately, so that one failure does not abort the rest
                return [self._commit_transactions([transaction])[0] for transaction in transactions]
            return [PaizhuoError(f"the server could not save this, so nothing changed: {error}", "not_saved")]
