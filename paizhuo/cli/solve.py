"""The arguments and output of `solve`."""

from __future__ import annotations

import argparse

from paizhuo import games
from paizhuo.cli.options import add_json_option, create_float_parser, create_int_parser, print_json
from paizhuo.core.game import Game
from paizhuo.solver.solution import DEFAULT_SECONDS, MAX_NODES, MAX_SECONDS, Solution, solve


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_run_solve)
    parser.add_argument("game", type=str.lower, choices=games.GAME_NAMES)
    parser.add_argument("hands", metavar="HAND", nargs="+", help="each hand in the order of play; the first moves")
    parser.add_argument("--landlord", metavar="INDEX", type=int, help="of three hands, the one with no partner, from 0")
    parser.add_argument("--beat", metavar="PLAY", help="the play on the table, made by the last hand")
    parser.add_argument("--level", metavar="RANK", help="GuanDan's level (default: 2)")
    parser.add_argument("--rules", type=str.lower, metavar="NAME", help="the rule set (default: standard)")
    parser.add_argument("--first", action="store_true", help="stop at the first winning move")
    parser.add_argument(
        "--seconds",
        type=create_float_parser(0.001, MAX_SECONDS),
        default=DEFAULT_SECONDS,
        help="the time limit (default: %(default)g)",
    )
    parser.add_argument("--nodes", type=create_int_parser(1, MAX_NODES), default=MAX_NODES, help="a node limit")
    add_json_option(parser)


def _run_solve(options: argparse.Namespace) -> int:
    game = games.get_game_class(options.game).from_position(
        options.hands, landlord=options.landlord, beat=options.beat, level=options.level, rules=options.rules
    )
    solution = solve(game, all_moves=not options.first, max_seconds=options.seconds, max_nodes=options.nodes)
    if options.json:
        print_json(solution._asdict())
    else:
        _print_solution(game, solution, options.first)
    return 0


def _print_solution(game: Game, solution: Solution, is_first_only: bool) -> None:
    if solution.winning_moves is None:
        print(f"unknown after {solution.nodes:,} nodes; raise --seconds or --nodes")
        return
    print(f"hand 0 wins with {', '.join(solution.winning_moves)}" if solution.winning_moves else "hand 0 loses")
    if solution.unsolved_moves and not is_first_only:
        print(f"unknown within the limit: {', '.join(solution.unsolved_moves)}")
    hand_seats = [seat for seat, hand in enumerate(game.hands) if hand]
    for action in solution.line:
        print(f"  hand {hand_seats.index(game.current_player)}: {action}")
        game.play(action)
