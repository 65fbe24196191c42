"""Publishing a forecast, and later holding it against what happened."""

import datetime
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from tourcast.adjusting.result import Result
from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array, Ticks
from tourcast.core.robust import mean_of_known
from tourcast.forecasting.accuracy import percent_errors
from tourcast.forecasting.pipeline import training_series
from tourcast.forecasting.request import Training
from tourcast.project.model import Entry
from tourcast.project.published import FIGURES, Publication, PublishedForecast
from tourcast.project.results import Results


def frozen_forecasts(results: Results) -> Iterator[PublishedForecast]:
    """Of every series but those that have failed. Refuses at once if any is still to come."""
    names = [name for name in results.project.by_name if not results.has_failed(name)]
    if waiting := [name for name in names if not results.is_settled(name)]:
        raise TourcastError(f"{waiting[0]} has no final forecast yet: publish once it has.")
    if not names:
        raise TourcastError("There is no forecast to publish.")
    return (_frozen(name, result) for name in names if (result := results.get(name)))


def publication(name: str, scenario: str, forecasts: Iterable[PublishedForecast]) -> Publication:
    today = datetime.date.today()
    return Publication(name=name, date=today, scenario=scenario, forecasts=tuple(forecasts))


def _frozen(name: str, result: Result) -> PublishedForecast:
    bridge = (result.base, result.events, result.overrides, result.allocated, result.final)
    figures = zip(FIGURES, (*bridge, *result.interval(80)), strict=True)
    history = result.baseline.history
    return PublishedForecast.checked(
        series=name,
        calendar=history.calendar,
        start=history.last + 1,
        **{field: values.tolist() for field, values in figures},
    )


@dataclass(frozen=True)
class Verdict:
    """The average miss without and with one kind of adjustment, where it changed the forecast."""

    adjustment: str
    periods: int
    miss_without: float
    miss_with: float

    @property
    def has_helped(self) -> bool:
        return self.miss_with < self.miss_without


@dataclass(frozen=True, eq=False)
class Record:
    published: PublishedForecast
    ticks: Ticks
    actual: Array  # NaN where it has not happened yet
    errors: Array  # percent of the actual value
    typical_error: float  # MAPE
    inside: int  # actual values within the 80% range
    verdicts: tuple[Verdict, ...]

    @property
    def known(self) -> int:
        return int(np.isfinite(self.actual).sum())


def track_record(published: PublishedForecast, entry: Entry) -> Record:
    ticks = published.start + np.arange(len(published.final))
    series = training_series(entry.series, Training(corrections=entry.plan.training.corrections))
    is_comparable = series.calendar == published.calendar
    actual = series.at(ticks) if is_comparable else np.full(len(ticks), np.nan)
    base, events, overrides, allocated, final, low, high = (
        np.array(getattr(published, field)) for field in FIGURES
    )
    verdicts, without = [], base
    for name, step in (
        ("Events", events),
        ("Overrides", overrides),
        ("Adjustments to its total or its parts", allocated),
    ):
        judged = (step != 0) & np.isfinite(actual)
        if judged.any():
            misses = (np.abs(actual - each)[judged].mean() for each in (without, without + step))
            verdicts.append(Verdict(name, int(judged.sum()), *map(float, misses)))
        without = without + step
    errors = percent_errors(actual, final)
    return Record(
        published,
        ticks,
        actual,
        errors,
        mean_of_known(np.abs(errors)),
        int(((low <= actual) & (actual <= high)).sum()),
        tuple(verdicts),
    )
