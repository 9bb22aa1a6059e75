"""One table's state: its settings, its people and the current deal.

Every change is committed to disk before it is applied in memory, so no client sees a move that a crash could lose.
"""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from paizhuo import games
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move
from paizhuo.core.rng import generate_seed
from paizhuo.web import limits
from paizhuo.web.game_presenters import PRESENTERS
from paizhuo.web.players import HumanPlayer, hash_token
from paizhuo.web.snapshot import Snapshot
from paizhuo.web.store import Statement, Store


class TableSettings(NamedTuple):
    """A row of `tables`."""

    id: str
    game: str
    agent: str
    pace: str
    friends: bool
    created: int
    rules: str
    level: str | None
    single_round: bool
    turn_seconds: int


class Table:
    """Changes go through `LiveTable.edit_table`, which serializes them and announces each."""

    def __init__(self, settings: TableSettings, store: Store) -> None:
        self.settings, self._store = settings, store
        self.seat_count = games.get_game_class(settings.game).kernels.seat_count
        self.people: list[HumanPlayer] = []
        self.dealt_players: dict[int, HumanPlayer] = {}
        """By seat, the people who were dealt the current deal, and who get its scores."""
        self.agent_totals = [0] * self.seat_count
        self.snapshot: Snapshot | None = None
        self.next_round: Game | None = None
        self.deal = self.record = self.round = 0

    @property
    def seated_players(self) -> dict[int, HumanPlayer]:
        """By seat, in order of arrival. The first is the host."""
        return {player.seat: player for player in self.people if player.seat is not None}

    @property
    def is_in_play(self) -> bool:
        return self.snapshot is not None and not self.snapshot.game.finished

    def is_host(self, player: HumanPlayer) -> bool:
        return player is next(iter(self.seated_players.values()), None)

    def is_dealt_in(self, player: HumanPlayer) -> bool:
        return player.seat is not None and self.dealt_players.get(player.seat) is player

    def find_player(self, token: str) -> HumanPlayer | None:
        token_hash = hash_token(token)
        return next((player for player in self.people if player.token_hash == token_hash), None)

    def list_free_seats(self) -> list[int]:
        is_open = self.settings.friends or not self.seated_players
        return [seat for seat in range(self.seat_count) if is_open and seat not in self.seated_players]

    async def load_state(self) -> None:
        """Restore the table from the database."""
        table_id = self.settings.id
        player_rows, deals, moves = await self._store.execute_transaction(
            ("SELECT number, token, name, seat, autoplay FROM players WHERE table_id = ? ORDER BY number", table_id),
            ("SELECT deal, record, setup, players, scores FROM deals WHERE table_id = ? ORDER BY deal", table_id),
            (
                "SELECT action FROM moves WHERE table_id = ?"
                " AND deal = (SELECT max(deal) FROM deals WHERE table_id = ?) ORDER BY step",
                table_id,
                table_id,
            ),
        )
        self.people = [HumanPlayer(*row) for row in player_rows]
        for *_, numbers, scores in deals:
            self.dealt_players = {int(seat): self.people[number - 1] for seat, number in json.loads(numbers).items()}
            self._add_scores(json.loads(scores or "[]"))
        if deals:
            self.deal, self.record, setup, *_ = deals[-1]
            self.round = sum(record == self.record for _, record, *_ in deals)
            game = games.restore_game(self.settings.game, json.loads(setup))
            self._set_snapshot(Snapshot(game).apply_actions(action for (action,) in moves))

    async def seat_player(self, token: str, name: str, seat: int | None = None) -> None:
        """Give the owner of `token` a seat for the next deal. A repeated call changes nothing."""
        player, free_seats = self.find_player(token), self.list_free_seats()
        if player and player.seat is not None:
            return
        if not free_seats or (not player and len(self.people) >= limits.MAX_PEOPLE_PER_TABLE):
            raise PaizhuoError("the table has no free seat", "table_full")
        if seat is None:  # a returning player gets their cards back
            seat = max(free_seats, key=lambda free_seat: self.dealt_players.get(free_seat, False) is player)
        if player:
            await self.update_player(player, seat=seat, name=name.strip(), autoplay=False)
            return
        player = HumanPlayer(len(self.people) + 1, hash_token(token), name.strip(), seat)
        row = self.settings.id, player.number, player.token_hash, player.name, seat
        await self._store.execute_transaction(("INSERT INTO players VALUES (?, ?, ?, ?, ?, 0)", *row))
        self.people.append(player)

    async def change_seat(self, player: HumanPlayer, seat: int) -> None:
        if self.is_dealt_in(player) or seat not in self.list_free_seats():
            raise PaizhuoError("that seat is not free", "seat_taken")
        await self.update_player(player, seat=seat)

    async def free_seat(self, requester: HumanPlayer, number: int) -> None:
        """Unseat person `number`: oneself, anyone who is disconnected, or anyone at all for the host."""
        for player in self.seated_players.values():
            if player.number == number:
                if not (player is requester or self.is_host(requester) or not player.is_connected):
                    raise PaizhuoError("only the host can free the seat of a connected player", "not_host")
                await self.update_player(player, seat=None)
                player.ready = False

    async def forget_player(self, player: HumanPlayer) -> None:
        """Revoke the token of `player`, and delete the table with the last token."""
        await self.update_player(player, seat=None, token_hash="")
        if not any(person.token_hash for person in self.people):
            statements = [f"DELETE FROM {name} WHERE table_id = ?" for name in ("moves", "deals", "players")]
            await self._store.execute_transaction(
                *((sql, self.settings.id) for sql in (*statements, "DELETE FROM tables WHERE id = ?"))
            )

    async def update_player(self, player: HumanPlayer, **fields: Any) -> None:
        assignments = ", ".join(f"{name.removesuffix('_hash')} = ?" for name in fields)
        sql = f"UPDATE players SET {assignments} WHERE table_id = ? AND number = ?"
        await self._store.execute_transaction((sql, *fields.values(), self.settings.id, player.number))
        vars(player).update(fields)

    async def update_settings(self, **fields: Any) -> None:
        sql = f"UPDATE tables SET {', '.join(f'{name} = ?' for name in fields)} WHERE id = ?"
        await self._store.execute_transaction((sql, *fields.values(), self.settings.id))
        self.settings = self.settings._replace(**fields)

    async def submit_action(self, player: HumanPlayer, deal: int, step: int, action: str) -> None:
        if not self.snapshot or (deal, step) != (self.deal, len(self.snapshot.game.history)):
            raise IllegalMoveError("that turn has passed", "stale")
        if not self.is_dealt_in(player) or self.snapshot.game.current_player != player.seat:
            raise IllegalMoveError("it is not your turn", "not_your_turn")
        await self.commit_action(action)

    async def commit_action(self, action: Move | str) -> None:
        assert self.snapshot
        snapshot = self.snapshot.apply_action(action)
        game, history = snapshot.game, snapshot.game.history
        statements = [self._create_move_insert(self.deal, len(history) - 1, game.notate(history[-1]))]
        if game.finished:
            sql = "UPDATE deals SET scores = ? WHERE table_id = ? AND deal = ?"
            statements.append((sql, json.dumps(game.scores), self.settings.id, self.deal))
        await self._store.execute_transaction(*statements)
        self._set_snapshot(snapshot)
        self._add_scores(game.scores)

    async def start_deal(self, game: Game | None = None, actions: Sequence[str] = ()) -> None:
        """Start the next deal: the match's next round, `game` after `actions`, or a new game."""
        settings, next_round, players = self.settings, self.next_round, self.seated_players
        if next_round:
            # A new seed keeps the next round from being derived from one that can now be replayed.
            game = games.restore_game(settings.game, {**next_round.setup, "seed": generate_seed()})
        game = game or PRESENTERS[settings.game].create_game(settings.rules, settings.level, self.deal)
        snapshot = Snapshot(game).apply_actions(actions)
        deal, record = self.deal + 1, self.record + (not next_round)
        numbers = json.dumps({seat: player.number for seat, player in players.items()})
        await self._store.execute_transaction(
            (
                "INSERT INTO deals VALUES (?, ?, ?, ?, NULL, ?)",
                settings.id,
                deal,
                record,
                json.dumps(game.setup),
                numbers,
            ),
            *(self._create_move_insert(deal, step, action) for step, action in enumerate(actions)),
        )
        self.deal, self.record, self.round = deal, record, self.round + 1 if next_round else 1
        self.dealt_players = players
        self._set_snapshot(snapshot)
        for player in self.people:
            player.ready = False

    def _set_snapshot(self, snapshot: Snapshot) -> None:
        self.snapshot, game = snapshot, snapshot.game
        self.next_round = game.next_game() if game.finished and not self.settings.single_round else None

    def _create_move_insert(self, deal: int, step: int, action: str) -> Statement:
        return "INSERT INTO moves VALUES (?, ?, ?, ?)", self.settings.id, deal, step, action

    def _add_scores(self, scores: Sequence[int]) -> None:
        for seat, score in enumerate(scores):
            if seat in self.dealt_players:
                self.dealt_players[seat].total += score
            else:
                self.agent_totals[seat] += score
