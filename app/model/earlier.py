"""The work that each browser has opened. A browser is known by a secret in its cookie."""

import hashlib
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

import nx_treessl as ts

from . import store


class Entry(NamedTuple):
    token: str
    name: str
    seeds: int | None  # None if the work cannot be read
    changed: datetime


def remember(browser: str, token: str) -> None:
    if (store.folder(token) / store.RECORD).exists():
        (store.folder(token) / _mark(browser)).touch()


def opened_by(browser: str) -> list[Entry]:
    """Its work that still exists, the latest first."""
    records = (mark.with_name(store.RECORD) for mark in store.home().glob(f"*/{_mark(browser)}"))
    entries = [_entry(record, record.stat().st_mtime) for record in records if record.exists()]
    return sorted(entries, key=lambda entry: entry.changed, reverse=True)


def _mark(browser: str) -> str:
    """An empty file in the work's folder, and so deleted with it."""
    return f"browser-{hashlib.sha256(browser.encode()).hexdigest()[:32]}"


@lru_cache(maxsize=1000)
def _entry(record: Path, changed: float) -> Entry:
    token, when = record.parent.name, datetime.fromtimestamp(changed)
    try:
        work = store.load(token)
    except ts.InputError:  # opening it will say why
        return Entry(token, "Unreadable work", None, when)
    return Entry(token, work.name, len(work.seeds), when)
