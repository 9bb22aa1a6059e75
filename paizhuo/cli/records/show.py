"""`paizhuo records show`."""

import argparse
import sys
from collections.abc import Iterable, Sequence
from contextlib import nullcontext

from paizhuo import agents, games, records
from paizhuo.agents.loader import open_player
from paizhuo.cli.options import escape_unprintable, print_json
from paizhuo.core.errors import PaizhuoError
from paizhuo.records import Record, Round
from paizhuo.records.transcript import build_transcript, format_transcript


def run_command(options: argparse.Namespace) -> int:
    record = _find_record(options.files, options.line, options.sample)
    if record.problem is not None:
        raise PaizhuoError(escape_unprintable(record.problem), "bad_record")
    deals = _select_rounds(record, options.round, options.sample)
    name = deals[0].name
    with (
        nullcontext()
        if options.review is None
        else open_player(name, options.review or _select_reviewer(name)) as agent
    ):
        transcript = [build_transcript(deal, agent) for deal in deals]
    if options.json:
        print_json({"file": record.file, "line": record.line, "sample_id": record.sample_id, "rounds": transcript})
    else:
        for number, deal in enumerate(transcript):
            _print_lines([""] * (number > 0) + list(format_transcript(deal, games.get_game_class(name))))
    return 0


def _find_record(files: Sequence[str], line: int | None, sample_id: str | None) -> Record:
    """The record from the first file that has it."""
    messages = []
    for file in files:
        try:
            return records.pick(file, line=line, sample_id=sample_id)
        except PaizhuoError as error:
            messages.append(str(error))
    raise PaizhuoError("; ".join(messages), "no_such_record")


def _select_rounds(record: Record, number: int | None, sample_id: str | None) -> Sequence[Round]:
    deals = record.rounds if number is None else record.rounds[number - 1 : number]
    if sample_id not in (None, record.sample_id):
        deals = tuple(deal for deal in deals if deal.sample_id == sample_id)
    if not deals:
        message = f"{record.sample_id} has no such round; its rounds are 1 to {len(record.rounds)}"
        raise PaizhuoError(escape_unprintable(message), "no_such_record")
    return deals


def _select_reviewer(game: str) -> str:
    name = "net" if "net" in agents.list_available_agents(game) else "rule"
    print(f"paizhuo: reviewing with the {name} agent", file=sys.stderr)
    return name


def _print_lines(lines: Iterable[str]) -> None:
    text = "\n".join(map(escape_unprintable, lines))
    if not sys.stdout.isatty():
        print(text)
        return
    from rich.console import Console
    from rich.text import Text

    highlighted = Text(text)
    highlighted.highlight_regex(r"[♥♦](?:10|\w)|大王", "red")
    Console().print(highlighted, soft_wrap=True)
