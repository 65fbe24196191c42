"""Maximum-likelihood estimates, and a stepwise search for the orders."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import scipy

from tourcast.core.frozen import Array
from tourcast.core.progress import checkpoint
from tourcast.models.fitting.criteria import Criterion, information_criterion
from tourcast.models.sarima.likelihood import Evaluation, Likelihood, Orders, coefficients_from

# Log-likelihood gains below which an optimiser stops: for ranking candidates, and for the winner.
_ROUGH, _FINE = 0.3, 1e-4
_STARTS = ((0, 1, 0, 1), (1, 0, 1, 0), (1, 1, 0, 1))
_STEPS = (
    *(
        tuple(step * (place == moved) for place in range(4))
        for moved in range(4)
        for step in (-1, 1)
    ),
    (1, 1, 0, 0),
    (-1, -1, 0, 0),
    (1, -1, 0, 0),
    (-1, 1, 0, 0),
)


@dataclass(frozen=True)
class Estimate:
    orders: Orders
    free: tuple[float, ...]
    evaluation: Evaluation

    @property
    def coefficients(self) -> list[float]:
        return coefficients_from(self.free, self.orders)

    def criterion(self, name: Criterion, observations: int) -> float:
        parameters = len(self.free) + len(self.evaluation.slopes) + 1
        return information_criterion(name, self.evaluation.log_likelihood, parameters, observations)


def estimate(
    likelihood: Likelihood, orders: Orders, neighbour: Estimate | None, tolerance: float
) -> Estimate:
    """Start from a neighbour's partial autocorrelations, so that a few steps are enough."""
    checkpoint()
    known = neighbour.orders.split(neighbour.free) if neighbour else [[0.3], [0.4], [0.2], [0.5]]
    start = [
        (part + [0.02] * count)[place]
        for part, count in zip(known, orders[:4], strict=True)
        for place in range(count)
    ]
    seen: dict[tuple[float, ...], Evaluation] = {}

    def residuals(free: Array) -> Array:
        key = tuple(free.tolist())
        if key not in seen:
            seen[key] = likelihood(coefficients_from(key, orders), orders)
        return seen[key].residuals

    best = np.array(start)
    if start:
        best = scipy.optimize.leastsq(
            residuals,
            best,
            ftol=2 * tolerance / likelihood.observations,
            epsfcn=1e-10,
            factor=1,
            diag=np.ones(len(start)),
            maxfev=40 * (len(start) + 1),
            full_output=True,  # or it warns, instead of just stopping, at `maxfev`
        )[0]
    residuals(best)
    return Estimate(orders, tuple(best.tolist()), seen[tuple(best.tolist())])


def search(
    likelihood: Likelihood, lowest: Orders, highest: Orders, criterion: Criterion
) -> tuple[Estimate, dict[Orders, float]]:
    """The best orders within bounds, and the criterion of each candidate tried."""
    if lowest == highest:
        only = estimate(likelihood, lowest, None, _FINE)
        return only, {lowest: only.criterion(criterion, likelihood.observations)}
    estimates: dict[Orders, Estimate] = {}
    scores: dict[Orders, float] = {}

    def attempt(wanted: tuple[int, ...], neighbour: Estimate | None) -> None:
        *counts, constant = (
            min(max(each), top) for *each, top in zip(wanted, lowest, highest, strict=True)
        )
        orders = Orders._make((*counts, bool(constant)))
        if orders not in estimates:
            estimates[orders] = estimate(likelihood, orders, neighbour, _ROUGH)
            score = estimates[orders].criterion(criterion, likelihood.observations)
            scores[orders] = score if math.isfinite(score) else math.inf

    def best() -> Estimate:
        return estimates[min(scores, key=scores.__getitem__)]

    for start in _STARTS:
        attempt((*start, True), None)
    explored = None
    while explored is not best():
        explored = best()
        for wanted in _neighbours(explored.orders):
            attempt(wanted, explored)
            if best() is not explored:
                break
    winner = estimate(likelihood, best().orders, best(), _FINE)
    scores[winner.orders] = winner.criterion(criterion, likelihood.observations)
    return winner, scores


def _neighbours(orders: Orders) -> Iterator[tuple[int, ...]]:
    for step in _STEPS:
        yield (*(a + b for a, b in zip(orders[:4], step, strict=True)), orders.has_constant)
    yield (*orders[:4], not orders.has_constant)


def standard_errors(likelihood: Likelihood, fit: Estimate) -> Array:
    """From the curvature of the likelihood: the ARMA coefficients', then the slopes'."""
    centre, count, step = np.array(fit.coefficients), len(fit.free), 1e-4

    def height(*moves: int) -> float:
        moved = centre + step * np.bincount(np.array(moves, dtype=int), minlength=count)
        return likelihood(moved.tolist(), fit.orders).log_likelihood

    sides = [height(i) for i in range(count)]
    curvature = np.empty((count, count))
    for i in range(count):
        for j in range(i + 1):
            bend = sides[i] + sides[j] - height(i, j) - fit.evaluation.log_likelihood
            curvature[i, j] = curvature[j, i] = bend / step**2
    information = (curvature, fit.evaluation.slope_information / fit.evaluation.variance)
    variances = np.concatenate([np.linalg.pinv(each).diagonal() for each in information])
    return np.sqrt(np.where(variances > 0, variances, np.nan))
