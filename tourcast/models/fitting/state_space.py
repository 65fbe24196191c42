"""Linear state-space systems with one observed series. statsmodels runs the filter."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.progress import checkpoint
from tourcast.models.fitting.base import Forecast
from tourcast.models.fitting.draws import PATHS, normal_draws


@dataclass(frozen=True, eq=False)
class System:
    """value = design @ state + noise; next state = transition @ state + shocks."""

    design: Array
    transition: Array
    shocks: Array  # their covariance
    noise: float  # its variance

    def filter(self, values: Array, start: Array) -> Any:
        """statsmodels' results, from a zero state whose covariance is `start`."""
        from statsmodels.tsa.statespace.kalman_filter import KalmanFilter

        size = len(self.design)
        model = KalmanFilter(
            k_endog=1,
            k_states=size,
            design=self.design[None],
            transition=self.transition,
            selection=np.eye(size),
            state_cov=self.shocks,
            obs_cov=[[self.noise]],
            tolerance=0,
        )
        model.bind(np.array(values, dtype=float))
        model.initialize_known(np.zeros(size), start)
        return model.filter()

    def forecast(self, state: Array, covariance: Array, horizon: int, seed: int) -> Forecast:
        """From the state of the first period ahead. Each path is filtered as if it were data,
        so that one draw a period serves however many shocks there are.
        """
        # Run 0 gets no shocks, and becomes the point forecast.
        draws = np.c_[np.zeros(horizon), normal_draws(horizon, seed).T]
        states = np.repeat(state[:, None], PATHS + 1, axis=1)
        for draw in draws:
            checkpoint()
            shared = covariance @ self.design
            deviation = max(float(self.design @ shared) + self.noise, 1e-24) ** 0.5
            gain = shared / deviation
            expected = self.design @ states
            states = self.transition @ (states + np.outer(gain, draw))
            covariance = self.transition @ (covariance - np.outer(gain, gain)) @ self.transition.T
            covariance = (covariance + covariance.T) / 2 + self.shocks
            draw[:] = expected + deviation * draw
        return Forecast(draws[:, 0], draws[:, 1:].T)

    def forecast_after(self, filtered: Any, horizon: int, seed: int) -> Forecast:
        state, covariance = filtered.predicted_state[:, -1], filtered.predicted_state_cov[..., -1]
        return self.forecast(state, covariance, horizon, seed)


def rescaled(forecast: Forecast, scale: float, shift: Array | float) -> Forecast:
    return Forecast(forecast.point * scale + shift, forecast.paths * scale + shift)
