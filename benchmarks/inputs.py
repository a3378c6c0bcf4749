"""Graphs and label draws for the benchmarks."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.csgraph import connected_components

_FILES = ("edges", "labels")


class Labelled(NamedTuple):
    name: str
    arcs: sp.csr_array  # symmetric unless the graph is directed
    classes: np.ndarray  # -1 where unknown
    directed: bool = False
    features: object = None  # a matrix or a DataFrame, with a row for each node

    @property
    def symmetric(self):
        return (self.arcs + self.arcs.T).tocsr() if self.directed else self.arcs


def undirected(n, source, target, weights=None):
    """A symmetric matrix without self-loops; without `weights`, repeated pairs count once."""
    keep = source != target
    values = np.ones(keep.sum(), np.float32) if weights is None else weights[keep]
    ends = source[keep].astype(np.int32), target[keep].astype(np.int32)
    half = sp.csr_array((values, ends), shape=(n, n))
    whole = (half + half.T).tocsr()
    data = np.ones(whole.nnz) if weights is None else whole.data
    return sp.csr_array((data, whole.indices, whole.indptr), shape=(n, n))


def read_folder(folder, name):
    """One graph of a data folder: INDEX.tsv, and NAME/edges.csv.gz and labels.csv.gz."""
    folder = Path(folder)
    index = pd.read_csv(folder / "INDEX.tsv", sep="\t", index_col="name")
    edges = pd.read_csv(folder / name / "edges.csv.gz")
    labels = pd.read_csv(folder / name / "labels.csv.gz")
    ids = pd.Index(np.unique(np.concatenate([edges.source, edges.target, labels.node])))
    source, target = (ids.get_indexer(edges[end]).astype(np.int32) for end in edges)
    classes = np.full(len(ids), -1)
    classes[ids.get_indexer(labels.node)] = pd.factorize(labels["class"], sort=True)[0]
    if index.directed[name] == "no":
        return Labelled(name, undirected(len(ids), source, target), classes)
    keep = source != target
    arcs = sp.csr_array((np.ones(keep.sum()), (source[keep], target[keep])), shape=(len(ids),) * 2)
    return Labelled(name, arcs, classes, directed=True)


def read_attributed(folder, name, table=False):
    """A graph with NAME/features.npz, or with `table` the cells of NAME/nodes.csv.gz as text."""
    folder = Path(folder) / name
    edges, labels = (pd.read_csv(folder / f"{file}.csv.gz", dtype=str) for file in _FILES)
    if table:
        features = pd.read_csv(folder / "nodes.csv.gz", dtype=str)
        features = features.set_index(features.columns[0])
        ids = features.index.union(np.unique(edges), sort=False)
        features = features.reindex(ids).reset_index(drop=True)
    else:
        features = sp.csr_array(sp.load_npz(folder / "features.npz"))
        ids = pd.RangeIndex(features.shape[0]).astype(str)
    classes = np.full(len(ids), -1)
    classes[ids.get_indexer(labels.node)] = pd.factorize(labels["class"], sort=True)[0]
    arcs = undirected(len(ids), ids.get_indexer(edges.source), ids.get_indexer(edges.target))
    return Labelled(name, arcs, classes, features=features)


def attributed_graphs(folder, table=False):
    file = "nodes.csv.gz" if table else "features.npz"
    for path in sorted(Path(folder).glob(f"*/{file}")):
        yield read_attributed(folder, path.parent.name, table)


def link_graphs(folder, attributed):
    """The largest components of `real_graphs`, and of those graphs that only `attributed` has."""
    graphs = {graph.name: graph for graph in real_graphs(folder)}
    for graph in (*attributed_graphs(attributed), *attributed_graphs(attributed, table=True)):
        graphs.setdefault(graph.name, largest_component(graph._replace(features=None)))
    return list(graphs.values())


def largest_component(graph):
    component = connected_components(graph.arcs, directed=False)[1]
    keep = np.flatnonzero(component == np.bincount(component).argmax())
    classes = graph.classes[keep]
    classes[classes >= 0] = np.unique(classes[classes >= 0], return_inverse=True)[1]
    return graph._replace(arcs=graph.arcs[keep][:, keep], classes=classes)


def real_graphs(folder, smallest=0, largest=np.inf):
    """The largest component of each graph in `folder` within a range of node counts."""
    index = pd.read_csv(Path(folder) / "INDEX.tsv", sep="\t")
    for name in index.name[index.nodes.between(smallest, largest)]:
        yield largest_component(read_folder(folder, name))


def heavy_tailed(n=400_000, edges=10_500_000, n_classes=2, within=0.8, seed=0):
    """Power-law degrees (exponent 2.5), planted classes, and nodes in random order."""
    rng = np.random.default_rng(seed)
    size = n // n_classes
    shuffled = rng.permutation(n).astype(np.int32)

    def ends(group):
        rank = (size * rng.random(len(group), dtype=np.float32) ** 3).astype(np.int32)
        return shuffled[np.minimum(rank, size - 1) * n_classes + group]

    drawn = int(edges * 1.012)  # some pairs are drawn twice
    group = rng.integers(n_classes, size=drawn, dtype=np.int32)
    step = rng.integers(1, n_classes, size=drawn, dtype=np.int32)
    other = np.where(
        rng.random(drawn, dtype=np.float32) < within, group, (group + step) % n_classes
    )
    classes = np.empty(n, np.int64)
    classes[shuffled] = np.arange(n) % n_classes
    return Labelled("heavy-tailed", undirected(n, ends(group), ends(other)), classes)


def draw_labels(classes, budget, rng):
    """`budget` labels per class (at most half of it), or that share of each if below 1."""
    labels = {}
    for k in range(classes.max() + 1):
        members = np.flatnonzero(classes == k)
        count = round(budget * len(members)) if budget < 1 else min(budget, len(members) // 2)
        labels |= dict.fromkeys(rng.choice(members, max(count, 1), replace=False).tolist(), k)
    return labels


def draw_at_random(classes, count, rng):
    """`count` labels, whatever their classes, of which there are two at least."""
    while True:
        nodes = rng.choice(np.flatnonzero(classes >= 0), count, replace=False)
        if len(set(classes[nodes])) > 1:
            return {v: int(classes[v]) for v in nodes.tolist()}


def draw_suggested(graph, classes, count, rng, features=None):
    """Labels that `suggest_nodes` asks for in five rounds. A third of the nodes are never offered,
    so that draws differ."""
    import nx_treessl as ts

    labels, excluded = {}, np.flatnonzero((classes < 0) | (rng.random(len(classes)) < 1 / 3))
    while len(labels) < count or len(set(labels.values())) < 2:
        options = {"exclude": excluded, "features": features, "seed": rng}
        asked = ts.suggest_nodes(graph, labels, -(-count // 5), **options)
        labels |= {v: int(classes[v]) for v in asked}
    return labels


def one_against_rest(classes, share):
    """Class 1 for the class whose share is nearest to `share`, and 0 for the others."""
    shares = np.bincount(classes[classes >= 0]) / np.count_nonzero(classes >= 0)
    return np.where(classes < 0, -1, classes == np.abs(np.log(shares / share)).argmin())


def accuracy(predicted, classes, labels):
    """The share right among the nodes of known class that were not given."""
    tested = classes >= 0
    tested[list(labels)] = False
    return float(np.mean(np.asarray(predicted)[tested] == classes[tested]))
