"""The seasonal profile: cycles and holidays on a level whose swings fade, some fast, some slowly."""

from typing import ClassVar, Literal

import numpy as np
import scipy

from tourcast.frozen import Array
from tourcast.models.base import Coefficient, Fit, Forecast, History, Summary
from tourcast.models.single import SingleModel
from tourcast.models.state_space import System, rescaled

_ODD = 3  # deviations from the recent median past which a value is pulled in
_RATIO = 4  # between the lifetime of one kind of swing and the next


class Profile(SingleModel):
    """Learns the usual day, week and year, and how long a departure from them tends to last."""

    title: ClassVar[str] = "Seasonal profile"
    is_advanced: ClassVar[bool] = True
    longest: ClassVar[int] = 20_000
    longest_cycle: ClassVar[int] = 20_000
    name: Literal["profile"] = "profile"

    def needs_cycles_removed(self, history: History) -> bool:
        return bool(history.seasons)

    def fit_transformed(self, history: History) -> Fit:
        self.require(history, 8)
        return _ProfileFit(self, history)


class _ProfileFit(Fit):
    def __init__(self, spec: Profile, history: History) -> None:
        self._length = len(history.values)
        self._centre, self._scale = np.nanmean(history.values), float(np.nanstd(history.values))
        values = (history.values - self._centre) / self._scale
        self._drift = _steady_growth(values)
        values = values - self._drift * np.arange(self._length)
        self._window = (7 * history.season if history.season > 12 else 7) | 1
        distances = np.abs(values - _recent_median(values, self._window))
        self._limit = _ODD * float(np.nanquantile(distances, 0.9)) / 1.645 or np.inf
        lifetimes, variances = _swings(values)
        keeps = np.exp(-1 / lifetimes)
        self._start = np.diag([*variances[1:-1], 1e4])
        self._system = System(
            design=np.ones(len(keeps) + 1),
            transition=np.diag([*keeps, 1]),
            shocks=np.diag(variances[1:] * [*(1 - keeps**2), 1]),
            noise=max(variances[0], 1e-12),
        )
        self._filtered = self._system.filter(self._tamed(history), self._start)
        coefficients = (Coefficient("drift", self._drift * self._scale),)
        self.summary = Summary(spec, spec.title, self.one_step(history), coefficients=coefficients)

    def forecast(self, horizon: int, seed: int = 0) -> Forecast:
        forecast = self._system.forecast_after(self._filtered, horizon, seed)
        return rescaled(forecast, self._scale, self._line(self._length + horizon)[self._length :])

    def one_step(self, history: History) -> Array:
        expected = self._system.filter(self._tamed(history), self._start).forecasts[0]
        return np.r_[np.nan, (expected * self._scale + self._line(len(expected)))[1:]]

    def _line(self, length: int) -> Array:
        return self._centre + self._scale * self._drift * np.arange(length)

    def _tamed(self, history: History) -> Array:
        values = (history.values - self._line(len(history.values))) / self._scale
        usual = _recent_median(values, self._window)
        return np.clip(values, usual - self._limit, usual + self._limit)


def _recent_median(values: Array, window: int) -> Array:
    """Of each known value and those just before it."""
    known = np.isfinite(values)
    medians = np.full(len(values), np.nan)
    padded = np.r_[np.full(window, values[known][0]), values[known]]
    medians[known] = scipy.ndimage.median_filter(padded, window, origin=window // 2)[window:]
    return medians


def _steady_growth(values: Array) -> float:
    """The usual growth in a period, shrunk as far as it has been unsteady."""
    lag = max(len(values) // 6, 1)
    changes = (values[lag:] - values[:-lag]) / lag
    changes = changes[np.isfinite(changes)]
    usual = float(np.median(changes)) if changes.size else 0
    return usual**3 / (usual**2 + changes.var()) if usual else 0


def _swings(values: Array) -> tuple[Array, Array]:
    """Lifetimes of swings, and the variances of the noise, of each swing and of a random walk's
    step: those that best give the mean squared change over every distance.
    """
    reach = max(len(values) // 5, 2)
    lifetimes = 1.5 * _RATIO ** np.arange(np.ceil(np.log(reach / 1.5) / np.log(_RATIO)))
    lags = np.unique(np.geomspace(1, reach, 30).round().astype(int))
    squares = np.array([_mean_square(values[lag:] - values[:-lag]) for lag in lags])
    lags, squares = lags[squares > 0], squares[squares > 0]
    if not lags.size:
        return lifetimes, np.r_[np.nanvar(values), np.zeros(len(lifetimes) + 1)]
    shapes = np.c_[np.full(len(lags), 2), 2 - 2 * np.exp(-lags[:, None] / lifetimes), lags]
    variances, _ = scipy.optimize.nnls(shapes / squares[:, None], np.ones(len(lags)), maxiter=500)
    return lifetimes, variances


def _mean_square(changes: Array) -> float:
    """With the largest hundredth capped, so that a few odd days do not set it."""
    squares = changes[np.isfinite(changes)] ** 2
    if not squares.size:
        return 0
    return float(np.minimum(squares, np.quantile(squares, 0.99) or np.inf).mean())
