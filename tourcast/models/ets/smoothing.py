"""The exponential smoothing recursion, run for many parameter sets or paths at once."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array

# The rows of a parameter table. The trend's and the season's weights are shares of the most that
# each may be, so that every bound is a constant. Starting seasonal states follow from `SEASONS`.
ALPHA, BETA_SHARE, GAMMA_SHARE, PHI, LEVEL, SLOPE, SEASONS = range(7)


@dataclass
class Smoother:
    """One column for each run. A multiplicative season is held as its factor less 1."""

    alpha: Array
    beta: Array
    gamma: Array
    phi: Array
    level: Array
    slope: Array
    seasons: list[Array]
    multiplies: Array | None  # 1 where the season multiplies, 0 where it adds; None if all add
    time: int = 0

    @classmethod
    def from_table(cls, table: Array, multiplies: Array) -> "Smoother":
        alpha, free = table[ALPHA], table[SEASONS:]
        return cls(
            alpha,
            alpha * table[BETA_SHARE],
            (1 - alpha) * table[GAMMA_SHARE],
            table[PHI],
            table[LEVEL],
            table[SLOPE],
            [*free, -free.sum(axis=0)],
            multiplies if multiplies.any() else None,
        )

    def run(self, values: Array) -> Array:
        """One-step forecasts, (periods, runs). A gap passes without an update."""
        expected = []
        for value in values.tolist():
            expected.append(forecast := self.advance())
            if value == value:
                self.learn(value - forecast)
        return np.array(expected)

    def advance(self) -> Array:
        """Move to the next period, and forecast it."""
        self.slope = self.phi * self.slope
        self.level = self.level + self.slope
        self._position = self.time % len(self.seasons)
        self.time += 1
        season = self.seasons[self._position]
        if self.multiplies is None:
            return self.level + season
        self._reach = self.multiplies * (self.level - 1.0) + 1.0
        return self.level + season * self._reach

    def learn(self, error: Array) -> None:
        season = self.seasons[self._position]
        seasonal_error = error
        if self.multiplies is not None:
            seasonal_error = error / self._reach
            error = error / (self.multiplies * season + 1.0)
        self.level = self.level + self.alpha * error
        self.slope = self.slope + self.beta * error
        self.seasons[self._position] = season + self.gamma * seasonal_error
