"""A pandas Series as one of ours."""

from typing import TYPE_CHECKING

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array
from tourcast.core.periods import MONTHLY, QUARTERLY, YEARLY, Calendar, Times
from tourcast.core.series import Series
from tourcast.reading.ceilings import usual_ceiling
from tourcast.reading.periods import timeline

if TYPE_CHECKING:
    import pandas as pd


def series_from_pandas(series: "pd.Series") -> Series:
    """Times with a zone are read by the local clock, which is the one that visitors follow."""
    calendar, times = _calendar_and_times(series)
    values = _numbers(series)
    known = ~np.isnan(values)
    if not known.any():
        raise TourcastError("The series has no values.")
    ticks = timeline.ticks_of(calendar, times[known])
    start, length = timeline.span_of(calendar, ticks)
    repeated = start + np.flatnonzero(np.bincount(ticks - start) > 1)
    unexplained = repeated[~timeline.when_clocks_go_back(calendar, repeated)]
    if unexplained.size:
        raise TourcastError(f"{calendar.display(unexplained[0])} appears more than once.")
    placed = timeline.placed(ticks - start, values[known], length, "mean")
    notes = timeline.gap_notes(calendar, start, placed)
    return Series.checked(
        name="Series" if series.name is None else str(series.name),
        calendar=calendar,
        start=start,
        values=placed,
        ceiling=usual_ceiling(str(series.name), placed),
        notes=(*notes, timeline.CLOCK_NOTE) if repeated.size else notes,
    )


def _calendar_and_times(series: "pd.Series") -> tuple[Calendar, Times]:
    import pandas as pd

    if not isinstance(series, pd.Series):
        raise TourcastError(f"A pandas Series is needed, not a {type(series).__name__}.")
    index, calendar = series.index, None
    if series.empty:
        raise TourcastError("The series has no values.")
    if isinstance(index, pd.PeriodIndex):
        calendar = {"Y": YEARLY, "Q": QUARTERLY, "M": MONTHLY}.get(index.freqstr.split("-")[0])
        # pandas numbers a fiscal year by its end.
        index = index.to_timestamp(how="end" if calendar is YEARLY else "start")
    if not isinstance(index, pd.DatetimeIndex):
        raise TourcastError("The series needs a PeriodIndex or a DatetimeIndex.")
    if index.hasnans:
        raise TourcastError(f"The index has no date at position {index.isna().argmax()}.")
    times = index.tz_localize(None).to_numpy().astype("datetime64[m]")
    return calendar or timeline.infer_calendar(times), times


def _numbers(series: "pd.Series") -> Array:
    import pandas as pd

    values = pd.to_numeric(series, errors="coerce").to_numpy(dtype=float, na_value=np.nan)
    if (wrong := ~np.isfinite(values) & series.notna().to_numpy()).any():
        place = wrong.argmax()
        raise TourcastError(f'"{series.iloc[place]}" at {series.index[place]} is not a number.')
    return values
