"""A match as the state file stores it: the current round, and the earlier rounds."""

from __future__ import annotations

import json
import zlib
from typing import Any

from paizhuo import games
from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move, Turn

VERSION = 2

Json = Any


class Match:
    """A series of Dou Dizhu deals, or of the rounds of GuanDan matches."""

    def __init__(
        self,
        game: Game,
        earlier_rounds: list[Json] | None = None,
        view_seat: int | None = None,
        agent_name: str | None = None,
    ) -> None:
        self.game = game
        self.earlier_rounds = earlier_rounds or []
        self.view_seat = view_seat  # the only seat whose view is printed, or None for no restriction
        self.agent_name = agent_name  # of the computer's seats, or None for the default

    @property
    def user_seat(self) -> int:
        return self.view_seat or 0

    @property
    def total_scores(self) -> list[int]:
        """Each seat's sum over all rounds."""
        earlier_scores = [stored_round["result"]["scores"] for stored_round in self.earlier_rounds]
        return list(map(sum, zip(self.game.scores, *earlier_scores)))

    def apply_action(self, action: Move | str) -> None:
        """Apply `action` for the current player. If that ends a round but not the match, deal the next round."""
        self.game.play(action)
        if self.game.finished and (next_round := self.game.next_game()) is not None:
            self._replace_round(next_round)

    def start_rematch(self) -> None:
        if not self.game.finished:
            raise IllegalMoveError("the game is not over; finish it, or start another with `new`", "not_finished")
        self._replace_round(self.game.create_rematch())

    def undo_choice(self) -> Turn:
        """Revert the user's last turn that was not a forced pass, and all since. Return that turn."""
        while True:
            if not self.game.history:
                if not self.earlier_rounds or self.earlier_rounds[-1]["setup"]["number"] != self.game.setup["number"]:
                    raise IllegalMoveError("the user has made no move to undo", "nothing_to_undo")
                self.game = self.replay_earlier_round(-1)
                self.earlier_rounds.pop()
            turn = self.game.history[-1]
            self.game.undo()
            if turn.seat == self.user_seat and not must_pass(self.game):
                return turn

    def replay_earlier_round(self, index: int) -> Game:
        return _replay_round(self.game.name, self.earlier_rounds[index])

    def list_rounds(self) -> list[Game]:
        """Return every round, oldest first."""
        return [*map(self.replay_earlier_round, range(len(self.earlier_rounds))), self.game]

    def _replace_round(self, next_round: Game) -> None:
        game = self.game
        result = {**game.facts(), "scores": game.scores}
        self.earlier_rounds.append({"result": result, "setup": game.setup, "actions": game.actions()})
        self.game = next_round

    def to_json(self) -> dict[str, Json]:
        """Serialize the whole state. `setup` and `actions` define the round, and the other fields derive from them."""
        game = self.game
        state = {"version": VERSION, **serialize_public_state(game), "hands": game.hands}
        if "kitty" in state:
            state["kitty"] = game.kitty  # type: ignore[attr-defined]
        state.update(history=list(map(serialize_turn, game.history)), setup=game.setup, actions=game.actions())
        if self.view_seat is not None:
            state["view_seat"] = self.view_seat
        if self.agent_name is not None:
            state["agent"] = self.agent_name
        if self.earlier_rounds:
            # Replaying a whole match would slow every command, so a checksum guards the earlier rounds.
            checksum = zlib.crc32(json.dumps(self.earlier_rounds, sort_keys=True).encode())
            state.update(earlier_rounds=self.earlier_rounds, earlier_rounds_checksum=checksum)
        return state

    @classmethod
    def from_json(cls, stored: Json) -> Match:
        """Deserialize and verify `stored`. An error names the invalid fields, and never a card."""
        if not isinstance(stored, dict) or "version" not in stored:
            printed = isinstance(stored, dict) and ("_error" in stored or "seat" in stored)
            cause = "it holds the output of a command that was redirected into it" if printed else "it has no `version`"
            raise PaizhuoError(f"is not a paizhuo game: {cause}", "not_a_game")
        if stored["version"] == 1:
            stored = _migrate_state_v1(stored)
        if stored["version"] != VERSION:
            newer = isinstance(stored["version"], int) and stored["version"] > VERSION
            cause = "was written by a newer paizhuo" if newer else "has an unknown `version`"
            raise PaizhuoError(f"{cause}; this one reads versions 1 to {VERSION}", "unknown_version")
        if stored.get("game") not in games.GAME_NAMES:
            raise _create_edited_error(f"`game` is not one of {', '.join(games.GAME_NAMES)}")
        if not isinstance(stored.get("earlier_rounds", []), list):
            raise _create_edited_error("`earlier_rounds` is not a list")
        game = _replay_round(stored["game"], stored)
        match = cls(game, stored.get("earlier_rounds"), stored.get("view_seat"), stored.get("agent"))
        if match.view_seat not in (None, *range(match.game.seats)):
            raise _create_edited_error("`view_seat` is not a seat")
        expected = json.loads(json.dumps(match.to_json()))
        fields = [field for field in {**expected, **stored} if not field.startswith("_")]
        mismatched_fields = [field for field in fields if stored.get(field, ...) != expected.get(field, ...)]
        if "earlier_rounds_checksum" in mismatched_fields:
            raise _create_edited_error("`earlier_rounds` does not match its checksum")
        if mismatched_fields:
            names = ", ".join(f"`{repr(field[:40])[1:-1]}`" for field in mismatched_fields[:12])
            raise _create_edited_error(f"a replay of its `setup` and `actions` disagrees on {names}")
        return match


def serialize_public_state(game: Game) -> dict[str, Json]:
    """Return the fields that every seat may see."""
    history = game.history
    last_play = history[-1] if game.finished else game.to_beat
    passes = next(count for count, turn in enumerate(reversed(history)) if turn.cards) if last_play else 0
    return {
        "game": game.name,
        "rules": game.rules,
        "phase": game.phase,
        "current_player": game.current_player,
        **game.facts(),
        "last_move": _serialize_play(last_play) if last_play else None,
        "last_player": last_play.seat if last_play else -1,
        "pass_count": passes,
        "scores": game.scores,
    }


def must_pass(game: Game) -> bool:
    """Return whether the current player has nothing that beats the play on the table."""
    return game.to_beat is not None and len(game.legal_moves()) == 1


def get_verb(turn: Turn) -> str:
    """Return the verb that makes `turn`."""
    return {"bid": "bid", "pass": "pass", "tribute": "give", "return": "give"}.get(turn.move.kind, "play")


def serialize_turn(turn: Turn) -> dict[str, Json]:
    """Return the entry of `history` for `turn`."""
    verb = get_verb(turn)
    details = {"amount": turn.move.key} if verb == "bid" else _serialize_play(turn) if turn.cards else {}
    return {"player": turn.seat, "action": verb, **details}


def _serialize_play(turn: Turn) -> dict[str, Json]:
    return {"mt": turn.move.kind, "key": turn.move.key, "length": turn.move.length, "cards": turn.cards}


def _migrate_state_v1(stored: dict[str, Json]) -> dict[str, Json]:
    """Return a version 1 state in the current format, which differs only in rule-set names."""
    state = {**stored, "version": VERSION}
    if isinstance(state.get("setup"), dict):
        state["setup"] = dict(state["setup"])
    for fields in (state, state.get("setup")):
        if isinstance(fields, dict) and "rules" in fields:
            fields["rules"] = games.migrate_rules_v1(state.get("game", ""), fields["rules"])
    return state


def _replay_round(name: str, stored_round: Json) -> Game:
    setup, actions = stored_round.get("setup"), stored_round.get("actions")
    if not isinstance(actions, list) or not all(isinstance(action, str) for action in actions):
        raise _create_edited_error("`actions` is not a list of strings")
    try:
        game = games.restore_game(name, setup)
    except (PaizhuoError, TypeError, ValueError, LookupError, AttributeError, OverflowError):  # any JSON may be there
        raise _create_edited_error("`setup` describes no deal") from None
    for number, action in enumerate(actions, 1):
        try:
            game.play(action)
        except PaizhuoError as error:
            raise _create_edited_error(
                f"number {number} of `actions` is refused on the deal in `setup` ({error.code})"
            ) from None
    return game


def _create_edited_error(cause: str) -> PaizhuoError:
    return PaizhuoError(f"was edited or damaged: {cause}", "state_edited")
