"""`classify`: weigh many kinds of evidence by how well they predict the given labels."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ...convert import convert
from ...graph import PreparedGraph
from ...labels import Labels, Seeds, encode
from ...linalg.ranking import rank
from ...links import views_of
from ...prediction import Prediction
from ...prediction.model import Model, Outcome, require_room_for_scores
from ...runtime.checks import RandomSeed, resolve_seed
from ...runtime.errors import Function, InputError
from ...runtime.progress import report
from ...trees.forest import Forest
from ..generalized import Generalized
from .blend import context, fit_weights, softmax
from .evidence import KINDS, Evidence
from .holdout import draw_forests, evidence_at, held_out, plan_folds

_ACCURACY = 5e-5  # of a probability computed in single precision


def classify(
    G: Any, labels: Labels, *, weight: Hashable = "weight", seed: RandomSeed = None
) -> Prediction:
    """Classify nodes by a method tuned on the given labels. It has no parameters to choose.

    Each kind of evidence eⱼ (walks from the seeds, spanning trees, link direction,
    which classes link with which, and more) scores every node for every class, and

        P(v is k) ∝ exp Σⱼ wⱼ eⱼ(v, k).

    The weights start from a prior that suits most graphs, and move as far as the labels
    warrant when each is hidden in turn. With one label per class the prior decides, and it
    assumes that linked nodes tend to be alike.

    Parameters
    ----------
    G : NetworkX graph, SciPy sparse array or PreparedGraph
        Weights are similarities. Direction is used where it helps.
    labels : mapping, pandas Series or str
        Node → class, or the name of a node attribute. None and NaN mean unlabelled.
    weight : str or None
        The edge attribute that holds the weight. None gives every edge weight 1.
    seed : int, random state or None
        Fixes the folds and the trees.

    Returns
    -------
    Prediction
        Its `scores` and `confidence` are probabilities, and its `method` has the weights.

    Examples
    --------
    >>> prediction = ts.classify(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"}, seed=0)
    >>> prediction[5], bool(prediction.confidence[5] > 0.9)
    ('Mr. Hi', True)
    """
    fixed = resolve_seed(seed)
    graph = convert(G, weight)
    return Prediction(fit(graph, encode(graph, labels), fixed))


def fit(graph: PreparedGraph, seeds: Seeds, fixed: int) -> "Blend":
    if len(seeds.classes) < 2:
        raise InputError(
            f"every label is {seeds.classes[0]!r}, and one class gives no probabilities: label "
            "some nodes of another class, or list the nodes most like these with ",
            Function("rank_similar"),
        )
    require_room_for_scores(len(graph), seeds, 8)
    report("Spreading the labels")
    hidden = plan_folds(graph, seeds, fixed)
    evidence = Evidence(
        graph, seeds, bool(hidden), draw_forests(graph, seeds, fixed) if hidden else []
    )
    examples = held_out(graph, evidence, hidden) if hidden else None
    weights = fit_weights(context(graph, evidence.counts), examples)
    return Blend(graph, seeds, evidence, weights, examples is not None, evidence.forests, fixed)


@dataclass
class Blend(Model):
    """The weights that `classify` settled on."""

    graph: PreparedGraph
    seeds: Seeds
    tables: Evidence
    weights: np.ndarray
    checked: bool  # against held-out labels
    forests: list[Forest]
    seed: int
    _used: set[str] = field(default_factory=set)

    def describe(self) -> dict[str, Any]:
        weights = {
            kind: round(w, 3)
            for kind, w in zip(KINDS, self.weights.tolist(), strict=True)
            if kind in self._used
        }
        return {"name": "classify", "seed": self.seed, "checked": self.checked, "weights": weights}

    def refit(self, seeds: Seeds) -> "Blend":
        return fit(self.graph, seeds, self.seed)

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        evidence = self.tables
        asked, logits = slice(None) if rows is None else rows, None
        weights = dict(zip(KINDS, self.weights.astype(np.float32), strict=True))
        for kind, table in evidence.of_nodes():
            logits = weights[kind] * table[asked] + (0 if logits is None else logits)
            self._used.add(kind)
        for kind, row in evidence.of_classes().items():
            logits += weights[kind] * row
            self._used.add(kind)
        scores = np.ascontiguousarray(softmax(np.asarray(logits, np.float64)))
        # A class with no seed in the component is never chosen, but its chance still counts.
        kept = np.ones(len(scores))
        if evidence.possible is not None:
            scores = np.maximum(scores, 1e-300) * evidence.possible[asked]
            kept = scores.sum(axis=1)
            scores /= np.where(kept > 0, kept, 1)[:, None]
        choice, _, tied = rank(scores, _ACCURACY)
        confidence = np.minimum(kept * scores[np.arange(len(scores)), choice], 1)
        return Outcome(
            evidence.clamped(scores) if rows is None else scores, choice, confidence, tied
        )

    def influence(self, node: int) -> np.ndarray:
        return Generalized(views_of(self.graph).sharpened, self.seeds, alpha=0.8).influence(node)

    def evidence(self, node: int, label: int, rival: int) -> dict[str, float]:
        (weighted,) = (
            evidence_at(self.tables, np.array([node]), self.tables.of_classes()) * self.weights
        )
        return {
            KINDS[kind]: float(row[label] - row[rival])
            for kind, row in zip(KINDS, weighted.T, strict=True)
            if kind in self._used
        }
