"""What the commands say of a result, on stderr."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

import nx_treessl as ts

from .messages import say

LISTED = 12  # classes, columns or communities
_LISTED_NAMES = 3


def summarize_classes(prediction: ts.Prediction) -> None:
    method, classes = prediction.method, prediction.classes
    say(f"{_nodes(prediction)} classified from {_seeds(prediction):,} labels by {method['name']}")
    if prediction.interval is not None:
        low, high = prediction.interval
        expected = f"{prediction.expected_accuracy:.0%} ({low:.0%} to {high:.0%})"
        say(f"  expected accuracy {expected}; {method['finding']}")
    for note in filter(None, map(method.get, ("new_classes", "prior"))):
        say(f"  {note}")
    counts = np.bincount(prediction.class_index + 1, minlength=len(classes) + 1)
    _say_counts(classes, counts[1:], "classes")
    if counts[0]:
        say(f"  {counts[0]:>9,}  have no path to a labelled node, and no class")
    say_sources(method)
    if len(classes) == 1:
        say(
            "note: with one class, every reachable node gets it; `nx-treessl similar` ranks "
            "them by likeness instead"
        )


def summarize_values(result: Any) -> None:
    say(f"{_nodes(result)} given a value from {_seeds(result):,} known; {result.method['finding']}")
    if result.expected_r2 is not None:
        say(f"  expected R² {result.expected_r2:.2f}; typical error {result.typical_error:,.4g}")
    say_sources(result.method)


def summarize_label_sets(result: Any) -> None:
    say(f"{_nodes(result)} labelled from {_seeds(result):,} known; {result.method['finding']}")
    _say_counts(result.labels, result.members.sum(axis=0), "labels")
    say_sources(result.method)


def summarize_communities(found: ts.Prediction) -> None:
    graph, method, count = found.graph, found.method, len(found.classes)
    groups = "1 community" if count == 1 else f"{count:,} communities"
    say(f"{_nodes(found)} in {groups}, with modularity {method['modularity']:.2f}")
    if others := method["other_counts"]:
        say(f"  these would also fit: {', '.join(f'-n {other}' for other in others)}")
    say("  class     nodes  closure  leading members, and marks")
    summary = ts.summarize_communities(found).head(LISTED)
    for label, size, closure, leaders, marks in summary.itertuples():
        shown = graph.display_names or graph.nodes
        names = [shown[at] or graph.nodes[at] for at in graph.positions(leaders[:_LISTED_NAMES])]
        about = "; ".join([", ".join(map(str, names)), *marks[:_LISTED_NAMES]])
        share = "" if np.isnan(closure) else f"{closure:.0%}"
        say(f"  {label:>5} {size:>9,}  {share:>7}  {about}")
    if count > LISTED:
        say(f"  and {count - LISTED:,} more")


def say_sources(method: Mapping[str, Any]) -> None:
    """How much each relation counted, and how each column was used."""
    if relations := method.get("relations"):
        say(f"relations: {', '.join(f'{name} {share:.0%}' for name, share in relations.items())}")
    if left_out := method.get("left_out"):
        say(f"left out on a cluster: {', '.join(left_out)}")
    used = method.get("features", {})
    if len(used) <= LISTED:
        uses = [f"{column} ({use})" for column, use in used.items()]
    else:  # a column that gives the labels away is always named
        uses = [f"{column} ({use})" for column, use in used.items() if "the labels" in use]
        usual = Counter(use for use in used.values() if "the labels" not in use)
        uses += [f"{count:,} × {use}" for use, count in usual.most_common()]
    if uses:
        say(f"features: {', '.join(uses)}")


def _say_counts(labels: Sequence[Any], counts: np.ndarray, what: str) -> None:
    for k in np.argsort(-counts, kind="stable")[:LISTED]:
        say(f"  {counts[k]:>9,}  {labels[k]}")
    if len(labels) > LISTED:
        say(f"  and {len(labels) - LISTED:,} more {what}")


def _nodes(result: Any) -> str:
    kind = result.graph.kind
    return f"{len(result):,} nodes" + ("" if kind is None else f" of the kind {kind!r}")


def _seeds(result: Any) -> int:
    return int(np.count_nonzero(result.is_seed))
