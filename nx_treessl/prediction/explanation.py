"""Why a node has its class."""

import re
from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from ..runtime.display import Name, Share, html_summary, html_table
from .model import Model, Outcome, Reasons

_LISTED = 5
_SLIGHT = 0.05  # log-odds that are not worth a mention
_WEAK, _STRONG = 0.25, 1.0  # those that raise the odds by about a quarter, and nearly triple them
_QUOTED = re.compile(r"""(?<!\w)(['"])(.+?)\1(?!\w)""")  # a value as Python writes it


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
        `rival`, strongest first. Together they are the whole log-odds.
    columns : dict
        With features: a phrase such as "title has 'neural'" → its part in that log-odds,
        strongest first. The parts are those of a linear fit to what the features add.
    neighbours : dict
        Class → how many of the node's neighbours have it, given or predicted, commonest first.
    reasons : list of str
        The chief of all these, in a few sentences.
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
    columns: dict[str, float]
    neighbours: dict[Hashable, int]
    reasons: list[str]
    is_seed: bool

    def __repr__(self) -> str:
        lines = [self._verdict(), *self.reasons]
        if self.shares:
            lines.append("Seeds that reach it most:")
        for seed, share in list(self.shares.items())[:_LISTED]:
            lines.append(f"  {share:6.1%}  {seed!r} ({self.seed_classes[seed]!r})")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        scores = [(Name(label), Share(share)) for label, share in self.scores.items()]
        seeds = [(Name(v), Name(self.seed_classes[v]), Share(s)) for v, s in self.shares.items()]
        tables = (
            (("class", "score"), scores),
            (("seed", "class", "share"), seeds),
        )
        shown = (html_table(header, rows[:_LISTED], len(rows)) for header, rows in tables if rows)
        return html_summary(self._verdict(), self.reasons, *shown)

    def _verdict(self) -> str:
        if self.label is None:
            return f"{self.node!r} has no class: no path leads from it to a seed."
        why = "as it was labelled" if self.is_seed else f"with confidence {self.confidence:.2f}"
        return f"{self.node!r} is {self.label!r}, {why}."


def explain_node(
    model: Model, position: int, outcome: Outcome, neighbours: dict[Hashable, int]
) -> Explanation:
    """The account of one node, whose row of the prediction is `outcome`."""
    graph, seeds, classes = model.graph, model.seeds, model.seeds.classes
    node, choice = graph.nodes[position], int(outcome.choice[0])
    if choice < 0:
        return Explanation(node, None, 0.0, {}, {}, {}, None, {}, {}, {}, [], False)
    (row,) = outcome.scores.toarray() if sp.issparse(outcome.scores) else outcome.scores
    influence, given = model.influence(position), seeds.to_dict(graph)
    if not row.any():  # far away, where the scores underflow
        row = np.bincount(seeds.labels, influence, len(classes))
    shares, scores = _largest_first(list(given), influence), _largest_first(classes, row)
    label = classes[choice]
    rival = next((other for other in scores if other != label), None)
    evidence, columns, sentences = (
        Reasons({}, {}) if rival is None else model.reasons(position, choice, classes.index(rival))
    )
    evidence = dict(sorted(evidence.items(), key=lambda item: -abs(item[1][1])))
    return Explanation(
        node=node,
        label=label,
        confidence=float(outcome.confidence[0]),
        scores=scores,
        shares=shares,
        seed_classes={seed: given[seed] for seed in shares},
        rival=rival,
        evidence={kind: float(part) for kind, (_, part) in evidence.items()},
        columns=columns,
        neighbours=neighbours,
        reasons=[
            *sentences,
            *_in_words(label, rival, dict(evidence.values()), columns, neighbours),
        ],
        is_seed=node in given,
    )


def _in_words(
    label: Hashable,
    rival: Hashable,
    evidence: dict[str, float],
    columns: dict[str, float],
    neighbours: dict[Hashable, int],
) -> list[str]:
    sentences = []
    if neighbours:
        counts = [f"{count:,} “{other}”" for other, count in list(neighbours.items())[:_LISTED]]
        sentences.append(f"Its neighbours, as labelled or predicted: {', '.join(counts)}.")
    for opening, parts, sign in (
        (f"For “{label}” rather than “{rival}”", evidence, 1),
        ("Against", evidence, -1),
        (f"In detail, for “{label}”", columns, 1),
        (f"In detail, for “{rival}”", columns, -1),
    ):
        chief = [
            with_strength(what, abs(part)) for what, part in parts.items() if sign * part > _SLIGHT
        ]
        if chief:
            sentences.append(f"{opening}: {'; '.join(chief[: _LISTED if sign > 0 else 2])}.")
    return sentences


def with_strength(what: str, log_odds: float) -> str:
    strength = " (strongly)" if log_odds > _STRONG else " (slightly)" if log_odds < _WEAK else ""
    return plain_quotes(what) + strength


def plain_quotes(text: str) -> str:
    return _QUOTED.sub(r"“\2”", text)


def _largest_first(keys: Any, values: np.ndarray) -> dict[Hashable, float]:
    total = values.sum()
    return {
        keys[at]: float(values[at] / total)
        for at in np.argsort(-values, kind="stable")
        if values[at] > 0
    }
