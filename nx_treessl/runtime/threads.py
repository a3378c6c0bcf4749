"""One thread pool for all kernels. Results never depend on its size."""

import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import numba

T = TypeVar("T")
R = TypeVar("R")

_task = threading.local()


def thread_count() -> int:
    """The threads this call may use: `NUMBA_NUM_THREADS`, or one inside a pool task."""
    return 1 if hasattr(_task, "abandoned") else numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


@cache
def _pool() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(thread_count(), thread_name_prefix="nx-treessl")


if hasattr(os, "register_at_fork"):  # a forked child inherits the pool but not its threads
    os.register_at_fork(after_in_child=_pool.cache_clear)


def checkpoint() -> None:
    """End a pool task whose caller has left, as after Ctrl-C. Long loops call this."""
    if hasattr(_task, "abandoned") and _task.abandoned.is_set():
        raise CancelledError


def in_order(work: Callable[[T], R], items: Iterable[T], *, parallel: bool = True) -> Iterator[R]:
    """Like `map`, side by side, holding only a few results at a time."""
    threads = thread_count() if parallel else 1
    if threads == 1:
        yield from map(work, items)
        return
    abandoned = threading.Event()

    def run(item: T) -> R:
        _task.abandoned = abandoned
        checkpoint()
        return work(item)

    pending: deque[Future[R]] = deque()
    try:
        for item in items:
            pending.append(_pool().submit(run, item))
            if len(pending) > threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        abandoned.set()


def each(work: Callable[[T], R], items: Sequence[T], *, parallel: bool = True) -> list[R]:
    """`work` of every item, side by side."""
    return list(in_order(work, items, parallel=parallel and len(items) > 1))
