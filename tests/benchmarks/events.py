"""Each library event predicted from the others, and the cost of adjusting a large project."""

import tempfile
import time
from pathlib import Path

import numpy as np

from tests.adjusting.made_up import World, baseline, override
from tests.samples import arrivals, monthly
from tourcast.adjusting.effect import effect_of
from tourcast.adjusting.event import Event
from tourcast.adjusting.library import WORLD_CUP, hosts_of, library
from tourcast.core.periods import MONTHLY
from tourcast.project.file import load_project, save_project

RULES = {"Default (shrunk median)": "median", "Plain mean": "mean", "No adjustment": None}


def predicted(host, rule):
    """The forecast and its 80% range, from the other events of the same kind.

    The baseline's own error is taken as normal, with the host's usual error as its mean size.
    """
    others = tuple(each for each in library() if each is not host)
    hosts = tuple(each for each in others if each.kind == host.kind and rule)
    event = Event(
        first=host.period, last=host.period, kind=host.kind, hosts=hosts, rule=rule or "mean"
    )
    effect = effect_of(event, MONTHLY, others)
    outcomes = np.tile(effect.outcomes, 50)
    noise = np.random.default_rng(0).normal(0, host.usual_error * (np.pi / 2) ** 0.5, len(outcomes))
    paths = (1 + effect.during / 100) * (100 + noise) + outcomes - effect.during
    return host.forecast * np.r_[100 + effect.during, np.percentile(paths, [10, 90])] / 100


def scores(rule):
    hosts = library()
    point, low, high = np.array([predicted(host, rule) for host in hosts]).T
    observed, forecast = np.array([(host.observed, host.forecast) for host in hosts]).T
    errors = 100 * np.abs(observed - point) / observed
    inside = int(((low <= observed) & (observed <= high)).sum())
    return errors.mean(), np.median(errors), inside, np.median(100 * (high - low) / forecast)


def accuracy():
    count = len(library())
    print("| Rule | Mean error | Median error | Inside the 80% range | Median width of the range |")
    print("|---|--:|--:|--:|--:|")
    for name, rule in RULES.items():
        mean, median, inside, width = scores(rule)
        print(f"| {name} | {mean:.1f}% | {median:.1f}% | {inside} of {count} | {width:.0f}% |")
    brazil = next(host for host in library() if host.name == "Brazil 2014")
    print(
        "\n| Brazil, June 2014 | Forecast | 80% range | Short of what came by |\n|---|--:|--:|--:|"
    )
    for name, rule in RULES.items():
        point, low, high = predicted(brazil, rule)
        miss = 100 * (1 - point / brazil.observed)
        print(f"| {name} | {point:,.0f} | {low:,.0f} to {high:,.0f} | {miss:.0f}% |")


def milliseconds(work, repeats=5):
    times = []
    for turn in range(repeats):
        began = time.process_time()
        work(turn)
        times.append(1000 * (time.process_time() - began))
    return np.median(times)


def speed(count=1000):
    parts = [monthly(arrivals(240, seed), f"Market {seed}", "1994-01") for seed in range(count)]
    total = monthly(1.1 * sum(part.values for part in parts), "Total", "1994-01")
    baselines = (baseline(each, np.tile(each.values[-12:], 2)) for each in (total, *parts))
    world = World(*baselines, Total=[part.name for part in parts])

    def event(turn):
        month = f"2014-0{turn + 1}"
        cup = Event(first=month, last=month, kind=WORLD_CUP, hosts=hosts_of(WORLD_CUP))
        world.plan("Total", events=(cup,))["Total"].interval(80)

    def typed(turn):
        world.plan("Market 5", overrides=(override("value", turn),))["Market 5"].interval(80)

    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "markets.tourcast"
        print(f"\n| A total of {count:,} monthly series | CPU time, ms |\n|---|--:|")
        print(f"| Reconciling, once | {milliseconds(lambda _: world['Total'], 1):.0f} |")
        for name, work in {
            "An event on the total": event,
            "An override on a part": typed,
            "Saving": lambda _: save_project(world.project, path),
            "Opening": lambda _: load_project(path),
        }.items():
            print(f"| {name} | {milliseconds(work):.0f} |")


if __name__ == "__main__":
    accuracy()
    speed()
