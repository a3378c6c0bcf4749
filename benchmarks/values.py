"""`regress` beside its peers: R², intervals, odd values, suggestions, time and growth.

Usage: python benchmarks/values.py TARGETS ATTRIBUTED [--nodes N] [PART ...]
TARGETS has the Twitch graphs and the peers' figures in PEERS-values.tsv; ATTRIBUTED, the counties.
"""

import argparse
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import scipy.sparse as sp
from sklearn.decomposition import TruncatedSVD
from sklearn.ensemble import RandomForestRegressor
from sklearn.metrics import r2_score
from timing import duration, geometric_mean, heading, in_new_process, race, row

import nx_treessl as ts

BUDGETS, SEEDS = (50, 300, 1500), (0, 1)
COUNTY_TARGETS = {
    "income": "Median_Household_Income_2017",
    "unemployment": "Unemployment_rate_2016",
    "degrees": "BachelorRate2016",
}


class Task(NamedTuple):
    name: tuple[str, str]
    links: sp.csr_array
    features: Any
    values: np.ndarray  # NaN where there is none

    def draw(self, count, seed):
        """The known nodes, and the others that have a value."""
        eligible = np.flatnonzero(~np.isnan(self.values))
        return np.split(np.random.default_rng(seed).permutation(eligible), [count])

    def regress(self, known, values=None):
        values = self.values if values is None else values
        given = dict(zip(known.tolist(), values[known].tolist(), strict=True))
        return ts.regress(self.links, given, features=self.features, seed=0)


def symmetric(edges, nodes):
    ends = tuple(nodes.get_indexer(edges[end]) for end in ("source", "target"))
    arcs = sp.csr_array((np.ones(len(edges)), ends), (len(nodes), len(nodes)))
    return arcs.maximum(arcs.T)


def tasks(args):
    folder = args.attributed / "us-counties"
    edges = pd.read_csv(folder / "edges.csv.gz", dtype=str)
    table = pd.read_csv(folder / "nodes.csv.gz", dtype=str).rename(columns=str.strip)
    table = table.set_index("FIPS")
    for name in table.columns[2:]:
        table[name] = pd.to_numeric(table[name].str.replace("[$, ]", "", regex=True))
    nodes = pd.Index(sorted({*edges.source, *edges.target, *table.index}))
    table, links = table.reindex(nodes).reset_index(drop=True), symmetric(edges, nodes)
    for target, name in COUNTY_TARGETS.items():
        yield Task(("us-counties", target), links, table.drop(columns=name), table[name].to_numpy())
    for graph in ("twitch-ptbr", "twitch-ru"):
        folder = args.targets / graph
        table = pd.read_csv(folder / "values.csv.gz", index_col="node").sort_index()
        links = symmetric(pd.read_csv(folder / "edges.csv.gz"), table.index)
        games = sp.csr_array(sp.load_npz(folder / "features.npz"))
        yield Task((graph, "views"), links, games, np.log1p(table.views.to_numpy()))
        yield Task((graph, "days"), links, games, table.days.to_numpy(float))


def forest_residuals(task, known):
    """A forest on the features, the neighbours' and the degree; then its residuals are spread."""
    if sp.issparse(task.features):
        own = TruncatedSVD(64, random_state=0).fit_transform(task.features.astype(float))
    else:
        numbers = task.features.select_dtypes("number")
        own = numbers.fillna(numbers.mean()).to_numpy()
    degrees = task.links.sum(axis=1)[:, None]
    columns = np.hstack([own, task.links @ own / np.maximum(degrees, 1), np.log1p(degrees)])
    forest = RandomForestRegressor(oob_score=True, n_jobs=-1, random_state=0)
    forest.fit(columns[known], task.values[known])
    residuals = np.zeros(len(own))
    for _ in range(50):
        residuals[known] = task.values[known] - forest.oob_prediction_
        residuals = task.links @ residuals / np.maximum(degrees[:, 0], 1)
    return forest.predict(columns) + residuals


def scores(result, values, tested):
    """R², and the share of the values that the intervals hold."""
    value, low, high = (np.asarray(c)[tested] for c in (result.value, result.low, result.high))
    truth = values[tested]
    return r2_score(truth, value), np.mean((low <= truth) & (truth <= high))


def accuracy(args):
    """On the peers' own draws."""
    table = pd.read_csv(args.targets / "PEERS-values.tsv", sep="\t", index_col=[0, 1, 2])
    table = table.sort_index()
    table["best peer"] = table.max(axis=1)
    for task in tasks(args):
        for budget in BUDGETS:
            draws = [task.draw(budget, seed) for seed in SEEDS]
            found = [scores(task.regress(known), task.values, rest) for known, rest in draws]
            table.loc[(*task.name, budget), ["regress", "held"]] = np.mean(found, axis=0)
    print(table.round(3).to_string(), "\n\nmean\n", table.mean().round(3).to_string(), sep="")
    print(f"The intervals hold {table.held.min():.1%} at the least.")


def odd(args):
    """With 300 known values: raw view counts, and one value that is a thousand times too large."""
    heading("Odd values", "target", "case", "R²", "as usual", "held", "least low")
    for task in tasks(args):
        known, rest = task.draw(300, 2)
        usual, _ = scores(task.regress(known), task.values, rest)
        wild = task.values.copy()
        wild[known[0]] *= 1000
        result = task.regress(known, wild)
        cases = [("one wild", *scores(result, task.values, rest), result.low.min())]
        if task.name[1] == "views":
            result = task.regress(known, counts := np.expm1(task.values))
            r2 = r2_score(task.values[rest], np.log1p(result.value.to_numpy()[rest]))
            cases.append(
                ("raw counts, R² of logs", r2, scores(result, counts, rest)[1], result.low.min())
            )
        for case, r2, held, least in cases:
            row(
                " ".join(task.name),
                case,
                f"{r2:.3f}",
                f"{usual:.3f}",
                f"{held:.1%}",
                f"{least:,.1f}",
            )


def suggestions(args):
    """From 30 random values, 50 more that are suggested or random; R² on the nodes of neither."""
    heading("Suggestions", "target", "random", "suggested")
    means = []
    for task in tasks(args):
        found = []
        for seed in range(2, 7):
            known, rest = task.draw(30, seed)
            chosen = task.regress(known).suggest(50, np.flatnonzero(np.isnan(task.values)))
            tested = np.setdiff1d(rest[50:], chosen)
            results = [task.regress(np.append(known, more)) for more in (rest[:50], chosen)]
            found.append([scores(result, task.values, tested)[0] for result in results])
        means.append(np.mean(found, axis=0))
        row(" ".join(task.name), *(f"{r2:.3f}" for r2 in means[-1]))
    row("mean", *(f"{r2:.3f}" for r2 in np.mean(means, axis=0)))


def speed(args):
    """From the matrix and the raw features, with nothing prepared on either side."""
    heading("Time against forest_residuals")
    ratios = []
    counties, *others = [task for task in tasks(args) if task.name[1] in ("income", "views")]
    # The peer reads only the numbers. In the counties' whole table we also read states and names.
    numbers = counties.features.select_dtypes("number")
    alike = counties._replace(name=(*counties.name, "(numbers only)"), features=numbers)
    for task in (counties, alike, *others):
        for budget in BUDGETS[1:]:
            known, rest = task.draw(budget, 0)
            r2 = r2_score(task.values[rest], forest_residuals(task, known)[rest])
            ratios.append(
                race(
                    f"{' '.join(task.name)}, {budget:,} known",
                    lambda task=task, known=known: forest_residuals(task, known),
                    lambda task=task, known=known: task.regress(known).to_pandas(),
                    f"the peer's R² is {r2:.2f}",
                )
            )
    geometric_mean(ratios)


GENERATED = """
import numpy as np, scipy.sparse as sp, nx_treessl as ts
n, rng = {n}, np.random.default_rng(0)
source = np.arange(n).repeat(5)
in_group = source // 200 * 200 + rng.integers(200, size=len(source))
target = np.where(rng.random(len(source)) < 0.8, in_group % n, rng.integers(n, size=len(source)))
links = sp.csr_array((np.ones(len(source)), (source, target)), (n, n))
links, features = links + links.T, rng.standard_normal((n, 8))
values = rng.standard_normal(n // 200 + 1).repeat(200)[:n] + features[:, 0] + np.abs(features[:, 1])
values += 0.5 * rng.standard_normal(n)
known = rng.permutation(n)[: n // 10]
given = dict(zip(known.tolist(), values[known].tolist()))
ts.regress(links[:500, :500], dict(enumerate(values[:50])), features=features[:500])
"""
SCORED = """
table = ts.regress(links, given, features=features, seed=0).to_pandas().assign(truth=values)
table = table[~table.seed]
r2 = 1 - ((table.value - table.truth) ** 2).mean() / table.truth.var()
result = r2, table.truth.between(table.low, table.high).mean()
"""


def growth(args):
    """Generated groups of 200 nodes, with 5 edges and 8 features a node, and a tenth known."""
    heading("Growth", "nodes", "known", "time", "peak", "R²", "held")
    for n in (args.nodes // 16, args.nodes // 4, args.nodes):
        seconds, peak, (r2, held) = in_new_process(GENERATED.format(n=n), SCORED)
        row(
            f"{n:,}",
            f"{n // 10:,}",
            duration(seconds),
            f"{peak:.1f} GiB",
            f"{r2:.2f}",
            f"{held:.1%}",
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (accuracy, odd, suggestions, speed, growth)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", type=Path)
    parser.add_argument("attributed", type=Path)
    parser.add_argument("parts", nargs="*", metavar="PART", help=", ".join(parts))
    parser.add_argument("--nodes", type=int, default=1_000_000, help="of the largest graph")
    arguments = parser.parse_intermixed_args()
    for part in arguments.parts or parts:
        parts[part](arguments)
