"""`read_labels`, `read_values` and `read_label_sets`: what a table knows of a graph's nodes."""

from collections.abc import Hashable, Sequence
from typing import Any

from ..convert import convert
from ..files.source import Source
from ..runtime.errors import AbsentNodesWarning as AbsentNodesWarning
from ..runtime.errors import InputError, Option
from ..tables.classes import FileLabels
from ..tables.formats.gaps import Missing
from ..tables.join import NodeFinder, finder_of
from ..tables.options import Columns, Options
from ..tables.pasted import read_lines
from ..tables.targets import read_known


def read_labels(
    path: Any,
    graph: Any,
    *,
    node_column: str | int | None = None,
    class_column: str | int | None = None,
    columns: Columns | None = None,
    kind: Hashable = None,
    match_by: str | None = None,
    missing: Missing = None,
    header: bool | None = None,
    ignore_case: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    skip_bad_rows: bool = False,
    names: Sequence[str | None] | None = None,
) -> FileLabels:
    """Read a table of nodes and their classes.

    Rows name nodes by id or by a unique display name. Rows with no class are skipped. Rows for
    nodes that are not in the graph are left out with a warning. No option is needed unless the
    table is ambiguous, and then the error names the option. A plain list of nodes is taken as
    examples of one class, "listed".

    Parameters
    ----------
    path : path, file, table or mapping
        Anything that `open_table` takes, or a mapping or Series by node.
    graph : PreparedGraph, NetworkX graph or SciPy sparse array
        The graph whose nodes are meant.
    node_column, class_column : str or int, optional
        By name, or by number from 1.
    kind : str, optional
        The kind of node that the rows name, in a graph that has several. The result is then by
        plain id. By default it is the kind that the ids or their header fit.
    match_by : str, optional
        What the rows give: "id", or "name" for display names.
    missing : str or list of str, optional
        The texts that mean "no class", beside an empty cell. By default they are the usual
        ones, such as NA, NULL and #N/A. With ``""``, every text is a class.
    ignore_case : bool, optional
        Whether classes such as "Spam" and "spam" are one.
    columns, header, delimiter, sheet, encoding : optional
        As for `open_table`.
    skip_bad_rows : bool
        For typed or pasted text, in which a node starts each line. Each line is read on its own,
        and those with a fault are listed in the result's ``refused``.
    names : sequence of str, optional
        With `skip_bad_rows`, what each node is called, in place of the graph's display names.

    Returns
    -------
    dict
        Node → class; a file's classes are text. Its attribute ``absent`` lists the names that
        were left out, ``unlabelled`` counts the rows with no class, ``matched`` says how many
        rows matched, and ``columns`` names the ``"node"`` column and any ``"class"`` column.

    Raises
    ------
    InputError
        If a node has two classes, no row matches a node, or the table can be read in two ways.

    See Also
    --------
    read_values, read_label_sets

    Examples
    --------
    >>> ts.read_labels(b"node,class\\n0,Mr. Hi\\n33,Officer\\n", nx.karate_club_graph())
    {0: 'Mr. Hi', 33: 'Officer'}
    """
    options, graph = Options.among(locals()), nodes_of(graph, kind)
    if names is not None and not (skip_bad_rows and len(names) == len(graph)):
        raise InputError(Option("names"), " needs skip_bad_rows, and a name for each node")
    if not skip_bad_rows:
        return read_known(path, graph, "classes", options)
    unused = "node_column", "columns", "match_by", "header", "delimiter", "sheet"
    options.refuse(unused, "each line is read on its own")
    file = Source(path, encoding)
    with file.errors_prefixed():
        finder = finder_of(graph) if names is None else NodeFinder(graph.nodes, names, graph.kinds)
        return read_lines(file.text, finder, options)


def read_values(
    path: Any,
    graph: Any,
    *,
    node_column: str | int | None = None,
    value_column: str | int | None = None,
    columns: Columns | None = None,
    kind: Hashable = None,
    match_by: str | None = None,
    missing: Missing = None,
    header: bool | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> FileLabels:
    """Read a table of nodes and a number for each, for `regress`.

    Numbers may be written as "$1,200", "12%" or "1.234,5". Rows with none are skipped.

    Parameters
    ----------
    path, graph, node_column, kind, match_by, missing
        As for `read_labels`.
    value_column : str or int, optional
        By name, or by number from 1. Needed if several columns hold numbers.
    columns, header, delimiter, decimal, sheet, encoding : optional
        As for `open_table`.

    Returns
    -------
    dict
        Node → float, with the attributes that the result of `read_labels` has.

    See Also
    --------
    regress, read_labels

    Examples
    --------
    >>> ts.read_values(b"node;price\\n0;1.200,50\\n1;\\n2;900\\n", nx.path_graph(3))
    {0: 1200.5, 2: 900.0}
    """
    options = Options.among(locals())
    return read_known(path, nodes_of(graph, kind), "values", options)


def read_label_sets(
    path: Any,
    graph: Any,
    *,
    layout: str | None = None,
    node_column: str | int | None = None,
    class_column: str | int | None = None,
    columns: Columns | None = None,
    kind: Hashable = None,
    match_by: str | None = None,
    missing: Missing = None,
    header: bool | None = None,
    ignore_case: bool | None = None,
    delimiter: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> FileLabels:
    """Read several labels for each node, for `classify_multilabel`.

    Parameters
    ----------
    path, graph, node_column, class_column, kind, match_by, missing, ignore_case
        As for `read_labels`.
    layout : {"pairs", "flags", "gmt"}, optional
        "pairs" has a node and a label on each row, or a list such as "a;b". "flags" has a column
        of 0 and 1 for each label. "gmt" has a label, a description and its members on each line.
        By default it is told from the cells.
    columns, header, delimiter, sheet, encoding : optional
        As for `open_table`. Several columns may have the role "class".

    Returns
    -------
    dict
        Node → frozenset, with the attributes that the result of `read_labels` has. A row of
        zeros, or "[]", is a node with no labels; an empty cell is one whose labels are unknown.

    See Also
    --------
    classify_multilabel, read_labels

    Examples
    --------
    >>> found = ts.read_label_sets(b"node,tags\\n0,red;round\\n2,red\\n", nx.path_graph(3))
    >>> {node: sorted(labels) for node, labels in found.items()}
    {0: ['red', 'round'], 2: ['red']}
    """
    options = Options.among(locals())
    return read_known(path, nodes_of(graph, kind), "sets", options, layout)


def nodes_of(graph: Any, kind: Hashable) -> Any:
    """The prepared graph, or its nodes of one kind."""
    return convert(graph) if kind is None else convert(graph).of_kind(kind)
