"""Evidence from a table's columns by supervised learners: trees, and a logistic regression."""

from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from ....features import Features
from ....keys import uniforms
from ..inputs import Inputs
from .family import Family, single
from .forest_ensemble import Ensemble
from .forest_inputs import Input, inputs_around, own_inputs, plan_inputs
from .forest_learners import boost, grow_forest
from .forest_ranges import Split, deciding_ranges
from .trial import Trial, shared

_SPREAD = 0.25  # of a weight, until the prior has fitted it
_FLOOR = 0.1  # of a class's usual votes, which it keeps where no tree votes for it
_PENALTY = 5  # of the logistic regression, on columns with a spread of 1
_MOST_LOGISTIC_ROWS = 20_000  # more would hardly move so few slopes


class Trees(NamedTuple):
    """An ensemble as evidence."""

    name: str
    grow: Callable[[np.ndarray, np.ndarray, np.random.Generator], Ensemble]
    link: Callable[[np.ndarray], np.ndarray]  # from its scores to log-odds
    looks_around: bool

    def table(self, trial: Trial) -> np.ndarray:
        if self not in trial.shared:
            ensemble = self.ensemble(trial)
            scores = ensemble.scores(self.rows(trial))
            if not trial.is_applied:
                scores[trial.seeds.nodes[_shuffle(trial)]] = ensemble.hidden
            trial.shared[self] = np.asfortranarray(self.link(scores))
        return np.asarray(trial.shared[self])

    def ensemble(self, trial: Trial) -> Ensemble:
        def learn() -> Ensemble:
            seeds, rng = trial.seeds.only(_shuffle(trial)), np.random.default_rng(trial.random_seed)
            return self.grow(self.rows(trial)[seeds.nodes], seeds.labels, rng)

        return trial.learnt(self.name, learn)

    def rows(self, trial: Trial) -> np.ndarray:
        inputs, plan, columns = trial.inputs, _plan(trial), trial.features.encoded.columns
        own = inputs.cached("tree inputs", lambda: own_inputs(plan, columns))
        if not self.looks_around:
            return own
        return inputs.cached(
            "tree inputs around",
            lambda: np.ascontiguousarray(np.c_[own, inputs_around(plan, columns, inputs.views)]),
        )

    def splits(self, trial: Trial, node: int, label: int, rival: int) -> list[Split]:
        """With the changes that they make in the table."""
        row, ensemble = self.rows(trial)[node], self.ensemble(trial)
        (scores,) = ensemble.scores(row[None])
        (linked,), margin = self.link(scores[None]), scores[label] - scores[rival]
        slope = (linked[label] - linked[rival]) / margin if abs(margin) > 1e-4 else 1.0
        return [
            Split(int(at), row[at], threshold, slope * change)
            for at, threshold, change in ensemble.splits(row, label, rival)
        ]

    def phrases(self, trial: Trial, node: int, label: int, rival: int) -> dict[str, float]:
        # All ensembles agree on a column's range, so that their parts add up under one phrase.
        grown = [trees for trees in TREES if trees.name in trial.memory]
        splits = {trees: trees.splits(trial, node, label, rival) for trees in grown}
        every = [split for some in splits.values() for split in some]
        return deciding_ranges(trial.inputs, _plan(trial), node, splits[self], every)

    def family(self, sentence: str, applies: Callable[[Inputs], bool], mean: float) -> Family:
        return single(
            self.name,
            sentence,
            "both" if self.looks_around else "features",
            self.table,
            applies,
            self.phrases,
            needs_holdout=True,
            cross_fitted=True,
            default=(mean, _SPREAD),
        )


class OwnTrees(NamedTuple):
    """The fitted ensembles that need no links, and so can score any row on its own."""

    weights: dict[str, float]
    learnt: dict[str, Any]

    @classmethod
    def of(cls, learnt: dict[str, Any], weights: dict[str, float]) -> "OwnTrees":
        names = [trees.name for trees in TREES if trees.name in weights and not trees.looks_around]
        return cls({name: weights[name] for name in names}, learnt)

    def logits(self, features: Features) -> Any:
        if not self.weights:
            return 0.0
        rows = own_inputs(self.learnt["tree inputs"], features.columns)
        return sum(
            self.weights[trees.name] * trees.link(self.learnt[trees.name].scores(rows))
            for trees in TREES
            if trees.name in self.weights
        )


def _plan(trial: Trial) -> list[Input]:
    return trial.learnt("tree inputs", partial(_own_plan, trial.inputs))


def _own_plan(inputs: Inputs) -> list[Input]:
    columns = [] if inputs.encoded is None else inputs.encoded.columns
    return inputs.cached("tree plan", lambda: plan_inputs(columns, inputs.keys))


def _has_columns(inputs: Inputs) -> bool:
    """On a later graph, the fit's weights say which ensembles apply."""
    return inputs.is_later or bool(_own_plan(inputs))


def _is_linked_table(inputs: Inputs) -> bool:
    return inputs.is_later or (_has_columns(inputs) and _has_own_links(inputs))


def _is_bare_table(inputs: Inputs) -> bool:
    """Two ensembles are all that we have time for, and the neighbours' columns gain more."""
    return inputs.is_later or (_has_columns(inputs) and not _has_own_links(inputs))


def _has_own_links(inputs: Inputs) -> bool:
    """In a similarity graph, the neighbours' columns only repeat a row's own."""
    return inputs.has_links and "gamma" not in inputs.graph.report.details


@shared
def _shuffle(trial: Trial) -> np.ndarray:
    """An order for the seeds on which the order of the nodes has no bearing."""
    return np.argsort(uniforms(trial.inputs.keys[trial.seeds.nodes], trial.random_seed))


def _log_votes(votes: np.ndarray) -> np.ndarray:
    return np.log(votes + np.float32(_FLOOR))


def _logistic(trial: Trial) -> np.ndarray:
    rows = trial.features.encoded.embedding

    def learn() -> tuple[np.ndarray, np.ndarray]:
        from sklearn.linear_model import LogisticRegression

        order = _shuffle(trial)
        firsts = order[np.unique(trial.seeds.labels[order], return_index=True)[1]]
        seeds = trial.seeds.only(np.union1d(order[:_MOST_LOGISTIC_ROWS], firsts))
        strength = len(trial.features.encoded.columns) / _PENALTY  # a row's squares add up to 1
        # Scaled rows stand in for the penalty, whose name differs between scikit-learn's versions.
        scale, model = strength**0.5, LogisticRegression(tol=1e-3, max_iter=300)
        model.fit(scale * rows[seeds.nodes].astype(float), seeds.labels)
        slopes, offsets = scale * model.coef_, model.intercept_
        if len(slopes) == 1:
            slopes, offsets = np.r_[0 * slopes, slopes], np.r_[0, offsets]
        offsets = offsets - np.log(np.bincount(seeds.labels))
        return slopes.astype(np.float32), offsets.astype(np.float32)

    slopes, offsets = trial.learnt("logistic", learn)
    return np.asarray((slopes @ rows.T).T + offsets)


_THRESHOLDS = Trees("thresholds", boost, np.asarray, looks_around=False)
_FOREST = Trees("forest", grow_forest, _log_votes, looks_around=False)
_AROUND = Trees("thresholds_around", boost, np.asarray, looks_around=True)
TREES = _THRESHOLDS, _FOREST, _AROUND
FAMILIES = [
    _THRESHOLDS.family("the ranges in which its columns lie", _has_columns, mean=0.35),
    _FOREST.family("labelled nodes like it in the columns that matter", _is_bare_table, mean=0.3),
    _AROUND.family(
        "the ranges of its columns, its neighbours' and its degree", _is_linked_table, mean=0.35
    ),
    single(
        "logistic",
        "a weighted sum of its columns",
        "features",
        _logistic,
        _has_columns,
        needs_holdout=True,
        default=(0.35, _SPREAD),
    ),
]
