"""Medians and spreads that skip gaps, and are NaN rather than a warning where all is a gap."""

import numpy as np

from tourcast.core.frozen import Array


def median(values: Array) -> Array:
    """Along the last axis."""
    if not values.shape[-1]:
        return np.full(values.shape[:-1], np.nan)
    ordered = np.sort(values)  # NaN sorts last
    count = np.isfinite(ordered).sum(axis=-1, keepdims=True)
    middle = np.concatenate([np.maximum(count - 1, 0) // 2, count // 2], axis=-1)
    return np.take_along_axis(ordered, middle, axis=-1).mean(axis=-1)


def spread(deviations: Array) -> Array:
    """A standard deviation that a few wild values do not move."""
    return 1.4826 * median(np.abs(deviations))


def neighbours(values: Array, before: int, after: int, stride: int = 1) -> Array:
    """(periods, neighbours): the values around each period, itself left out."""
    padded = np.pad(values, (before * stride, after * stride), constant_values=np.nan)
    windows = np.lib.stride_tricks.sliding_window_view(padded, (before + after) * stride + 1)
    return np.delete(windows[:, ::stride], before, axis=1)


def logs(values: Array) -> Array:
    """A zero counts as a hundredth of the usual value, so that a collapse has a size."""
    usual = median(np.where(values > 0, values, np.nan))
    return np.log(np.where(values == 0, usual / 100, values))


def changes(values: Array, lag: int) -> Array:
    return values - np.r_[np.full(lag, np.nan), values][: len(values)]


def runs(flags: np.ndarray) -> list[tuple[int, int]]:
    """The first and last place of each unbroken stretch of true values."""
    edges = np.flatnonzero(np.diff(np.r_[False, flags, False]))
    return list(zip(edges[::2].tolist(), (edges[1::2] - 1).tolist(), strict=True))


def mean_of_known(values: Array) -> float:
    known = values[np.isfinite(values)]
    return float(known.mean()) if known.size else np.nan
