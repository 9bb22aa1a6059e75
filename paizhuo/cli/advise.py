"""The arguments and output of `advise`."""

from __future__ import annotations

import argparse
import re

from paizhuo.cli.options import add_json_option, create_int_parser, print_json
from paizhuo.coach.advice import DEFAULT_TOP_COUNT, MAX_TOP_COUNT, advise
from paizhuo.coach.wording import LANGUAGES


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    parser.set_defaults(run=_run_advise)
    game_parsers = parser.add_subparsers(dest="game", metavar="GAME", required=True)
    # An option that is not given is left out, so that it takes the default of `observe_game`.
    doudizhu = game_parsers.add_parser("doudizhu", help="Dou Dizhu", argument_default=argparse.SUPPRESS)
    guandan = game_parsers.add_parser("guandan", help="GuanDan", argument_default=argparse.SUPPRESS)
    for game_parser in (doudizhu, guandan):
        game_parser.add_argument("--hand", metavar="CARDS", required=True, help="the seat's cards before any play")
        game_parser.add_argument("--seat", type=int, required=True, help="from 0, in the order of play")
        game_parser.add_argument("--plays", metavar="TURNS", help='every turn since the first lead: "33 pass KK"')
        game_parser.add_argument("--rules", type=str.lower, metavar="NAME", help="the rule set (default: standard)")
        game_parser.add_argument("--agent", metavar="NAME", help="rule, net, search (default: the strongest installed)")
        game_parser.add_argument(
            "--top", type=create_int_parser(1, MAX_TOP_COUNT), default=DEFAULT_TOP_COUNT, help="the moves to explain"
        )
        game_parser.add_argument("--language", choices=LANGUAGES, default=LANGUAGES[0])
        add_json_option(game_parser)
    doudizhu.add_argument("--landlord", metavar="SEAT", type=int, help="needed unless the bids are given")
    doudizhu.add_argument("--kitty", metavar="CARDS", help="the three cards that the landlord took")
    doudizhu.add_argument("--bids", nargs="+", metavar="BID", help="each bid so far, 0 for none")
    doudizhu.add_argument("--first-bidder", metavar="SEAT", type=int, help="default: 0")
    guandan.add_argument("--level", metavar="RANK", required=True)
    guandan.add_argument("--leader", metavar="SEAT", type=int, help="the first to lead, if no tribute decides it")
    guandan.add_argument("--previous", metavar="SEATS", type=_parse_seats, help="the last round's order, such as 0213")
    guandan.add_argument("--refused", action="store_true", help="the payers showed both big jokers")
    guandan.add_argument("--transfers", metavar="CARDS", help="each card paid or returned so far")


def _parse_seats(text: str) -> list[int]:
    if not re.fullmatch(r"[0-3\s,]+", text):
        raise argparse.ArgumentTypeError(f"{text!r} is not a list of seats from 0 to 3")
    return list(map(int, re.findall("[0-3]", text)))


def _run_advise(options: argparse.Namespace) -> int:
    arguments = {name: value for name, value in vars(options).items() if name not in ("run", "json", "language")}
    if "bids" in arguments:
        arguments["bids"] = " ".join(options.bids)
    result = advise(**arguments).to_json(options.language)
    if "json" in options:
        print_json(result)
        return 0
    for note in result["notes"]:
        print(note)
    if not result["choices"]:
        print("the game is over" if result["phase"] == "finished" else f"seat {result['current_player']} is to move")
    for number, choice in enumerate(result["choices"][: options.top], 1):
        print(f"{number}. {choice['move']}\n   {choice['reason']}")
    return 0
