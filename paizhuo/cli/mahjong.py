"""`paizhuo mahjong classify`, `analyze` and `score`."""

from __future__ import annotations

import argparse
import json
import os
import sys
from contextlib import contextmanager
from typing import Any, Iterator

from paizhuo.cli.options import add_force_option, add_json_option, escape_unprintable, print_json
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import check_output_path, open_output
from paizhuo.mahjong import classify
from paizhuo.mahjong.analysis import analyze_hand
from paizhuo.mahjong.file_analysis import analyze_lines
from paizhuo.mahjong.formatting import format_analysis, format_summary
from paizhuo.mahjong.hand import read_hand
from paizhuo.mahjong.notation import NAMED_NOTATIONS

_DEFAULT_OUTPUT_NAME = "result.txt"
_TEXT_EXTENSIONS = ("", ".txt", ".log", ".out")
# The keywords of `score`, each with its metavar, which is empty for a flag.
_CONDITION_OPTIONS = {
    "seat_wind": ("WIND", "E, S, W or N (default: E, the dealer)"),
    "round_wind": ("WIND", "default: E"),
    "flowers": ("N", "mcr: the flower tiles"),
    "riichi": ("", "riichi was declared"),
    "double_riichi": ("", "riichi was declared on the first turn"),
    "dora_indicators": ("TILES", "riichi: the indicators, not the dora themselves"),
    "north": ("N", "riichi+three_players: the North tiles set aside"),
    "honba": ("N", "riichi: the repeat counters"),
    "sticks": ("N", "riichi: the riichi sticks on the table"),
}
_WIN_OPTIONS = {
    "self_drawn": ("", "自摸; by default the win is on a discard"),
    "last_tile": ("", "the last draw or discard of the game (海底)"),
    "after_kong": ("", "the replacement tile of a kong (杠上开花)"),
    "robbing_kong": ("", "抢杠"),
    "last_copy": ("", "mcr: the other three copies are visible (和绝张)"),
    "ippatsu": ("", "within one turn of riichi"),
    "first_turn": ("", "riichi: the first draw, with no call before it (天和, 地和)"),
    "ura_indicators": ("TILES", "riichi: the indicators under the dora's"),
}


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    verbs = parser.add_subparsers(metavar="VERB", required=True)

    summary = "classify every hand_*.json in a directory, and write result.txt"
    verb = verbs.add_parser("classify", help=summary, description=summary)
    verb.add_argument("directory", nargs="?", default=os.curdir, metavar="DIR", help="default: the current directory")
    verb.add_argument("--output", metavar="FILE", help="a .txt or .json file; default: result.txt in DIR")
    add_force_option(verb)
    add_json_option(verb)
    verb.set_defaults(run=_run_classify)

    summary = "shanten, waits, useful tiles and the best discard"
    verb = verbs.add_parser("analyze", help=summary, description=summary)
    verb.add_argument("hand", nargs="*", metavar="HAND", help="tiles, such as 123m456p1122z[789s]; melds in brackets")
    verb.add_argument("--file", metavar="FILE", help="analyse one hand a line instead; - is standard input")
    verb.add_argument("--seen", action="append", default=[], metavar="TILES", help="other tiles in sight")
    verb.add_argument("--notation", type=str.lower, choices=NAMED_NOTATIONS, help="the others need no naming")
    verb.add_argument("--four-as-two-pairs", action="store_true", help="let Seven Pairs use four of a kind")
    verb.add_argument("--wild", metavar="TILE", help="a tile that may stand for any other (癞子)")
    verb.add_argument("--discards", metavar="TILES", help="the player's own discards, for furiten; they count as seen")
    _add_scoring_options(verb, is_win=False)
    add_json_option(verb)
    verb.set_defaults(run=_run_analyze)

    summary = "the value of a winning hand"
    verb = verbs.add_parser("score", help=summary, description=summary)
    verb.add_argument(
        "hand", nargs="+", metavar="HAND", help="with the winning tile; melds in [], concealed kongs in {}"
    )
    verb.add_argument("--win", required=True, metavar="TILE", help="the winning tile")
    verb.add_argument("--notation", type=str.lower, choices=NAMED_NOTATIONS, help="the others need no naming")
    _add_scoring_options(verb, is_win=True)
    add_json_option(verb)
    verb.set_defaults(run=_run_score)


def _add_scoring_options(parser: argparse.ArgumentParser, is_win: bool) -> None:
    """An option that is not given is left out of the parsed arguments."""
    parser.add_argument("--rules", required=is_win, help="mcr or riichi; append options as in riichi+three_players")
    group = parser.add_argument_group("conditions", argument_default=argparse.SUPPRESS)
    for name, (metavar, description) in {**_CONDITION_OPTIONS, **(_WIN_OPTIONS if is_win else {})}.items():
        value: dict[str, Any] = {"metavar": metavar, "type": int if metavar == "N" else str}
        group.add_argument(
            f"--{name.replace('_', '-')}", help=description, **(value if metavar else {"action": "store_true"})
        )


def _get_conditions(options: argparse.Namespace) -> dict[str, Any]:
    return {name: value for name, value in vars(options).items() if name in (*_CONDITION_OPTIONS, *_WIN_OPTIONS)}


def _run_score(options: argparse.Namespace) -> int:
    from paizhuo.mahjong.scoring.formatting import format_score
    from paizhuo.mahjong.scoring.scorer import score

    with _print_json_errors(options):
        result = score(
            " ".join(options.hand), options.win, options.rules, notation=options.notation, **_get_conditions(options)
        )
    if options.json:
        print_json(result.to_json())
    else:
        print(format_score(result))
    return 0


@contextmanager
def _print_json_errors(options: argparse.Namespace) -> Iterator[None]:
    try:
        yield
    except PaizhuoError as error:
        if options.json:
            print_json({"error": str(error), "code": error.code})
        raise


def _run_classify(options: argparse.Namespace) -> int:
    output = options.output or os.path.normpath(os.path.join(options.directory, _DEFAULT_OUTPUT_NAME))
    if classify.HAND_FILE.fullmatch(os.path.basename(os.path.realpath(output))):
        raise PaizhuoError(f"{output} is the name of a hand file; give the results another")
    extension = os.path.splitext(output)[1].lower()
    if extension not in (*_TEXT_EXTENSIONS, ".json"):
        raise PaizhuoError(
            f"cannot write {output} in {extension} format; use the extension .txt or .json", "bad_output"
        )
    default_path = os.path.join(options.directory, _DEFAULT_OUTPUT_NAME)
    overwrite = options.force or not options.output or os.path.realpath(output) == os.path.realpath(default_path)
    check_output_path(output, overwrite=overwrite)
    results, problems = {}, []
    for name, patterns in classify.classify_directory(options.directory):
        if isinstance(patterns, PaizhuoError):
            problems.append({"file": name, "code": patterns.code, "message": str(patterns)})
            print(f"paizhuo: {escape_unprintable(name)}: {patterns}", file=sys.stderr)
        else:
            results[name] = patterns
    report = {"hands": results, "problems": problems}
    if extension == ".json":
        content = json.dumps(report) + "\n"
    else:
        content = "".join(map(classify.format_result_line, results, results.values()))
    with open_output(output, overwrite=overwrite) as file:
        file.write(content.encode("utf-8", "surrogateescape"))

    if options.json:
        print_json({"output": output, **report})
    else:
        winning = sum(map(bool, results.values()))
        unread = f", {len(problems):,} unreadable" if problems else ""
        print(f"Wrote {output}: {winning:,} winning, {len(results) - winning:,} not winning{unread}")
    return 1 if problems else 0


def _run_analyze(options: argparse.Namespace) -> int:
    if bool(options.hand) == bool(options.file):
        raise PaizhuoError("give one hand, such as 123m456p789s1122z, or --file FILE")
    text, seen = " ".join(options.hand), " ".join(options.seen)
    keywords = {name: getattr(options, name) for name in ("four_as_two_pairs", "rules", "wild", "discards")}
    keywords.update(_get_conditions(options))
    if options.file:
        return _analyze_file(options, seen, keywords)
    with _print_json_errors(options):
        try:
            hand = read_hand(text, seen=seen, notation=options.notation)
        except PaizhuoError:
            if os.path.isfile(text):
                raise PaizhuoError(f"to analyse the hands in {text}, put --file before its name") from None
            raise
        analysis = analyze_hand(hand, **keywords)
    if options.json:
        print_json(analysis)
    else:
        print(format_analysis(analysis, hand.tile_format))
    return 0


def _analyze_file(options: argparse.Namespace, seen: str, keywords: dict[str, Any]) -> int:
    status = 0
    with open(sys.stdin.fileno() if options.file == "-" else options.file, "rb") as file:
        for number, result in analyze_lines(file, seen, options.notation, keywords):
            if isinstance(result, PaizhuoError):
                status = 1
                print(f"paizhuo: {options.file}, line {number}: {result}", file=sys.stderr)
                if options.json:
                    print_json({"line": number, "error": str(result), "code": result.code})
            elif options.json:
                print_json({"line": number, **result[0]})
            else:
                print(f"{number}: {format_summary(*result)}")
            if options.file == "-":  # a program at the other end may wait for each answer
                sys.stdout.flush()
    return status
