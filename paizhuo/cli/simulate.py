"""`paizhuo simulate`."""

import argparse

from paizhuo.arena.executors import MAX_WORKERS
from paizhuo.arena.simulation import MAX_GAMES, simulate
from paizhuo.cli.options import create_int_parser, print_json
from paizhuo.cli.progress import add_run_arguments, interrupt_on_sigterm, show_progress
from paizhuo.core.cpu_count import get_cpu_count


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    add_run_arguments(parser)
    parser.add_argument(
        "--games", type=create_int_parser(1, MAX_GAMES), default=100_000, metavar="N", help="how many to play (100,000)"
    )
    parser.add_argument(
        "--threads",
        type=create_int_parser(1, MAX_WORKERS),
        default=get_cpu_count(),
        metavar="T",
        help="(one for each core)",
    )
    parser.set_defaults(run=_run_command)


@interrupt_on_sigterm()
def _run_command(options: argparse.Namespace) -> int:
    with show_progress(options.games, "games") as show:
        result = simulate(
            options.game,
            options.games,
            seed=options.seed,
            rules=options.rules,
            threads=options.threads,
            scheduler=options.scheduler,
            record=options.record,
            overwrite=options.force,
            progress=lambda done: show(done, ""),
        )
    if options.json:
        print_json(result)
    else:
        games, decisions, seconds = result["games"], result["decisions"], result["seconds"]
        print(f"{games:,} games of {options.game}, {decisions:,} decisions, in {seconds:.3f} seconds")
        print(f"{games / seconds:,.0f} games and {decisions / seconds:,.0f} decisions a second")
    return 0
