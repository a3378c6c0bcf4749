"""A task is a graph with a draw of labels: what `classify` would infer from, and the truth."""

import pickle
from typing import NamedTuple

import numpy as np
from scipy.sparse.csgraph import dijkstra

import nx_treessl as ts
from benchmarks.inputs import draw_at_random, draw_labels, draw_suggested, one_against_rest
from nx_treessl.algorithms.automatic.evidence import FAMILIES
from nx_treessl.algorithms.automatic.holdout import hold_out
from nx_treessl.algorithms.automatic.inputs import prepare_inputs
from nx_treessl.algorithms.automatic.problem import Problem
from nx_treessl.labels import encode


class Budget(NamedTuple):
    draws: int
    weight: float
    shares_known: float  # roughly, how much of the class shares such labels reveal


BUDGETS = {
    1: Budget(6, 1, 0),
    2: Budget(2, 0.3, 0),
    3: Budget(2, 0.3, 0.05),
    5: Budget(5, 1, 0.15),
    20: Budget(3, 1, 0.4),
    0.1: Budget(2, 1, 1),
    0.7: Budget(1, 0.3, 1),
    "random": Budget(3, 0.6, 0.7),
    "hundreds": Budget(0, 0, 1),
    "uneven": Budget(2, 0.4, 0.1),
    "lopsided": Budget(1, 0.2, 0),
    "suggested": Budget(1, 0.7, 0.5),
    "typical": Budget(2, 0.5, 0.1),
    "rare": Budget(3, 0.7, 0.7),
    "clumped": Budget(2, 0.5, 0.1),
}
_TESTED_CELLS = 4000
_MINOR = 0.3  # a graph of this weight or less gets one draw of each budget, and no suggestions


class Task(NamedTuple):
    graph: str
    variant: str
    budget: object
    weight: float
    problem: Problem
    evidence: np.ndarray  # members × classes × tested nodes, from all the labels
    truth: np.ndarray  # of the tested nodes; -1 for a class with no label
    shares: np.ndarray  # the true ones

    def without(self, families=()):
        """The task less those `families`, and less any that the package no longer has."""
        members, wanted = self.problem.members, FAMILIES.keys() - set(families)
        kept = [at for at, member in enumerate(members) if member.family in wanted]
        problem = self.problem._replace(
            members=[members[at] for at in kept],
            hidden=self.problem.hidden[kept].astype(np.float32),
            sample=self.problem.sample[kept],
        )
        return self._replace(problem=problem, evidence=self.evidence[kept].astype(np.float32))


def draw(graph, labelled, budget, rng):
    """The classes to find, and labels of them."""
    classes = labelled.classes
    count = classes.max() + 1
    if budget == "rare":
        classes = one_against_rest(classes, np.exp(rng.uniform(np.log(0.02), np.log(0.3))))
        return classes, draw_labels(classes, rng.choice([10, 20, 20, 40]), rng)
    if budget == "random":
        return classes, draw_at_random(classes, min(rng.integers(15, 120), len(classes) // 3), rng)
    if budget == "hundreds":
        return classes, draw_at_random(classes, rng.choice([200, 400, 800]), rng)
    if budget == "suggested":
        size = min(rng.choice([15, 30, 30, 60]), len(classes) // 3)
        return classes, draw_suggested(graph, classes, size, rng, labelled.features)
    if budget == "typical":
        return classes, draw_typical(labelled, rng.choice([2, 3, 5, 10]), rng)
    if budget == "clumped":
        return classes, draw_clumped(labelled, rng.choice([5, 10, 20]), rng)
    if budget not in ("uneven", "lopsided"):
        return classes, draw_labels(classes, budget, rng)
    sizes = rng.choice([1, 2, 5, 10, 20, 40], count)
    if budget == "lopsided":
        sizes = np.where(np.arange(count) == rng.integers(count), 10, 1)
    drawn = [draw_labels(classes, size, rng) for size in sizes]
    return classes, {v: k for k, labels in enumerate(drawn) for v in labels if labels[v] == k}


def draw_typical(labelled, per_class, rng):
    """As people often label: well-linked nodes, most of whose neighbours are of their class."""
    classes, (ends, others) = labelled.classes, labelled.symmetric.nonzero()
    alike = np.bincount(ends, classes[ends] == classes[others], len(classes))
    purity = (alike + 0.5) / (np.bincount(ends, minlength=len(classes)) + 1)
    appeal = np.log(alike + 1) + 4 * np.log(purity) + 0.5 * rng.gumbel(size=len(classes))
    return _most_appealing(classes, appeal, per_class)


def draw_clumped(labelled, per_class, rng):
    """As people label who follow links: the nodes around a few starting points."""
    starts = rng.choice(len(labelled.classes), rng.choice([1, 3, 10]))
    hops = dijkstra(labelled.symmetric, indices=starts, unweighted=True, min_only=True)
    appeal = rng.gumbel(size=len(hops)) - 4 * np.minimum(hops, 20)
    return _most_appealing(labelled.classes, appeal, per_class)


def _most_appealing(classes, appeal, per_class):
    labels = {}
    for k in range(classes.max() + 1):
        members = np.flatnonzero(classes == k)
        count = max(min(per_class, len(members) // 2), 1)
        labels |= dict.fromkeys(members[np.argsort(-appeal[members])[:count]].tolist(), k)
    return labels


def load_tasks(graphs, cache):
    """The tasks of all `graphs`, as `training_graphs` gives them. Each has a file in `cache`."""
    return cached_tasks(make_tasks, graphs, cache, "pickle")


def cached_tasks(make, graphs, cache, suffix):
    """What `make` yields for each of the `graphs`, made once and kept in a file."""
    cache.mkdir(parents=True, exist_ok=True)
    for labelled, variant, importance in graphs:
        path = cache / f"{labelled.name}.{variant}.{suffix}"
        if not path.exists():
            path.write_bytes(pickle.dumps(list(make(labelled, variant, importance))))
        yield from pickle.loads(path.read_bytes())


def budgets_for(variant, importance):
    """Fewer draws where they matter less, and random samples for tables, as their users bring."""
    if variant in ("generated table", "generated thresholds"):
        draws = {1: 1, 3: 1, 5: 1, 20: 1, "random": 3, "hundreds": 1}
        return {
            name: BUDGETS[name]._replace(draws=n, weight=0.7 * n + 0.3) for name, n in draws.items()
        }
    usual = {name: budget for name, budget in BUDGETS.items() if budget.draws}
    if importance > _MINOR or variant == "generated":
        return usual
    del usual["suggested"]
    return {name: budget._replace(draws=1 + (name == 5)) for name, budget in usual.items()}


def make_tasks(labelled, variant, importance):
    """Draws of labels on one graph, whose weights add up in proportion to its `importance`."""
    graph = labelled.arcs
    if isinstance(graph, ts.PreparedGraph):
        labelled = labelled._replace(arcs=graph.to_scipy())
    else:
        graph = ts.prepare(graph, directed=labelled.directed)
    inputs = prepare_inputs(graph, labelled.features)
    labelled = labelled._replace(features=inputs.encoded)  # lest suggestions encode them again
    for budget, (draws, weight, _) in budgets_for(variant, importance).items():
        for repeat in range(draws):
            rng = np.random.default_rng(
                list(f"{labelled.name} {variant} {budget} {repeat}".encode())
            )
            classes, labels = draw(graph, labelled, budget, rng)
            known = _examine(inputs, classes, labels, rng)
            yield Task(labelled.name, variant, budget, importance * weight / draws, *known)


def _examine(inputs, classes, labels, rng):
    seeds = encode(inputs.graph, labels)
    problem, tables, _, _ = hold_out(inputs, seeds, int(rng.integers(2**32)))
    others = np.setdiff1d(np.flatnonzero(classes >= 0), seeds.nodes)
    tested = rng.permutation(others)[: min(_TESTED_CELLS // len(seeds.classes), 1000)]
    column = np.full(classes.max() + 1, -1)
    column[list(seeds.classes)] = np.arange(len(seeds.classes))
    sizes = np.bincount(classes[classes >= 0])[list(seeds.classes)]
    problem = problem._replace(
        hidden=problem.hidden.astype(np.float16),
        sample=problem.sample.astype(np.float16),
    )
    evidence = tables.at(tested).astype(np.float16)
    return problem, evidence, column[classes[tested]], sizes / sizes.sum()
