"""`paizhuo serve`: the table in a browser."""

import argparse
import sys
import threading
import webbrowser
from pathlib import Path

from paizhuo.cli.options import create_int_parser
from paizhuo.core.errors import PaizhuoError

DEFAULT_PORT = 8054


def configure_parser(command: str, parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=create_int_parser(0, 65535), default=DEFAULT_PORT, help="default %(default)s; 0 takes a free one"
    )
    parser.add_argument("--host", default="127.0.0.1", help="default %(default)s; 0.0.0.0 lets other machines in")
    parser.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="another host name that players may use"
    )
    parser.add_argument("--data", type=Path, metavar="DIR", help="where games are kept; default: your data directory")
    parser.add_argument(
        "--agent", action="append", default=[], metavar="llm:MODEL", help="offer this language model as an opponent too"
    )
    parser.add_argument("--no-open", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_run_command)


def _run_command(options: argparse.Namespace) -> int:
    import platformdirs

    from paizhuo.web.server import run_server

    for spec in options.agent:
        _check_llm_player(spec)
    directory = options.data or platformdirs.user_data_path("paizhuo", appauthor=False)

    def on_listening(address: str, is_public: bool) -> None:
        print(address, flush=True)
        reach = "Other machines can connect" if is_public else "Only this machine can connect (see --host)"
        print(f"{reach}. Games are kept in {directory}. Ctrl-C stops the server.", file=sys.stderr)
        if sys.stdout.isatty() and not options.no_open:
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()

    run_server(options.host, options.port, directory, options.allow_host, on_listening, options.agent)
    return 0


def _check_llm_player(spec: str) -> None:
    from paizhuo.agents.loader import is_llm, open_player

    if not is_llm(spec) or "fallback=forfeit" in spec:
        raise PaizhuoError(f"--agent takes an llm:MODEL that does not forfeit, not {spec!r}", "bad_player")
    with open_player("doudizhu", spec):
        pass
