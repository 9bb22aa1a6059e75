"""Process wall time of short commands, with a cold compiler cache and then a warm one.

XDG_CACHE_HOME redirects the cache, so the first run is cold only on Linux.
"""

import os
import subprocess
import sys
import tempfile

from benchmarks.measure import measure_command_seconds, print_result_row
from paizhuo import games


def main() -> None:
    for game in games.GAME_NAMES:
        for label, arguments in (
            ("`simulate`, 1,000 games", ["simulate", game, "--games", "1000"]),
            ("`arena net net`, one deal", ["arena", game, "net", "net", "--deals", "1", "--workers", "1"]),
            ("`arena rule random`, 200 deals", ["arena", game, "rule", "random", "--deals", "200", "--workers", "1"]),
            (
                "`arena search net`, one deal",
                ["arena", game, "search:simulations=8", "net", "--deals", "1", "--workers", "1"],
            ),
        ):
            with tempfile.TemporaryDirectory() as cache_directory:
                options = {"env": {**os.environ, "XDG_CACHE_HOME": cache_directory}, "stderr": subprocess.DEVNULL}
                for run_label in ("first run", "again"):
                    seconds = measure_command_seconds([sys.executable, "-m", "paizhuo", *arguments], 1, **options)
                    print_result_row(f"{game} {label}, {run_label}", seconds, "s")
