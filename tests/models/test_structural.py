import numpy as np
import pytest
from statsmodels.tsa.statespace.structural import UnobservedComponents

from tourcast.models.fitting.base import History
from tourcast.models.structural import Structural


@pytest.mark.parametrize("slope", [True, False])
def test_matches_statsmodels_across_a_gap(slope):
    random = np.random.default_rng(2)
    level = (random.normal(0, 0.05 * slope, 120).cumsum() + random.normal(0, 0.5, 120)).cumsum()
    season = (np.array([3, -1, 2, -4]) + random.normal(0, 0.3, (30, 4)).cumsum(axis=0)).ravel()
    values = level + season + random.normal(0, 1, 120)
    values[50:58] = np.nan
    trend = "local linear trend" if slope else "local level"
    model = UnobservedComponents(values, trend, seasonal=4)
    theirs = model.fit(disp=False, method="nm", maxiter=2000)
    fit = Structural(transform="none", slope=slope).fit(History(values, (4.0,)))
    deviations = [each.value for each in fit.summary.coefficients]
    np.testing.assert_allclose(deviations, np.sqrt(theirs.params), atol=0.02)
    ours, expected = fit.forecast(8), theirs.get_forecast(8)
    np.testing.assert_allclose(ours.point, expected.predicted_mean, atol=0.05)
    np.testing.assert_allclose(ours.paths.std(axis=0), expected.se_mean, rtol=0.06)
