"""What the real series hold too little of: flat and falling demand, crises, gaps, small counts.

Cases are rows that run from `YEARS` before the origin to `YEARS_AHEAD` after it.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator

from tourcast.core.frozen import Array, Mask
from tourcast.models.learned.features import YEARS
from tourcast.models.learned.network import YEARS_AHEAD

LEFT_OUT_SHARE = 0.7  # of interruptions that are over: the others stand for those that go unfound

Trouble = Callable[[Array, Array, Generator], Array]  # of cases and their years since the origin


def _years(per_year: int) -> Array:
    """0 is the last known period."""
    return np.arange(1 - YEARS * per_year, YEARS_AHEAD * per_year + 1) / per_year


class _Draws:
    """One draw for each case, as a column."""

    def __init__(self, count: int, random: Generator) -> None:
        self._shape, self._random = (count, 1), random

    def between(self, low: float, high: float) -> Array:
        return self._random.uniform(low, high, self._shape)

    def sized(self, low: float, high: float) -> Array:
        return np.exp(self.between(np.log(low), np.log(high)))

    def normal(self, mean: float, deviation: float) -> Array:
        return self._random.normal(mean, deviation, self._shape)

    def chance(self, share: float) -> Mask:
        return self.between(0, 1) < share


def plain_series(count: int, per_year: int, random: Generator) -> Array:
    """Flat, maturing, rising or falling demand, with or without a season."""
    draw, years = _Draws(count, random), _years(per_year)
    rate = np.where(draw.chance(0.25), draw.between(-0.15, 0.3), draw.normal(-0.02, 0.05))
    straight = np.maximum(1 + draw.between(-0.06, 0.2) * years, 0.02)
    trend = np.where(draw.chance(0.3), straight, np.exp(rate * years))
    maturing = 1 / (1 + np.exp(-(years - draw.between(-25, -6)) * draw.between(0.4, 1)))
    trend = np.where(draw.chance(0.5), np.where(draw.chance(0.3), maturing, 1), trend)
    season = _season(count, years, random) * draw.sized(0.08, 1.5) * draw.chance(0.75)
    noise = np.where(draw.chance(0.1), 0, draw.sized(0.005, 0.2))
    noise = np.where(draw.chance(0.15), draw.between(0.2, 0.9), noise)
    shocks, steps = random.normal(size=(2, count, len(years)))
    wander = steps.cumsum(axis=1) * draw.sized(0.003, 0.03) * draw.chance(0.4) / per_year**0.5
    cases = trend * np.exp(season + noise * shocks + wander)
    return np.where(years > -draw.sized(3, 30), cases, np.nan)


def _season(count: int, years: Array, random: Generator) -> Array:
    draw, per_year = _Draws(count, random), round(1 / (years[1] - years[0]))
    angles = 2 * np.pi * (np.arange(per_year) / per_year + draw.between(0, 1))
    year = np.cos(angles) + draw.between(0, 0.5) * random.normal(size=angles.shape)
    return np.tile(year, len(years) // per_year)


def troubled(cases: Array, is_calm: Mask, per_year: int, random: Generator) -> Array:
    """`is_calm` marks the cases that hold no real pandemic, and so can take a made-up one."""
    troubles: list[tuple[Trouble, Array | float]] = [
        (_disguised, 0.5),
        (_interrupted, 0.3 * is_calm),
        (_shifted, 0.06),
        (_spiked, 0.08),
        (_closed_in_season, 0.03 * (per_year > 1)),
        (_counted_in_ones, 0.06),
        (_started_late, 0.22),
        (_gapped, 0.15),
    ]
    for trouble, share in troubles:
        chosen = random.random(len(cases)) < share
        cases[chosen] = trouble(cases[chosen], _years(per_year), random)
    return cases


def _disguised(cases: Array, years: Array, random: Generator) -> Array:
    """Another season and other swings, so that no series can be learned by heart."""
    draw = _Draws(len(cases), random)
    season = _season(len(cases), years, random) * draw.between(0, 0.4)
    noise = random.normal(size=cases.shape) * draw.sized(0.01, 0.5) * draw.chance(0.4)
    return cases ** draw.sized(0.6, 1.4) * np.exp(season + noise)


def _interrupted(cases: Array, years: Array, random: Generator) -> Array:
    """A collapse, perhaps in waves, then a climb to a level near the old one or well under it."""
    draw = _Draws(len(cases), random)
    onset = -np.where(draw.chance(0.6), draw.between(2, 6), draw.between(0, 10))
    is_long = draw.chance(0.65)
    lasted = np.where(is_long, draw.between(1, 3), draw.sized(0.15, 1))
    half_life = np.where(is_long, draw.sized(0.2, 1), draw.sized(0.05, 0.5))
    trough = np.where(is_long, draw.sized(0.005, 0.5), draw.sized(0.05, 0.7))
    settled = np.exp(draw.normal(-0.05, 0.13) * np.minimum(lasted, 1))
    settled = np.where(draw.chance(0.1), np.maximum(trough, draw.between(0, 0.6)), settled)
    since = years - onset
    waves = np.sin(2 * np.pi * (since / draw.between(0.7, 1.2) + draw.between(0, 1)))
    inside = trough + (1 - trough) * draw.between(0, 0.7) * draw.chance(0.5) * waves.clip(0) ** 2
    inside *= np.exp(draw.between(0, 0.4) * random.normal(size=cases.shape))
    climbed = 1 - 0.5 ** (np.maximum(since - lasted, 0) / half_life)
    shares = np.where(since < lasted, inside, trough + (settled - trough) * climbed)
    shares = np.where(since < 0, 1, shares)
    now = shares[:, years == 0]
    is_low = (since >= 0) & (years < 0) & (shares < 0.7 * np.minimum(now, 1))
    is_over = (now > 0.7) | (onset < -np.interp(now, (0.1, 0.5), (3, 1)))
    before_last_low = is_low[:, ::-1].cumsum(axis=1)[:, ::-1] > 0
    is_left_out = (since >= 0) & before_last_low & is_over & draw.chance(LEFT_OUT_SHARE)
    return np.where(is_left_out, np.nan, cases * shares)


def _shifted(cases: Array, years: Array, random: Generator) -> Array:
    """A change of method, a new route or a lost market."""
    draw = _Draws(len(cases), random)
    size = np.where(draw.chance(0.25), draw.sized(0.03, 0.5), np.exp(draw.normal(0, 0.5)))
    return cases * np.where(years >= -draw.sized(0.2, 8), size, 1)


def _spiked(cases: Array, years: Array, random: Generator) -> Array:
    """An event, a strike or a slip of the keyboard."""
    draw = _Draws(len(cases), random)
    since = years + draw.sized(0.05, 5) - 0.05
    is_odd = (since > -(years[1] - years[0])) & (since <= 0)
    return cases * np.where(is_odd, np.exp(draw.normal(0.2, 1)), 1)


def _closed_in_season(cases: Array, years: Array, random: Generator) -> Array:
    draw = _Draws(len(cases), random)
    return cases * ((years + draw.between(0, 1)) % 1 > draw.between(0.1, 0.75))


def _counted_in_ones(cases: Array, years: Array, random: Generator) -> Array:
    """A few calls or groups a period, each perhaps of its own size."""
    draw = _Draws(len(cases), random)
    known, values = np.isfinite(cases), np.nan_to_num(cases)
    usual = values.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
    counts = random.poisson(values / (usual + 1e-9) * draw.sized(0.15, 10))
    sizes = np.exp(draw.between(0, 0.6) * draw.chance(0.5) * random.normal(size=cases.shape))
    return np.where(known, counts * sizes, np.nan)


def _started_late(cases: Array, years: Array, random: Generator) -> Array:
    draw = _Draws(len(cases), random)
    length = np.where(draw.chance(0.75), draw.between(1, 7), draw.between(0, 2.5))
    return np.where(years > -length, cases, np.nan)


def _gapped(cases: Array, years: Array, random: Generator) -> Array:
    """Odd missing values, and a stretch that is missing or left out, at times at the very end."""
    draw = _Draws(len(cases), random)
    end = -draw.between(0, 6) * draw.chance(0.8)
    in_stretch = (years <= end) & (years > end - draw.sized(0.08, 3))
    scattered = random.random(cases.shape) < draw.sized(0.01, 0.3) * draw.chance(0.4)
    return np.where((in_stretch | scattered) & (years <= 0), np.nan, cases)
