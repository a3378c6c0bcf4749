"""Labels as people give them, turned into indices."""

from collections.abc import Hashable, Mapping, Sequence
from itertools import compress, repeat
from numbers import Real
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


class Seeds(NamedTuple):
    """The labelled nodes, in the graph's order."""

    nodes: np.ndarray
    labels: np.ndarray  # positions in `classes`
    classes: tuple[Hashable, ...]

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
    names, values = _columns(graph, labels)
    try:
        classes = tuple(sorted((c for c in set(values) if not is_missing(c)), key=_sort_key))
    except TypeError:
        node, label = next(
            pair for pair in zip(names, values, strict=True) if not _hashable(pair[1])
        )
        raise InputError(f"the class of node {node!r} is not hashable: {label!r}") from None
    if not classes and not allow_none:
        raise InputError(
            "there are no labels to learn from: give the class of at least one node, "
            "or let select_seeds propose some"
        )
    number = {label: k for k, label in enumerate(classes)}
    numbers = np.fromiter(map(number.get, values, repeat(-1)), np.int64, len(values))
    nodes = graph.positions(compress(names, (numbers >= 0).tolist()))
    numbers = numbers[numbers >= 0]
    distinct, first, which = np.unique(nodes, return_index=True, return_inverse=True)
    for at in np.flatnonzero(numbers != numbers[first][which]):  # a Series may repeat a node
        both = f"{classes[numbers[first[which[at]]]]!r} and {classes[numbers[at]]!r}"
        raise InputError(f"node {graph.nodes[nodes[at]]!r} has two classes, {both}")
    return Seeds(distinct, numbers[first], classes)


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # NA refuses to be true or false
        return True
    except ValueError:  # an array
        return False


def _columns(graph: PreparedGraph, labels: Any) -> tuple[Sequence[Hashable], Sequence[Any]]:
    if isinstance(labels, str):
        if labels not in graph.attributes:
            known = ", ".join(map(repr, list(graph.attributes)[:20])) or "none"
            raise InputError(
                f"there are no labels: no node has the attribute {labels!r} (attributes: {known})"
            )
        return graph.nodes, graph.attributes[labels]
    if not isinstance(labels, Mapping) and not (
        hasattr(labels, "keys") and hasattr(labels, "tolist")
    ):
        raise InputError(
            "labels must be a mapping or pandas Series of node → class, or the name of a node "
            f"attribute, not {type(labels).__name__}"
        )
    values = list(labels.values()) if isinstance(labels, Mapping) else labels.tolist()
    return list(labels.keys()), values


def _hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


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
