"""The background engine: one dispatching thread in front of a pool of worker processes."""

import logging
import multiprocessing
import os
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import Any

from tourcast.worker import Failure, Worker

_CACHED_RESULTS = 2000
_POLL_SECONDS = 0.1
_log = logging.getLogger(__name__)

Task = tuple[Callable[[Any], Any], Hashable]


@dataclass(frozen=True)
class Update:
    """News of a job. `outcomes` maps the inputs just finished to a result or a `Failure`."""

    job: "Job"
    outcomes: dict[Any, Any]
    fraction: float
    is_last: bool


@dataclass(eq=False)
class Job:
    channel: str
    function: Callable[[Any], Any]
    listener: Callable[[Update], None]
    priority: int
    is_cached: bool
    waiting: deque[Hashable]
    unfinished: set[Hashable]
    size: int
    # Set at once when the job is cancelled or superseded. A listener that passes updates on to
    # another thread must check it again there.
    is_dropped: bool = False
    is_over: bool = False
    fresh: dict[Any, Any] = field(default_factory=dict)


class Engine:
    """Runs `function(input)` for many inputs. Any thread may call any method."""

    def __init__(self, workers: int | None = None) -> None:
        self._most_workers = workers or _usable_cores()
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._cache: OrderedDict[Task, Any] = OrderedDict()
        self._workers: list[Worker] = []
        self._running: dict[Worker, Task] = {}
        self._wanted_workers = 0
        self._is_closed = False
        self._is_awake = False
        self._alarm, self._alarm_button = multiprocessing.Pipe(duplex=False)
        self._thread = threading.Thread(target=self._dispatch, name="engine", daemon=True)
        self._thread.start()

    def submit(
        self,
        channel: str,
        function: Callable[[Any], Any],
        inputs: Iterable[Hashable],
        listener: Callable[[Update], None],
        *,
        priority: int = 0,
        cached: bool = True,
    ) -> Job:
        """Start a job, which supersedes the channel's earlier one.

        `function` must be importable. Inputs run in order, and a job of higher priority takes
        workers from a lower one. `listener` is called on the engine's thread. Pass `cached=False`
        where the input alone does not decide the result, as when it names a file.
        """
        waiting = deque(dict.fromkeys(inputs))
        job = Job(
            channel, function, listener, priority, cached, waiting, set(waiting), len(waiting)
        )
        with self._lock:
            self._drop(channel)
            self._jobs[channel] = job
            self._wake()
        return job

    def cancel(self, channel: str | None = None) -> None:
        """Drop one channel's job, or every job."""
        with self._lock:
            for name in [channel] if channel else list(self._jobs):
                self._drop(name)
            self._wake()

    def run(self, function: Callable[[Any], Any], inputs: Iterable[Hashable]) -> Iterator[Update]:
        """A job for a caller that can wait."""
        updates: SimpleQueue[Update] = SimpleQueue()
        self.submit("run", function, inputs, updates.put, cached=False)
        while True:
            yield (update := updates.get())
            if update.is_last:
                return

    def warm_up(self) -> None:
        """Start a worker now, so that it has loaded its libraries before the first job."""
        with self._lock:
            self._wanted_workers = 1
            self._wake()

    def close(self) -> None:
        """Stop at once, in the middle of a fit too."""
        with self._lock:
            for channel in list(self._jobs):
                self._drop(channel)
            self._is_closed = True
            self._wake()
        self._thread.join()

    def __enter__(self) -> "Engine":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _drop(self, channel: str) -> None:
        if job := self._jobs.pop(channel, None):
            job.is_dropped = True

    def _wake(self) -> None:
        if not self._is_awake:
            self._is_awake = True
            self._alarm_button.send_bytes(b"")

    def _dispatch(self) -> None:
        while not self._is_closed:
            connections = {worker.connection: worker for worker in self._running}
            ready = wait([self._alarm, *connections], _POLL_SECONDS if connections else None)
            finished = [(w, w.receive()) for each, w in connections.items() if each in ready]
            with self._lock:
                while self._alarm.poll():
                    self._alarm.recv_bytes()
                self._is_awake = False
                for worker, outcome in finished:
                    self._finish(worker, outcome)
                self._stop_unwanted()
                starting = self._assign()
                updates = self._updates()
            for worker, task in starting:
                worker.start(*task)
            for update in updates:
                self._tell(update)
            if len(self._workers) < self._wanted_workers:
                self._workers.append(Worker())
                self._workers[-1].launch()
        for worker in self._workers:
            worker.kill()

    def _finish(self, worker: Worker, outcome: Any) -> None:
        function, item = task = self._running.pop(worker)
        for job in self._jobs_wanting(task):
            if outcome is Worker.STOPPED:
                job.waiting.appendleft(item)
            elif job.is_cached or item not in job.waiting:
                job.unfinished.remove(item)
                job.fresh[item] = outcome
                if job.is_cached and not isinstance(outcome, Failure):
                    self._cache[function, item] = outcome
        while len(self._cache) > _CACHED_RESULTS:
            self._cache.popitem(last=False)

    def _jobs_wanting(self, task: Task) -> list[Job]:
        function, item = task
        return [j for j in self._jobs.values() if j.function is function and item in j.unfinished]

    def _stop_unwanted(self) -> None:
        for worker, task in self._running.items():
            if not self._jobs_wanting(task):
                worker.stop()

    def _assign(self) -> list[tuple[Worker, Task]]:
        starting = []
        for job in sorted(self._jobs.values(), key=lambda job: -job.priority):
            while job.waiting:
                item = job.waiting[0]
                task = (job.function, item)
                is_running = job.is_cached and task in self._running.values()
                if item in job.unfinished and job.is_cached and task in self._cache:
                    self._cache.move_to_end(task)
                    job.unfinished.remove(item)
                    job.fresh[item] = self._cache[task]
                elif item in job.unfinished and not is_running:
                    if (worker := self._free_worker(job.priority)) is None:
                        break
                    self._running[worker] = task
                    starting.append((worker, task))
                job.waiting.popleft()
        return starting

    def _free_worker(self, priority: int) -> Worker | None:
        """An idle worker if there is one; else ask one with less urgent work to stop."""
        if idle := [worker for worker in self._workers if worker not in self._running]:
            return idle[0]
        if len(self._workers) < self._most_workers:
            self._workers.append(Worker())
            return self._workers[-1]
        for worker, task in self._running.items():
            if all(job.priority < priority for job in self._jobs_wanting(task)):
                worker.stop()
                break
        return None

    def _updates(self) -> list[Update]:
        updates = []
        for job in list(self._jobs.values()):
            busy = [w for w, task in self._running.items() if job in self._jobs_wanting(task)]
            if job.fresh or busy or not (job.unfinished or job.is_over):
                job.is_over = not job.unfinished
                done = job.size - len(job.unfinished) + sum(worker.fraction for worker in busy)
                updates.append(Update(job, job.fresh, done / max(job.size, 1), job.is_over))
                job.fresh = {}
        return updates

    def _tell(self, update: Update) -> None:
        try:
            if not update.job.is_dropped:
                update.job.listener(update)
        except Exception:
            _log.exception("A listener of the engine failed")


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)
