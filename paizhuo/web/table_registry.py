"""The registry of tables. A table is in memory only while its reference count is positive."""

import asyncio
import secrets
import time
from collections import Counter
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager

from paizhuo import games
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.web import limits
from paizhuo.web.agent_service import AgentService
from paizhuo.web.game_presenters import PRESENTERS
from paizhuo.web.live_table import LiveTable
from paizhuo.web.messages import NewTable
from paizhuo.web.players import hash_token
from paizhuo.web.snapshot import Json
from paizhuo.web.store import Store
from paizhuo.web.table import Table, TableSettings

_SUMMARY_COLUMNS = ("table", "game", "agent", "created", "deals", "total")
_SUMMARY_QUERY = """
SELECT id, game, agent, created, count(scores), coalesce(sum(json_extract(scores, '$[' || key || ']')), 0)
FROM tables JOIN players ON players.table_id = tables.id
LEFT JOIN (
    SELECT scores, key, value FROM deals, json_each(deals.players) WHERE table_id = ? AND scores NOT NULL
) ON value = number
WHERE id = ? AND token = ? GROUP BY id
"""


class TableRegistry:
    def __init__(self, store: Store, agent_service: AgentService) -> None:
        self._store, self.agent_service = store, agent_service
        self._load_tasks: dict[str, asyncio.Task[tuple[LiveTable, asyncio.Task[None]]]] = {}
        self._reference_counts: Counter[str] = Counter()
        self._creation_bucket, self._creation_lock = limits.TokenBucket(*limits.TABLE_RATE), asyncio.Lock()

    async def create_table(self, request: NewTable, game: Game | None = None, actions: Sequence[str] = ()) -> Json:
        """Create a table and seat its host. If `game` is given, play continues from it after `actions`.

        A request that repeats an earlier one's token returns that table.
        """
        rules = games.validate_rules(request.game, request.rules)
        first_game = PRESENTERS[request.game].create_game(rules, request.level, 0)
        settings = TableSettings(
            secrets.token_urlsafe(12),
            request.game,
            self.agent_service.validate_agent(request.game, request.agent),
            request.pace,
            request.friends and game is None,
            int(time.time()),
            rules,
            request.level,
            request.single_round,
            request.turn_seconds,
        )
        self._creation_bucket.consume_token()
        async with self._creation_lock:
            [(table_count,)], earlier_tables = await self._store.execute_transaction(
                ("SELECT count(*) FROM tables",),
                ("SELECT table_id FROM players WHERE token = ? AND number = 1", hash_token(request.token)),
            )
            if earlier_tables:
                return {"table": earlier_tables[0][0], "token": request.token}
            if table_count >= limits.MAX_STORED_TABLES:
                raise PaizhuoError(f"the database holds its limit of {table_count:,} tables", "server_full")
            await self._store.execute_transaction(
                (f"INSERT INTO tables VALUES ({','.join('?' * len(settings))})", *settings)
            )
            table = Table(settings, self._store)
            await table.seat_player(request.token, request.name, request.position.seat if request.position else 0)
            if not settings.friends:
                await table.start_deal(game or first_game, actions)
        return {"table": settings.id, "token": request.token}

    @asynccontextmanager
    async def acquire_table(self, table_id: str) -> AsyncIterator[LiveTable]:
        """Yield the table `table_id`, which stays in memory and runs until the last such block exits."""
        if table_id not in self._load_tasks:
            if len(self._load_tasks) >= limits.MAX_LIVE_TABLES:
                raise PaizhuoError(
                    f"the server has its limit of {len(self._load_tasks):,} tables in play", "server_full"
                )
            self._load_tasks[table_id] = asyncio.create_task(self._load_table(table_id))
        self._reference_counts[table_id] += 1
        loop_task = None
        try:
            live_table, loop_task = await self._load_tasks[table_id]
            yield live_table
        finally:
            self._reference_counts[table_id] -= 1
            if not self._reference_counts[table_id]:
                del self._reference_counts[table_id], self._load_tasks[table_id]
                if loop_task:
                    loop_task.cancel()

    async def list_summaries(self, tokens: Mapping[str, str]) -> list[Json]:
        """Return a summary of each table that knows one of `tokens`, newest first."""
        results = await self._store.execute_transaction(
            *((_SUMMARY_QUERY, table, table, hash_token(token)) for table, token in tokens.items())
        )
        summaries = [dict(zip(_SUMMARY_COLUMNS, row)) for rows in results for row in rows]
        return sorted(summaries, key=lambda summary: summary["created"])[::-1]

    async def _load_table(self, table_id: str) -> tuple[LiveTable, asyncio.Task[None]]:
        [rows] = await self._store.execute_transaction(("SELECT * FROM tables WHERE id = ?", table_id))
        if not rows:
            raise PaizhuoError("there is no such table", "not_found", "这张牌桌不存在，或者已被删除")
        table = Table(TableSettings(*rows[0]), self._store)
        await table.load_state()
        live_table = LiveTable(table, self.agent_service)
        return live_table, asyncio.create_task(live_table.run_loop())
