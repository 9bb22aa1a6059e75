"""Plotting of a run's learning curve."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path

from matplotlib.figure import Figure

from paizhuo.core.files import open_output

_PANELS = {
    "win_rate": "Win rate against the run's first net",
    "entropy": "Entropy of the policy, nats",
    "critic_error": "Squared error of the critic",
}


def plot_curve(points: Sequence[Mapping[str, float]], title: str, path: Path) -> None:
    """Plot the run's points to a PNG file."""
    figure = Figure(figsize=(11, 3.4), layout="constrained")
    figure.suptitle(title)
    for axes, (key, label) in zip(figure.subplots(1, len(_PANELS)), _PANELS.items()):
        axes.plot([point["decisions"] / 1e6 for point in points], [point[key] for point in points], marker="o")
        axes.set(title=label, xlabel="Million decisions")
        axes.grid(alpha=0.3)
    with open_output(path, overwrite=True) as file:
        figure.savefig(file, format="png", dpi=110)
