"""Sample paths put in another order."""

import numpy as np

from tourcast.core.frozen import Array


def ranked_like(model: Array, values: Array) -> Array:
    """Each row's own values, high where the model's are. So every range stays as it was."""
    ranked = np.empty(values.shape, values.dtype)
    np.put_along_axis(ranked, model.argsort(axis=1), np.sort(values, axis=1), axis=1)
    return ranked
