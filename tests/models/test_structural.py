"""The figures from R are those of `StructTS` and its `predict`."""

import numpy as np
import pytest
from pytest import approx
from statsmodels.datasets import nile

from tourcast.core.progress import watched_by
from tourcast.models.fitting.base import History
from tourcast.models.structural import Structural


def simulated():
    random = np.random.default_rng(2)
    slope = random.normal(0, 0.05, 400).cumsum()
    level = (slope + random.normal(0, 0.5, 400)).cumsum()
    season = [3.0, -1.0, 2.0]
    for shock in random.normal(0, 0.3, 397):
        season.append(shock - sum(season[-3:]))
    values = level + season + random.normal(0, 1, 400)
    values[50:58] = np.nan
    return values


def quarterly_fit(values):
    return Structural(transform="none").fit(History(values, (4.0,)))


def deviations(fit):
    return np.array([each.value for each in fit.summary.coefficients])


@pytest.mark.parametrize("unit", [1e-9, 1, 1e9])
def test_the_nile_across_a_gap_matches_r_in_any_unit(unit):
    flow = nile.load().data["volume"].to_numpy(float, copy=True)
    flow[20:40] = np.nan
    fit = Structural(transform="none", slope=False).fit(History(flow * unit))
    assert (deviations(fit) / unit) ** 2 == approx([15540.6, 614.9], rel=0.005)
    forecast = fit.forecast(2)
    assert forecast.point / unit == approx([828.55, 828.55], abs=0.1)
    assert forecast.paths.std(axis=0) / unit == approx([137.68, 139.89], rel=0.02)


def test_recovers_simulated_deviations_and_forecasts_as_r_does():
    fit = quarterly_fit(simulated())
    assert deviations(fit) == approx([1, 0.5, 0.05, 0.3], rel=0.15, abs=0.02)
    forecast = fit.forecast(4)
    assert forecast.point == approx([-93.19, -101.50, -100.21, -102.23], abs=0.4)
    assert forecast.paths.std(axis=0) == approx([1.638, 1.739, 1.874, 1.966], rel=0.06)


def test_an_exact_trend_and_season_are_carried_on():
    values = 100 + 2 * np.arange(48) + np.resize([3.0, -1, 2, -4], 48)
    assert quarterly_fit(values[:40]).forecast(8).paths - values[40:] == approx(0, abs=1e-3)


def test_only_a_season_that_was_never_seen_has_a_wide_range():
    values = simulated()[100:200]
    values[1::4] = np.nan
    spread = quarterly_fit(values).forecast(4).paths.std(axis=0)
    assert 3 * spread[[0, 2, 3]].max() < spread[1] < 10 * np.nanstd(values)


def test_the_search_can_be_cancelled_throughout():
    calls = []
    with watched_by(calls.append):
        quarterly_fit(simulated()[:40])
    assert len(calls) > 20
