"""The evaluation of a ranking from examples of one class."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ...graph import PreparedGraph
from ...labels import Labels, Seeds
from ...runtime.display import Share, html_summary, html_table
from ...runtime.errors import InputError
from ..automatic.forecast.review import share_above
from ..automatic.given import checked_shares
from ..automatic.inputs import prepare_inputs
from ..similar import ranker
from .folds import average_precision, cross_validate

_DEPTHS = (0.01, 0.05, 0.1, 0.25)


@dataclass(frozen=True, repr=False)
class RankingEvaluation:
    """What `evaluate` returns for examples of one class. It prints as a summary.

    Attributes
    ----------
    ranks : dict
        Example → its place from 1 among the unlabelled nodes, while it was hidden.
    auc : float
        The chance that a hidden example ranks above an unlabelled node. Some of those are of the
        class too, so even a perfect ranking stays below 1.
    recall : dict
        A share of the list, from the top → the share of the hidden examples in it.
    average_precision : float
        If `class_shares` gave the class's share, that of the ranking. Otherwise it is a lower
        bound, which takes the examples for the class's only members.
    share : float or None
        The class's share of the graph, if it was given.
    """

    ranks: dict[Hashable, int]
    auc: float
    recall: dict[float, float]
    average_precision: float
    share: float | None

    def __repr__(self) -> str:
        rows = (
            f"  the top {depth:4.0%} of the list holds {found:4.0%} of them"
            for depth, found in self.recall.items()
        )
        return "\n".join([self._finding(), *rows])

    def _repr_html_(self) -> str:
        rows = (tuple(map(Share, pair)) for pair in self.recall.items())
        table = html_table(("top of the list", "hidden examples in it"), rows)
        return html_summary("Evaluation of a ranking", [self._finding()], table)

    def _finding(self) -> str:
        median = np.median(list(self.ranks.values()))
        bound = "at least " if self.share is None else ""
        return (
            f"{len(self.ranks):,} examples, each hidden in turn: median rank {median:,.0f}, "
            f"AUC {self.auc:.3f}, average precision {bound}{self.average_precision:.1%}"
        )


def evaluate_ranking(
    graph: PreparedGraph,
    labels: Labels,
    seeds: Seeds,
    known: dict[str, Any],
    folds: int,
    seed: int,
    options: dict[str, Any],
) -> RankingEvaluation:
    if known["prior"] is not None:
        raise InputError("a prior needs labels of two classes; give its column as a feature")
    others = np.delete(np.arange(len(graph)), seeds.nodes)
    if not len(others):
        raise InputError("every node is an example, so there are none to rank them among")
    features = known["features"]
    if isinstance(labels, str):  # the column of the labels is no feature
        features = prepare_inputs(graph, features, without=labels).encoded
    likeness = ranker(graph, features, seed=seed, **options)
    depths = np.zeros(len(seeds.nodes))
    trials = cross_validate(graph, seeds, folds, seed, lambda rest: likeness(rest.nodes))
    for hidden, logs in trials:
        depths[hidden] = share_above(logs[seeds.nodes[hidden]], logs[others])
    share = next(iter(checked_shares(known["class_shares"]).values()), None)
    ranks = (depths * len(others)).round(1).astype(int) + 1  # ties count half
    return RankingEvaluation(
        ranks=dict(zip(graph.names(seeds.nodes), ranks.tolist(), strict=True)),
        auc=float(1 - depths.mean()),
        recall={depth: float(np.mean(depths <= depth)) for depth in _DEPTHS},
        average_precision=_if_only_members(ranks)
        if share is None
        else average_precision(depths, share),
        share=share,
    )


def _if_only_members(ranks: np.ndarray) -> float:
    found = np.arange(1, len(ranks) + 1)
    return float(np.mean(found / (found + np.sort(ranks) - 1)))
