"""Evidence for seeds whose own labels are hidden, from which `classify` learns."""

import numpy as np

from ...graph import PreparedGraph
from ...labels import Seeds
from ...prediction.folds import deal_folds
from ...runtime.progress import tracked
from ...runtime.threads import in_order
from ...solvers import system_of
from ...trees.forest import Forest
from ..tree_ensemble import TreeEnsemble
from .blend import Examples
from .evidence import KINDS, Evidence

_FOLDS = 5
_WORK = 80_000_000  # entries × classes, over all folds; past it, fewer folds are tried
_MOST_CELLS = 60_000  # examples × classes: plenty for two dozen weights
_TREES, _LABELS_FOR_TREES, _ENTRIES_FOR_TREES = 12, 200, 2_000_000


def plan_folds(graph: PreparedGraph, seeds: Seeds, seed: int) -> list[np.ndarray]:
    """The seeds to hide in each trial; none unless two classes have a label to spare."""
    groups = seeds.groups(graph.component)
    spare = np.bincount(groups)[groups] > 1
    if len(np.unique(seeds.labels[spare])) < 2:
        return []
    work = (len(graph.adjacency.indices) + 10 * len(graph)) * max(len(seeds.classes), 4)
    trials = int(np.clip(_WORK // work, 1, _FOLDS))
    fold = deal_folds(groups, _FOLDS if trials > 2 else 3, np.random.default_rng(seed))
    hidden = [spare & (fold == number) for number in np.unique(fold[spare])]
    return hidden[:trials]


def draw_forests(graph: PreparedGraph, seeds: Seeds, seed: int) -> list[Forest]:
    """Trees, where there are labels enough to tell whether they help, and they are quick."""
    if len(seeds.nodes) < _LABELS_FOR_TREES or len(graph.adjacency.indices) > _ENTRIES_FOR_TREES:
        return []
    return list(
        TreeEnsemble(graph, seeds, _TREES, "mst", "harmonic", seed).on_trees(
            lambda forest, _: forest
        )
    )


def evidence_at(
    evidence: Evidence, nodes: np.ndarray, of_classes: dict[str, np.ndarray]
) -> np.ndarray:
    """Nodes × classes × `KINDS`, with zeros for the kinds that do not apply."""
    found = {kind: table[nodes] for kind, table in evidence.of_nodes()} | of_classes
    stacked = np.zeros((len(nodes), len(evidence.counts), len(KINDS)))
    for at, kind in enumerate(KINDS):
        stacked[:, :, at] = found.get(kind, 0)
    return stacked - stacked.mean(axis=1, keepdims=True)


def held_out(graph: PreparedGraph, whole: Evidence, hidden: list[np.ndarray]) -> Examples:
    # Hiding a label shrinks its class, which would give it away; so sizes come from all seeds.
    seeds, of_classes = whole.seeds, whole.of_classes()
    most = max(_MOST_CELLS // (len(seeds.classes) * len(hidden)), 100)

    def trial(hide: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        kept = np.random.default_rng(0).permutation(np.flatnonzero(hide))[:most]
        rest = Evidence(graph, seeds.only(~hide), True, whole.forests)
        return evidence_at(rest, seeds.nodes[kept], of_classes), seeds.labels[kept]

    trials = in_order(trial, hidden, parallel=len(hidden) > 1 and system_of(graph).side_by_side)
    results = tracked("Checking against the labels", trials, len(hidden))
    evidence, labels = map(np.concatenate, zip(*results, strict=True))
    return Examples(
        evidence, labels, np.log(np.bincount(labels, minlength=len(seeds.classes)) + 1e-9)
    )
