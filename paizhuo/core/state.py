"""The kernel interface that each card game implements.

A game's state is one flat buffer of ints. It starts with the header slots below; the rest is game-specific. A move is
one non-negative int.
"""

from __future__ import annotations

from typing import Callable, NamedTuple

from paizhuo.core.kernel import IntBuffer

PHASE = 0  # OPENING, PLAYING or FINISHED
CURRENT_SEAT = 1  # the seat to act
MOVE_TO_BEAT = 2  # PASS on a free lead
TRICK_OWNER = 3  # the seat that made that move, or NOBODY
HEADER_SIZE = 4

OPENING = 0  # bidding or tribute
PLAYING = 1
FINISHED = 2

PASS = 0
NO_SEAT = -1


class Kernels(NamedTuple):
    """One game's rule kernels and buffer sizes."""

    seat_count: int
    state_size: int
    max_moves: int
    """An upper bound on the number of legal moves in any state."""
    start_game: Callable[[IntBuffer, int, int, bool], None]
    """`(state, key, rules, opening)`: deal the game of `key`, with or without its opening."""
    generate_legal_moves: Callable[[IntBuffer, IntBuffer], int]
    """`(state, out)`: write the moves of the seat to act, and return their count."""
    apply_move: Callable[[IntBuffer, int], None]
    """`(state, move)`: make a legal move."""
    get_team: Callable[[IntBuffer, int], int]
    """`(state, seat)`: 0 or 1. In Dou Dizhu it is defined only once the opening is over."""
    compute_score: Callable[[IntBuffer, int], int]
    """`(state, seat)`: the seat's result in a finished game; positive exactly for the winners."""
    conceal: Callable[[IntBuffer, int], None]
    """`(state, seat)`: erase all that the seat cannot know, the key included."""
    redeal: Callable[[IntBuffer, int, int], None]
    """`(state, seat, key)`: replace the hidden cards at random, consistent with what `seat` knows.

    It reads nothing that `conceal` erases.
    """
    restore_previous_hands: Callable[[IntBuffer, IntBuffer], None]
    """`(earlier, later)`: set the hands of card-play state `earlier` to those that lead to `later` in one turn."""


class EndgameKernels(NamedTuple):
    """What the open-hand solver needs of one game. The hands in its states are all visible."""

    slot_count: int
    """The number of leading state slots that decide the result."""
    max_moves: int
    generate_moves: Callable[[IntBuffer, IntBuffer], int]
    """`(state, out)`: write every distinct choice, and return their count, or -1 if it exceeds `max_moves`."""
    apply_move: Callable[[IntBuffer, int], None]
    get_winning_team: Callable[[IntBuffer], int]
    """`(state)`: the team that has won, or NO_SEAT."""
    hash_position: Callable[[IntBuffer], tuple[int, int]]
    """`(state)`: two independent 62-bit hashes of all that decides the result, but for the rules and the level."""
    compute_priorities: Callable[[IntBuffer, IntBuffer, int, IntBuffer], None]
    """`(state, moves, move_count, out)`: estimate each move's merit. The solver tries the highest first."""
    format_move: Callable[[IntBuffer, int], str]
    """`(state, move)`: text that `Game.play` accepts. It is no kernel."""


class Features(NamedTuple):
    """One game's feature encoding. Each kernel fills a row of small counts and flags."""

    version: int
    observation_size: int
    candidate_size: int
    hidden_size: int
    scratch_size: int
    min_scratch_size: int
    """The smallest valid scratch buffer. It gives the same features as `scratch_size`, with a smaller cache."""
    context_slots: tuple[int, int]
    """The start and stop of the scratch slots that `encode_observation` writes and `encode_move` reads."""
    encode_observation: Callable[[IntBuffer, int, IntBuffer, IntBuffer], None]
    """`(state, seat, row, scratch)`: what the seat knows."""
    encode_move: Callable[[IntBuffer, int, IntBuffer, IntBuffer], None]
    """`(state, move, row, scratch)`: a legal move, from what its player knows.

    It relies on what `encode_observation` wrote to the scratch buffer for the same state and seat.
    """
    encode_hidden: Callable[[IntBuffer, int, IntBuffer, IntBuffer], None]
    """`(state, seat, row, scratch)`: the other seats' hands, for critics."""
    hand_shape: tuple[int, int, int] = (0, 0, 0)
    """(other seats, ranks, possible counts). From version 2, a hidden row ends with each other seat's rank counts."""
