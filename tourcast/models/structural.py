"""The basic structural model (Harvey, 1989): a level, a slope and a season that each wander."""

from typing import Any, ClassVar, Literal

import numpy as np
import scipy
from pydantic import Field

from tourcast.core.frozen import Array
from tourcast.core.progress import checkpoint
from tourcast.models.fitting.base import Coefficient, Fit, Forecast, History, Summary
from tourcast.models.fitting.single_model import SingleModel
from tourcast.models.fitting.state_space import System, rescaled

_UNKNOWN = 1e7  # the variance of a starting state, where all the shocks together have 1
_START = {"noise": 1.0, "level": 0.6, "slope": 0.03, "season": 0.3}  # relative deviations


class Structural(SingleModel):
    """Splits the series into a level, a slope and a season, and lets each of them change."""

    title: ClassVar[str] = "Structural model"
    is_advanced: ClassVar[bool] = True
    longest: ClassVar[int] = 600
    longest_cycle: ClassVar[int] = 12
    name: Literal["structural"] = "structural"
    slope: bool = Field(True, title="Slope", description="Let the level grow or fall.")

    def fit_transformed(self, history: History) -> Fit:
        self.require(history, history.season + self.slope + 5)
        return _StructuralFit(self, history)


class _StructuralFit(Fit):
    def __init__(self, spec: Structural, history: History) -> None:
        self._centre = float(np.nanmean(history.values))
        self._scale = float(np.nanstd(history.values))
        self._parts = ["noise", "level", *["slope"] * spec.slope]
        self._parts += ["season"] * (history.season > 1)
        self._has_slope, self._size = spec.slope, history.season + spec.slope
        start = np.array([_START[part] for part in self._parts])
        relative = scipy.optimize.least_squares(
            lambda sizes: self._residuals(sizes * start, history)[0],
            np.ones(len(start)),
            diff_step=1e-4,
            ftol=1e-5,
            max_nfev=30,
        ).x
        deviations = relative * start
        residuals, variance = self._residuals(deviations, history)
        self._system = self._system_with(deviations)
        self._filtered = self._filter(self._system, history)
        self._unit = variance**0.5
        shares = np.abs(deviations) / np.linalg.norm(deviations)
        spread = max(float(np.mean(residuals**2)), 1e-24) * self._scale**2
        self.summary = Summary(
            spec,
            spec.title,
            self.one_step(history),
            coefficients=tuple(
                Coefficient(f"{part} deviation", float(share * self._unit * self._scale))
                for part, share in zip(self._parts, shares, strict=True)
            ),
            statistics={"Log-likelihood": -len(residuals) / 2 * (np.log(2 * np.pi * spread) + 1)},
        )

    def forecast(self, horizon: int, seed: int = 0) -> Forecast:
        unit = self._system.forecast_after(self._filtered, horizon, seed)
        # A season that was never seen has no bound on its variance, but the forecast needs one.
        distances = np.clip((unit.paths - unit.point) * self._unit, -100, 100)
        return rescaled(Forecast(unit.point, unit.point + distances), self._scale, self._centre)

    def one_step(self, history: History) -> Array:
        filtered = self._filter(self._system, history)
        expected = filtered.forecasts[0] * self._scale + self._centre
        return np.where(_rests_on_data(filtered), expected, np.nan)

    def _filter(self, system: System, history: History) -> Any:
        values = (history.values - self._centre) / self._scale
        return system.filter(values, _UNKNOWN * np.eye(self._size))

    def _system_with(self, deviations: Array) -> System:
        """The state is the level, the slope, then the season's latest values, newest first."""
        variances = deviations**2 / (deviations @ deviations)
        trend = 1 + self._has_slope
        design, transition = np.eye(1, self._size)[0], np.eye(self._size, k=-1)
        transition[:trend, :trend] = np.tri(trend).T
        if self._size > trend:
            design[trend] = 1
            transition[trend] = np.where(np.arange(self._size) < trend, 0, -1)
        shocks = np.pad(variances[1:], (0, self._size + 1 - len(variances)))
        return System(design, transition, np.diag(shocks), variances[0])

    def _residuals(self, deviations: Array, history: History) -> tuple[Array, float]:
        """Residuals whose least squares is maximum likelihood, and the shocks' total variance."""
        checkpoint()
        filtered = self._filter(self._system_with(deviations), history)
        counts = np.isfinite(history.values) & _rests_on_data(filtered)
        variances = filtered.forecasts_error_cov[0, 0, counts]
        errors = filtered.forecasts_error[0, counts] / np.sqrt(variances)
        return errors * np.exp(np.log(variances).mean() / 2), float(np.mean(errors**2))


def _rests_on_data(filtered: Any) -> Array:
    return filtered.forecasts_error_cov[0, 0] < _UNKNOWN / 100
