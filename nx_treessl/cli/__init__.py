"""The `nx-treessl` command: results on stdout, messages on stderr, one line per error."""

import gc
import os
import sys
import warnings
from argparse import Namespace
from collections.abc import Sequence
from contextlib import ExitStack
from typing import NoReturn

import networkx as nx

from .interrupt import note_interrupts, was_interrupted
from .messages import forget_what_was_read, print_line, say_what_was_read, showing_progress, spelled
from .parser import build_parser

_OBJECTS_BETWEEN_COLLECTIONS = 500_000


def run() -> NoReturn:
    """`main` as a whole process.

    The libraries' objects all live to the end, and searching them for garbage, on the way and at
    the exit, would take a quarter of a small job's time.
    """
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    note_interrupts()
    status = main()
    gc.freeze()
    sys.exit(status)


def main(argv: Sequence[str] | None = None) -> int:
    args = build_parser().parse_args(argv)
    try:
        with (
            warnings.catch_warnings(action="default", category=UserWarning),
            showing_progress(),
            ExitStack() as args.resources,
        ):
            warnings.showwarning = lambda message, *_, **__: print_line(
                f"note: {spelled(message, args)}"
            )
            args.run(args)
        say_what_was_read()
        sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has all that it wants
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except (Exception, KeyboardInterrupt) as error:
        if isinstance(error, KeyboardInterrupt) or was_interrupted():
            print_line("interrupted")
            return 130
        print_line(f"nx-treessl: error: {_cause(error, args)}")
        return 1
    finally:
        forget_what_was_read()
    return 0


def _cause(error: Exception, args: Namespace) -> str:
    if isinstance(error, nx.NetworkXException | ImportError):
        return spelled(error, args)
    if isinstance(error, OSError):
        return f"{error.filename}: {error.strerror}" if error.filename else str(error)
    if isinstance(error, MemoryError):
        return "out of memory"
    return f"unexpected {type(error).__name__}: {error}"
