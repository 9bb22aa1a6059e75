"""Aligned text tables."""

from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.table import Column, Table

_MAX_WIDTH = 1000  # wide enough that no cell wraps


def format_table(headers: Sequence[str], rows: Iterable[Sequence[str]], alignments: str) -> str:
    """Format `rows` under `headers`. `alignments` has `<` or `>` for each column. Cells are not parsed as markup."""
    columns = [
        Column(header, justify="right" if alignment == ">" else "left")
        for header, alignment in zip(headers, alignments, strict=True)
    ]
    table = Table(*columns, box=None, pad_edge=False, show_header=any(headers))
    for row in rows:
        table.add_row(*row)
    console = Console(width=_MAX_WIDTH, color_system=None, markup=False, emoji=False)
    with console.capture() as capture:
        console.print(table)
    return "\n".join(line.rstrip() for line in capture.get().splitlines())
