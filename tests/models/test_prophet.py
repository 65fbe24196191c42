from dataclasses import replace

import numpy as np
import pytest

from tests.models.short_samples import DAILY, HOURLY, error, noisy, truth
from tests.samples import arrivals, shared_series
from tourcast.core.errors import TourcastError
from tourcast.core.regressor import Regressor
from tourcast.models.fitting.base import History
from tourcast.models.prophet.model import Prophet

TIMES = np.arange(144)
BENT = 1000 + 2.0 * TIMES + 12 * np.maximum(TIMES - 70, 0)


def test_cement_matches_the_package():
    # prophet 1.6 on evenly spaced quarters, whose RMSE is 266.6. The textbook's 248 comes from
    # calendar quarters, on which the package's search stops short of the optimum.
    package = [2191, 2456, 2557, 2534, 2261, 2534, 2638, 2614, 2332, 2613]
    past = History(shared_series("cement", "1988", "2007").values, (4.0,))
    spec = Prophet(seasonality="multiplicative", yearly_order=2)
    np.testing.assert_allclose(spec.fit(past).forecast(10).point, package, rtol=0.003)


def test_finds_a_bend_and_allows_for_more():
    fit = Prophet().fit(noisy(BENT[:120], (), noise=0.01))
    forecast = fit.forecast(24)
    assert error(forecast.point, BENT[120:]) < 0.01
    assert min(abs(place - 70) for place in fit.summary.changepoints) <= 2
    spread = forecast.paths.std(axis=0)
    assert spread[-1] > 1.5 * spread[0]
    np.testing.assert_allclose(fit.forecast(5).paths, forecast.paths[:, :5])


def test_given_changepoints_keep_their_period_wherever_the_data_start():
    past = History(np.where(TIMES < 5, np.nan, BENT)[:120], phase=500)
    fit = Prophet(changepoints=("570", "900")).fit(past)
    assert fit.summary.changepoints == (70,)
    np.testing.assert_allclose(fit.forecast(24).point, BENT[120:], rtol=1e-5)
    assert fit.summary.notes == ("Changepoints outside the training range are not used.",)


@pytest.mark.parametrize("transform", ["none", "sqrt"])
def test_growth_ends_at_the_cap(transform):
    curve = 5000 / (1 + np.exp(-(TIMES - 60) / 15))
    past = noisy(curve[:100], (), noise=0.005)
    point = Prophet(cap=5000, transform=transform).fit(past).forecast(44).point
    assert error(point, curve[100:]) < 0.01
    assert point.max() < 5000
    with pytest.raises(TourcastError, match="below the cap"):
        Prophet(cap=100).fit(past)


def test_multiplicative_seasons_grow_with_the_trend():
    clean = (100 + 10 * TIMES) * (1 + 0.4 * np.sin(TIMES * np.pi / 6))
    past = noisy(clean[:120], (12.0,), noise=0.01)
    added, multiplied = (
        error(Prophet(seasonality=mode).fit(past).forecast(24).point, clean[120:])
        for mode in ("additive", "multiplicative")
    )
    assert multiplied < 0.01 < 0.05 < added


@pytest.mark.parametrize("transform", ["none", "log"])
def test_components_add_up_and_recover_holidays_and_drivers(transform):
    days = np.arange(1000)
    holiday, price = (days % 97 == 50) * 1.0, np.random.default_rng(5).normal(20, 2, 1000)
    clean = 1000 + 100 * np.sin(2 * np.pi * days / 7) - 15 * price
    clean += 150 * np.roll(holiday, -1) - 200 * holiday
    regressors = (Regressor("Price", price), Regressor("Feast", holiday, is_holiday=True))
    past = noisy(clean[:900], DAILY, noise=0.005, regressors=regressors)
    fit = Prophet(transform=transform).fit(past)
    forecast = fit.forecast(100)
    parts = forecast.components
    assert list(parts) == ["Trend", "Yearly season", "Weekly season", "Holidays", "Drivers"]
    np.testing.assert_allclose(sum(parts.values()), np.r_[fit.summary.fitted, forecast.point])
    if transform == "none":
        np.testing.assert_allclose(parts["Holidays"][[921, 922, 923]], [0, 150, -200], atol=6)
        assert fit.summary.coefficients[0].value == pytest.approx(-15, rel=0.02)


def test_claims_only_cycles_that_were_seen_twice():
    past = noisy(truth(HOURLY, 400), HOURLY)

    def seasons(history):
        return list(Prophet().fit(history).forecast(1).components)[1:]

    assert seasons(past) == ["Weekly season", "Daily season"]
    assert seasons(replace(past, values=past.values[:200])) == ["Daily season"]
    assert seasons(History(arrivals(20), (12.0,))) == []
