"""Times reading: `python -m tests.benchmarks.reading`. Add `--cpu` on a busy machine."""

import csv
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from tests.reading.support import read_paths
from tests.samples import SHARED

SHAPES = ("months", "days", "quoted", "decimal commas", "two keys")
CLOCK = time.process_time if "--cpu" in sys.argv else time.perf_counter


def seconds(read, path):
    start = CLOCK()
    read(path)
    return CLOCK() - start


def peak_megabytes(path):
    tracemalloc.start()
    read_paths(path)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def write_long_table(path, rows, word, shape):
    """Returns pandas' way to read it."""
    freq, count = ("D", 2500) if shape == "days" else ("M", 250)
    keys = {"port": [f"Port {letter}" for letter in "ABCD"]} if shape == "two keys" else {}
    keys["market"] = [f"{word} {n}" for n in range(rows // count // (4 if keys else 1))]
    periods = pd.period_range("2000-01-01", periods=count, freq=freq).astype(str)
    index = pd.MultiIndex.from_product([*keys.values(), periods], names=[*keys, "period"])
    arrivals = np.random.default_rng(0).integers(0, 1_000_000, rows)
    form = {"sep": ";", "decimal": ","} if shape == "decimal commas" else {}
    table = pd.Series(arrivals / 100 if form else arrivals, index, name="arrivals")
    table.to_csv(path, quoting=csv.QUOTE_ALL if shape == "quoted" else csv.QUOTE_MINIMAL, **form)
    return lambda path: pd.read_csv(path, **form).pivot(
        index="period", columns=list(keys), values="arrivals"
    )


def main():
    print("| Long CSV | Rows | Tourcast (s) | read_csv and pivot (s) | Ratio | Peak (MB) |")
    print("|---|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for shape, rows in [("months", 100_000), *((shape, 1_000_000) for shape in SHAPES)]:
            path, runs = Path(folder, "long.csv"), []
            # New names for each run, so that no cache of words is warm.
            for word in ("Market", "Region", "Hotel"):
                with_pandas = write_long_table(path, rows, f"{word} {shape[:3]}", shape)
                runs.append([seconds(read, path) for read in (read_paths, with_pandas)])
            ours, theirs = np.min(runs, axis=0)
            figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.2f}"
            print(f"| {shape} | {rows:,} | {figures} | {peak_megabytes(path):.0f} |")
    print("\n| File of a statistics office | Series | Reading (s) |\n|---|---:|---:|")
    for path in sorted((SHARED / "agency").glob("*")):
        if path.suffix != ".json":
            taken = seconds(read_paths, path)
            print(f"| {path.name} | {len(read_paths(path).series):,} | {taken:.2f} |")


if __name__ == "__main__":
    main()
