"""Sample paths for a combination."""

import numpy as np

from tourcast.frozen import Array
from tourcast.models.base import Forecast, History


def pooled_paths(
    forecasts: list[Forecast], weights: Array, point: Array, history: History
) -> Array:
    """A mixture of the members' paths, moved to centre on `point`. An average would be narrower."""
    count = len(forecasts[0].paths)
    source = np.searchsorted(np.cumsum(weights), (np.arange(count) + 0.5) / count)
    paths = np.empty_like(forecasts[0].paths)
    for index, forecast in enumerate(forecasts):
        paths[source == index] = forecast.paths[source == index]
    return np.clip(paths - np.median(paths, axis=0) + point, history.floor, history.ceiling)
