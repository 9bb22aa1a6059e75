"""`paizhuo train`."""

from __future__ import annotations

import argparse
import math
import os
import sys
from functools import partial

from paizhuo import games
from paizhuo.agents import get_weights_path
from paizhuo.cli.options import (
    add_json_option,
    add_test_share_option,
    create_float_parser,
    create_int_parser,
    print_json,
)
from paizhuo.cli.progress import interrupt_on_sigterm, show_progress
from paizhuo.core.cpu_count import get_cpu_count
from paizhuo.core.errors import PaizhuoError

_parse_minutes = create_float_parser(0.0001, 1_000_000)


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument("game", type=str.lower, choices=games.GAME_NAMES)
    parser.add_argument(
        "--minutes", type=_parse_minutes, help="the whole run's length, resumed parts included; optional on records"
    )
    parser.add_argument(
        "--output", metavar="DIR", help="the run's directory; a run in it is resumed (default: runs/GAME)"
    )
    parser.add_argument(
        "--from",
        dest="initial_weights",
        metavar="CHECKPOINT",
        help="start a new run from this checkpoint, or from the shipped weights with 'net' (default: random weights)",
    )
    parser.add_argument("--from-records", nargs="+", metavar="FILE", help="imitate the moves in these KSCB files")
    parser.add_argument("--epochs", type=create_int_parser(1, 10_000), default=3, metavar="N", help="on records (3)")
    add_test_share_option(parser)
    parser.add_argument("--force", action="store_true", help="on records, replace the net in the output directory")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--device", choices=("cpu", "cuda"), default="cpu")
    parser.add_argument("--threads", type=create_int_parser(1, 256), default=min(get_cpu_count(), 16))
    add_json_option(parser)
    parser.set_defaults(run=partial(_run_command, parser))


def _run_command(parser: argparse.ArgumentParser, options: argparse.Namespace) -> int:
    if options.initial_weights == "net":
        options.initial_weights = get_weights_path(options.game)
    if options.from_records:
        if sys.version_info < (3, 14):
            raise PaizhuoError("--from-records needs Python 3.14 or later", "not_installed")
        from paizhuo.cli.imitate import run_imitation

        return run_imitation(options)
    if options.minutes is None:
        parser.error("self-play needs --minutes")
    return _run_train(options)


@interrupt_on_sigterm()
def _run_train(options: argparse.Namespace) -> int:
    from paizhuo.learn import trainer

    output_directory = options.output or os.path.join("runs", options.game)
    total_seconds = math.ceil(options.minutes * 60)
    has_trained = False
    with show_progress(total_seconds, "seconds") as update_progress:

        def report_progress(progress: trainer.Progress) -> None:
            nonlocal has_trained
            has_trained = True
            rate = "" if progress.win_rate is None else f", wins {progress.win_rate:.1%} against its first net"
            speed = progress.decisions / progress.seconds
            update_progress(min(total_seconds, int(progress.seconds)), f", {speed:,.0f} decisions/s{rate}")

        total = trainer.train(
            options.game,
            options.minutes,
            output_directory,
            on_progress=report_progress,
            seed=options.seed,
            device=options.device,
            threads=options.threads,
            initial_weights=options.initial_weights,
        )
    if not has_trained:
        raise PaizhuoError(
            f"the run in {output_directory} is already finished, after {total.seconds / 60:.2f} minutes; "
            "pass a larger --minutes to extend it, or another --output to start a new run",
            "run_finished",
        )
    weights_path, curve_path = (
        os.path.join(output_directory, trainer.WEIGHTS_FILENAME),
        os.path.join(output_directory, trainer.CURVE_FILENAME),
    )
    if options.json:
        print_json({**total._asdict(), "net": weights_path, "curve": curve_path})
    else:
        print(f"{total.seconds / 60:.1f} minutes, {total.games:,} games, {total.decisions:,} decisions")
        print(f"net: {weights_path}\nlearning curve: {curve_path}")
    return 0
