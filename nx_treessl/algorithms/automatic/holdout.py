"""Hide the labels a part at a time, and gather what the evidence then says of them."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from ...keys import lowest, uniforms
from ...labels import Seeds
from ...prediction.folds import deal_folds
from ...runtime.progress import tracked
from ...runtime.threads import each, in_order
from .context import measure_context, measure_stability, rank_excess
from .evidence import Evidence, evidence_for
from .evidence.spectral import has_spectrum
from .evidence.trial import Settings, Trial
from .evidence.walks import first_guess, log_pagerank
from .inputs import Inputs
from .problem import Member, Problem

_FOLDS, _REPEATS, _FEW_TESTED = 5, 3, 60
_WORK = 80_000_000  # entries × classes, over all folds; past it, fewer folds are tried
_HIDDEN_CELLS = 20_000  # hidden seeds × classes: plenty for twenty weights
_SAMPLE_CELLS = 8000  # nodes × classes: enough to measure a class of one percent
_SUFFICIENT_SKILL = 0.5  # of the way from chance to certainty
_KEPT_BYTES = 2**28  # larger tables are computed again when they are needed
_TESTED_STREAM, _SAMPLE_STREAM, _SAMPLE_FOLD_STREAM = 1, 2, 3


class Tables:
    """The evidence from all the labels: a table of nodes × classes for each member."""

    def __init__(self, trial: Trial, evidence: list[Evidence]) -> None:
        self.trial, self.evidence = trial, evidence
        self._kept: list[np.ndarray] | None = None
        if 4 * len(trial.reachable) * len(trial.counts) * len(evidence) <= _KEPT_BYTES:
            self._kept = list(self)

    def __iter__(self) -> Iterator[np.ndarray]:
        return iter(self._kept or (member.table(self.trial) for member in self.evidence))

    def at(self, nodes: np.ndarray) -> np.ndarray:
        """Members × classes × nodes."""
        return _gathered(self, nodes, len(self.trial.counts))

    def weighed(self, weights: Mapping[str, float]) -> np.ndarray:
        """Nodes × classes: the sum of the tables that `weights` names."""
        logits = np.zeros((len(self.trial.reachable), len(self.trial.counts)), "f4", order="F")
        for at, member in enumerate(self.evidence):
            if member.name in weights:
                table = self._kept[at] if self._kept else member.table(self.trial)
                logits += np.float32(weights[member.name]) * table
        return logits


class Findings(NamedTuple):
    problem: Problem
    tables: Tables
    tested: np.ndarray  # for each hidden seed of `problem`, its place among the seeds
    sample: np.ndarray  # the nodes of its sample


def hold_out(inputs: Inputs, seeds: Seeds, random_seed: int) -> Findings:
    """Compute the evidence from all the labels, and again with each fold of them hidden."""
    folds, n_classes = plan_folds(inputs, seeds, random_seed), len(seeds.classes)
    found = list(evidence_for(inputs, has_holdout=bool(folds)))
    evidence = [member for _, member in found]
    by_fold = np.array([not family.cross_fitted for family, _ in found], bool)
    whole, *waiting = _trials(inputs, seeds, folds, random_seed)
    tested, sampled, pool_size = _nodes_to_read(whole, folds)
    read = [np.append(seeds.nodes[at], nodes) for at, nodes in zip(tested, sampled, strict=True)]

    def run(number: int) -> Any:
        if number < 0:
            return Tables(whole, evidence)
        trial, waiting[number] = waiting[number], whole  # so that it is freed when it is done
        tables = (evidence[at].table(trial) for at in np.flatnonzero(by_fold))
        return _gathered(tables, read[number], n_classes), _nearness(trial, read[number])

    results = in_order(run, range(-1, len(folds)), parallel=bool(folds) and inputs.parallel)
    tables, *parts = tracked("Weighing the evidence", results, len(folds) + 1)
    nodes = np.concatenate(read)
    if folds:
        scores = np.empty((len(evidence), n_classes, len(nodes)), np.float32)
        scores[by_fold], nearness = (np.concatenate(part, -1) for part in zip(*parts, strict=True))
        once = (evidence[at].table(whole) for at in np.flatnonzero(~by_fold))
        scores[~by_fold] = _gathered(once, nodes, n_classes)
    else:
        scores, nearness = tables.at(nodes), _nearness(whole, nodes)
    places = np.concatenate(tested)
    is_hidden = np.concatenate(
        [np.arange(len(part)) < len(at) for part, at in zip(read, tested, strict=True)]
    )
    (is_beside, reach), sample = nearness, nodes[~is_hidden]
    context = measure_context(whole, sample, _stability(whole, len(folds), len(places)))
    problem = Problem(
        members=[Member(member.name, family.name, member.share) for family, member in found],
        # Whether walks from the other seeds say less of hidden seeds than they do of most nodes.
        context=context._replace(
            seeds_are_remote=-rank_excess(reach[is_hidden], reach[~is_hidden])
        ),
        counts=whole.counts,
        hidden=scores.compress(is_hidden, axis=2),
        labels=seeds.labels[places],
        sample=scores.compress(~is_hidden, axis=2),
        nodes_per_sample=pool_size / len(sample),
        beside_seeds=np.append(is_beside[is_hidden], is_beside[~is_hidden]) > 0,
    )
    return Findings(problem, tables, places, sample)


def plan_folds(inputs: Inputs, seeds: Seeds, random_seed: int) -> list[np.ndarray]:
    """The seeds to hide in each trial; none unless two classes have a label to spare."""
    groups = seeds.labels if inputs.knows_nodes else seeds.groups(inputs.graph.component)
    spare = np.bincount(groups)[groups] > 1
    if len(np.unique(seeds.labels[spare])) < 2:
        return []
    trials = _affordable_trials(inputs, seeds)
    # With more folds than a class has labels, a hidden seed's class would stand out by having
    # fewer labels than the others.
    usual = int(np.median(np.bincount(seeds.labels[spare])[np.unique(seeds.labels[spare])]))
    count = min(_FOLDS if trials > 2 else 3, usual)
    fold = deal_folds(groups, count, inputs.keys[seeds.nodes], random_seed)
    return [spare & (fold == number) for number in np.unique(fold[spare])][:trials]


def _trials(inputs: Inputs, seeds: Seeds, folds: list[np.ndarray], random_seed: int) -> list[Trial]:
    """One with all the labels, and one without each fold."""
    settings = Settings(random_seed, uses_spectrum=bool(folds) and has_spectrum(inputs))
    visible = [seeds, *(seeds.only(~fold) for fold in folds)]
    trials = [Trial(inputs, some, settings) for some in visible]
    if folds and inputs.is_large:
        guess = each(first_guess, trials[:2], parallel=inputs.parallel)[1]
        hidden = seeds.only(folds[0])
        right = np.mean(guess[hidden.nodes].argmax(axis=1) == hidden.labels)
        chance = np.bincount(hidden.labels).max() / len(hidden.labels)
        is_homophilous = bool(right - chance > _SUFFICIENT_SKILL * (1 - chance))
        for trial in trials:
            trial.settings = settings._replace(is_homophilous=is_homophilous)
    return trials


def _nodes_to_read(
    whole: Trial, folds: list[np.ndarray]
) -> tuple[list[np.ndarray], list[np.ndarray], int]:
    """By trial, the places of the seeds to test and a sample of other nodes; and of how many."""
    inputs, seeds, seed, n_classes = whole.inputs, whole.seeds, whole.random_seed, len(whole.counts)
    to_classify = np.ones(len(inputs.graph), bool) if inputs.knows_nodes else whole.reachable.copy()
    to_classify[seeds.nodes] = False
    pool = np.flatnonzero(to_classify) if to_classify.any() else seeds.nodes
    size = max(_SAMPLE_CELLS // n_classes, 500)
    sample = pool[lowest(inputs.keys[pool], size, seed, _SAMPLE_STREAM)]
    if not folds:
        return [np.empty(0, int)], [sample], len(pool)
    most, keys = max(_HIDDEN_CELLS // (n_classes * len(folds)), 100), inputs.keys[seeds.nodes]
    tested = [np.flatnonzero(f)[lowest(keys[f], most, seed, _TESTED_STREAM)] for f in folds]
    turns = (uniforms(inputs.keys[sample], seed, _SAMPLE_FOLD_STREAM) * len(folds)).astype(int)
    return tested, [sample[turns == number] for number in range(len(folds))], len(pool)


def _nearness(trial: Trial, nodes: np.ndarray) -> np.ndarray:
    """Two rows: whether each node links to a seed, and how much the walks from the seeds say."""
    if not trial.inputs.has_links:
        return np.zeros((2, len(nodes)))
    is_beside = np.zeros(len(nodes), bool)
    if trial.inputs.graph.kind is None:  # people label along links, not along what nodes share
        is_seed = np.zeros_like(trial.plain.degrees)
        is_seed[trial.seeds.nodes] = 1
        is_beside = trial.plain.sent_from(trial.seeds.nodes, is_seed)[nodes, 0] > 0
    return np.array([is_beside, log_pagerank(trial, nodes).std(axis=1)])


def _stability(whole: Trial, n_folds: int, n_tested: int) -> float:
    """Where trials are left to spend on it. It fades, since tests soon say more."""
    affordable = _affordable_trials(whole.inputs, whole.seeds)
    repeats = min(affordable - (n_folds // 2 if affordable == _FOLDS else n_folds), _REPEATS)
    fading = 1 - n_tested / _FEW_TESTED
    return fading * measure_stability(whole, repeats) if min(fading, repeats) > 0 else 0.0


def _affordable_trials(inputs: Inputs, seeds: Seeds) -> int:
    entries = inputs.views.n_entries + 10 * len(inputs.graph)
    return int(np.clip(_WORK // (entries * max(len(seeds.classes), 4)), 1, _FOLDS))


def _gathered(tables: Iterable[np.ndarray], nodes: np.ndarray, n_classes: int) -> np.ndarray:
    evidence = np.array([table.T[:, nodes] for table in tables], np.float32)
    evidence = evidence.reshape(len(evidence), n_classes, len(nodes))
    return evidence - evidence.mean(axis=1, keepdims=True)
