"""The model that `classify` fits."""

from collections.abc import Hashable, Mapping
from functools import cached_property
from typing import Any

import numpy as np

from ...labels import Seeds
from ...linalg.ranking import rank
from ...prediction.model import Accuracy, Model, Outcome, Reasons, require_room_for_scores
from ...prediction.suggestion import Proximity
from ...runtime.blas import serial_blas
from ...runtime.errors import Function, InputError
from ..generalized import Generalized
from .accuracy import interval_around
from .columns import telling_columns
from .evidence import Inputs
from .evidence.walks import possible
from .given import shares_of_unlabelled
from .holdout import hold_out
from .inference import infer
from .prior import load_prior

_TIE = 2e-4  # the accuracy of the evidence, in single precision
_FAINT = 0.1  # log-odds
_SHORT_WALKS = 0.8  # the α of the walks by which a node is traced to the seeds
_NODES_FOR_SHARES = 20_000
_TABLES, _TABLES_WITH_FEATURES = 13, 20  # at the peak, counted in double precision


class Classifier(Model):
    """Kinds of evidence, weighed by how well they predict hidden labels."""

    def __init__(
        self, inputs: Inputs, seeds: Seeds, class_shares: Mapping[Hashable, float], seed: int
    ) -> None:
        if len(seeds.classes) < 2:
            raise InputError(
                f"every label is {seeds.classes[0]!r}, and one class gives no probabilities: label "
                "some nodes of another class, or list the nodes most like these with ",
                Function("rank_similar"),
            )
        self.inputs, self.graph, self.seeds = inputs, inputs.graph, seeds
        self.class_shares, self.seed = class_shares, seed
        given = shares_of_unlabelled(class_shares, seeds, len(self.graph))
        tables = _TABLES if inputs.features is None else _TABLES_WITH_FEATURES
        require_room_for_scores(len(self.graph), seeds, tables)
        with serial_blas():
            self._problem, self._tables, self._tested = hold_out(inputs, seeds, seed)
            self._inference = infer(load_prior(), self._problem, given)
        self._logits, self._calibration = self._weighed(), self._inference.calibration
        if given is not None and len(seeds.nodes) < len(self.graph):
            unlabelled = np.delete(np.arange(len(self.graph)), seeds.nodes)
            sample = self._logits[unlabelled[:: len(unlabelled) // _NODES_FOR_SHARES + 1]]
            self._calibration = self._calibration.with_shares(self._inference.fallback, sample.T)

    def describe(self) -> dict[str, Any]:
        weights = zip(self._problem.kinds, self._inference.weights.tolist(), strict=True)
        problem, features = self._problem, self.inputs.features
        sizes = problem.counts + self._inference.fallback * (len(self.graph) - problem.counts.sum())
        return {
            "name": "classify",
            "seed": self.seed,
            "checked": self._problem.checked,
            "finding": self._finding(),
            "weights": {kind.name: round(weight, 3) for kind, weight in weights},
            "class_shares": dict(
                zip(self.seeds.classes, (sizes / sizes.sum()).tolist(), strict=True)
            ),
            "features": {} if features is None else features.encoded.report_for(self.seeds),
        }

    def refit(self, seeds: Seeds) -> "Classifier":
        return Classifier(self.inputs, seeds, self.class_shares, self.seed)

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        calibration = self._calibration
        chances = calibration.probabilities(self._logits.T).T
        # A class that cannot reach the node is never chosen, but its chance still counts.
        allowed = self._allowed()
        if allowed is not None:
            chances = np.maximum(chances, 1e-30) * allowed
        kept = chances.sum(axis=1, dtype=np.float64)
        scores = np.divide(chances, np.where(kept > 0, kept, 1)[:, None], order="C")
        choice, _, tied = rank(scores, _TIE * calibration.scale)
        confidence = scores[np.arange(len(scores)), choice] * np.minimum(kept, 1)
        confidence *= 1 - calibration.unseen
        return Outcome(self._tables.trial.clamped(scores), choice, confidence, tied).at(rows)

    def proximity(self) -> Proximity:
        return self.inputs.proximity

    def accuracy(self, outcome: Outcome) -> Accuracy | None:
        unlabelled = np.delete(outcome.confidence, self.seeds.nodes)
        if not len(unlabelled):
            return None
        mean = float(unlabelled.mean())
        return Accuracy(mean, interval_around(mean, len(self._tested), len(unlabelled)))

    def influence(self, node: int) -> np.ndarray:
        return Generalized(self.inputs.views.sharpened, self.seeds, alpha=_SHORT_WALKS).influence(
            node
        )

    def reasons(self, node: int, label: int, rival: int) -> Reasons:
        calibration, kinds = self._calibration, self._problem.kinds
        evidence = self._tables.at(np.array([node]))[:, :, 0] * self._inference.weights[:, None]
        parts = calibration.scale * (evidence[:, label] - evidence[:, rival])
        (chances,) = calibration.probabilities(evidence.sum(axis=0)[:, None]).T
        sizes = calibration.offsets[label] - calibration.offsets[rival]
        caution = np.log(chances[label] / chances[rival]) - parts.sum() - sizes
        log_odds = {
            kind.name: (kind.sentence, part) for kind, part in zip(kinds, parts, strict=True)
        }
        log_odds["class_shares"] = "how common the two classes are", sizes
        log_odds["caution"] = "caution, since a few labels prove little", caution
        columns = {}
        if self.inputs.features is not None:
            margins = self._logits_from_features[:, label] - self._logits_from_features[:, rival]
            columns = telling_columns(
                self.inputs.features.encoded, calibration.scale * margins, node
            )
        return Reasons(log_odds, columns)

    def second_opinions(self) -> tuple[np.ndarray, np.ndarray]:
        groups = self.seeds.groups(self.graph.component)
        if len(self._tested) < np.count_nonzero(np.bincount(groups)[groups] > 1):
            return super().second_opinions()  # not every seed was hidden in the fit
        chances = self._calibration.probabilities(self._inference.hidden_logits).T
        if (allowed := self._allowed()) is not None:
            chances *= allowed[self.seeds.nodes[self._tested]]
        opinion, sureness = self.seeds.labels.copy(), np.zeros(len(groups))
        opinion[self._tested], sureness[self._tested] = chances.argmax(axis=1), chances.max(axis=1)
        return opinion, sureness

    def _finding(self) -> str:
        problem = self._problem
        parts = self._inference.weights * problem.sample.std(axis=1).mean(axis=1)
        if not len(parts) or (self._inference.regime.name == "silent" and parts.max() < _FAINT):
            return "nothing seems to tell the classes apart"
        chief = f"a node's class goes mostly by {problem.kinds[parts.argmax()].sentence}"
        return chief if problem.checked else f"{chief}, though no label could be tested"

    @cached_property
    def _logits_from_features(self) -> np.ndarray:
        return self._weighed(("features", "both"))

    def _weighed(self, sources: tuple[str, ...] | None = None) -> np.ndarray:
        logits = np.zeros((len(self.graph), len(self.seeds.classes)), np.float32, order="F")
        weights = self._inference.weights.astype(np.float32)
        for kind, weight, table in zip(self._problem.kinds, weights, self._tables, strict=True):
            if sources is None or kind.source in sources:
                logits += weight * table
        return logits

    def _allowed(self) -> np.ndarray | None:
        """Which classes each node may take, or None if any node may take any."""
        trial = self._tables.trial
        if not self.inputs.knows_nodes:
            return possible(trial)
        known = np.zeros(len(self.graph), bool)
        known[self.graph.component[trial.reachable | self.inputs.described]] = True
        known = known[self.graph.component]
        return (
            None
            if known.all()
            else np.broadcast_to(known[:, None], (len(known), len(trial.counts)))
        )
