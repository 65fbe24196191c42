"""The random numbers behind every sample path."""

from functools import lru_cache

import numpy as np

from tourcast.core.frozen import Array

PATHS = 1000


@lru_cache(maxsize=4)
def normal_draws(horizon: int, seed: int) -> Array:
    """Standard normal shocks, (paths, horizon). A longer horizon only adds columns.

    Each path has its mirror image, so that the paths centre on the point forecast.
    """
    half = np.random.default_rng(seed).standard_normal((horizon, PATHS // 2))
    half /= np.sqrt((half**2).mean(axis=1, keepdims=True))
    draws = np.hstack([half, -half]).T
    draws.flags.writeable = False
    return draws


def wandering_draws(horizon: int, seed: int) -> Array:
    """Standard normal in every period, and carried over from one to the next."""
    return normal_draws(horizon, seed).cumsum(axis=1) / np.sqrt(np.arange(1, horizon + 1))
