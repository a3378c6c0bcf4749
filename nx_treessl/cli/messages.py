"""Messages and progress on stderr."""

import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from ..runtime.errors import InputError, Message
from ..runtime.progress import on_progress
from .interrupt import was_interrupted

_CLEAR_LINE = "\r\x1b[K"
_QUIET_SECONDS = 0.7
_OTHER_NAMES = {
    "columns": "--column",
    "rank_similar": "`nx-treessl similar`",
    "regress": "`nx-treessl regress`",
    "classify_multilabel": "`nx-treessl multilabel`",
    "read_table": "--rows",
    "read_values": "--values",
    "read_label_sets": "--multilabel",
}

_files_read: list[str] = []  # what is still to be said of them


def say(message: str) -> None:
    """Print one line, after the line on the files that were read."""
    say_what_was_read()
    print_line(message)


def print_line(message: str) -> None:
    """Print one line now, with no control characters."""
    text = "".join(char if char.isprintable() else " " for char in message)
    print(_CLEAR_LINE * sys.stderr.isatty() + text, file=sys.stderr)


def note_reading(file: str, *facts: str) -> None:
    """Add to the one line on the files read. That line waits, so that an error stands alone."""
    _files_read.append(f"{'standard input' if file == '-' else file} ({', '.join(facts)})")


def say_what_was_read() -> None:
    if _files_read:
        print_line(f"read {'; '.join(_files_read)}")
    _files_read.clear()


def forget_what_was_read() -> None:
    _files_read.clear()


def spelled(message: object, args: Namespace, **flags: str) -> str:
    """An error or warning in the command line's words; `flags` are those that differ here."""
    if not isinstance(message, Message):
        return str(message)
    return message.spelled({name: flag(name) for name in vars(args)} | _OTHER_NAMES | flags)


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def titled(name: Any, has_header: bool | None) -> str:
    return f"column {name}" if has_header is False and str(name).isdecimal() else repr(name)


@contextmanager
def options_spelled(args: Namespace, **flags: str) -> Iterator[None]:
    """For a call whose keywords have other flags than usual, as the labels' ``sheet`` has."""
    try:
        yield
    except InputError as error:
        raise type(error)(spelled(error, args, **flags)) from None


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    started = time.monotonic()

    def show(stage: str, done: float) -> None:
        if was_interrupted():
            raise KeyboardInterrupt
        if sys.stderr.isatty() and time.monotonic() - started > _QUIET_SECONDS:
            share = f" {done:.0%}" if done else ""
            print(f"{_CLEAR_LINE}{stage}…{share}", end="", file=sys.stderr, flush=True)

    try:
        with on_progress(show), event.install_listener("numba:compile", _CompileNotice()):
            yield
    finally:
        clear_progress()


class _CompileNotice(event.Listener):
    _said = False

    def on_start(self, _: Any) -> None:
        if not self._said:
            self._said = True
            print_line(
                "Compiling for this machine, which takes some seconds and is done only once."
            )

    def on_end(self, _: Any) -> None:
        pass
