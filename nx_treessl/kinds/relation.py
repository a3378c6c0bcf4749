"""One kind of link, between two kinds of node or within one."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from .names import NodesByKind, count_of_kind

EDGE_KIND = "edge_kind"  # the attribute that holds each edge's relation in an export


@dataclass(frozen=True, eq=False, repr=False)
class Relation:
    """One kind of link in a graph, as ``graph.relations`` lists it.

    Attributes
    ----------
    name : str
        That of its table or its kind of edge, or else of the kinds that it joins.
    source, target : str or None
        The kinds of node at its ends, or None if the nodes have no kinds.
    matrix : SciPy CSR array
        Its weights, with a row for each node of `source` and a column for each of `target`.
        Within one kind it is symmetric unless the relation is directed.
    directed : bool
        Whether a link from one node to another differs from the link back.
    """

    name: str
    source: Hashable
    target: Hashable
    matrix: sp.csr_array
    directed: bool = False

    @property
    def is_symmetric(self) -> bool:
        return self.source == self.target and not self.directed

    @property
    def size(self) -> int:
        """The number of links, with repeats counted once."""
        if not self.is_symmetric:
            return int(self.matrix.nnz)
        return int(self.matrix.nnz + np.count_nonzero(self.matrix.diagonal())) // 2

    @property
    def weighted(self) -> bool:
        return bool((self.matrix.data != 1).any())

    def summary(self) -> dict[str, Any]:
        return {
            "source": self.source,
            "target": self.target,
            "links": self.size,
            "directed": self.directed,
            "weighted": self.weighted,
        }

    def links(self, nodes: Sequence[Hashable]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each link once: its two positions in `nodes`, and its weight."""
        entries = sp.triu(self.matrix, format="coo") if self.is_symmetric else self.matrix.tocoo()
        if not isinstance(nodes, NodesByKind):
            return entries.row, entries.col, entries.data
        source, target = (nodes.rows[kind].astype(np.int32) for kind in (self.source, self.target))
        return source[entries.row], target[entries.col], entries.data

    def fitted_to(self, nodes: Sequence[Hashable]) -> "Relation":
        """The same links in a graph that has gained nodes."""
        rows, columns = (count_of_kind(nodes, kind) for kind in (self.source, self.target))
        matrix = self.matrix
        if matrix.shape == (rows, columns):
            return self
        indptr = np.pad(matrix.indptr, (0, rows - matrix.shape[0]), "edge")
        return replace(
            self, matrix=sp.csr_array((matrix.data, matrix.indices, indptr), (rows, columns))
        )

    def reversed(self) -> "Relation":
        return replace(self, source=self.target, target=self.source, matrix=self.matrix.T.tocsr())

    def unweighted(self) -> "Relation":
        return replace(self, matrix=self.matrix.astype(bool).astype(np.float64))

    def undirected(self) -> "Relation":
        matrix = both_ways(self.matrix) if self.source == self.target else self.matrix
        return replace(self, matrix=matrix, directed=False)

    def __repr__(self) -> str:
        ends = f"{self.source} {'→' if self.directed else '–'} {self.target}, "
        return f"<Relation {self.name!r}: {ends * (self.source is not None)}{self.size:,} links>"


def split_by_kinds(
    nodes: Sequence[Hashable], matrix: sp.csr_array, directed: bool, name: str | None = None
) -> list[Relation]:
    """A relation for each pair of kinds that `matrix` joins. It is symmetric unless `directed`."""
    if not isinstance(nodes, NodesByKind):
        return [Relation(name or "links", None, None, matrix, directed)]
    found = []
    for at, source in enumerate(nodes.kinds):
        rows = matrix[nodes.rows[source]]
        for target in nodes.kinds[0 if directed else at :]:
            if (block := rows[:, nodes.rows[target]]).nnz:
                found.append(Relation(f"{source}-{target}", source, target, block, directed))
    if name is None:
        return found
    return [replace(r, name=f"{name} ({r.name})" if len(found) > 1 else name) for r in found]


def both_ways(matrix: sp.csr_array) -> sp.csr_array:
    """The symmetric matrix of edges that are each listed in one direction."""
    doubled, loops = matrix + matrix.T, matrix.diagonal()
    return sp.csr_array(doubled - sp.diags_array(loops) if loops.any() else doubled)
