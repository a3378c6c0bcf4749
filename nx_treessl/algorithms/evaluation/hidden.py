"""What each seed gets while its label is hidden: from a fit's own trials, or from new fits."""

from typing import NamedTuple

import numpy as np

from ...keys import lowest, node_keys
from ...labels import Seeds
from ...prediction.model import Model
from ..automatic.classifier import Classifier
from ..automatic.forecast.review import share_above
from .folds import cross_validate

_COMPARED_NODES = 20_000


class Hidden(NamedTuple):
    seeds: Seeds  # those that were tested
    choice: np.ndarray  # -1 where there was no path to another label
    scores: np.ndarray  # seeds × classes, as shares of the row
    depth: np.ndarray  # the share of the unlabelled nodes that score higher for the seed's class


def hidden_by_refitting(model: Model, folds: int, random_seed: int) -> Hidden:
    graph, seeds, count = model.graph, model.seeds, len(model.seeds.nodes)
    others = np.delete(np.arange(len(graph)), seeds.nodes)
    others = others[lowest(node_keys(graph)[others], _COMPARED_NODES, random_seed)]
    tested, choice, depth = np.zeros(count, bool), np.zeros(count, int), np.zeros(count)
    scores = np.zeros((count, len(seeds.classes)))
    for hidden, outcome in cross_validate(
        graph, seeds, folds, random_seed, lambda rest: model.refit(rest).predict()
    ):
        shares = outcome.scores / np.maximum(outcome.scores.sum(axis=1, keepdims=True), 1e-300)
        tested[hidden], choice[hidden] = True, outcome.choice[seeds.nodes[hidden]]
        scores[hidden] = shares[seeds.nodes[hidden]]
        depth[hidden] = _depths(seeds.labels[hidden], scores[hidden], shares[others])
    return Hidden(seeds.only(tested), choice[tested], scores[tested], depth[tested])


def hidden_in_fit(model: Model) -> Hidden | None:
    """From the trials by which `classify` weighed its evidence, or None if there were none."""
    if not isinstance(model, Classifier) or model.holdout is None or not model.fitted.n_tested:
        return None
    seeds, places, weighing = model.seeds, model.holdout.tested, model.holdout.weighing
    allowed = model.allowed()

    def chances(logits: np.ndarray, nodes: np.ndarray) -> np.ndarray:
        found = model.fitted.forecast.calibration.probabilities(logits.astype(np.float64)).T
        found = found if allowed is None else found * allowed[nodes]
        return np.asarray(found / np.maximum(found.sum(axis=1, keepdims=True), 1e-300))

    found = chances(weighing.hidden_logits, seeds.nodes[places])
    others = chances(weighing.sample_logits, model.holdout.sample)[:, model.columns]
    count = len(seeds.nodes)
    choice, scores, depth = np.full(count, -1), np.zeros((count, others.shape[1])), np.ones(count)
    choice[places] = np.argsort(model.columns)[found.argmax(axis=1)]
    scores[places] = found[:, model.columns]
    depth[places] = _depths(seeds.labels[places], scores[places], others)
    tested = np.union1d(places, _stranded(model, len(places)))
    return Hidden(seeds.only(tested), choice[tested], scores[tested], depth[tested])


def _stranded(model: Classifier, n_tested: int) -> np.ndarray:
    """Seeds that no other of their class reaches. The fit hides none, since each would be wrong.

    If it tested just a part of the other seeds, this is as large a part of them.
    """
    seeds, inputs = model.seeds, model.inputs
    groups = seeds.labels if inputs.knows_nodes else seeds.groups(model.graph.component)
    is_alone = np.bincount(groups)[groups] == 1
    places = np.flatnonzero(is_alone & (np.bincount(seeds.labels)[seeds.labels] > 1))
    count = round(len(places) * n_tested / np.count_nonzero(~is_alone))
    return places[lowest(inputs.keys[seeds.nodes[places]], count, 0)]


def _depths(labels: np.ndarray, scores: np.ndarray, others: np.ndarray) -> np.ndarray:
    depths = np.zeros(len(labels))
    for k in np.unique(labels):
        depths[labels == k] = share_above(scores[labels == k, k], others[:, k])
    return depths
