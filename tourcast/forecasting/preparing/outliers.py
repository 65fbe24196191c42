"""Finds single odd periods, and sudden lasting changes of level."""

import numpy as np

from tourcast.core.frozen import Array, Mask
from tourcast.core.robust import changes, logs, median, neighbours, spread
from tourcast.models.fitting.gaps import seasonal_shape

_OUTLIER_SIGMAS, _NEIGHBOUR_SIGMAS = 6, 3
_SHIFT_SIGMAS, _SMALLEST_SHIFT = 6, np.log(1.25)
_FEWEST_VALUES = 12


def without_season(values: Array, season: int) -> Array:
    """In logs. Each period's season comes from the same period of the cycles around it."""
    logged = logs(values)
    if season == 1:
        return logged
    rough = logged - np.resize(seasonal_shape(logged, season), len(values))
    distance = logged - median(neighbours(rough, 4, 4))
    return logged - median(neighbours(distance, 3, 3, season))


def find_outliers(values: Array, season: int, smallest: float) -> Mask:
    """Periods far from their neighbours: by many times the usual, and by a factor of `smallest`."""
    if np.isfinite(values).sum() < max(_FEWEST_VALUES, 3 * season):
        return np.zeros(len(values), dtype=bool)
    adjusted = without_season(values, season)
    adjusted -= np.nan_to_num(median(changes(adjusted, season))) / season * np.arange(len(values))
    before, after = median(neighbours(adjusted, 3, 0)), median(neighbours(adjusted, 0, 3))
    distance = adjusted - median(neighbours(adjusted, 3, 3))
    # Quiet months and early years are often noisier than the rest.
    usual = np.fmax(
        np.fmax(spread(distance), spread(neighbours(distance, 12, 12))),
        spread(neighbours(distance, 8, 8, season)),
    )
    sigmas = np.abs(distance) / np.maximum(usual, 1e-3)
    is_large = np.abs(distance) > np.log(smallest)
    if season == 1:
        is_large[-1] &= np.abs(distance[-1]) > np.log(6)  # or it is the best guide that there is
    # A period that agrees with either side is the edge of a shift. The latest may be one too.
    stands_alone = (
        np.fmin(np.abs(adjusted - before), np.abs(adjusted - after)) > np.abs(distance) / 2
    )
    needed = np.where(np.isnan(after), 1.5, 1) * _OUTLIER_SIGMAS
    odd = is_large & stands_alone & (sigmas > needed)
    beside = (
        neighbours(np.where(odd, np.sign(distance), 0), 1, 1) == np.sign(distance)[:, None]
    ).any(axis=1)
    return odd | (beside & is_large & (sigmas > _NEIGHBOUR_SIGMAS))


def find_level_shifts(values: Array, season: int) -> list[int]:
    """The first place at each new level."""
    reach = max(season, 4)
    if np.isfinite(values).sum() < max(_FEWEST_VALUES, 3 * reach):
        return []
    adjusted = without_season(values, season)
    lasting, sudden = _steps(adjusted, reach), _steps(adjusted, max(reach // 4, 2))
    is_shift = (
        (np.abs(lasting) > _SMALLEST_SHIFT)
        & (np.abs(sudden) > np.fmax(_SHIFT_SIGMAS * spread(sudden), _SMALLEST_SHIFT))
        & (np.abs(sudden - lasting) < 0.4 * np.abs(sudden))
    )
    is_shift[: reach // 2] = is_shift[-(reach // 2) :] = False
    jumps = np.nan_to_num(changes(adjusted, 1) * np.sign(sudden))
    shifts: list[int] = []
    for place in sorted(np.flatnonzero(is_shift).tolist(), key=lambda place: -jumps[place]):
        if jumps[place] > np.abs(sudden[place]) / 2 and all(abs(place - s) > reach for s in shifts):
            shifts.append(place)
    return sorted(shifts)


def shift_size(values: Array, place: int, season: int) -> float:
    """The new level as a multiple of the old one."""
    if np.isfinite(values).sum() < 2 * season:
        season = 1
    step = _steps(without_season(values, season), max(season // 2, 2))[place]
    return float(np.exp(np.nan_to_num(step)))


def _steps(adjusted: Array, reach: int) -> Array:
    """The level from each period on less the level before it, beyond the usual growth."""
    later = np.c_[adjusted, neighbours(adjusted, 0, reach - 1)]
    steps = median(later) - median(neighbours(adjusted, reach, 0))
    return steps - median(steps)
