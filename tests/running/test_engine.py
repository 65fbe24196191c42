import multiprocessing
import time
from queue import SimpleQueue

import pytest

from tests import tasks
from tourcast.running import engine as engine_module
from tourcast.running import worker
from tourcast.running.engine import Engine
from tourcast.running.worker import Failure


@pytest.fixture(scope="module")
def engine():
    with Engine(workers=1) as running:
        yield running


def submit(engine, channel, function, inputs, **options):
    updates = SimpleQueue()
    engine.submit(channel, function, inputs, updates.put, **options)
    return updates


def outcomes(updates):
    found = {}
    while True:
        update = updates.get(timeout=60)
        found |= update.outcomes
        if update.is_last:
            return found


def wait_for(path):
    deadline = time.monotonic() + 60
    while not path.exists():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def hold(engine, folder, channel, value="old", **options):
    (folder / "value").write_text(value)
    updates = submit(engine, channel, tasks.read_once_released, [folder], **options)
    wait_for(folder / f"started {value}")
    return updates


def test_a_bad_input_does_not_stop_the_others(engine):
    found = outcomes(submit(engine, "a", tasks.square, [2, -1, 0, 3]))
    assert list(found) == [2, -1, 0, 3]
    assert (found[2], found[3]) == (4, 9)
    assert (found[-1].message, found[-1].details) == ("No negatives.", "")
    assert "ZeroDivisionError" in found[0].details
    assert "ZeroDivisionError" not in found[0].message


def test_an_empty_job_ends(engine):
    assert [update.is_last for update in engine.run(tasks.square, [])] == [True]


def test_results_are_cached_unless_the_job_says_not(engine):
    first = outcomes(submit(engine, "a", tasks.stamped, [1]))
    assert outcomes(submit(engine, "b", tasks.stamped, [1])) == first
    assert outcomes(submit(engine, "b", tasks.stamped, [1], cached=False)) != first


def test_the_cache_is_bounded_in_bytes(engine, monkeypatch):
    monkeypatch.setattr(engine_module, "_CACHED_BYTES", 15_000)
    old, new = "o" * 10_000, "n" * 10_000
    first = outcomes(submit(engine, "a", tasks.stamped, [old, new]))
    assert outcomes(submit(engine, "a", tasks.stamped, [new]))[new] == first[new]
    assert outcomes(submit(engine, "a", tasks.stamped, [old]))[old] != first[old]


def test_an_uncached_job_never_takes_the_result_of_the_one_it_superseded(engine, tmp_path):
    superseded = hold(engine, tmp_path, "a", cached=False)
    updates = hold(engine, tmp_path, "a", "new", cached=False)
    (tmp_path / "release").touch()
    assert outcomes(updates) == {tmp_path: "new"}
    assert not any(superseded.get().outcomes for _ in range(superseded.qsize()))


def test_urgent_work_interrupts_other_work_which_then_runs_again(engine, tmp_path):
    slow = hold(engine, tmp_path, "slow", priority=-1)
    assert outcomes(submit(engine, "urgent", tasks.square, [12])) == {12: 144}
    (tmp_path / "release").touch()
    assert outcomes(slow) == {tmp_path: "old"}


def test_progress_is_reported_and_cancelling_frees_the_worker(engine, tmp_path):
    updates = hold(engine, tmp_path, "a")
    while updates.get(timeout=60).fraction != 0.5:
        pass
    engine.cancel("a")
    assert outcomes(submit(engine, "b", tasks.square, [13])) == {13: 169}


def test_what_cannot_be_pickled_is_a_failure(engine):
    assert isinstance(outcomes(submit(engine, "a", tasks.unpicklable, [1]))[1], Failure)
    assert isinstance(outcomes(submit(engine, "a", lambda item: item, [1]))[1], Failure)


def test_a_worker_that_dies_or_will_not_listen_is_replaced(engine, tmp_path, monkeypatch):
    assert "stopped by the system" in outcomes(submit(engine, "a", tasks.die, [1]))[1].message
    monkeypatch.setattr(worker, "_PATIENCE_SECONDS", 0.05)
    submit(engine, "a", tasks.deaf, [tmp_path])
    wait_for(tmp_path / "started")
    assert outcomes(submit(engine, "a", tasks.square, [14])) == {14: 196}


def test_closing_in_the_middle_of_a_task_leaves_no_process(tmp_path):
    others = set(multiprocessing.active_children())
    with Engine(workers=1) as engine:
        submit(engine, "a", tasks.deaf, [tmp_path])
        wait_for(tmp_path / "started")
    assert set(multiprocessing.active_children()) <= others
