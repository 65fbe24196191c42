"""What moving holidays do to weekly, monthly and quarterly figures."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array, Ticks
from tourcast.core.holidays import holiday_shares
from tourcast.core.periods import Calendar
from tourcast.core.regressor import Regressor
from tourcast.core.robust import changes, logs, median, neighbours, spread

_MOST_HOLIDAYS = 4
# Year-on-year changes share each year with their neighbours, which inflates t by about a quarter.
_SMALLEST_T = 3.5
_FEWEST_MOVES = 4


@dataclass(frozen=True)
class CalendarEffects:
    factors: dict[str, Array]  # by the effect's name, a multiplier for every tick
    note: str = ""


def calendar_effects(
    values: Array, calendar: Calendar, ticks: Ticks, places: tuple[str, ...]
) -> CalendarEffects:
    """`values` is the history, with NaN where it is left out; `ticks` runs on through the horizon.

    `places` are the chosen countries or regions, if any.
    """
    holidays = holiday_shares(calendar, ticks, places)
    if not holidays or (values < 0).any() or not (values > 0).any():
        return CalendarEffects({})
    effects = _holiday_effects(values, holidays, int(calendar.per_year))
    if not effects:
        return CalendarEffects({}, "No moving holiday has a clear effect on this series.")
    listed = ", ".join(f"{each.name} {np.expm1(effect):+.0%}" for each, effect in effects)
    return CalendarEffects(
        {each.name: np.exp(effect * each.values) for each, effect in effects},
        f"Moving holidays that are allowed for: {listed}.",
    )


def _holiday_effects(
    values: Array, holidays: tuple[Regressor, ...], per_year: int
) -> list[tuple[Regressor, float]]:
    """The holidays that clearly explain changes on the year before, with their effects in logs."""
    yearly = changes(logs(np.where(values > 0, values, np.nan)), per_year)
    surprise = yearly - median(neighbours(yearly, 3, 3))
    known = np.isfinite(surprise)
    if not holidays or known.sum() < 2 * per_year:
        return []
    reach = 6 * spread(surprise)
    surprise = surprise[known].clip(-reach, reach)
    moves = [changes(holiday.values[: len(values)], per_year)[known] for holiday in holidays]
    open_places = [i for i, move in enumerate(moves) if (np.abs(move) > 0.1).sum() >= _FEWEST_MOVES]
    chosen: list[int] = []
    effects: Array = np.empty(0)
    unexplained = float(surprise @ surprise)
    while open_places and len(chosen) < _MOST_HOLIDAYS:
        fits = {i: _regress(surprise, [moves[j] for j in (*chosen, i)]) for i in open_places}
        best = min(fits, key=lambda place: fits[place][1])
        if (unexplained - fits[best][1]) * len(surprise) <= _SMALLEST_T**2 * fits[best][1]:
            break
        effects, unexplained = fits[best]
        chosen.append(best)
        open_places.remove(best)
    return [(holidays[place], float(effect)) for place, effect in zip(chosen, effects, strict=True)]


def _regress(target: Array, columns: list[Array]) -> tuple[Array, float]:
    design = np.column_stack(columns)
    slopes = np.linalg.lstsq(design, target, rcond=0.05)[0]
    return slopes, float(np.sum((target - design @ slopes) ** 2))
