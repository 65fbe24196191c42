"""The climb back after an interruption, as a share of what would have been.

The share follows `ceiling - shortfall * 0.5 ** (time / half_life)`. Few points cannot settle all
three, so the ceiling and the half-life have priors, and the curve is their posterior mean.
"""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.robust import median
from tourcast.forecasting.preparing.interruptions import slump_share
from tourcast.forecasting.preparing.normal_year import NormalYear
from tourcast.models.fitting.draws import PATHS

_HALF_LIVES = np.geomspace(0.04, 4, 30)  # in years
# The longer an interruption has lasted, the slower the way back: years lasted, median half-life.
_USUAL_HALF_LIFE = ((0.25, 2), (0.1, 0.6))
_HALF_LIFE_DOUBT = 0.7  # the spread of its log
_CEILING_DOUBT = 0.1
_LOST_IN_A_SLUMP = 0.5  # the expected share of the fall that never comes back
_CLOSED_YEARS, _CLOSED_SHARE = 3, 0.02  # this long at this level, it has closed for good
_YEARS_OF_CURVE = 3
_LOWEST_SHARE = 0.001
_SURPRISE = 0.4  # of the expected gain, in logs


@dataclass(frozen=True)
class RecoveryCurve:
    """Times are in years from the latest point that was used."""

    latest: int
    lowest: float  # the curve stays above this, where it fits the data badly too
    per_year: int
    chances: Array  # (half-lives,)
    means: Array  # (half-lives, 2): ceiling and shortfall
    covariances: Array

    @classmethod
    def fit(cls, values: Array, normal: NormalYear, last: int) -> "RecoveryCurve | None":
        """`last` is the interruption's last place. None where the data show no climb to follow."""
        per_year, onset = len(normal.year), normal.onset
        end = min(len(values), last + 1 + _YEARS_OF_CURVE * per_year)
        trend = normal.trend(end)
        shares = values[onset:end] / normal.flat(end) / trend
        places = _climb(shares, last - onset, per_year)
        if not places.size or (places[-1] <= last - onset and shares[places[-1]] > 0.9):
            return None
        years = (places - places[-1]) / per_year
        # Neighbouring months err together, and the latest say most about what comes next.
        noise = (0.3 + 0.7 * min(shares[places[-1]], 1)) * (0.05 + normal.noise)
        is_early = places[-1] <= last - onset  # months from before a reopening soon say little
        weights = 0.005**-years if is_early else np.maximum(0.15**-years, 0.25)
        weights /= noise**2
        inside = shares[: last - onset + 1]
        lasted = len(inside) / per_year
        slump = slump_share(inside, normal) * min(lasted, 1)
        lost = slump * _LOST_IN_A_SLUMP * np.clip(1 - np.nan_to_num(median(inside), nan=1), 0, 1)
        expected_ceiling = (1 - lost) / trend[last - onset]  # growth resumes where it stopped
        is_closed = lasted > _CLOSED_YEARS and shares[places].max() < _CLOSED_SHARE
        # Yearly totals cannot tell a shutdown from a lasting fall until one of them climbs.
        if is_closed or (per_year == 1 and is_early and len(places) == 1):
            expected_ceiling = shares[places[-1]]

        basis = np.stack(np.broadcast_arrays(1.0, -(0.5 ** (years / _HALF_LIVES[:, None]))), axis=1)
        prior = np.array([(_CEILING_DOUBT * (1 + slump)) ** -2, 1.0])
        prior_mean = np.array([expected_ceiling, 0.0])
        precisions = (basis * weights) @ basis.swapaxes(1, 2) + np.diag(prior)
        pulls = (basis * weights) @ shares[places] + prior * prior_mean
        means = np.linalg.solve(precisions, pulls[..., None])[..., 0]
        evidence = (means * pulls).sum(axis=1) - np.linalg.slogdet(precisions)[1]
        usual = np.interp(lasted, *_USUAL_HALF_LIFE)
        evidence -= (np.log(_HALF_LIVES / usual) / _HALF_LIFE_DOUBT) ** 2
        chances = np.exp((evidence - evidence.max()) / 2)
        latest = onset + int(places[-1])
        lowest = max(0.8 * float(shares[places].min()), _LOWEST_SHARE)
        covariances = np.linalg.inv(precisions)
        return cls(latest, lowest, per_year, chances / chances.sum(), means, covariances)

    @property
    def ceiling(self) -> float:
        return max(float(self.chances @ self.means[:, 0]), self.lowest)

    def at(self, places: np.ndarray) -> Array:
        curves = self._curves(self.means, _HALF_LIVES, places)
        return np.maximum(self.chances @ curves, self.lowest)

    def doubt(self, places: np.ndarray) -> Array:
        """(paths, places): how other curves that fit the data would differ from `at`, as ratios."""
        random = np.random.default_rng(0)
        picks = random.choice(len(self.chances), PATHS, p=self.chances)
        noise = np.linalg.cholesky(self.covariances)[picks] @ random.standard_normal((PATHS, 2, 1))
        both = np.r_[self.latest, places]
        curves = self._curves(self.means[picks] + noise[..., 0], _HALF_LIVES[picks], both)
        # All of them start from where the series is now.
        curves = curves[:, 1:] - curves[:, :1] + self.at(both[:1])
        expected = self.at(both)
        # A recovery can also stall or leap in ways that no smooth curve foresees.
        surprise = np.abs(np.log(expected[1:] / expected[0])).clip(0, 2) * _SURPRISE
        surprises = np.exp(surprise * random.standard_normal((PATHS, 1)))
        highest = max(expected.max(), self.ceiling + 2 * _CEILING_DOUBT)
        return np.clip(curves * surprises, _LOWEST_SHARE, highest) / expected[1:]

    def _curves(self, terms: Array, half_lives: Array, places: np.ndarray) -> Array:
        years = (places - self.latest) / self.per_year
        return terms[:, :1] - terms[:, 1:] * 0.5 ** (years / half_lives[:, None])


def _climb(shares: Array, last: int, per_year: int) -> np.ndarray:
    """The places after the interruption or, while those are few, since its latest low point."""
    known = np.flatnonzero(np.isfinite(shares))
    after, recent = known[known > last], known[-max(3 * per_year // 4, 2) :]
    if len(after) >= len(recent):
        return after
    inside = recent[recent <= last][::-1]
    return recent[recent >= inside[np.argmin(shares[inside])]]
