"""What every single model shares: transforms, bounds, empty ends, closed seasons, constants."""

from abc import abstractmethod
from dataclasses import replace
from typing import ClassVar

import numpy as np

from tourcast.errors import TourcastError
from tourcast.frozen import Array, Mask
from tourcast.models.base import Fit, Forecast, History, Regressor, Spec, Summary
from tourcast.models.draws import PATHS
from tourcast.models.transforms import TRANSFORMS, TransformName, usable_transform
from tourcast.progress import checkpoint


class SingleModel(Spec):
    longest: ClassVar[int] = 3000  # older periods add time, and no accuracy
    transform: TransformName = "sqrt"

    @abstractmethod
    def fit_transformed(self, history: History) -> Fit:
        """Fit values that are transformed, not constant, and known at both ends.

        They can have gaps and be of any size, so standardise them before a search.
        """

    def fit(self, history: History) -> Fit:
        checkpoint()
        if not history.known:
            raise TourcastError("There are no values to learn from.")
        return _OnOriginalScale(self, history)

    def require(self, history: History, needed: int) -> None:
        if history.known < needed:
            raise TourcastError(
                f"{self.title} needs at least {needed} values, and there are {history.known}."
            )


def closed_positions(history: History) -> Mask:
    """By position in the cycle, whether it was zero in its last three turns (or both of two)."""
    season = history.season
    closed = np.zeros(season, dtype=bool)
    if season == 1 or np.nanmin(history.values) != 0:
        return closed
    for position in range(season):
        turns = history.values[position::season]
        latest = turns[np.isfinite(turns)][-3:]
        closed[position] = len(latest) >= 2 and not latest.any()
    return closed


class _OnOriginalScale(Fit):
    def __init__(self, spec: SingleModel, history: History) -> None:
        known = np.flatnonzero(np.isfinite(history.values))
        known = known[known > known[-1] - spec.longest]
        self._history = history
        self._first, self._after_last = int(known[0]), int(known[-1]) + 1
        self._closed = closed_positions(history)
        transform = usable_transform(spec.transform, history.values)
        self._transform = TRANSFORMS[transform]
        inner = self._inner_history(history, self._after_last)
        is_constant = np.nanmin(inner.values) == np.nanmax(inner.values)
        self._fit = _Constant(spec, inner) if is_constant else spec.fit_transformed(inner)
        summary = self._fit.summary
        notes = summary.notes
        if transform != spec.transform and spec.transform == "log":
            notes += (f"{spec.title} cannot take the log of values that reach zero.",)
        self.summary = replace(
            summary,
            fitted=self._over_history(summary.fitted, len(history.values)),
            chosen={**summary.chosen, "transform": transform},
            notes=notes,
        )

    def forecast(self, horizon: int, seed: int = 0) -> Forecast:
        length = len(self._history.values)
        unseen = length - self._after_last
        inner = self._fit.forecast(unseen + horizon, seed)
        before = np.full(self._first, np.nan)
        return Forecast(
            point=self._restored(inner.point[unseen:], length),
            paths=self._restored(inner.paths[:, unseen:], length),
            components={name: np.r_[before, part] for name, part in inner.components.items()},
        )

    def one_step(self, history: History) -> Array:
        length = len(history.values)
        return self._over_history(self._fit.one_step(self._inner_history(history, length)), length)

    def _inner_history(self, history: History, end: int) -> History:
        def trimmed(series: tuple[Regressor, ...], end: int | None) -> tuple[Regressor, ...]:
            return tuple(replace(one, values=one.values[self._first : end]) for one in series)

        # Later data can leave the domain of a transform that suited the fit.
        with np.errstate(invalid="ignore", divide="ignore"):
            values = self._transform.forward(history.values[self._first : end])
        return History(
            values=np.where(np.isfinite(values), values, np.nan),
            seasons=history.seasons,
            phase=history.phase + self._first,
            regressors=trimmed(history.regressors, None),
            partners=trimmed(history.partners, end),
        )

    def _over_history(self, inner: Array, length: int) -> Array:
        values = np.full(length, np.nan)
        values[self._first : self._first + len(inner)] = self._restored(inner, self._first)
        return values

    def _restored(self, inner: Array, start: int) -> Array:
        values = np.clip(
            self._transform.backward(inner), self._history.floor, self._history.ceiling
        )
        if self._closed.any():
            values[..., self._closed[(start + np.arange(inner.shape[-1])) % len(self._closed)]] = 0
        return values


class _Constant(Fit):
    def __init__(self, spec: Spec, history: History) -> None:
        self._value = history.values[0]
        self.summary = Summary(spec, "Constant", self.one_step(history))

    def forecast(self, horizon: int, seed: int = 0) -> Forecast:
        return Forecast(np.full(horizon, self._value), np.full((PATHS, horizon), self._value))

    def one_step(self, history: History) -> Array:
        return np.full(len(history.values), self._value)
