"""Ordinary nodes for a fit whose only counter-examples are false alarms.

A person who hunts for one class reviews the nodes most like the known cases, and marks the false
alarms as the other class. Those say nothing of ordinary nodes, which would then go to either
class. So the fit presumes some ordinary nodes to be of the other class, as the continuous active
learning of Cormack and Grossman does. They are not shown as labels, and no share counts them.
"""

from collections.abc import Hashable, Iterator, Mapping

import numpy as np

from ....graph import PreparedGraph
from ....keys import lowest
from ....labels import Seeds
from ....prediction.folds import deal_folds
from ..inputs import Inputs
from ..problem import Problem
from ..weights import Weighing
from .review import share_above

_STEPS, _ALPHA = 6, 0.8  # of the walks that say how like the seeds a node is
_COMPARED_NODES, _STREAM = 3000, 73
_FEWEST_CASES = 6
# Depths are shares of the unlabelled nodes, from the top of a class's ranking.
_TOP = 0.15  # most cases are above this
_FALSE_ALARM_DEPTH, _DEPTH_OF_ONE = 0.12, 0.045  # the most, on average; few may be there by chance
_ONE_SIDED = 2.5  # the cases are so many times deeper in the ranking of the false alarms
# Later rounds of a review follow other evidence than likeness, and find false alarms further down.
# They show in this many cases, this many for each false alarm, and all this near each other.
_LONG_REVIEW, _LOPSIDED, _TIGHT = 50, 5, 0.06
_DEPTH_IF_LONG, _ONE_SIDED_IF_LONG = 0.22, 1.25
_HUB = 300  # a node with more links than this joins no seeds into a clump
_ENCLOSED = 0.1  # in a clump, this share of the seeds link to seeds alone
_BACKGROUND = 100


def presume_background(inputs: Inputs, seeds: Seeds, random_seed: int) -> dict[Hashable, Hashable]:
    """The nodes to add to the `seeds` for the fit, with their class. Mostly there are none."""
    counts = np.bincount(seeds.labels)
    if len(counts) != 2 or counts.min() == counts.max() or counts.max() < _FEWEST_CASES:
        return {}
    is_open = seeds.reachable(inputs.graph.component) | inputs.described
    is_open[seeds.nodes] = False
    others = np.flatnonzero(is_open)
    n_top = int(_TOP * len(others))
    if len(seeds.nodes) > 1.5 * n_top:  # too many to be from the top
        return {}
    size = min(max(_BACKGROUND, counts.max()), n_top)
    others = others[lowest(inputs.keys[others], _COMPARED_NODES, random_seed, _STREAM)]
    half = deal_folds(seeds.labels, 2, inputs.keys[seeds.nodes], random_seed)
    marks = np.zeros((len(is_open), 4), np.float32, order="F")
    marks[seeds.nodes, 2 * seeds.labels + half] = 1
    for likeness in _likenesses(inputs, marks):
        at_seeds, at_others = (likeness[nodes].reshape(-1, 2, 2) for nodes in (seeds.nodes, others))
        for hunted in np.flatnonzero(counts >= _FEWEST_CASES).tolist():
            if _is_hunt(at_seeds, at_others, seeds.labels, half, hunted):
                if inputs.has_links and _is_one_clump(inputs, seeds.nodes):
                    return {}
                scores = at_others[:, hunted].sum(axis=1)
                nodes = others[share_above(scores, scores) > _TOP][:size]
                return dict.fromkeys(inputs.graph.names(nodes), seeds.classes[1 - hunted])
    return {}


def with_background(
    graph: PreparedGraph, seeds: Seeds, background: Mapping[Hashable, Hashable]
) -> Seeds:
    """The `seeds`, and those nodes of the `background` that are in the graph."""
    found = {graph.find(node): seeds.classes.index(label) for node, label in background.items()}
    found.pop(None, None)
    if not found:
        return seeds
    nodes, first = np.unique(np.append(seeds.nodes, np.array(list(found))), return_index=True)
    return Seeds(nodes, np.append(seeds.labels, list(found.values()))[first], seeds.classes)


def without_background(
    problem: Problem, weighing: Weighing, tested: np.ndarray, joined: Seeds, seeds: Seeds
) -> tuple[Problem, Weighing, np.ndarray]:
    """What a holdout of the `joined` seeds says of the given ones; `tested` has their places."""
    if joined is seeds:
        return problem, weighing, tested
    nodes = joined.nodes[tested]
    is_given = np.isin(nodes, seeds.nodes)
    problem = problem._replace(
        counts=np.bincount(seeds.labels),
        hidden=problem.hidden[:, :, is_given],
        labels=problem.labels[is_given],
        beside_seeds=np.delete(problem.beside_seeds, np.flatnonzero(~is_given)),
    )
    weighing = weighing._replace(hidden_logits=weighing.hidden_logits[:, is_given])
    return problem, weighing, np.searchsorted(seeds.nodes, nodes[is_given])


def _likenesses(inputs: Inputs, marks: np.ndarray) -> Iterator[np.ndarray]:
    """How like the marked nodes of each column a node is, in each way that is quick to find."""
    if inputs.has_links:
        yield inputs.views.plain.smooth(marks, _STEPS, _ALPHA)
    if (features := inputs.features) is not None:
        yield features.refit(marks - marks.mean(axis=0))
        if features.joint:
            rows = features.joint.smoothed.rows
            yield rows @ (rows.T @ marks)


def _is_hunt(
    at_seeds: np.ndarray, at_others: np.ndarray, labels: np.ndarray, half: np.ndarray, hunted: int
) -> bool:
    """From likenesses to each half of each class's seeds, as nodes × classes × halves."""

    def depths(of: int, like: int) -> np.ndarray:
        return share_above(at_seeds[labels == of, like].sum(axis=1), at_others[:, like].sum(axis=1))

    is_case = labels == hunted
    each_other = [
        share_above(at_seeds[is_case & (half != h), hunted, h], at_others[:, hunted, h])
        for h in (0, 1)
    ]
    cases, n_false_alarms = np.median(np.concatenate(each_other)), np.count_nonzero(~is_case)
    false_alarms, reverse = depths(1 - hunted, hunted).mean(), depths(hunted, 1 - hunted).mean()
    deepest, ratio = min(_DEPTH_OF_ONE * n_false_alarms**0.5, _FALSE_ALARM_DEPTH), _ONE_SIDED
    if is_case.sum() >= max(_LONG_REVIEW, _LOPSIDED * n_false_alarms) and cases < _TIGHT:
        deepest, ratio = _DEPTH_IF_LONG, _ONE_SIDED_IF_LONG
    # Seeds that were labelled around one place are near each other both ways.
    is_one_sided = reverse > max(ratio * false_alarms, _DEPTH_OF_ONE)
    return bool(cases < _TOP and false_alarms < deepest and is_one_sided)


def _is_one_clump(inputs: Inputs, nodes: np.ndarray) -> bool:
    """Whether a person has followed links: they join all the seeds, and some have no others."""
    links, reached = inputs.views.plain, np.zeros(len(nodes), bool)
    marks = np.zeros((len(inputs.graph), 1), np.float32, order="F")
    marks[nodes] = 1
    if np.mean(links.mean(marks)[nodes] > 0.999) < _ENCLOSED:
        return False
    passes_on = links.degrees[nodes, 0] <= _HUB
    reached[np.argmax(passes_on * inputs.keys[nodes])] = True
    while not reached.all():
        marks[nodes, 0] = reached & passes_on
        if not (new := (links.total(marks)[nodes, 0] > 0) & ~reached).any():
            return False
        reached |= new
    return True
