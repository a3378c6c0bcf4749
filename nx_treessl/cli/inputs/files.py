"""The files that a command line names, and which of its options go to which."""

import io
import sys
from argparse import Namespace
from collections.abc import Callable, Hashable
from functools import cached_property
from pathlib import Path
from typing import Any

import nx_treessl as ts

from ...runtime.errors import UnusedOptionError
from ...tables.names import plain
from ..messages import flag

_KEYWORDS = {"id_column": "node_column"}
# Why each option would have no effect, if no reader took it.
_NEEDS = {
    "it is for a graph in one file": (
        *("format", "source", "target", "weight", "directed", "bipartite"),
        *("node_kind", "edge_kind", "end", "node_table", "scheduler"),
    ),
    "no file here is read with it": (
        *("header", "delimiter", "sheet", "decimal", "missing", "ignore_case", "encoding"),
        "match_by",
    ),
    "there is no table of nodes or rows": ("id_column",),
    "there is no file of labels or values": ("node_column", "labels_sheet", "labels_header"),
    "it is for a table of labels": ("class_column",),
    "it is for a table of values": ("value_column",),
    "it is for a file with several labels for each node": ("layout",),
    "it is for classes": ("prior", "class_shares"),
    "there are no --features": ("text_model",),
}


def split_name(text: str) -> tuple[str | None, str]:
    """NAME=FILE as its two parts. A file's own name may hold the sign too."""
    name, mark, file = text.partition("=")
    return (name, file) if mark and not Path(text).exists() and "/" not in name else (None, text)


def is_file_name(text: str) -> bool:
    return text == "-" or Path(text).exists() or Path(text).suffix[1:2].isalpha()


def files_named(args: Namespace) -> list[str]:
    """Every file that the options may name."""
    several = (getattr(args, name, None) or [] for name in ("graph", "node_table", "features"))
    files = [split_name(text)[1] for texts in several for text in texts]
    files += [getattr(args, name, None) or "" for name in ("labels", "values", "prior")]
    return [file for file in dict.fromkeys(files) if file == "-" or (file and Path(file).exists())]


class Files:
    """Hands each option to the readers that can use it, and refuses any that none has taken."""

    def __init__(self, args: Namespace) -> None:
        self.args = args
        self._taken: set[Hashable] = set()

    def given(self, name: str) -> Any:
        """An option's value; None if it is at its default, or this command lacks it."""
        value = getattr(self.args, name, None)
        if name == "weight":  # for which None is a choice
            return None if value == "weight" else value or False
        return value

    def take(self, *names: str, **renamed: str) -> dict[str, Any]:
        """Those of these options that were given, by the reader's keywords."""
        keywords = dict(zip(names, names, strict=True)) | renamed
        self._taken.update(keywords.values())
        used = (pair for pair in keywords.items() if self.given(pair[1]) is not None)
        return {keyword: getattr(self.args, name) for keyword, name in used}

    def start_again(self) -> None:
        """For when a reader has turned out to be the wrong one."""
        self._taken.clear()

    def open(self, file: str) -> Any:
        if file != "-":
            return file
        stream = io.BytesIO(self._standard_input)
        stream.name = "standard input"
        return stream

    def read(self, reader: Callable[..., Any], file: str, *shared: str, **own: Any) -> Any:
        """Call `reader` with its `own` options, and those `shared` ones that suit this file."""
        offered = {name: self.given(name) for name in ("encoding", *shared)}
        offered = {_KEYWORDS.get(name, name): v for name, v in offered.items() if v is not None}
        own |= {"columns": self._roles_and_formats(file) or None}
        while True:
            try:
                result = reader(self.open(file), **offered, **own)
            except UnusedOptionError as error:
                if offered.pop(error.options[0], None) is None:
                    raise
            else:
                self._taken.update(
                    n for n in ("encoding", *shared) if _KEYWORDS.get(n, n) in offered
                )
                return result

    def table(self, file: str, **options: Any) -> "ts.Table":
        return self.read(ts.open_table, file, "missing", "decimal", **options)

    def said_of(self, file: str, option: str) -> list[tuple[str, str]]:
        """The statements of --column or --end about this file's columns."""
        found = []
        for name, said in self.given(option) or ():
            owner = next((f for f in files_named(self.args) if name.startswith(f"{f}:")), None)
            column = name if owner is None else name.removeprefix(f"{owner}:")
            if file == owner or (owner is None and self._is_meant(file, column)):
                found.append((column, said))
                self._taken.add((option, name))
        return found

    def check_all_taken(self) -> None:
        for reason, names in _NEEDS.items():
            for name in names:
                if self.given(name) is not None and name not in self._taken:
                    raise ts.InputError(f"{flag(name)} does not apply: {reason}")
        for option in ("column", "end"):
            for name, _ in self.given(option) or ():
                if (option, name) not in self._taken:
                    raise ts.InputError(
                        f"{flag(option)} names {name!r}, but no table here has such a column; "
                        "to give one by number, write FILE:NUMBER"
                    )

    def _roles_and_formats(self, file: str) -> dict[str, Any]:
        said: dict[str, list[str]] = {}
        for column, what in self.said_of(file, "column"):
            said.setdefault(column, []).append(what)
        for statements in said.values():
            statements.sort(key=lambda text: text not in ts.Table.ROLES)
        return {column: what[0] if len(what) == 1 else tuple(what) for column, what in said.items()}

    def _is_meant(self, file: str, column: str) -> bool:
        if len(files_named(self.args)) == 1:
            return True
        is_graph = file in self.args.graph
        options = {name: self.given(name) for name in ("header", "delimiter") if is_graph}
        try:
            table = ts.open_table(self.open(file), encoding=self.given("encoding"), **options)
        except UnusedOptionError:
            table = ts.open_table(self.open(file))
        except ts.InputError:  # it is no table
            return False
        sheet = self.given("sheet" if is_graph else "labels_sheet")
        sheets: list[Any] = [sheet] if sheet in table.sheets else table.sheets or [None]
        titles = (name for s in sheets for name in ts.open_table(table, sheet=s).names)
        return not column.isdecimal() and plain(column) in map(plain, titles)

    @cached_property
    def _standard_input(self) -> bytes:
        return sys.stdin.buffer.read()
