"""A table in play: its connections, its clock, and the loop that deals and moves for the agents."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager, suppress

from paizhuo.core.errors import PaizhuoError
from paizhuo.web import limits
from paizhuo.web.agent_service import AgentService
from paizhuo.web.players import HumanPlayer
from paizhuo.web.snapshot import Json
from paizhuo.web.table import Table

MOVE_DELAY_SECONDS = {"slow": 1.6, "normal": 0.9, "fast": 0.4, "instant": 0.0}
RESULT_SECONDS = 6  # how long a round's result is shown when every player is on autoplay
READY_TURN_COUNT = 2  # the time to get ready for a later deal, in multiples of the turn clock
_RETRY_SECONDS = 3

_log = logging.getLogger(__name__)


class LiveTable:
    def __init__(self, table: Table, agent_service: AgentService) -> None:
        self.table, self.agent_service = table, agent_service
        self._lock, self._state_changed = asyncio.Lock(), asyncio.Event()
        self._deadline: float | None = None
        self._deadline_key: Hashable = None

    @asynccontextmanager
    async def edit_table(self) -> AsyncIterator[Table]:
        """Yield the table for one exclusive change, and announce it to every connection."""
        async with self._lock:
            yield self.table
            self._notify_change()

    def attach_connection(self, token: str, update_event: asyncio.Event) -> HumanPlayer:
        player = self.table.find_player(token)
        if player is None or player.seat is None:
            raise PaizhuoError("that token has no seat at this table", "forbidden")
        if len(player.update_events) >= limits.MAX_SOCKETS_PER_SEAT:
            raise PaizhuoError(f"the seat is open in {limits.MAX_SOCKETS_PER_SEAT} windows already", "many_windows")
        player.update_events.add(update_event)
        self._notify_change()
        return player

    def detach_connection(self, player: HumanPlayer, update_event: asyncio.Event) -> None:
        player.update_events.remove(update_event)
        self._notify_change()

    def serialize_state(self, player: HumanPlayer) -> Json:
        """Return all that the page of the seated `player` shows."""
        table, settings, snapshot = self.table, self.table.settings, self.table.snapshot
        assert player.seat is not None
        shown_players = table.dealt_players if snapshot else table.seated_players
        seconds_left = self._deadline and round(self._deadline - time.monotonic(), 1)
        return {
            "table": settings.id,
            **{name: getattr(settings, name) for name in ("game", "agent", "pace", "rules", "turn_seconds")},
            "compiling": self.agent_service.is_compiling(settings.game, settings.agent),
            "seat": player.seat,
            "me": {**player.to_json(), "host": table.is_host(player)},
            "deal": table.deal,
            "record": table.record,
            "round": table.round,
            "has_next_round": table.next_round is not None,
            "clock": seconds_left if seconds_left and seconds_left > 0 else None,
            "players": [
                shown_players[seat].to_json() if seat in shown_players else {"human": False, "total": total}
                for seat, total in enumerate(table.agent_totals)
            ],
            "people": [person.to_json() for person in table.seated_players.values()],
            "scene": snapshot and snapshot.render_seat_state(player.seat, table.is_dealt_in(player)),
        }

    async def run_loop(self) -> None:
        """Deal, move for the agents and enforce the clock, until cancelled."""
        while True:
            try:
                await self._run_iteration()
            except Exception as error:
                _log.error(
                    "a table failed to advance, and will retry: %s", error, exc_info=not isinstance(error, PaizhuoError)
                )
                await asyncio.sleep(_RETRY_SECONDS)

    async def _run_iteration(self) -> None:
        self._state_changed.clear()
        table, snapshot = self.table, self.table.snapshot
        if not self._is_due():
            with suppress(TimeoutError):
                async with asyncio.timeout(self._deadline and self._deadline - time.monotonic()):
                    await self._state_changed.wait()
            return
        move = None
        if snapshot and table.is_in_play and not self._list_awaited_players():
            move, _ = await asyncio.gather(
                self.agent_service.choose_move(table.settings.agent, snapshot.game),
                asyncio.sleep(MOVE_DELAY_SECONDS[table.settings.pace]),
            )
        async with self.edit_table():
            if table.snapshot is not snapshot or not self._is_due():
                return
            if late_players := self._list_awaited_players():
                for player in late_players:
                    await table.update_player(player, autoplay=True)
            elif not table.is_in_play:
                await table.start_deal()
            elif move:
                await table.commit_action(move)

    def _is_due(self) -> bool:
        return self._deadline is not None and self._deadline <= time.monotonic()

    def _list_awaited_players(self) -> list[HumanPlayer]:
        table, players = self.table, self.table.seated_players
        if table.snapshot and table.is_in_play:
            player = players.get(table.snapshot.game.current_player)
            return [player] if player and table.is_dealt_in(player) and not player.autoplay else []
        return [player for player in players.values() if not (player.ready or (player.autoplay and table.deal))]

    def _get_wait_seconds(self) -> float | None:
        """Return how long the table waits in its current state before it advances, or None for indefinitely."""
        table, awaited_players = self.table, self._list_awaited_players()
        players = table.seated_players.values()
        if not any(player.is_connected and player not in awaited_players for player in players):
            return None  # nobody is kept waiting
        if table.is_in_play:
            return table.settings.turn_seconds if awaited_players else 0
        if not any(player.ready for player in players):
            return RESULT_SECONDS if table.next_round and not awaited_players else None
        if not awaited_players:
            return 0
        return READY_TURN_COUNT * table.settings.turn_seconds if table.deal else None

    def _notify_change(self) -> None:
        table, wait_seconds = self.table, self._get_wait_seconds()
        key = table.deal, table.snapshot and len(table.snapshot.game.history), wait_seconds
        if key != self._deadline_key:
            self._deadline_key, self._deadline = key, None if wait_seconds is None else time.monotonic() + wait_seconds
        self._state_changed.set()
        for player in table.people:
            for update_event in player.update_events:
                update_event.set()
