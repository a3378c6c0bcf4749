"""Limits on files, far above real use, that keep a small file from taking all memory."""

from ..runtime.errors import TooLargeError
from ..runtime.memory import require_memory

UNPACKED_ALLOWANCE = 2**28  # any file may unpack to this many bytes
UNPACKED_RATIO = 200  # and a larger one to this many times its own size
NESTING = 200
DECLARED_NODES = 50_000_000
SHEET_CELLS = 50_000_000


def check_unpacked(unpacked: int, packed: int) -> None:
    if unpacked > max(UNPACKED_ALLOWANCE, UNPACKED_RATIO * packed):
        raise TooLargeError(
            f"it unpacks to more than the limit of {UNPACKED_ALLOWANCE // 2**20} MiB or "
            f"{UNPACKED_RATIO} times its size; if it is a real graph, save it uncompressed"
        )


def too_deep() -> TooLargeError:
    return TooLargeError(f"it is nested more deeply than the limit of {NESTING} levels")


def numbered_nodes(count: int, first: int) -> tuple[str, ...]:
    """The names of nodes that a file only counts."""
    if count > DECLARED_NODES:
        raise TooLargeError(f"it declares {count:,} nodes; the limit is {DECLARED_NODES:,}")
    require_memory(120 * count, f"naming {count:,} nodes", "load it with SciPy and call prepare")
    return tuple(map(str, range(first, first + count)))
