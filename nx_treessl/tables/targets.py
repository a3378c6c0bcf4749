"""Labels, values and label sets from any source: a table, a mapping, an attribute or GMT."""

import warnings
from collections.abc import Callable, Hashable, Mapping
from typing import Any, Literal

from ..graph import PreparedGraph
from ..runtime.errors import AbsentNodesWarning, InputError, Option
from . import is_instance, is_table
from .classes import FOR_SEVERAL, FileLabels
from .grid import Grid
from .header import HEAD_ROWS
from .join import NodeFinder, finder_of, first_few
from .known import amounts_in, read_amounts, read_classes
from .label_sets import gmt_pairs, looks_like_gmt, read_sets, sets_in, united
from .names import position_of
from .opening import opened
from .options import Options
from .origin import FOR_LABELS
from .sources.delimited import ONE_COLUMN
from .table import Table

Target = Literal["classes", "values", "sets"]

LAYOUTS = ("pairs", "flags", "gmt")


def read_known(
    source: Any,
    graph: PreparedGraph,
    target: Target,
    options: Options = Options(),  # noqa: B008 (it is immutable)
    layout: str | None = None,
) -> FileLabels:
    """What `source` says of the nodes. Rows for other nodes are left out with a warning."""
    if layout not in (None, *LAYOUTS):
        raise InputError(Option("layout", repr(layout)), f" is not one of {', '.join(LAYOUTS)}")
    if isinstance(source, Mapping) or is_instance(source, "pandas", "Series"):
        options.refuse(["columns", "node_column", "class_column", "value_column"], "it is by node")
        roles = {"node": "id", "known": "value" if target == "values" else "class"}
        source, options = _as_frame(source), options._replace(columns=roles)
    table, finder = opened(source, options), finder_of(graph)
    with table.errors():
        if (
            target == "classes"
            and table.origin.kind == "csv"
            and table.origin.file.suffix == ".gmt"
        ):
            raise InputError("each node takes one class, but GMT gives it several", *FOR_SEVERAL)
        is_gmt = target == "sets" and _is_gmt(table, finder, layout)
        if is_gmt:
            known = read_sets(gmt_pairs(table.origin.file.text, table.options), graph, "pairs")
    if not is_gmt:
        with _with_spaces_settled(table, finder).reading(FOR_LABELS, find=finder.find) as grid:
            if target == "sets":
                known = read_sets(grid, graph, layout)
            else:
                known = (read_amounts if target == "values" else read_classes)(grid, graph)
    if known.absent:
        message = (
            f"{table.name}: left out {len(known.absent):,} of its ids, for nodes that are not "
            f"in the graph: {first_few(known.absent)}"
        )
        warnings.warn(message, AbsentNodesWarning, stacklevel=3)
    return known


def values_by_node(graph: PreparedGraph, source: Any) -> dict[Hashable, float]:
    """Numbers from a table, a mapping, a Series or an attribute's name. Keys are not matched."""
    if is_table(source):
        return read_known(source, graph, "values")
    known: dict[Hashable, float] = {}
    for node, value in _parsed(graph, source, lambda grid: amounts_in(grid, grid.profile[1])):
        if known.setdefault(node, value) != value:
            raise InputError(f"node {node!r} has two values, {known[node]!r} and {value!r}")
    return known


def label_sets_by_node(graph: PreparedGraph, source: Any) -> dict[Hashable, frozenset[Any]]:
    """Labels from what `values_by_node` takes, or from a list of pairs."""
    if is_table(source):
        return read_known(source, graph, "sets")
    are_pairs = not (isinstance(source, str) or hasattr(source, "keys"))
    return united(_parsed(graph, source, lambda grid: sets_in(grid, grid.profile[1:], are_pairs)))


def _parsed(graph: PreparedGraph, source: Any, parse: Callable[[Grid], list[Any]]) -> list[Any]:
    """A pair for each node whose cell says something."""
    if isinstance(source, str):
        titles = list(graph.attributes)
        cells = graph.attributes[titles[position_of(titles, source, "the attribute")]]
        source = zip(graph.nodes, cells, strict=True)
    frame = _as_frame(source)
    pairs = zip(frame["node"].tolist(), parse(opened(frame, Options()).all_rows()), strict=True)
    return [pair for pair in pairs if pair[1] is not None]


def _as_frame(source: Any) -> Any:
    """A mapping, a Series or pairs, with the nodes as a column and as the index."""
    import pandas as pd

    try:
        pairs = [(node, cell) for node, cell in getattr(source, "items", lambda: source)()]
    except (TypeError, ValueError):
        expected = "a mapping by node, pairs, a table or an attribute's name"
        raise InputError(f"expected {expected}, not {type(source).__name__}") from None
    nodes, cells = (pd.Series([pair[side] for pair in pairs], dtype=object) for side in (0, 1))
    return pd.DataFrame({"node": nodes, "known": cells.infer_objects()}).set_axis(pd.Index(nodes))


def _is_gmt(table: Table, finder: NodeFinder, layout: str | None) -> bool:
    if table.origin.kind != "csv" and layout == "gmt":
        raise InputError(Option("layout", "'gmt'"), " is for text files")
    if layout is not None or table.origin.kind != "csv" or table.options.mentions():
        return layout == "gmt"
    return table.origin.file.suffix == ".gmt" or looks_like_gmt(table.origin.file.text, finder.find)


def _with_spaces_settled(table: Table, finder: NodeFinder) -> Table:
    """Spaces may part a node from its class, or be inside its name. The graph tells which."""
    is_open = table.origin.kind == "csv" and table.options.delimiter is None
    if not is_open or table.all_rows().report.delimiter not in (" ", ONE_COLUMN):
        return table
    lines = [line.strip() for line in table.origin.file.text.splitlines()[:HEAD_ROWS]]
    others = [line.split() for line in lines if finder.find(line) is None]
    if any(len(words) > 1 and finder.find(words[0]) is not None for words in others):
        return table.saying(delimiter="space")
    return table.saying(delimiter="none") if len(others) < len(lines) else table
