"""`classify` on graphs with several kinds of node, beside the merged graph and a relational GCN.

Usage: python benchmarks/kinds.py KINDS [--accounts N] [PART ...]
KINDS has the folders acm, dblp and freebase. The parts are accuracy, accounts, speed, hub, large.
The part speed needs PyTorch.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.metrics import average_precision_score, f1_score
from timing import duration, heading, in_new_process, race, row, seconds

import nx_treessl as ts
from nx_treessl.sample_graphs.accounts import account_tables

ASKED = {"acm": "paper", "dblp": "author", "freebase": "movie"}
DRAWS = 10
HIDDEN, EPOCHS = 64, 200


class Published:
    def __init__(self, folder):
        self.kind = ASKED[folder.name]
        files = sorted(folder.glob("*-*.csv.gz"))
        self.links = {path.name.partition(".")[0]: pd.read_csv(path) for path in files}
        self.classes = pd.read_csv(folder / "labels.csv.gz", index_col=self.kind)["class"]
        self.splits = pd.read_csv(folder / "splits.csv.gz").groupby(["labels", "part"])[self.kind]
        path = folder / "features.npz"
        self.features = sp.csr_array(sp.load_npz(path)) if path.exists() else None
        self.graph = ts.from_tables(self.links)

    def part(self, per_class, name):
        return self.classes[self.splits.get_group((per_class, name))]


def fresh(graph):
    """The graph with nothing computed from it yet."""
    return graph.with_records(graph.records)


def by_kinds(graph, kind, labels, features=None):
    return ts.classify(fresh(graph), labels, kind=kind, features=features, seed=0)


def merged_inputs(graph, kind, labels, features=None):
    """The arguments of `classify` for the same graph with no kinds."""
    nodes = graph.of_kind(kind)
    if features is not None:
        places = nodes.rows, np.array(nodes.nodes)
        features = sp.csr_array((np.ones(len(nodes)), places), (len(graph), len(nodes))) @ features
    at = nodes.rows[nodes.positions(labels.index)]
    return ts.prepare(graph.to_scipy()), dict(zip(at.tolist(), labels, strict=True)), features


def merged(graph, labels, features):
    return ts.classify(fresh(graph), labels, features=features, seed=0)


def merged_scores(graph, kind, labels, features=None):
    nodes, found = graph.of_kind(kind), merged(*merged_inputs(graph, kind, labels, features))
    return pd.DataFrame(found.scores[nodes.rows], nodes.nodes, found.classes)


def accuracy(args):
    columns = "graph", "labels a class", "merged", "by kinds", "accuracy", "expected"
    heading("Macro-F1 on the published splits", *columns)
    for name in ASKED:
        data, figures = Published(args.kinds / name), []
        for per_class in (20, 40, 60):
            labels, tested = data.part(per_class, "train"), data.part(per_class, "test")
            found = by_kinds(data.graph, data.kind, labels, data.features)
            ours = pd.Series(found.to_dict()).fillna(-1).astype(int)
            theirs = merged_scores(data.graph, data.kind, labels, data.features).idxmax(axis=1)
            f1 = [
                f1_score(tested, guess[tested.index], average="macro", labels=found.classes)
                for guess in (theirs, ours)
            ]
            right = (ours == data.classes[ours.index]).drop(labels.index).mean()
            figures.append(100 * np.array([*f1, right, found.expected_accuracy]))
            row(name, per_class, *figures[-1].round(1))
        row(name, "mean", *np.mean(figures, axis=0).round(1))


def accounts(args):
    """Random payments, fifteen times as many as the logins."""
    columns = "labels", "devices", "with payments", "merged", "sum over count", "within 2×"
    heading("Average precision for 120 bad accounts among 3,000", *columns)
    for name, counts in (
        ("300 at random", None),
        ("20 bad, 80 good", (20, 80)),
        ("20, 20", (20, 20)),
    ):
        figures = []
        for seed in range(DRAWS):
            tables = account_tables(3000, bad_share=0.04, payments=26, gift_cards=0, seed=seed)
            classes = tables["accounts"].set_index("account")["class"]
            labels = drawn(classes, counts, seed)
            is_bad = classes.drop(labels.index) == "bad"
            alone = ts.from_tables({"used": tables["logins"]})
            both = ts.from_tables({"used": tables["logins"], "paid": tables["payments"]})
            risks = [by_kinds(G, "account", labels).to_pandas(scores=True) for G in (alone, both)]
            risks = [
                r["bad"][is_bad.index] for r in (*risks, merged_scores(both, "account", labels))
            ]
            ratio = risks[1].sum() / is_bad.sum()
            precisions = [average_precision_score(is_bad, risk) for risk in risks]
            figures.append([*precisions, ratio, 0.5 <= ratio <= 2])
        *means, within = np.mean(figures, axis=0)
        row(name, *np.round(means, 2), f"{round(DRAWS * within)} of {DRAWS}")


def drawn(classes, counts, seed):
    shuffled = classes.sample(frac=1, random_state=1000 + seed)
    if counts is None:
        return shuffled[:300]
    pairs = zip(("bad", "good"), counts, strict=True)
    return pd.concat([shuffled[shuffled == label][:count] for label, count in pairs])


def relational_gcn(graph, kind, labels, features):
    """Schlichtkrull and others 2018: two layers, with weights for each relation and direction."""
    import torch

    def tensor(matrix):
        matrix = sp.csr_array(matrix, dtype=np.float32)
        parts = matrix.indptr.astype(np.int64), matrix.indices.astype(np.int64), matrix.data
        return torch.sparse_csr_tensor(*map(torch.from_numpy, parts), matrix.shape)

    class Product(torch.autograd.Function):
        """With the transpose kept, which PyTorch would make again at every step."""

        @staticmethod
        def forward(context, both, values):
            context.transpose = both[1]
            return both[0] @ values

        @staticmethod
        def backward(context, gradient):
            return None, context.transpose @ gradient

    def times(matrix):
        both = tensor(matrix), tensor(matrix.T)
        return lambda values: Product.apply(both, values)

    def weights(*shape):
        parameters.append(torch.nn.init.xavier_uniform_(torch.empty(shape)).requires_grad_())
        return parameters[-1]

    torch.manual_seed(0)
    parameters, steps = [], []
    for r in graph.relations.values():
        for to, origin, matrix in (
            (r.source, r.target, r.matrix),
            (r.target, r.source, r.matrix.T),
        ):
            steps.append((to, origin, times(sp.diags_array(1 / matrix.sum(1).clip(1)) @ matrix)))
    inputs = {
        k: weights(n, HIDDEN) for k, n in graph.kinds.items() if k != kind or features is None
    }
    if features is not None:
        own, projection = times(features), weights(features.shape[1], HIDDEN)
    layers = [
        (weights(HIDDEN, width), [weights(HIDDEN, width) for _ in steps])
        for width in (HIDDEN, labels.nunique())
    ]

    def layer(values, kinds, to_self, by_step):
        sums = {k: values[k] @ to_self for k in kinds}
        for (to, origin, mean), matrix in zip(steps, by_step, strict=True):
            if to in kinds:
                sums[to] = sums[to] + mean(values[origin] @ matrix)
        return sums

    def logits():
        values = inputs if features is None else inputs | {kind: own(projection)}
        hidden = {k: v.relu() for k, v in layer(values, graph.kinds, *layers[0]).items()}
        return layer(hidden, [kind], *layers[1])[kind]

    at, targets = graph.of_kind(kind).positions(labels.index), torch.tensor(labels.to_numpy())
    optimizer = torch.optim.Adam(parameters, lr=0.01, weight_decay=5e-4)
    for _ in range(EPOCHS):
        optimizer.zero_grad()
        torch.nn.functional.cross_entropy(logits()[at], targets).backward()
        optimizer.step()
    return logits().argmax(dim=1).numpy()


def speed(args):
    heading("Time, with 40 labels a class")
    for name in ASKED:
        data = Published(args.kinds / name)
        given = data.graph, data.kind, data.part(40, "train"), data.features
        ours, inputs = seconds(lambda: by_kinds(*given)), merged_inputs(*given)  # noqa: B023
        race(f"{name}, merged", lambda: merged(*inputs), ours)  # noqa: B023
        found, tested = [], data.part(40, "test")
        theirs = seconds(lambda: found.append(relational_gcn(*given)), most=1)  # noqa: B023
        f1 = f1_score(tested, found[0][tested.index], average="macro")
        race(f"{name}, relational GCN", theirs, ours, f"its macro-F1 is {100 * f1:.1f}")


def hub(args):
    """Every account pays one merchant, and that merchant has as many terminals."""
    heading("One hub, on a path of two relations", "neighbours", "time")
    for n in (args.accounts // 10, args.accounts):
        tables = account_tables(n, payments=1)
        links = {
            "used": tables["logins"],
            "paid": pd.DataFrame({"account": range(n), "merchant": 0}),
            "runs": pd.DataFrame({"merchant": 0, "terminal": range(n)}),
        }
        given = ts.from_tables(links), "account", tables["accounts"]["class"][:1000]
        row(f"{n:,}", duration(seconds(lambda: by_kinds(*given), most=1)))  # noqa: B023


LARGE = """
import numpy as np, pandas as pd, nx_treessl as ts
from nx_treessl.sample_graphs.accounts import account_tables
n, rng = {n}, np.random.default_rng(0)
tables = account_tables(n, payments=14)
visits = pd.DataFrame(rng.integers(n, size=(43 * n // 10, 2)), columns=["account", "address"])
links = dict(used=tables["logins"], paid=tables["payments"], seen=visits)
labels = tables["accounts"]["class"][:: n // 2000]
"""


def large(args):
    heading(f"{args.accounts:,} accounts, and 20 rows for each", "step", "time", "peak memory")
    setup, read = LARGE.format(n=args.accounts), "graph = ts.from_tables(links)\n"
    classified = "ts.classify(graph, labels, kind='account', seed=0)"
    without_kinds = read + "graph = ts.prepare(graph.to_scipy())"
    for name, before, work in (
        ("from_tables", "", read),
        ("classify", read, classified),
        ("classify, merged", without_kinds, "ts.classify(graph, labels, seed=0)"),
    ):
        taken, peak, _ = in_new_process(setup + before, work)
        row(name, duration(taken), f"{peak:.1f} GiB")


PARTS = {part.__name__: part for part in (accuracy, accounts, speed, hub, large)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kinds", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS))
    parser.add_argument("--accounts", type=int, default=1_000_000)
    arguments = parser.parse_intermixed_args()
    for part in arguments.parts:
        PARTS[part](arguments)
