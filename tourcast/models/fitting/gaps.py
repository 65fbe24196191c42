"""Stand-ins for missing values, for the few steps that cannot skip them."""

import numpy as np

from tourcast.core.frozen import Array


def filled(values: Array, season: int = 1) -> Array:
    """Interpolate across gaps, keeping the average seasonal shape. Never take errors from these."""
    known = np.isfinite(values)
    if known.all():
        return values
    steps = np.arange(len(values))
    shape = seasonal_shape(values, season)[steps % season]
    return np.interp(steps, steps[known], (values - shape)[known]) + shape


def seasonal_shape(values: Array, season: int) -> Array:
    """Classical additive indices: each position's mean distance from a centred moving average."""
    if season == 1 or len(values) <= season:
        return np.zeros(season)
    distance = values - centred_average(values, season)
    if np.isfinite(distance).sum() < season:
        distance = values - np.nanmean(values)
    return _centred(position_means(distance, season))


def centred_average(values: Array, season: int) -> Array:
    weights = np.ones(season) if season % 2 else np.r_[0.5, np.ones(season - 1), 0.5]
    average = np.convolve(values, weights / season, mode="valid")
    return np.pad(average, season // 2, constant_values=np.nan)


def position_means(values: Array, season: int) -> Array:
    """The mean at each position of the cycle: NaN where it has no known value."""
    known = np.isfinite(values)
    positions = np.flatnonzero(known) % season
    counts = np.bincount(positions, minlength=season)
    return np.bincount(positions, values[known], season) / np.where(counts, counts, np.nan)


def _centred(shape: Array) -> Array:
    return np.nan_to_num(shape - np.nanmean(shape))


def steps_since_known(values: Array) -> Array:
    """For each period, how far back the last known value before it lies (0 for the first)."""
    steps = np.arange(len(values))
    latest = np.maximum.accumulate(np.where(np.isfinite(values), steps, 0))
    return (steps - np.r_[0, latest[:-1]]).astype(float)
