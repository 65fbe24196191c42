"""The planner's overrides, applied to a forecast. Cheap, so they never refit."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from tourcast.adjusting.override import Change, edited_by_period
from tourcast.core.frozen import Array
from tourcast.core.periods import YEARLY
from tourcast.regression.results import Forecast
from tourcast.regression.study import RegionOverride, Study


@dataclass(frozen=True, eq=False)
class Adjusted:
    final: Array
    bounds: Array
    applied: dict[int, list[RegionOverride]]  # by row
    notes: tuple[str, ...]

    def reason(self, row: int) -> str:
        return "; ".join(each.reason for each in self.applied.get(row, ()) if each.reason)


def adjust(study: Study, forecast: Forecast) -> Adjusted:
    """Overrides apply in order. A percentage scales the ranges, and the other kinds move them."""
    values = np.vstack([forecast.point, forecast.bounds])
    floor = -np.inf if (values < 0).any() else 0
    rows_by_region = defaultdict(list)
    for row, region in enumerate(forecast.regions):
        rows_by_region[region].append(row)
    applied: dict[int, list[RegionOverride]] = {}
    ticks, notes = _ticks(forecast), []
    for each in study.overrides:
        first, last = each.tick_span(YEARLY)
        rows = [row for row in rows_by_region[each.region] if first <= ticks[row] <= last]
        if not rows:
            notes.append(f"The override for {each.region} {each.first} is outside the forecast.")
        for row in rows:
            applied.setdefault(row, []).append(each)
            if each.kind == "percent":
                values[:, row] *= 1 + each.figure / 100
            elif each.kind == "amount":
                values[:, row] += each.figure
            else:
                values[:, row] += each.figure - values[0, row]
                values[0, row] = each.figure  # even where the model has no forecast
    values = np.maximum(values, floor)
    return Adjusted(values[0], values[1:], applied, tuple(notes))


def with_overrides(study: Study, forecast: Forecast, changes: Mapping[int, Change]) -> Study:
    """Give each row's change the override that it has, and put what comes back in its place."""
    ticks, overrides = _ticks(forecast), study.overrides
    by_region: dict[str, dict[int, Change]] = defaultdict(dict)
    for row, change in changes.items():
        by_region[forecast.regions[row]][ticks[row]] = change
    for region, own_changes in by_region.items():
        own = tuple(each for each in overrides if each.region == region)
        edited = edited_by_period(own, YEARLY, (), own_changes)
        overrides = (
            *(each for each in overrides if each.region != region),
            *(RegionOverride(**each.model_dump() | {"region": region}) for each in edited),
        )
    return study.replace(overrides=overrides)


def _ticks(forecast: Forecast) -> list[int]:
    return (forecast.years - 1970).tolist()
