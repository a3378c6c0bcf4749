"""The graph that the options give: one file, several tables, or Parquet parts on a cluster."""

from collections.abc import Hashable, Sequence
from pathlib import Path
from typing import Any

import nx_treessl as ts

from ...runtime.extras import require_extra
from ..messages import counted, note_reading, options_spelled, titled
from .files import Files, split_name

_EDGE_OPTIONS = "source", "target", "weight", "bipartite"
_TABLE_OPTIONS = "missing", "decimal", "ignore_case"


def has_several_tables(files: Files) -> bool:
    names = [
        split_name(text)[0] for text in [*files.args.graph, *(files.given("node_table") or ())]
    ]
    return len(files.args.graph) > 1 or any(names) or files.given("end") is not None


def load_graph(files: Files) -> ts.PreparedGraph:
    with options_spelled(files.args, node_column="--id-column"):
        if has_several_tables(files):
            return _from_tables(files)
        (file,) = files.args.graph
        graph = _on_cluster(files, file) if files.given("scheduler") else _from_file(files, file)
    _note_graph(file, graph)
    if graph.report.matched:
        table = files.given("node_table") or [f"sheet {graph.report.node_sheet!r}"]
        note_reading(table[0], graph.report.matched)
    return graph


def _from_file(files: Files, file: str) -> ts.PreparedGraph:
    options = files.take(*_EDGE_OPTIONS, "format", "directed", "node_kind", "edge_kind")
    options |= files.take("header", "delimiter", "sheet")
    first, *others = files.take("node_table").get("node_table") or [None]
    if others:
        raise ts.InputError("several node tables need their kinds, as --node-table KIND=FILE")
    # A workbook may have its own sheet of nodes.
    for_nodes = ("match_by", "id_column") if first or file.lower().endswith("xlsx") else ()
    options["nodes"] = first and files.table(first)
    return files.read(ts.read_graph, file, *_TABLE_OPTIONS, *for_nodes, **options)


def _from_tables(files: Files) -> ts.PreparedGraph:
    links: dict[str, Any] = {}
    for name, file in map(split_name, files.args.graph):
        name = name or Path(file).name.partition(".")[0]
        if name in links:
            raise ts.InputError(f"two tables are named {name!r}; name them, as NAME={file}")
        table = files.table(file, **files.take("header", "delimiter", "sheet"))
        kinds = dict(files.said_of(file, "end"))
        links[name] = (table, kinds) if kinds else table
    nodes: dict[Hashable, Any] = {}
    for kind, file in map(split_name, files.take("node_table", "end").get("node_table", ())):
        if kind is None:
            raise ts.InputError(f"say which kind of node {file} lists, as --node-table KIND={file}")
        nodes[kind] = files.table(file)
    graph = ts.from_tables(links, nodes or None)
    sizes = [f"{kind} {count:,}" for kind, count in graph.kinds.items()]
    note_reading(
        ", ".join(files.args.graph), counted(graph.report.edge_records or 0, "link"), *sizes
    )
    return graph


def _on_cluster(files: Files, file: str) -> ts.PreparedGraph:
    require_extra("dask", "dask", "distributed")
    from distributed import Client

    from ...cluster import prepare_on_cluster
    from ...cluster.parquet import parquet_parts
    from ...io.reading import warn_of_note
    from ...tables.options import Options

    if files.given("node_table"):
        raise ts.InputError("--node-table cannot be used with --scheduler; pass it as --features")
    options = Options(**files.take(*_EDGE_OPTIONS, *_TABLE_OPTIONS))
    directed = files.take("directed", "scheduler").get("directed")
    files.args.resources.enter_context(Client(files.args.scheduler, timeout=10))
    try:
        graph = prepare_on_cluster(lambda: parquet_parts(file, options, directed), directed)
    except ts.InputError as error:
        raise error.prefixed(f"{file}: ") from None
    warn_of_note(graph, file)
    return graph


def _note_graph(file: str, graph: ts.PreparedGraph) -> None:
    report, facts = graph.report, []
    columns = {role: name for role, name in (report.columns or {}).items() if name is not None}
    if "source" not in columns:
        facts.append(f"as {report.format or 'a saved graph'}")
    facts += [f"{role} {titled(name, report.header)}" for role, name in columns.items()]
    if not report.weighted:
        facts.append("no weights")
    facts.append(counted(report.edge_records or 0, "directed edge" if graph.directed else "edge"))
    if report.rows_left_out is not None:
        facts.append(counted(report.rows_left_out + len(report.skipped or ()), "row") + " left out")
    note_reading(file, *facts)


def find_nodes(files: Files, graph: ts.PreparedGraph, typed: Sequence[str]) -> list[Hashable]:
    """The nodes that were named on the command line."""
    from ...tables.join import finder_of

    found = finder_of(graph).match(typed, files.given("match_by")) if typed else ()
    return [
        graph.nodes[graph.position(text) if at < 0 else at]
        for text, at in zip(typed, found, strict=True)
    ]
