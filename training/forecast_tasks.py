"""Tasks for the forecast. They have more of the handfuls of labels with which people begin."""

import numpy as np

import nx_treessl as ts
from benchmarks.inputs import draw_at_random
from nx_treessl.algorithms.automatic.forecast.coverage import measure_coverage
from nx_treessl.algorithms.automatic.inputs import prepare_inputs

from .tasks import Task, cached_tasks, draw

SUGGESTED, RANDOM = (3, 5, 8, 13, 22, 40), (7, 20, 50)
OTHERS = 1, 1, 1, 2, 5, 20, 0.1, "typical", "rare", "uneven"
OTHERS_IF_MINOR = 1, 5, "random"
SUGGESTED_WEIGHT = 3  # one run of them stands for much of what people do
_TESTED_CELLS = 4000


def load_tasks(graphs, cache):
    """Pairs of a task and its coverage. Each of the `graphs` has a file in `cache`."""
    return cached_tasks(make_tasks, graphs, cache, "forecast.pickle")


def make_tasks(labelled, variant, importance):
    graph, classes = labelled.arcs, labelled.classes
    if isinstance(graph, ts.PreparedGraph):
        labelled = labelled._replace(arcs=graph.to_scipy())
    else:
        graph = ts.prepare(graph, directed=labelled.directed)
    features = prepare_inputs(graph, labelled.features).encoded
    rng = np.random.default_rng(list(f"{labelled.name} {variant}".encode()))
    is_minor = importance <= 0.3 and variant != "generated"
    first = None

    def classify(labels):
        """By `with_labels`, which prepares the features just once."""
        nonlocal first
        if first is None:
            return (first := ts.classify(graph, labels, features=features, seed=rng))
        return first.with_labels(dict.fromkeys(first.seeds) | labels)

    def task(budget, prediction, classes, weight=1):
        known = _examine(prediction.model, classes, rng)
        found = Task(labelled.name, variant, budget, weight * min(importance, 1) ** 0.5, *known)
        model = prediction.model
        return found, measure_coverage(model.inputs, model.seeds, model.holdout.sample)

    for budget in OTHERS_IF_MINOR if is_minor else OTHERS:
        wanted, labels = draw(graph, labelled, budget, rng)
        yield task(budget, classify(labels), wanted)
    if is_minor:
        return
    for count in RANDOM:
        labels = draw_at_random(classes, min(count, len(classes) // 3), rng)
        yield task(f"{count} at random", classify(labels), classes)
    labels, prediction, unknown = {}, None, np.flatnonzero(classes < 0)
    for count in SUGGESTED:
        more, options = count - len(labels), {"features": features, "seed": rng}
        if prediction is None:
            asked = ts.suggest_nodes(graph, labels, more, exclude=unknown, **options)
        else:
            asked = prediction.suggest(more, unknown)
        labels |= {v: int(classes[v]) for v in asked}
        if len(set(labels.values())) > 1:
            prediction = classify(labels)
            yield task(f"{count} suggested", prediction, classes, SUGGESTED_WEIGHT)


def _examine(model, classes, rng):
    """The problem that the fit has solved, and the evidence and the truth at some other nodes."""
    problem, order = model.holdout.problem, list(model.fitted.classes)
    others = np.setdiff1d(np.flatnonzero(classes >= 0), model.seeds.nodes)
    tested = rng.permutation(others)[: min(_TESTED_CELLS // len(order), 1000)]
    column = np.full(classes.max() + 1, -1)
    column[order] = np.arange(len(order))
    sizes = np.bincount(classes[classes >= 0])[order]
    halved = {name: getattr(problem, name).astype(np.float16) for name in ("hidden", "sample")}
    evidence = model.tables.at(tested).astype(np.float16)
    return problem._replace(**halved), evidence, column[classes[tested]], sizes / sizes.sum()
