"""Validation of a verb's seat argument."""

from __future__ import annotations

from contextlib import suppress

from paizhuo.core.errors import IllegalMoveError, PaizhuoError
from paizhuo.core.game import Game
from paizhuo.skill.match import Match


def parse_seat(game: Game, value: int | str) -> int:
    with suppress(ValueError):
        if 0 <= (seat := int(value)) < game.seats:
            return seat
    raise PaizhuoError(f"the seat {value!r} is not a whole number from 0 to {game.seats - 1}", "bad_seat")


def parse_visible_seat(match: Match, value: int | str | None) -> int:
    """Parse a seat whose view is requested, by default the user's. Raise if `match` is bound to another seat."""
    seat = match.user_seat if value is None else parse_seat(match.game, value)
    if match.view_seat not in (None, seat):
        message = f"this game prints only seat {match.view_seat}'s view; `suggest` gives a move for seat {seat}"
        raise PaizhuoError(message, "hidden_seat")
    return seat


def check_turn(game: Game, seat: int) -> None:
    if game.finished:
        raise IllegalMoveError("the game is over", "game_over")
    if seat != game.current_player:
        raise IllegalMoveError(f"it is seat {game.current_player}'s turn, not seat {seat}'s", "not_your_turn")
