"""Why a node has its class."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from .model import Model, Outcome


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


def explain_node(model: Model, position: int, outcome: Outcome) -> Explanation:
    """The account of one node, whose row of the prediction is `outcome`."""
    graph, seeds, classes = model.graph, model.seeds, model.seeds.classes
    node, choice = graph.nodes[position], int(outcome.choice[0])
    if choice < 0:
        return Explanation(node, None, 0.0, {}, {}, {}, None, {}, False)
    (row,) = outcome.scores.toarray() if sp.issparse(outcome.scores) else outcome.scores
    influence, given = model.influence(position), seeds.to_dict(graph)
    if not row.any():  # far away, where the scores underflow
        row = np.bincount(seeds.labels, influence, len(classes))
    shares, scores = _largest_first(list(given), influence), _largest_first(classes, row)
    rival = next((label for label in scores if label != classes[choice]), None)
    evidence = {} if rival is None else model.evidence(position, choice, classes.index(rival))
    return Explanation(
        node=node,
        label=classes[choice],
        confidence=float(outcome.confidence[0]),
        scores=scores,
        shares=shares,
        seed_classes={seed: given[seed] for seed in shares},
        rival=rival,
        evidence=dict(sorted(evidence.items(), key=lambda item: -abs(item[1]))),
        is_seed=node in given,
    )


def _largest_first(keys: Any, values: np.ndarray) -> dict[Hashable, float]:
    total = values.sum()
    return {
        keys[at]: float(values[at] / total)
        for at in np.argsort(-values, kind="stable")
        if values[at] > 0
    }
