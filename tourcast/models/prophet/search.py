"""The most probable Prophet-style curve: a regression with a lasso penalty on the trend's bends."""

from dataclasses import dataclass, field, replace

import numpy as np
import scipy

from tourcast.core.frozen import Array
from tourcast.core.progress import checkpoint

# Prophet's priors, as deviations, on values whose largest is 1.
_LINE_PRIOR, _EFFECT_PRIOR, _NOISE_PRIOR = 5, 10, 0.5
_MOST_STEPS = 30
_REWEIGHTINGS = 60
_SMALLEST_VARIANCE = 1e-12


@dataclass(frozen=True, eq=False)
class Curve:
    cap: float | None
    multiplies: bool
    trend_slopes: Array = field(default_factory=lambda: np.empty(0))  # level, slope, each bend
    effect_slopes: Array = field(default_factory=lambda: np.empty(0))

    def trend(self, line: Array) -> Array:
        return line if self.cap is None else self.cap * scipy.special.expit(line)

    def values(self, line: Array, effects: Array) -> Array:
        return self.trend(line) * (1 + effects) if self.multiplies else self.trend(line) + effects

    def derivatives(self, line: Array, effects: Array) -> tuple[Array, Array]:
        """Of the values, in the line and in the effects."""
        trend, ones = self.trend(line), np.ones(len(line))
        in_line = ones if self.cap is None else trend * (1 - trend / self.cap)
        return (in_line * (1 + effects), trend) if self.multiplies else (in_line, ones)


def most_probable(
    curve: Curve, trend_terms: Array, effect_terms: Array, values: Array, flexibility: float
) -> tuple[Curve, float]:
    """The curve with its slopes, by Gauss-Newton steps, and the deviation of the noise."""
    split, count = trend_terms.shape[1], len(values)
    bends = slice(2, split)
    ridge = np.r_[np.zeros(split), np.full(effect_terms.shape[1], _EFFECT_PRIOR**-2.0)]
    ridge[:2] = _LINE_PRIOR**-2.0

    def parts(slopes: Array) -> tuple[Array, Array]:
        return trend_terms @ slopes[:split], effect_terms @ slopes[split:]

    def cost(slopes: Array) -> float:
        squares = float(np.sum((values - curve.values(*parts(slopes))) ** 2))
        variance = _noise_variance(squares, count)
        misfit = count * np.log(variance) + squares / variance + variance / _NOISE_PRIOR**2
        return (misfit + ridge @ slopes**2) / 2 + np.abs(slopes[bends]).sum() / flexibility

    slopes = np.zeros(len(ridge))
    slopes[0] = scipy.special.logit(values.mean() / curve.cap) if curve.cap else values.mean()
    reached = cost(slopes)
    for _ in range(_MOST_STEPS if curve.cap or curve.multiplies else 1):
        checkpoint()
        in_line, in_effects = curve.derivatives(*parts(slopes))
        design = np.c_[trend_terms * in_line[:, None], effect_terms * in_effects[:, None]]
        targets = values - curve.values(*parts(slopes)) + design @ slopes
        step = _lasso(design, targets, ridge, bends, flexibility) - slopes
        trials = (slopes + step / 2**halvings for halvings in range(8))
        slopes = next((trial for trial in trials if cost(trial) < reached), slopes)
        before, reached = reached, cost(slopes)
        if before - reached < 0.01:
            break
    errors = values - curve.values(*parts(slopes))
    fitted = replace(curve, trend_slopes=slopes[:split], effect_slopes=slopes[split:])
    return fitted, _noise_variance(float(errors @ errors), count) ** 0.5


def _noise_variance(squares: float, count: int) -> float:
    """The most probable one, under a half-normal prior on the deviation."""
    root = np.sqrt(count**2 + 4 * squares / _NOISE_PRIOR**2)
    return max(2 * squares / (count + root), _SMALLEST_VARIANCE)


def _lasso(design: Array, targets: Array, ridge: Array, bends: slice, flexibility: float) -> Array:
    """A run of ridge regressions, each of which penalises most the bends that were smallest."""
    gram, products, total = design.T @ design, design.T @ targets, targets @ targets
    penalties, variance = ridge.copy(), float(targets.var())
    penalties[bends] = flexibility**-2.0
    for _ in range(_REWEIGHTINGS):
        system = gram + np.diag(variance * penalties + 1e-12 * len(targets))
        slopes = scipy.linalg.lapack.dposv(system, products)[1]
        squares = total - slopes @ (2 * products - gram @ slopes)
        variance = _noise_variance(max(squares, 0), len(targets))
        penalties[bends] = 1 / (flexibility * (np.abs(slopes[bends]) + 1e-9))
    return slopes
