"""Carries a fitted model into the future years of a full grid of regions and years.

The work is done where errors are roughly even over time: on the logarithm per inhabitant for a
generalised model, and on the fitted scale for a linear one. Arrays are (regions, years).
"""

import numpy as np
from scipy.special import stdtrit

from tourcast.core.frozen import Array
from tourcast.regression.fitting import Model
from tourcast.regression.future import last_known
from tourcast.regression.study import Study

_QUANTILES = np.array([0.1, 0.9, 0.025, 0.975])[:, None, None]
_LAGS = range(1, 6)
_FEWEST_CHANGES = 2
_TINY, _LARGEST_EXPONENT = 1e-200, 200


def project(study: Study, model: Model, observed: Array, regions: int) -> tuple[Array, float]:
    """The forecast and its four bounds, as (5, future rows), and the share of change passed on."""
    curve, ahead = model.curve, np.s_[:, -study.horizon :]
    heads = curve.heads.reshape(regions, -1)
    line = model.fit.predicted.reshape(heads.shape) / heads
    actual = np.where(model.fit.fitted, observed, np.nan).reshape(heads.shape) / heads
    gradient = curve.gradient(model.b).reshape(*heads.shape, -1) / heads[..., None]
    if curve.form.is_generalised:
        line = np.maximum(line, _TINY)
        gradient /= line[..., None]
        line, actual = np.log(line), np.log(np.where(actual > 0, actual, np.nan))

    # The textbook prediction interval, which also serves regions that have too little past.
    centre, lever, known = line[ahead].copy(), gradient[ahead], np.isfinite(actual)
    spare = max(known.sum() - len(model.b), 1)
    noise = np.full(centre.shape, np.nansum((actual - line) ** 2) / spare)
    freedom, share = np.full(regions, spare), 1.0
    if study.anchored:
        share = _share_passed_on(actual, line) if study.tempered else 1.0
        residuals, last, has_past = actual - share * line, last_known(known)[:, -1], known.any(1)
        anchors = np.flatnonzero(has_past), last[has_past]
        centre[has_past] = share * centre[has_past] + residuals[anchors][:, None]
        lever[has_past] -= gradient[anchors][:, None]
        yearly, counts, power = _drift(residuals)
        own = counts >= _FEWEST_CHANGES
        years_since = np.arange(line.shape[1])[-study.horizon :] - last[own, None]
        noise[own], freedom[own] = yearly[own, None] * years_since**power, counts[own]

    spread = np.sqrt(noise + np.abs(np.sum(lever @ model.covariance * lever, axis=-1)))
    values = np.concatenate([[centre], centre + stdtrit(freedom[:, None], _QUANTILES) * spread])
    if curve.form.is_generalised:
        values = np.exp(np.minimum(values, _LARGEST_EXPONENT))
    return (values * heads[ahead]).reshape(len(values), -1), share


def _changes(values: Array, lag: int) -> Array:
    return values[:, lag:] - values[:, :-lag]


def _share_passed_on(actual: Array, line: Array) -> float:
    """The slope of regions' real changes on the model's, kept within 0 and 1.

    A pooled model learns mostly from differences between regions. A rich country flies more than
    a poor one, but a year's swing in its exchange rate does not make it another country.
    """
    real, implied = (np.hstack([_changes(each, lag) for lag in _LAGS]) for each in (actual, line))
    size = np.sum(implied[np.isfinite(real)] ** 2)
    return float(np.clip(np.nansum(real * implied) / size, 0, 1)) if size else 1.0


def _drift(residuals: Array) -> tuple[Array, Array, float]:
    """How far each region's residual moves in a year, and how that grows with the years.

    Returns each region's mean squared change, its number of changes, and the power of the lag
    that the variance grows by in the whole panel: 0 for noise, 1 for a random walk, 2 for a trend.
    """
    changes = _changes(residuals, 1) ** 2
    counts = np.isfinite(changes).sum(axis=1)
    yearly = np.nansum(changes, axis=1) / np.maximum(counts, 1)
    units = np.where(yearly > 0, yearly, np.nan)[:, None]
    powers = []
    for lag in _LAGS[1:]:
        growth = _changes(residuals, lag) ** 2 / units
        if (growth > 0).any():
            powers.append(np.log(np.nanmean(growth)) / np.log(lag))
    return yearly, counts, float(np.clip(np.mean(powers), 0, 2)) if powers else 1.0
