"""Made-up weekly and finer series, each with the truth that its noise hides."""

import numpy as np

from tourcast.models.fitting.base import History

WEEKLY = (365.25 / 7,)
DAILY = (7.0, 365.25)
HOURLY = (24.0, 168.0, 8766.0)
FIVE_MINUTES = (169.0, 845.0, 845 * 365.25 / 7)


def truth(seasons, length):
    """A slowly growing level, times a wave for each cycle."""
    times = np.arange(length)
    values = 1000 * (1 + 0.03 * times / seasons[-1])
    for cycle in seasons:
        values = values * (1 + 0.25 * np.sin(2 * np.pi * times / cycle + 1))
    return values


def noisy(values, seasons, seed=0, noise=0.03, **fields):
    shocks = np.random.default_rng(seed).normal(0, noise, len(values))
    return History(values * np.exp(shocks), seasons, floor=0, **fields)


def error(forecast, actual):
    return np.abs(forecast - actual).sum() / np.abs(actual).sum()
