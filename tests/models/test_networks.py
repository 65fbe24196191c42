from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.linear_model import Ridge
from sklearn.neural_network import MLPRegressor

from tests.samples import arrivals, history_of, shared_series
from tourcast.core.errors import TourcastError
from tourcast.core.regressor import Regressor
from tourcast.models.networks.perceptron import train
from tourcast.models.networks.specs import Mlp, Nnar, PeriodicAr

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.normal(size=(3, 300))
TARGETS = np.sin(INPUTS[:1]) + INPUTS[1] * INPUTS[2] / 2 + RANDOM.normal(0, 0.1, 300)


def trained(hidden, activation="tanh"):
    known = np.ones_like(TARGETS, dtype=bool)
    settings = {"decay": 0.5, "starts": 3, "iterations": 400, "seed": 0}
    return train(INPUTS, TARGETS, known, hidden=hidden, activation=activation, **settings)(INPUTS)[
        0
    ]


def test_no_hidden_layer_is_ridge_regression():
    assert trained(()) == approx(Ridge(0.5).fit(INPUTS.T, TARGETS[0]).predict(INPUTS.T), abs=0.005)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize(
    ("hidden", "activation"), [((8,), "tanh"), ((8,), "logistic"), ((12, 8), "ReLU")]
)
def test_learns_what_scikit_learn_learns(hidden, activation):
    network = MLPRegressor(
        hidden_layer_sizes=hidden,
        activation=activation.lower(),
        solver="lbfgs",
        alpha=0.5,
        random_state=0,
    )
    theirs = network.fit(INPUTS.T, TARGETS[0]).predict(INPUTS.T)
    assert np.std(trained(hidden, activation) - theirs) < 0.12 * theirs.std()


def test_sunspots_give_nnar_9_5_and_keep_cycling():
    fit = Nnar(transform="sqrt").fit(history_of(shared_series("sunspots").values, 1))
    assert fit.summary.label == "NNAR(9,5)"
    third_cycle = fit.forecast(33).point[-11:]
    assert third_cycle.max() > 3 * third_cycle.min()


def test_nnar_carries_on_a_cycle_that_it_was_not_told_of():
    wave = 100 + 40 * np.sin(np.arange(230) * 2 * np.pi / 9.3)
    noisy = wave[:200] + np.random.default_rng(0).normal(0, 2, 200)
    assert Nnar().fit(history_of(noisy, 1)).forecast(30).point == approx(wave[200:], abs=8)


def test_periodic_ar_learns_a_rule_for_each_quarter():
    values, shocks = [0.0], np.random.default_rng(0).normal(size=400)
    for time in range(1, 400):
        values.append((2, -1.5, -1, 0)[time % 4] * values[-1] + shocks[time])
    past = history_of(np.cumsum(values) + 5 * np.arange(400), 4)
    linear = {"lags": (1,), "transform": "none"}
    errors = [
        np.nanstd(past.values - spec.fit(past).summary.fitted)
        for spec in (PeriodicAr(**linear), Mlp(layers=(), **linear))
    ]
    assert errors[0] < 0.6 * errors[1]


def test_a_lagged_driver_moves_the_forecast():
    rate = np.random.default_rng(1).normal(size=157)
    values = arrivals(156, noise=0.005) + 800 * rate[:-1]
    past = replace(history_of(values[:144]), regressors=(Regressor("Rate", rate[1:]),))
    spec = Mlp(transform="none", decay=1)
    errors = [
        np.abs(spec.fit(each).forecast(12).point - values[144:]).mean()
        for each in (past, replace(past, regressors=()))
    ]
    assert errors[0] < 0.4 * errors[1]


def test_lags_longer_than_the_data_are_refused():
    with pytest.raises(TourcastError, match="needs at least"):
        Mlp(lags=(1, 60)).fit(history_of(arrivals(48)))
