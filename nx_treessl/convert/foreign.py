"""The graphs of igraph, PyTorch, PyTorch Geometric and AnnData, none of which is imported here."""

import sys
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..graph import Nodes, PreparedGraph
from ..report import Report
from ..runtime.errors import InputError, Option
from ..runtime.tensors import from_tensor
from .edge_list import EdgeList
from .sparse import from_scipy
from .weights import as_numbers

_CONNECTIVITIES = "connectivities"  # where Scanpy keeps its graph of neighbours


def from_other_library(G: Any, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """The graph of any library that we know. Otherwise the error says how to convert `G`."""
    for (module, name), read in _READERS.items():
        if isinstance(G, getattr(sys.modules.get(module), name, ())):
            return read(G, weight, directed)
    library, name = type(G).__module__.partition(".")[0], type(G).__name__
    advice = "open a file with read_graph" if hasattr(G, "__fspath__") else _ADVICE.get(name)
    raise InputError(
        "G must be a graph of NetworkX, igraph or PyTorch Geometric, an AnnData, a sparse array, "
        f"a table of edges or a prepared graph, not {name}; "
        + (advice or _ADVICE.get(library, "put its edges in a DataFrame of source and target"))
    )


def _from_igraph(G: Any, weight: Hashable, directed: bool | None) -> PreparedGraph:
    attributes = {title: G.vs[title] for title in G.vertex_attributes()}
    names: Sequence[Hashable] = range(G.vcount())
    for title in ("name", "_nx_name"):  # the second is from `Graph.from_networkx`
        if len(set(attributes.get(title, ())) - {None}) == len(names) > 0:
            names = tuple(attributes.pop(title))
            break
    source, target = np.array(G.get_edgelist(), np.int32).reshape(-1, 2).T
    weights = None
    if _has(weight, G.edge_attributes(), "the edges' attributes"):
        given = [1.0 if value is None else value for value in G.es[weight]]
        weights = as_numbers(given, lambda at: (names[source[at]], names[target[at]]))
    report = Report(weighted=weights is not None, weight=weight)
    edges = EdgeList(
        Nodes(names, attributes), source, target, weights, G.is_directed(), report=report
    )
    return edges.to_graph(directed)


def _from_geometric(data: Any, weight: Hashable, directed: bool | None) -> PreparedGraph:
    """Its only attribute is ``x``, so that ``features=True`` never learns from ``y`` or a mask."""
    if data.edge_index is None:
        raise InputError("this Data has no edge_index; for its rows alone, use similarity_graph")
    title = "edge_weight" if weight == "weight" and "weight" not in data else weight
    is_weighted = title in data or _has(weight, data.edge_attrs(), "the edges' attributes")
    weights = from_tensor(data[title]) if is_weighted else None
    matrix = _from_pairs(from_tensor(data.edge_index), weights, data.num_nodes)
    x = from_tensor(data.x)
    attributes: dict[Hashable, Any] = {}
    if x is not None:
        attributes["x"] = list(x.toarray() if sp.issparse(x) else x)
    return _from_matrix(matrix, Nodes(range(data.num_nodes), attributes), weight, directed)


def _from_tensor(tensor: Any, weight: Hashable, directed: bool | None) -> PreparedGraph:
    array = from_tensor(tensor)
    is_square = array.ndim == 2 and array.shape[0] == array.shape[1]
    if not sp.issparse(array) and array.ndim == 2 and len(array) == 2 and array.dtype.kind in "iu":
        array = _from_pairs(array, None, array.max(initial=-1) + 1)
    elif not is_square:
        raise InputError(
            f"a tensor of shape {tuple(tensor.shape)} is neither an edge_index nor a square weight "
            "matrix; for rows of features, use similarity_graph"
        )
    return from_scipy(sp.coo_array(array), weight is not None, directed, keep=True)


def _from_anndata(data: Any, weight: Hashable, directed: bool | None) -> PreparedGraph:
    title = weight if _has(weight, data.obsp, "its obsp") else _CONNECTIVITIES
    if title not in data.obsp:
        raise InputError(
            f"this AnnData has no obsp[{title!r}]; call scanpy.pp.neighbors on it first, or name "
            "another of its matrices with ",
            Option("weight"),
        )
    names = tuple(data.obs_names)
    if not data.obs_names.is_unique:
        ((twice, _),) = Counter(names).most_common(1)
        raise InputError(f"obs_names has {twice!r} twice; call obs_names_make_unique() first")
    cells = data.obs.astype(object).where(data.obs.notna(), None)
    nodes = Nodes(names, {title: column.tolist() for title, column in cells.items()})
    return _from_matrix(sp.csr_array(data.obsp[title]), nodes, weight, directed)


def _has(weight: Hashable, titles: Any, what: str) -> bool:
    """Whether `weight` is one of `titles`. Only the default and None may be absent."""
    if weight not in (None, "weight", *titles):
        known = ", ".join(map(repr, titles)) or "none"
        raise InputError(Option("weight", repr(weight)), f" is not one of {what}: {known}")
    return weight in list(titles)


def _from_pairs(ends: np.ndarray, weights: np.ndarray | None, n: int) -> sp.coo_array:
    if ends.size and not 0 <= ends.min() <= ends.max() < n:
        raise InputError(f"edge_index runs from {ends.min()} to {ends.max()}, past the {n:,} nodes")
    if weights is not None and weights.size != ends.shape[1]:
        raise InputError(f"a weight is one number for each edge, but these are {weights.shape}")
    values = np.ones(ends.shape[1]) if weights is None else weights.ravel()
    return sp.coo_array((values, tuple(ends)), (n, n))


def _from_matrix(
    matrix: Any, nodes: Nodes, weight: Hashable, directed: bool | None
) -> PreparedGraph:
    graph = from_scipy(matrix, weight is not None, directed, keep=True)
    return PreparedGraph(nodes, graph.store, replace(graph.report, weight=weight))


_READERS: dict[tuple[str, str], Callable[[Any, Hashable, bool | None], PreparedGraph]] = {
    ("igraph", "Graph"): _from_igraph,
    ("torch_geometric.data", "Data"): _from_geometric,
    ("torch", "Tensor"): _from_tensor,
    ("anndata", "AnnData"): _from_anndata,
}
# By the name of a type, or else of its library.
_ADVICE = {
    "str": "open a file with read_graph",
    "dict": "use networkx.Graph(G) for a dict of neighbours, or from_tables for one of tables",
    "list": "use networkx.Graph(G) for a list of edges",
    "ndarray": "use scipy.sparse.csr_array for a weight matrix, similarity_graph for features",
    "HeteroData": "give from_tables a table for each of its edge_index_dict",
    "dask": "pass a Dask DataFrame through prepare first",
    "dgl": "use G.to_networkx()",
    "graph_tool": "use graph_tool.spectral.adjacency(G)",
    "networkit": "use networkit.nxadapter.nk2nx(G)",
}
