"""Times reading: `python -m tests.benchmarks.reading`. Add `--cpu` on a busy machine."""

import sys
import tempfile
import time
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from tests.reading.support import read_paths
from tests.samples import SHARED

CLOCK = time.process_time if "--cpu" in sys.argv else time.perf_counter


def fastest(task, repeats=3):
    seconds = []
    for _ in range(repeats):
        start = CLOCK()
        task()
        seconds.append(CLOCK() - start)
    return min(seconds)


def peak_megabytes(task):
    tracemalloc.start()
    task()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def write_long_table(path, rows):
    months = pd.period_range("2000-01", periods=250, freq="M").astype(str)
    markets = [f"Market {number}" for number in range(rows // len(months))]
    index = pd.MultiIndex.from_product([markets, months], names=["market", "month"])
    arrivals = np.random.default_rng(0).integers(0, 1_000_000, rows)
    pd.Series(arrivals, index, name="arrivals").to_csv(path)


def read_and_pivot(path):
    return pd.read_csv(path).pivot(index="month", columns="market", values="arrivals")


def main():
    print("| Rows of a long CSV | Tourcast (s) | read_csv and pivot (s) | Ratio | Peak (MB) |")
    print("|---:|---:|---:|---:|---:|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (100_000, 1_000_000):
            write_long_table(path := Path(folder, "long.csv"), rows)
            read = partial(read_paths, path)
            ours, theirs = fastest(read), fastest(partial(read_and_pivot, path))
            figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.2f}"
            print(f"| {rows:,} | {figures} | {peak_megabytes(read):.0f} |")
    print("\n| File of a statistics office | Series | Reading (s) |\n|---|---:|---:|")
    for path in sorted((SHARED / "agency").glob("*")):
        if path.suffix != ".json":
            seconds = fastest(partial(read_paths, path), repeats=1)
            print(f"| {path.name} | {len(read_paths(path).series):,} | {seconds:.2f} |")


if __name__ == "__main__":
    main()
