"""The background engine: one dispatching thread in front of a pool of worker processes."""

import logging
import math
import multiprocessing
import os
import threading
from collections import OrderedDict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from multiprocessing.connection import wait
from queue import SimpleQueue
from typing import Any, Generic, TypeVar

from tourcast.running.worker import Failure, Worker

# The cache grows with the largest job, so that a project of any size can undo a change of model.
_LEAST_CACHED_BYTES, _CACHED_BYTES_PER_INPUT, _CACHED_BYTES = 10_000_000, 300_000, 200_000_000
_POLL_SECONDS = 0.1
_log = logging.getLogger(__name__)

Input = TypeVar("Input", bound=Hashable)
Output = TypeVar("Output")

# A function, its input, and the one job that may have the result (None: any job).
Task = tuple[Callable[[Any], Any], Hashable, "Job | None"]


@dataclass(frozen=True)
class Update(Generic[Input, Output]):
    """News of a job. `outcomes` maps the inputs just finished to a result or a `Failure`."""

    job: "Job"
    outcomes: dict[Input, Output | Failure]
    fraction: float
    is_last: bool


@dataclass(eq=False)
class Job:
    channel: str
    function: Callable[[Any], Any]
    listener: Callable[[Update[Any, Any]], None]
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

    def task(self, item: Hashable) -> Task:
        return self.function, item, None if self.is_cached else self

    def wants(self, task: Task) -> bool:
        return task[1] in self.unfinished and self.task(task[1]) == task

    def take(self, item: Hashable, outcome: Any) -> None:
        self.unfinished.remove(item)
        self.fresh[item] = outcome


class Engine:
    """Runs `function(input)` for many inputs. Any thread may call any method."""

    def __init__(self, workers: int | None = None, preload: tuple[str, ...] = ()) -> None:
        """Each worker imports the modules in `preload` before it takes a task."""
        self._preload = preload
        self._most_workers = workers or _usable_cores()
        self._lock = threading.Lock()
        self._jobs: dict[str, Job] = {}
        self._cache: OrderedDict[Task, tuple[Any, int]] = OrderedDict()  # result, size
        self._cached_bytes, self._cache_room = 0, _LEAST_CACHED_BYTES
        self._workers: list[Worker] = []
        self._running: dict[Worker, Task] = {}
        self._wants_warm_worker = False
        self._is_closed = False
        self._is_awake = False
        self._alarm, self._alarm_button = multiprocessing.Pipe(duplex=False)
        self._thread = threading.Thread(target=self._dispatch, name="engine", daemon=True)
        self._thread.start()

    def submit(
        self,
        channel: str,
        function: Callable[[Input], Output],
        inputs: Iterable[Input],
        listener: Callable[[Update[Input, Output]], None],
        *,
        priority: int = 0,
        cached: bool = True,
    ) -> Job:
        """Start a job, which supersedes the channel's earlier one.

        `function` must be importable. Inputs run in order, and a job of higher priority takes
        workers from a lower one. `listener` is called on the engine's thread. Pass `cached=False`
        where the input alone does not decide the result, as when it names a file.
        """
        waiting: deque[Hashable] = deque(dict.fromkeys(inputs))
        job = Job(
            channel, function, listener, priority, cached, waiting, set(waiting), len(waiting)
        )
        with self._lock:
            self._drop(channel)
            self._jobs[channel] = job
            self._cache_room = max(self._cache_room, job.size * _CACHED_BYTES_PER_INPUT)
            self._wake()
        return job

    def cancel(self, channel: str | None = None) -> None:
        """Drop one channel's job, or every job."""
        with self._lock:
            for name in [channel] if channel else list(self._jobs):
                self._drop(name)
            self._wake()

    def run(
        self, function: Callable[[Input], Output], inputs: Iterable[Input]
    ) -> Iterator[Update[Input, Output]]:
        """A job for a caller that can wait."""
        updates: SimpleQueue[Update[Input, Output]] = SimpleQueue()
        channel = f"run {id(updates)}"
        self.submit(channel, function, inputs, updates.put, cached=False)
        try:
            while True:
                yield (update := updates.get())
                if update.is_last:
                    return
        finally:
            self.cancel(channel)

    def warm_up(self) -> None:
        """Start a worker now, so that it has loaded its libraries before the first job."""
        with self._lock:
            self._wants_warm_worker = True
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
            connections = {worker.connection: worker for worker in self._workers}
            ready = wait([self._alarm, *connections], _POLL_SECONDS if self._running else None)
            news = [(w, *w.receive()) for each, w in connections.items() if each in ready]
            with self._lock:
                while self._alarm.poll():
                    self._alarm.recv_bytes()
                self._is_awake = False
                for worker, outcome, size in news:
                    self._finish(worker, outcome, size)
                starting, unserved = self._assign()
                self._make_room(unserved)
                updates = self._updates()
            for worker, (function, item, _) in starting:
                worker.start(function, item)
            for update in updates:
                self._tell(update)
            self._hire(len(unserved))
        for worker in self._workers:
            worker.close()

    def _finish(self, worker: Worker, outcome: Any, size: int) -> None:
        if worker.has_ended:
            self._workers.remove(worker)
            worker.close()
        if (task := self._running.pop(worker, None)) is None:
            return
        for job in self._jobs_wanting(task):
            if outcome is Worker.STOPPED:
                job.waiting.appendleft(task[1])
            else:
                job.take(task[1], outcome)
        if task[2] is None and outcome is not Worker.STOPPED and not isinstance(outcome, Failure):
            self._cache[task] = outcome, size
            self._cached_bytes += size
            while self._cached_bytes > min(self._cache_room, _CACHED_BYTES):
                self._cached_bytes -= self._cache.popitem(last=False)[1][1]

    def _jobs_wanting(self, task: Task) -> list[Job]:
        return [job for job in self._jobs.values() if job.wants(task)]

    def _assign(self) -> tuple[list[tuple[Worker, Task]], list[int]]:
        """The tasks to start, and the priorities of the first that must wait, highest first."""
        idle = [each for each in self._workers if each.is_ready and each not in self._running]
        starting: list[tuple[Worker, Task]] = []
        unserved: list[int] = []
        for job in sorted(self._jobs.values(), key=lambda job: -job.priority):
            while job.waiting:
                task = job.task(item := job.waiting[0])
                if item in job.unfinished and task in self._cache:
                    self._cache.move_to_end(task)
                    job.take(item, self._cache[task][0])
                elif item in job.unfinished and task not in self._running.values():
                    if not idle:
                        unserved += [job.priority] * min(len(job.waiting), self._most_workers)
                        break
                    self._running[idle[0]] = task
                    starting.append((idle.pop(0), task))
                job.waiting.popleft()
        return starting, unserved

    def _make_room(self, unserved: list[int]) -> None:
        """Stop the tasks that nobody wants, and those that hold up more urgent ones."""
        urgency = {
            worker: max((job.priority for job in self._jobs_wanting(task)), default=-math.inf)
            for worker, task in self._running.items()
        }
        priorities = iter(unserved)
        for worker in sorted(urgency, key=urgency.__getitem__):
            if urgency[worker] < next(priorities, -math.inf) or urgency[worker] == -math.inf:
                worker.stop()

    def _hire(self, unserved: int) -> None:
        """A new worker takes a second or two to load, so no task is bound to it until it has."""
        loading = sum(not worker.is_ready for worker in self._workers)
        wanted = max(unserved - loading, self._wants_warm_worker and not self._workers)
        self._wants_warm_worker &= not (self._workers or wanted)
        for _ in range(min(wanted, self._most_workers - len(self._workers))):
            self._workers.append(Worker(self._preload))

    def _updates(self) -> list[Update[Any, Any]]:
        updates = []
        for job in self._jobs.values():
            busy = [worker for worker, task in self._running.items() if job.wants(task)]
            if job.fresh or busy or not (job.unfinished or job.is_over):
                job.is_over = not job.unfinished
                done = job.size - len(job.unfinished) + sum(worker.fraction for worker in busy)
                updates.append(Update(job, job.fresh, done / max(job.size, 1), job.is_over))
                job.fresh = {}
        return updates

    def _tell(self, update: Update[Any, Any]) -> None:
        try:
            if not update.job.is_dropped:
                update.job.listener(update)
        except Exception:
            _log.exception("A listener of the engine failed")


def _usable_cores() -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, 8)
