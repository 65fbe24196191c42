"""One worker process of the engine, as seen from both sides of its pipe."""

import contextlib
import importlib
import multiprocessing
import os
import signal
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum
from multiprocessing.process import BaseProcess
from typing import Any

from tourcast.errors import Cancelled, TourcastError
from tourcast.progress import watched_by

_SPAWN = multiprocessing.get_context("spawn")
_STOP, _FRACTION = 0, 1
_PATIENCE_SECONDS = 3.0
_PRELOADED = ("scipy.signal", "statsmodels.tsa.statespace.sarimax", "tourcast.backtest")


@dataclass(frozen=True)
class Failure:
    """Why a task has no result."""

    message: str  # a sentence for the planner
    details: str = ""  # a traceback, where the cause is a fault of ours and not of the input
    error: TourcastError | None = None  # the refusal itself, which may carry more than its text


class _Signal(Enum):
    STOPPED = "stopped"


class Worker:
    """For the engine's thread alone."""

    STOPPED = _Signal.STOPPED

    def __init__(self) -> None:
        self._shared = _SPAWN.RawArray("d", 2)
        self._process: BaseProcess | None = None
        self._stopping_since: float | None = None
        self.connection: Any = None

    @property
    def fraction(self) -> float:
        return float(self._shared[_FRACTION])

    def launch(self) -> None:
        if self._process is None or not self._process.is_alive():
            self.connection, far_end = _SPAWN.Pipe()
            self._process = _SPAWN.Process(target=_serve, args=(far_end, self._shared), daemon=True)
            self._process.start()
            far_end.close()

    def start(self, function: Callable[[Any], Any], item: Any) -> None:
        self.launch()
        self._shared[_STOP] = self._shared[_FRACTION] = 0
        self._stopping_since = None
        # A worker that has just died is noticed by `receive`.
        with contextlib.suppress(OSError):
            self.connection.send((function, item))

    def receive(self) -> Any:
        try:
            return self.connection.recv()
        except (EOFError, OSError):
            self.kill()
            if self._stopping_since is not None:
                return self.STOPPED
            return Failure("The calculation was stopped by the system, perhaps for lack of memory.")

    def stop(self) -> None:
        """Ask the task to stop. Asked again much later, end a process that has not listened."""
        self._shared[_STOP] = 1
        if self._stopping_since is None:
            self._stopping_since = time.monotonic()
        elif time.monotonic() - self._stopping_since > _PATIENCE_SECONDS:
            self.kill()

    def kill(self) -> None:
        if self._process is not None:
            self._process.kill()
            self._process.join()


def attempt(function: Callable[[Any], Any], item: Any) -> Any:
    """The result, or a `Failure`: one bad input never stops the others."""
    try:
        return function(item)
    except TourcastError as error:
        return Failure(str(error), error=error)
    except Exception:
        return Failure("Tourcast met an unexpected problem here.", traceback.format_exc())


def _serve(connection: Any, shared: Any) -> None:
    from threadpoolctl import threadpool_limits

    def watch(fraction: float | None) -> None:
        if shared[_STOP]:
            raise Cancelled
        if fraction is not None:
            shared[_FRACTION] = fraction

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides when to stop
    if hasattr(os, "nice"):
        os.nice(5)  # the window comes first
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    threadpool_limits(1)
    with contextlib.suppress(EOFError, OSError), watched_by(watch):
        for module in _PRELOADED:
            if not connection.poll():
                importlib.import_module(module)
        while True:
            function, item = connection.recv()
            try:
                outcome = attempt(function, item)
            except Cancelled:
                outcome = Worker.STOPPED
            connection.send(outcome)
