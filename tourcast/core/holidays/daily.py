"""Holidays as regressors, for the models of daily and finer data."""

import numpy as np

from tourcast.core.frozen import Ticks
from tourcast.core.holidays.feasts import years_around
from tourcast.core.holidays.seasons import travel_seasons
from tourcast.core.periods import Calendar, Frequency
from tourcast.core.regressor import Regressor


def holiday_regressors(
    calendar: Calendar, ticks: Ticks, places: tuple[str, ...]
) -> tuple[Regressor, ...]:
    """1 on the days of each holiday that the places keep. Longer periods get none."""
    if not places or calendar.frequency not in (Frequency.DAILY, Frequency.INTRADAY):
        return ()
    # A holiday just past the end already draws travellers.
    ticks = np.arange(ticks[0], ticks[-1] + 1 + 2 * calendar.per_week)
    days = calendar.starts(ticks).astype("datetime64[D]").astype(int)
    found: dict[bytes, Regressor] = {}
    for season in travel_seasons(places, years_around(days[0], days[-1])):
        flags = np.isin(days, season.days(season.span))
        if season.is_kept and flags.any():
            regressor = Regressor(season.name, flags.astype(float), is_holiday=True)
            found.setdefault(flags.tobytes(), regressor)
    return tuple(found.values())
