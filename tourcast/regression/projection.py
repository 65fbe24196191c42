"""Carries a fitted model into the future years of a full grid of regions and years.

The work is done where errors are roughly even over time: on the logarithm per inhabitant for a
generalised model, and on the fitted scale for a linear one. Arrays are (regions, years).
"""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.regression.drift import LAGS, changes, drift_of
from tourcast.regression.fitting import Model
from tourcast.regression.future import last_known
from tourcast.regression.results import Projection
from tourcast.regression.study import Study

_FEWEST_CHANGES = 2
_TINY = 1e-200


def project(study: Study, model: Model, observed: Array, regions: int) -> Projection:
    curve, ahead = model.curve, np.s_[:, -study.horizon :]
    heads = curve.heads.reshape(regions, -1)
    line = model.fit.predicted.reshape(heads.shape) / heads
    actual = np.where(model.fit.fitted, observed, np.nan).reshape(heads.shape) / heads
    gradient = curve.gradient(model.b).reshape(*heads.shape, -1) / heads[..., None]
    is_shut = actual[np.arange(regions), last_known(np.isfinite(actual))[:, -1]] == 0
    if curve.form.is_generalised:
        line = np.maximum(line, _TINY)
        gradient /= line[..., None]
        line, actual = np.log(line), np.log(np.where(actual > 0, actual, np.nan))

    # The textbook prediction interval, which also serves regions that have too little past.
    centre, lever, known = line.copy(), gradient[ahead], np.isfinite(actual)
    spare = max(known.sum() - len(model.b), 1)
    noise = np.full(lever.shape[:2], np.nansum((actual - line) ** 2) / spare)
    freedom = np.full(regions, spare)
    share = _share_passed_on(actual, line) if study.anchored and study.tempered else 1.0
    residuals = actual - share * line
    drift = drift_of(residuals)
    if study.anchored:
        latest, has_past = last_known(known), known.any(axis=1)
        carried = np.roll(np.take_along_axis(residuals, latest, axis=1), 1, axis=1)
        carried[:, 0] = np.nan
        centre[has_past] = (share * line + carried)[has_past]
        lever[has_past] -= gradient[has_past, latest[has_past, -1]][:, None]
        own = drift.counts >= _FEWEST_CHANGES
        years_since = np.arange(line.shape[1])[-study.horizon :] - latest[:, -1:]
        noise[own] = drift.squared_scales(years_since, curve.form.is_generalised)[own]
        freedom[own] = np.minimum(drift.counts[own], drift.tails)
        if curve.form.is_generalised:  # no growth rate leads away from zero
            centre[is_shut, -study.horizon :] = -np.inf

    spread = np.sqrt(noise + np.abs(np.sum(lever @ model.covariance * lever, axis=-1)))
    return Projection(
        centre, heads, curve.form.is_generalised, spread, freedom, drift.power, drift.shocks, share
    )


def _share_passed_on(actual: Array, line: Array) -> float:
    """The slope of regions' real changes on the model's, kept within 0 and 1.

    A pooled model learns mostly from differences between regions. A rich country flies more than
    a poor one, but a year's swing in its exchange rate does not make it another country.
    """
    real, implied = (np.hstack([changes(each, lag) for lag in LAGS]) for each in (actual, line))
    size = np.sum(implied[np.isfinite(real)] ** 2)
    return float(np.clip(np.nansum(real * implied) / size, 0, 1)) if size else 1.0
