"""The cycles and holidays of weekly and finer data: taken out before a fit, and put back after."""

from dataclasses import replace

import numpy as np
import scipy

from tourcast.core.frozen import Array, Ticks
from tourcast.models.fitting.base import History
from tourcast.models.fitting.day_effects import DayEffects
from tourcast.models.fitting.terms import is_long
from tourcast.models.fitting.week_profile import WeekProfile, known_mean


class Cycles:
    """Learnt from one history. Its methods take that one, or a longer one with the same start."""

    def __init__(self, history: History) -> None:
        self._day, self._lead = history.day, history.phase % history.day
        self._mean = float(np.nanmean(history.values))
        self._profile: WeekProfile | None = None
        self._effects: DayEffects | None = None
        if self._day == 1:
            self._effects = DayEffects(history)
            self._unseen_variance = self._effects.unseen_variance
        else:
            self._learn_hours(history)

    def removed(self, history: History, start: int, end: int) -> Array:
        shift, spread = self._pattern(history, np.arange(start, end))
        return self._mean + (history.values[start:end] - self._mean - shift) / spread

    def restored(self, adjusted: Array, history: History, start: int) -> Array:
        """Along the last axis, whose first period is `start`."""
        shift, spread = self._pattern(history, start + np.arange(adjusted.shape[-1]))
        return adjusted * spread + (self._mean * (1 - spread) + shift)

    def widened(self, point: Array, paths: Array) -> Array:
        """Paths of the adjusted series, with the doubt about the cycles themselves added."""
        distances = paths - point
        variances = np.maximum(np.mean(distances**2, axis=0), 1e-6 * self._unseen_variance + 1e-300)
        return point + distances * np.sqrt(1 + self._unseen_variance / variances)

    def _learn_hours(self, history: History) -> None:
        """The days' means go to the daily regression, and the rest to the profile of a week."""
        self._unseen_variance = 0.0
        if history.season == 1:
            return
        times = np.arange(len(history.values))
        rough = WeekProfile(history.values, history.phase, self._day, history.season)
        distances = self._by_day(history.values - rough.shape(times))
        is_covered = np.isfinite(distances).sum(axis=1) >= 0.7 * rough.known_per_day
        means = np.where(is_covered, known_mean(distances, axis=1), np.nan)
        daily = replace(self._daily(history), values=means)
        self._profile = rough
        if daily.known >= 28 and (daily.uneven_year or daily.regressors):
            self._effects = DayEffects(daily)
            self._learn_shares(distances, daily)
            rest = history.values - self._day_shift(history, times)
            self._profile = WeekProfile(rest, history.phase, self._day, history.season)
            self._unseen_variance = self._effects.unseen_variance
        self._unseen_variance += self._profile.unseen_variance

    def _learn_shares(self, distances: Array, daily: History) -> None:
        """How a busy day's surplus spreads over its hours, and how a holiday's hours differ."""
        known = np.isfinite(daily.values)
        means = daily.values[known]
        uneven = np.nan_to_num(distances[known] - means[:, None])
        surplus = means - scipy.ndimage.median_filter(means, 57, mode="mirror")
        limit = 2 * np.quantile(np.abs(surplus), 0.8)
        leverage = np.clip(surplus, -limit, limit)
        self._shares = np.maximum(1 + leverage @ uneven / (leverage @ surplus or 1), 0)
        uneven -= np.outer(surplus, self._shares - 1)
        marks = _holidays(daily, np.flatnonzero(known))
        self._holiday_shapes = uneven.T @ marks / (marks.sum(axis=0) + 2)

    def _pattern(self, history: History, times: Ticks) -> tuple[Array, Array]:
        """What the cycles add at these times, and how widely values vary there."""
        shift, spread = self._day_shift(history, times), np.ones(len(times))
        if self._profile is None:
            return shift, spread
        return shift + self._profile.shape(times), self._profile.spread(times)

    def _day_shift(self, history: History, times: Ticks) -> Array:
        if self._effects is None:
            return np.zeros(len(times))
        if self._day == 1:
            return self._effects.over(history, times)
        daily = self._daily(history)
        days, hours = np.divmod(times + self._lead, self._day)
        effects = self._effects.over(daily, np.arange(days[0], days[-1] + 1))[days - days[0]]
        shapes = (_holidays(daily, days) * self._holiday_shapes[hours]).sum(axis=1)
        return effects * self._shares[hours] + shapes

    def _daily(self, history: History) -> History:
        """The calendar and the holidays, counted in days."""
        holidays = (each for each in history.regressors if each.is_holiday)
        return History(
            np.empty(0),
            tuple(length / self._day for length in history.seasons[1:]),
            history.phase // self._day,
            tuple(replace(h, values=np.nanmax(self._by_day(h.values), axis=1)) for h in holidays),
        )

    def _by_day(self, values: Array) -> Array:
        padding = self._lead, -(self._lead + len(values)) % self._day
        return np.pad(values, padding, constant_values=np.nan).reshape(-1, self._day)


def _holidays(daily: History, days: Ticks) -> Array:
    """(days, 2): 1 on a day off, or else in a long season, whose hours differ in their own way."""
    marks = np.zeros((len(days), 2), dtype=bool)
    for each in daily.regressors:
        marks[:, int(is_long(each.values))] |= np.isin(days, np.flatnonzero(each.values))
    marks[:, 1] &= ~marks[:, 0]
    return marks.astype(float)
