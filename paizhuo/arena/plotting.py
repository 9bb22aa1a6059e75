"""The plot of a league's ratings."""

import os
from typing import Any

from matplotlib.figure import Figure

from paizhuo.core.errors import PaizhuoError
from paizhuo.core.files import open_output

_FORMATS = ("png", "svg", "pdf")
_MAX_LABEL_LENGTH = 48


def select_plot_format(path: str | os.PathLike[str]) -> str:
    extension = os.path.splitext(path)[1].lower().lstrip(".")
    if extension not in _FORMATS:
        raise PaizhuoError(f"cannot write {os.fspath(path)}: a plot is .png, .svg or .pdf", "bad_output")
    return extension


def plot_ratings(report: dict[str, Any], path: str | os.PathLike[str], *, overwrite: bool = True) -> None:
    """Plot each rating in the result of `league`, with its interval."""
    ratings = report["ratings"][::-1]
    figure = Figure(figsize=(7, 1.2 + 0.4 * len(ratings)), layout="constrained")
    axes, rows = figure.subplots(), range(len(ratings))
    axes.hlines(rows, *zip(*(rating["elo_ci"] for rating in ratings)))
    axes.plot([rating["elo"] for rating in ratings], rows, "o")
    axes.set_yticks(rows, [rating["player"][-_MAX_LABEL_LENGTH:] for rating in ratings], parse_math=False)
    axes.set(title=f"{report['game']}, {report['deals']:,} deals a pairing", xlabel="Elo, with 95% intervals")
    axes.set_ylim(-0.6, len(ratings) - 0.4)
    axes.grid(axis="x", alpha=0.3)
    with open_output(path, overwrite=overwrite) as file:
        figure.savefig(file, format=select_plot_format(path), dpi=130)
