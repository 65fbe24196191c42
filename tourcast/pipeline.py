"""From a request to a baseline: the one path that the window, the command line and scripts take."""

from dataclasses import replace

import numpy as np

from tourcast.baseline import Baseline
from tourcast.errors import TourcastError
from tourcast.holidays_calendar import holiday_regressors
from tourcast.models.base import History
from tourcast.plan import Request, Training
from tourcast.series import Series


def training_series(series: Series, training: Training) -> Series:
    """The series with the planner's corrections, cut to the training range."""
    calendar = series.calendar
    values = series.values.copy()
    for correction in training.corrections:
        place = calendar.span(correction.period)[0] - series.start
        if 0 <= place < len(values):
            values[place] = np.nan if correction.value is None else correction.value
    first = max(calendar.span(training.first)[0], series.start) if training.first else series.start
    last = min(calendar.span(training.last)[1], series.last) if training.last else series.last
    corrected = series.replace(values=values)
    if first > last or np.isnan(corrected.at(np.arange(first, last + 1))).all():
        raise TourcastError(
            f"The training range holds no values: {series.name} runs from "
            f"{calendar.display_span(series.start, series.last)}."
        )
    return corrected.between(first, last)


def compute_baseline(request: Request) -> Baseline:
    series = training_series(request.series, request.training)
    ticks = np.arange(series.start, series.last + request.horizon + 1)
    places = tuple(filter(None, (request.method.country, *request.method.origins)))
    history = History(
        series.values,
        series.calendar.seasons,
        series.start,
        regressors=holiday_regressors(series.calendar, ticks, places),
        floor=0,
    )
    fit = request.method.model.fit(history)
    forecast = fit.forecast(request.horizon)
    return Baseline(
        history=series,
        learned=history.values,
        season=history.season,
        summary=fit.summary,
        forecast=replace(forecast, paths=forecast.paths.astype(np.float32)),
        exclusions=request.training.exclusions or (),
        is_recovering=False,
        notes=series.notes + fit.summary.notes,
    )
