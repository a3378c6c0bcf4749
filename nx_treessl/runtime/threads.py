"""One thread pool for all kernels. Results never depend on its size."""

import atexit
import os
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import CancelledError
from functools import cache, partial
from queue import SimpleQueue
from typing import Any, TypeVar

import numba

T = TypeVar("T")
R = TypeVar("R")

_EXIT_SECONDS = 5
_task = threading.local()


def thread_count() -> int:
    """The threads this call may use: `NUMBA_NUM_THREADS`, or one inside a pool task."""
    return 1 if hasattr(_task, "abandoned") else numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


@cache
def _pool() -> SimpleQueue[Any]:
    """The workers' queue. Ctrl-C can leave `concurrent.futures` with a lock held, and the
    process unable to exit; a `SimpleQueue` is safe to interrupt."""
    tasks: SimpleQueue[Any] = SimpleQueue()
    workers = [
        threading.Thread(target=_serve, args=(tasks,), name="nx-treessl", daemon=True)
        for _ in range(thread_count())
    ]
    for worker in workers:
        worker.start()

    @atexit.register
    def stop() -> None:  # no kernel may still be running when Python frees its arrays
        tasks.put(None)
        for worker in workers:
            worker.join(_EXIT_SECONDS)

    return tasks


def _serve(tasks: SimpleQueue[Any]) -> None:
    while task := tasks.get():
        task()
        del task  # an idle worker should keep no arrays alive
    tasks.put(None)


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

    def run(item: T, reply: SimpleQueue[Any]) -> None:
        _task.abandoned = abandoned
        try:
            checkpoint()
            reply.put((work(item), None))
        except BaseException as error:
            reply.put((None, error))

    def next_result() -> Any:
        result, error = pending.popleft().get()
        if error:
            raise error
        return result

    pending: deque[SimpleQueue[Any]] = deque()
    try:
        for item in items:
            pending.append(SimpleQueue())
            _pool().put(partial(run, item, pending[-1]))
            if len(pending) > threads:
                yield next_result()
        while pending:
            yield next_result()
    finally:
        abandoned.set()


def each(work: Callable[[T], R], items: Sequence[T], *, parallel: bool = True) -> list[R]:
    """`work` of every item, side by side."""
    return list(in_order(work, items, parallel=parallel and len(items) > 1))
