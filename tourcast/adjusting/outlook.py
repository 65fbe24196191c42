"""Where the year will end: actual values so far plus the forecast, by quarter and by year."""

from dataclasses import dataclass

import numpy as np

from tourcast.adjusting.result import Result
from tourcast.core.frozen import Array, Ticks
from tourcast.core.periods import MONTHLY, Calendar
from tourcast.core.series import Kind, Series
from tourcast.forecasting.baseline import interval


@dataclass(frozen=True, eq=False)
class Figure:
    """Many periods as one: counts summed, rates averaged. NaN where a value is missing."""

    label: str
    value: float
    low: float  # the 80% range
    high: float
    actual: float  # of the periods that have happened
    growth: float  # percent, against a year earlier
    reference: float  # the same periods of the reference year
    is_open: bool  # some of its periods are still to come
    outcomes: Array  # `value` on each sample path

    @property
    def against_reference(self) -> float:
        return _change(self.value, self.reference)

    def chance_of(self, target: float) -> float:
        """The percent of outcomes that reach the target."""
        return np.nan if np.isnan(self.value) else 100 * float((self.outcomes >= target).mean())


@dataclass(frozen=True, eq=False)
class Year:
    year: int  # in which it starts
    whole: Figure | None  # None where the forecast stops before the year's end
    quarters: tuple[Figure, ...]

    @property
    def is_open(self) -> bool:
        """Whether it is still to end, within the forecast."""
        return self.whole is not None and self.whole.is_open


def headline(result: Result) -> Figure:
    """The next year, or the whole forecast if that is shorter: "Next 12 months".

    They are the same months for every series of a table.
    """
    calendar = result.baseline.history.calendar
    year = calendar.comparable_year
    ticks = result.baseline.ticks[result.lag :][:year]
    label = f"Next {calendar.count(len(ticks)).removeprefix('1 ')}"
    return _figure(label, result, ticks, ticks - year, None)


def outlook(result: Result, year_starts: int = 1, reference_year: int = 2019) -> list[Year]:
    """From the last complete year, for as far as the forecast goes."""
    calendar, forecast = result.baseline.history.calendar, result.baseline.ticks
    year_starts = 1 if calendar.months == 12 else year_starts
    months = MONTHLY.ticks(calendar.starts(forecast[[0, -1]]))
    first, last = (1970 + (months - (year_starts - 1)) // 12).tolist()

    def figure(label: str, year: int, offset: int, length: int) -> Figure | None:
        ticks, earlier, reference = (
            _ticks_in(calendar, (each - 1970) * 12 + year_starts - 1 + offset, length)
            for each in (year, year - 1, reference_year)
        )
        if not ticks.size or ticks[-1] > forecast[-1]:
            return None
        has_happened = reference.size and reference[-1] < forecast[0]
        return _figure(label, result, ticks, earlier, reference if has_happened else None)

    years = []
    for year in range(first - 1, last + 1):
        name = year_label(year, year_starts)
        quarters = (figure(f"{name} Q{n + 1}", year, 3 * n, 3) for n in range(4))
        kept = () if calendar.months == 12 else tuple(filter(None, quarters))
        if (whole := figure(name, year, 0, 12)) or kept:
            years.append(Year(year, whole, kept))
    return years


def year_label(year: int, year_starts: int) -> str:
    return str(year) if year_starts == 1 else f"{year}/{(year + 1) % 100:02}"


def _ticks_in(calendar: Calendar, month: int, length: int) -> Ticks:
    """The periods that begin in some months."""
    edges = MONTHLY.starts([month, month + length]) - np.timedelta64(1, "m")
    first, after = calendar.ticks(edges) + 1
    return np.arange(first, after)


def _figure(
    label: str, result: Result, ticks: Ticks, earlier: Ticks, reference: Ticks | None
) -> Figure:
    history = result.baseline.history
    past, ahead = _split(history, ticks)
    paths = result.paths[:, ahead[0] : ahead[-1] + 1] if ahead.size else result.paths[:, :0]
    if history.kind is Kind.RATE:
        outcomes = result.aggregate(ticks, np.c_[np.tile(past, (len(paths), 1)), paths])
    else:
        outcomes = past.sum() + paths.sum(axis=1, dtype=float)
    value = _value(result, ticks)
    low, high = interval(outcomes, 80)
    nothing_yet = 0 if history.kind is Kind.COUNT else np.nan
    return Figure(
        label,
        value,
        # Skewed paths can add up to a range that misses the sum of the periods' own figures.
        float(np.minimum(low, value)),
        float(np.maximum(high, value)),
        float(result.aggregate(ticks[: past.size], past)) if past.size else nothing_yet,
        _change(value, _value(result, earlier)),
        np.nan if reference is None else _value(result, reference),
        bool(ahead.size),
        outcomes,
    )


def _split(history: Series, ticks: Ticks) -> tuple[Array, Ticks]:
    """The values that have happened, and the places in the forecast of the others."""
    return history.at(ticks[ticks <= history.last]), ticks[ticks > history.last] - history.last - 1


def _value(result: Result, ticks: Ticks) -> float:
    history = result.baseline.history
    past, ahead = _split(history, ticks)
    if not ticks.size or (ahead >= len(result.final)).any():
        return np.nan
    return float(result.aggregate(ticks, np.r_[past, result.final[ahead]]))


def _change(value: float, before: float) -> float:
    return 100 * (value / before - 1) if before > 0 else np.nan
