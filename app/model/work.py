"""A piece of work: all that a person has decided about one graph, and the way back.

A `Work` never changes. Its content is a few flat tables, so every change is a patch to their
entries, and every patch has an inverse. That gives each command its Undo and Redo.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, NamedTuple, NotRequired, TypedDict

import nx_treessl as ts

from .keys import assign_keys

UNDO_STEPS = 100
# What can be found of each node → the table of the nodes where it is known.
JOBS = {"classes": "seeds", "numbers": "values", "labels": "label_sets"}
NODE_TABLES = (*JOBS.values(), "proposed", "skipped")
TABLES = ("classes", *NODE_TABLES, "settings")

Patch = Mapping[str, Mapping[str, Any]]  # table → key → its new value, or None to remove it
Side = Literal["method", "rival"]  # the method in use, and the one that it is compared with


class Class(TypedDict):
    name: str
    colour: str


class StoredUpload(TypedDict):
    name: str  # as it was uploaded
    file: str
    holds: str  # "links" or "nodes"
    options: dict[str, Any]


class Reading(TypedDict):
    """How the uploads became a graph. Files are named within the work's folder."""

    uploads: list[StoredUpload]  # none for a sample
    graph_file: str
    warnings: list[str]
    matched: NotRequired[list[str]]  # how many rows of each kind's node table have links


class Change(NamedTuple):
    said: str  # a sentence for the person, in the past tense
    patch: Patch


class MethodChoice(NamedTuple):
    """A row of `ts.METHODS`, and a value for each of its options."""

    name: str
    options: dict[str, Any]

    @property
    def method(self) -> ts.Method:
        return ts.METHODS[self.name]


@dataclass(frozen=True)
class Work:
    """Nodes are named by their ids as text, and classes by ids that no rename changes."""

    name: str
    sample: bool = False
    classes: Mapping[str, Class] = field(default_factory=dict)
    seeds: Mapping[str, str] = field(default_factory=dict)  # node → class id
    values: Mapping[str, float] = field(default_factory=dict)
    label_sets: Mapping[str, list[str]] = field(default_factory=dict)  # node → class ids
    proposed: Mapping[str, bool] = field(default_factory=dict)  # the seeds that the app chose
    skipped: Mapping[str, bool] = field(default_factory=dict)
    settings: Mapping[str, Any] = field(default_factory=dict)
    undo: tuple[Change, ...] = ()  # the inverse of each step, oldest first
    redo: tuple[Change, ...] = ()
    revision: int = 0  # counts every step, Undo and Redo
    last_class: int = 0  # the highest id so far; none is used twice
    keys: Mapping[str, str] = field(default_factory=dict)  # class id → the key that it last had

    def after(self, change: Change) -> "Work":
        """This work with one more step, or itself if the change alters nothing."""
        changed, inverse = self._patched(change)
        if not inverse.patch:
            return self
        return replace(changed, undo=(*self.undo, inverse)[-UNDO_STEPS:], redo=())

    def undone(self) -> "Work":
        changed, inverse = self._patched(self.undo[-1])
        return replace(changed, undo=self.undo[:-1], redo=(*self.redo, inverse))

    def redone(self) -> "Work":
        changed, inverse = self._patched(self.redo[-1])
        return replace(changed, undo=(*self.undo, inverse), redo=self.redo[:-1])

    def _patched(self, change: Change) -> tuple["Work", Change]:
        tables, inverse = dict[str, Any](), {}
        for name, entries in change.patch.items():
            old = getattr(self, name)
            if earlier := {k: old.get(k) for k, value in entries.items() if old.get(k) != value}:
                tables[name] = {k: v for k, v in {**old, **entries}.items() if v is not None}
                inverse[name] = earlier
        last_class = max([self.last_class, *map(int, tables.get("classes", ()))])
        # A class that has gone keeps its key for an Undo, until another takes it.
        taken = set(self.class_keys.values())
        keys = {k: key for k, key in self.keys.items() if key not in taken} | self.class_keys
        changed = replace(
            self, **tables, revision=self.revision + 1, last_class=last_class, keys=keys
        )
        return changed, Change(change.said, inverse)

    @cached_property
    def class_ids(self) -> dict[str, str]:
        """Name → id, oldest class first."""
        return {self.classes[key]["name"]: key for key in sorted(self.classes, key=int)}

    @cached_property
    def class_keys(self) -> dict[str, str]:
        """Id → number key, for the classes that have one."""
        return assign_keys({known: name for name, known in self.class_ids.items()}, self.keys)

    def listed_classes(self) -> list[dict[str, Any]]:
        """Each class's id, name, colour and key, oldest first."""
        keys = self.class_keys
        return [{"id": k, "key": keys.get(k), **self.classes[k]} for k in self.class_ids.values()]

    @cached_property
    def labels(self) -> dict[str, str]:
        """Node → the name of its class."""
        return {node: self.classes[key]["name"] for node, key in self.seeds.items()}

    @property
    def job(self) -> str:
        """One of `JOBS`. Each has its own seeds, and labels are classes by another name."""
        return self.settings.get("job", "classes")

    @cached_property
    def known(self) -> Mapping[str, Any]:
        """The job's seeds: node → a class's name, a number, or a set of names."""
        if self.job != "labels":
            return self.values if self.job == "numbers" else self.labels
        names = {key: known["name"] for key, known in self.classes.items()}
        return {k: frozenset(map(names.__getitem__, ids)) for k, ids in self.label_sets.items()}

    @property
    def colours(self) -> dict[str, str]:
        """A class's name → its colour."""
        return {known["name"]: known["colour"] for known in self.classes.values()}

    @property
    def reading(self) -> Reading:
        return self.settings["reading"]

    @property
    def features(self) -> list[str]:
        """The columns to learn from."""
        return self.settings.get("features", [])

    @property
    def by_meaning(self) -> bool:
        """Whether texts are compared by a sentence model, and not by their words."""
        return self.settings.get("by_meaning", False)

    @property
    def class_columns(self) -> list[str]:
        """The columns that labels were taken from. Learning from them would be cheating."""
        return self.settings.get("class_columns", [])

    @property
    def name_column(self) -> str | None:
        """The column that names the nodes: None if not chosen, and "" for their ids."""
        return self.settings.get("name_column")

    @property
    def community_count(self) -> int | None:
        return self.settings.get("community_count")

    def choice(self, side: Side = "method", name: str | None = None) -> MethodChoice:
        """A side's method, or else the method `name`, with the options last set on that side."""
        in_use = self.choice().name if side == "rival" else None
        name = name or self.settings.get(side) or next(k for k in ts.METHODS if k != in_use)
        defaults = {key: option.default for key, option in ts.METHODS[name].options.items()}
        return MethodChoice(name, defaults | self.settings.get(f"{side} {name}", {}))

    def files(self) -> set[str]:
        """The graphs and uploads that this work needs, now or after any Undo or Redo."""
        steps = (step.patch.get("settings", {}) for step in (*self.undo, *self.redo))
        readings = [r for settings in (self.settings, *steps) if (r := settings.get("reading"))]
        uploads = {upload["file"] for reading in readings for upload in reading["uploads"]}
        return uploads | {reading["graph_file"] for reading in readings}
