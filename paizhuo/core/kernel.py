"""The decorator for rule code that runs both as plain Python and compiled.

A kernel is a function over numbers and flat buffers. It allocates nothing, raises nothing, and calls only other
kernels. Its ints stay within 63 bits, so that Python ints and machine ints agree. Compilation freezes the constants
that a kernel reads, and the cache key covers only `core` and the modules that define kernels: define them there.
"""

from __future__ import annotations

from typing import Any, Callable, MutableSequence, TypeVar

# A list or `array.array` on the plain path, a NumPy array on the compiled one.
IntBuffer = MutableSequence[int]
FloatBuffer = MutableSequence[float]

_Function = TypeVar("_Function", bound=Callable[..., Any])

REGISTERED_KERNELS: list[Callable[..., Any]] = []
OUTLINED_KERNELS: set[Callable[..., Any]] = set()


def kernel(function: _Function) -> _Function:
    """Register `function` as callable from compiled code. Called directly, it is still ordinary Python."""
    REGISTERED_KERNELS.append(function)
    return function


def outlined_kernel(function: _Function) -> _Function:
    """Register a large kernel off the common path. The CPU backend calls it, where it inlines the others."""
    OUTLINED_KERNELS.add(function)
    return kernel(function)
