"""The exact Gaussian likelihood of a seasonal ARIMA model, gaps and regressors included.

Filtering the data from a zero state leaves the shocks plus the echoes of two kinds of unknown:
the filter's true starting state, and the missing values. Each echo is a shifted copy of one impulse
response, so one small regression integrates all of them out, and a gap costs little.
"""

import math
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import NDArray

from tourcast.core.frozen import Array

_EDGE = 0.999  # keeps every root off the unit circle
_RIDGE = 1e-9  # for a missing value that nothing identifies, as when every March is missing


class Orders(NamedTuple):
    p: int
    q: int
    seasonal_p: int
    seasonal_q: int
    has_constant: bool  # a mean, or a drift after one difference

    def split(self, values: Sequence[float]) -> list[list[float]]:
        """One list for each of the four polynomials."""
        ends = (0, self.p, self.p + self.q, self.p + self.q + self.seasonal_p, len(values))
        return [list(values[start:end]) for start, end in pairwise(ends)]


class Evaluation(NamedTuple):
    residuals: Array  # least squares on these is maximum likelihood
    log_likelihood: float
    variance: float
    slopes: Array  # the regressors' coefficients, the constant's last
    slope_information: Array


def coefficients_from(free: Sequence[float], orders: Orders) -> list[float]:
    """Stationary AR and invertible MA coefficients from unbounded partial autocorrelations."""
    coefficients = []
    for sign, part in zip((1, -1, 1, -1), orders.split(free), strict=True):
        terms: list[float] = []
        for value in part:
            partial = _EDGE * math.sin(value)
            terms = [a - partial * b for a, b in zip(terms, terms[::-1], strict=True)] + [partial]
        coefficients += [sign * term for term in terms]
    return coefficients


def polynomials(coefficients: Sequence[float], orders: Orders, season: int) -> tuple[Array, Array]:
    """The AR and MA lag polynomials, each multiplied by its seasonal counterpart."""

    def product(plain: list[float], seasonal: list[float], sign: int) -> Array:
        terms = [0.0] * (len(plain) + season * len(seasonal) + 1)
        for turn, outer in enumerate([1.0, *(sign * each for each in seasonal)]):
            terms[turn * season] += outer
            for lag, inner in enumerate(plain, turn * season + 1):
                terms[lag] += sign * outer * inner
        return np.array(terms)

    ar, ma, seasonal_ar, seasonal_ma = orders.split(coefficients)
    return product(ar, seasonal_ar, -1), product(ma, seasonal_ma, 1)


class Likelihood:
    """For one series and one way of differencing it, under any orders."""

    def __init__(self, values: Array, regressors: Array, differences: Array, season: int) -> None:
        """`regressors` is (count, periods), and its last row is the constant's."""
        self.season = season
        gaps = np.flatnonzero(np.isnan(values))
        lost = len(differences) - 1

        def differenced(rows: Array) -> Array:
            return scipy.signal.lfilter(differences, 1, rows)[:, lost:]

        # A gap among the first values has only part of its echo inside the differenced data.
        early, self._gap_starts = gaps[gaps < lost], gaps[gaps >= lost] - lost
        early_dummies = np.arange(len(values)) == early[:, None]
        rows = differenced(np.vstack([early_dummies, np.nan_to_num(values), regressors]))
        self._length, self._early = rows.shape[1], len(early)
        self.observations = self._length - len(gaps)
        gap_dummy = np.r_[differences, np.zeros(self._length)][: self._length]
        self._rows = np.vstack([gap_dummy, rows]) if self._gap_starts.size else rows
        self._impulse = np.eye(1, self._length)[0]
        # Row k of `_shifted` is whatever is written to `_response`, delayed by k periods.
        padded = np.zeros(2 * self._length)
        self._response = padded[self._length :]
        self._shifted = np.lib.stride_tricks.sliding_window_view(padded, self._length)[::-1]

    def __call__(self, coefficients: Sequence[float], orders: Orders) -> Evaluation:
        ar, ma = polynomials(coefficients, orders, self.season)
        states = max(len(ar), len(ma), 2) - 1
        ar, ma = _padded(ar, states + 1), _padded(ma, states + 1)
        filtered = scipy.signal.lfilter(
            ar, ma, self._rows if orders.has_constant else self._rows[:-1]
        )
        self._response[:] = scipy.signal.lfilter(self._impulse[:1], ma, self._impulse)
        blocks = [self._shifted[:states].copy()]
        if self._gap_starts.size:
            self._response[:] = filtered[0]
            blocks.append(self._shifted[self._gap_starts])
            filtered = filtered[1:]
        rows = np.concatenate([*blocks, filtered])
        unknowns = len(rows) - len(filtered) + self._early
        echoes, data = rows[:unknowns], rows[unknowns:]

        system = (rows @ rows.T)[:unknowns]
        has_ar = bool(orders.p or orders.seasonal_p)
        system[:states] = _state_covariance(ar, ma, has_ar) @ system[:states]
        diagonal = system.reshape(-1)[:: len(rows) + 1]
        diagonal[:states] += 1
        diagonal[states:] += _RIDGE
        factors, _, sizes, _ = scipy.linalg.lapack.dgesv(system[:, :unknowns], system[:, unknowns:])
        log_determinant = float(np.log(np.abs(factors.diagonal())).sum())
        return self._concentrated(data, data - sizes.T @ echoes, log_determinant)

    def _concentrated(self, data: Array, shocks: Array, log_determinant: float) -> Evaluation:
        """Solve for the slopes and the variance. Row 0 is the series; the rest are regressors."""
        products = data @ shocks.T
        total, residuals, slopes = products[0, 0], shocks[0], products[0, 1:]
        if slopes.size:
            slopes = scipy.linalg.lapack.dgesv(products[1:, 1:], slopes)[2]
            total -= slopes @ products[0, 1:]
            residuals = residuals - slopes @ shocks[1:]
        count = self.observations
        variance = max(float(total) / count, 1e-14)
        scaled = np.empty(self._length + 1)
        scaled[:-1] = residuals
        scaled[-1] = math.sqrt(max(total - residuals @ residuals, 0))  # the starting state's share
        scaled *= math.exp(log_determinant / (2 * count))
        log_likelihood = -0.5 * (count * (math.log(2 * math.pi * variance) + 1) + log_determinant)
        return Evaluation(scaled, log_likelihood, variance, slopes, products[1:, 1:])


def _padded(polynomial: Array, length: int) -> Array:
    if len(polynomial) == length:
        return polynomial
    padded = np.zeros(length)
    padded[: len(polynomial)] = polynomial
    return padded


class _Places(NamedTuple):
    """Index tables that turn a polynomial into a matrix. Past its end they find a zero."""

    hankel: NDArray[np.intp]  # [i, j] is term i + j + 1
    lower: NDArray[np.intp]  # [i, j] is term i - j
    toeplitz: NDArray[np.intp]  # [i, j] is term |i - j|
    # With `fold`, term j is added to [k, |k - j|] of a flattened matrix.
    term: NDArray[np.intp]
    fold: NDArray[np.intp]


@lru_cache(maxsize=64)
def _places(states: int) -> _Places:
    size = states + 1
    i, j = np.indices((states, states))
    k, term = np.indices((size, size)).reshape(2, -1)
    hankel, lower = np.minimum(i + j + 1, size), np.where(i < j, size, i - j)
    return _Places(hankel, lower, np.abs(i - j), term, k * size + np.abs(k - term))


def _state_covariance(ar: Array, ma: Array, has_ar: bool) -> Array:
    """The covariance of what values and shocks before the data add to its first periods."""
    size = len(ma)
    places, ma_and_zero = _places(size - 1), _padded(ma, size + 1)
    if not has_ar:
        from_shocks = ma_and_zero[places.hankel]
        return from_shocks @ from_shocks
    weights = scipy.signal.lfilter(ma, ar, _padded(ar[:1], size))
    # The autocovariances solve: sum over j of ar[j] * gamma[|k - j|] = sum of ma[k + j] * psi[j].
    equations = np.bincount(places.fold, ar[places.term], size * size).reshape(size, size)
    gamma = scipy.linalg.lapack.dgesv(equations, np.correlate(ma, weights, "full")[size - 1 :])[2]
    ar_matrix, ma_matrix = _padded(ar, size + 1)[places.lower], ma_and_zero[places.lower]
    return ar_matrix @ gamma[places.toeplitz] @ ar_matrix.T - ma_matrix @ ma_matrix.T
