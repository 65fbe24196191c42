"""When a place is closed: the zeros that come back in every cycle."""

import numpy as np
import scipy

from tourcast.core.frozen import Array, Mask, Ticks
from tourcast.models.fitting.base import History

_FEWEST_TURNS = 8
_SPARSE = 0.2
_MOST_CLOSURES = 3  # a year; more runs of zeros than this are just rare visitors


class Closures:
    def __init__(self, history: History) -> None:
        values, season = history.values, history.season
        self._in_cycle = np.zeros(season, dtype=bool)
        self._in_year = np.zeros(1, dtype=bool)
        self._year, self._week = 1.0, season
        if np.nanmin(values) != 0:
            return
        year, in_long_run = history.uneven_year, self._in_long_run(values)
        if year and scipy.ndimage.label(in_long_run)[1] <= _MOST_CLOSURES * len(values) / year:
            shut = np.where(np.isnan(values), np.nan, in_long_run)
            starts = np.round(np.arange(0, len(values), year)).astype(int)
            padded = np.r_[shut, np.full(int(year) + 1, np.nan)]
            turns = padded[starts[:, None] + np.arange(int(year) + 1)]
            self._year, self._in_year = year, _always_zero(1 - turns, 2)
        if season > 1:
            if history.has_short_periods:  # a closed winter says nothing about Mondays
                values = np.where(in_long_run, np.nan, values)
            turns = np.r_[values, np.full(-len(values) % season, np.nan)].reshape(-1, season)
            latest = _telling_turns(history.values, turns) if history.has_short_periods else 3
            self._in_cycle = _always_zero(turns, latest)

    def at(self, times: Ticks) -> Mask:
        in_year = self._in_year[(times % self._year).astype(int)]
        return in_year | self._in_cycle[times % len(self._in_cycle)]

    def is_sparse(self, history: History) -> bool:
        """Whether zeros are common even when the place is open."""
        zeros = np.flatnonzero(history.values == 0)
        return bool((~self.at(zeros)).sum() > _SPARSE * history.known)

    def open_values(self, values: Array) -> Array:
        """With a yearly closure as a gap: no smooth season of weeks or days can follow it."""
        if not self._in_year.any() or not np.nansum(values):
            return values
        return np.where(self._in_long_run(values), np.nan, values)

    def _in_long_run(self, values: Array) -> Mask:
        """Zeros that last a week or more."""
        runs, _ = scipy.ndimage.label(values == 0)
        return (runs > 0) & (np.bincount(runs)[runs] >= self._week)


def _telling_turns(values: Array, turns: Array) -> int:
    """How many zeros in a row are too many for chance, given how common they are when open."""
    is_open = np.resize(~_always_zero(turns, _FEWEST_TURNS), len(values)) & np.isfinite(values)
    chance = ((values[is_open] == 0).sum() + 1) / (is_open.sum() + 2)
    return max(_FEWEST_TURNS, int(np.log(1e-3) / np.log(chance)))


def _always_zero(turns: Array, latest: int) -> Mask:
    """By position, whether its latest known values, at least two of them, are all zero."""
    known = np.isfinite(turns[::-1])
    counted = known & (known.cumsum(axis=0) <= latest)
    return (counted.sum(axis=0) >= 2) & ~(counted & (turns[::-1] != 0)).any(axis=0)
