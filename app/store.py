"""Pieces of work on the user's disk, each in a folder named by its secret token.

The format is described in docs/app.md. A later version must still open this one.
"""

import json
import os
import re
import secrets
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from platformdirs import user_data_path

import nx_treessl as ts

VERSION = 1
_TOKEN = re.compile(r"[0-9a-f]{32}")
_UNDO_STEPS = 100

Change = dict[str, str | None]  # node → class, or None to remove its label


@dataclass
class Work:
    """Nodes are named by their text."""

    name: str
    sample: bool = False
    read_options: dict[str, Any] = field(default_factory=dict)
    node_table: str | None = None
    graph_file: str | None = None
    seeds: dict[str, str] = field(default_factory=dict)
    undo: list[Change] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    method: dict[str, Any] = field(default_factory=lambda: {"name": "classify"})

    def relabel(self, change: Change) -> None:
        reverse = {
            node: self.seeds.get(node) for node in change if self.seeds.get(node) != change[node]
        }
        if reverse:
            self.undo = [*self.undo, reverse][-_UNDO_STEPS:]
            self._apply(change)

    def take_back(self) -> None:
        if self.undo:
            self._apply(self.undo.pop())

    def _apply(self, change: Change) -> None:
        self.seeds = {
            node: label for node, label in (self.seeds | change).items() if label is not None
        }


def home() -> Path:
    return Path(os.environ.get("NX_TREESSL_HOME") or user_data_path("nx-treessl", appauthor=False))


def new_token() -> str:
    return secrets.token_hex(16)


def is_token(text: str | None) -> bool:
    return bool(_TOKEN.fullmatch(text or ""))


def folder(token: str) -> Path:
    if not is_token(token):
        raise ts.InputError("this address does not name a piece of work")
    return home() / token


def load(token: str) -> Work | None:
    path = folder(token) / "work.json"
    if not path.exists():
        return None
    try:
        stored = json.loads(path.read_text("utf-8"))
        newer = stored.pop("version") > VERSION
        work = None if newer else Work(**stored)
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ts.InputError(f"{path} is damaged; it has been left as it is") from None
    if newer:
        raise ts.InputError("this work was saved by a later nx-treessl; upgrade to open it")
    return work


def save(token: str, work: Work, graph: ts.PreparedGraph | None = None) -> None:
    """Replace the record in one step, after any new `graph` is safely beside it."""
    place, outdated = _made(token), work.graph_file
    if graph is not None:
        work.graph_file = f"graph-{secrets.token_hex(4)}.treessl"
        ts.save_graph(graph, place / work.graph_file)
    partial = place / f"{secrets.token_hex(4)}.partial"
    with partial.open("w", encoding="utf-8") as stream:
        json.dump({"version": VERSION, **asdict(work)}, stream)
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(place / "work.json")
    if outdated and outdated != work.graph_file:
        with suppress(OSError):  # Windows keeps a mapped file
            (place / outdated).unlink()


def keep_upload(token: str, role: str, data: bytes) -> None:
    """Keep a file as it came, so that it can be read again with other options."""
    (_made(token) / role).write_bytes(data)


def delete(token: str) -> None:
    if folder(token).exists():
        shutil.rmtree(folder(token))


def _made(token: str) -> Path:
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    folder(token).mkdir(mode=0o700, exist_ok=True)
    return folder(token)
