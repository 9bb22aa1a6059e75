"""Game records in the format of the KS Card Benchmark (KSCB): read, replay and write."""

from paizhuo.records.line_reader import Line, lines
from paizhuo.records.reader import Header, header, pick, read, replay
from paizhuo.records.record import Decision, Problem, Record, Round
from paizhuo.records.statistics import stats
from paizhuo.records.writer import to_record, write

__all__ = [
    "Decision",
    "Header",
    "Line",
    "Problem",
    "Record",
    "Round",
    "header",
    "lines",
    "pick",
    "read",
    "replay",
    "stats",
    "to_record",
    "write",
]
