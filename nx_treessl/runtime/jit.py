"""How inner loops are compiled by Numba."""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import numba

# The loops allocate nothing, so they do without Numba's reference counting (`_nrt`), which
# would otherwise make a sweep three times slower. The option is private: a test checks it,
# on the lowest Numba that we allow and on the newest.
_OPTIONS: dict[str, Any] = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}
_RELATIVE_IMPORT = re.compile(rb"^from (\.+)([\w.]+) import", re.MULTILINE)


def compiled(function: Callable[..., Any]) -> Any:
    """Compile on first use, cache on disk, and release the GIL while running.

    Parallelism comes from `threads`, because Numba's own fallback threading layer aborts the
    process when two threads enter it.
    """
    # Numba names a cache file after the function, and watches only the function's own source
    # file. With the digest in that name, a change to anything inlined is noticed too.
    name = function.__qualname__
    function.__qualname__ = f"{name}-{_sources_digest(function.__code__.co_filename)}"
    try:
        return numba.njit(cache=True, nogil=True, **_OPTIONS)(function)
    except RuntimeError:  # neither the package's folder nor the user's cache is writable
        return numba.njit(nogil=True, **_OPTIONS)(function)
    finally:
        function.__qualname__ = name


def inlined(function: Callable[..., Any]) -> Any:
    """Compile a small function that only compiled functions call, into their code."""
    options: dict[str, Any] = {**_OPTIONS, "forceinline": True, "no_cpython_wrapper": True}
    return numba.njit(**options)(function)


@cache
def _sources_digest(filename: str) -> str:
    """A hash of a module, of the compiled code that it imports, and of the bounds checks."""
    digest = hashlib.sha256(str(numba.config.BOUNDSCHECK).encode())  # type: ignore[attr-defined]
    paths = [Path(filename)]
    for path in paths:
        source = _compiled_source(path)
        digest.update(source)
        for dots, module in _RELATIVE_IMPORT.findall(source):
            imported = path.parents[len(dots) - 1] / f"{module.decode().replace('.', '/')}.py"
            if imported not in paths:
                paths.append(imported)
    return digest.hexdigest()[:10]


@cache
def _compiled_source(path: Path) -> bytes:
    """Empty for a package, and for a module that has nothing to do with Numba."""
    source = path.read_bytes() if path.is_file() else b""
    return source if re.search(rb"jit import|(import|from) numba", source) else b""
