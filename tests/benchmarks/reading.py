"""Times reading: `python -m tests.benchmarks.reading`. Add `--cpu` on a busy machine."""

import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
import pandas as pd

from tests.reading.support import read_paths
from tests.samples import SHARED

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


def write_long_table(path, rows, word):
    months = pd.period_range("2000-01", periods=250, freq="M").astype(str)
    markets = [f"{word} {number}" for number in range(rows // len(months))]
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
            path, runs = Path(folder, "long.csv"), []
            # New names for each run, so that no cache of words is warm.
            for word in ("Market", "Region", "Hotel"):
                write_long_table(path, rows, word)
                runs.append([seconds(read, path) for read in (read_paths, read_and_pivot)])
            ours, theirs = np.min(runs, axis=0)
            figures = f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.2f}"
            print(f"| {rows:,} | {figures} | {peak_megabytes(path):.0f} |")
    print("\n| File of a statistics office | Series | Reading (s) |\n|---|---:|---:|")
    for path in sorted((SHARED / "agency").glob("*")):
        if path.suffix != ".json":
            taken = seconds(read_paths, path)
            print(f"| {path.name} | {len(read_paths(path).series):,} | {taken:.2f} |")


if __name__ == "__main__":
    main()
