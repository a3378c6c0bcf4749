"""Pieces of work on the user's disk, each in a folder named by its secret token.

The format is described in docs/app.md. A later version must still open this one.
"""

import json
import os
import re
import secrets
import shutil
from collections.abc import Callable
from contextlib import suppress
from dataclasses import fields
from functools import lru_cache
from pathlib import Path
from typing import Any

from filelock import FileLock
from platformdirs import user_data_path

import nx_treessl as ts

from .upgrade import from_version_1, from_version_2
from .work import TABLES, Change, Work

VERSION = 3
RECORD = "work.json"


class NoSuchWork(ts.InputError):
    def __init__(self) -> None:
        super().__init__("this work no longer exists: it was deleted, or its address is cut short")


def home() -> Path:
    return Path(os.environ.get("NX_TREESSL_HOME") or user_data_path("nx-treessl", appauthor=False))


def new_token() -> str:
    return secrets.token_hex(16)


def is_token(text: str) -> bool:
    return bool(re.fullmatch("[0-9a-f]{32}", text))


def folder(token: str) -> Path:
    if not is_token(token):
        raise NoSuchWork
    return home() / token


def exists(token: str) -> bool:
    """Whether there is anything to delete, however damaged."""
    return is_token(token) and folder(token).is_dir()


def new_folder() -> str:
    """The token of an empty folder. It becomes a piece of work with `create`."""
    token = new_token()
    private_folder(folder(token))
    return token


def private_folder(path: Path) -> Path:
    """Make a folder, and the home above it, for this user's eyes only."""
    home().mkdir(mode=0o700, parents=True, exist_ok=True)
    path.mkdir(mode=0o700, exist_ok=True)
    return path


def create(token: str, work: Work) -> None:
    _write(folder(token), work)


def load(token: str) -> Work:
    path = folder(token) / RECORD
    try:
        return _parsed(path.read_bytes())
    except FileNotFoundError:
        raise NoSuchWork from None
    except ts.InputError:
        raise
    except (ValueError, TypeError, KeyError, AttributeError):
        raise ts.InputError(f"{path} is damaged; it has been left as it is") from None


def update(token: str, change: Callable[[Work], Work]) -> tuple[Work, Work]:
    """Read, change and write a work while no other tab or process can. Return before and after."""
    with _lock():
        before = load(token)
        after = change(before)
        if after is not before:
            _write(folder(token), after)
            for name in before.files() - after.files():
                with suppress(OSError):  # the change is saved, and a stray file does no harm
                    (folder(token) / Path(name).name).unlink()
    return before, after


def delete(token: str) -> None:
    with _lock():
        # First the record, so that a folder which is only partly removed is no longer work.
        (folder(token) / RECORD).unlink(missing_ok=True)
        with suppress(FileNotFoundError):
            shutil.rmtree(folder(token))


def _lock() -> FileLock:
    return FileLock(private_folder(home()) / "lock")


def _write(place: Path, work: Work) -> None:
    """Replace the record in one step."""
    record = {"version": VERSION} | {f.name: getattr(work, f.name) for f in fields(work)}
    partial = place / f"{RECORD}.partial"
    with partial.open("w", encoding="utf-8") as stream:
        stream.write(json.dumps(record))
        stream.flush()
        os.fsync(stream.fileno())
    partial.replace(place / RECORD)


@lru_cache(maxsize=4)  # every run of the page loads its work, which seldom has changed
def _parsed(data: bytes) -> Work:
    record: dict[str, Any] = json.loads(data)
    version = record.pop("version")
    if version > VERSION:
        raise ts.InputError("this work was saved by a later nx-treessl; upgrade to open it")
    if version == 1:
        record = from_version_1(record)
    if version <= 2:
        record = from_version_2(record)
    record |= {way: tuple(Change(*step) for step in record[way]) for way in ("undo", "redo")}
    record |= {table: {**record[table]} for table in TABLES}
    work = Work(**record)
    _ = (
        work.labels,
        work.known,
        work.class_keys,
        work.colours,
        work.reading,
        work.files(),
        work.choice(),
    )
    return work  # whole, or one of those would have raised
