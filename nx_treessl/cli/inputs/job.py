"""All that a command learns from: a graph or a table of rows, and what is known of its nodes."""

from argparse import Namespace
from collections.abc import Hashable
from typing import Any, NamedTuple

import nx_treessl as ts

from ...convert.kinds import asked_about
from .features import load_features, load_prior, with_texts_embedded
from .files import Files
from .graph import find_nodes, has_several_tables, load_graph
from .known import (
    Target,
    column_option,
    from_attribute,
    from_file,
    known_attribute,
    known_file,
    target_of,
)
from .rows import load_rows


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


def _from_rows(files: Files, target: Target) -> Job:
    graph, known, features, table, frame = load_rows(files, target)
    return Job(files, graph, target, known, {"features": features}, table, frame)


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
