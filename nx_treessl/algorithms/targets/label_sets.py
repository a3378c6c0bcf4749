"""The model of `classify_multilabel`: the process on each label, and one logistic link for all."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import expit, logit

from ...keys import lowest
from ...runtime.blas import serial_blas
from ...runtime.memory import require_memory
from ...runtime.progress import report, tracked
from .known import LabelSets
from .process import Prior, Process
from .record import Arguments, Record
from .views import View
from .views.sources import Sources
from .weighing import fit_weights

PRIOR = Prior(
    shares={
        "close_knit": 1.0,
        "shared_neighbours": 1.0,
        "circles": 1.5,
        "region": 0.5,
        "sides": 0.05,
        "degree_curve": 0.1,
        "shared_ends": 0.4,
        "other_kinds": 1.0,
        "features": 1.0,
        "leading": 0.5,
        "alike": 1.0,
        "around": 1.0,
    },
    signal=0.5,
    noise=0.5,
    firmness=2.0,
)

_ROUNDS = 8
_HIDDEN_CELLS, _LEAST_HIDDEN = 200_000, 300  # hidden nodes × labels: plenty for a dozen slopes
_TABLES = 6  # of nodes × labels that are alive at once
_SAMPLE = 2000  # unknown nodes, on which the threshold is set
_NEWTON_STEPS = 25
_LEAST_DISCOUNT = 0.3
_SURE = 1e-3  # no probability of an unknown node is nearer to 1 than this
# The link's terms besides one for each view, and the prior's mean and deviation of their slopes.
_RATE, _RIVALS = "how common the label is", "the node's other labels"
_CONSTANT, _SQUASHED, _TOTAL = "constant", "squashed", "total"
_TERMS = {
    _RATE: (1.0, 0.1),
    _CONSTANT: (-0.3, 0.5),
    _SQUASHED: (1.0, 0.5),
    _TOTAL: (0.5, 0.5),
    _RIVALS: (-0.3, 0.3),
}
_VIEW_DEVIATION = 0.3


class Link(NamedTuple):
    """From the process to probabilities."""

    labels: tuple[object, ...]
    rates: np.ndarray  # the share of the known nodes that has each label
    offsets: np.ndarray  # the log-odds of each label at a node of which nothing is known
    slopes: dict[str, float]  # by term
    threshold: float  # the least probability of a label in a set

    @property
    def spreads(self) -> np.ndarray:
        return np.asarray(np.sqrt(self.rates * (1 - self.rates)))

    def targets(self, known: LabelSets) -> np.ndarray:
        return np.asarray((known.members.toarray() - self.rates) / self.spreads)


class LabelModel:
    """Probabilities at every node, from the `known` sets and a `record` of what was fitted."""

    def __init__(self, record: Record, process: Process, known: LabelSets) -> None:
        """A threshold of NaN is fitted here."""
        self.process, self.known, link = process, known, record.likelihood
        self.solved = process.solver.solve(link.targets(known))
        process.release()
        every = np.arange(len(process.sources.graph))
        parts = tracked("Scoring the labels", process.parts(self.solved, every), len(process.views))
        logits = np.zeros((len(every), len(known.labels)), np.float32)
        for phrase, term in _terms(process.views, link, parts, logits.shape):
            logits += np.float32(link.slopes.get(phrase, 0)) * term
        self.probabilities = np.minimum(expit(logits, out=logits), 1 - _SURE, out=logits)
        if np.isnan(link.threshold):
            unknown = np.delete(every, known.nodes)
            sample = unknown[lowest(process.sources.keys[unknown], _SAMPLE, process.seed, 4)]
            link = link._replace(threshold=_best_threshold(self.probabilities[sample]))
        self.probabilities[known.nodes] = known.members.toarray()
        self.record, self.link = record._replace(likelihood=link), link

    @classmethod
    @serial_blas()
    def fit(cls, sources: Sources, known: LabelSets, arguments: Arguments) -> "LabelModel":
        sources = sources.for_known(known.nodes)
        process = _process(sources, known, arguments.random_seed)
        counts, n_known = known.members.sum(axis=0), len(known.nodes)
        # A label that all known nodes have, or none, still gets a rate between 0 and 1.
        rates = (counts.clip(0.5, n_known - 0.5) / n_known).astype(np.float32)
        # A label that was seen once is rarer than it seems, if few were seen twice (Good–Turing).
        discount = np.clip(
            2 * (np.sum(counts == 2) + 1) / (np.sum(counts == 1) + 2), _LEAST_DISCOUNT, 1
        )
        offsets = logit(np.where(counts == 1, discount * rates, rates), dtype=np.float32)
        link = Link(known.labels, rates, offsets, {}, np.nan)
        targets = link.targets(known)
        report("Weighing the evidence")
        places, block = process.block()
        # A label says what its members share only if there are two of them.
        telling = targets[places][:, known.members[places].sum(axis=0) > 1]
        prior = process.prior_weights
        process.weights, _ = fit_weights(block, telling, prior, PRIOR.firmness, _ROUNDS)
        tested = process.to_hide(max(_HIDDEN_CELLS // len(counts), _LEAST_HIDDEN))
        parts = process.solver.hidden_parts(targets, tested)
        terms = dict(_terms(process.views, link, parts, (len(tested), len(counts))))
        slopes = _fit_slopes(terms, known.members[tested].toarray(), counts > 1)
        given, link = known.to_dict(sources.graph), link._replace(slopes=slopes)
        return cls(
            Record(arguments, given, sources.encoders, process.named_weights, link), process, known
        )

    @classmethod
    @serial_blas()
    def applied(cls, record: Record, sources: Sources, known: LabelSets) -> "LabelModel":
        process = _process(sources, known, record.arguments.random_seed)
        process.restore(record.weights)
        return cls(record, process, known)

    def log_odds(self, node: int, label: int) -> tuple[dict[str, float], float]:
        """The parts of one probability, and the log-odds that a unit of the estimate gave."""
        views, shape = self.process.views, (1, len(self.link.labels))
        parts = list(self.process.parts(self.solved, np.array([node])))
        log_odds = {
            phrase: self.link.slopes.get(phrase, 0) * float(np.broadcast_to(term, shape)[0, label])
            for phrase, term in _terms(views, self.link, parts, shape)
        }
        log_odds[_RATE] += log_odds.pop(_CONSTANT)
        # The terms in the sum of the views are shared out among them.
        joint = log_odds.pop(_SQUASHED) + log_odds.pop(_TOTAL)
        unit = joint / (sum(float(part[0, label]) for part in parts) or 1)
        for view, part in zip(views, parts, strict=True):
            log_odds[view.phrase] += unit * float(part[0, label])
        return log_odds, unit


def _terms(
    views: list[View], link: Link, parts: Iterable[np.ndarray], shape: tuple[int, ...]
) -> Iterator[tuple[str, Any]]:
    """What the log-odds are linear in, from each view's part of the estimates."""
    total = np.zeros(shape, np.float32)
    for view, part in zip(views, parts, strict=True):
        total += part
        yield view.phrase, np.arcsinh(2 * part)
    squashed = np.arcsinh(2 * total)
    yield _RATE, link.offsets
    yield _CONSTANT, np.float32(1)
    yield _SQUASHED, squashed
    yield _TOTAL, total
    yield _RIVALS, squashed.max(axis=1, keepdims=True)


def _process(sources: Sources, known: LabelSets, seed: int) -> Process:
    n_nodes, n_labels = len(sources.graph), len(known.labels)
    require_memory(
        4 * _TABLES * n_nodes * n_labels,
        f"scoring {n_labels:,} labels at {n_nodes:,} nodes",
        "give fewer labels at a time",
    )
    return Process(sources, PRIOR, known.nodes, n_labels, seed)


def _fit_slopes(
    terms: dict[str, np.ndarray], truth: np.ndarray, is_testable: np.ndarray
) -> dict[str, float]:
    """Logistic regression on the hidden nodes' cells, by Newton's method, with a normal prior."""
    means, deviations = np.array([_TERMS.get(term, (0, _VIEW_DEVIATION)) for term in terms]).T
    cells = [np.broadcast_to(term, truth.shape)[:, is_testable].ravel() for term in terms.values()]
    x, y, slopes = np.array(cells, np.float64), truth[:, is_testable].ravel(), means
    for _ in range(_NEWTON_STEPS):
        chances = expit(slopes @ x)
        gradient = x @ (chances - y) + (slopes - means) / deviations**2
        step = np.linalg.solve(
            (x * (chances * (1 - chances))) @ x.T + np.diag(deviations**-2), gradient
        )
        slopes = slopes - step / max(np.abs(step).max(), 1)
        if step @ gradient < 1e-3:
            break
    return dict(zip(terms, slopes.tolist(), strict=True))


def _best_threshold(probabilities: np.ndarray) -> float:
    """That at which the sets' expected F1 is highest, which is half of that F1."""
    if not probabilities.size:
        return 0.5
    falling = np.sort(probabilities, axis=None)[::-1].astype(np.float64)
    found = falling.cumsum()
    return float((found / (np.arange(1, len(falling) + 1) + found[-1])).max())
