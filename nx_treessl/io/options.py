"""What a caller may say about how to read a file."""

from collections.abc import Hashable
from typing import NamedTuple


class Options(NamedTuple):
    """See `read_graph`."""

    format: str | None = None
    source: Hashable = None
    target: Hashable = None
    weight: Hashable = "weight"
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    ignore_case: bool | None = None
