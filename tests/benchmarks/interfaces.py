"""Times each feature from Python, the command line and a bundle, on made-up inputs of two sizes.

xvfb-run -a -s "-screen 0 1366x768x24 -noreset" \\
    python -m tests.benchmarks.interfaces [dist/tourcast/tourcast]
"""

import contextlib
import os
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from tests.benchmarks.cases import competition
from tests.benchmarks.peers import print_table
from tests.samples import arrivals, monthly
from tourcast.cli import main
from tourcast.forecasting import FITTING_MODULES
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Request
from tourcast.running.engine import Engine

OTHER_MODELS = (
    "sarima",
    "mlp",
    "nnar",
    "ets",
    "theta",
    "structural",
    "prophet",
    "var",
    "bagged-ets",
)
# feature: (kind of input, arguments)
FEATURES = {
    "Read": ("markets", "read"),
    "`auto`": ("months", "forecast"),
    "`auto`, holidays, event, workbook": (
        "months",
        "forecast --country BR --event 2025-06=9,-3,20 -o out.xlsx",
    ),
    **{f"`{name}`": ("months", f"forecast --model {name}") for name in OTHER_MODELS},
    "Backtest": ("months", "backtest"),
    "Markets to a workbook": ("markets", "forecast -o out.xlsx"),
    "Daily `auto`, holidays": ("days", "forecast --country US"),
    "Hourly `auto`": ("hours", "forecast"),
}


def write_inputs(folder, times):
    """10 years of months, 30 such markets, 3 years of days, 10 weeks of hours; or `times` that."""
    random = np.random.default_rng(times)

    def write(name, columns, freq):
        table = pd.DataFrame(columns).round()
        table.index = pd.date_range(end="2024-12-01", periods=len(table), freq=freq, name="date")
        table.to_csv(folder / f"{name}{times}.csv")

    def cycle(length, season):
        wave = 1 + 0.4 * np.sin(2 * np.pi * np.arange(length) / season)
        return {"Visitors": 1000 * wave * random.lognormal(0, 0.05, length)}

    write("months", {"Arrivals": arrivals(120 * times, seed=77)}, "MS")
    write("markets", {f"Market {n}": arrivals(120, seed=n) for n in range(30 * times)}, "MS")
    write("days", cycle(1096 * times, 7), "D")
    write("hours", cycle(1680 * times, 24), "h")


def seconds(action, *arguments):
    began = time.perf_counter()
    action(*arguments)
    return time.perf_counter() - began


def in_this_process(arguments):
    with (
        Path(os.devnull).open("w") as sink,
        contextlib.redirect_stdout(sink),
        contextlib.redirect_stderr(sink),
    ):
        assert not main(arguments)


def time_features(bundle):
    def program(*command):
        return lambda rest: subprocess.run([*command, *rest], capture_output=True, check=True)

    interfaces = {
        "Python, warm": in_this_process,
        "Command line": program(sys.executable, "-m", "tourcast"),
    }
    interfaces |= {"Bundle": program(bundle)} if bundle else {}
    rows = []
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for times in (1, 10):
            write_inputs(Path(folder), times)
        for feature, (kind, text) in FEATURES.items():
            command, *options = text.split()
            calls = [[command, f"{kind}{times}.csv", *options] for times in (1, 10)]
            in_this_process(calls[0])
            timings = ([seconds(run, call) for call in calls] for run in interfaces.values())
            rows.append([feature, *(f"{usual:.2f} / {large:.2f}" for usual, large in timings)])
    print_table(["Seconds, usual / ten times the size", *interfaces], rows)


def time_cores():
    pasts = [case.past.values for case in competition("monthly")]
    requests = [
        Request(series=monthly(pasts[n % len(pasts)], str(n)), horizon=24) for n in range(1000)
    ]

    def run(workers):
        with Engine(workers, preload=FITTING_MODULES) as engine:
            return list(engine.run(compute_baseline, requests))

    one, two = seconds(run, 1), seconds(run, 2)
    own, worker = (
        resource.getrusage(who).ru_maxrss / 1e3
        for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN)
    )
    row = [
        "1,000 monthly series, `auto`",
        f"{one:.1f}",
        f"{two:.1f}",
        f"{one / two:.2f}x",
        f"{own + 2 * worker:.0f}",
    ]
    print_table(
        ["Job", "One core, s", "Two cores, s", "Faster by", "Peak MB, all processes"], [row]
    )


def time_launch(bundle):
    """From starting a program until xdotool sees its window."""
    bare = (
        "import pyqtgraph as g; g.mkQApp(); w = g.PlotWidget(); w.setWindowTitle('Tourcast bare')"
    )
    commands = [sys.executable, "-c", f"{bare}; w.show(); g.exec()"], [f"{bundle}-gui"]
    search = ["xdotool", "search", "--onlyvisible", "--name", "Tourcast"]

    def launch(command, settings):
        began = time.perf_counter()
        with subprocess.Popen(command, env=os.environ | {"XDG_CONFIG_HOME": settings}) as program:
            while subprocess.run(search, capture_output=True).returncode:
                assert program.poll() is None, "It ended without a window."
                time.sleep(0.005)
            taken = time.perf_counter() - began
            program.kill()
        time.sleep(1)
        return taken

    with tempfile.TemporaryDirectory() as settings:
        theirs, ours = np.median(
            [[launch(c, settings) for c in commands] for _ in range(7)], axis=0
        )
    row = ["The bundle's launch", f"{ours:.2f}", f"{theirs:.2f}", f"{ours / theirs:.2f}x"]
    print_table(["Job", "Tourcast, s", "A bare window, s", "Ratio"], [row])


if __name__ == "__main__":
    built = Path(sys.argv[1]).absolute() if sys.argv[1:] else None
    time_cores()  # first, because it reads the peak memory of this process and its children
    if built:
        time_launch(built)
    time_features(built)
