"""NumPy's linear algebra on one thread.

After each product its idle threads spin for a while, on the cores that our own threads need. That
makes `classify` a third slower.
"""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController


@cache
def _libraries() -> ThreadpoolController:
    return ThreadpoolController().select(user_api="blas")


class _Limit:
    """The limit is the whole process's, and only the thread that set it can lift it. So a thread of
    its own holds it, from the first caller's arrival until the last has left."""

    def __init__(self) -> None:
        self._lock, self._callers = threading.Lock(), 0

    @contextmanager
    def __call__(self) -> Iterator[None]:
        try:
            with self._lock:
                self._callers += 1
                if self._callers == 1:
                    self._impose()
            yield
        finally:
            with self._lock:
                self._callers -= 1
                if not self._callers:
                    self._released.set()
                    self._holder.join()

    def _impose(self) -> None:
        imposed, self._released = threading.Event(), threading.Event()

        def hold() -> None:
            try:
                with _libraries().limit(limits=1):
                    imposed.set()
                    self._released.wait()
            finally:
                imposed.set()

        self._holder = threading.Thread(target=hold, name="nx-treessl", daemon=True)
        self._holder.start()
        imposed.wait()


serial_blas = _Limit()
