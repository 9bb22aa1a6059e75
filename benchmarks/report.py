"""The Markdown tables of docs/benchmarks.md."""

import re
from collections.abc import Sequence

_COLUMN_NAMES = ("What", "paizhuo", "Peer", "Speed against the peer")


def format_row(cells: Sequence[str]) -> str:
    return "|" + "".join(f" {cell} |" if cell else " |" for cell in cells)


def format_header(column_count: int) -> str:
    return f"{format_row(_COLUMN_NAMES[:column_count])}\n{'|---' * column_count}|"


def replace_table(page: str, name: str, rows: Sequence[Sequence[str]]) -> str:
    """Return `page` with `rows` as the table under the heading `name`. Columns that no row fills are left out."""
    match = re.search(rf"^## {name}\n(?:(?![|#]).*\n)*((?:\|.*\n)+)", page, re.MULTILINE)
    if match is None:
        raise ValueError(f"the page has no table under the heading {name!r}")
    column_count = max(map(len, rows))
    lines = [format_header(column_count), *(format_row([*row, *[""] * (column_count - len(row))]) for row in rows)]
    return page[: match.start(1)] + "\n".join(lines) + "\n" + page[match.end(1) :]
