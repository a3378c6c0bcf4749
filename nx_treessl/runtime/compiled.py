"""How kernels are compiled."""

from collections.abc import Callable
from typing import Any

import numba

# Kernels allocate nothing, so they do without Numba's reference counting (`_nrt`), which
# would otherwise make a sweep three times slower.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, cache on disk, and release the GIL while running.

    Kernels get their parallelism from `threads`, because Numba's own fallback threading
    layer aborts the process when two threads enter it.
    """
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return numba.njit(nogil=True, **_OPTIONS)(function)


def helper(function: Callable[..., Any]) -> Any:
    """Compile a small function that only kernels call, into their code."""
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)
