"""The numbers that nodes are shaded by: those that are given, or a result's own."""

from typing import Any, NamedTuple

import numpy as np

from ..algorithms.targets import MultilabelPrediction, Regression
from ..graph import PreparedGraph
from ..prediction import Classification, Prediction
from ..runtime.checks import check_choice
from ..runtime.errors import InputError

RESULTS = Prediction, Regression, MultilabelPrediction


class Shades(NamedTuple):
    values: np.ndarray  # for each node of the whole graph, with NaN for none
    scale: str = "grey"
    title: str = ""
    ends: tuple[str, str] | None = None


def shades_of(subject: Any, graph: PreparedGraph, shade: Any, label: Any) -> Shades | None:
    """What `draw` shades by, or None if it colours by class."""
    if shade is not None and label is not None:
        raise InputError("give shade or label, and not both")
    if isinstance(shade, str):
        check_choice("shade", shade, ["uncertainty"])
        return _uncertainty(subject, graph)
    if shade is not None:
        return Shades(_given(graph, shade))
    if label is not None or isinstance(subject, MultilabelPrediction):
        return _probability(subject, graph, label)
    if isinstance(subject, Regression):
        return Shades(_in_whole(graph, subject.value), "blue", "Value")
    return None


def _uncertainty(subject: Any, graph: PreparedGraph) -> Shades:
    if isinstance(subject, Regression):
        title, values = "Width of the 90% interval", subject.high - subject.low
    elif isinstance(subject, Prediction):
        title = "1 − confidence"
        values = np.where(subject.class_index < 0, np.nan, 1 - subject.confidence)
    else:
        raise InputError("only classes and values have one uncertainty for each node")
    return Shades(_in_whole(graph, values), "blue", title, ("sure", "unsure"))


def _probability(subject: Any, graph: PreparedGraph, label: Any) -> Shades:
    if isinstance(subject, MultilabelPrediction):
        labels = subject.labels
        label = labels[subject.members.sum(axis=0).argmax()] if label is None else label
    elif isinstance(subject, Classification):
        labels = subject.classes
    else:
        raise InputError("label needs probabilities, which classify and classify_multilabel give")
    if label not in labels:
        raise InputError(f"{label!r} is not one of the labels: {', '.join(map(repr, labels[:12]))}")
    at = labels.index(label)
    values = subject.scores[:, at]
    if isinstance(subject, Classification):
        values = np.where(subject.is_seed, subject.class_index == at, values)
        values[subject.class_index < 0] = np.nan
    return Shades(_in_whole(graph, values), "blue", f"Probability of “{label}”")


def _given(graph: PreparedGraph, shade: Any) -> np.ndarray:
    try:
        if hasattr(shade, "keys"):
            by_node = dict(shade.items())
            values = np.array([by_node.get(node, np.nan) for node in graph.nodes], float)
            if graph.whole is not graph and np.isnan(values).all():  # by (kind, id)
                return _given(graph.whole, by_node)
            return _in_whole(graph, values)
        if np.shape(shade) == (len(graph.whole),):
            return np.asarray(shade, float)
        if np.shape(shade) == (len(graph),):
            return _in_whole(graph, shade)
    except (TypeError, ValueError) as error:
        raise InputError(f"shade must hold numbers: {error}") from None
    raise InputError("shade must be a mapping of node → number, or a number for each node")


def _in_whole(graph: PreparedGraph, values: Any) -> np.ndarray:
    spread = np.full(len(graph.whole), np.nan)
    spread[graph.rows] = np.asarray(values, float)
    return spread
