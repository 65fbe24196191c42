"""The usual week of an hourly or finer series, with recent weeks counting most."""

from itertools import product

import numpy as np
import scipy

from tourcast.core.frozen import Array, Ticks
from tourcast.core.robust import median

_WEEKS = 60
_HALF_LIVES = (2, 4, 8, 16, 32)  # in weeks
_SMOOTHING = (0, 0.005, 0.015, 0.04)  # in days
_TRIALS = 8
_ODD = 2.5  # deviations past which a value is pulled in


def known_mean(values: Array, axis: int) -> Array:
    """Like `nanmean`, but zero where nothing is known."""
    return np.nansum(values, axis=axis) / np.maximum(np.isfinite(values).sum(axis=axis), 1)


def _levelled(weeks: Array) -> Array:
    """Without each week's own level, nor the growth within it, which would pass for a cycle."""
    levels = np.nanmedian(weeks - median(weeks.T), axis=1)
    growth = np.median(np.diff(levels)) if len(weeks) > 1 else 0
    return weeks - levels[:, None] - growth * np.arange(weeks.shape[1]) / weeks.shape[1]


class WeekProfile:
    """`week` is a day while there are not yet two weeks."""

    def __init__(self, values: Array, phase: int, day: int, week: int) -> None:
        self._phase, self._day, self._week = phase, day, week
        end = int(np.flatnonzero(np.isfinite(values))[-1]) + 1
        recent = values[max(end - _WEEKS * week, 0) : end]
        # Each row is the seven days up to the same moment of the week as the last value.
        weeks = np.r_[np.full(-len(recent) % week, np.nan), recent].reshape(-1, week)
        weeks = np.roll(_levelled(weeks[np.isfinite(weeks).any(axis=1)]), phase + end, axis=1)
        self._is_seen = np.isfinite(weeks).any(axis=0)
        self.known_per_day = self._is_seen.mean() * day
        weeks = self._tamed(weeks)
        settings = list(product(_HALF_LIVES[::-1], _SMOOTHING))
        half_life, smoothing = min(settings, key=lambda each: self._trial_error(weeks, *each))
        shape = self._average(weeks, half_life, smoothing)
        self._shape = shape - shape.mean()
        errors = (weeks - shape)[-2 * _TRIALS :]
        squares = known_mean(errors.reshape(-1, day) ** 2, axis=0)
        squares = scipy.ndimage.gaussian_filter1d(squares, day / 48)
        relative = squares / squares.mean() if squares.mean() > 1e-18 * shape.var() else 1
        self._spread = np.resize(np.sqrt(0.95 * relative + 0.05), day)
        weights = 0.5 ** (np.arange(len(weeks)) / half_life)
        self.unseen_variance = float(squares.mean() * (weights @ weights) / weights.sum() ** 2)

    def shape(self, times: Ticks) -> Array:
        return self._shape[(times + self._phase) % self._week]

    def spread(self, times: Ticks) -> Array:
        """How widely values vary at that time of day; about 1 on average."""
        return self._spread[(times + self._phase) % self._day]

    def _tamed(self, weeks: Array) -> Array:
        """With odd values and odd days pulled in."""
        if len(weeks) < 3:
            return weeks
        complete = np.nan_to_num(np.where(np.isnan(weeks), median(weeks.T), weeks))
        nearby = scipy.ndimage.median_filter(complete, (min(len(weeks), 9), 1), mode="reflect")
        distances = weeks - nearby
        sizes = 1.25 * known_mean(np.abs(distances).reshape(-1, self._day), axis=0)
        limit = _ODD * np.resize(sizes, self._week)
        return nearby + np.clip(distances, -limit, limit)

    def _average(self, weeks: Array, half_life: float, smoothing: float) -> Array:
        weights = 0.5 ** (np.arange(len(weeks))[::-1] / half_life)
        totals = weights @ np.isfinite(weeks)
        seen = np.flatnonzero(totals)
        means = (weights @ np.nan_to_num(weeks))[seen] / totals[seen]
        days = np.interp(np.arange(self._week), seen, means).reshape(-1, self._day)
        if not smoothing:
            return days.ravel()
        # All days together pin down the fine detail; only each one's difference is smoothed.
        common = days.mean(axis=0)
        own = scipy.ndimage.gaussian_filter1d(days - common, smoothing * self._day, axis=1)
        return (common + own).ravel()

    def _trial_error(self, weeks: Array, half_life: float, smoothing: float) -> float:
        """Of forecasting each of the latest weeks from those before it."""
        return sum(
            float(np.nansum(np.abs(weeks[row] - self._average(weeks[:row], half_life, smoothing))))
            for row in range(max(len(weeks) - _TRIALS, 1), len(weeks))
        )
