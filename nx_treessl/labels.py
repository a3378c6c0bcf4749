"""Labels as people give them, turned into indices."""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from itertools import compress, repeat
from numbers import Integral, Real
from typing import Any, NamedTuple

import numpy as np

from .graph import PreparedGraph
from .runtime.errors import InputError
from .runtime.tensors import from_tensor
from .tables import is_instance, is_table
from .tables.classes import FOR_SEVERAL, check_one_class_each, stand_in, tidy_classes
from .tables.join import join_by_position

Labels = Mapping[Any, Any] | str | np.ndarray

_COUNTED_PAIRS = 8  # for each seed; up to this many, counting them is quicker than sorting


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
        if pairs.max(initial=0) > _COUNTED_PAIRS * len(pairs):
            return np.unique(pairs, return_inverse=True)[1]
        return np.asarray((np.bincount(pairs) > 0).cumsum()[pairs] - 1)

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
        classes = tuple(sorted((c for c in set(values) if not is_missing(c)), key=sort_key))
    except TypeError:
        node, label = next(
            pair for pair in zip(names, values, strict=True) if not _hashable(pair[1])
        )
        raise InputError(
            f"each node takes one class, which must be hashable, but node {node!r} has {label!r}",
            *FOR_SEVERAL,
        ) from None
    if not classes and not allow_none:
        raise InputError(
            "there are no labels to learn from: give the class of at least one node, "
            "or let select_seeds propose some"
        )
    number = {label: k for k, label in enumerate(classes)}
    numbers = np.fromiter(map(number.get, values, repeat(-1)), np.int64, len(values))
    if numbers.min(initial=0) < 0:
        names, numbers = list(compress(names, (numbers >= 0).tolist())), numbers[numbers >= 0]
    nodes, by_node = graph.positions(names), np.full(len(graph), -1, np.int32)
    by_node[nodes[::-1]] = numbers[::-1]
    for at in np.flatnonzero(numbers != by_node[nodes]):  # a Series may repeat a node
        both = f"{classes[by_node[nodes[at]]]!r} and {classes[numbers[at]]!r}"
        raise InputError(f"node {graph.nodes[nodes[at]]!r} has two classes, {both}", *FOR_SEVERAL)
    distinct = np.flatnonzero(by_node >= 0)
    check_one_class_each(classes, len(distinct), len(graph))
    return Seeds(distinct, by_node[distinct].astype(np.int64), classes)


def is_missing(value: Any) -> bool:
    """None, NaN, and pandas' NA and NaT."""
    try:
        return value is None or bool(value != value)
    except TypeError:  # NA refuses to be true or false
        return True
    except ValueError:  # an array
        return False


def _columns(graph: PreparedGraph, labels: Any) -> tuple[Sequence[Hashable], Sequence[Any]]:
    """The nodes that `labels` mentions, and what it says of each."""
    if isinstance(labels, str):
        return graph.nodes, _from_attribute(graph, labels)
    if is_table(labels):
        from .tables.targets import read_known  # which imports Arrow

        labels = read_known(labels, graph, "classes")
    if isinstance(labels, Mapping):
        names, values = _plain(list(labels.keys())), _plain(list(labels.values()))
    elif hasattr(labels, "keys") and hasattr(labels, "tolist"):  # a pandas Series
        names, values = list(labels.keys()), labels.tolist()
    else:
        return _from_array(graph, from_tensor(labels))
    if len(values) >= len(graph) or not isinstance(labels, Mapping):
        _check_minus_one(values, len(graph))
    return names, values


def _plain(values: list[Any]) -> list[Any]:
    """Tensors of one element as their values, since they hash by identity."""
    are_tensors = values and is_instance(values[0], "torch", "Tensor")
    return [value.tolist() for value in values] if are_tensors else values


def _from_attribute(graph: PreparedGraph, name: str) -> list[Any]:
    if name not in graph.attributes:
        known = ", ".join(map(repr, list(graph.attributes)[:20])) or "none"
        raise InputError(
            f"there are no labels: no node has the attribute {name!r} (attributes: {known})"
        )
    try:
        return tidy_classes(graph.attributes[name], len(graph))
    except InputError as error:  # whose options are those of a labels file
        raise InputError(
            f"in the attribute {name!r}, {error.spelled({})}; correct the attribute, or give the "
            "labels as a dict of just the labelled nodes"
        ) from None


def _from_array(graph: PreparedGraph, labels: Any) -> tuple[list[Hashable], list[int]]:
    """An integer for each node, with −1 for unlabelled, as in scikit-learn."""
    is_list = isinstance(labels, list | tuple) and all(isinstance(k, Integral) for k in labels)
    is_array = isinstance(labels, np.ndarray) or is_instance(labels, "polars", "Series")
    numbers = np.asarray(labels) if is_list or is_array else np.array(None)
    if numbers.dtype.kind not in "iu" or numbers.ndim != 1 or len(numbers) < len(graph):
        given = f" of {numbers.dtype} with shape {numbers.shape}" * bool(numbers.ndim)
        raise InputError(
            "labels must be a mapping or pandas Series of node → class, a table, the name of a "
            f"node attribute, or {len(graph):,} integers, one for each node, with -1 for "
            f"unlabelled; not {type(labels).__name__}{given}"
        )
    if numbers.min() < -1:
        raise InputError(f"labels has {numbers.min()}; classes are 0 or more, and -1 is unlabelled")
    nodes = join_by_position(graph, len(numbers), "labels").nodes
    labelled = np.flatnonzero((numbers >= 0) & (nodes >= 0))
    return graph.names(nodes[labelled]), numbers[labelled].tolist()


def _check_minus_one(values: Sequence[Any], n_nodes: int) -> None:
    try:
        counts = Counter(values)
    except TypeError:  # which `encode` reports
        return
    if (
        -1 in counts
        and stand_in(Counter({c: n for c, n in counts.items() if not is_missing(c)}), n_nodes) == -1
    ):
        raise InputError(
            "-1 could be a class, or could mark the nodes that have none; leave those nodes out "
            "or give the labels as an array, or if it is a class, give it another name"
        )


def _hashable(value: Any) -> bool:
    try:
        hash(value)
    except TypeError:
        return False
    return True


def sort_key(value: Any) -> tuple[Any, ...]:
    """A total order on mixed values that no hash or insertion order can change."""
    if isinstance(value, Real):
        return 0, value
    if isinstance(value, str):
        return 1, value
    if isinstance(value, tuple):
        return 2, [sort_key(item) for item in value]
    if isinstance(value, frozenset):
        return 3, sorted(sort_key(item) for item in value)
    return 4, type(value).__name__, repr(value)
