"""Functions for the engine's workers to run in tests."""

import os
import time
from pathlib import Path

from tourcast.core.errors import TourcastError
from tourcast.core.progress import checkpoint


def square(number):
    if number < 0:
        raise TourcastError("No negatives.")
    return number**2 // number * number


def stamped(item):
    return item, time.monotonic_ns()


def read_once_released(folder):
    """Reads `value` at once, but answers only when `release` exists."""
    value = Path(folder, "value").read_text()
    Path(folder, f"started {value}").touch()
    while not Path(folder, "release").exists():
        checkpoint(0.5)
        time.sleep(0.005)
    return value


def deaf(folder):
    Path(folder, "started").touch()
    time.sleep(600)


def die(_):
    os._exit(1)


def unpicklable(_):
    return lambda: None
