"""Generated tables of ages, amounts, hours and categories, and graphs whose classes are rules."""

import numpy as np
import pandas as pd
from scipy.stats import norm, rankdata

from benchmarks.inputs import Labelled, undirected

# How a class follows from the columns. Real tables are mostly a mix, and mostly noisy.
CAUSES = ("rules", "linear", "mixed", "segments")
_SORTS = {"age": 3, "amount": 3, "hour": 1, "count": 2, "flag": 3, "category": 3}


def business_table(n, cause, n_classes, noise, rng):
    """A DataFrame and its classes. `noise` is 0.1 for a clear class and 1.5 for a vague one."""
    width, n_factors = rng.integers(6, 26), rng.integers(2, 6)
    shares = np.sort(rng.dirichlet(np.full(n_classes, 2.5)) + 0.1 / n_classes)
    shares /= shares.sum()
    factors = rng.normal(size=(n, n_factors))
    if cause == "segments":  # the class comes first, and shapes the columns
        classes = rng.choice(n_classes, n, p=shares)
        centres = rng.normal(size=(n_classes, 2, n_factors)) / (0.3 + noise)
        factors += centres[classes, rng.integers(2, size=n)]
    loadings = rng.normal(size=(n_factors, width)) * (rng.random((n_factors, width)) < 0.4)
    hidden = _standard(factors @ loadings + rng.normal(size=(n, width)))
    odds = np.array(list(_SORTS.values()))
    sorts = ["age", "amount", *rng.choice(list(_SORTS), width - 2, p=odds / odds.sum())]
    table = pd.DataFrame(
        {f"{sort}_{at}": _column(sort, hidden[:, at], rng) for at, sort in enumerate(sorts)}
    )
    if cause != "segments":
        classes = _classes(_ranks(table, rng), cause, shares, noise, rng)
    for name in table.columns[rng.random(width) < 0.1]:
        table[name] = table[name].mask(rng.random(n) < rng.uniform(0.01, 0.15))
    return table, classes


def threshold_graph(name, n, source, n_classes, noise, rng):
    """A graph with a table, whose classes are rules.

    They are rules on a node's "own" columns, with useless links; on those, with links that tend to
    join "alike" nodes; or on what is "around" it too: its degree and its neighbours' means.
    """
    table, classes = business_table(n, "rules", n_classes, noise, rng)
    activity = rng.pareto(2.5, n) + 0.5
    ends, others = rng.choice(n, (2, n * rng.integers(3, 10)), p=activity / activity.sum())
    if source == "alike":
        kept = (classes[ends] == classes[others]) | (rng.random(len(ends)) < rng.uniform(0.2, 0.7))
        ends, others = ends[kept], others[kept]
    arcs = undirected(n, ends, others)
    if source == "around":
        degrees, own = arcs.sum(axis=1), _ranks(table.iloc[:, :2].ffill().bfill(), rng)
        means = arcs @ table.iloc[:, :2].fillna(0).to_numpy() / np.maximum(degrees, 1)[:, None]
        ranks = np.c_[own, rankdata(np.c_[means, degrees], axis=0) / (n + 1)]
        classes = _classes(ranks, "rules", np.bincount(classes) / n, noise, rng)
    return Labelled(name, arcs, classes, features=table)


def business_tables(count, n=2000, seed=0):
    """Triples of a name, a table and its classes."""
    for number in range(count):
        rng, cause = np.random.default_rng([seed, number]), CAUSES[number % len(CAUSES)]
        n_classes, noise = rng.choice([2, 2, 2, 3, 5]), rng.choice([0.1, 0.5, 1.0, 1.5])
        yield f"{cause}-{number}", *business_table(n, cause, n_classes, noise, rng)


def threshold_graphs(count, n=2000, seed=0):
    for number in range(count):
        rng = np.random.default_rng([seed, number, 1])
        source = ("own", "alike", "around")[number % 3]
        n_classes, noise = rng.choice([2, 2, 3]), rng.choice([0.05, 0.3, 0.7])
        yield threshold_graph(f"{source}-{number}", n, source, n_classes, noise, rng)


def _column(sort, hidden, rng):
    place = norm.cdf(hidden)
    if sort == "age":
        return np.round(18 + 62 * place**1.3)
    if sort == "amount":
        return np.round(np.exp(rng.uniform(2, 9) + rng.uniform(0.3, 1.5) * hidden), 2)
    if sort == "hour":
        return np.floor(24 * place)
    if sort == "count":
        return rng.poisson(np.exp(rng.uniform(-1.5, 1.5) + 0.7 * hidden)).astype(float)
    if sort == "flag":
        return (place < rng.uniform(0.05, 0.5)).astype(float)
    cuts = rng.dirichlet(np.full(rng.choice([2, 3, 4, 6, 12, 40]), 1.5)).cumsum()[:-1]
    names = np.array([f"kind {chr(97 + at % 26) * (1 + at // 26)}" for at in range(len(cuts) + 1)])
    return rng.permutation(names)[np.searchsorted(cuts, place)]


def _ranks(table, rng):
    """Each cell's place in its column, from 0 to 1. Categories are put in a random order."""
    columns = []
    for _, cells in table.items():
        codes, values = pd.factorize(cells, sort=True)
        is_number = pd.api.types.is_numeric_dtype(cells)
        columns.append(rankdata(codes if is_number else rng.permutation(len(values))[codes]))
    return np.column_stack(columns) / (len(table) + 1)


def _classes(ranks, cause, shares, noise, rng):
    """Each class in turn takes its share of the rows that are left, by a score of its own."""
    classes = np.full(len(ranks), len(shares) - 1)
    left, score = np.arange(len(ranks)), _score(ranks, cause, rng)
    is_ordered = cause != "rules" and rng.random() < 0.5  # as grades are: bands of one score
    for k, share in enumerate(shares[:-1]):
        score = score if is_ordered else _score(ranks, cause, rng)
        noisy = (score + noise * rng.normal(size=len(score)))[left]
        if cause == "rules":  # a rule is met or not, whatever its share
            taken = noisy > min(score.max() / 2 + score.min() / 2 + noise, np.quantile(noisy, 0.95))
            taken &= noisy > np.quantile(noisy, 0.4)
        else:
            taken = noisy > np.quantile(noisy, 1 - share * len(ranks) / len(left))
        classes[left[taken]], left = k, left[~taken]
    return classes


def _score(ranks, cause, rng):
    width = ranks.shape[1]
    slopes = rng.normal(size=width) * rng.exponential(size=width) * (rng.random(width) < 0.7)
    linear = _standard(_standard(norm.ppf(ranks)) @ slopes)
    if cause == "linear":
        return linear
    rules = np.array([_rule(ranks, rng) for _ in range(rng.integers(2, 5))])
    if cause == "rules":
        return _standard(rules.any(axis=0))
    return _standard(linear + 1.3 * _standard(rng.normal(1, 0.5, len(rules)) @ rules))


def _rule(ranks, rng):
    """One to three conditions, each a tail or a band of a column, that some rows all meet."""
    while True:
        met, depth = np.ones(len(ranks), bool), rng.choice([1, 2, 2, 3])
        for column in rng.choice(ranks.shape[1], depth, replace=False):
            size = rng.uniform(0.05, 0.25) ** (1 / depth)
            start = rng.choice([0, 1, rng.random()]) * (1 - size)
            met &= (start <= ranks[:, column]) & (ranks[:, column] <= start + size)
        if 0.03 < met.mean() < 0.3:
            return met


def _standard(values):
    return (values - values.mean(axis=0)) / (values.std(axis=0) + 1e-12)
