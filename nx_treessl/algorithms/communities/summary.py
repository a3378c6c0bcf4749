"""`summarize_communities`: what each class of a prediction is like."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...features import Features, encode_features
from ...prediction import Prediction
from ...runtime.errors import InputError
from ..kinds import features_by_kind
from .marks import find_marks
from .weights import labels_in_whole, node_weights

if TYPE_CHECKING:
    import pandas as pd

_LEADERS = 5


def summarize_communities(prediction: Prediction, *, features: Any = None) -> "pd.DataFrame":
    """Describe each community, or each class of any prediction, so that it can be named.

    Parameters
    ----------
    prediction : Prediction
        From `find_communities` or any other method.
    features : DataFrame, array, list of attribute names, True or False, optional
        Where to look for marks, as in `find_communities`. The default is the features that
        the prediction was made with, or else the graph's attributes. False looks for none.

    Returns
    -------
    pandas.DataFrame
        By class: its ``size``; its ``closure``, the share of its members' link weight that
        stays inside (NaN if they have no links); its ``leaders``, up to five members with the
        most link weight inside; and its ``marks``, up to five attribute values or words that
        are much more common in it than elsewhere.

    See Also
    --------
    find_communities

    Examples
    --------
    >>> found = ts.find_communities(nx.karate_club_graph(), 2, seed=0)
    >>> summary = ts.summarize_communities(found)
    >>> sorted((row.leaders[0], row.marks) for row in summary.itertuples())
    [(0, ["club is 'mr. hi'"]), (33, ["club is 'officer'"])]
    """
    import pandas as pd

    if not isinstance(prediction, Prediction):
        raise InputError(f"prediction must be a Prediction, not {type(prediction).__name__}")
    graph, count = prediction.graph, len(prediction.classes)
    graph.store.check_unchanged()
    labels = np.full(len(graph), count)  # a class more, for the nodes that have none
    has_class = prediction.class_index >= 0
    labels[prediction.positions[has_class]] = prediction.class_index[has_class]

    in_whole = node_weights(graph, labels_in_whole(graph, labels))
    outgoing, incoming, inside = (weights[graph.rows] for weights in in_whole)
    sizes, kept, volumes = (
        np.bincount(labels, weights, count)[:count]
        for weights in (None, inside, outgoing + incoming)
    )
    order, starts = np.lexsort((-inside, labels)), sizes.cumsum() - sizes
    leaders = [
        graph.names(order[start : start + min(size, _LEADERS)])
        for start, size in zip(starts, sizes, strict=True)
    ]
    columns = {
        "size": sizes,
        "closure": kept / np.where(volumes > 0, volumes, np.nan),
        "leaders": leaders,
        "marks": find_marks(_features_of(prediction, features), labels, count),
    }
    return pd.DataFrame(columns, pd.Index(prediction.classes, name="class", tupleize_cols=False))


def _features_of(prediction: Prediction, features: Any) -> Features | None:
    if features is None:
        features = getattr(prediction.model, "features", None) or bool(prediction.graph.attributes)
    return encode_features(prediction.graph, features_by_kind(prediction.graph, features)[0])
