"""The columns of each kind of result."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from ...colours import UNREACHABLE, class_colours
from ...prediction import Prediction
from ...runtime.errors import InputError, Option

Columns = dict[str, Any]  # NumPy or Arrow arrays, or lists of text


class Looks(NamedTuple):
    """As `draw` takes them."""

    colours: Mapping[Any, str]
    class_names: Mapping[Any, str]
    hollow: Iterable[Hashable]


def result_columns(result: Any, scores: bool, looks: Looks) -> Columns:
    """A cell for each of the result's nodes. NaN and None are blanks."""
    hidden: Any = ()  # the classes whose nodes are all hollow
    if isinstance(result, Prediction):
        index, titles = class_index(result, looks), _titles(result.classes, looks)
        is_hollow = index != result.class_index
        hidden = set(np.setdiff1d(result.class_index, index).tolist())
        columns = {
            "class": np.array([*titles, None], object)[index].tolist(),
            "confidence": np.where(is_hollow, np.nan, result.outcome.confidence),
        }
    elif has_label_sets(result):
        titles = _titles(result.labels, looks)
        columns = {"labels": _joined_labels(result, titles)}
    elif hasattr(result, "low"):
        if scores:
            raise InputError(Option("scores"), " is for classes and labels, and these are numbers")
        columns = {name: np.asarray(getattr(result, name)) for name in ("value", "low", "high")}
    else:
        raise InputError(
            "expected the result of a function such as classify or regress, not "
            f"{type(result).__name__}; write_labels and write_table take other things"
        )
    columns["seed"] = result.is_seed
    if scores:  # the prefix keeps a class called "seed" from taking another column's name
        shown = ((k, title) for k, title in enumerate(titles) if k not in hidden)
        columns |= {f"score_{title}": result.scores[:, k] for k, title in shown}
    return columns


def has_label_sets(result: Any) -> bool:
    return hasattr(result, "to_pairs")


def pair_columns(result: Any, every_pair: bool, looks: Looks) -> tuple[np.ndarray, Columns]:
    """A row for each node and label, the node's likeliest first, and the row's node."""
    rows, labels = np.nonzero(result.members | every_pair)
    order = np.lexsort((-result.scores[rows, labels], rows))
    rows, labels = rows[order], labels[order]
    return rows, {
        "label": np.array(_titles(result.labels, looks), object)[labels].tolist(),
        "probability": result.scores[rows, labels],
        "seed": result.is_seed[rows],
    }


def class_index(prediction: Prediction, looks: Looks) -> np.ndarray:
    is_hollow = np.isin(prediction.positions, prediction.graph.positions(looks.hollow))
    return np.where(is_hollow, -1, prediction.class_index)


def node_colours(result: Any, looks: Looks) -> np.ndarray:
    if not isinstance(result, Prediction):
        return np.full(len(result), class_colours(1)[0])
    usual = zip(result.classes, class_colours(len(result.classes)), strict=True)
    colours = [looks.colours.get(label, colour) for label, colour in usual]
    return np.array([*colours, UNREACHABLE])[class_index(result, looks)]


def as_distinct_text(values: Sequence[Hashable], what: str) -> list[str]:
    texts = list(map(str, values))
    if len(set(map(type, values))) > 1 and len(set(texts)) < len(texts):
        text = Counter(texts).most_common(1)[0][0]
        raise InputError(f"two {what} would both be written as {text!r}; rename one")
    return texts


def _titles(classes: Sequence[Hashable], looks: Looks) -> list[str]:
    return as_distinct_text([looks.class_names.get(label, label) for label in classes], "classes")


def _joined_labels(result: Any, titles: list[str]) -> list[str]:
    """Each node's labels in one cell, parted by a mark that none of them holds."""
    mark = next((mark for mark in ";|" if not any(mark in title for title in titles)), None)
    if mark is None:
        raise InputError("these labels hold ; and |, so write them as pairs, with ", Option("long"))
    rows, pairs = pair_columns(
        result, False, Looks({}, dict(zip(result.labels, titles, strict=True)), ())
    )
    bounds = np.searchsorted(rows, np.arange(len(result) + 1)).tolist()
    return [mark.join(pairs["label"][start:end]) for start, end in pairwise(bounds)]
