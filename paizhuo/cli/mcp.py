"""`paizhuo mcp`."""

import argparse
from pathlib import Path

import platformdirs


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    default_directory = platformdirs.user_data_path("paizhuo") / "mcp"
    parser.add_argument(
        "--data", type=Path, default=default_directory, metavar="DIR", help="the saved games (default: %(default)s)"
    )
    parser.set_defaults(run=_run_server)


def _run_server(options: argparse.Namespace) -> int:
    from paizhuo.mcp_server.server import create_server

    create_server(options.data.expanduser()).run()
    return 0
