"""The model that `classify` gives: a fitted record, and the inputs that it is applied to."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from ...labels import Seeds
from ...linalg.ranking import rank
from ...prediction.model import Accuracy, Model, Outcome, Reasons
from ...prediction.suggestion import Proximity
from ...runtime.blas import serial_blas
from ..kinds.strengths import path_strengths
from ..kinds.words import ties_in_words
from .columns import strongest_first, telling_columns
from .evidence import Evidence, Family, evidence_for
from .evidence.trial import Trial
from .evidence.walks import possible, walks_from
from .fitting import Holdout, fit_record, in_order_of, require_room
from .forecast.background import with_background
from .holdout import Tables
from .inputs import Inputs
from .later import read_later, require_evidence, seeds_in
from .record import Arguments, Fitted

_TIE = 2e-4  # the accuracy of the evidence, in single precision
_FAINT = 0.1  # log-odds
_SHORT_WALKS = 0.8  # the α of the walks by which a node is traced to the seeds
_TRAINED_PRIOR = (
    "it seems to have been trained on these labels, so they cannot test it: it is used, but adds "
    "nothing to the expected accuracy"
)


class Classifier(Model):
    """Evidence, weighed by how well it predicted hidden labels.

    Its `Model` methods number the classes as `seeds` does. All else is in the order of
    `fitted.classes`, and `columns` has the place there of each of the former.
    """

    def __init__(
        self, fitted: Fitted, inputs: Inputs, seeds: Seeds, holdout: Holdout | None = None
    ) -> None:
        self.fitted, self.inputs, self.graph, self.seeds = fitted, inputs, inputs.graph, seeds
        self.holdout = holdout  # None on a later graph
        place = {label: k for k, label in enumerate(fitted.classes)}
        self.columns = np.array([place[label] for label in seeds.classes])

    @classmethod
    def fit(cls, inputs: Inputs, seeds: Seeds, arguments: Arguments) -> "Classifier":
        inputs = inputs.for_labels(seeds.nodes, seeds.labels)
        if (strengths := path_strengths(inputs.graph, seeds)) != inputs.strengths:
            inputs = replace(inputs, strengths=strengths)
        fitted, holdout, tables, logits = fit_record(inputs, seeds, arguments)
        model = cls(fitted, inputs, seeds, holdout)
        model.tables, model.logits = tables, logits
        return model

    def refit(self, seeds: Seeds) -> "Classifier":
        return Classifier.fit(self.inputs, seeds, self.fitted.arguments)

    def applied(self, G: Any, features: Any, prior: Any) -> "Classifier":
        inputs = read_later(self.fitted, G, features, prior)
        seeds = seeds_in(self.fitted, inputs, self.seeds.classes)
        require_room(inputs, seeds)
        require_evidence(self.fitted, inputs)
        return Classifier(self.fitted, inputs, seeds)

    def __getstate__(self) -> dict[str, Any]:
        """Without the tables, which follow from the rest."""
        kept = "fitted", "inputs", "graph", "seeds", "holdout", "columns"
        return {name: getattr(self, name) for name in kept}

    @cached_property
    def tables(self) -> Tables:
        fitted = self.fitted
        seeds = in_order_of(fitted.classes, self.seeds)
        seeds = with_background(self.graph, seeds, fitted.background)
        with serial_blas():
            trial = Trial(self.inputs, seeds, fitted.settings, fitted.learnt)
            return Tables(trial, [member for _, member in self._evidence()])

    @cached_property
    def logits(self) -> np.ndarray:
        """Nodes × classes, before the calibration."""
        return self.tables.weighed(self.fitted.weights)

    def describe(self) -> dict[str, Any]:
        fitted, inputs, counts = self.fitted, self.inputs, np.bincount(self.seeds.labels)
        seeds, encoded = self.seeds, inputs.encoded
        rates = fitted.forecast.base_rates[self.columns]
        shares = (counts + rates * (len(self.graph) - counts.sum())) / len(self.graph)
        method = {
            "name": "classify",
            "seed": fitted.arguments.random_seed,
            "checked": fitted.n_tested > 0,
            "finding": self._finding(),
            "weights": {name: round(weight, 3) for name, weight in fitted.weights.items()},
            "class_shares": dict(zip(self.seeds.classes, shares.tolist(), strict=True)),
            "features": {} if encoded is None else encoded.notes(seeds.nodes, seeds.labels),
            **fitted.forecast.describe(),
        }
        if fitted.kind is not None:
            method["kind"] = fitted.kind
        joins = {
            "features": encoded and encoded.join,
            "prior": inputs.prior and inputs.prior.matched,
        }
        if matched := {name: str(join) for name, join in joins.items() if join is not None}:
            method["matched"] = matched
        if fitted.background:
            method["background"] = (
                "the labels look like a review of the top of a ranking, so "
                f"{len(fitted.background):,} ordinary nodes served as counter-examples"
            )
        if fitted.prior_was_trained:
            method["prior"] = _TRAINED_PRIOR
        if inputs.views.left_out:
            method["left_out"] = list(inputs.views.left_out)
        for family in dict.fromkeys(family for family, _ in self._evidence()):
            if family.summary is not None:
                method |= family.summary(inputs, fitted.effects)
        return method

    def predict(self, rows: np.ndarray | None = None) -> Outcome:
        calibration = self.fitted.forecast.calibration
        chances = calibration.probabilities(self.logits.T).T
        # A class that cannot reach the node is never chosen, but its chance still counts.
        if (allowed := self.allowed()) is not None:
            chances = np.maximum(chances, 1e-30) * allowed
        kept = chances.sum(axis=1, dtype=np.float64)
        scores = np.divide(chances, np.where(kept > 0, kept, 1)[:, None], order="C")
        choice, _, tied = rank(scores, _TIE * calibration.scale)
        confidence = scores[np.arange(len(scores)), choice] * np.minimum(kept, 1)
        confidence *= 1 - calibration.unseen
        scores = scores.take(self.columns, axis=1)
        scores[self.seeds.nodes] = 0
        scores[self.seeds.nodes, self.seeds.labels] = 1
        choice = np.append(np.argsort(self.columns), -1)[choice]
        return Outcome(scores, choice, confidence, tied).at(rows)

    def proximity(self) -> Proximity:
        return self.inputs.proximity

    def accuracy(self, outcome: Outcome) -> Accuracy | None:
        return self.fitted.forecast.accuracy(np.delete(outcome.confidence, self.seeds.nodes))

    def influence(self, node: int) -> np.ndarray:
        walks, rows = walks_from(self.inputs, self.seeds, alpha=_SHORT_WALKS)
        return walks.influence(node if isinstance(rows, slice) else int(rows[node]))

    def reasons(self, node: int, label: int, rival: int) -> Reasons:
        ties = ties_in_words(self.graph, self.seeds, self.inputs.strengths, node, label)
        label, rival = self.columns[[label, rival]]
        tables, calibration = self.tables, self.fitted.forecast.calibration
        weights = np.array([self.fitted.weights[member.name] for member in tables.evidence])
        evidence = tables.at(np.array([node]))[:, :, 0] * weights[:, None]
        parts = calibration.scale * (evidence[:, label] - evidence[:, rival])
        (chances,) = calibration.probabilities(evidence.sum(axis=0)[:, None]).T
        sizes = calibration.offsets[label] - calibration.offsets[rival]
        caution = np.log(chances[label] / chances[rival]) - parts.sum() - sizes
        log_odds = {
            member.name: (member.sentence, part)
            for member, part in zip(tables.evidence, parts.tolist(), strict=True)
        }
        log_odds["class_shares"] = "how common the two classes are", float(sizes)
        log_odds["caution"] = "caution, since a few labels prove little", float(caution)
        return Reasons(log_odds, self._phrases(node, label, rival), ties)

    def second_opinions(self) -> tuple[np.ndarray, np.ndarray]:
        holdout, groups = self.holdout, self.seeds.groups(self.graph.component)
        n_spare = np.count_nonzero(np.bincount(groups)[groups] > 1)
        if holdout is None or len(holdout.tested) < n_spare:
            return super().second_opinions()  # not every seed was hidden in the fit
        tested, calibration = holdout.tested, self.fitted.forecast.calibration
        chances = calibration.probabilities(holdout.weighing.hidden_logits).T
        if (allowed := self.allowed()) is not None:
            chances *= allowed[self.seeds.nodes[tested]]
        opinion, sureness = self.seeds.labels.copy(), np.zeros(len(groups))
        opinion[tested] = np.argsort(self.columns)[chances.argmax(axis=1)]
        sureness[tested] = chances.max(axis=1)
        return opinion, sureness

    def allowed(self) -> np.ndarray | None:
        """Which classes each node may take, or None if any node may take any."""
        trial, component = self.tables.trial, self.graph.component
        if not self.inputs.knows_nodes:
            return possible(trial)
        known = np.zeros(len(component), bool)
        known[component[trial.reachable | self.inputs.described]] = True
        known = known[component, None]
        return None if known.all() else np.broadcast_to(known, (len(known), len(self.columns)))

    def _evidence(self) -> list[tuple[Family, Evidence]]:
        found = evidence_for(self.inputs, has_holdout=self.fitted.n_tested > 0)
        return [(family, member) for family, member in found if member.name in self.fitted.weights]

    def _finding(self) -> str:
        fitted = self.fitted
        chief = max(fitted.effects, key=fitted.effects.__getitem__, default=None)
        if chief is None or (fitted.regime == "silent" and fitted.effects[chief] < _FAINT):
            return "nothing seems to tell the classes apart"
        sentence = next(member.sentence for _, member in self._evidence() if member.name == chief)
        finding = f"a node's class goes mostly by {sentence}"
        return finding if fitted.n_tested else f"{finding}, though no label could be tested"

    def _phrases(self, node: int, label: int, rival: int) -> dict[str, float]:
        """What about the node speaks for `label` over `rival`, in log-odds, strongest first."""
        scale, phrases = self.fitted.forecast.calibration.scale, dict[str, float]()
        if self.inputs.encoded is not None:
            margins = self._feature_logits[:, label] - self._feature_logits[:, rival]
            phrases = telling_columns(self.inputs.encoded, scale * margins, node)
        for member in self.tables.evidence:
            if member.phrases is not None:
                weight = scale * self.fitted.weights[member.name]
                for phrase, part in member.phrases(self.tables.trial, node, label, rival).items():
                    phrases[phrase] = phrases.get(phrase, 0) + weight * part
        return strongest_first(phrases)

    @cached_property
    def _feature_logits(self) -> np.ndarray:
        """From the evidence of features that has no phrases of its own."""
        return self.tables.weighed(
            {
                member.name: self.fitted.weights[member.name]
                for family, member in self._evidence()
                if family.source in ("features", "both") and member.phrases is None
            }
        )
