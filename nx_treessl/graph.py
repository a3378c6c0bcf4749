"""The prepared graph: an immutable snapshot that every algorithm reads."""

import difflib
import heapq
import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import networkx as nx
import numpy as np

from .linalg.csr import Csr
from .linalg.system import LocalSystem, System
from .runtime.errors import InputError
from .trees.sampling import Sampler, make_sampler

T = TypeVar("T")


class Nodes(NamedTuple):
    """What is known of the nodes, in order."""

    names: Sequence[Hashable]
    attributes: Mapping[Hashable, Sequence[Any]] = {}  # a column each, None where missing
    display: Sequence[str | None] | None = None


class PreparedGraph:
    """A graph converted once, for many calls. Make one with `prepare` or `read_graph`.

    Attributes
    ----------
    nodes : sequence
        The node names, in order.
    attributes : mapping
        Attribute name → its value at each node, None where missing.
    display_names : sequence or None
        What a file gave each node as its label, to show beside its id.
    """

    def __init__(
        self, nodes: Nodes, adjacency: Csr | None, arcs: Csr | None, report: Mapping[str, Any]
    ) -> None:
        self._nodes, self._adjacency, self._arcs, self._report = nodes, adjacency, arcs, report
        self._files: tuple[Path, ...] = ()  # where it was read, which no export may overwrite
        self._cache: dict[Hashable, Any] = {}

    @property
    def nodes(self) -> Sequence[Hashable]:
        return self._nodes.names

    @property
    def attributes(self) -> Mapping[Hashable, Sequence[Any]]:
        return self._nodes.attributes

    @property
    def display_names(self) -> Sequence[str | None] | None:
        return self._nodes.display

    @property
    def directed(self) -> bool:
        """Whether the edges have a direction."""
        return bool(self._report["directed"])

    def __len__(self) -> int:
        return len(self.nodes)

    def __iter__(self) -> Any:
        return iter(self.nodes)

    def __contains__(self, node: object) -> bool:
        return self.find(node) is not None

    def __repr__(self) -> str:
        kind = "directed" if self.directed else "undirected"
        return (
            f"<PreparedGraph: {len(self):,} nodes, {self._report['edge_records']:,} edges, {kind}>"
        )

    def summary(self) -> dict[str, Any]:
        """The import report.

        Returns
        -------
        dict
            ``nodes``; ``edge_records``, as the source lists them; ``pairs`` of different
            nodes that are joined; ``directed`` and the reason for it, ``direction``;
            ``weighted``; ``repeats_merged``; ``self_loops``; ``components``; ``isolated``.
            A file adds its ``format`` and, where they apply, ``encoding`` and ``columns``.
        """
        entries, loops = self._count_entries()
        sizes = np.bincount(self.component)
        return {
            "nodes": len(self),
            **{key: value for key, value in self._report.items() if key != "weight"},
            "pairs": (entries - loops) // 2,
            "self_loops": loops,
            "components": len(sizes),
            "isolated": int(np.count_nonzero(sizes == 1)),
        }

    def to_networkx(self) -> nx.Graph:
        """A new `Graph` or `DiGraph` with the node attributes and a ``weight`` on each edge."""
        G = nx.DiGraph() if self.directed else nx.Graph()
        columns = list(self.attributes.items())
        G.add_nodes_from(
            (node, {name: values[i] for name, values in columns if values[i] is not None})
            for i, node in enumerate(self.nodes)
        )
        source, target, weights = self.edge_arrays()
        G.add_weighted_edges_from(
            zip(self.names(source), self.names(target), weights.tolist(), strict=True)
        )
        return G

    def to_scipy(self) -> Any:
        """The symmetric weight matrix W as a read-only SciPy CSR array."""
        return self.adjacency.to_scipy()

    def edge_arrays(self) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each arc, or each undirected edge once: two positions in `nodes`, and the weight."""
        matrix = self.adjacency if self.arcs is None else self.arcs
        source = matrix.rows()
        keep = slice(None) if self.directed else source <= matrix.indices
        return source[keep], matrix.indices[keep], matrix.values(keep)

    def neighbors(self, node: Hashable) -> dict[Hashable, float]:
        """The nodes joined to `node` in either direction, with their weights in W."""
        entries = self.adjacency.row(self.position(node))
        names = self.names(self.adjacency.indices[entries])
        return dict(zip(names, self.adjacency.values(entries).tolist(), strict=True))

    def position(self, node: Hashable) -> int:
        """Where `node` is in `nodes`. Raises `nx.NodeNotFound` with the nearest names."""
        position = self.find(node)
        if position is None:
            raise nx.NodeNotFound(f"node {node!r} is not in the graph{self._suggestions(node)}")
        return position

    def positions(self, nodes: Iterable[Any]) -> np.ndarray:
        """`position` of each."""
        nodes = list(nodes)
        with suppress(KeyError, TypeError, OverflowError):  # in bulk; else find the culprit
            if not isinstance(self.nodes, range):
                return np.fromiter(map(self._index.__getitem__, nodes), np.int64)
            found = np.fromiter(map(operator.index, nodes), np.int64)
            if ((found >= 0) & (found < len(self))).all():
                return found
        return np.fromiter(map(self.position, nodes), np.int64)

    def names(self, positions: np.ndarray) -> list[Hashable]:
        """The nodes at these positions."""
        return list(map(self.nodes.__getitem__, positions.tolist()))

    # The rest serves the algorithms, and is not part of the public interface.

    @property
    def adjacency(self) -> Csr:
        if self._adjacency is None:
            raise InputError(
                "this cannot run on a cluster: only generalized_ssl and tree_ensemble_predict "
                'with tree="mst" can'
            )
        return self._adjacency

    @property
    def arcs(self) -> Csr | None:
        return self._arcs

    @cached_property
    def local_system(self) -> LocalSystem:
        return LocalSystem(self.adjacency, usable_degrees(self, self.adjacency.row_sums()))

    @property
    def system(self) -> System:
        return self.local_system

    @property
    def component(self) -> np.ndarray:
        return self.local_system.traversal.component

    def sampler(self, kind: str) -> Sampler:
        return self.cached(
            ("trees", kind), lambda: make_sampler(kind, self.adjacency, self.local_system.traversal)
        )

    def cached(self, key: Hashable, compute: Callable[[], T]) -> T:
        if key not in self._cache:
            self._cache[key] = compute()
        return self._cache[key]

    def check_unchanged(self) -> None:
        """Raise if later work would no longer see the graph that the call was given."""

    def find(self, node: Any) -> int | None:
        try:
            if isinstance(self.nodes, range):
                return int(node) if int(node) == node and int(node) in self.nodes else None
            return self._index.get(node)
        except (TypeError, ValueError, OverflowError):
            return None

    @cached_property
    def _index(self) -> dict[Hashable, int]:
        return dict(zip(self.nodes, range(len(self)), strict=True))

    def _count_entries(self) -> tuple[int, int]:
        return len(self.adjacency.indices), self.adjacency.count_loops()

    def _suggestions(self, node: Any) -> str:
        if isinstance(self.nodes, range):
            return f"; its nodes are the integers 0 to {len(self) - 1}"
        typed = str(node).casefold()
        shown = self.display_names or ()
        known = {str(name).casefold(): name for name in self.nodes}
        known |= {
            text.casefold(): name for text, name in zip(shown, self.nodes, strict=False) if text
        }
        # difflib takes seconds on a million names, so give it the likeliest only.
        pairs = {typed[at : at + 2] for at in range(min(len(typed), 12))}
        likeliest = heapq.nlargest(
            2000, known, key=lambda text: (text == typed, sum(map(text.__contains__, pairs)))
        )
        nearest = [repr(known[text]) for text in difflib.get_close_matches(typed, likeliest)]
        return f"; did you mean {' or '.join(nearest)}?" if nearest else ""


def usable_degrees(graph: PreparedGraph, sums: np.ndarray) -> np.ndarray:
    """The weighted degrees, with 1 at lone nodes so that D − αW stays invertible."""
    sums[sums == 0] = 1
    if len(sums) and not 1e-150 <= sums.min() <= sums.max() <= 1e150:
        worst = np.abs(np.log(sums)).argmax()
        raise InputError(
            f"the weights at node {graph.nodes[worst]!r} add up to {sums[worst]:g}, outside "
            "1e-150 to 1e150; rescale them"
        )
    return sums
