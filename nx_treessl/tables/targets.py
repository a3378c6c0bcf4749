"""Labels, values and label sets from any source: a table, a mapping, an attribute or GMT."""

import warnings
from collections.abc import Hashable, Mapping
from typing import Any, Literal

from ..graph import PreparedGraph
from ..runtime.errors import AbsentNodesWarning, InputError, Option
from . import is_instance, is_table
from .classes import FileLabels
from .grid import Grid
from .header import HEAD_ROWS
from .join import NodeFinder, finder_of, first_few
from .known import amounts_in, read_amounts, read_classes, read_sets, sets_in
from .names import position_of
from .opening import opened
from .options import Options
from .origin import FOR_LABELS
from .sources.delimited import ONE_COLUMN, read_ragged
from .sources.text import from_rows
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
        column = "value_column" if target == "values" else "class_column"
        options.refuse(["columns", "node_column", column], "it has just nodes and their cells")
        source, options = (
            _as_frame(source),
            options._replace(node_column="node", **{column: "known"}),
        )
    table, finder = opened(source, options), finder_of(graph)
    if target == "sets" and (pairs := _gene_sets(table, finder, layout)) is not None:
        with table.errors():
            known = read_sets(pairs, graph, "pairs")
    else:
        with _split_at_spaces_or_not(table, finder).reading(FOR_LABELS, find=finder.find) as grid:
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
    return _parsed(graph, source, lambda grid: amounts_in(grid, grid.profile[1]))


def label_sets_by_node(graph: PreparedGraph, source: Any) -> dict[Hashable, frozenset[Any]]:
    """Labels from what `values_by_node` takes, or from a list of pairs."""
    if is_table(source):
        return read_known(source, graph, "sets")
    are_pairs = not (isinstance(source, str) or hasattr(source, "keys"))
    sets: dict[Hashable, frozenset[Any]] = {}
    for node, own in _cells(graph, source, lambda grid: sets_in(grid, grid.profile[1:], are_pairs)):
        sets[node] = sets.get(node, own) | own
    return sets


def _parsed(graph: PreparedGraph, source: Any, parse: Any) -> dict[Hashable, Any]:
    known: dict[Hashable, Any] = {}
    for node, value in _cells(graph, source, parse):
        if known.setdefault(node, value) != value:
            raise InputError(f"node {node!r} has two values, {known[node]!r} and {value!r}")
    return known


def _cells(graph: PreparedGraph, source: Any, parse: Any) -> list[tuple[Hashable, Any]]:
    if isinstance(source, str):
        titles = list(graph.attributes)
        cells = graph.attributes[titles[position_of(titles, source, "the attribute")]]
        source = zip(graph.nodes, cells, strict=True)
    frame = _as_frame(source)
    grid = opened(frame, Options()).cells_with_header()
    pairs = zip(frame["node"].tolist(), parse(grid), strict=True)
    return [pair for pair in pairs if pair[1] is not None]


def _as_frame(source: Any) -> Any:
    """A mapping, a Series or pairs, with the nodes as a column and as the index."""
    import pandas as pd

    try:
        pairs = [
            (node, cell) for node, cell in (source.items() if hasattr(source, "items") else source)
        ]
    except (TypeError, ValueError):
        raise InputError(
            f"expected a mapping, pairs, a table or an attribute, not {type(source).__name__}"
        ) from None
    nodes, cells = (pd.Series([pair[side] for pair in pairs], dtype=object) for side in (0, 1))
    return pd.DataFrame({"node": nodes, "known": cells.infer_objects()}).set_axis(pd.Index(nodes))


def _split_at_spaces_or_not(table: Table, finder: NodeFinder) -> Table:
    """Spaces may part a node from its class, or be inside its name. The graph tells which."""
    if table.origin.kind != "csv" or table.options.delimiter is not None:
        return table
    if table.cells_with_header().report.delimiter not in (" ", ONE_COLUMN):
        return table
    with table.errors():
        lines = [
            row[0].strip() for row in read_ragged(table.origin.file, "none")[0][:HEAD_ROWS] if row
        ]
    are_names = [finder.find(line) is not None for line in lines]
    others = (line.split() for line, is_name in zip(lines, are_names, strict=True) if not is_name)
    are_split = any(len(words) > 1 and finder.find(words[0]) is not None for words in others)
    return (
        table.saying(delimiter="space" if are_split else "none")
        if are_split or any(are_names)
        else table
    )


def _gene_sets(table: Table, finder: NodeFinder, layout: str | None) -> Grid | None:
    """GMT as pairs. Each of its lines has a label, a description and the members, between tabs."""
    if table.origin.kind != "csv" or layout not in (None, "gmt"):
        if layout == "gmt":
            raise InputError(Option("layout", "'gmt'"), " is for text files")
        return None
    file = table.origin.file
    with table.errors():
        lines = [[cell.strip() for cell in line.split("\t")] for line in file.text.splitlines()]
    head = [cells for cells in lines[:HEAD_ROWS] if any(cells)]
    members = [cell for cells in head for cell in cells[2:] if cell]
    looks_so = (
        all(len(cells) > 2 and finder.find(cells[0]) is None for cells in head)
        and max(map(len, head)) > 3
        and any(finder.find(cell) is not None and not cell.isdecimal() for cell in members)
        | (len(set(map(len, head))) > 1)
    )
    if not (layout or file.suffix == ".gmt" or (looks_so and not table.options.mentions())):
        return None
    pairs = [
        (n, [node, cells[0]]) for n, cells in enumerate(lines, 1) for node in cells[2:] if node
    ]
    if not pairs:
        raise InputError(
            f"{table.name}: no line has a label, a description and members, between tabs"
        )
    grid = from_rows([pair for _, pair in pairs], 0, lambda row: f"line {pairs[row][0]}")
    said = table.options._replace(
        columns={1: "id", 2: ("class", "category")}, missing="", ignore_case=False
    )
    return grid.saying(**said._asdict())
