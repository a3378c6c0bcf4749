"""Progress of long work, for whoever listens."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")
Listener = Callable[[str, float], object]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def on_progress(listener: Listener) -> Iterator[None]:
    """Call ``listener(stage, fraction_done)`` while this thread works inside the block.

    Parameters
    ----------
    listener : callable
        It gets the name of the stage, and a number from 0 to 1.

    See Also
    --------
    classify, read_graph : Among the functions that report.

    Examples
    --------
    >>> with ts.on_progress(lambda stage, done: print(stage, done)):
    ...     _ = ts.tree_ensemble_predict(nx.cycle_graph(5), {0: "a", 2: "b"}, n_trees=2)
    Learning on trees 0.0
    Learning on trees 0.5
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


def report(stage: str, done: float = 0.0) -> None:
    """Tell the listener, if there is one."""
    if listener := _listener.get():
        listener(stage, done)


def tracked(stage: str, items: Iterable[T], total: int) -> Iterator[T]:
    """Yield `items`, reporting before each is computed."""
    report(stage)
    for done, item in enumerate(items, 1):
        yield item
        if done < total:
            report(stage, done / total)
