"""`draw`: a graph and its prediction as a page that needs no network."""

import html
import json
from collections.abc import Hashable, Iterable, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from ..convert import convert
from ..files.source import File
from ..graph import PreparedGraph
from ..io.output import writing
from ..prediction import Prediction
from ..runtime.checks import check_choice
from ..runtime.errors import InputError
from .assets import asset, script
from .geometry import MOST_NODES, drawn_part, edges_within, geometry, geometry_key
from .paint import SCALES, by_class, by_kind, by_value, other_kinds
from .shades import RESULTS, shades_of


def draw(
    subject: Any,
    *,
    shade: Any = None,
    label: Hashable = None,
    title: str = "",
    scale: str | None = None,
    ends: Sequence[str] | None = None,
    missing: str = "",
    tree: Any = None,
    tree_title: str = "spanning tree",
    focus: Hashable = None,
    seeds: Iterable[Hashable] | None = None,
    hollow: Iterable[Hashable] = (),
    names: Sequence[str] | None = None,
    colours: Mapping[Any, str] | None = None,
    class_names: Mapping[Any, str] | None = None,
) -> "Drawing":
    """Draw a result, or a bare graph. Needs the ``app`` extra.

    Nodes are coloured by class, seeds are diamonds, and nodes with no class are hollow. Every
    node is drawn, up to 200,000; more edges and names appear as you zoom in. A click on the
    legend isolates a class, and **Save picture** gives SVG or PNG.

    A result of `regress` is shaded by value, and one of `classify_multilabel` by one label's
    probability. Where a result is for one kind of node, the other kinds are small squares. A bare
    graph with kinds is coloured by kind.

    Parameters
    ----------
    subject : a result, or any graph
        What to draw.
    shade : mapping, pandas Series, array or "uncertainty", optional
        Colour by these numbers instead, such as ``kernel_diagonal(G)``. The uncertainty of a value
        is the width of its interval, and that of a class is 1 − its confidence.
    label : class, optional
        Colour by the probability of this label or class. With several labels for each node, the
        default is the commonest.
    title : str
        What the numbers are, for the legend.
    scale : {"grey", "blue", "flag"}
        Light grey to black; yellow to dark blue; or grey for 0 and orange for 1. The default is
        grey for numbers that you give, and blue for a result's own.
    ends : two texts, optional
        What low and high numbers mean, such as ``("centre", "fringe")``.
    missing : str
        What the legend calls the hollow nodes: those with no class, or no number in `shade`.
    tree : graph, optional
        Edges to draw over the others, such as ``spanning_tree(G)``.
    tree_title : str
        What the legend calls those edges.
    focus : node, optional
        A node to ring.
    seeds : iterable of nodes, optional
        The nodes to draw as diamonds. The default is the prediction's seeds.
    hollow : iterable of nodes
        Nodes to draw as if they had no class.
    names : sequence of str, optional
        What to call each node, in the order of the whole graph. The default is its display name
        or its id.
    colours : mapping, optional
        Class → ``#rrggbb``, in place of `class_colours`.
    class_names : mapping, optional
        Class → what the legend calls it.

    Returns
    -------
    Drawing
        It shows itself in a notebook, and can be saved.

    See Also
    --------
    layout : The places of the nodes, for a drawing of your own.
    write_prediction : A file for Gephi or Cytoscape, with the same colours.

    Examples
    --------
    >>> prediction = ts.classify(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"})
    >>> ts.draw(prediction).save("karate.html")
    """
    if scale is not None:
        check_choice("scale", scale, SCALES)
    is_result = isinstance(subject, RESULTS)
    asked = subject.graph if is_result else convert(subject)
    graph = asked.whole
    if not len(asked) or (is_result and len(subject) != len(asked)):
        raise InputError("there is nothing to draw: the graph is empty, or only partly predicted")
    if names is not None and len(names := tuple(names)) != len(graph):
        raise InputError(f"names has {len(names):,} entries, for {len(graph):,} nodes")
    if seeds is None and is_result:
        marked = asked.rows[subject.is_seed]
    else:
        marked = _positions(asked, () if seeds is None else seeds)
    ringed = None if focus is None else int(_positions(asked, [focus])[0])
    part = drawn_part(graph, marked, ringed)
    paint: dict[str, Any] = {
        "seeds": np.flatnonzero(np.isin(part, marked)).tolist(),
        "seedCount": len(marked),
        "focus": None if ringed is None else int(np.searchsorted(part, ringed)),
    }
    if len(asked) < len(graph):
        paint |= other_kinds(asked, part)
    if isinstance(subject, Prediction):
        looks = colours or {}, class_names or {}, missing or "no path to a seed"
        paint |= by_class(subject, part, _positions(asked, hollow), *looks)
    elif asked.kinds:
        paint |= by_kind(graph, part)
    if shades := shades_of(subject, asked, shade, label):
        stated: dict[str, Any] = {"scale": scale, "title": title or None, "ends": ends}
        shades = shades._replace(**{k: value for k, value in stated.items() if value is not None})
        paint["shading"] = by_value(shades, asked, part, missing or "no value")
    if tree is not None:
        tree = convert(tree)
        same = part if tree.nodes is graph.nodes else tree.positions(graph.names(part))
        paint |= {"tree": edges_within(tree, same).ravel().tolist(), "treeTitle": tree_title}
    return Drawing(graph, part, names, paint)


def _positions(asked: PreparedGraph, nodes: Iterable[Hashable]) -> np.ndarray:
    """Their places in the whole graph. A plain id is of the kind that is `asked` about."""
    if asked.whole is asked:
        return asked.positions(nodes)
    places = ((node, asked.find(node)) for node in nodes)
    return np.array(
        [asked.whole.position(k) if at is None else asked.rows[at] for k, at in places], int
    )


class Drawing:
    """What `draw` returns. A program can also mount it on a canvas of its own.

    Attributes
    ----------
    key : str
        Equal for two drawings with the same `geometry`, which then need not be sent again.
    paint : dict
        The colours, marks and legend, as JSON-ready data.
    most_nodes : int
        Of a graph with more nodes, a part is drawn, which depends on the seeds and the focus.
    """

    most_nodes = MOST_NODES

    def __init__(
        self,
        graph: PreparedGraph,
        part: np.ndarray,
        names: Sequence[str] | None,
        paint: dict[str, Any],
    ) -> None:
        self._shown = graph, part, names
        self.key, self.paint = geometry_key(*self._shown), paint

    @cached_property
    def geometry(self) -> dict[str, Any]:
        """The nodes' names, points and positions in the graph, and the edges."""
        return geometry(*self._shown)

    @staticmethod
    def assets() -> tuple[str, str]:
        """The JavaScript that defines the class ``GraphCanvas``, and its CSS."""
        return script(), asset("canvas.css")

    def to_html(self) -> str:
        """A whole page, with everything inside it."""
        code, style = self.assets()
        data = json.dumps({"geometry": self.geometry, "paint": self.paint}, separators=(",", ":"))
        page = Template(asset("page.html"))
        return page.substitute(script=code, style=style, data=data.replace("<", "\\u003c"))

    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Write the page, whole or not at all.

        Parameters
        ----------
        path : path or binary file
            Where to write the HTML.
        overwrite : bool
            Replace the file even if it was read as a graph, a node table or labels.
        """
        if isinstance(path, str | PathLike) and Path(path).suffix.lower() in (".png", ".svg"):
            raise InputError(
                f"{path} would hold a web page: save it as .html, and press Save picture there"
            )
        page = self.to_html().encode()
        with writing(path, overwrite) as stream:
            stream.write(page)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:600px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.to_html())}"></iframe>'
