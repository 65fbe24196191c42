"""When a place is closed: before it opened, and in the periods that are empty in every cycle."""

import numpy as np

from tourcast.core.frozen import Array, Mask
from tourcast.core.robust import runs
from tourcast.forecasting.preparing.step import Finding, Setting

CLOSED = "Closed seasons"
_YEARS, _WEEKS = 3, 6  # empty this often in a row, or always, makes a habit; a lockdown does not
_CHANCE = 0.002  # that rare visitors alone would leave it empty so often


def time_before_opening(setting: Setting, values: Array) -> Finding:
    opening = int(np.argmax(np.nan_to_num(values) != 0))
    # Zeros that come back a cycle later are a closed season, or simply rare visitors.
    cycle = round(min(setting.calendar.seasons[-2:], default=1))
    recurs = (values[opening:][: max(cycle, 4)] == 0).any()
    zeros = np.sum(values[:opening] == 0)
    if np.mean(values[opening:] == 0) ** zeros > _CHANCE or (opening < cycle and recurs):
        return Finding()
    note = f"The zeros before {setting.display(opening)} are taken to mean: not open yet."
    return Finding(np.arange(len(values)) < opening, notes=(note,))


def closed_seasons(setting: Setting, values: Array) -> Finding:
    """A period that is never reported is as closed as one that is always zero."""
    calendar, length = setting.calendar, len(values)
    is_empty = ~(np.abs(values) > 0)
    if not is_empty.any() or is_empty.all() or calendar.per_year == 1:
        return Finding()
    end = len(setting.ticks)
    if calendar.months:
        closed = _habit(is_empty, calendar.per_year, _YEARS, end)
        is_gap = np.zeros(length, dtype=bool)
    else:
        for_weeks = _in_long_runs(is_empty, calendar.per_week)
        in_year = _habit(for_weeks, calendar.per_year, _YEARS, end)
        in_week = _habit(is_empty, calendar.per_week, _WEEKS, end)
        closed = in_year | in_week
        # A season of weeks or days is smooth, and a weekly pattern has one value for each day:
        # neither can follow a closure, unless that day has always been closed.
        was_open = _ever(~is_empty, calendar.per_week)
        is_gap = (for_weeks & in_year.any()) | (in_week[:length] & was_open & is_empty)
    closed[:length] &= is_empty
    closed[: np.argmax(np.isfinite(values))] = False
    if not closed.any():
        return Finding()
    is_unreported = np.isnan(values) & closed[:length]
    note = "Periods that go unreported in every cycle are taken as closed, and forecast as zero."
    notes = (note,) if is_unreported.sum() > closed[:length].sum() / 2 else ()
    return Finding(is_gap, {CLOSED: 1.0 - closed}, notes)


def _habit(is_empty: Mask, cycle: float, turns: int, end: int) -> Mask:
    """For each period up to `end`, whether its place in the cycle has lately always been empty."""
    length, opening = len(is_empty), int(np.argmin(is_empty))
    if cycle == 1:
        return np.zeros(end, dtype=bool)
    starts = length - np.round(np.arange(1, length / cycle + 1) * cycle).astype(int)
    places = starts[:, None] + np.arange(int(cycle))  # the latest turn first
    counts, empty = places >= opening, is_empty[places.clip(0)]
    counts &= (counts & ~empty).any(axis=1, keepdims=True)  # an empty turn says nothing of seasons
    in_a_row = (counts & ((counts & ~empty).cumsum(axis=0) == 0)).sum(axis=0)
    is_habit = (in_a_row >= turns) | ((in_a_row >= 2) & (in_a_row == counts.sum(axis=0)))
    others = counts & ~is_habit
    by_chance = (empty & others).sum() / max(others.sum(), 1)
    is_habit &= by_chance**in_a_row < _CHANCE
    positions = ((np.arange(end) - length) % cycle).astype(int)
    return is_habit[positions.clip(max=len(is_habit) - 1)]


def _in_long_runs(flags: Mask, shortest: int) -> Mask:
    found = np.zeros(len(flags), dtype=bool)
    for first, last in runs(flags):
        found[first : last + 1] = last - first + 1 >= shortest
    return found


def _ever(flags: Mask, cycle: int) -> Mask:
    positions = np.arange(len(flags)) % cycle
    return np.bincount(positions, flags)[positions] > 0
