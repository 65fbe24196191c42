"""Scores `auto` on the tourism competition and on the years after the pandemic.

python -m tests.benchmarks.accuracy [--peers] [--only competition|national]
"""

import argparse
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from tests.benchmarks import fair
from tests.benchmarks.cases import CALENDARS, after_the_pandemic, competition
from tests.benchmarks.peers import ask_peer, print_table
from tests.samples import SHARED
from tourcast.forecasting import FITTING_MODULES
from tourcast.forecasting.baseline import interval
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.running.engine import Engine

PEERS = ("SeasonalNaive", "AutoETS", "AutoTheta", "AutoARIMA")
ORIGINS = ("2023-12", "2024-06", "2024-12")


def baselines(engine, cases):
    requests = [case.request for case in cases]
    done = {}
    for update in engine.run(compute_baseline, requests):
        done |= update.outcomes
    return [done[request].forecast for request in requests]


def lines(forecasts):
    """(cases, 5, horizon): the point, then the 80% and the 95% bounds."""
    return np.array([[f.point, *interval(f.paths, 80), *interval(f.paths, 95)] for f in forecasts])


def peer_lines(tool, cases):
    jobs = [{"tool": tool, "cases": [c.for_peers() for c in cases[half::2]]} for half in (0, 1)]
    with ThreadPoolExecutor() as pool:
        answers = list(pool.map(lambda job: ask_peer("peer_forecasts.py", job), jobs))
    found = np.empty((len(cases), 5, len(cases[0].future)))
    found[::2], found[1::2] = (answer["forecasts"] for answer in answers)
    return found


def scores(cases, found):
    actual = np.array([case.future for case in cases])
    naive = [c.past.values[c.season :] - c.past.values[: -c.season] for c in cases]
    scale = np.array([np.abs(errors).mean() for errors in naive])[:, None]
    point, lo80, hi80, lo95, hi95 = found.swapaxes(0, 1)
    outside = np.maximum(lo95 - actual, 0) + np.maximum(actual - hi95, 0)
    return {
        "mase": np.mean(np.abs(actual - point) / scale),
        "ape": 100 * np.abs(1 - point[actual != 0] / actual[actual != 0]),
        "80": 100 * np.mean((lo80 <= actual) & (actual <= hi80)),
        "95": 100 * np.mean((lo95 <= actual) & (actual <= hi95)),
        "score": np.mean((hi95 - lo95 + 40 * outside) / scale),
    }


def yearly_coverage(cases, forecasts):
    totals = np.array(
        [f.paths[:, : c.season].sum(axis=1) for c, f in zip(cases, forecasts, strict=True)]
    )
    actual = np.array([case.future[: case.season].sum() for case in cases])
    bounds = [interval(totals.T, level) for level in (80, 95)]
    return " / ".join(f"{100 * np.mean((lo <= actual) & (actual <= hi)):.1f}" for lo, hi in bounds)


def score_competition(engine, peers):
    sets = [competition(frequency) for frequency in CALENDARS]
    ours = [baselines(engine, cases) for cases in sets]
    found = {
        "Tourcast": list(map(lines, ours)),
        **{peer: [peer_lines(peer, cases) for cases in sets] for peer in peers},
    }
    points, intervals = [], []
    for tool, by_set in found.items():
        each = list(map(scores, sets, by_set))
        mape = np.concatenate([score["ape"].ravel() for score in each]).mean()
        points.append([tool, *(f"{score['mase']:.3f}" for score in each), f"{mape:.2f}"])
        intervals.append(
            [tool, *(f"{s['80']:.1f} / {s['95']:.1f}; {s['score']:.1f}" for s in each)]
        )
    intervals.append(["Tourcast, the first year's total", *map(yearly_coverage, sets, ours)])
    print_table(["Mean MASE", *map(str.capitalize, CALENDARS), "MAPE, all"], points)
    print_table(
        ["Coverage of 80% / 95%; interval score", *map(str.capitalize, CALENDARS)], intervals
    )


def score_pandemic(engine, peers):
    sets = [after_the_pandemic(origin) for origin in ORIGINS]
    found = {
        "Tourcast": [lines([b.forecast for b in fair.baselines(engine, s)]) for s in sets],
        **{peer: [peer_lines(peer, cases) for cases in sets] for peer in peers},
    }
    rows = []
    for tool, by_set in found.items():
        each = list(map(scores, sets, by_set))
        errors = [score["ape"].mean() for score in each]
        coverage = np.mean([score["80"] for score in each])
        rows.append([tool, *(f"{e:.1f}" for e in (*errors, np.mean(errors))), f"{coverage:.0f}"])
    origins = [f"{origin} ({len(cases)})" for origin, cases in zip(ORIGINS, sets, strict=True)]
    print_table(["MAPE from (series)", *origins, "Mean", "Coverage of 80%"], rows)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peers", action="store_true", help="run the peers too")
    parser.add_argument("--only", choices=("competition", "national"))
    arguments = parser.parse_args()
    with Engine(preload=FITTING_MODULES) as engine:
        if arguments.only != "national":
            score_competition(engine, PEERS * arguments.peers)
        if SHARED.exists() and arguments.only != "competition":
            score_pandemic(engine, (*PEERS, "Prophet") * arguments.peers)
