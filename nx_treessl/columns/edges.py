"""What the columns of an edge table mean."""

from collections.abc import Hashable
from typing import Any, NamedTuple

from .ends import choose_ends
from .kinds import choose_kinds
from .pair import Pair
from .sample import Column, Sample
from .weight import choose_weight


class EdgeOptions(NamedTuple):
    """What the user has said. See `read_graph`."""

    source: Hashable = None
    target: Hashable = None
    weight: Hashable = "weight"
    bipartite: bool | None = None
    surely_edges: bool = False


class EdgeColumns(NamedTuple):
    ends: Pair
    weight: Column | None
    kinds: tuple[str, str] | None  # of node, if the ends hold two

    @property
    def used(self) -> list[int]:
        """The positions of the source, the target and any weight."""
        return [column.at for column in (*self.ends.both, self.weight) if column]

    @property
    def not_attributes(self) -> list[int]:
        """The columns that an export has another place for, and any row numbers of pandas or R."""
        table, weight = self.ends.table, self.weight
        is_plain = weight and (weight.words == ("weight",) or not table.has_header)
        return self.used[: 3 if is_plain else 2] + [0] * table.columns[0].is_unnamed

    def by_role(self) -> dict[str, Any]:
        """The names of the columns, for the import report."""
        source, target = self.ends.both
        return {
            "source": str(source.name),
            "target": str(target.name),
            "weight": self.weight and str(self.weight.name),
        }


def choose_edge_columns(table: Sample, options: EdgeOptions) -> EdgeColumns:
    surely_edges = options.surely_edges or options.bipartite is not None
    ends = choose_ends(table, options.source, options.target, surely_edges)
    return EdgeColumns(
        ends, choose_weight(ends, options.weight), choose_kinds(ends, options.bipartite)
    )
