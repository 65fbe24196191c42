"""How much each member of a combination counts."""

import numpy as np
import scipy

from tourcast.errors import TourcastError
from tourcast.frozen import Array

_FEWEST_ERRORS = 4
_SHRINKAGE = 0.5


def minimum_variance_weights(errors: Array) -> Array:
    """Bates and Granger's weights from (members, periods) errors: non-negative, summing to 1.

    Beyond two members the estimate is noisy, so it is shrunk toward equal weights.
    """
    members, periods = errors.shape
    if periods < _FEWEST_ERRORS:
        raise TourcastError("There are too few errors to weigh the models.")
    equal = np.full(members, 1 / members)
    centred = errors - errors.mean(axis=1, keepdims=True)
    size = np.linalg.norm(centred)
    if size == 0:
        return equal
    # Any solution of this problem, once normalised, minimises the variance on the simplex.
    weights, _ = scipy.optimize.nnls(
        np.vstack([centred.T / size, np.ones(members)]), np.r_[np.zeros(periods), 1.0]
    )
    weights /= weights.sum()
    return weights if members == 2 else (1 - _SHRINKAGE) * weights + _SHRINKAGE * equal


def median_shares(points: Array) -> Array:
    """How much of the median each member supplies, over the horizon."""
    members = len(points)
    middle = np.argsort(points, axis=0, kind="stable")[[(members - 1) // 2, members // 2]]
    return np.bincount(middle.ravel(), minlength=members) / middle.size
