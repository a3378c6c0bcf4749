"""Tables of links and of nodes, as one graph with several kinds of each."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import scipy.sparse as sp

from ..graph import Nodes, PreparedGraph
from ..kinds.linking import IdColumn, numbered
from ..kinds.names import ColumnsByKind, NodesByKind
from ..kinds.relation import Relation, both_ways
from ..report import Report
from ..runtime.errors import InputError, Option
from ..runtime.progress import report
from ..tables import rows
from ..tables.column import Column
from ..tables.formats.gaps import missing_markers
from ..tables.graphs.reading import edge_grid, read_links
from ..tables.grid import Attributes, Grid
from ..tables.names import DISPLAY_NAMES, first_named
from ..tables.origin import FOR_NODES
from ..tables.table import Table
from .column_kinds import Ends, LinkTable, ends_of_tables, stem_of
from .direction import equal_up_to_rounding
from .kinds import from_relations
from .weights import bad_weight, first_bad_weight


class _Links(NamedTuple):
    name: str
    source: IdColumn
    target: IdColumn
    weights: np.ndarray | None


class _NodeTable(NamedTuple):
    ids: IdColumn
    attributes: Attributes
    shown: list[str] | None


def from_links(
    tables: Sequence[LinkTable],
    node_tables: Mapping[Hashable, Table] | None = None,
    directed: bool | None = None,
) -> PreparedGraph:
    """See `from_tables`."""
    report("Reading the tables")
    links = list(_read_links(tables, node_tables or {}))
    columns = [column for link in links for column in (link.source, link.target)]
    kinds = list(dict.fromkeys(column.kind for column in columns))
    described = {
        kind: _read_nodes(kind, table, kinds) for kind, table in (node_tables or {}).items()
    }
    columns += [table.ids for table in described.values()]
    ids, places = {}, dict[IdColumn, np.ndarray]()
    for kind in kinds:
        own = [column for column in columns if column.kind == kind]
        ids[kind], found = numbered(own)
        places.update(zip(own, found, strict=True))
        if kind in described:
            _check_overlap(own, found, ids[kind])
    report("Building the graph")
    relations = [_relation(link, ids, places, directed) for link in links]
    formats = {c: f for table in described.values() for c, f in table.attributes.formats.items()}
    facts = Report(
        direction="by relation",
        edge_records=sum(len(link.source.codes) for link in links),
        repeats_merged=sum(len(link.source.codes) for link in links)
        - sum(r.size for r in relations),
        formats=formats or None,
    )
    return from_relations(_nodes(NodesByKind(ids), described, places), relations, facts)


def _read_links(tables: Sequence[LinkTable], kinds: Mapping[Hashable, Any]) -> Iterator[_Links]:
    grids = [_grid(table) for _, table, _ in tables]
    found = ends_of_tables(tables, grids, kinds)
    for (name, table, _), grid, ends in zip(tables, grids, found, strict=True):
        with table.errors():
            yield from _links_of(name, grid, ends)


def _grid(table: Table) -> Grid:
    """Columns name their kinds, so words in a first row that never come again are a header."""
    try:
        with edge_grid(table) as grid:
            if grid.has_header or grid.is_typed or table.options.header is not None:
                return grid
            later = {cell for column in grid.profile for cell in column.cells[1:]}
            if any(cell in later or any(map(str.isdigit, cell)) for cell in grid.row(0)):
                return grid
    except InputError as error:
        if "header" not in error.options or table.options.header is not None:
            raise
    return _grid(table.saying(header=True))


def _links_of(name: str | None, grid: Grid, ends: Ends) -> Iterator[_Links]:
    """The first column, linked to each of the others."""
    (first, kind), *others = ends
    where = "" if name is None else f" of {name!r}"
    for column, other_kind in others:
        *_, weights = found = read_links(grid, first.at, column.at)
        if len(grid) and len(others) == 1 and not len(found.source):
            raise InputError(f"no row has both {first} and {column}")
        if weights is not None and (at := first_bad_weight(weights)) is not None:
            pair = found.source_ids[found.source[at]], found.target_ids[found.target[at]]
            raise bad_weight(*pair, weights[at])
        title = f"{first.title}-{column.title}" if name is None else name
        yield _Links(
            f"{name} ({column.title})" if name is not None and len(others) > 1 else title,
            IdColumn(kind, found.source_ids, found.source, f"{first}{where}", grid.is_frame),
            IdColumn(other_kind, found.target_ids, found.target, f"{column}{where}", grid.is_frame),
            weights,
        )


def _read_nodes(kind: Hashable, table: Table, kinds: Sequence[Hashable]) -> _NodeTable:
    if kind not in kinds:
        raise InputError(
            Option("nodes"),
            f" has a table for the kind {kind!r}, which no table of links has; "
            f"their kinds are {', '.join(map(repr, kinds))}",
        )
    with table.reading(FOR_NODES) as grid:
        grid.check_roles(rows.ROLES, "a table of nodes")
        if not grid.is_frame or grid.names:
            grid = grid.only(rows.are_rows(grid))
        column = _id_column(grid, kind)
        if column is None and not (grid.is_frame and grid.index.is_unique):
            raise InputError(f"no column holds the ids of {kind!r}; name one {kind!r}")
        ids = rows.row_keys(grid, np.arange(len(grid)), column)
        if (
            column
            and not grid.is_frame
            and (gaps := missing_markers(grid.options.missing) & {*ids})
        ):
            raise InputError(
                f"{column} has {min(gaps)!r}, which stands for no id; if it is one, set ",
                Option("missing"),
                " to ''",
            )
        free = [other for other in grid.free if other is not column]
        at = first_named([other.name for other in free], DISPLAY_NAMES[1:])
        names = grid.having("name") or ([] if at is None else [free[at]])
        where = f"{'the index' if column is None else column} of the table of {kind!r}"
        return _NodeTable(
            IdColumn(kind, ids, np.arange(len(ids)), where, grid.is_frame),
            Attributes(grid, [column.at] if column else []),
            grid.cells(names[0].at) if names else None,
        )


def _id_column(grid: Grid, kind: Hashable) -> Column | None:
    """The stated one, one named for the kind or just "id", or else a frame's index."""
    named = [
        c for stem in (stem_of(kind), ()) for c in grid.free if c.words and stem_of(c.name) == stem
    ]
    if found := grid.having("id") or named:
        return found[0]
    is_indexed = grid.is_frame and grid.index.tolist() != list(range(len(grid)))
    return None if is_indexed else rows.id_column(grid)


def _check_overlap(columns: list[IdColumn], places: list[np.ndarray], ids: Sequence[Any]) -> None:
    """Refuse a table of nodes, the last of the `columns`, that is about other nodes."""
    is_linked, is_listed = np.zeros((2, len(ids)), bool)
    for linked in places[:-1]:
        is_linked[linked] = True
    is_listed[places[-1]] = True
    n_found = np.count_nonzero(is_linked & is_listed)
    if 2 * n_found < min(is_linked.sum(), is_listed.sum()):
        stray, lacking = (ids[int(np.argmax(only))] for only in (~is_linked, ~is_listed))
        raise InputError(
            f"only {n_found:,} of the {is_listed.sum():,} ids in {columns[-1].where} are in a "
            f"table of links: it has {stray!r}, and they have {lacking!r}"
        )


def _relation(
    links: _Links,
    ids: Mapping[Hashable, Sequence[Hashable]],
    places: Mapping[IdColumn, np.ndarray],
    directed: bool | None,
) -> Relation:
    name, source, target, weights = links
    values = np.ones(len(source.codes)) if weights is None else weights
    shape = len(ids[source.kind]), len(ids[target.kind])
    matrix = sp.csr_array((values, (places[source], places[target])), shape)
    matrix.eliminate_zeros()
    if source.kind != target.kind:
        return Relation(name, source.kind, target.kind, matrix)
    mirror = matrix.T.tocsr()
    is_mirrored = (
        np.array_equal(matrix.indptr, mirror.indptr)
        and np.array_equal(matrix.indices, mirror.indices)
        and equal_up_to_rounding(matrix.data, mirror.data)
    )
    if directed or (directed is None and not is_mirrored):
        return Relation(name, source.kind, target.kind, matrix, directed=True)
    symmetric = (matrix + mirror) / 2 if is_mirrored else both_ways(matrix)
    return Relation(name, source.kind, target.kind, symmetric)


def _nodes(
    names: NodesByKind, tables: Mapping[Hashable, _NodeTable], places: Mapping[IdColumn, np.ndarray]
) -> Nodes:
    def by_node(cells: Sequence[Any], ids: IdColumn) -> tuple[Any, ...]:
        column = np.full(len(names.ids[ids.kind]), None, object)
        column[places[ids]] = np.fromiter(cells, object, len(cells))
        return tuple(column.tolist())

    attributes = {
        kind: {title: by_node(cells, ids) for title, cells in columns.items()}
        for kind, (ids, columns, _) in tables.items()
    }
    shown = {kind: {"": by_node(t.shown, t.ids)} for kind, t in tables.items() if t.shown}
    return Nodes(names, ColumnsByKind(names, attributes), ColumnsByKind(names, shown).get(""))
