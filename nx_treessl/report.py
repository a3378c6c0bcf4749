"""The import report: how a graph was made from its source."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any


@dataclass(frozen=True)
class Report:
    """A reader fills in what it knows, and `convert` adds the rest. None: does not apply."""

    directed: bool = False
    direction: str | None = None  # the reason for `directed`
    weighted: bool | None = None
    edge_records: int | None = None  # as the source lists them
    repeats_merged: int = 0
    weight: Hashable = "weight"  # the option as it was given

    format: str | None = None
    encoding: str | None = None
    delimiter: str | None = None
    sheet: str | None = None
    node_sheet: str | None = None
    header: bool | None = None
    columns: Mapping[str, Any] | None = None  # role → the column or attribute used for it
    all_columns: Sequence[Any] | None = None
    skipped: Sequence[str] | None = None  # the titles above a table
    rows_left_out: int | None = None  # comments, repeated headers, and rows with no edge
    node_column: str | None = None  # of a table of nodes that was joined to it
    matched: str | None = None  # how many of its rows did, as a sentence
    kinds: Sequence[str] | None = None  # in early saved graphs, what starts the names of two kinds
    formats: Mapping[Any, str] | None = None  # as they were stated for the nodes' attributes
    note: str | None = None

    details: Mapping[str, Any] = field(default_factory=dict)  # of the function that built it

    def to_dict(self) -> dict[str, Any]:
        """The facts that apply."""
        names = (f.name for f in fields(self) if f.name not in ("weight", "details"))
        facts = {name: getattr(self, name) for name in names}
        return {name: fact for name, fact in facts.items() if fact is not None} | {**self.details}

    @classmethod
    def from_dict(cls, facts: Mapping[str, Any]) -> "Report":
        """The inverse of `to_dict`."""
        own = {f.name for f in fields(cls)} - {"weight", "details"}
        details = {name: fact for name, fact in facts.items() if name not in own}
        return cls(**{name: facts[name] for name in own & facts.keys()}, details=details)
