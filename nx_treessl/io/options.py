"""What a caller may say about how to read a file."""

from collections.abc import Hashable
from typing import NamedTuple

from ..columns.cells import Missing
from ..columns.edges import EdgeOptions


class Options(NamedTuple):
    """See `read_graph` and `read_labels`."""

    format: str | None = None
    source: Hashable = None
    target: Hashable = None
    weight: Hashable = "weight"
    bipartite: bool | None = None
    node_column: Hashable = None
    class_column: Hashable = None
    match_by: str | None = None
    header: bool | None = None
    delimiter: str | None = None
    decimal: str | None = None
    sheet: str | None = None
    ignore_case: bool | None = None
    missing: Missing = None

    @property
    def of_edges(self) -> EdgeOptions:
        surely_edges = self.format == "edges"
        return EdgeOptions(self.source, self.target, self.weight, self.bipartite, surely_edges)
