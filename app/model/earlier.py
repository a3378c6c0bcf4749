"""How work is found again: by a browser that has opened it, or by the file that it came from.

Each leaves a mark, which is an empty file in the work's folder, and so is deleted with it.
"""

import hashlib
import secrets
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import nx_treessl as ts

from . import store

_passes: set[str] = set()


class Entry(NamedTuple):
    token: str
    name: str
    seeds: int | None  # None if the work cannot be read
    changed: datetime


def remember(opener: str | Path, token: str) -> None:
    """`opener` is a browser's secret, or a file's full path."""
    if (store.folder(token) / store.RECORD).exists():
        (store.folder(token) / _mark(opener)).touch()


def opened_by(opener: str | Path) -> list[Entry]:
    """Its work that still exists, the latest first."""
    records = (mark.with_name(store.RECORD) for mark in store.home().glob(f"*/{_mark(opener)}"))
    entries = [_entry(record, record.stat().st_mtime) for record in records if record.exists()]
    return sorted(entries, key=lambda entry: entry.changed, reverse=True)


def new_pass() -> str:
    """A secret for whoever started the app, with which one browser can claim all their work."""
    _passes.add(issued := secrets.token_hex(16))
    return issued


def claim_all(browser: str, shown_pass: str) -> None:
    if shown_pass in _passes:
        _passes.discard(shown_pass)
        for record in store.home().glob(f"*/{store.RECORD}"):
            if store.is_token(record.parent.name):
                remember(browser, record.parent.name)


def _mark(opener: str | Path) -> str:
    prefix = "file" if isinstance(opener, Path) else "listed"
    digest = hashlib.sha256(str(opener).encode(errors="surrogateescape")).hexdigest()
    return f"{prefix}-{digest[:32]}"


@lru_cache(maxsize=1000)
def _entry(record: Path, changed: float) -> Entry:
    token, when = record.parent.name, datetime.fromtimestamp(changed)
    try:
        work = store.load(token)
    except ts.InputError:  # opening it will say why
        return Entry(token, "Unreadable work", None, when)
    return Entry(token, work.name, len(work.known), when)
