"""Columns for regressions on time: each function returns (periods, terms)."""

import numpy as np

from tourcast.core.frozen import Array, Ticks
from tourcast.core.robust import runs

_LONGEST_HOLIDAY = 4  # later days of a longer one share a term
_LONGEST_BREAK = 14  # days


def dummies(times: Ticks, length: int) -> Array:
    return (times[:, None] % length == np.arange(length)).astype(float)


def fourier(times: Ticks, length: float, order: int) -> Array:
    """A cosine and a sine for each harmonic, slowest first."""
    angles = (2 * np.pi / length) * np.outer(times % length, np.arange(1, order + 1))
    return np.stack([np.cos(angles), np.sin(angles)], axis=2).reshape(len(times), -1)


def is_long(flags: Array) -> bool:
    """Whether a holiday is a season, as Ramadan is, rather than some days off."""
    return any(last - first >= _LONGEST_BREAK for first, last in runs(flags > 0))


def holiday_terms(flags: Array, days: Ticks, reach: int, fades: bool = False) -> Array:
    """A term for each day of a holiday, and for each of the `reach` days before and after it.

    `flags` is nonzero on the holiday. Terms that fade are smaller, so a ridge shrinks them more.
    """
    edges = np.diff(np.r_[0, flags > 0, 0])
    terms = np.zeros((max(len(flags), days.max() + 1) + 2 * reach, 2 * reach + _LONGEST_HOLIDAY))
    distances = np.arange(1, reach + 1)
    sizes = 0.7 * 0.87**distances if fades else 1
    for first, after in zip(np.flatnonzero(edges > 0), np.flatnonzero(edges < 0), strict=True):
        within = np.arange(after - first)
        terms[reach + first - distances, distances - 1] = sizes
        terms[reach + after - 1 + distances, reach + distances - 1] = sizes
        # The first term covers every day, so a day that was never seen is still a holiday.
        terms[reach + first + within, 2 * reach + np.minimum(within, _LONGEST_HOLIDAY - 1)] = 1
        terms[reach + first + within, 2 * reach] = 1
    return terms[reach + days]
