import subprocess
import sys
import warnings
from dataclasses import replace

import numpy as np
import pytest
from pytest import approx
from sklearn.neural_network import MLPRegressor

from tests.samples import arrivals, history_of, shared_series
from tourcast.core.errors import Cancelled, TourcastError
from tourcast.core.progress import watched_by
from tourcast.core.regressor import Regressor
from tourcast.models.networks.specs import Mlp, Nnar, PeriodicAr
from tourcast.models.networks.training import train

RANDOM = np.random.default_rng(0)
INPUTS = RANDOM.normal(size=(3, 300))
TARGETS = np.sin(INPUTS[:1]) + INPUTS[1] * INPUTS[2] / 2 + RANDOM.normal(0, 0.1, 300)


def trained(hidden, targets=TARGETS, **changes):
    settings = {"activation": "tanh", "decay": 0.5, "starts": 1, "iterations": 400, "seed": 0}
    return train(INPUTS, targets, np.isfinite(targets), hidden=hidden, **settings | changes)(INPUTS)


@pytest.mark.parametrize("outputs", [1, 12])
def test_no_hidden_layer_is_ridge_regression_on_each_outputs_known_cases(outputs):
    random = np.random.default_rng(1)
    targets = random.normal(size=(outputs, 3)) @ INPUTS + TARGETS + 2
    targets[random.random(targets.shape) < 0.3] = np.nan
    design = np.c_[INPUTS.T, np.ones(300)]
    for target, answer in zip(targets, trained((), targets, decay=50), strict=True):
        known = np.isfinite(target)
        squares = design[known].T @ design[known] + np.diag([50, 50, 50, 0])
        weights = np.linalg.solve(squares, design[known].T @ target[known])
        assert answer == approx(design @ weights, abs=0.005)


def plain_network(hidden, activation, decay, iterations):
    settings = {"activation": activation, "alpha": decay, "max_iter": iterations, "random_state": 0}
    network = MLPRegressor(hidden_layer_sizes=hidden, solver="lbfgs", **settings)
    with warnings.catch_warnings(action="ignore"):
        return network.fit(INPUTS.T, TARGETS[0]).predict(INPUTS.T)


@pytest.mark.parametrize(
    ("hidden", "activation"), [((8,), "tanh"), ((8, 3), "logistic"), ((12, 8, 4), "ReLU")]
)
def test_answers_as_scikit_learn_does(hidden, activation):
    theirs = plain_network(hidden, activation.lower(), 0.5, 30)
    assert trained(hidden, activation=activation, iterations=30)[0] == approx(theirs, abs=1e-4)


def test_a_tanh_layer_with_four_times_the_decay_is_a_logistic_one():
    assert trained((1,), decay=4)[0] == approx(plain_network((1,), "logistic", 1, 400), abs=0.01)


def test_the_seed_and_the_starts_decide_the_answer_and_nothing_warns():
    with warnings.catch_warnings(action="error"):
        first, again, reseeded, more = (
            trained((4,), iterations=3, **changes)
            for changes in ({}, {}, {"seed": 1}, {"starts": 2})
        )
    assert np.array_equal(first, again)
    assert not np.allclose(first, reseeded, atol=0.01)
    assert not np.allclose(first, more, atol=0.01)


def test_a_single_network_can_be_cancelled_at_each_iteration():
    calls = []
    with watched_by(calls.append):
        trained((8,), iterations=20)
    assert len(calls) >= 20

    def cancel(_):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        train(
            INPUTS, TARGETS, np.isfinite(TARGETS), **Mlp().design(history_of(arrivals(48))).training
        )


def test_other_models_do_not_load_scikit_learn():
    script = (
        "import sys, numpy as np; from tourcast.models.fitting.base import History;"
        "from tourcast.models.theta import Theta; import tourcast.api, tourcast.cli;"
        "Theta().fit(History(np.arange(30.0))); assert 'sklearn' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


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
