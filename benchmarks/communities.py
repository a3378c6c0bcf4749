"""`find_communities` and `select_seeds` beside their peers, for accuracy and for time.

Accuracy is the adjusted mutual information with the known classes, as a mean over seeds. The
method was chosen on the ten graphs in `TUNING` and on other generated graphs than those here.
Usage: python benchmarks/communities.py GRAPHS ATTRIBUTED [tuning] [check] [features] [time]
"""

import random
import sys
import warnings
from pathlib import Path

import igraph
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
from inputs import Labelled, heavy_tailed, largest_component, read_folder, undirected
from scipy.sparse.linalg import eigsh
from sklearn import datasets
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.preprocessing import normalize, scale
from timing import geometric_mean, heading, race, row

import nx_treessl as ts

TUNING = (
    *("dolphins", "polbooks", "football", "polblogs", "email-eu-core"),
    *("cora", "citeseer", "usps-knn10", "pubmed", "facebook-pages"),
)
SEEDS = 3


def as_igraph(W):
    upper = sp.triu(W)
    graph = igraph.Graph(W.shape[0], np.column_stack([upper.row, upper.col]))
    return graph, None if (upper.data == 1).all() else upper.data.tolist()


def leiden(graph, weights, seed=0):
    random.seed(seed)
    return graph.community_leiden("modularity", weights, n_iterations=2).membership


def spectral(W, k, seed):
    """Regularized spectral clustering (Qin and Rohe 2013)."""
    degrees = W.sum(axis=1)
    root = sp.diags_array((degrees + degrees.mean()) ** -0.5)
    start = np.random.default_rng(seed).random(len(degrees))
    vectors = eigsh(root @ W @ root, k, which="LA", v0=start, tol=1e-4)[1]
    return KMeans(k, n_init=4, random_state=seed).fit_predict(normalize(vectors))


def agreement(classes, method):
    known = classes >= 0
    found = (np.asarray(method(seed))[known] for seed in range(SEEDS))
    return np.mean([adjusted_mutual_info_score(classes[known], each) for each in found])


def by_links(labelled):
    W, k = labelled.symmetric, labelled.classes.max() + 1
    graph, peer = ts.prepare(labelled.arcs, directed=labelled.directed), as_igraph(W)
    seeds = ts.select_seeds(graph, k)
    methods = {
        "Leiden": lambda seed: leiden(*peer, seed),
        "ours": lambda seed: ts.find_communities(graph, seed=seed).class_index,
        "spectral, count given": lambda seed: spectral(W, k, seed),
        "ours, count given": lambda seed: ts.find_communities(graph, k, seed=seed).class_index,
        "seeds, count given": lambda seed: ts.classify(graph, seeds, seed=seed).class_index,
    }
    return {name: agreement(labelled.classes, method) for name, method in methods.items()}


def by_features(labelled, features):
    graph, k = ts.prepare(labelled.arcs), labelled.classes.max() + 1
    order = np.random.default_rng(0).permutation(len(graph))
    if sp.issparse(features):
        shuffled = features[order]
    else:
        shuffled = features.set_axis(features.index[order])

    def score(n, given):
        return agreement(
            labelled.classes,
            lambda seed: ts.find_communities(graph, n, features=given, seed=seed).class_index,
        )

    return {
        "links": score(None, None),
        "with features": score(None, features),
        "with shuffled features": score(None, shuffled),
        "links, count given": score(k, None),
        "with features, count given": score(k, features),
    }


def show(title, results):
    table = pd.DataFrame(results).T
    table.loc["mean"] = table.mean()
    heading(title, "graph", *table.columns)
    for name, scores in table.iterrows():
        row(name, *(f"{score:.3f}" for score in scores))


def attributed(folder):
    """Each whole graph of a folder, with its features: a matrix, or a table by node."""
    for path in sorted(path.parent for path in Path(folder).glob("*/edges.csv.gz")):
        edges, labels = (pd.read_csv(path / f"{name}.csv.gz") for name in ("edges", "labels"))
        if (path / "features.npz").exists():
            features = sp.csr_array(sp.load_npz(path / "features.npz"))
            ids = pd.RangeIndex(features.shape[0])
        else:
            features = pd.read_csv(path / "nodes.csv.gz", index_col=0)
            ids = pd.Index(np.unique([*features.index, *edges.source, *edges.target, *labels.node]))
            features = features.reindex(ids).reset_index(drop=True)
        classes = np.full(len(ids), -1)
        classes[ids.get_indexer(labels.node)] = pd.factorize(labels["class"])[0]
        W = undirected(len(ids), *(ids.get_indexer(edges[end]) for end in edges))
        yield Labelled(path.name, W, classes), features


def lfr_like(n, degree, mixing, sizes, seed=0):
    """Power-law degrees and community sizes, as in LFR, but quick to draw at any size."""
    rng = np.random.default_rng(seed)

    def power_law(low, high, exponent, count):
        ends = np.array([low, high]) ** (1.0 - exponent)
        return rng.uniform(ends[1], ends[0], count) ** (1 / (1 - exponent))

    counts = power_law(*sizes, 1.5, n // sizes[0] + 1).astype(int)
    classes = rng.permutation(np.arange(len(counts)).repeat(counts)[:n])
    degrees = power_law(1, 8, 2.5, n)
    ends = rng.permutation(
        np.arange(n).repeat((degrees * degree / degrees.mean() + 0.5).astype(int))
    )
    # Ends are paired at random within their community, or within the whole graph.
    pool = np.where(rng.random(len(ends)) < mixing, -1, classes[ends])
    ends = ends[np.argsort(pool, kind="stable")][: len(ends) // 2 * 2]
    name = f"LFR-like, {n:,} nodes, mixing {mixing}"
    return Labelled(name, undirected(n, ends[::2], ends[1::2]), classes)


def generated():
    def labelled(name, G, classes):
        G.remove_edges_from(list(nx.selfloop_edges(G)))
        return Labelled(name, nx.to_scipy_sparse_array(G, dtype=float), np.array(classes))

    for mixing in (0.1, 0.3, 0.45):
        G = nx.LFR_benchmark_graph(
            2000, 2.5, 1.5, mixing, 14, None, 60, min_community=30, max_community=200, seed=7
        )
        yield labelled(
            f"NetworkX's LFR, mixing {mixing}", G, [min(G.nodes[v]["community"]) for v in G]
        )
    yield lfr_like(8000, 12, 0.4, (15, 150), seed=7)
    yield lfr_like(4000, 24, 0.7, (40, 400), seed=7)
    for name, sizes, inside, between in (
        ("even blocks", [150] * 8, 0.06, 0.008),
        ("uneven blocks", [600, 300, 120, 60, 30], 0.12, 0.008),
        ("faint blocks", [700] * 3, 0.012, 0.003),
    ):
        G = nx.stochastic_block_model(sizes, np.where(np.eye(len(sizes)), inside, between), seed=7)
        yield labelled(name, G, np.arange(len(sizes)).repeat(sizes))
    for name in ("iris", "wine", "breast_cancer", "digits"):
        rows, classes = getattr(datasets, f"load_{name}")(return_X_y=True)
        graph = ts.similarity_graph(rows if name == "digits" else scale(rows))
        yield Labelled(f"{name}, 10 neighbours", graph.to_scipy().copy(), classes)


def times(graphs):
    heading("No count, against igraph's Leiden, both graphs already built")
    for edges in (1_000_000, 10_000_000):
        for labelled in (
            lfr_like(edges // 10, 21, 0.3, (20, 500)),
            heavy_tailed(edges // 10, edges, 20)._replace(name="heavy-tailed, 20 classes"),
            heavy_tailed(edges // 25, edges)._replace(name="heavy-tailed, 2 classes"),
        ):
            graph, peer = ts.prepare(labelled.arcs), as_igraph(labelled.arcs)
            race(
                f"{labelled.name}, {labelled.arcs.nnz // 2:,} edges",
                lambda peer=peer: leiden(*peer),
                lambda graph=graph: ts.find_communities(graph, seed=0),
            )
    heading("From an nx.Graph, against NetworkX's Louvain")
    ratios = []
    for labelled in (*graphs, lfr_like(20_000, 21, 0.3, (20, 500))):
        G = nx.Graph(np.column_stack(labelled.symmetric.nonzero()).tolist())
        ratios.append(
            race(
                labelled.name,
                lambda G=G: nx.community.louvain_communities(G, seed=0),
                lambda G=G: ts.find_communities(G, seed=0),
            )
        )
    geometric_mean(ratios)


def main(graphs, with_attributes, *parts):
    parts = parts or ("tuning", "check", "features", "time")
    tuning = [largest_component(read_folder(graphs, name)) for name in TUNING]
    if "tuning" in parts:
        show("Graphs used in choosing the method", {g.name: by_links(g) for g in tuning})
    if "check" in parts:
        real = [g for g, _ in attributed(with_attributes) if g.name not in TUNING]
        for title, others in (
            ("Other real graphs", [read_folder(graphs, "webspam"), *real]),
            ("Generated and nearest-neighbour graphs", generated()),
        ):
            show(title, {g.name: by_links(largest_component(g)) for g in others})
    if "features" in parts:
        results = {g.name: by_features(g, features) for g, features in attributed(with_attributes)}
        show("With features, used in choosing", {g: results[g] for g in results if g in TUNING})
        show("With features, other graphs", {g: results[g] for g in results if g not in TUNING})
    if "time" in parts:
        times(tuning)


if __name__ == "__main__":
    warnings.simplefilter("ignore", UserWarning)
    main(*sys.argv[1:])
