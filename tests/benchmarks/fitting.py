"""Times the main models beside R and statsforecast, on every 15th monthly competition series.

python -m tests.benchmarks.fitting
"""

import time

import numpy as np
from threadpoolctl import threadpool_limits

from tests.benchmarks.cases import competition
from tests.benchmarks.peers import ask_peer, print_table
from tourcast.forecasting.baseline import interval
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Method, Request, Training
from tourcast.models.fitting.registry import spec_from


def our_seconds(model, allseries, training=Training()):  # noqa: B008
    """The whole pipeline, from the series to its intervals."""

    def run(series):
        request = Request(series=series, horizon=24, method=Method(model=model), training=training)
        paths = compute_baseline(request).forecast.paths
        return interval(paths, 80), interval(paths, 95)

    run(allseries[0])
    began = time.perf_counter()
    for series in allseries:
        run(series)
    return (time.perf_counter() - began) / len(allseries)


def with_gap(series):
    values = series.values.copy()
    values[len(values) // 2 :][:30] = np.nan
    return series.replace(values=values)


def main():
    cases = competition("monthly")[::15]
    allseries, job = [case.past for case in cases], [case.for_peers() for case in cases]

    def peer_seconds(script, tool):
        return ask_peer(script, {"tool": tool, "cases": job})["seconds"] / len(job)

    arima, nnetar = (peer_seconds("peer_times.R", tool) for tool in ("auto.arima", "nnetar"))
    ets = peer_seconds("peer_forecasts.py", "AutoETS")
    rows = []
    for model, peer, theirs in (
        ("sarima", "R `auto.arima`", arima),
        ("nnar", "R `nnetar`, no intervals", nnetar),
        ("ets", "statsforecast `AutoETS`", ets),
        ("sarima+mlp", "R `auto.arima` + `nnetar`", arima + nnetar),
        ("auto", "R `auto.arima` + `nnetar`", arima + nnetar),
    ):
        ours = our_seconds(spec_from(model), allseries)
        rows.append(
            [
                f"`{model}`",
                f"{1e3 * ours:.0f}",
                peer,
                f"{1e3 * theirs:.0f}",
                f"{theirs / ours:.1f}x",
            ]
        )
    print_table(["Model", "ms a series", "Peer", "Peer's ms", "Faster by"], rows)

    whole, gappy = (
        our_seconds("sarima", each, Training(exclusions=()))
        for each in (allseries, list(map(with_gap, allseries)))
    )
    row = ["`sarima`", f"{1e3 * whole:.0f}", f"{1e3 * gappy:.0f}", f"{gappy / whole:.2f}x"]
    print_table(["Model", "ms with no gap", "ms with a 30-month gap", "Slower by"], [row])


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
