"""Hide the labels a part at a time, and gather what the evidence then says of them."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ...labels import Seeds
from ...prediction.folds import deal_folds
from ...runtime.progress import tracked
from ...runtime.threads import each, in_order
from .context import measure_context, measure_stability, rank_excess
from .evidence import Inputs, Kind, kinds_for
from .evidence.trial import Trial
from .evidence.walks import first_guess, spectrum_of
from .inference import Problem

_FOLDS, _REPEATS, _FEW_TESTED = 5, 3, 60
_WORK = 80_000_000  # entries × classes, over all folds; past it, fewer folds are tried
_HIDDEN_CELLS = 20_000  # hidden seeds × classes: plenty for twenty weights
_SAMPLE_CELLS = 8000  # nodes × classes: enough to measure a class of one percent
_SUFFICIENT_SKILL = 0.5  # of the way from chance to certainty
_KEPT_BYTES = 2**28  # larger tables are computed again when they are needed


class Tables:
    """The evidence from all the labels: a table of nodes × classes for each kind."""

    def __init__(self, trial: Trial, kinds: list[Kind]) -> None:
        self.trial, self.kinds = trial, kinds
        self._kept: list[np.ndarray] | None = None
        if 4 * len(trial.reachable) * len(trial.counts) * len(kinds) <= _KEPT_BYTES:
            self._kept = [kind.table(trial) for kind in kinds]

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self._kept) if self._kept else (kind.table(self.trial) for kind in self.kinds)

    def at(self, nodes: np.ndarray) -> np.ndarray:
        """Kinds × classes × nodes."""
        return _gathered(self, nodes, len(self.trial.counts))


class Findings(NamedTuple):
    problem: Problem
    tables: Tables
    tested: np.ndarray  # for each hidden seed of `problem`, its place among the seeds


def hold_out(inputs: Inputs, seeds: Seeds, seed: int) -> Findings:
    """Compute the evidence from all the labels, and again with each fold of them hidden."""
    graph, n_classes, rng = inputs.graph, len(seeds.classes), np.random.default_rng(seed)
    folds = plan_folds(inputs, seeds, seed)
    kinds = kinds_for(inputs, checked=bool(folds))
    spectrum = spectrum_of(graph) if folds else None
    whole = Trial(inputs, seeds, spectrum)
    side_by_side = bool(folds) and inputs.side_by_side
    to_classify = np.ones(len(graph), bool) if inputs.knows_nodes else whole.reachable.copy()
    to_classify[seeds.nodes] = False
    pool = np.flatnonzero(to_classify) if to_classify.any() else seeds.nodes
    sample = rng.choice(pool, min(max(_SAMPLE_CELLS // n_classes, 500), len(pool)), replace=False)
    most = max(_HIDDEN_CELLS // (n_classes * max(len(folds), 1)), 100)
    tested = [rng.permutation(np.flatnonzero(fold))[:most] for fold in folds]

    def run(number: int) -> Any:
        if number == len(folds):
            return Tables(whole, kinds)
        trial = waiting.pop(number)  # so that its tables are freed as soon as it is done
        nodes = np.append(seeds.nodes[tested[number]], sample[number :: len(folds)])
        return _gathered((kind.table(trial) for kind in kinds), nodes, n_classes)

    waiting = {at: Trial(inputs, seeds.only(~fold), spectrum) for at, fold in enumerate(folds)}
    if folds and graph.adjacency.is_large:
        each(first_guess, [whole, waiting[0]], parallel=side_by_side)
        are_alike = _first_guess_holds(waiting[0], seeds.only(folds[0]))
        whole.known_alike = are_alike
        for number in waiting:
            waiting[number].known_alike = are_alike
    results = in_order(run, range(len(folds) + 1), parallel=side_by_side)
    *parts, tables = tracked("Weighing the evidence", results, len(folds) + 1)
    if not folds:
        parts, tested = [tables.at(sample)], [np.empty(0, int)]
    halves = [np.split(part, [len(at)], axis=2) for part, at in zip(parts, tested, strict=True)]
    at_hidden, at_sample = (np.concatenate(half, axis=2) for half in zip(*halves, strict=True))
    affordable = _affordable_trials(inputs, seeds)
    repeats = min(affordable - (len(folds) // 2 if affordable == _FOLDS else len(folds)), _REPEATS)
    fading = 1 - sum(map(len, tested)) / _FEW_TESTED  # tests soon say more than stability does
    stability = fading * measure_stability(whole, repeats, rng) if min(fading, repeats) > 0 else 0.0
    context = measure_context(whole, sample, stability)
    places = np.concatenate(tested)
    problem = Problem(
        kinds,
        context,
        whole.counts,
        at_hidden,
        seeds.labels[places],
        at_sample,
        len(pool) / len(sample),
    )
    # Whether walks from the other seeds say less of hidden seeds than they do of most nodes.
    remoteness = -rank_excess(*np.split(problem.strength("pagerank"), [len(places)]))
    problem = problem._replace(context=context._replace(seeds_are_remote=remoteness))
    return Findings(problem, tables, places)


def plan_folds(inputs: Inputs, seeds: Seeds, seed: int) -> list[np.ndarray]:
    """The seeds to hide in each trial; none unless two classes have a label to spare."""
    graph = inputs.graph
    groups = seeds.labels if inputs.knows_nodes else seeds.groups(graph.component)
    spare = np.bincount(groups)[groups] > 1
    if len(np.unique(seeds.labels[spare])) < 2:
        return []
    trials = _affordable_trials(inputs, seeds)
    # With more folds than a class has labels, a hidden seed's class would stand out by having
    # fewer labels than the others.
    usual = int(np.median(np.bincount(seeds.labels[spare])[np.unique(seeds.labels[spare])]))
    fold = deal_folds(groups, min(_FOLDS if trials > 2 else 3, usual), seeds.nodes, seed)
    return [spare & (fold == number) for number in np.unique(fold[spare])][:trials]


def _first_guess_holds(trial: Trial, hidden: Seeds) -> bool:
    right = np.mean(first_guess(trial)[hidden.nodes].argmax(axis=1) == hidden.labels)
    chance = np.bincount(hidden.labels).max() / len(hidden.labels)
    return bool(right - chance > _SUFFICIENT_SKILL * (1 - chance))


def _affordable_trials(inputs: Inputs, seeds: Seeds) -> int:
    entries = len(inputs.graph.adjacency.indices) + 10 * len(inputs.graph)
    return int(np.clip(_WORK // (entries * max(len(seeds.classes), 4)), 1, _FOLDS))


def _gathered(tables: Iterable[np.ndarray], nodes: np.ndarray, n_classes: int) -> np.ndarray:
    evidence = np.array([table.T[:, nodes] for table in tables], np.float32)
    evidence = evidence.reshape(len(evidence), n_classes, len(nodes))
    return evidence - evidence.mean(axis=1, keepdims=True)
