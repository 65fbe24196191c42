"""What share of each week, month or quarter is made of a travel season, weekends or a leap day."""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tourcast.core.frozen import Array, Ticks
from tourcast.core.holidays.days_off import IN_LIEU, wander
from tourcast.core.holidays.feasts import years_around
from tourcast.core.holidays.seasons import Season, is_recurring, travel_seasons
from tourcast.core.periods import Calendar

WEEKENDS, LEAP_DAY = "Weekends", "Leap day"
_WEEKENDS = ("Sat Sun", "Fri Sat", "Fri Sat Sun", "Sat")  # which one counts depends on the trade
# How likely each is to move a series, before its values are seen.
_KEPT_FEAST, _PUBLIC_HOLIDAY, _WEEKEND_CHANCE = 0.5, 0.05, 0.2
_LEAST_WANDER = 4  # days; the season holds a holiday that keeps closer to one date
_BLOCK = 128  # ticks are rounded out to these, so that series share their tables


@dataclass(frozen=True, eq=False)
class Shares:
    name: str
    windows: Array  # (windows, periods): the share of each period's days, by each guess at them
    chance: float


def calendar_shares(calendar: Calendar, ticks: Ticks, places: tuple[str, ...]) -> list[Shares]:
    first, after = int(ticks[0]) // _BLOCK * _BLOCK, (int(ticks[-1]) // _BLOCK + 1) * _BLOCK
    own = slice(ticks[0] - first, ticks[-1] - first + 1)
    table = _table(calendar, range(first, after), places)
    return [replace(each, windows=each.windows[:, own]) for each in table]


def leap_days(calendar: Calendar, ticks: Ticks) -> Array:
    """How much longer than in other years each month or quarter is, as a share."""
    lengths = np.diff(_edges(calendar, range(ticks[0], ticks[-1] + 2)))
    usual = np.diff(_edges(calendar, range(12 // calendar.months + 1)))  # those of 1970
    return lengths / usual[ticks % len(usual)] - 1


@lru_cache(maxsize=64)
def _table(calendar: Calendar, ticks: range, places: tuple[str, ...]) -> list[Shares]:
    edges = _edges(calendar, range(ticks.start, ticks.stop + 1))
    lengths = np.diff(edges)
    table = []
    for season in travel_seasons(places, years_around(edges[0], edges[-1])):
        if chance := _chance(season, calendar):
            counts = [np.diff(np.searchsorted(season.days(each), edges)) for each in season.windows]
            table.append(Shares(season.name, counts / lengths, chance))
    if calendar.months:
        days = edges.astype("datetime64[D]")
        counts = [np.busday_count(days[:-1], days[1:], each) for each in _WEEKENDS]
        usual = np.array([[len(each.split()) / 7] for each in _WEEKENDS])
        table.append(Shares(WEEKENDS, counts / lengths - usual, _WEEKEND_CHANCE))
    return table


def _chance(season: Season, calendar: Calendar) -> float:
    if season.chance:
        return max(season.chance, _KEPT_FEAST * season.is_kept)
    recurs = is_recurring(season.anchors) and not season.name.startswith(IN_LIEU)
    moves = wander(season.anchors)[1] > _LEAST_WANDER or not calendar.months
    return _PUBLIC_HOLIDAY * (recurs and moves)


def _edges(calendar: Calendar, ticks: range) -> Ticks:
    return calendar.starts(np.arange(ticks.start, ticks.stop)).astype("datetime64[D]").astype(int)
