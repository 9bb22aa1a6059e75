"""`paizhuo league`."""

import argparse
import math
import os
import shlex
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from paizhuo.agents.llm.usage import format_usage_report
from paizhuo.arena.round_robin import MAX_DEALS, league
from paizhuo.cli.llm_options import apply_llm_options
from paizhuo.cli.match_options import add_match_options, get_match_options
from paizhuo.cli.options import escape_unprintable, print_json
from paizhuo.cli.progress import add_run_arguments, interrupt_on_sigterm, show_progress
from paizhuo.core.files import check_output_path


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser, can_record=False)
    parser.add_argument("players", nargs="+", metavar="AGENT")
    add_match_options(parser, MAX_DEALS)
    parser.add_argument("--resume", metavar="DIR", help="keep the journals here, and play only what they lack")
    parser.add_argument("--plot", metavar="FILE", help="plot the ratings as .png, .svg or .pdf")
    parser.set_defaults(run=_run_command)


@interrupt_on_sigterm()
def _run_command(options: argparse.Namespace) -> int:
    if options.plot:
        from paizhuo.arena import plotting

        plotting.select_plot_format(options.plot)
        check_output_path(options.plot, overwrite=options.force)
    players = [apply_llm_options(spec, options) for spec in options.players]
    deal_count = options.deals * math.comb(len(players), 2)
    with _open_journal_directory(options.resume) as directory, show_progress(deal_count, "deals") as update_progress:
        report = league(
            options.game,
            players,
            options.deals,
            resume=directory,
            progress=lambda finished_count: update_progress(finished_count, ""),
            **get_match_options(options, players),
        )
    if options.json:
        print_json(report)
    else:
        print("\n".join(_format_report(report)))
    if options.plot:
        plotting.plot_ratings(report, options.plot, overwrite=options.force)
    return 0


@contextmanager
def _open_journal_directory(directory: str | None) -> Iterator[str]:
    """Yield `directory`, or else a temporary one that is kept only if the run is interrupted."""
    path = directory or tempfile.mkdtemp(prefix="paizhuo-league-")
    try:
        yield path
    except BaseException:
        if directory is None and os.listdir(path):
            directory = path
            print(f"paizhuo: to go on from here, repeat the command with --resume {shlex.quote(path)}", file=sys.stderr)
        raise
    finally:
        if directory is None:
            shutil.rmtree(path)


def _format_report(report: dict[str, Any]) -> Iterator[str]:
    from paizhuo.cli.tables import format_table

    names = [rating["player"] for rating in report["ratings"]]
    rows = [
        (
            str(number),
            name,
            f"{rating['elo']:.0f}",
            "[{:.0f}, {:.0f}]".format(*rating["elo_ci"]),
            *(f"{report['cross_table'][name][other]:.3f}" if other != name else "-" for other in names),
        )
        for number, (name, rating) in enumerate(zip(names, report["ratings"]), 1)
    ]
    yield f"{report['game']}, {report['rules']} rules, {report['deals']:,} deals a pairing, seed {report['seed']}"
    yield ""
    headers = ("", "player", "Elo", "95% interval", *(f"against {number}" for number in range(1, len(names) + 1)))
    yield format_table(headers, rows, "><><" + ">" * len(names))
    for pairing in report["pairings"]:
        for side, name in enumerate(pairing["agents"]):
            label = f"{name} against {pairing['agents'][1 - side]}"
            if pairing["forfeits"][side]:
                cause = escape_unprintable(pairing["forfeit_details"][side]["first"][0]["message"])
                yield f"{label} forfeited {pairing['forfeits'][side]:,}: {cause}"
            if "llm" in pairing and pairing["llm"][side]:
                yield from format_usage_report(label, pairing["llm"][side])
