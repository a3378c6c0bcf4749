"""Graphs whose edges stay on a Dask cluster.

The solver, the evidence, the learners and the checks are those of one machine. This package
supplies only the products with W, the inner iteration, and the spanning trees.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NoReturn

import numpy as np

from ..graph import LocalEdges, Nodes, PreparedGraph
from ..linalg.system import System
from ..links import MOST_ENTRIES, Links, Views, new_views
from ..runtime.errors import InputError
from ..solvers import new_sampler, new_system
from ..trees.sampling import Sampler
from .blocks import Blocks, Parts, distribute
from .forests import ClusterTrees
from .links import ClusterLinks, sharpened
from .system import ClusterSystem


def prepare_on_cluster(find_parts: Callable[[], Parts], directed: bool | None) -> PreparedGraph:
    """Split the parts of an edge table into blocks of rows on the current cluster."""
    from distributed import get_client

    try:
        client = get_client()
    except ValueError:
        raise InputError(
            "a Dask DataFrame needs a cluster: start a distributed.Client first"
        ) from None
    nodes, blocks, report = distribute(client, find_parts(), directed)
    return PreparedGraph(nodes, ClusterEdges(blocks), report)


@dataclass(frozen=True, eq=False)
class ClusterEdges:
    """An `EdgeStore` whose blocks of rows are on the workers."""

    blocks: Blocks
    same_pattern: "ClusterEdges | None" = None  # whose components are these edges' too

    @cached_property
    def component(self) -> np.ndarray:
        if self.same_pattern is not None:
            return self.same_pattern.component
        return ClusterTrees(self.blocks).components()

    def row_sums(self) -> np.ndarray:
        return np.concatenate(self.blocks.results(lambda block: block.weights.sum(axis=1)))

    def count_entries(self) -> tuple[int, int]:
        counts = self.blocks.results(
            lambda block: (block.weights.nnz, np.count_nonzero(block.weights.diagonal(block.start)))
        )
        entries, loops = np.sum(counts, axis=0).tolist()
        return entries, loops

    def in_memory(self) -> LocalEdges:
        raise InputError(
            "this cannot run on a cluster: only classify, with its suggestions and evaluation, "
            'generalized_ssl and tree_ensemble_predict with tree="mst" can'
        )

    def check_unchanged(self) -> None:
        pass

    def __reduce__(self) -> tuple[Any, ...]:
        return _EdgesLeftBehind, (self.component,)


@dataclass(frozen=True, eq=False)
class _EdgesLeftBehind:
    """What a pickle keeps of `ClusterEdges`: enough to read a result, and to apply it."""

    component: np.ndarray

    def in_memory(self) -> NoReturn:
        raise InputError(
            "this graph's edges stayed on their cluster when it was pickled; prepare it again, "
            "and give it to the result's apply"
        )

    row_sums = count_entries = check_unchanged = in_memory


@new_views.register
def _cluster_views(store: ClusterEdges, graph: PreparedGraph) -> Views:
    plain, n_entries = ClusterLinks.of(store.blocks), store.count_entries()[0]
    directions: list[Links] = [plain]
    if graph.directed:
        directions = [replace(plain, side="out"), replace(plain, side="in")]
    found = sharpened(store.blocks) if n_entries <= MOST_ENTRIES else None
    blocks, clustering = found or (plain.blocks, None)
    walked = PreparedGraph(Nodes(graph.nodes), ClusterEdges(blocks, store), graph.report)
    if found:
        return Views(plain, ClusterLinks(blocks), directions, n_entries, walked, clustering)
    return Views(plain, plain, directions, n_entries, walked, None, ("the graph's triangles",))


@new_system.register
def _cluster_system(store: ClusterEdges, degrees: np.ndarray) -> System:
    return ClusterSystem(store.blocks, degrees)


@new_sampler.register
def _cluster_sampler(store: ClusterEdges, kind: str) -> Sampler:
    if kind != "mst":
        raise InputError(f'tree={kind!r} cannot run on a cluster; use tree="mst"')
    return ClusterTrees(store.blocks)
