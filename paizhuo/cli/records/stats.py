"""`paizhuo records stats`."""

import argparse
import textwrap
from collections.abc import Mapping
from typing import Any

from paizhuo import records
from paizhuo.cli.options import print_json
from paizhuo.cli.records.inputs import RecordInputs
from paizhuo.cli.tables import format_table
from paizhuo.records.game_adapter import get_game_adapter


def run_command(options: argparse.Namespace) -> int:
    inputs = RecordInputs(options.files, options.json)
    with inputs.open_valid_records() as valid:
        metrics = records.stats(valid)
    if options.json:
        print_json({**inputs.build_summary(), "games": metrics})
        return inputs.get_exit_status()
    headers = ("Game", "Matches", "Rounds", "Decision points", "Per match", "Per round")
    print(format_table(headers, [_format_sizes(name, game) for name, game in metrics.items()], "<>>>>>"))
    for name, game in metrics.items():
        _print_details(name, game)
    return inputs.get_exit_status()


def _format_sizes(name: str, game: Mapping[str, Any]) -> tuple[str, ...]:
    match_count, per_match = (
        (f"{game['matches']:,}", f"{game['decisions_per_match']:.2f}") if game["matches"] else ("-", "-")
    )
    sizes = f"{game['rounds']:,}", f"{game['decisions']:,}"
    return get_game_adapter(name).title, match_count, *sizes, per_match, f"{game['decisions_per_round']:.2f}"


def _print_details(name: str, game: Mapping[str, Any]) -> None:
    adapter = get_game_adapter(name)
    print(f"\n{adapter.title}")
    _print_list("wins", [f"{role} {rate:.1%}" for role, rate in game["win_rates"].items()])
    _print_list("bombs", [f"{game['bombs']:,}", f"{game['bombs_per_round']:.2f} a round"])
    for fact, counts in game["rounds_by"].items():
        _print_list(fact, [f"{value}: {count:,}" for value, count in counts.items()])
    rows = [
        (f"    {adapter.game.kind_names[kind][0]}", f"{count:,}", f"{count / game['decisions']:.1%}")
        for kind, count in game["move_types"].items()
    ]
    print(format_table(("  moves", "", ""), rows, "<>>"))


def _print_list(label: str, items: list[str]) -> None:
    print(textwrap.fill(", ".join(items), 100, initial_indent=f"  {label:<10}", subsequent_indent=" " * 12))
