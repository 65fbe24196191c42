"""What a series was like just before an interruption."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.robust import changes, logs, median, spread

_YEARS_OF_SHAPE = 3
_YEARS_OF_NOISE = 8
_FEWEST_CHANGES = 4
_ASSUMED_NOISE = 0.15
_YEARLY_GROWTH_RANGE = (-0.02, 0.08)  # faster growth seldom lasts through a crisis


@dataclass(frozen=True)
class NormalYear:
    onset: int
    year: Array  # the last normal year, from the onset's position on; NaN in a closed season
    growth: float  # in logs, per period
    noise: float  # the spread of year-on-year changes, in logs

    @classmethod
    def before(cls, values: Array, onset: int, per_year: int) -> "NormalYear":
        padded = np.r_[np.full(_YEARS_OF_SHAPE * per_year, np.nan), values[:onset]]
        years = padded[-_YEARS_OF_SHAPE * per_year :].reshape(-1, per_year)
        years = np.where(years > 0, years, np.nan)
        # Bring earlier years to the last one's level, then let them outvote its odd periods.
        year = median((years * median(years[-1] / years)[:, None]).T)
        yearly = changes(logs(values[:onset]), per_year)[-_YEARS_OF_NOISE * per_year :]
        if np.isfinite(yearly).sum() < _FEWEST_CHANGES:
            return cls(onset, year, 0, _ASSUMED_NOISE)
        growth = float(median(yearly))
        noise = float(spread(yearly - growth))
        return cls(onset, year, float(np.clip(growth, *_YEARLY_GROWTH_RANGE)) / per_year, noise)

    def flat(self, end: int) -> Array:
        """From the onset to `end`, had every year been like the last normal one."""
        return np.resize(self.year, end - self.onset)

    def trend(self, end: int) -> Array:
        """From the onset to `end`, the growth on that year had nothing happened."""
        return np.exp(self.growth * (np.arange(end - self.onset) + (len(self.year) + 1) / 2))
