"""The export of records as a table: Parquet, CSV or JSON Lines."""

import csv
import io
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import chain
from typing import Any

import msgspec
import pyarrow as pa
import pyarrow.parquet as pq

from paizhuo import games
from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import open_output
from paizhuo.records.columns import FEATURE_SCHEMA, SCHEMA, build_table
from paizhuo.records.formats import select_table_format
from paizhuo.records.line_reader import Path
from paizhuo.records.record import Record
from paizhuo.records.split import DEFAULT_TEST_SHARE, split_records
from paizhuo.records.traces import batch_rounds
from paizhuo.records.writer import open_compressed_output

_BATCH_ROW_COUNT = 1 << 15  # a full batch justifies the compiler's start-up time
_FEATURE_BATCH_DIVISOR = 4  # a row with features is several kilobytes
_TEXT_CHUNK_ROW_COUNT = 512
_FORMAT_VERSION = "2"  # it appends columns to those of version 1
# What a spreadsheet would evaluate, or read as a number, a date or a truth value that it displays differently.
_UNSAFE_CELL = re.compile(
    r"(?is)\s*[=+\-@'].*|[\t\r].*|true|false|(?![1-9]\d{0,10}$)[\d\s.,:/%$()+-]*\d[\d\s.,:/%$()e+-]*"
)
_LOGGER = logging.getLogger(__name__)


def export(
    records: Iterable[Record],
    path: Path,
    *,
    test_share: float = DEFAULT_TEST_SHARE,
    seed: int = 0,
    split: str | None = None,
    columns: Sequence[str] | None = None,
    features: bool = False,
    overwrite: bool = True,
    warn: Callable[[str], object] = _LOGGER.warning,
) -> dict[str, int]:
    """Write the decisions of the records that have no problem, and return how many rows each split has.

    The extension of `path` selects the format, and `split_records` explains the split.
    """
    names = list(dict.fromkeys([*(columns or SCHEMA.names), *(FEATURE_SCHEMA.names if features else ())]))
    if unknown_names := [name for name in names if name not in SCHEMA.names + FEATURE_SCHEMA.names]:
        raise PaizhuoError(f"there is no column {unknown_names[0]!r}; choose from {', '.join(SCHEMA.names)}")
    write_tables = {"parquet": _write_parquet, "csv": _write_csv, "jsonl": _write_json_lines}[select_table_format(path)]
    split_rounds = split_records(records, test_share, seed, split, warn)
    row_counts: Counter[str] = Counter(train=0, test=0)

    def generate_tables() -> Iterator[Any]:
        has_features = not set(names).isdisjoint(FEATURE_SCHEMA.names)
        batch_size = _BATCH_ROW_COUNT // (_FEATURE_BATCH_DIVISOR if has_features else 1)
        for replayer, batch in batch_rounds(split_rounds, lambda item: item.deal, batch_size):
            for item in batch:
                row_counts[item.split] += item.deal.decisions
            yield build_table(replayer, batch, names)
        if not row_counts.total():
            raise PaizhuoError("there is no valid record to export", "no_such_record")

    write_tables(generate_tables(), path, overwrite)
    return dict(row_counts)


def _write_parquet(tables: Iterator[Any], path: Path, overwrite: bool) -> None:
    """Each table is compressed in a thread while the next is built."""
    with open_output(path, overwrite=overwrite) as file:
        first_table = next(tables)
        # Without the Arrow schema, readers see plain strings and not dictionaries.
        options = {"compression": "zstd", "store_schema": False, "write_batch_size": 1 << 16}
        with pq.ParquetWriter(file, first_table.schema, **options) as writer, ThreadPoolExecutor(1) as executor:
            version = {"paizhuo_version": _FORMAT_VERSION, "paizhuo_features": str(games.LATEST_FEATURES)}
            writer.add_key_value_metadata(version)
            pending_write = executor.submit(writer.write_table, first_table)
            for table in tables:
                pending_write.result()
                pending_write = executor.submit(writer.write_table, table)
            pending_write.result()


def _generate_rows(tables: Iterable[Any]) -> Iterator[dict[str, Any]]:
    types = {field.name: field.type for field in (*SCHEMA, *FEATURE_SCHEMA)}
    for table in tables:
        for batch in table.cast(pa.schema({name: types[name] for name in table.column_names})).to_batches(
            _TEXT_CHUNK_ROW_COUNT
        ):
            yield from batch.to_pylist()


def _write_json_lines(tables: Iterator[Any], path: Path, overwrite: bool) -> None:
    with open_compressed_output(path, overwrite=overwrite) as stream:
        stream.writelines(msgspec.json.encode(row) + b"\n" for row in _generate_rows(tables))


def _write_csv(tables: Iterator[Any], path: Path, overwrite: bool) -> None:
    """The byte-order mark tells a spreadsheet that the file is UTF-8."""
    with open_compressed_output(path, overwrite=overwrite) as stream:
        text_stream = io.TextIOWrapper(stream, "utf-8-sig", newline="", write_through=True)
        rows = _generate_rows(tables)
        first_row, writer = next(rows), csv.writer(text_stream)
        writer.writerow(first_row)
        writer.writerows(map(_format_cell, row.values()) for row in chain([first_row], rows))
        text_stream.detach()


def _format_cell(value: object) -> object:
    if isinstance(value, list):
        return msgspec.json.encode(value).decode()
    return f"'{value}" if isinstance(value, str) and _UNSAFE_CELL.fullmatch(value) else value
