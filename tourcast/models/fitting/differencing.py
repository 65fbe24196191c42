"""Whether a series has a season, and how often it must be differenced."""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.models.fitting.gaps import centred_average, position_means

_STRONG_SEASON = 0.4
_KPSS_FIVE_PERCENT = 0.463  # Kwiatkowski, Phillips, Schmidt and Shin (1992)


def seasonal_strength(values: Array, season: int) -> float:
    """The share of the variation around the trend that the season explains, from 0 to 1."""
    if season == 1:
        return 0
    distance = values - centred_average(values, season)
    if np.isfinite(distance).sum() < 1.5 * season:
        distance = values - np.nanmean(values)
    rest = distance - np.resize(position_means(distance, season), len(values))
    known = np.isfinite(distance)
    spare, variance = known.sum() - season, distance[known].var()
    if spare < 1 or variance <= 1e-12 * np.nanvar(values):
        return 0
    return max(0, 1 - float(np.sum(rest[known] ** 2) / spare / variance))


def is_seasonal(values: Array, season: int) -> bool:
    return seasonal_strength(values, season) > _STRONG_SEASON


def kpss_statistic(values: Array) -> float:
    """Large where the level wanders. Gaps are skipped."""
    centred = values[np.isfinite(values)] - np.nanmean(values)
    count = len(centred)
    lags = int(3 * count**0.5 / 13)
    variance = centred @ centred + sum(
        2 * (1 - lag / (lags + 1)) * (centred[lag:] @ centred[:-lag]) for lag in range(1, lags + 1)
    )
    return float(np.sum(centred.cumsum() ** 2) / (count * variance)) if variance > 1e-18 else 0


def differences_needed(values: Array, most: int) -> int:
    for count in range(most):
        if np.isfinite(values).sum() < 4 or kpss_statistic(values) < _KPSS_FIVE_PERCENT:
            return count
        values = np.diff(values)
    return most


def difference_polynomial(d: int, seasonal_d: int, season: int) -> Array:
    polynomial = np.ones(1)
    for lag in [1] * d + [season] * seasonal_d:
        polynomial = np.convolve(polynomial, np.r_[1, np.zeros(lag - 1), -1])
    return polynomial
