"""Backends, which compile a per-row kernel and supply the loop over the rows: CPU threads or a CUDA grid."""

from __future__ import annotations

from importlib import import_module
from typing import Any, Callable, Protocol

from paizhuo.core.errors import PaizhuoError

Array = Any  # numpy.ndarray on the CPU, torch.Tensor on CUDA
Operation = Callable[..., None]
"""A kernel `(index, move_buffer, scratch, *arguments)` that writes only the outputs of row `index`."""


class Backend(Protocol):
    """Runs operations. Each worker has its own `move_buffer` and `scratch`, which start as zeros and persist."""

    device: str
    xp: Any
    """The array library, `numpy` or `torch`. Its constructors take `device=device`."""

    def run_operation(self, operation: Operation, row_count: int, *arguments: Any) -> None:
        """Call `operation` for each index below `row_count`. The arguments are arrays and ints."""


def validate_device(device: str) -> str:
    """Return `device` if it is "cpu", or "cuda" with a usable GPU."""
    if device not in ("cpu", "cuda"):
        raise PaizhuoError(f"device must be cpu or cuda, not {device!r}", "no_device")
    if device == "cuda" and not import_module("torch").cuda.is_available():
        raise PaizhuoError("PyTorch finds no CUDA device; use device cpu", "no_device")
    return device
