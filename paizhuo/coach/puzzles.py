"""Generated endgame puzzles: two open hands with exactly one winning first move, which is not the obvious one."""

from __future__ import annotations

import random
from functools import partial
from typing import NamedTuple

from paizhuo import agents, games
from paizhuo.core.dependencies import can_compile
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.game import Game
from paizhuo.core.move import Move
from paizhuo.solver import solve

_MAX_NODES = 150_000  # for each search; a position that needs more is skipped


class Grade(NamedTuple):
    hand_sizes: range
    min_line_length: int
    """In turns, passes included."""


GRADES = {"easy": Grade(range(4, 7), 5), "medium": Grade(range(7, 10), 9), "hard": Grade(range(10, 14), 13)}


def generate_puzzle(game: str, grade: str, seed: int) -> Game:
    """Return the puzzle of `seed`, in which the first hand wins with one move, and `rule` would make another."""
    if grade not in GRADES:
        raise PaizhuoError(f"there is no grade {grade!r}; choose from {', '.join(GRADES)}")
    game_class, rule_agent, rng = games.get_game_class(game), agents.load(game, "rule"), random.Random(seed)
    deck, (hand_sizes, min_line_length) = game_class.get_deck(games.create_game(game, seed=0).view(0)), GRADES[grade]
    while True:
        first_size, second_size = rng.choices(hand_sizes, k=2)
        cards = rng.sample(deck, first_size + second_size)
        position = game_class.from_position([cards[:first_size], cards[first_size:]])
        if _is_puzzle(position, rule_agent.act(position.view(0)), min_line_length):
            return position


def _is_puzzle(position: Game, obvious_move: Move, min_line_length: int) -> bool:
    """The cheap searches come first, since they reject most positions."""
    solve_within_limit = partial(solve, max_nodes=_MAX_NODES, compiled=can_compile())
    after_obvious_move = position.copy()
    after_obvious_move.play(obvious_move)
    if not after_obvious_move.hand(0) or solve_within_limit(after_obvious_move, all_moves=False).result != "win":
        return False
    first_solution = solve_within_limit(position, all_moves=False)
    if first_solution.result != "win" or len(first_solution.line) < min_line_length:
        return False
    solution = solve_within_limit(position)
    return len(solution.winning_moves or ()) == 1 and not solution.unsolved_moves
