"""The input files of the `records` verbs, with progress display and problem reporting."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import Any

from paizhuo import records
from paizhuo.cli.options import escape_unprintable
from paizhuo.cli.progress import show_progress
from paizhuo.records import Problem, Record

MAX_PROBLEMS = 100_000  # listed in a JSON result, which is held in memory until the end
_PROGRESS_THRESHOLD_BYTES = 1 << 20  # bytes on disk


class RecordInputs:
    """The records of several files, counted as they pass.

    Problems are kept for the JSON result, or else printed at once through `report_problem`.
    """

    def __init__(
        self, files: Sequence[str], is_json: bool, report_problem: Callable[[str], None] | None = None
    ) -> None:
        self._sizes = [(file, os.path.getsize(file)) for file in files]
        self._report_problem = None if is_json else report_problem or _print_skip_warning
        self._problems: list[Problem] = []
        self._has_empty_file = False
        self.records = self.invalid = self.decisions = 0

    @contextmanager
    def open_valid_records(self, is_slow: bool = False, shows_progress: bool = True) -> Iterator[Iterator[Record]]:
        """Yield an iterator of the records without a problem. Progress is shown for large files, or if `is_slow`."""
        total = sum(size for _, size in self._sizes)
        progress_context = (
            show_progress(total >> 10, "KiB")
            if shows_progress and (is_slow or total > _PROGRESS_THRESHOLD_BYTES)
            else nullcontext(_ignore_progress)
        )
        with progress_context as show:
            yield self._read_valid_records(show)

    def build_summary(self) -> dict[str, Any]:
        return {
            "records": self.records,
            "valid": self.records - self.invalid,
            "invalid": self.invalid,
            "decisions": self.decisions,
            "problems": [
                {
                    "file": problem.file,
                    "line": problem.line,
                    "sample_id": problem.sample_id,
                    "event": problem.event,
                    "message": problem.message,
                    "round": problem.round,
                }
                for problem in self._problems
            ],
        }

    def get_exit_status(self) -> int:
        return 1 if self.invalid or self._has_empty_file else 0

    def _read_valid_records(self, show: Callable[[int, str], None]) -> Iterator[Record]:
        completed_bytes = reported_position = 0

        def report_position(position: int) -> None:
            nonlocal reported_position
            if completed_bytes + position != reported_position:
                reported_position = completed_bytes + position
                show(reported_position >> 10, f", {self.records:,} records")

        for file, size in self._sizes:
            previous_count = self.records
            for record in records.read(file, report_position):
                self.records += 1
                if record.problem is None:
                    self.decisions += sum([deal.decisions for deal in record.rounds])
                    yield record
                    continue
                self.invalid += 1
                if self._report_problem is not None:
                    self._report_problem(escape_unprintable(record.problem))
                elif self.invalid <= MAX_PROBLEMS:
                    self._problems.append(record.problem)
            if self.records == previous_count:
                self._has_empty_file = True
                print(f"paizhuo: {escape_unprintable(file)} is empty: it contains no records", file=sys.stderr)
            completed_bytes += size


def _print_skip_warning(problem: str) -> None:
    print(f"paizhuo: skipped {problem}", file=sys.stderr)


def _ignore_progress(done: int, note: str) -> None:
    """Show no progress, for a small file."""
