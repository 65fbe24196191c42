"""How soon a worker is free again after Cancel: `python -m tests.benchmarks.cancelling`."""

import time

import numpy as np

from tests.benchmarks.peers import print_table
from tests.samples import arrivals, monthly
from tourcast.core.periods import DAILY
from tourcast.forecasting import FITTING_MODULES
from tourcast.forecasting.backtest import run_backtest
from tourcast.forecasting.request import Method, Request
from tourcast.models.fitting.registry import MODELS
from tourcast.running.engine import Engine


def slowest_cancel(engine, request):
    """Over several moments in a backtest, which fits the model nine times."""
    waits = []
    for delay in (0.02, 0.05, 0.1, 0.2, 0.4):
        engine.submit("fit", run_backtest, [request], lambda _: None, cached=False)
        time.sleep(delay)
        began = time.perf_counter()
        engine.cancel()
        list(engine.run(abs, [1]))
        waits.append(time.perf_counter() - began)
    return max(waits)


if __name__ == "__main__":
    days = monthly(np.random.default_rng(0).poisson(900, 3650)).replace(calendar=DAILY)
    rows = []
    with Engine(1, preload=FITTING_MODULES) as engine:
        for case, series in {
            "25 years of months": monthly(arrivals(300)),
            "10 years of days": days,
        }.items():
            requests = {
                name: Request(series=series, horizon=24, method=Method(model=name))
                for name in MODELS
                if name != "combination"
            }
            list(engine.run(run_backtest, [requests["auto"]]))  # loads the libraries
            waits = {name: slowest_cancel(engine, request) for name, request in requests.items()}
            slowest = max(waits, key=waits.get)
            rows.append([case, f"{1e3 * waits[slowest]:.0f}", f"`{slowest}`"])
    print_table(["Cancelling any model", "Longest wait, ms", "Which"], rows)
