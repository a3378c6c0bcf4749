"""`draw`: a graph and its prediction as a page that needs no network."""

import html
import json
from collections.abc import Hashable
from functools import cache, cached_property
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from ..convert import convert
from ..io.output import writing
from ..io.source import File
from ..prediction import Prediction
from ..runtime.checks import check_choice
from ..runtime.errors import InputError
from ..runtime.extras import require_extra
from . import scene


def draw(
    subject: Any,
    *,
    shade: Any = None,
    title: str = "",
    scale: str = "grey",
    tree: Any = None,
    focus: Hashable = None,
) -> "Drawing":
    """Draw a prediction, or a bare graph. Needs the ``app`` extra.

    Nodes are coloured by class, seeds are diamonds, and unreachable nodes are hollow. Of a
    graph with over 5,000 nodes, a stated part is shown.

    Parameters
    ----------
    subject : Prediction, or any graph
        What to draw.
    shade : mapping or array, optional
        Colour by these numbers instead, such as ``kernel_diagonal(G)``.
    title : str
        What the numbers are, for the scale bar.
    scale : {"grey", "blue", "flag"}
        Light grey to black; yellow to dark blue; or grey for 0 and orange for 1.
    tree : graph, optional
        Edges to draw over the others, such as ``spanning_tree(G)``.
    focus : node, optional
        A node to ring.

    Returns
    -------
    Drawing
        It shows itself in a notebook, and can be saved.

    Examples
    --------
    >>> prediction = ts.classify(nx.karate_club_graph(), {0: "Mr. Hi", 33: "Officer"})
    >>> ts.draw(prediction).save("karate.html")
    """
    return Drawing(subject, shade, title, check_choice("scale", scale, scene.SCALES), tree, focus)


class Drawing:
    """What `draw` returns. A program can also mount it on a canvas of its own.

    Attributes
    ----------
    key : str
        Equal for two drawings with the same `geometry`, which then need not be sent again.
    paint : dict
        The colours, marks and legend, as JSON-ready data.
    """

    def __init__(
        self, subject: Any, shade: Any, title: str, scale: str, tree: Any, focus: Hashable
    ):
        prediction = subject if isinstance(subject, Prediction) else None
        self._graph = graph = convert(subject) if prediction is None else prediction.graph
        if not len(graph) or (prediction is not None and len(prediction) != len(graph)):
            raise InputError(
                "there is nothing to draw: the graph is empty, or only partly predicted"
            )
        at = None if focus is None else graph.position(focus)
        self._part = part = scene.shown_part(graph, prediction, at)
        self.key, self.paint = scene.part_key(graph, part), scene.paint(graph, prediction, part)
        self.paint["focus"] = None if at is None else int(np.searchsorted(part, at))
        if shade is not None:
            self.paint |= scene.shading(graph, part, shade, scale, title)
        if tree is not None:
            tree = convert(tree)
            same = part if tree.nodes is graph.nodes else tree.positions(graph.names(part))
            self.paint["tree"] = scene.edges_within(tree, same).ravel().tolist()

    @cached_property
    def geometry(self) -> dict[str, Any]:
        """The nodes' names, points and positions in the graph, and the edges."""
        return scene.geometry(self._graph, self._part)

    @staticmethod
    @cache
    def assets() -> tuple[str, str]:
        """The JavaScript that defines the class ``GraphCanvas``, and its CSS."""
        require_extra("app", "pyvis")
        # Only the vis-network bundle inside pyvis is used; importing pyvis would load IPython.
        folder = Path(find_spec("pyvis").origin).parent  # type: ignore[arg-type, union-attr]
        bundle = (folder / "lib/vis-9.1.2/vis-network.min.js").read_text("utf-8")
        bundle = bundle.partition("//# sourceMappingURL")[0]
        vis = "const vis = {};\n(function (exports, module) {\n"
        vis += bundle + "\n}).call(globalThis, vis, {});\n"
        return vis + _asset("canvas.js"), _asset("canvas.css")

    def to_html(self) -> str:
        """A whole page, with everything inside it."""
        script, style = self.assets()
        data = json.dumps({"geometry": self.geometry, "paint": self.paint}).replace("<", "\\u003c")
        return Template(_asset("page.html")).substitute(script=script, style=style, data=data)

    def save(self, path: File, *, overwrite: bool = False) -> None:
        """Write the page, whole or not at all."""
        page = self.to_html().encode()
        with writing(path, overwrite) as stream:
            stream.write(page)

    def _repr_html_(self) -> str:
        frame = 'sandbox="allow-scripts allow-downloads" style="width:100%;height:600px;border:0"'
        return f'<iframe {frame} srcdoc="{html.escape(self.to_html())}"></iframe>'


def _asset(name: str) -> str:
    return files(__package__).joinpath(name).read_text("utf-8")
