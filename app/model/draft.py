"""A file that waits for the person to say how it is to be read."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import nx_treessl as ts

from .text import shortened
from .uploads import END_ROLES, ROWS, SHORT_ROLES, Upload, links_and_nodes, needs_kinds

KIND = "kind:"  # starts the role of a column of ids, and the kind of node follows
_HEAD_ROWS, _MOST_COLUMNS, _CELL_LETTERS = 5, 200, 24
_SOLE_ROLES = {"source", "target", "weight", "id", "name", "class", "value"}


class Preview(NamedTuple):
    sheets: Sequence[str] = ()
    titles: Sequence[str] = ()
    rows: Sequence[Sequence[str]] = ()
    has_header: bool = True


@dataclass
class Draft:
    purpose: str  # a key of `FORMS`
    upload: Upload
    before: Sequence[Upload] = ()  # the others that it is read with
    after: Sequence[Upload] = ()
    error: ts.InputError | None = None
    _previews: dict[str, Preview] = field(default_factory=dict)

    @classmethod
    def among(cls, uploads: Sequence[Upload], at: int) -> "Draft":
        """For one of a work's uploads."""
        is_main = len(uploads) == 1 or (uploads[at].holds == "links" and not needs_kinds(uploads))
        purpose = "graph again" if is_main else uploads[at].holds
        return cls(purpose, uploads[at], uploads[:at], uploads[at + 1 :])

    @property
    def choices(self) -> Sequence[Any]:
        """The readings that the error offers, each with a description and its options."""
        return self.error.choices if self.error else ()

    def preview(self) -> Preview:
        """Its first rows, if it is a table."""
        call = self.upload.table(roles=False)
        if repr(call) not in self._previews:
            preview = Preview()
            with suppress(ts.InputError):
                is_first = self.error is not None and not self._previews
                table = self.error.table if self.error and is_first else None
                if table is None or table.name != self.upload.file.name:
                    table = call.run()
                preview = Preview(table.sheets)
                head = [list(map(_brief, row[:_MOST_COLUMNS])) for row in table.head(_HEAD_ROWS)]
                titles = list(map(str, table.names))[:_MOST_COLUMNS]
                preview = Preview(table.sheets, titles, head, table.has_header)
            self._previews[repr(call)] = preview
        return self._previews[repr(call)]

    @cached_property
    def other_kinds(self) -> list[str]:
        """The kinds that the other tables of links state, or that their titles may name."""
        others = links_and_nodes([*self.before, *self.after])[0]
        stated = (
            k.options.get("kinds", {}).values() or Draft("links", k).preview().titles
            for k in others
        )
        return list(chain.from_iterable(stated))

    def role_of(self, title: str) -> str:
        """As it was stated, or "" if it was not."""
        roles, kinds = self.upload.roles, self.upload.options.get("kinds", {})
        if title in kinds:
            return KIND + kinds[title]
        role = roles.get(title) or roles.get(self.preview().titles.index(title) + 1, "")
        return role if isinstance(role, str) else role[0]

    def set_role(self, title: str, role: str) -> None:
        """A role that only one column can have is taken from any other."""
        roles = {known: self.role_of(known) for known in self.preview().titles}
        roles = {k: "" if old == role and role in _SOLE_ROLES else old for k, old in roles.items()}
        roles[title] = role
        if not self.preview().has_header:  # its columns are known by their numbers
            self.set({"header": False})
        kinds = {k: new.removeprefix(KIND) for k, new in roles.items() if new.startswith(KIND)}
        if kinds:  # every end then needs a kind
            kinds = {k: kinds.get(k, k) for k in roles if k in kinds or roles[k] in END_ROLES}
        columns = {k: "end" if k in kinds else new for k, new in roles.items() if new}
        if END_ROLES.intersection(columns.values()) and self.upload.options.get("format") == ROWS:
            self.unset("format")
        short = [
            k for k, known in SHORT_ROLES.items() if known == role or self.upload.options.get(k)
        ]
        self.unset("columns", "kinds", *short)
        self.set({name: new for name, new in (("columns", columns), ("kinds", kinds)) if new})

    def set(self, options: Mapping[str, Any]) -> None:
        merged = {**self.upload.options, **options}
        if "columns" in options:
            merged["columns"] = {**self.upload.options.get("columns", {}), **options["columns"]}
        self.upload = replace(self.upload, options=merged)
        self._forget_lost_columns()

    def unset(self, *names: str) -> None:
        self.upload = self.upload.without(*names)
        self._forget_lost_columns()

    def _forget_lost_columns(self) -> None:
        """Another sheet or first row has other titles."""
        if not (titles := self.preview().titles):
            return
        options = dict(self.upload.options)
        for name in options.keys() & {"columns", "kinds"}:
            stated = options.pop(name).items()
            if kept := {k: role for k, role in stated if k in titles or not isinstance(k, str)}:
                options[name] = kept
        self.upload = replace(self.upload, options=options)


def _brief(cell: str) -> str:
    return shortened(cell, _CELL_LETTERS)
