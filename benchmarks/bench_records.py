"""Process wall time of the `records` commands, with a warm compiler cache.

The peer is the read-only loop from the dataset's README: `gzip.open` and `json.loads`. The large file (see
`kscb_sized`) has the size and composition of the full GuanDan dataset; the small file is its first three matches.
Memory is the peak resident set size (RSS) of the process.
`python -m benchmarks.bench_records --tenfold` also validates a file of ten times the size.
"""

import argparse
import gzip
import itertools
import json
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.kscb_sized import build_benchmark_file
from benchmarks.measure import ROOT, measure_command_seconds, print_result_row

_READ_LOOP_SCRIPT = """
import gzip, json, sys
with gzip.open(sys.argv[1], "rt", encoding="utf-8") as file:
    for line in file:
        record = json.loads(line)
"""
# A child's peak RSS starts at its parent's RSS, so the command is launched from a small intermediate process.
_PEAK_RSS_SCRIPT = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""
_PEER_NAME = "gzip and json.loads"


def main(tenfold: bool = False) -> None:
    large_path = build_benchmark_file()
    counts = json.loads(
        _capture_stdout(_build_command("validate", large_path, "--json"))
    )  # also warms the compiler cache
    with gzip.open(large_path) as file:
        first_lines = list(itertools.islice(file, 200))
        size_label = (
            f"{(sum(map(len, first_lines)) + sum(map(len, file))) / 1e6:.0f} MB, {counts['decisions']:,} decisions"
        )
    peer_seconds = measure_command_seconds([sys.executable, "-c", _READ_LOOP_SCRIPT, large_path], 2)
    print_result_row(
        f"`records validate`, {size_label}",
        measure_command_seconds(_build_command("validate", large_path)),
        "s",
        _PEER_NAME,
        peer_seconds,
    )
    print_result_row(
        "`records validate`, peak memory", _measure_peak_megabytes(_build_command("validate", large_path)), "MB"
    )
    print_result_row(
        "`records stats`, the same file",
        measure_command_seconds(_build_command("stats", large_path), 1),
        "s",
        _PEER_NAME,
        peer_seconds,
    )
    last_line = str(counts["records"])
    print_result_row(
        "`records show`, its last match",
        measure_command_seconds(_build_command("show", large_path, "--line", last_line), 1),
        "s",
    )
    with tempfile.TemporaryDirectory() as directory:
        small_path, short_path, medium_path, parquet_path = (
            Path(directory, name) for name in ("small.jsonl", "short.jsonl", "medium.jsonl", "rows.parquet")
        )
        short_path.write_bytes(b"".join(first_lines[:10]))
        small_path.write_bytes(b"".join(first_lines[:3]))
        medium_path.write_bytes(b"".join(first_lines))
        _capture_stdout(
            _build_command("export", medium_path, "--force", "--output", parquet_path)
        )  # large enough to compile the export kernels
        seconds = measure_command_seconds(_build_command("export", large_path, "--force", "--output", parquet_path), 1)
        print_result_row("`records export`, the same file", counts["decisions"] / seconds, "rows/s")
        for label, options in (
            ("--features", ["--features", "--output", parquet_path]),
            ("--format chat", ["--format", "chat", "--output", Path(directory, "chat.jsonl")]),
        ):
            seconds = measure_command_seconds(_build_command("export", short_path, "--force", *options), 2)
            print_result_row(f"`records export {label}`, ten matches", seconds, "s")
        for verb, *options in (["validate"], ["stats"], ["show"], ["export", "--force", "--output", str(parquet_path)]):
            print_result_row(
                f"`records {verb}`, three matches",
                measure_command_seconds(_build_command(verb, small_path, *options)),
                "s",
            )
        decision_count = json.loads(_capture_stdout(_build_command("validate", medium_path, "--json")))["decisions"]
        for agent in ("rule", "net"):
            seconds = measure_command_seconds(_build_command("score", medium_path, "--agent", agent), 2)
            print_result_row(f"`records score --agent {agent}`, 200 matches", decision_count / seconds, "decisions/s")
    if tenfold:
        command = _build_command("validate", build_benchmark_file(10))
        print_result_row("`records validate`, ten times the size", measure_command_seconds(command, 1), "s")
        print_result_row("`records validate`, ten times the size, peak memory", _measure_peak_megabytes(command), "MB")


def _build_command(verb: str, *arguments: str | Path) -> list[str | Path]:
    return [sys.executable, "-m", "paizhuo", "records", verb, *arguments]


def _capture_stdout(command: Sequence[str | Path]) -> bytes:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def _measure_peak_megabytes(command: Sequence[str | Path]) -> float:
    return int(_capture_stdout([sys.executable, "-c", _PEAK_RSS_SCRIPT, *command])) / 1e6


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tenfold", action="store_true", help="also validate a file of ten times the size")
    main(parser.parse_args().tenfold)
