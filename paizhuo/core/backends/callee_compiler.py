"""A Numba pipeline for kernels that only other kernels call.

Numba optimizes each function together with all of its callees, which repeats that work at every level of the call tree.
Kernels are inlined into an entry point, so optimizing the entry point is enough.
"""

from __future__ import annotations

from typing import Any

from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler


class _LinkOnlyLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM IR that is linked into its callers. If Numba renames this method, compilation is only slower."""

    def _optimize_final_module(self) -> None:
        """Leave the optimization to the entry point."""


class CalleeCompiler(Compiler):  # type: ignore[misc]
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _LinkOnlyLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)
