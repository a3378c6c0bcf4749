"""Results that are computed once."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

T = TypeVar("T")
_ABSENT = object()


class Memo:
    """Keeps the `size` results last used. Tabs share it, each from its own thread."""

    def __init__(self, size: int) -> None:
        self._size, self._lock = size, threading.Lock()
        self._results: OrderedDict[Hashable, Any] = OrderedDict()

    def __contains__(self, key: Hashable) -> bool:
        return key in self._results

    def get(self, key: Hashable, compute: Callable[[], T]) -> T:
        result: Any = self._results.get(key, _ABSENT)
        if result is _ABSENT:
            result = compute()  # outside the lock: it may be long, or be abandoned
        with self._lock:
            self._results[key] = result
            self._results.move_to_end(key)
            if len(self._results) > self._size:
                self._results.popitem(last=False)
        return result
