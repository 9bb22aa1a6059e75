"""Timing and reporting for the benchmarks."""

import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from benchmarks.report import format_row

ROOT = Path(__file__).resolve().parent.parent
RESULT_ROWS: list[Sequence[str]] = []


def measure_min_seconds(workload: Callable[[], object], repeat_count: int = 3) -> float:
    """Return the minimum wall time of `repeat_count` calls of `workload`, which has the least scheduling noise."""
    durations = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        workload()
        durations.append(time.perf_counter() - start_time)
    return min(durations)


def measure_max_rate(workload: Callable[[], int], repeat_count: int = 3) -> float:
    """Return the maximum items per second over `repeat_count` calls of `workload`, which returns its item count."""
    rates = []
    for _ in range(repeat_count):
        start_time = time.perf_counter()
        item_count = workload()
        rates.append(item_count / (time.perf_counter() - start_time))
    return max(rates)


def measure_command_seconds(command: Sequence[str | Path], repeat_count: int = 3, **options: Any) -> float:
    """Return the minimum wall time of the process `command`. A nonzero exit status raises CalledProcessError."""
    options = {"cwd": ROOT, "check": True, "stdout": subprocess.DEVNULL, **options}
    return measure_min_seconds(lambda: subprocess.run(command, **options), repeat_count)


def print_result_row(label: str, value: float, unit: str, peer_name: str = "", peer_value: float = 0.0) -> None:
    """Print a Markdown table row. A `unit` that ends in `/s` is a rate; any other is a cost, where lower is better."""
    cells = [label, f"{_format_number(value)} {unit}".strip()]
    if peer_name:
        speedup = value / peer_value if unit.endswith("/s") else peer_value / value
        cells += [f"{peer_name}: {_format_number(peer_value)}", f"{_format_number(speedup)}x"]
    print_cells(*cells)


def print_cells(*cells: str) -> None:
    """Print a Markdown table row, and append it to `RESULT_ROWS`."""
    RESULT_ROWS.append(cells)
    print(format_row(cells), flush=True)


def _format_number(value: float) -> str:
    return f"{float(f'{value:.3g}'):,.10g}"
