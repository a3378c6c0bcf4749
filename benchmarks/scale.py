"""A graph the size of Avrachenkov's largest, each job in a process of its own.

Needs Linux, about 16 GiB of memory and 8 GB of disk.
Usage: python benchmarks/scale.py SCRATCH_FOLDER [WORD OF A JOB ...]
"""

import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.sparse as sp
from inputs import draw_labels, undirected
from timing import duration, heading, in_new_process, row

import nx_treessl as ts

NODES, EDGES, CLASSES = 1_126_670, 125_000_000, 5

LOAD = """
import sys; sys.path.insert(0, {here!r})
import numpy as np, scipy.sparse as sp, nx_treessl as ts
from inputs import accuracy, draw_labels
classes = np.load("{folder}/classes.npy")
labels = draw_labels(classes, 50, np.random.default_rng(0))
"""
MATRIX = "W = sp.load_npz('{folder}/matrix.npz')\n"
# A weight from 0.5 to 2 that depends on both ends alike, set in place a block of rows at a time.
WEIGHTED = (
    MATRIX
    + """
tag = np.random.default_rng(0).random(W.shape[0])
for first in range(0, W.shape[0], 10_000):
    cuts = W.indptr[first : first + 10_001]
    own = tag[first : first + 10_000].repeat(np.diff(cuts))
    W.data[cuts[0] : cuts[-1]] = 4 ** ((own + tag[W.indices[cuts[0] : cuts[-1]]]) % 1 - 0.5)
"""
)
RIGHT = "result = f'{{accuracy({}, classes, labels):.1%}} right'"
JOBS = {
    "SciPy's cg, on the ready-made matrix": (
        MATRIX + "import baselines; run = baselines.conjugate_gradients(W, labels); del W",
        RIGHT.format("run()"),
    ),
    "generalized_ssl": (MATRIX, RIGHT.format("ts.generalized_ssl(W, labels).class_index")),
    "generalized_ssl, weighted": (
        WEIGHTED,
        RIGHT.format("ts.generalized_ssl(W, labels).class_index"),
    ),
    "tree_ensemble_predict": (
        MATRIX,
        RIGHT.format("ts.tree_ensemble_predict(W, labels, seed=0).class_index"),
    ),
    "tree_ensemble_predict, weighted": (
        WEIGHTED,
        RIGHT.format("ts.tree_ensemble_predict(W, labels, seed=0).class_index"),
    ),
    "classify": (MATRIX, RIGHT.format("ts.classify(W, labels, seed=0).class_index")),
    "select_seeds": (MATRIX, "ts.select_seeds(W, 5)"),
    "`classify` command, from Parquet": (
        "from nx_treessl.cli import main",
        "assert not main('classify {folder}/edges.parquet -l {folder}/labels.csv '\n"
        "'-o {folder}/out.csv'.split())",
    ),
    "`save` command, from Parquet": (
        "from nx_treessl.cli import main",
        "assert not main('save {folder}/edges.parquet {folder}/graph.treessl'.split())",
    ),
    "opening the saved graph": ("", "ts.read_graph('{folder}/graph.treessl')"),
}


def planted_edges(nodes, edges, classes, rng):
    """Nine edges in ten stay in their class; node v is in class v % `classes`."""
    source = rng.integers(nodes, size=edges, dtype=np.int32)
    target = rng.integers(nodes - classes, size=edges, dtype=np.int32)
    within = rng.random(edges, dtype=np.float32) < 0.875
    return source, np.where(within, target - target % classes + source % classes, target)


def generate(folder):
    rng = np.random.default_rng(0)
    names = rng.permutation(NODES).astype(np.int32)  # so that memory order says nothing of class
    source, target = (names[end] for end in planted_edges(NODES, EDGES, CLASSES, rng))
    pq.write_table(pa.table({"source": source, "target": target}), folder / "edges.parquet")
    sp.save_npz(folder / "matrix.npz", undirected(NODES, source, target), compressed=False)
    classes = np.argsort(names) % CLASSES
    ts.write_labels(draw_labels(classes, 50, np.random.default_rng(0)), folder / "labels.csv")
    np.save(folder / "classes.npy", classes)


def main(folder, words):
    if not (folder / "classes.npy").exists():
        generate(folder)
    heading(f"{NODES:,} nodes, 125M edges, 5 classes, 50 labels each", "job", "time", "peak", "")
    for name, (setup, work) in JOBS.items():
        if not all(word in name for word in words):
            continue
        setup = (LOAD + setup).format(here=str(Path(__file__).parent), folder=folder)
        seconds, peak, result = in_new_process(setup, work.replace("{folder}", str(folder)))
        row(name, duration(seconds), f"{peak:.1f} GiB", result or "")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
