"""All that a command learns from: a graph or a table of rows, and what is known of its nodes."""

from argparse import Namespace
from collections.abc import Hashable
from typing import Any, NamedTuple

import nx_treessl as ts

from ...convert.kinds import asked_about
from ...tables.names import position_of
from ..messages import counted, note_reading, options_spelled
from .features import chosen, load_features, load_prior, with_texts_embedded
from .files import Files
from .graph import find_nodes, has_several_tables, load_graph
from .known import (
    Target,
    column_option,
    from_attribute,
    from_cells,
    from_file,
    known_attribute,
    known_file,
    target_of,
)


class Job(NamedTuple):
    files: Files
    graph: ts.PreparedGraph  # the nodes that are asked about
    target: Target
    known: Any
    extras: dict[str, Any]  # the arguments features, prior and class_shares, where given
    table: "ts.Table | None" = None  # if the graph was made of its rows
    columns: Any = None  # a DataFrame of the person's own, for exports

    def nodes(self, typed: list[str]) -> list[Hashable]:
        return find_nodes(self.files, self.graph, typed)


def load_job(args: Namespace, needs_known: bool = True, takes_features: bool = True) -> Job:
    files = Files(args)
    job = _load(files, target_of(files))
    if job.target == "classes":
        if file := files.take("prior").get("prior"):
            job.extras["prior"] = load_prior(files, job.graph, file)
        if shares := files.take("class_shares").get("class_shares"):
            job.extras["class_shares"] = dict(shares)
    if not takes_features:  # those of rows have made the graph
        job.extras.pop("features", None)
    _check(files)
    if needs_known and not job.known:
        if job.target == "values":
            raise ts.InputError(
                "there are no values: give --values, --values-from or, for rows, --value-column"
            )
        raise ts.InputError(
            "there are no labels: give --labels, --labels-from or, for rows, --class-column; or "
            "find groups with `nx-treessl communities`"
        )
    return job


def load_bare_graph(args: Namespace) -> Job:
    """For a command that learns from nothing else."""
    files = Files(args)
    graph = load_graph(files)
    _check(files)
    return Job(files, graph, "classes", {}, {})


def _check(files: Files) -> None:
    if any(map(files.given, ("node", "nodes", "root", "exclude"))):
        files.take("match_by")
    files.check_all_taken()


def _load(files: Files, target: Target) -> Job:
    names_a_column = files.given(column_option(target)) and not known_file(files)
    if files.given("rows") or names_a_column:
        return _from_rows(files, target)
    try:
        whole = load_graph(files)
    except ts.NodeTableError as error:
        if known_file(files) or files.given("node_table") or has_several_tables(files):
            raise ts.InputError(*error.parts, "; to use its rows, add --rows") from None
        files.start_again()
        return _from_rows(files, target)
    graph, title, known = asked_about(whole, files.given("kind")), None, dict[Hashable, Any]()
    if file := known_file(files):
        known = from_file(files, graph, target, file)
    elif typed := known_attribute(files):
        graph = asked_about(graph, None, typed)
        title, known = from_attribute(files, graph, target, typed)
    if (asked := asked_about(graph, None, known)) is not graph:  # whose nodes are plain ids
        known = {asked.nodes[asked.position(node)]: cell for node, cell in known.items()}
    features = load_features(files, asked, title)
    own = features.get(asked.kind)
    if features and (model := files.take("text_model").get("text_model")):
        features = with_texts_embedded(features, asked, model)
    extras = {"features": features.get(None, features)} if features else {}
    return Job(files, asked, target, known, extras, columns=own if hasattr(own, "attrs") else None)


def _from_rows(files: Files, target: Target) -> Job:
    file, *others = files.args.graph
    if others or files.given("kind"):
        raise ts.InputError("rows come in one table, and are of one kind")
    with options_spelled(files.args, node_column="--id-column"):
        table = _open_rows(files, file, target)
        rows, title = table.to_pandas(), _known_column(files, table, target)
    facts = [f"{len(rows):,} rows with no edges"]
    facts += [f"id {rows.index.name!r}"] * (rows.index.name is not None)
    features = rows.drop(columns=[] if title is None else [title])
    features = features[chosen(list(features.columns), files.given("features") or [])]
    if model := files.take("text_model").get("text_model"):
        features = with_texts_embedded({None: features}, None, model)[None]
    graph, known = ts.similarity_graph(features), {}
    if title is not None:
        with options_spelled(files.args):
            if target == "classes":
                known = table.labels(files.take("ignore_case").get("ignore_case"))
            else:
                known = from_cells(files, graph, target, rows[title])
        role, noun = ("value", "value") if target == "values" else ("class", "label")
        facts += [f"{role} {title!r}", counted(len(known), noun)]
    note_reading(file, *facts)
    if labels_file := known_file(files):
        known = from_file(files, graph, target, labels_file)
    extras = {"features": features.rename_axis("node")}
    return Job(files, graph, target, known, extras, table, rows)


def _open_rows(files: Files, file: str, target: Target) -> "ts.Table":
    """With the roles that other options state."""
    table = files.table(file, **files.take("header", "delimiter", "sheet"))
    roles = {"id_column": (files.take("id_column").get("id_column"), "id")}
    if not known_file(files):
        option = column_option(target)
        typed = files.take(option).get(option) or known_attribute(files)
        roles[option] = typed, option.removesuffix("_column")
    stated = {}
    for option, (typed, role) in roles.items():
        if typed is not None:
            title = table.names[position_of(table.names, typed, option)]
            stated[title] = (role, table.formats[title]) if title in table.formats else role
    return ts.open_table(table, columns=stated or None)


def _known_column(files: Files, table: "ts.Table", target: Target) -> Hashable:
    if target == "values":
        return next((title for title, role in table.roles.items() if role == "value"), None)
    return None if known_file(files) else table.class_column()
