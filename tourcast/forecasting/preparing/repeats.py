"""A peak that comes back every few years in the same month, such as a two-yearly fair."""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.robust import median, neighbours, spread
from tourcast.forecasting.preparing.step import Finding, Setting

_EVERY = {2: "second", 3: "third", 4: "fourth"}
_YEARS = 12
_FEWEST_TIMES = 3
_SMALLEST, _SIGMAS = np.log(1.15), 3  # by which its lowest peak must clear the highest other year


def repeats(setting: Setting, values: Array) -> Finding:
    per_year = int(setting.calendar.per_year)
    if setting.calendar.months not in (1, 3) or not setting.is_positive:
        return Finding()
    latest = np.r_[np.full(_YEARS * per_year, np.nan), values][-_YEARS * per_year :]
    logs = np.log(np.where(latest > 0, latest, np.nan))
    years = logs.reshape(_YEARS, per_year)
    plain = (years - median((years - median(years)[:, None]).T)).ravel()
    surprises = (plain - median(neighbours(plain, 3, 3))).reshape(_YEARS, per_year)
    margin = max(_SMALLEST, _SIGMAS * spread(surprises.ravel()))
    effects, notes = {}, []
    found: set[int] = set()
    for every, word in _EVERY.items():
        for phase in range(every):
            is_on = np.arange(_YEARS) % every == phase
            on, off = surprises[is_on].T, surprises[~is_on].T
            is_clear = np.fmin.reduce(on, axis=1) - np.fmax.reduce(off, axis=1) > margin
            is_clear &= np.isfinite(on).sum(axis=1) >= _FEWEST_TIMES
            is_clear &= np.isfinite(off).sum(axis=1) >= _FEWEST_TIMES - 1
            for position in sorted(set(np.flatnonzero(is_clear).tolist()) - found):
                found.add(position)
                size = float(np.exp(median(on[position]) - median(off[position])))
                place = len(values) - (_YEARS - phase) * per_year + position
                name = f"Every {word} {_season_name(setting, place)}"
                is_due = (np.arange(len(setting.ticks)) - place) % (every * per_year) == 0
                effects[name] = np.where(is_due, size, 1)
                notes.append(f"{name} is {size - 1:.0%} higher, and the forecast repeats that.")
    return Finding(effects=effects, notes=tuple(notes))


def _season_name(setting: Setting, place: int) -> str:
    return next(word for word in setting.display(place).split() if not word.isdigit())
