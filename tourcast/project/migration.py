"""Brings a project of an earlier format up to the present one."""

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.project.model import Project
from tourcast.project.regressing import with_study
from tourcast.reading.sums.adding import aligned


def migrated(project: Project, version: int) -> Project:
    return _with_regions(_with_definitions(project)) if version < 2 else project


def _with_regions(project: Project) -> Project:
    """Format 1 kept a regression's forecasts and overrides apart from the series."""
    try:
        return with_study(project, project.regression) if project.regression else project
    except TourcastError:  # its settings leave no data: it gets its series once they are mended
        return project


def _with_definitions(project: Project) -> Project:
    """Format 1 did not say which totals the planner had made by adding up their parts."""
    for name, parts in project.totals.items():
        series = [project.entry(each).series for each in (name, *parts)]
        if project.entry(name).source or len({each.calendar for each in series}) > 1:
            continue
        total, *rows = aligned(series)[1]
        sums = np.sum(rows, axis=0)
        is_known = np.isfinite(sums)
        if is_known.any() and np.allclose(sums[is_known], total[is_known]):
            project = project.with_entry(name, definition="sum")
    return project
