"""Public holidays as regressors."""

import re
from collections import defaultdict
from datetime import date
from functools import cache, lru_cache

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array, Ticks
from tourcast.core.periods import Calendar, Frequency
from tourcast.core.regressor import Regressor

_TRAVEL_DAYS = np.arange(-3, 4)  # around a holiday, the days on which people arrive for it
_SUBSTITUTE = re.compile(r"\s*\((?:observed|estimated|in lieu)[^)]*\)")


@cache
def countries() -> dict[str, str]:
    """Names by ISO 3166 code, for the countries whose holidays are known."""
    from babel import Locale
    from holidays import list_supported_countries

    names = Locale("en").territories
    known = {
        code: names.get(code, code) for code in list_supported_countries(include_aliases=False)
    }
    return dict(sorted(known.items(), key=lambda item: item[1]))


def country_code(text: str) -> str:
    """The code of a country given by code or by name."""
    wanted = text.strip().casefold()
    for code, name in countries().items():
        if wanted in (code.casefold(), name.casefold()) or (wanted, code) == ("uk", "GB"):
            return code
    raise TourcastError(f'No holidays are known for "{text}": use a country code such as US or BR.')


def holiday_regressors(
    calendar: Calendar, ticks: Ticks, places: tuple[str, ...]
) -> tuple[Regressor, ...]:
    """The holidays that models of daily and finer data learn. Longer periods get none."""
    is_daily = calendar.frequency in (Frequency.DAILY, Frequency.INTRADAY)
    return holiday_shares(calendar, ticks, places) if is_daily else ()


def holiday_shares(
    calendar: Calendar, ticks: Ticks, places: tuple[str, ...]
) -> tuple[Regressor, ...]:
    """Daily or finer: 1 on the day of each holiday. Otherwise: for each holiday that moves from
    period to period, the share of its travel days that falls in each one.
    """
    if calendar.frequency is Frequency.YEARLY:
        return ()
    is_daily = calendar.frequency in (Frequency.DAILY, Frequency.INTRADAY)
    if is_daily:  # a holiday just past the end already draws travellers
        ticks = np.arange(ticks[0], ticks[-1] + 1 + 2 * calendar.per_week)
    days = calendar.starts(ticks).astype("datetime64[D]")
    first, last = days[[0, -1]].astype("datetime64[Y]").astype(int) + 1970
    found: dict[bytes, Regressor] = {}  # countries share many holidays
    for code in dict.fromkeys(map(country_code, places)):
        for name, dates in _dates_by_name(code, int(first) - 1, int(last) + 1).items():
            if is_daily:
                values = np.isin(days, dates).astype(float)
            elif _moves(dates, calendar):
                values = _shares(dates, calendar, ticks)
            else:
                continue
            if values.any():
                regressor = Regressor(f"{name} ({code})", values, is_holiday=True)
                found.setdefault(values.tobytes(), regressor)
    return tuple(found.values())


@lru_cache(maxsize=64)
def _dates_by_name(code: str, first_year: int, last_year: int) -> dict[str, np.ndarray]:
    from holidays import country_holidays

    probe = country_holidays(code)
    # Carnival, for one, is an optional holiday in Brazil.
    categories = {"public", "optional"} & set(probe.supported_categories)
    table = country_holidays(
        code,
        years=range(max(first_year, 1), min(last_year, 9998) + 1),
        categories=sorted(categories),
        language="en_US" if "en_US" in probe.supported_languages else probe.default_language,
    )
    dates: dict[str, list[date]] = defaultdict(list)
    for day in sorted(table):
        for name in table.get_list(day):
            dates[_SUBSTITUTE.sub("", name)].append(day)
    return {name: np.array(days, dtype="datetime64[D]") for name, days in dates.items()}


def _moves(dates: np.ndarray, calendar: Calendar) -> bool:
    """Whether it recurs, and wanders too far for the season to hold it."""
    day_of_year = (dates - dates.astype("datetime64[Y]")).astype(int)
    angles = np.exp(2j * np.pi * day_of_year / 365.25)
    spread = np.abs(np.angle(angles * angles.mean().conjugate())).mean() * 365.25 / (2 * np.pi)
    recurs = len(np.unique(dates.astype("datetime64[Y]"))) >= 3
    return recurs and (spread > 4 or calendar.frequency is Frequency.WEEKLY)


def _shares(dates: np.ndarray, calendar: Calendar, ticks: Ticks) -> Array:
    travel = np.unique(dates[:, None] + _TRAVEL_DAYS)
    places = calendar.ticks(travel) - ticks[0]
    counts = np.bincount(places[(places >= 0) & (places < len(ticks))], minlength=len(ticks))
    years = len(np.unique(dates.astype("datetime64[Y]")))
    return counts / (len(travel) / years)
