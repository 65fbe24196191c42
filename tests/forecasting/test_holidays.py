"""Moving holidays in made-up series, whose true effects are known."""

import numpy as np
import pytest
from pytest import approx

from tests.samples import arrivals, monthly
from tourcast.core.errors import TourcastError
from tourcast.core.periods import DAILY, MONTHLY
from tourcast.core.series import Series
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Method, Request


def forecast(series, horizon=12, method=None):
    series = series if isinstance(series, Series) else monthly(series)
    return compute_baseline(Request(series=series, horizon=horizon, method=method or Method()))


def test_easter_moves_between_march_and_april():
    from dateutil.easter import easter

    values = arrivals(16 * 12, noise=0.02)
    for year in range(2009, 2025):
        for day in np.datetime64(easter(year)) + np.arange(-5, 5):
            values[int(MONTHLY.ticks(day)) - MONTHLY.span("2009")[0]] *= 1.03
    past = monthly(values[:-12], first="2009")
    plain, told = (forecast(past, method=Method(country=code)) for code in (None, "DE"))
    misses = [np.abs(each.forecast.point / values[-12:] - 1)[2:4].max() for each in (plain, told)]
    assert misses[1] < 0.06 < 0.1 < misses[0]
    assert "(DE) +" in told.notes[0]


def test_holidays_that_do_not_help_change_nothing():
    told = forecast(arrivals(144), method=Method(country="Brazil", origins=("CN", "SA")))
    np.testing.assert_array_equal(told.forecast.point, forecast(arrivals(144)).forecast.point)
    with pytest.raises(TourcastError, match="Atlantis"):
        forecast(arrivals(), method=Method(country="Atlantis"))


def test_a_holiday_just_past_the_horizon_is_felt():
    ticks = np.arange(DAILY.span("2019")[0], DAILY.span("2024-12")[0])
    is_eve = np.isin(DAILY.starts(ticks), [np.datetime64(f"{y}-12-24") for y in range(2019, 2024)])
    values = np.random.default_rng(0).normal(1000, 10, len(ticks)) * (1 + is_eve / 2)
    series = Series(name="", calendar=DAILY, start=int(ticks[0]), values=values)
    short, long = (forecast(series, days, Method(country="US")).forecast.point for days in (24, 40))
    assert short == approx(long[:24], rel=1e-3)
