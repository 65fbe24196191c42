"""Figures from R 4.2.2 and sandwich 3.0-2 on the example panel, printed by reference.R."""

import pytest
from numpy.testing import assert_allclose

from tests.regression.panels import fit_of, one_model
from tourcast.reading.panels import EXAMPLE
from tourcast.regression.study import Derived

DERIVED = (
    Derived(name="square", operation="square", of="Population"),
    Derived(name="root", operation="root", of="Area, km2"),
    Derived(name="room", operation="ratio", of="root", by="Population"),
    Derived(name="income", operation="ratio", of="GDP, millions", by="Population"),
    Derived(name="wealth", operation="log", of="income"),
)
LINEAR = ("Population", "square", "root", "GDP, millions", "Price level", "Island")
# b, standard error, p, clustered standard error, clustered p
LM = [
    (1.604122513e07, 1.508990408e06, 2.585593060e-22, 5.395060497e06, 7.809314073e-03),
    (8.790418511e-01, 8.760853581e-02, 2.262859261e-20, 2.970698282e-01, 8.059470792e-03),
    (-3.252115319e-08, 2.396645293e-09, 2.086401890e-32, 9.044373389e-09, 1.927063149e-03),
    (-1.292852417e04, 1.461556877e03, 1.159586547e-16, 2.854697772e03, 2.296476878e-04),
    (4.566982516e01, 7.516156637e-01, 1.186203384e-160, 2.635630022e00, 4.243558804e-13),
    (-1.733357641e05, 1.217141958e04, 8.566188185e-35, 3.782369382e04, 2.032572821e-04),
    (3.070460189e06, 4.788337532e05, 6.280606304e-10, 1.769333668e06, 9.886539332e-02),
]


def example(form, factors, **settings):
    return fit_of(EXAMPLE, form, factors, derived=DERIVED, **settings)


def test_least_squares_matches_lm():
    fit = example("linear", LINEAR, clustered=False)
    (stage,) = fit.stages
    assert_allclose(
        list(zip(stage.b, stage.errors, stage.p, strict=True)), [r[:3] for r in LM], 1e-7
    )
    measures = (fit.r2, fit.f, stage.fit_ssr, stage.holdout_ssr)
    assert_allclose(measures, (0.9772933960, 1958.322323, 1.196475113e15, 1.481934591e14), 1e-8)


def test_clustered_errors_match_sandwich():
    (stage,) = example("linear", LINEAR).stages
    assert_allclose(list(zip(stage.errors, stage.p, strict=True)), [r[3:] for r in LM], 1e-7)


def test_a_model_per_inhabitant_has_its_sum_in_the_responses_units():
    fit = example("per-inhabitant", ("room", "income", "Unemployment, %"))
    assert_allclose(
        fit.stages[0].b, (-0.1565998350, 17486.77523, 42.60704536, -0.03357057438), 1e-8
    )
    assert_allclose((fit.r2, fit.stages[0].fit_ssr), (0.7607949958, 4.412863094e15), 1e-8)


def test_both_exponential_stages_match_lm_and_nls():
    first, second = example("exponential", ("wealth", "Island"), clustered=False).stages
    assert_allclose(first.b, (3.8909334576, 1.0467229317, 0.5822465315), 1e-8)
    assert_allclose(second.b, (4.0631038527, 1.1210001813, 0.6478789021), 1e-5)
    assert_allclose(second.errors, (0.10358341192, 0.03279128458, 0.04573409711), 1e-5)
    clustered = example("exponential", ("wealth", "Island")).stages[1]
    assert_allclose(clustered.errors, (0.44950286842, 0.15428814859, 0.09286466552), 1e-5)


def test_both_saturating_stages_match_lm_and_nls():
    fit = example("saturating", ("wealth", "Island"), ceiling=3, clustered=False)
    assert_allclose(fit.stages[0].b, (6.431212009, 1.884719277, 2.353957361), 1e-8)
    assert_allclose(fit.stages[1].b, (7.147314590, 2.159597048, 1.616133645), 1e-5)
    assert_allclose(fit.stages[1].errors, (0.30855152215, 0.09115040588, 0.23126748421), 1e-4)


def test_an_unanchored_forecast_matches_predict_lm():
    settings = {"last_year": 2024, "anchored": False, "clustered": False, "derived": DERIVED}
    first = one_model(EXAMPLE, "linear", LINEAR, **settings).to_frame().iloc[0]
    assert (first.region, first.year) == ("Aldmoor", 2025)
    expected = (33489089.76, 30740992.3, 36237187.21)
    assert (first.baseline, first.lo80, first.hi80) == pytest.approx(expected, rel=1e-6)
