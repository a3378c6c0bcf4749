"""Messages and progress on stderr."""

import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from ..runtime.progress import on_progress

_CLEAR_LINE = "\r\x1b[K"
_QUIET_SECONDS = 0.7
_FLAGS = (
    "format|source|target|weight|header|delimiter|decimal|sheet|encoding|class_column|"
    "node_column|ignore_case|tree|tol"
)
# Quoted text is the user's own, and is left as it is.
_OPTION = re.compile(rf"""(?<![\w=])('[^']*'|"[^"]*")|\b({_FLAGS})=(?=([^\s,:;]?))""")


def say(message: str) -> None:
    """Print one line, with Python's option names as flags and no control characters."""

    def as_flag(found: re.Match[str]) -> str:
        return found[1] or f"--{found[2].replace('_', '-')}{' ' * len(found[3])}"

    message = message.replace("with rank_similar", "with `nx-treessl similar`")
    text = "".join(char if char.isprintable() else " " for char in _OPTION.sub(as_flag, message))
    print(_CLEAR_LINE * sys.stderr.isatty() + text, file=sys.stderr)


def clear_progress() -> None:
    if sys.stderr.isatty():
        print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)


@contextmanager
def showing_progress() -> Iterator[None]:
    started = time.monotonic()

    def show(stage: str, done: float) -> None:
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
            say("Compiling for this machine, which takes some seconds and is done only once.")

    def on_end(self, _: Any) -> None:
        pass
