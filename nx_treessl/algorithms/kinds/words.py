"""What ties a node to the labelled ones, in the words of the person's own tables."""

from collections.abc import Hashable, Iterator, Mapping

import numpy as np

from ...graph import PreparedGraph
from ...kinds.paths import Path
from ...labels import Seeds

_SENTENCES, _CLASSES = 3, 3  # at most


def plural(kind: Hashable) -> str:
    word = "node" if kind is None else str(kind)
    if word.endswith("y") and word[-2:-1] not in "aeiou":
        return f"{word[:-1]}ies"
    if word.endswith(("ss", "x", "ch", "sh")):
        return f"{word}es"
    return word if word.endswith("s") else f"{word}s"


def ends_in_words(path: Path) -> str:
    """Such as "its devices in 'used'", or "its venues, by way of its papers"."""
    first, *rest = path.steps
    if rest:
        return f"the {plural(path.end)} of its {plural(first.end)}"
    way = ""
    if path.returns and first.relation.directed:
        way = "outward " if first.forward else "inward "
    ends = f"{way}links" if path.returns else plural(path.end)
    return f"its {ends} in {first.relation.name!r}"


def ties_in_words(
    graph: PreparedGraph, seeds: Seeds, strengths: Mapping[str, float] | None, node: int, label: int
) -> list[str]:
    """The node's chief ties to seeds of the class `label`, such as a device that they share."""
    others = seeds.only(seeds.nodes != node)
    shares = (np.bincount(others.labels, minlength=len(seeds.classes)) + 1) / len(seeds.nodes)
    found = []
    for path in graph.paths:
        strength = 1.0 if strengths is None else strengths.get(path.name, 0)
        for opening, counts in _ties(graph, path, others, node, label) if strength else ():
            excess = counts[label] - counts.sum() * min(shares[label], 0.5)
            found.append((-strength * excess / (counts.sum() + 2), opening, counts))
    found.sort(key=lambda tie: tie[:2])
    return [
        f"{opening} {_counted(graph.kind, seeds.classes, counts)}."
        for score, opening, counts in found[:_SENTENCES]
        if score < 0
    ]


def _ties(
    graph: PreparedGraph, path: Path, seeds: Seeds, node: int, label: int
) -> Iterator[tuple[str, np.ndarray]]:
    """How a sentence opens, and the number of seeds in each class that it is about."""
    ends, classes = path.bag[[node]].indices, np.eye(len(seeds.classes), dtype=int)[seeds.labels]
    if path.is_direct:
        names = " and ".join(repr(step.relation.name) for step in path.steps)
        yield f"It is linked in {names} with", classes[np.isin(seeds.nodes, ends)].sum(axis=0)
        return
    counts = path.bag[seeds.nodes][:, ends].astype(bool).T @ classes
    named = graph if path.returns else graph.whole.of_kind(path.end)
    way = f", by way of its {plural(path.steps[0].end)}," * (len(path.steps) > 1)
    if path.returns:
        way = f", through {ends_in_words(path)},"
    for at in np.flatnonzero(counts[:, label]).tolist():
        shown = named.display_names and named.display_names[ends[at]]
        name = f"{named.kind or 'node'} {shown or named.nodes[ends[at]]}"
        yield f"It shares {name}{way} with", counts[at]


def _counted(kind: Hashable, classes: tuple[Hashable, ...], counts: np.ndarray) -> str:
    """Such as "3 bad accounts and 1 good account"."""
    parts = []
    for k in np.argsort(-counts, kind="stable")[: min(np.count_nonzero(counts), _CLASSES)]:
        label, nodes = classes[k], plural(kind) if counts[k] > 1 else kind or "node"
        is_word = isinstance(label, str) and label.isalpha()
        parts.append(
            f"{counts[k]:,} " + (f"{label} {nodes}" if is_word else f"{nodes} of class “{label}”")
        )
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
