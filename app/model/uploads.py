"""The files that a graph is read from, and the call to the library that reads them."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import nx_treessl as ts

ROWS = "rows"  # the format of a table that has a row for each node, and no edges
# The readers' keywords that are short for a column's role.
SHORT_ROLES = {
    "source": "source",
    "target": "target",
    "weight": "weight",
    "node_column": "id",
    "class_column": "class",
    "value_column": "value",
}
END_ROLES = {"source", "target", "end"}
_DIALECT = ("sheet", "header", "delimiter", "decimal", "encoding", "missing")


class File(NamedTuple):
    name: str
    data: bytes
    stored_as: str = ""  # in a work's folder
    origin: Path | None = None  # if it was named on the command line

    def opened(self) -> io.BytesIO:
        stream = io.BytesIO(self.data)
        stream.name = self.name  # its extension hints at the format, and errors name it
        return stream

    def __repr__(self) -> str:
        return repr(self.name)


class Call:
    """A call to the library, which the app runs and an exported script prints."""

    def __init__(self, function: str, /, *args: Any, **options: Any) -> None:
        self.function, self.args, self.options = function, args, options

    def run(self) -> Any:
        return getattr(ts, self.function)(*_evaluated(self.args), **_evaluated(self.options))

    def __repr__(self) -> str:
        options = (f"{name}={value!r}" for name, value in self.options.items())
        return f"ts.{self.function}({', '.join([*map(repr, self.args), *options])})"


def _evaluated(part: Any) -> Any:
    if isinstance(part, Call | File):
        return part.run() if isinstance(part, Call) else part.opened()
    if isinstance(part, dict):
        return {key: _evaluated(value) for key, value in part.items()}
    return tuple(map(_evaluated, part)) if isinstance(part, tuple) else part


@dataclass(frozen=True)
class Upload:
    """Its `options` are the readers', and two more.

    ``kinds`` maps columns of ids to their kinds of node, and ``kind`` is that of a node table.
    """

    file: File
    holds: str  # "links" or "nodes", or "" while that is not known
    options: Mapping[str, Any]

    @property
    def roles(self) -> dict[Any, Any]:
        """Column → its role, however that was stated."""
        short = {self.options.get(option): role for option, role in SHORT_ROLES.items()}
        return {k: role for k, role in short.items() if k} | self.options.get("columns", {})

    @property
    def stated_holds(self) -> str:
        """What the roles and the layout say that it holds, if they do."""
        roles = {role for role in self.roles.values() if isinstance(role, str)}
        if roles & END_ROLES:
            return "links"
        return "nodes" if self.options.get("format") == ROWS or "id" in roles else ""

    def only(self, *names: str) -> dict[str, Any]:
        return {name: self.options[name] for name in names if name in self.options}

    def without(self, *names: str) -> "Upload":
        return replace(self, options={k: v for k, v in self.options.items() if k not in names})

    def table(self, roles: bool = True) -> Call:
        columns = {"columns": self.roles} if roles and self.roles else {}
        return Call("open_table", self.file, **self.only(*_DIALECT), **columns)


def links_and_nodes(uploads: Sequence[Upload]) -> tuple[list[Upload], list[Upload]]:
    return [k for k in uploads if k.holds != "nodes"], [k for k in uploads if k.holds == "nodes"]


def needs_kinds(uploads: Sequence[Upload]) -> bool:
    """Whether they are several tables, or say what kinds of node they hold."""
    links, nodes = links_and_nodes(uploads)
    return len(links) > 1 or len(nodes) > 1 or any("kinds" in table.options for table in links)


def graph_call(uploads: Sequence[Upload]) -> Call:
    """For uploads of which some hold links."""
    links, nodes = links_and_nodes(uploads)
    if needs_kinds(uploads):
        by_kind = {table.options["kind"]: _as_argument(table) for table in nodes}
        if len(by_kind) < len(nodes):
            raise ts.InputError("two node tables would be for one kind of node; remove one of them")
        return Call("from_tables", relations(links), **({"nodes": by_kind} if nodes else {}))
    options = {k: v for k, v in links[0].options.items() if (k, v) != ("format", ROWS)}
    for table in nodes:
        options |= {"match_by": table.options["kind"]} if "kind" in table.options else {}
        options |= {"nodes": _as_argument(table), **table.only("match_by", "ignore_case")}
    return Call("read_graph", links[0].file, **options)


def _as_argument(upload: Upload) -> Call | File:
    table = upload.table()
    return table if table.options else upload.file


def relations(links: Sequence[Upload]) -> dict[str, Any]:
    """The argument of `ts.from_tables`. Each relation is named after its sheet or file."""
    named: dict[str, Any] = {}
    for upload in links:
        name = upload.options.get("sheet") or upload.file.name.partition(".")[0]
        name += f" {len(named) + 1}" * (name in named)
        table, kinds = _as_argument(upload), upload.options.get("kinds")
        named[name] = (table, dict(kinds)) if kinds else table
    return named
