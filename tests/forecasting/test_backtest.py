import numpy as np
import pytest
from pytest import approx

from tests.samples import arrivals, monthly
from tourcast.core.errors import TourcastError
from tourcast.forecasting.backtest import FORECAST, YARDSTICK, run_backtest
from tourcast.forecasting.request import Method, Request


def test_nothing_after_an_origin_is_used():
    values, driver = arrivals(120), arrivals(132, seed=1, noise=0.2)

    def run(values, driver):
        drivers = (monthly(driver, "Driver"),)
        return run_backtest(Request(series=monthly(values), horizon=12, drivers=drivers))

    plain = run(values, driver)
    cut = plain.origins[2] - monthly(values).start + 1
    wobble = np.r_[np.ones(cut), np.random.default_rng(0).uniform(0.97, 1.1, 132 - cut)]
    changed = run(values * wobble[:120], driver * wobble)
    for name, lines in plain.forecasts.items():
        np.testing.assert_array_equal(changed.forecasts[name][:3], lines[:3])
    assert not np.array_equal(changed.forecasts[FORECAST][3], plain.forecasts[FORECAST][3])
    assert "real future values were not used" in plain.notes[-1]


def test_errors_have_a_closed_form_under_steady_growth():
    values = arrivals(12, noise=0)[np.arange(120) % 12] * 1.25 ** (np.arange(120) // 12)
    backtest = run_backtest(
        Request(series=monthly(values), horizon=24, method=Method(model="snaive"))
    )
    assert backtest.error_by_horizon(YARDSTICK) == approx([20] * 12 + [36] * 12)
    assert backtest.sentence == "12 months ahead, this has typically been off by 20%."


def test_every_member_has_its_own_row():
    backtest = run_backtest(Request(series=monthly(arrivals()), horizon=6))
    assert len(backtest.forecasts) == len(backtest.baseline.summary.members) + 2
    assert backtest.typical_error() < backtest.typical_error(YARDSTICK)


def test_too_short_a_series_is_refused():
    with pytest.raises(TourcastError, match="too short"):
        run_backtest(Request(series=monthly([5, 6]), horizon=6))
