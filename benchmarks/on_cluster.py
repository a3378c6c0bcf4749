"""A graph larger than any worker's memory limit, on a local cluster and on one machine.

Usage: python benchmarks/on_cluster.py SCRATCH_FOLDER [METHOD ...]
       python benchmarks/on_cluster.py GRAPHS accuracy
"""

import re
import sys
from pathlib import Path

import dask.dataframe as dd
import numpy as np
import pandas as pd
import scipy.sparse as sp
from distributed import Client, LocalCluster
from inputs import accuracy, draw_labels, real_graphs
from scale import planted_edges
from timing import duration, heading, in_new_process, row

import nx_treessl as ts

NODES, PARTS, PART_EDGES, CLASSES = 200_000, 40, 1_500_000, 4
WORKERS, LIMIT = 4, "1200MiB"
LOOPBACK = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
METHODS = {"classify": "--seed 0", "generalized": "--method generalized", "trees": "--n-trees 5"}


def peak_gib():
    return int(re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]) / 2**20


def generate(folder):
    (folder / "parts").mkdir(exist_ok=True)
    rng = np.random.default_rng(0)
    for part in range(PARTS):
        source, target = planted_edges(NODES, PART_EDGES, CLASSES, rng)
        table = pd.DataFrame(
            {"source": source, "target": target, "weight": rng.uniform(1, 2, PART_EDGES)}
        )
        table.to_parquet(folder / "parts" / f"{part}.parquet")
    ts.write_labels(draw_labels(np.arange(NODES) % CLASSES, 50, rng), folder / "known.csv")


def compare_accuracy(folder):
    heading("classify, from 20 labels per class", "graph", "one machine", "cluster", "differ on")
    with LocalCluster(n_workers=2, threads_per_worker=1, **LOOPBACK) as cluster, Client(cluster):
        for graph in real_graphs(folder, 2000):
            arcs = sp.coo_array(graph.arcs if graph.directed else sp.triu(graph.arcs))
            table = pd.DataFrame({"source": arcs.row, "target": arcs.col})
            labels = draw_labels(graph.classes, 20, np.random.default_rng(0))
            found = [
                ts.classify(ts.prepare(edges, source="source", target="target"), labels, seed=0)
                for edges in (table, dd.from_pandas(table, npartitions=2))
            ]
            local, remote = (each.to_pandas()["class"].sort_index().to_numpy() for each in found)
            right = (f"{accuracy(each, graph.classes, labels):.1%}" for each in (local, remote))
            row(graph.name, *right, f"{np.count_nonzero(local != remote)} nodes")


def main(folder, chosen):
    generate(folder)
    size = 2 * PARTS * PART_EDGES * 12 / 2**30
    title = f"{PARTS * PART_EDGES:,} weighted edges, {size:.2f} GiB; {WORKERS} workers of {LIMIT}"
    heading(title, "method", "where", "time", "client's peak", "workers' highest peak", "right")
    for method in map(METHODS.get, chosen or METHODS):
        line = f"classify {folder}/parts -l {folder}/known.csv -o {folder}/out.csv {method}"

        def run(where, extra="", workers=lambda: "", line=line, method=method):
            work = f"assert not main({(line + extra).split()!r})"
            seconds, peak, _ = in_new_process("from nx_treessl.cli import main", work)
            found = pd.read_csv(folder / "out.csv")
            right = (found["class"] == found.node % CLASSES).mean()
            row(
                f"`{method}`",
                where,
                duration(seconds),
                f"{peak:.2f} GiB",
                workers(),
                f"{right:.1%}",
            )

        run("one machine")
        with (
            LocalCluster(
                n_workers=WORKERS, threads_per_worker=1, memory_limit=LIMIT, **LOOPBACK
            ) as cluster,
            Client(cluster) as client,
        ):
            run(
                "cluster",
                f" --scheduler {cluster.scheduler_address}",
                lambda: f"{max(client.run(peak_gib).values()):.2f} GiB",
            )


if __name__ == "__main__":
    if sys.argv[2:] == ["accuracy"]:
        compare_accuracy(sys.argv[1])
    else:
        main(Path(sys.argv[1]), sys.argv[2:])
