"""Dates that follow the moon, computed so that they never run out. Days count from 1970-01-01."""

from collections.abc import Callable
from functools import partial

import numpy as np
from dateutil.easter import EASTER_ORTHODOX, EASTER_WESTERN, easter
from numpy.typing import ArrayLike

from tourcast.core.frozen import Array, Ticks

LUNATION = 29.530588861
_NEW_MOON = 10962.59766  # the mean one of January 2000, which began the tenth Islamic month
_SOLSTICE = 11312.55952  # of December 2000
_BETWEEN_SOLSTICES = 365.24274
_BEIJING = 8 / 24
_MECCA_SUNSET = 0.55  # a moon born later in the day, by universal time, sets before the sun


def years_of(days: ArrayLike) -> Ticks:
    return np.asarray(days).astype("datetime64[D]").astype("datetime64[Y]").astype(int) + 1970


def years_around(first_day: int, last_day: int) -> range:
    """With one to spare on either side, as far as the rules for Easter hold."""
    first, last = years_of([first_day, last_day]).clip(1584, 4098).tolist()
    return range(first - 1, last + 2)


def on_date(years: range, month: int, day: int) -> Ticks:
    months = (np.array(years) - 1970) * 12 + month - 1
    return months.astype("datetime64[M]").astype("datetime64[D]").astype(int) + day - 1


def new_moons(numbers: Ticks) -> Array:
    """To a few minutes, by the largest terms in Meeus, Astronomical Algorithms, chapter 49."""
    sun = np.radians(2.5534 + 29.1053567 * numbers)
    moon = np.radians(201.5643 + 385.81693528 * numbers)
    node = np.radians(160.7108 + 390.67050284 * numbers)
    terms = (
        (-0.4072, moon),
        (0.17241, sun),
        (0.01608, 2 * moon),
        (0.01039, 2 * node),
        (0.00739, moon - sun),
        (-0.00514, moon + sun),
        (0.00208, 2 * sun),
    )
    return _NEW_MOON + LUNATION * numbers + sum(size * np.sin(angle) for size, angle in terms)


def moon_after(moments: Array | Ticks) -> Ticks:
    """The number of the first new moon after each moment."""
    nearest = np.round((moments - _NEW_MOON) / LUNATION).astype(int)
    return nearest + (new_moons(nearest) < moments)


def islamic_month(years: range, month: int) -> Ticks:
    """Its first days, as Saudi Arabia reckons them. Elsewhere it may begin a day later."""
    first, after = moon_after(on_date(range(years.start, years.stop + 1), 1, 1)[[0, -1]])
    numbers = np.arange(first + (month - 10 - first) % 12, after, 12)
    return np.ceil(new_moons(numbers) + 1 - _MECCA_SUNSET).astype(int)


def _easter(years: range, method: int) -> Ticks:
    return np.array([easter(year, method) for year in years], dtype="datetime64[D]").astype(int)


def _chinese_new_year(years: range) -> Ticks:
    """The second new moon after the winter solstice, but never before 21 January."""
    solstices = _SOLSTICE + _BETWEEN_SOLSTICES * (np.array(years) - 2001)
    second = moon_after(np.ceil(solstices + _BEIJING) - _BEIJING) + 1
    numbers = np.maximum(second, moon_after(on_date(years, 1, 21) - _BEIJING))
    return np.floor(new_moons(numbers) + _BEIJING).astype(int)


def _diwali(years: range) -> Ticks:
    """The last evening before the first new moon after mid-October."""
    return np.floor(new_moons(moon_after(on_date(years, 10, 17))) - 0.5).astype(int)


FEASTS: dict[str, Callable[[range], Ticks]] = {
    "Easter": partial(_easter, method=EASTER_WESTERN),
    "Orthodox Easter": partial(_easter, method=EASTER_ORTHODOX),
    "Chinese New Year": _chinese_new_year,
    "Diwali": _diwali,
    "Eid al-Fitr": partial(islamic_month, month=10),
    "Eid al-Adha": lambda years: islamic_month(years, 12) + 9,
}


def offsets(days: Ticks, feasts: Ticks) -> Ticks:
    """How long after the nearest feast each day is."""
    distances = days[:, None] - feasts
    return distances[np.arange(len(days)), np.abs(distances).argmin(axis=1)]
