"""Single odd days, such as a strike or a storm, which must not move a forecast's level."""

import numpy as np
import scipy

from tourcast.core.frozen import Array

_ODD = 2  # times the distance from the recent median that nine values in ten keep within


class OddValues:
    """Learnt from values without cycles. A new level passes once it has held for four days."""

    def __init__(self, values: Array, day: int) -> None:
        self._window = 7 * day | 1
        distances = np.abs(values - self._recent_median(values))
        limit = _ODD * float(np.nanquantile(distances, 0.9))
        self._limit = limit if limit > 1e-6 * np.nanstd(values) else np.inf

    def replaced(self, values: Array) -> Array:
        """Each by the median of the week up to it, so that nothing later is used."""
        usual = self._recent_median(values)
        return np.where(np.abs(values - usual) > self._limit, usual, values)

    def _recent_median(self, values: Array) -> Array:
        known, window = np.isfinite(values), self._window
        medians = np.full(len(values), np.nan)
        padded = np.r_[np.full(window, values[known][0]), values[known]]
        medians[known] = scipy.ndimage.median_filter(padded, window, origin=window // 2)[window:]
        return medians
