"""Forecasts with intervals, from a candidate refitted on all the study's years.

Errors are measured where they are roughly even over time: on the logarithm for a generalised
model, and on the fitted scale for a linear one. Arrays are (regions, years).
"""

import numpy as np
from scipy.special import stdtrit

from tourcast.frozen import Array
from tourcast.regression.factors import future_columns
from tourcast.regression.fitting import Model, fit_model
from tourcast.regression.future import extend, last_known
from tourcast.regression.results import Forecast
from tourcast.regression.rows import Rows, split
from tourcast.regression.study import Candidate, Form, Study

_QUANTILES = np.array([0.1, 0.9, 0.025, 0.975])
_FEWEST_CHANGES = 2
_LONGEST_LAG = 5


def forecast(study: Study, candidate: Candidate, rows: Rows) -> Forecast:
    per_head = [study.population] if study.population and candidate.form is not Form.LINEAR else []
    needed = [
        each for name in (*per_head, *candidate.factors) for each in future_columns(study, name)
    ]
    columns = list(dict.fromkeys(needed))
    extended = extend(study, rows, columns)
    rows, future = extended.rows, extended.is_future
    model = fit_model(study, candidate, rows, *split(study.replace(holdout=0), rows))
    observed = rows.numbers[study.response]
    values = _point_and_bounds(study, model, observed, len(rows.names))
    if not (observed < 0).any():
        values = np.maximum(values, 0)

    notes = []
    if (unknown := np.isnan(values[0])).any():
        where = future.copy()
        where[future] = unknown
        notes.append(f"No forecast where a factor has no usable value: {rows.describe(where)}.")
    if (floored := values[0] == 0).any():
        where = future.copy()
        where[future] = floored
        notes.append(f"The model falls below zero, shown as 0: {rows.describe(where)}.")
    if study.anchored and _loses_to_no_change(model, observed, len(rows.names)):
        notes.append(
            "In the past, this model's changes from year to year were further off than assuming "
            "no change: it explains differences between regions better than their growth."
        )
    assumed = {name: mask[future] for name, mask in extended.assumed.items()}
    if any(mask.any() for mask in assumed.values()):
        notes.append(
            "Future factor values that are not given continue each region's steady trend, "
            "or else its last value. The ranges take all factor values as certain."
        )
    return Forecast(
        model=candidate.name,
        regions=tuple(rows.names[each] for each in rows.regions[future].tolist()),
        years=rows.years[future],
        point=values[0],
        bounds=values[1:],
        inputs={name: rows.numbers[name][future] for name in columns},
        assumed=assumed,
        notes=tuple(notes),
    )


def _point_and_bounds(study: Study, model: Model, observed: Array, regions: int) -> Array:
    """(5, future rows): the forecast, then a bound for each of the quantiles."""
    curve, ahead = model.curve, np.s_[:, -study.horizon :]
    is_log = curve.form.is_generalised

    def scaled(values: Array) -> Array:
        values = np.log(np.where(values > 0, values, np.nan)) if is_log else values / curve.heads
        return values.reshape(regions, -1)

    predicted = np.maximum(model.fit.predicted, 1e-300) if is_log else model.fit.predicted
    line = scaled(predicted)
    residuals = scaled(np.where(model.fit.fitted, observed, np.nan)) - line
    gradient = curve.gradient(model.b) / (predicted if is_log else curve.heads)[:, None]
    gradient = gradient.reshape(*line.shape, -1)

    # The textbook prediction interval, which also serves regions that have too little past.
    centre, lever = line[ahead], gradient[ahead]
    spare = max(np.isfinite(residuals).sum() - len(model.b), 1)
    noise = np.full(centre.shape, np.nansum(residuals**2) / spare)
    freedom = np.full(regions, spare)
    if study.anchored:
        last = last_known(np.isfinite(residuals))[:, -1]
        has_past = np.isfinite(residuals).any(axis=1)
        anchors = np.flatnonzero(has_past), last[has_past]
        centre[has_past] += residuals[anchors][:, None]
        lever[has_past] -= gradient[anchors][:, None]
        yearly, counts, power = _drift(residuals)
        own = counts >= _FEWEST_CHANGES
        years_since = np.arange(line.shape[1])[-study.horizon :] - last[own, None]
        noise[own], freedom[own] = yearly[own, None] * years_since**power, counts[own]

    spread = np.sqrt(noise + np.abs(np.einsum("ryi,ij,ryj->ry", lever, model.covariance, lever)))
    bounds = centre + stdtrit(freedom[:, None], _QUANTILES[:, None, None]) * spread
    values = np.concatenate([centre[None], bounds])
    values = (
        np.exp(np.minimum(values, 200))
        if is_log
        else values * curve.heads.reshape(regions, -1)[ahead]
    )
    return values.reshape(len(values), -1)


def _loses_to_no_change(model: Model, observed: Array, regions: int) -> bool:
    actual = np.where(model.fit.fitted, observed, np.nan).reshape(regions, -1)
    line = model.fit.predicted.reshape(regions, -1)
    if model.curve.form.is_generalised:
        actual, line = (np.log(np.where(each > 0, each, np.nan)) for each in (actual, line))
    return bool(np.nansum(np.diff(actual - line) ** 2) > np.nansum(np.diff(actual) ** 2))


def _drift(residuals: Array) -> tuple[Array, Array, float]:
    """How far each region's residual moves in a year, and how that grows with the years.

    Returns each region's mean squared change, its number of changes, and the power of the lag
    that the variance grows by in the whole panel: 0 for noise, 1 for a random walk, 2 for a trend.
    """
    changes = np.diff(residuals) ** 2
    counts = np.isfinite(changes).sum(axis=1)
    yearly = np.nansum(changes, axis=1) / np.maximum(counts, 1)
    units = np.where(yearly > 0, yearly, np.nan)[:, None]
    powers = []
    for lag in range(2, _LONGEST_LAG + 1):
        growth = (residuals[:, lag:] - residuals[:, :-lag]) ** 2 / units
        if (growth > 0).any():
            powers.append(np.log(np.nanmean(growth)) / np.log(lag))
    return yearly, counts, float(np.clip(np.mean(powers), 0, 2)) if powers else 1.0
