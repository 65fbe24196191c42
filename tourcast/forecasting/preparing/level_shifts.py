"""Sudden lasting changes of level, such as a change of method. Earlier values are rescaled."""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.robust import changes, median, neighbours, spread
from tourcast.forecasting.preparing.outliers import is_searchable, without_season
from tourcast.forecasting.preparing.step import Finding, Setting

LEVEL_SHIFTS = "Level shifts"
_SHIFT_SIGMAS, _SMALLEST_SHIFT = 6, np.log(1.25)
_MOSTLY_KNOWN = 0.85  # of the two years before a shift


def level_shifts(setting: Setting, values: Array) -> Finding:
    view = setting.coarse
    places = [first for first, _ in setting.typed_spans("level shift")]
    if setting.may_search and setting.calendar.months:
        places = find_level_shifts(values, view.per_year)
    exclusions = tuple(setting.exclusion((place, place), "level shift") for place in places)
    if not places or not setting.is_positive:
        return Finding(exclusions=exclusions)
    factors, notes = np.ones(len(setting.ticks)), []
    for place in places:
        rescaled = view.means(values / factors[: len(values)])
        size = shift_size(rescaled, int(view.blocks[place]), view.per_year)
        factors[:place] /= size
        notes.append(
            f"The level shifted by {size - 1:+.0%} in {setting.display(place)}, so earlier values "
            "are rescaled for the fit."
        )
    return Finding(None, {LEVEL_SHIFTS: factors}, tuple(notes), exclusions)


def find_level_shifts(values: Array, season: int) -> list[int]:
    """The first place at each new level."""
    reach = max(season, 4)
    if not is_searchable(values, reach):
        return []
    adjusted = without_season(values, season)
    lasting, sudden = _steps(adjusted, reach), _steps(adjusted, max(reach // 4, 2))
    is_shift = (
        (np.abs(lasting) > _SMALLEST_SHIFT)
        & (np.abs(sudden) > np.fmax(_SHIFT_SIGMAS * spread(sudden), _SMALLEST_SHIFT))
        & (np.abs(sudden - lasting) < 0.4 * np.abs(sudden))
    )
    # A step beside a gap is the gap's doing, as on the climb out of an interruption.
    is_shift &= np.isfinite(neighbours(values, 2 * reach, 0)).mean(axis=1) > _MOSTLY_KNOWN
    is_shift[-(reach // 2) :] = False
    jumps = np.nan_to_num(changes(adjusted, 1) * np.sign(sudden))
    shifts: list[int] = []
    for place in sorted(np.flatnonzero(is_shift).tolist(), key=lambda place: -jumps[place]):
        if jumps[place] > np.abs(sudden[place]) / 2 and all(abs(place - s) > reach for s in shifts):
            shifts.append(place)
    return sorted(shifts)


def shift_size(values: Array, place: int, season: int) -> float:
    """The new level as a multiple of the old one."""
    if not (values > 0).any():
        return 1
    if np.isfinite(values).sum() < 2 * season:
        season = 1
    step = _steps(without_season(values, season), max(season // 2, 2))[place]
    return float(np.exp(np.nan_to_num(step)))


def _steps(adjusted: Array, reach: int) -> Array:
    """The level from each period on less the level before it, beyond the usual growth."""
    later = np.c_[adjusted, neighbours(adjusted, 0, reach - 1)]
    steps = median(later) - median(neighbours(adjusted, reach, 0))
    return steps - median(steps)
