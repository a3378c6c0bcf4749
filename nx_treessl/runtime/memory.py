"""Refuse work that cannot fit in memory."""

from .errors import TooLargeError

_ALWAYS_FITS = 2**28


def require_memory(n_bytes: float, work: str, advice: str) -> None:
    """Raise `TooLargeError`, ending with `advice`, unless `n_bytes` more are available."""
    if n_bytes <= _ALWAYS_FITS:
        return
    import psutil

    available = psutil.virtual_memory().available
    if n_bytes > available:
        raise TooLargeError(
            f"{work} needs {n_bytes / 2**30:,.1f} GiB of memory and "
            f"{available / 2**30:,.1f} GiB is available; {advice}"
        )
