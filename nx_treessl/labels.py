"""Labels as people give them, turned into indices."""

from collections.abc import Hashable, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from .graph import PreparedGraph
from .runtime.errors import InputError

Labels = Mapping[Any, Any] | str


class FileLabels(dict[Hashable, Any]):
    """A dict of node → class from `read_labels`.

    Attributes
    ----------
    absent : list of str
        The names in the file that are not in the graph, and were left out.
    """

    absent: list[str]
    files: tuple[Path, ...] = ()


class Seeds(NamedTuple):
    """The labelled nodes, in the graph's order."""

    nodes: np.ndarray
    labels: np.ndarray  # positions in `classes`
    classes: tuple[Hashable, ...]
    files: tuple[Path, ...] = ()  # where they were read, which no export may overwrite

    def only(self, keep: np.ndarray) -> "Seeds":
        """Some of the seeds, with the same classes."""
        return self._replace(nodes=self.nodes[keep], labels=self.labels[keep])

    def groups(self, component: np.ndarray) -> np.ndarray:
        """A number for each seed, shared by those of one class in one component."""
        pairs = component[self.nodes].astype(np.int64) * len(self.classes) + self.labels
        return np.unique(pairs, return_inverse=True)[1]

    def reachable(self, component: np.ndarray) -> np.ndarray:
        """Which nodes have a path to a seed."""
        seeded = np.zeros(len(component), bool)
        seeded[component[self.nodes]] = True
        return seeded[component]

    def to_dict(self, graph: PreparedGraph) -> dict[Hashable, Hashable]:
        classes = map(self.classes.__getitem__, self.labels.tolist())
        return dict(zip(graph.names(self.nodes), classes, strict=True))


def encode(graph: PreparedGraph, labels: Labels, *, allow_none: bool = False) -> Seeds:
    """Check `labels` against `graph`."""
    if not len(graph):
        raise InputError("the graph is empty: it has no nodes to learn from")
    given: dict[int, Hashable] = {}
    for node, label in _pairs(graph, labels):
        if is_missing(label):
            continue
        if not isinstance(label, str | int):
            _check_hashable(node, label)
        earlier = given.setdefault(graph.position(node), label)
        if earlier is not label and earlier != label:
            raise InputError(f"node {node!r} has two classes, {earlier!r} and {label!r}")
    if not given and not allow_none:
        raise InputError(
            "there are no labels to learn from: give the class of at least one node, "
            "or let select_seeds propose some"
        )
    classes = tuple(sorted(set(given.values()), key=_sort_key))
    number = {label: k for k, label in enumerate(classes)}
    nodes = np.fromiter(given, np.int64, len(given))
    numbers = np.fromiter(map(number.__getitem__, given.values()), np.int64, len(given))
    return Seeds(
        nodes, numbers, classes, labels.files if isinstance(labels, FileLabels) else ()
    ).only(nodes.argsort())


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # NA refuses to be true or false
        return True
    except ValueError:  # an array
        return False


def folds(groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """A fold for each member, dealt so that every group is spread evenly."""
    fold = np.empty(len(groups), np.int64)
    fold[np.lexsort((rng.random(len(groups)), groups))] = np.arange(len(groups)) % count
    return fold


def _pairs(graph: PreparedGraph, labels: Any) -> Iterable[tuple[Hashable, Any]]:
    if isinstance(labels, str):
        if labels not in graph.attributes:
            known = ", ".join(map(repr, list(graph.attributes)[:20])) or "none"
            raise InputError(
                f"there are no labels: no node has the attribute {labels!r} (attributes: {known})"
            )
        return zip(graph.nodes, graph.attributes[labels], strict=True)
    if not hasattr(labels, "items") or hasattr(labels, "columns"):
        raise InputError(
            "labels must be a mapping or pandas Series of node → class, or the name of a node "
            f"attribute, not {type(labels).__name__}"
        )
    return labels.items()


def _check_hashable(node: Hashable, label: Any) -> None:
    try:
        hash(label)
    except TypeError:
        raise InputError(f"the class of node {node!r} is not hashable: {label!r}") from None


def _sort_key(value: Any) -> tuple[Any, ...]:
    """A total order on mixed values that no hash or insertion order can change."""
    if isinstance(value, Real):
        return 0, value
    if isinstance(value, str):
        return 1, value
    if isinstance(value, tuple):
        return 2, [_sort_key(item) for item in value]
    if isinstance(value, frozenset):
        return 3, sorted(_sort_key(item) for item in value)
    return 4, type(value).__name__, repr(value)
