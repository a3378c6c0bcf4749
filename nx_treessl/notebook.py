"""`label`: the app's canvas and card as a notebook widget."""

from collections.abc import Hashable
from typing import Any

from .convert import convert
from .convert.kinds import asked_about
from .labels import Labels, encode
from .runtime.extras import require_extra


def label(
    G: Any, labels: Labels | None = None, *, features: Any = None, kind: Hashable = None
) -> Any:
    """Label nodes in a notebook, by keys and clicks, while the classes of the rest follow.

    The widget shows the node most worth labelling. Press a class's number, C to type a class,
    S to skip, or Ctrl Z to undo. It needs the ``app`` extra, and no server but the notebook's.

    Parameters
    ----------
    G : any graph
        For other weights, pass it through `prepare` first.
    labels : mapping, pandas Series or str, optional
        The labels to start from. They are copied.
    features : optional
        What is known of the nodes, as for `classify`.
    kind : str, optional
        The kind of node to label, in a graph that has several. By default that of the labels.

    Returns
    -------
    widget
        Its ``labels`` are a dict of node → class, as they stand. Its ``prediction`` is what
        `classify` makes of them, or None until there are two classes. Both last as long as the
        kernel does; keep the labels with `write_labels`.

    See Also
    --------
    suggest_nodes : The nodes to label next, with no widget.
    draw : A picture alone.

    Examples
    --------
    >>> widget = ts.label(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"})
    >>> widget.labels, widget.prediction[5]
    ({0: 'Mr. Hi', 33: 'Officer'}, 'Mr. Hi')
    """
    require_extra("app", "anywidget", "pyvis")
    from .app.notebook.widget import LabelWidget

    graph = asked_about(convert(G, keep=True), kind, labels)
    seeds = encode(graph, {} if labels is None else labels, allow_none=True)
    if features is True and isinstance(labels, str):
        features = [name for name in graph.attributes if name != labels]
    return LabelWidget(graph, seeds.to_dict(graph), features)
