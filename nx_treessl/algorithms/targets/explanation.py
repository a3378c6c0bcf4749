"""Why a node has its value, or a label."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np
import scipy.sparse as sp

from ...prediction.explanation import plain_quotes, with_strength
from ...runtime.display import Name, Share, html_summary, html_table
from .process import Process
from .views.kernels import Linear
from .views.of_features import measure_phrase

_LISTED, _CHIEF, _MOST_COLUMNS = 5, 3, 10  # known nodes, parts in a sentence, and features
_SLIGHT = 0.05  # of the strongest part: not worth a mention


class _Summary(ABC):
    """How both explanations show themselves."""

    shares: dict[Hashable, float]

    @property
    @abstractmethod
    def reasons(self) -> list[str]: ...

    @abstractmethod
    def _verdict(self) -> str: ...

    def _seed_name(self, seed: Hashable) -> str:
        return repr(seed)

    def __repr__(self) -> str:
        lines = [self._verdict(), *self.reasons]
        if self.shares:
            lines.append("Known nodes that count most:")
        for seed, share in islice(self.shares.items(), _LISTED):
            lines.append(f"  {share:6.1%}  {self._seed_name(seed)}")
        return "\n".join(lines)

    def _repr_html_(self) -> str:
        seeds = islice(self.shares.items(), _LISTED)
        rows = [(Name(self._seed_name(seed)), Share(share)) for seed, share in seeds]
        table = html_table(("known node", "share"), rows, len(self.shares))
        return html_summary(self._verdict(), self.reasons, *[table] * bool(rows))


@dataclass(frozen=True, repr=False)
class ValueExplanation(_Summary):
    """What `Regression.explain` returns. It prints as a summary.

    Attributes
    ----------
    node, value, low, high
        The node, its value and its interval.
    baseline : float
        The value of a node of which nothing is known.
    evidence : dict
        Each view → what it adds to `baseline`, strongest first. Together they give `value`. For
        a known node they give the model's own estimate, which the known value pulls on.
    columns : dict
        With features: a phrase such as "rooms is 4" → what that adds in the views that are
        linear in the features, strongest first.
    shares : dict
        Known node → its share of the pull on the value, largest first.
    seed_values : dict
        The value of each of those nodes.
    is_seed : bool
        Whether the value was given.
    """

    node: Hashable
    value: float
    low: float
    high: float
    baseline: float
    evidence: dict[str, float]
    columns: dict[str, float]
    shares: dict[Hashable, float]
    seed_values: dict[Hashable, float]
    is_seed: bool

    @property
    def reasons(self) -> list[str]:
        """The chief parts, in a few sentences."""

        def worded(what: str, part: float) -> str:
            return f"{plain_quotes(what)} ({number(part, '+')})"

        return [
            f"A typical node has {number(self.baseline)}.",
            *_sentences(self.evidence, "Raised by", "Lowered by", worded),
            *_sentences(self.columns, "In detail, raised as", "In detail, lowered as", worded),
        ]

    def _verdict(self) -> str:
        interval = f"probably from {number(self.low)} to {number(self.high)}"
        return (
            f"{self.node!r} has {number(self.value)}, {'as given' if self.is_seed else interval}."
        )

    def _seed_name(self, seed: Hashable) -> str:
        return f"{seed!r} ({number(self.seed_values[seed])})"


@dataclass(frozen=True, repr=False)
class LabelExplanation(_Summary):
    """What `MultilabelPrediction.explain` returns. It prints as a summary.

    Attributes
    ----------
    node, labels
        The node, and its set.
    label, probability
        The label that is explained, and its probability.
    scores : dict
        Each label → its probability, likeliest first.
    evidence : dict
        Each view → what it adds to the label's log-odds, strongest first. With how common the
        label is, and the node's other labels, they are the whole log-odds of an unknown node.
    columns : dict
        With features: a phrase such as "title has 'kinase'" → what that adds to the log-odds in
        the views that are linear in the features, strongest first.
    shares : dict
        Known node with the label → its share of their pull on this node, largest first.
    is_seed : bool
        Whether the node's labels were given.
    """

    node: Hashable
    labels: frozenset[Hashable]
    label: Hashable
    probability: float
    scores: dict[Hashable, float]
    evidence: dict[str, float]
    columns: dict[str, float]
    shares: dict[Hashable, float]
    is_seed: bool

    @property
    def reasons(self) -> list[str]:
        """The chief parts, in a few sentences."""

        def worded(what: str, part: float) -> str:
            return with_strength(what, abs(part))

        return [
            *_sentences(self.evidence, f"For “{self.label}”", "Against", worded),
            *_sentences(self.columns, "In detail, for it", "In detail, against it", worded),
        ]

    def _verdict(self) -> str:
        if self.is_seed:
            verb = "has" if self.label in self.labels else "lacks"
            return f"{self.node!r} {verb} {self.label!r}, as given."
        return f"{self.node!r} has {self.label!r} with probability {self.probability:.2f}."


def feature_parts(process: Process, solved: np.ndarray, node: int, unit: float) -> dict[str, float]:
    """What each of a node's features adds to its estimate, times `unit`. `solved` is a column."""
    features = process.sources.features
    if features is None:
        return {}
    parts = np.zeros(len(features.names))
    measured = {measure_phrase(name): at for name, at in process.sources.measured.items()}
    for view, weight in zip(process.views, process.weights, strict=False):
        if view.family in ("features", "terms", "measures") and isinstance(view.kernel, Linear):
            row = view.kernel.factor(np.array([node]))
            row = row.toarray() if sp.issparse(row) else row
            own = weight * row[0] * view.kernel.slopes(process.nodes, solved)[:, 0]
            parts[[measured[view.phrase]] if view.family == "measures" else slice(None)] += own
    cells = features.matrix[[node]]
    parts *= (cells.toarray() if sp.issparse(cells) else cells)[0] != 0  # not what it lacks
    chief = np.argsort(-np.abs(parts))[: min(_MOST_COLUMNS, np.count_nonzero(parts))]
    return {features.phrase(node, int(at)): float(unit * parts[at]) for at in chief}


def strongest_first(parts: Mapping[str, Any]) -> dict[str, float]:
    return {phrase: float(parts[phrase]) for phrase in sorted(parts, key=lambda p: -abs(parts[p]))}


def number(value: float, sign: str = "") -> str:
    """With three digits, or all that stand before the point."""
    return f"{value:{sign},.0f}" if 100 <= abs(value) < 1e15 else f"{value:{sign}.3g}"


def _sentences(
    parts: dict[str, float], rising: str, falling: str, worded: Callable[[str, float], str]
) -> list[str]:
    least, sentences = _SLIGHT * max(map(abs, parts.values()), default=0), []
    for opening, sign in ((rising, 1), (falling, -1)):
        if chief := [worded(what, part) for what, part in parts.items() if sign * part > least]:
            sentences.append(f"{opening}: {'; '.join(chief[:_CHIEF])}.")
    return sentences
