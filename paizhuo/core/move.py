"""The value types of a game: moves, turns and a seat's view."""

from __future__ import annotations

from typing import Any, NamedTuple

TRANSFER_KINDS = ("tribute", "return")
ENGLISH, CHINESE = range(2)  # indices into a value of `Game.kind_names`


class Move(NamedTuple):
    """A bid, a tribute or return, a play or a pass. `Game.play` parses `str(move)` as the same move."""

    code: int
    """The kernels' integer encoding of the move."""
    kind: str
    """`pass`, `bid`, `tribute`, `return`, or a type of play such as `pair` or `bomb`."""
    ranks: str
    """Low to high, with T, B and R for ten and the jokers. Empty for a pass or a bid."""
    key: int
    """The face value that decides what it beats, or the amount of a bid."""
    length: int
    """The number of ranks in a chain, else 1."""
    text: str

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Move {self.kind} {self.text!r}>"


class Turn(NamedTuple):
    """A move with its player and its exact cards."""

    seat: int
    move: Move
    cards: tuple[str, ...]


class View(NamedTuple):
    """The information available to one seat, and nothing else."""

    game: str
    rules: str
    seat: int
    phase: str
    current_player: int
    hand: tuple[str, ...]
    hand_sizes: tuple[int, ...]
    to_beat: Turn | None
    legal_moves: tuple[Move, ...]
    """Empty unless it is this seat's turn."""
    history: tuple[Turn, ...]
    facts: dict[str, Any]
    """The game's own public facts, as in `Game.facts`."""
    state: tuple[int, ...]
    """The kernel state, with all hidden information erased."""
    recent_states: tuple[tuple[int, ...], ...] = ()
    """The concealed state before each of the most recent turns of card play, oldest first."""


def describe_play(cards: str, kind_names: tuple[str, str], language: int) -> str:
    """Return `33 (pair)` or `33（对子）`."""
    return ("{} ({})", "{}（{}）")[language].format(cards, kind_names[language])
