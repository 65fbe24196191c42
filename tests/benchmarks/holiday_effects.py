"""What dividing out the calendar's effects does for quick models, on years before the pandemic."""

import time
from collections import Counter

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from tests.benchmarks.peers import print_table
from tests.samples import history_of, shared_file
from tourcast.core.periods import MONTHLY
from tourcast.forecasting.preparing.holiday_effects import calendar_effects
from tourcast.models.naive import SeasonalNaive
from tourcast.models.theta import Theta

ORIGINS = range(2014, 2019)  # the last years seen
ISO_CODES = {"EL": "GR", "UK": "GB"}


def cases():
    table = pd.read_csv(shared_file("corpus/monthly.csv"), index_col=0)
    for name in table:
        for year in ORIGINS:
            column = table[name].loc[table[name].first_valid_index() : f"{year + 1}-12"]
            if len(column) >= 48 and (column.iloc[-48:] > 0).all():
                ticks = MONTHLY.span(column.index[0])[0] + np.arange(len(column))
                yield ISO_CODES.get(name[:2], name[:2]), column.to_numpy(), ticks


def error(model, values, factors):
    point = model.fit(history_of((values / factors)[:-12])).forecast(12).point * factors[-12:]
    return 100 * np.abs(point - values[-12:]).sum() / values[-12:].sum()


def row(label, model, every, plain, has_country):
    errors, seconds, found = [], [], Counter()
    for (country, values, ticks), before in zip(every, plain, strict=True):
        began = time.process_time()
        effects = calendar_effects(values[:-12], MONTHLY, ticks, (country,) * has_country)
        seconds.append(time.process_time() - began)
        factors = list(effects.factors.values())
        errors.append(error(model, values, np.prod(factors, axis=0)) if factors else before)
        found.update(effects.factors.keys())
    gains = plain - errors
    counts = f"{(gains > 1).sum()} / {(gains < -1).sum()}"
    common = ", ".join(f"{name} {count}" for name, count in found.most_common(5))
    return [label, f"{np.mean(errors):.2f}", counts, f"{1e3 * np.median(seconds):.1f}", common]


def report(model, every):
    plain = np.array([error(model, values, np.ones(len(values))) for _, values, _ in every])
    rows = [
        ["No effects", f"{plain.mean():.2f}", "", "", ""],
        row("No country", model, every, plain, False),
        row("The publisher's country", model, every, plain, True),
    ]
    print(f"{model.title}: error as a percent of the next year's volume, {len(every)} cases.\n")
    print_table(["", "Error", "A point better / worse", "Median ms", "Found most"], rows)


if __name__ == "__main__":
    with threadpool_limits(1):
        every = list(cases())
        for model in (SeasonalNaive(), Theta()):
            report(model, every)
