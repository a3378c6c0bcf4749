"""`from_tables`: a graph with several kinds of node and link."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
import pandas as pd
import scipy.sparse as sp

from .convert.kinds import from_relations
from .graph import Nodes, PreparedGraph
from .kinds.linking import IdColumn, numbered
from .kinds.names import ColumnsByKind, NodesByKind
from .kinds.relation import Relation
from .report import Report


def from_tables(links: Any, nodes: Mapping[Hashable, Any] | None = None) -> PreparedGraph:
    """A graph with several kinds of node and link, from a table for each kind of link.

    Parameters
    ----------
    links : mapping
        Name → a table or a file, whose columns of ids name their kinds.
    nodes : mapping, optional
        Kind → its table.

    Returns
    -------
    PreparedGraph
    """
    columns, pairs, attributes = [], [], {}
    for name, table in links.items():
        table, kinds = table if isinstance(table, tuple) else (table, None)
        table = table if isinstance(table, pd.DataFrame) else pd.read_csv(table)
        first, *others = kinds = kinds or {c: c for c in table.columns if c != "weight"}
        for other in others:
            rows = table.dropna(subset=[first, other])
            for title in (first, other):
                codes, ids = pd.factorize(rows[title])
                where = f"column {title!r} of {name!r}"
                columns.append(IdColumn(kinds[title], ids.tolist(), codes, where, True))
            weights = rows["weight"].to_numpy(float) if "weight" in rows else np.ones(len(rows))
            pairs.append((name if len(others) == 1 else str(other), weights))
    tables = {k: t.set_index(k) if k in t else t for k, t in (nodes or {}).items()}
    for kind, table in tables.items():
        columns.append(IdColumn(kind, table.index.tolist(), np.arange(len(table)), kind, True))
    ids, places = {}, {}
    for kind in dict.fromkeys(column.kind for column in columns):
        own = [at for at, column in enumerate(columns) if column.kind == kind]
        ids[kind], found = numbered([columns[at] for at in own])
        places.update(zip(own, found, strict=True))
    for kind, table in tables.items():
        table = table.reindex(list(ids[kind])).astype(object)
        attributes[kind] = table.where(table.notna(), None).to_dict("list")
    relations = []
    for at, (name, weights) in enumerate(pairs):
        source, target = columns[2 * at].kind, columns[2 * at + 1].kind
        ends = places[2 * at], places[2 * at + 1]
        matrix = sp.csr_array((weights, ends), (len(ids[source]), len(ids[target])))
        directed = source == target and bool((matrix != matrix.T).nnz)
        relations.append(Relation(name, source, target, matrix, directed))
    names = NodesByKind(ids)
    report = Report(direction="by relation", edge_records=sum(len(w) for _, w in pairs))
    return from_relations(Nodes(names, ColumnsByKind(names, attributes)), relations, report)
