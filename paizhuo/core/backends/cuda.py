"""The CUDA backend: compiles the `@kernel` functions with numba-cuda, and runs them on PyTorch tensors."""

from __future__ import annotations

# ruff: noqa: E402
import builtins
from collections.abc import Callable
from functools import cache
from types import CellType, FunctionType, MethodDescriptorType, ModuleType
from typing import Any

import numpy as np
import torch

# numba-cuda 0.30 registers an overload of `row_stack`, an alias that NumPy 2.5 removed.
vars(np).setdefault("row_stack", np.vstack)

import numba_cuda  # noqa: F401  # without this package, `numba.cuda` is Numba's own deprecated target
from numba import cuda, int64

from paizhuo.core import bits
from paizhuo.core.backends import Operation
from paizhuo.core.kernel import REGISTERED_KERNELS

cuda.config.CUDA_LOW_OCCUPANCY_WARNINGS = False  # a small batch is the caller's choice

_BLOCK_SIZE = 64
_WORKERS_PER_MULTIPROCESSOR = 512
_MAX_BUFFER_SHARE = 1 / 8  # of the device's memory

_INTRINSICS: dict[Any, Callable[[int], int]] = {
    bits.bit_count: lambda mask: int64(cuda.popc(int64(mask))),
    bits.bit_length: lambda mask: 64 - int64(cuda.clz(int64(mask))),
    bits.lowest_bit_index: lambda mask: int64(cuda.ffs(int64(mask))) - 1,
}


class CudaBackend:
    """Runs operations in a grid-stride loop, on the default stream of the current device."""

    device = "cuda"
    xp: Any = torch

    def __init__(self, move_buffer_size: int, scratch_size: int, max_worker_count: int) -> None:
        """`max_worker_count` bounds the number of GPU threads, and so the memory of their buffers."""
        properties = torch.cuda.get_device_properties()
        self._block_count = min(
            -(-max_worker_count // _BLOCK_SIZE),
            properties.multi_processor_count * _WORKERS_PER_MULTIPROCESSOR // _BLOCK_SIZE,
            int(properties.total_memory * _MAX_BUFFER_SHARE) // (8 * (move_buffer_size + scratch_size) * _BLOCK_SIZE),
        )
        # A worker's buffer is a column, so that a warp's accesses to one slot coalesce.
        self._buffers = [
            _wrap_argument(torch.zeros(size, self._block_count * _BLOCK_SIZE, dtype=torch.int64, device=self.device))
            for size in (move_buffer_size, scratch_size)
        ]

    def run_operation(self, operation: Operation, row_count: int, *arguments: Any) -> None:
        if row_count:
            launch = compile_grid_loop(operation)[self._block_count, _BLOCK_SIZE]
            launch(row_count, *self._buffers, tuple(map(_wrap_argument, arguments)))


@cache
def compile_grid_loop(operation: Operation) -> Any:
    """Return the CUDA kernel `(row_count, move_buffers, scratch_buffers, arguments)` that loops over `operation`."""
    device_operation = _create_device_function(operation)

    def run_rows(row_count: int, move_buffers: Any, scratch_buffers: Any, arguments: tuple[Any, ...]) -> None:
        worker = cuda.grid(1)
        for index in range(worker, row_count, cuda.gridsize(1)):
            device_operation(index, move_buffers[:, worker], scratch_buffers[:, worker], *arguments)

    return cuda.jit(run_rows)


def _wrap_argument(value: Any) -> Any:
    """Return a tensor as a Numba device array that shares its memory, and any other value unchanged."""
    return cuda.as_cuda_array(value, sync=False) if isinstance(value, torch.Tensor) else value


@cache
def _create_device_function(function: Any) -> Any:
    """Return a device function with the code of `function`, whose globals and closure refer to device functions."""
    if function in _INTRINSICS:
        return cuda.jit(device=True)(_INTRINSICS[function])
    names = function.__code__.co_names

    def translate_namespace(namespace: dict[str, Any]) -> dict[str, Any]:
        return {name: translate_value(namespace[name]) for name in names if name in namespace}

    def translate_value(value: Any) -> Any:
        if isinstance(value, ModuleType):
            module = ModuleType(value.__name__)
            vars(module).update(translate_namespace(vars(value)))
            return module
        is_function = isinstance(value, FunctionType | MethodDescriptorType)
        is_kernel = is_function and value is not function and (value in _INTRINSICS or value in REGISTERED_KERNELS)
        return _create_device_function(value) if is_kernel else value

    namespace = {"__name__": function.__module__, "__builtins__": builtins} | translate_namespace(function.__globals__)
    closure = tuple(CellType(translate_value(cell.cell_contents)) for cell in function.__closure__ or ())
    return cuda.jit(device=True)(FunctionType(function.__code__, namespace, closure=closure))
