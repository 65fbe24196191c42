"""Progress and cancellation for long work, without a parameter on every function."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

Watcher = Callable[[float | None], None]

_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def checkpoint(fraction: float | None = None) -> None:
    """Let the watcher cancel. Only a task's outermost loop should say how far it is."""
    watcher = _watcher.get()
    if watcher is not None:
        watcher(fraction)


@contextmanager
def watched_by(watcher: Watcher) -> Iterator[None]:
    """Call `watcher` at every checkpoint on this thread. It cancels by raising `Cancelled`."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)
