"""`classify_multilabel` beside its peers: average precision, calibration, time, and many labels.

Usage: python benchmarks/several_labels.py TARGETS [--nodes N] [PART ...]
TARGETS has a folder for each graph, and the peers' figures in PEERS-labels.tsv.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.sparse.linalg import eigsh
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import average_precision_score, f1_score
from sklearn.utils.extmath import randomized_svd
from timing import duration, heading, in_new_process, race, row

import nx_treessl as ts

GRAPHS, PERCENTS, SEEDS = ("ppi", "yeast", "blogcatalog-groups"), (3, 10, 50), (0, 1)
NETWORKS = "coexpression", "genetic", "physical"
BINS = [0, 0.01, 0.03, 0.1, 0.3, 0.6, 0.9, 1]


def read(folder):
    """The graph, and a table of its eligible nodes, sorted, × the labels with ten members."""
    if (folder / "edges.csv.gz").exists():
        graph = ts.prepare(pd.read_csv(folder / "edges.csv.gz"))
    else:
        ends = {"source": "gene", "target": "gene"}
        tables = {name: (pd.read_csv(folder / f"{name}.csv.gz"), ends) for name in NETWORKS}
        graph = ts.from_tables(tables).of_kind("gene")
    pairs = pd.read_csv(folder / "labels.csv.gz")
    pairs = pairs[pairs.node.isin(list(graph.nodes))]
    truth = pd.crosstab(pairs.node, pairs.label) > 0
    truth = truth.loc[:, truth.sum() >= 10]
    return graph, truth[truth.any(axis=1)]


def draw(truth, percent, seed):
    """The known rows and the others, with the labels that occur on both sides."""
    order = np.random.default_rng(seed).permutation(truth.index)
    known, rest = (truth.loc[part] for part in np.split(order, [len(truth) * percent // 100]))
    return known, rest.loc[:, known.any() & rest.any()]


def as_sets(known):
    return {
        node: set(known.columns[own]) for node, own in zip(known.index, known.values, strict=True)
    }


def netmf(links, window=10, rank=256, columns=128):
    """Qiu et al. 2018, in the form for a large window."""
    scale = links.sum(axis=1) ** -0.5
    values, vectors = eigsh(sp.csr_array(links * scale * scale[:, None]), rank, which="LA")
    filtered = np.maximum(sum(values**step for step in range(1, window + 1)) / window, 0)
    factor = (vectors * scale[:, None] * np.sqrt(filtered * links.sum())).astype(np.float32)
    left, sizes, _ = randomized_svd(
        np.log(np.maximum(factor @ factor.T, 1)), columns, random_state=0
    )
    return left * np.sqrt(sizes)


def netmf_logistic(links, rows, known):
    embedding = netmf(links)
    models = {
        label: LogisticRegression(max_iter=1000).fit(embedding[rows], known[label])
        for label in known.columns[known.any()]
    }
    return pd.DataFrame({k: model.decision_function(embedding) for k, model in models.items()})


def accuracy(args):
    """On the peers' own draws."""
    table = pd.read_csv(args.targets / "PEERS-labels.tsv", sep="\t", index_col=[0, 1]).sort_index()
    table["best peer"], cells = table.max(axis=1), []
    for name in GRAPHS:
        graph, truth = read(args.targets / name)
        for percent in PERCENTS:
            found = []
            for known, rest in (draw(truth, percent, seed) for seed in SEEDS):
                result = ts.classify_multilabel(graph, as_sets(known), seed=0)
                chances = result.probabilities.loc[rest.index, rest.columns]
                f1 = f1_score(rest, chances >= result.threshold, average="micro")
                found.append([average_precision_score(rest, chances), f1])
                cells.append(pd.DataFrame({"said": np.ravel(chances), "true": np.ravel(rest)}))
            table.loc[(name, percent), ["ours", "F1 of the sets"]] = 100 * np.mean(found, axis=0)
    table["ratio"] = table["ours"] / table["best peer"]
    print(table.round(2).to_string())
    print(f"\nThe mean ratio is {table.ratio.mean():.3f}, and the least {table.ratio.min():.3f}.\n")
    cells = pd.concat(cells)
    print(cells.groupby(pd.cut(cells.said, BINS), observed=True).mean().round(3).to_string())


def speed(args):
    """From the weight matrix, with nothing prepared on either side."""
    graph, truth = read(args.targets / "blogcatalog-groups")
    links, (known, rest) = graph.to_scipy(), draw(truth, 10, 0)
    rows, peer = graph.positions(known.index), []
    labels = as_sets(known.set_axis(rows.tolist()))
    heading("Time against NetMF and a logistic regression for each label")
    race(
        "blogcatalog-groups, 10%",
        lambda: peer.append(netmf_logistic(links, rows, known)),
        lambda: ts.classify_multilabel(links, labels, seed=0),
    )
    scores = peer[0].loc[graph.positions(rest.index), rest.columns]
    print(f"\nThe peer's mean average precision is {average_precision_score(rest, scores):.1%}.")


GENERATED = """
import numpy as np, scipy.sparse as sp, nx_treessl as ts
n, n_labels, rng = {n}, {labels}, np.random.default_rng(0)
source = np.arange(n).repeat(50)
in_group = source // 100 * 100 + rng.integers(100, size=len(source))
target = np.where(rng.random(len(source)) < 0.3, in_group % n, rng.integers(n, size=len(source)))
links = sp.csr_array((np.ones(len(source)), (source, target)), (n, n))
links, homes = links + links.T, rng.integers(n // 100, size=(n_labels, 3))
known = {{node: set() for node in rng.permutation(n)[: n * {percent} // 100].tolist()}}
for label, groups in enumerate(homes):
    for node in (100 * rng.choice(groups, 120) + rng.integers(100, size=120)).tolist():
        known.get(node, set()).add(label)
ts.classify_multilabel(links[:500, :500], {{0: [1], 1: [1, 2], 300: [2]}})
"""


def many(args):
    """Generated groups of 100 nodes with 50 edges a node; each label is common in three groups."""
    heading("Many labels", "known", "50 labels", "2,000 labels", "ratio", "peak")
    for percent in (10, 50):
        (few, _, _), (most, peak, _) = (
            in_new_process(
                GENERATED.format(n=args.nodes, labels=labels, percent=percent),
                "ts.classify_multilabel(links, known, seed=0).to_dict()",
            )
            for labels in (50, 2000)
        )
        row(f"{percent}%", duration(few), duration(most), f"{most / few:.1f}×", f"{peak:.1f} GiB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, speed, many)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--nodes", type=int, default=20_000, help="of the generated graph")
    arguments = parser.parse_intermixed_args()
    for part in arguments.parts or parts:
        parts[part](arguments)
