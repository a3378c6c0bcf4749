"""Races against the fastest peers, side by side, as Markdown tables.

Usage: python benchmarks/races.py FOLDER [RACE ...]
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import cache, partial
from pathlib import Path

import baselines
import networkx as nx
import numpy as np
import pandas as pd
import scipy.sparse as sp
from inputs import draw_labels, heavy_tailed, largest_component, real_graphs, undirected
from peers import with_labels
from timing import duration, geometric_mean, heading, in_new_process, race, row, seconds

import nx_treessl as ts
from nx_treessl.solvers import system_of


@cache
def generated(n_classes):
    return heavy_tailed(n_classes=n_classes)._replace(name=f"10.5M edges, {n_classes} classes")


def twenty_per_class(graph):
    return draw_labels(graph.classes, 20, np.random.default_rng(0))


def solver(folder):
    heading("generalized_ssl on a prepared graph, against SciPy's cg")
    ratios = []
    for graph in (*real_graphs(folder, 5000), generated(2), generated(8)):
        labels, W = twenty_per_class(graph), graph.symmetric
        theirs, ours = (
            baselines.conjugate_gradients(W, labels),
            partial(ts.generalized_ssl, ts.prepare(W), labels),
        )
        same = np.delete(theirs() == ours().class_index, list(labels)).mean()
        ratios.append(race(graph.name, theirs, ours, f"{same:.2%} same classes"))
    geometric_mean(ratios)


def networkx(folder):
    heading("From an nx.Graph to a dict, against local_and_global_consistency")
    ratios = []
    for graph in (*real_graphs(folder, 5000), generated(2)):
        labels = twenty_per_class(graph)
        G = with_labels(graph.symmetric, labels)
        theirs = partial(nx.node_classification.local_and_global_consistency, G)
        ratios.append(
            race(graph.name, theirs, lambda G=G, y=labels: dict(ts.generalized_ssl(G, y)))
        )
    geometric_mean(ratios)


def kernel(_):
    heading("A kernel block of 1,000 nodes on a prepared tree of a million, against splu")
    n, rng = 1_000_000, np.random.default_rng(0)
    names, children = rng.permutation(n), np.arange(1, n)
    T, nodes = (
        undirected(n, names[children], names[rng.integers(children)]),
        rng.choice(n, 1000, replace=False),
    )
    theirs = seconds(baselines.kernel_block(T, nodes))
    graph, fresh = ts.prepare(T), [ts.prepare(T) for _ in range(7)]
    race("first call", theirs, lambda: ts.resistance_tree_kernel(fresh.pop(), nodes))
    race("later calls", theirs, lambda: ts.resistance_tree_kernel(graph, nodes))


def trees(_):
    heading("21 MSTs with the harmonic learner, against SciPy's MST and splu")
    graph = generated(2)
    labels, W = twenty_per_class(graph), graph.arcs
    upper = sp.triu(W, format="csr")
    upper.data = np.random.default_rng(0).choice([1.0, 2.0], upper.nnz, p=[0.9, 0.1])
    for name, matrix in (("10.5M edges", W), ("with weights 1 and 2", upper + upper.T)):
        ours = partial(ts.tree_ensemble_predict, matrix, labels, seed=0)
        race(name, baselines.harmonic_on_trees(matrix, labels, 21), ours, "preparation included")


def startup(_):
    heading(
        "A new process classifies the karate club",
        "call",
        "importing NetworkX, SciPy and Numba",
        "ours",
        "first ever",
    )

    def python(code, **env):
        return lambda: subprocess.run(
            [sys.executable, "-c", code], check=True, env=os.environ | env
        )

    for name in ("generalized_ssl", "tree_ensemble_predict", "classify"):
        code = f"import networkx as nx, nx_treessl as ts; ts.{name}"
        code += "(nx.karate_club_graph(), {0: 1, 33: 2})"
        with tempfile.TemporaryDirectory() as empty:
            started = time.perf_counter()
            python(code, NUMBA_CACHE_DIR=empty)()
            first = time.perf_counter() - started
        times = (
            seconds(python("import networkx, scipy.sparse, numba")),
            seconds(python(code)),
            first,
        )
        row(name, *map(duration, times))


def files(_):
    with tempfile.TemporaryDirectory() as folder:
        _files(Path(folder))


def _files(folder):
    rng, path = np.random.default_rng(0), folder / "edges.csv"
    heading(
        "CSV of named nodes to a prepared graph",
        "rows",
        "nx.read_edgelist",
        "ours",
        "ratio",
        "peak",
    )
    for rows in (20_000_000, 200_000, 2_000_000):
        names = pd.Series(np.arange(rows // 10)).map("user_{}".format).array
        ends = {end: names[rng.integers(len(names), size=rows)] for end in ("source", "target")}
        pd.DataFrame(ends).to_csv(path, index=False)
        _, gib, _ = in_new_process("import nx_treessl as ts", f"ts.read_graph({str(path)!r})")
        peak = f"{gib:.2f} GiB"
        if rows > 2_000_000:
            row(f"{rows:,}", "", duration(seconds(partial(ts.read_graph, path))), "", peak)
        else:
            race(
                f"{rows:,}",
                partial(nx.read_edgelist, path, delimiter=","),
                partial(ts.read_graph, path),
                peak,
            )
    prediction = ts.generalized_ssl(ts.read_graph(path), {"user_0": "a", "user_1": "b"})
    heading("Exports of 200,000 nodes and 2M edges", "format", "time")
    for kind in ("csv", "parquet", "xlsx", "graphml", "gexf"):
        row(
            kind,
            duration(seconds(partial(ts.write_prediction, prediction, folder / f"out.{kind}"))),
        )
    heading(
        "XML of 200,000 weighted edges, against NetworkX's readers",
        "format",
        "NetworkX",
        "ours",
        "ratio",
        "peak",
    )
    G = nx.gnm_random_graph(40_000, 200_000, seed=0)
    nx.set_edge_attributes(
        G, dict(zip(G.edges, rng.random(G.size()).tolist(), strict=True)), "weight"
    )
    for kind in ("graphml", "gexf"):
        getattr(nx, f"write_{kind}")(G, path := str(folder / f"graph.{kind}"))
        calls = f"nx.read_{kind}({path!r})", f"ts.read_graph({path!r})"
        imports = "import networkx as nx", "import nx_treessl as ts"
        peaks = [in_new_process(*code)[1] for code in zip(imports, calls, strict=True)]
        note = "{:.2f} and {:.2f} GiB".format(*peaks)
        race(kind, partial(getattr(nx, f"read_{kind}"), path), partial(ts.read_graph, path), note)


def diagonal(folder):
    import networkit as nk

    heading("kernel_diagonal, against NetworKit's ApproxElectricalCloseness at eps=0.1")
    well_connected = largest_component(heavy_tailed(38_000, 300_000))._replace(
        name="heavy-tailed, 38,000"
    )
    for graph in (*real_graphs(folder, 19_000), well_connected):
        W, n = graph.symmetric, len(graph.classes)
        nodes = np.random.default_rng(0).choice(n, 200, replace=False)
        laplacian = sp.csgraph.laplacian(W).tocsr()
        jacobi = sp.diags_array(1 / laplacian.diagonal())
        exact = [
            sp.linalg.cg(laplacian, (np.arange(n) == v) - 1 / n, rtol=1e-9, M=jacobi)[0]
            for v in nodes
        ]
        exact = np.array([x[v] - x.mean() for x, v in zip(exact, nodes, strict=True)])
        G = nk.Graph(n)
        G.addEdges(tuple(end.astype(np.uint64) for end in sp.triu(W).coords))
        peer = nk.centrality.ApproxElectricalCloseness(G, eps=0.1)
        times = seconds(peer.run), seconds(partial(ts.kernel_diagonal, W, seed=0))
        found = peer.getDiagonal(), list(ts.kernel_diagonal(W, seed=0).values())
        errors = (np.abs(np.array(values)[nodes] / exact - 1).mean() for values in found)
        race(graph.name, *times, "errors {:.2%} and {:.2%}".format(*errors))


def backend(folder):
    classification = nx.node_classification
    calls = {
        "harmonic_function": classification.harmonic_function,
        "local_and_global_consistency": classification.local_and_global_consistency,
        "pagerank": nx.pagerank,
        "resistance_distance": partial(nx.resistance_distance, nodeA=0, nodeB=1),
        "effective_graph_resistance": nx.effective_graph_resistance,
    }
    graphs = {
        g.name: with_labels(g.symmetric, twenty_per_class(g))
        for g in real_graphs(folder, 2000, 40_000)
    }
    for title, call in calls.items():
        heading(f"The backend's {title}, against NetworkX's")
        most = 8000 if "resistance" in title else np.inf  # NetworkX inverts a dense matrix
        runs = {name: partial(call, G) for name, G in graphs.items() if len(G) <= most}
        geometric_mean(
            [race(name, run, partial(run, backend="treessl")) for name, run in runs.items()]
        )


def bandwidth(_):
    from nx_treessl.linalg.lanes import as_block
    from nx_treessl.linalg.sweeps import Sweeps
    from nx_treessl.runtime.threads import each, thread_count

    heading(
        "One iteration on 10.5M edges, against reading memory",
        "work",
        "time",
        "streamed",
        "gathered",
    )
    arrays = [np.ones(2**27, np.int32) for _ in range(thread_count())]
    took = seconds(lambda: each(np.max, arrays))
    row(
        "reading 512 MiB per thread",
        duration(took),
        f"{sum(a.nbytes for a in arrays) / took / 1e9:.1f} GB/s",
        "",
    )
    triangles = system_of(ts.prepare(generated(8).arcs)).triangular(np.float32)
    n, entries = len(triangles.order), len(triangles.indices)
    for width in (2, 8):
        sweeps = Sweeps(triangles, 0.99, as_block(np.ones((n, width))), np.ones(width))
        took = seconds(partial(sweeps.turn, np.zeros(width)))
        streamed, gathered = 4 * entries + n * (40 + 7 * 4 * width), 64 * entries
        row(
            f"two sweeps, {width} columns",
            duration(took),
            *(f"{size / took / 1e9:.1f} GB/s" for size in (streamed, gathered)),
        )


RACES = (solver, networkx, kernel, trees, startup, files, diagonal, backend, bandwidth)

if __name__ == "__main__":
    if len(sys.argv) < 2:
        sys.exit(__doc__)
    for run in RACES:
        if run.__name__ in sys.argv[2:] or not sys.argv[2:]:
            run(sys.argv[1])
