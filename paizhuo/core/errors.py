"""The errors that paizhuo raises for bad input."""

from __future__ import annotations

import operator
from contextlib import contextmanager
from typing import Any, Iterator, Sequence


class PaizhuoError(Exception):
    """Invalid input. The message names the cause; `code` is a stable identifier for programs."""

    code = "invalid_input"

    def __init__(self, message: str, code: str | None = None, chinese: str | None = None) -> None:
        super().__init__(message)
        self.chinese = chinese
        """The message for a player, if it says more than `code` does."""
        if code is not None:
            self.code = code


class NotationError(PaizhuoError):
    """Text that cannot be parsed as cards, tiles or a move."""

    code = "bad_notation"


class UnderspecifiedError(NotationError):
    """Text that needs a hand to decide which cards it means."""

    def __init__(
        self, message: str, code: str | None = None, chinese: str | None = None, alternatives: Sequence[str] = ()
    ) -> None:
        super().__init__(message, code, chinese)
        self.alternatives = alternatives
        """The text with an ambiguous word replaced by each of its meanings."""


class IllegalMoveError(PaizhuoError):
    """A well-formed action that is illegal in the current state."""

    code = "illegal_move"
    requirement: str | None = None
    """If the message is about a seat, its text after `seat N`, for callers that name players differently."""

    @classmethod
    def for_seat(cls, seat: int, requirement: str, code: str, chinese: str | None = None) -> IllegalMoveError:
        """Create the error `seat {seat} {requirement}`."""
        error = cls(f"seat {seat} {requirement}", code, chinese)
        error.requirement = requirement
        return error


class AmbiguousMoveError(PaizhuoError):
    """An action that matches more than one move."""

    code = "ambiguous_move"


def validate_int(value: Any, name: str, minimum: int, maximum: int, code: str | None = None) -> int:
    """Return `value` as an `int` from `minimum` to `maximum`. NumPy integers are accepted; floats and text are not."""
    try:
        if minimum <= (number := operator.index(value)) <= maximum:
            return number
    except TypeError:
        pass
    raise PaizhuoError(f"{name} must be a whole number from {minimum} to {maximum:,}, not {value!r}", code)


@contextmanager
def locate_errors(location: str) -> Iterator[None]:
    """Prefix the message of a `PaizhuoError` in this block with `location`."""
    try:
        yield
    except PaizhuoError as error:
        raise type(error)(f"{location}: {error}", error.code, error.chinese) from None
