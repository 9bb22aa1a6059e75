"""`paizhuo skill install`."""

from __future__ import annotations

import argparse
from pathlib import Path

from paizhuo.cli.options import add_force_option
from paizhuo.skill.installer import install_skill


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    subparsers = parser.add_subparsers(dest="subcommand", required=True)
    install_parser = subparsers.add_parser("install", help="write SKILL.md, its references and the engine to DIR")
    install_parser.add_argument("output_directory", metavar="DIR", type=Path)
    add_force_option(install_parser)
    install_parser.set_defaults(run=_run_command)


def _run_command(options: argparse.Namespace) -> int:
    install_skill(options.output_directory, overwrite=options.force)
    print(f"installed the skill in {options.output_directory}")
    return 0
