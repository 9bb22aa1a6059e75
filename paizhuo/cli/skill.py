"""The arguments and output of the skill's verbs. Each prints one line of JSON, errors included."""

from __future__ import annotations

import argparse
import os
import sys
from typing import Callable, NoReturn

from paizhuo import games
from paizhuo.cli.options import create_int_parser, print_json
from paizhuo.core.errors import PaizhuoError
from paizhuo.skill import commands, state_file, turns
from paizhuo.skill.error_messages import serialize_error
from paizhuo.skill.match import Json

_TABLE_VERBS = ("auto", "undo", "next")
_OPTIONAL_SEAT_VERBS = ("counter", "arrange", "review")


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    parser.error = lambda message: _report_usage_error(parser, message)  # type: ignore[method-assign]
    parser.set_defaults(run=_run_command, verb=command)
    if command == "new":
        _add_new_options(parser)
        return
    is_move = command in turns.MOVE_VERBS
    parser.add_argument("file", metavar="FILE", help="the state file")
    if command in _OPTIONAL_SEAT_VERBS:
        parser.add_argument("seat", metavar="SEAT", nargs="?", help="default: the user's")
    elif command not in ("show", *_TABLE_VERBS):
        parser.add_argument("seat", metavar="SEAT", help="the player, counted from 0")
    if is_move:
        if command != "pass":
            parser.add_argument("words", metavar=turns.MOVE_VERBS[command][1], nargs="+")
        parser.add_argument("--view", metavar="SEAT", help="print this seat's view in place of the whole state")
    if is_move or command == "next":
        parser.add_argument("--auto", action="store_true", help="run `auto` afterwards, in the same call")
    if is_move or command in (*_TABLE_VERBS, "view", "explain"):
        parser.add_argument("--brief", action="store_true", help="print only what a host says or needs next")
    if command == "auto":
        parser.add_argument("--one", action="store_true", help="make one turn at most")
    if command == "hint":
        parser.add_argument("words", metavar="TYPE", nargs="*", help="only plays that fit this, such as 顺子")
    if command == "explain":
        parser.add_argument("words", metavar="MOVE", nargs="*", help="a move to compare with the best")
    if command in ("suggest", "explain", "review"):
        default = "net" if command == "review" else "the strongest installed"
        parser.add_argument("--agent", metavar="NAME", help=f"rule, net, search... (default: {default})")


def _add_new_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--game", type=str.lower, choices=games.GAME_NAMES, default=games.GAME_NAMES[0])
    parser.add_argument("--rules", type=str.lower, metavar="NAME", help="the rule set (default for Dou Dizhu: skill)")
    parser.add_argument("--seed", type=create_int_parser(-(1 << 64), 1 << 64), help="repeat a deal; for tests only")
    parser.add_argument("--view", metavar="SEAT", help="make every verb but `show` print only this seat's view")
    parser.add_argument("--level", metavar="RANK", help="GuanDan's starting level (default: 2)")
    parser.add_argument(
        "--agent", type=str.lower, metavar="NAME", help="the computer's strength: random, rule, net (default), search"
    )


def _report_usage_error(parser: argparse.ArgumentParser, message: str) -> NoReturn:
    print_json({"_error": message, "_code": "usage"})
    argparse.ArgumentParser.error(parser, message)


def _run_command(options: argparse.Namespace) -> int:
    try:
        if options.verb in (*turns.MOVE_VERBS, *_TABLE_VERBS):
            return _print_update(_run_update(options))
        if options.verb == "new":
            match = commands.create_match(
                options.game, options.rules, options.seed, options.view, options.agent, options.level
            )
            text = state_file.serialize_match(match)
            sys.stdout.write(text)
            state_file.save_copy_of_stdout(text)
        else:
            print_json(_run_query(options))
        return 0
    except BrokenPipeError:
        raise
    except (PaizhuoError, OSError, ModuleNotFoundError) as error:
        # Re-raised for stderr, the only visible stream when stdout is redirected into the state file.
        print_json(serialize_error(error))
        raise


def _join_words(options: argparse.Namespace) -> str:
    # Under LANG=C, Python may pass UTF-8 arguments as undecoded bytes.
    return " ".join(getattr(options, "words", ())).encode("utf-8", "surrogateescape").decode("utf-8", "replace")


def _run_query(options: argparse.Namespace) -> Json:
    path, words = options.file, _join_words(options)
    queries: dict[str, Callable[[], Json]] = {
        "show": lambda: commands.get_state(path),
        "view": lambda: commands.get_view(path, options.seat, options.brief),
        "hint": lambda: commands.list_hints(path, options.seat, words),
        "suggest": lambda: commands.get_suggestion(path, options.seat, options.agent),
        "explain": lambda: commands.get_explanation(path, options.seat, words, options.agent, options.brief),
        "counter": lambda: commands.count_unseen_cards(path, options.seat),
        "arrange": lambda: commands.arrange_hand(path, options.seat),
        "review": lambda: commands.get_review(path, options.seat, options.agent),
    }
    return queries[options.verb]()


def _run_update(options: argparse.Namespace) -> dict[str, Json]:
    path, output = options.file, turns.Output(getattr(options, "view", None), options.brief)
    if options.verb == "auto":
        return turns.play_automatic_turns(path, output, options.one)
    if options.verb == "undo":
        return turns.undo_choice(path, output)
    if options.verb == "next":
        return turns.start_next_match(path, output, options.auto)
    return turns.make_move(path, options.verb, options.seat, _join_words(options), output, options.auto)


def _print_update(result: dict[str, Json]) -> int:
    if "_error" in result:
        print_json(result)
        return 1
    try:
        print_json(result)
        sys.stdout.flush()
    except OSError as error:  # a nonzero exit status would mean that the move was rejected
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # discard the buffered output
        if not isinstance(error, BrokenPipeError):
            print(f"paizhuo: the move was saved, but stdout could not be written: {error.strerror}", file=sys.stderr)
    return 0
