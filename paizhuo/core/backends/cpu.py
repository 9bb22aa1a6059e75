"""The CPU backend: compiles kernels with Numba, and caches the machine code in the user's cache directory."""

from __future__ import annotations

import hashlib
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path
from types import MethodDescriptorType
from typing import Any

import numba
import numpy as np
import platformdirs
from numba.core import event
from numba.cpython.unsafe.numbers import leading_zeros, trailing_zeros
from numba.extending import intrinsic, overload, register_jitable, typeof_impl

from paizhuo.core import bits
from paizhuo.core.backends import Operation
from paizhuo.core.backends.callee_compiler import CalleeCompiler
from paizhuo.core.kernel import OUTLINED_KERNELS, REGISTERED_KERNELS

CompiledKernel = Callable[..., Any]

# Kernels allocate nothing and never divide by zero, so they need no reference counts or checks.
# A call would pass each array as seven arguments, so they are inlined.
_JIT_OPTIONS = {"_nrt": False, "error_model": "numpy", "forceinline": True}

_MIN_SHARED_SECONDS = 2e-4  # a shorter operation is over before another thread has woken
_CORE_DIRECTORY = Path(bits.__file__).parent

_lock = threading.Lock()
_registered: set[Callable[..., Any]] = set()
_entry_points: dict[Callable[..., Any], CompiledKernel] = {}


def compile_kernel(entry_point: Callable[..., Any], variant: str = "") -> CompiledKernel:
    """Return the compiled form of `entry_point`, which takes NumPy arrays as buffers and releases the GIL.

    A closure over one game's kernels passes the game's name as `variant`, which gives it separate cache files.
    Compilation, or loading from the cache, happens at the first call.
    """
    with _lock:
        if entry_point not in _entry_points:
            for function in set(REGISTERED_KERNELS) - _registered:
                options = {**_JIT_OPTIONS, "forceinline": function not in OUTLINED_KERNELS}
                register_jitable(pipeline_class=CalleeCompiler, **options)(function)
                _registered.add(function)
            if variant:
                entry_point.__qualname__ = f"{entry_point.__name__}_{variant}"
            _entry_points[entry_point] = _create_dispatcher(entry_point)
        return _entry_points[entry_point]


class _WorkerBuffers(threading.local):
    def __init__(self, move_buffer_size: int, scratch_size: int) -> None:
        self.move_buffer, self.scratch = np.zeros(move_buffer_size, np.int64), np.zeros(scratch_size, np.int64)


class CpuBackend:
    """Runs operations on NumPy arrays, with a contiguous range of rows for each thread."""

    device = "cpu"
    xp: Any = np

    def __init__(self, move_buffer_size: int, scratch_size: int, thread_count: int = 1) -> None:
        self._pool = ThreadPoolExecutor(thread_count - 1) if thread_count > 1 else None  # the caller works too
        self._seconds_per_row: dict[Operation, float] = {}
        self._thread_count = thread_count
        self._buffers = _WorkerBuffers(move_buffer_size, scratch_size)

    def run_operation(self, operation: Operation, row_count: int, *arguments: Any) -> None:
        loop = _compile_loop(operation)

        is_shared = (
            self._pool is not None and self._seconds_per_row.get(operation, 1.0) * row_count > _MIN_SHARED_SECONDS
        )
        part_count = self._thread_count if is_shared else 1

        def run_part(index: int) -> None:
            start, stop = (row_count * part // part_count for part in (index, index + 1))
            loop(start, stop, self._buffers.move_buffer, self._buffers.scratch, *arguments)

        futures = [self._pool.submit(run_part, index) for index in range(1, part_count)] if self._pool else []
        start_time = time.perf_counter()
        run_part(0)
        self._seconds_per_row[operation] = (time.perf_counter() - start_time) * part_count / max(1, row_count)
        for future in futures:
            future.result()


@cache
def _compile_loop(operation: Operation) -> CompiledKernel:
    def run_rows(start: int, stop: int, *arguments: Any) -> None:
        for index in range(start, stop):
            operation(index, *arguments)

    return compile_kernel(run_rows, operation.__qualname__)


@cache
def get_cache_directory() -> Path:
    """Return the directory for artifacts built from the kernels, named after a hash of their sources.

    Numba checks only the file that defines an entry point, and would miss a change in a callee.
    """
    digest = hashlib.sha256()
    for path in sorted(_CORE_DIRECTORY.parent.rglob("*.py")):
        source = path.read_bytes()
        if b"@kernel" in source or path.is_relative_to(_CORE_DIRECTORY):
            digest.update(source)
    directory = _get_user_cache_root() / digest.hexdigest()[:16]
    try:
        directory.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=directory).close()
    except OSError:
        return Path(_create_temporary_cache().name)
    return directory


def _get_user_cache_root() -> Path:
    return platformdirs.user_cache_path("paizhuo")


@cache
def _create_temporary_cache() -> tempfile.TemporaryDirectory[str]:
    """Create a substitute for a read-only cache directory, which is removed at exit."""
    return tempfile.TemporaryDirectory(prefix="paizhuo-")


def _create_dispatcher(entry_point: Callable[..., Any]) -> CompiledKernel:
    config: Any = numba.config
    previous_directory, config.CACHE_DIR = config.CACHE_DIR, str(get_cache_directory())
    try:
        jit: Callable[..., CompiledKernel] = numba.njit(nogil=True, cache=True, **_JIT_OPTIONS)
        return jit(entry_point)
    finally:
        config.CACHE_DIR = previous_directory


class _CompilationListener(event.Listener):  # type: ignore[misc]
    """Prints one notice when compilation starts. Numba sends no event when it loads from the cache."""

    has_notified = False

    def on_start(self, start_event: Any) -> None:
        if not self.has_notified and start_event.data["dispatcher"].py_func in _entry_points:
            self.has_notified = True
            is_persistent = get_cache_directory().is_relative_to(_get_user_cache_root())
            detail = (
                "later runs load the result from the cache"
                if is_persistent
                else f"every run will, as {_get_user_cache_root()} is read-only"
            )
            print(f"paizhuo: compiling; {detail}", file=sys.stderr)

    def on_end(self, end_event: Any) -> None:
        """Print nothing: `Listener` requires this method."""


event.register("numba:compile", _CompilationListener())


@intrinsic  # type: ignore[untyped-decorator]
def _count_set_bits(context: Any, mask: Any) -> Any:
    return mask(mask), lambda context, builder, signature, values: builder.ctpop(values[0])


overload(bits.lowest_bit_index, strict=False)(lambda mask: lambda mask: trailing_zeros(numba.int64(mask)))

# These two are methods of `int`, which `overload` cannot take.
_jit: Callable[..., CompiledKernel] = numba.njit(**_JIT_OPTIONS)
_METHOD_IMPLEMENTATIONS = {
    bits.bit_count: _jit(lambda mask: _count_set_bits(numba.int64(mask))),
    bits.bit_length: _jit(lambda mask: 64 - leading_zeros(numba.int64(mask))),
}


@typeof_impl.register(MethodDescriptorType)  # type: ignore[untyped-decorator]
def _infer_method_type(method: Any, context: Any) -> Any:
    return numba.typeof(_METHOD_IMPLEMENTATIONS[method]) if method in _METHOD_IMPLEMENTATIONS else None
