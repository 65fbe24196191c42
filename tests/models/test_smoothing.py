"""ETS, Theta and yearly growth. R's figures are from forecast 8.20."""

import numpy as np
import pytest
from pytest import approx
from statsmodels.tsa.exponential_smoothing.ets import ETSModel

from tests.samples import airline, arrivals, history_of, shared_series
from tourcast.forecasting.accuracy import measure
from tourcast.models.ets.model import Ets
from tourcast.models.growth import Growth
from tourcast.models.theta import Theta


def test_cement_matches_r():
    training = shared_series("cement", "1988", "2007").values
    fit = Ets().fit(history_of(training, 4))
    found = measure(
        shared_series("cement", "2008").values[:10], fit.forecast(10).point, training, 4
    )
    assert fit.summary.label == "ETS(M,N,M)"
    assert len(fit.summary.candidates) == 15
    measures = (found.rmse, found.mae, found.mape, found.mase, found.acf1)
    assert measures == approx((222, 191, 8.85, 1.30, 0.579), rel=0.006)


@pytest.mark.filterwarnings("ignore")
def test_multiplicative_form_matches_statsmodels():
    values = arrivals(120) / 1e4
    spec = Ets(error="multiplicative", trend="additive", season="multiplicative")
    fit = spec.fit(history_of(values))
    theirs = ETSModel(values, "mul", "add", seasonal="mul", seasonal_periods=12).fit(disp=False)
    assert fit.summary.statistics["Log-likelihood"] == approx(theirs.llf, abs=0.1)
    assert fit.forecast(12).point == approx(theirs.forecast(12), rel=0.001)


@pytest.mark.filterwarnings("ignore")
def test_additive_form_matches_statsmodels():
    values = np.log(airline()) * 20
    fit = Ets(error="additive", trend="additive", season="additive").fit(history_of(values))
    theirs = ETSModel(values, "add", "add", seasonal="add", seasonal_periods=12).fit(disp=False)
    assert fit.summary.statistics["Log-likelihood"] == approx(theirs.llf, abs=0.1)
    assert fit.forecast(12).point == approx(theirs.forecast(12), rel=0.001)


def test_theta_matches_r():
    point = Theta().fit(history_of(airline())).forecast(12).point
    assert point[[0, 6, 11]] == approx([440.08, 602.75, 447.64], rel=0.002)


@pytest.mark.parametrize("rate", [-0.1, 0.0, 0.12])
def test_steady_growth_is_trusted_whatever_the_usual(rate):
    values = 100 * np.exp(rate * np.arange(10))
    point = Growth().fit(history_of(values, 1)).forecast(1).point
    assert point[0] / values[-1] == approx(np.exp(rate), abs=0.01)


def test_erratic_growth_gives_way_to_the_usual():
    point = (
        Growth(usual_growth=3).fit(history_of([100, 160, 90, 170, 95, 150], 1)).forecast(2).point
    )
    assert point == approx([150 * 1.03, 150 * 1.06], rel=0.005)


def test_growth_keeps_the_season_from_any_month():
    values = arrivals(113, noise=0)
    assert Growth().fit(history_of(values[:101])).forecast(12).point == approx(
        values[101:], rel=0.01
    )
