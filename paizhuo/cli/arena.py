"""`paizhuo arena`."""

import argparse
import os
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from paizhuo.agents.llm.usage import format_usage_report
from paizhuo.arena.comparison import MAX_DEALS, compare
from paizhuo.arena.digests import find_player_files
from paizhuo.cli.llm_options import apply_llm_options
from paizhuo.cli.match_options import add_match_options, get_match_options
from paizhuo.cli.options import print_json
from paizhuo.cli.progress import add_run_arguments, interrupt_on_sigterm, show_progress
from paizhuo.core.files import check_output_path


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    add = parser.add_argument
    add("first", metavar="A", help="the agent that the report is about")
    add("second", metavar="B", help="its opponent")
    add_match_options(parser, MAX_DEALS)
    add("--openers", nargs=2, metavar=("A2", "B2"), help="the agents that bid or give tribute for A and for B")
    add("--resume", metavar="FILE", help="keep the run's journal in this file, and go on from what it holds")
    parser.set_defaults(run=_run_command)


@interrupt_on_sigterm()
def _run_command(options: argparse.Namespace) -> int:
    specs = [apply_llm_options(spec, options) for spec in (options.first, options.second, *(options.openers or ()))]
    if options.record:
        input_paths = [path for spec in specs for path in find_player_files(options.game, spec).values()]
        check_output_path(options.record, overwrite=options.force, inputs=input_paths)
    with _open_journal_path(options.resume) as journal, show_progress(options.deals, "deals") as update_progress:
        report = compare(
            options.game,
            specs[0],
            specs[1],
            options.deals,
            **get_match_options(options, specs),
            openers=specs[2:] or None,
            record=options.record,
            overwrite=options.force,
            resume=journal,
            progress=lambda accumulator: update_progress(accumulator.deals, f", win rate {accumulator.win_rate:.3f}"),
        )
    if options.json:
        print_json(report)
    else:
        print("\n".join(_format_report(report)))
    return 0


@contextmanager
def _open_journal_path(journal_path: str | None) -> Iterator[str]:
    """Yield `journal_path`, or else a temporary journal that is kept only if the run is interrupted."""
    path = journal_path
    if path is None:
        handle, path = tempfile.mkstemp(".jsonl", "paizhuo-arena-")
        os.close(handle)
    keep = journal_path is not None
    try:
        yield path
    except BaseException:
        if journal_path is None and _contains_deal(path):
            keep = True
            print(f"paizhuo: to go on from here, repeat the command with --resume {shlex.quote(path)}", file=sys.stderr)
        raise
    finally:
        if not keep:
            os.remove(path)


def _contains_deal(path: str) -> bool:
    with open(path, "rb") as file:
        return bool(file.readline() and file.readline())


def _format_report(report: dict[str, Any]) -> Iterator[str]:
    from paizhuo.cli.tables import format_table  # --json does not pay for importing rich

    names = report["agents"]
    if report["openers"] and report["openers"] != names:
        names = [f"{name} (opening by {opener})" for name, opener in zip(names, report["openers"])]
    score = "round value" if report["game"] == "guandan" else "score" if report["openers"] else "ADP"
    yield f"{names[0]} against {names[1]}"
    yield f"{report['game']}, {report['rules']} rules, {report['deals']:,} deals, seed {report['seed']}; 95% intervals"
    yield ""
    yield format_table(("", "played", "win rate", score), _build_rows(report), "<><<")
    if report["undecided"]:
        yield f"\n{report['undecided']:,} games in which nobody would bid count as draws"
    for name, total, details in zip(names, report["forfeits"], report["forfeit_details"]):
        if total:
            kinds = ", ".join(f"{count:,} {kind}" for kind, count in details.items() if kind != "first" and count)
            yield f"\n{name} forfeited {total:,}: {kinds}"
            for cause in details["first"]:
                message = "".join(letter if letter.isprintable() else " " for letter in cause["message"])
                yield f"  deal {cause['deal']}: {message}"
    for name, usage in zip(names, report.get("llm", ())):
        if usage:
            yield ""
            yield from format_usage_report(name, usage)


def _build_rows(report: dict[str, Any]) -> Iterator[tuple[str, ...]]:
    has_matches, unit = "rounds" in report, "rounds" if report["game"] == "guandan" else "games"
    count_key, rate_key = ("rounds", "round_win_rate") if has_matches else ("games", "win_rate")
    for label, metrics in (("", report), *report["roles"].items(), ("without forfeits", report["without_forfeits"])):
        if metrics:
            suffix = f"as {label}" if label in report["roles"] else label
            if has_matches:
                yield f"matches {suffix}", f"{metrics['games']:,}", _format_estimate(metrics, "win_rate", ".3f"), ""
            estimates = _format_estimate(metrics, rate_key, ".3f"), _format_estimate(metrics, "mean_score", "+.3f")
            yield f"{unit} {suffix}", f"{metrics[count_key]:,}", *estimates


def _format_estimate(metrics: dict[str, Any], key: str, format_spec: str) -> str:
    interval = metrics[f"{key}_ci"]
    return f"{metrics[key]:{format_spec}}" + (
        f" [{interval[0]:{format_spec}}, {interval[1]:{format_spec}}]" if interval else ""
    )
