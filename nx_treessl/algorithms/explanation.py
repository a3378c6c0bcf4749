"""Why a node has its class."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..convert import convert
from ..labels import Labels, encode
from ..prediction import Prediction
from ..runtime.checks import RandomSeed
from ..runtime.errors import InputError
from .automatic import Blend, classify


@dataclass(frozen=True, repr=False)
class Explanation:
    """What `explain` returns. It prints as a summary.

    Attributes
    ----------
    node, label, confidence
        The node, and its class and confidence in the prediction.
    scores : dict
        Class → its share of the node's scores, best first.
    shares : dict
        Seed → its share of all that reaches the node from the seeds, largest first.
    seed_classes : dict
        The class of each of those seeds.
    rival
        The best other class, or None.
    evidence : dict
        For `classify`: each kind of evidence → what it adds to the log-odds of `label` over
        `rival`, strongest first.
    is_seed : bool
        Whether the class was given.
    """

    node: Hashable
    label: Any
    confidence: float
    scores: dict[Hashable, float]
    shares: dict[Hashable, float]
    seed_classes: dict[Hashable, Hashable]
    rival: Any
    evidence: dict[str, float]
    is_seed: bool

    def __repr__(self) -> str:
        if self.label is None:
            return f"{self.node!r} has no class: no path leads from it to a seed."
        why = "as it was labelled" if self.is_seed else f"with confidence {self.confidence:.2f}"
        lines = [f"{self.node!r} is {self.label!r}, {why}.", "Seeds that reach it most:"]
        for seed, share in list(self.shares.items())[:5]:
            lines.append(f"  {share:6.1%}  {seed!r} ({self.seed_classes[seed]!r})")
        if self.evidence:
            lines.append(f"Evidence for {self.label!r} over {self.rival!r}, in log-odds:")
            lines += [f"  {odds:+6.2f}  {kind}" for kind, odds in list(self.evidence.items())[:5]]
        return "\n".join(lines)


def explain(
    G: Any,
    labels: Labels,
    node: Hashable,
    prediction: Prediction | None = None,
    *,
    weight: Hashable = "weight",
    seed: RandomSeed = None,
) -> Explanation:
    """Say why `node` has its class in a prediction.

    For `generalized_ssl` and the harmonic learner, the shares of a class's seeds add up to
    that class's share of the scores. For the perceptron they are the seeds' positive terms.
    For `classify` they are those of its short walks, and `evidence` has the whole account.

    Parameters
    ----------
    G, labels
        The graph and the labels of the prediction.
    node : node
        The node to explain.
    prediction : Prediction, optional
        From any method. The default is ``classify(G, labels, weight=weight, seed=seed)``.

    Returns
    -------
    Explanation

    Examples
    --------
    >>> G, labels = nx.path_graph(5), {0: "a", 4: "b"}
    >>> print(ts.explain(G, labels, 1, ts.tree_ensemble_predict(G, labels)))
    1 is 'a', with confidence 0.50.
    Seeds that reach it most:
       75.0%  0 ('a')
       25.0%  4 ('b')
    """
    if prediction is not None and not isinstance(prediction, Prediction):
        raise InputError(f"prediction must be a Prediction, not {type(prediction).__name__}")
    graph = convert(G, weight) if prediction is None else prediction.graph
    at = graph.position(node)
    if prediction is None:
        prediction = classify(graph, labels, seed=seed)
    elif encode(graph, labels).to_dict(graph) != prediction.seeds:
        raise InputError("the prediction was made from other labels")
    rows = np.flatnonzero(prediction.positions == at)
    if not len(rows):
        raise InputError(f"node {node!r} is not among those that the prediction covers")
    graph.check_unchanged()
    seeds, model, classes = prediction._seeds, prediction._model, prediction.classes
    choice, row = prediction.class_index[rows[0]], prediction.scores[rows[0]]
    if choice < 0:
        return Explanation(node, None, 0.0, {}, {}, {}, None, {}, False)
    influence, given = model.influence(graph, seeds, at), prediction.seeds
    if not row.any():  # far away, where the scores underflow
        row = np.bincount(seeds.labels, influence, len(classes))
    shares = _largest_first(list(given), influence)
    scores = _largest_first(classes, row)
    rival = next((label for label in scores if label != classes[choice]), None)
    evidence = {}
    if isinstance(model, Blend) and rival is not None:
        parts = model.contributions(graph, seeds, at).items()
        odds = [(kind, float(part[choice] - part[classes.index(rival)])) for kind, part in parts]
        evidence = dict(sorted(odds, key=lambda item: -abs(item[1])))
    confidence, seed_classes = float(prediction.confidence[rows[0]]), {s: given[s] for s in shares}
    return Explanation(
        node,
        classes[choice],
        confidence,
        scores,
        shares,
        seed_classes,
        rival,
        evidence,
        node in given,
    )


def _largest_first(keys: Any, values: np.ndarray) -> dict[Hashable, float]:
    total = values.sum()
    return {
        keys[at]: float(values[at] / total)
        for at in np.argsort(-values, kind="stable")
        if values[at] > 0
    }
