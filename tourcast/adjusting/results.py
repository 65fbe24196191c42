"""The final forecasts of a project, worked out from its baselines as they are asked for."""

from collections.abc import Mapping

import numpy as np

from tourcast.adjusting.result import Result
from tourcast.baseline import Baseline
from tourcast.project.model import BASE, Project


class Results:
    """Cheap to make and to ask: the window builds a new one after every edit."""

    def __init__(
        self, project: Project, baselines: Mapping[str, Baseline], scenario: str = BASE
    ) -> None:
        """`baselines` holds, by series name, those that are ready."""
        self.project, self.scenario = project, scenario
        self._baselines = baselines

    def get(self, name: str) -> Result | None:
        """None until the series' baseline is ready."""
        baseline = self._baselines.get(name)
        if baseline is None:
            return None
        point, paths = baseline.forecast.point, baseline.forecast.paths
        nothing = np.zeros_like(point)
        return Result(baseline, point, nothing, nothing, nothing, point, paths, baseline.notes)
