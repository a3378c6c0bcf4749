"""A graph larger than any worker's memory limit, on a local cluster and on one machine.

Usage: python benchmarks/on_cluster.py SCRATCH_FOLDER
"""

import re
import sys
from pathlib import Path

import numpy as np
import pandas as pd
from inputs import draw_labels
from scale import planted_edges
from timing import duration, heading, in_new_process, row

import nx_treessl as ts

NODES, PARTS, PART_EDGES, CLASSES = 200_000, 40, 1_500_000, 4
WORKERS, LIMIT = 4, "1200MiB"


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


def main(folder):
    from distributed import Client, LocalCluster

    generate(folder)
    size = 2 * PARTS * PART_EDGES * 12 / 2**30
    title = f"{PARTS * PART_EDGES:,} weighted edges, {size:.2f} GiB; {WORKERS} workers of {LIMIT}"
    heading(title, "method", "where", "time", "client's peak", "workers' highest peak", "right")
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    for method in ("--method generalized", "--n-trees 5"):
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
                n_workers=WORKERS, threads_per_worker=1, memory_limit=LIMIT, **loopback
            ) as cluster,
            Client(cluster) as client,
        ):
            run(
                "cluster",
                f" --scheduler {cluster.scheduler_address}",
                lambda: f"{max(client.run(peak_gib).values()):.2f} GiB",
            )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
