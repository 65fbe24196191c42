"""A combination of models, which is a model too."""

from dataclasses import replace
from typing import ClassVar, Literal

import numpy as np
from pydantic import Field

from tourcast.errors import TourcastError
from tourcast.frozen import Array, Frozen
from tourcast.models.base import AnySpec, Fit, Forecast, History, Spec, Summary
from tourcast.models.calibration import pooled_paths
from tourcast.models.weights import median_shares, minimum_variance_weights

# What a numerical library raises when data defeat it.
_FAILURES = (ValueError, ArithmeticError)


class Member(Frozen):
    spec: AnySpec
    enabled: bool = True


class Combination(Spec):
    """Several models at once. Their errors partly cancel."""

    title: ClassVar[str] = "Combination"
    name: Literal["combination"] = "combination"
    members: tuple[Member, ...] = Field((), title="Members", max_length=30)
    rule: Literal["median", "mean", "minimum variance"] = Field(
        "median",
        title="Combine by",
        description="Minimum variance trusts the members that erred least on periods that they "
        "had not seen.",
    )

    def fit(self, history: History) -> Fit:
        specs = [member.spec for member in self.members if member.enabled]
        if not specs:
            raise TourcastError("No model is switched on: tick at least one.")
        fits, reasons = [], []
        for spec in specs:
            try:
                fits.append(spec.fit(history))
            except _FAILURES as error:
                is_refusal = isinstance(error, TourcastError)
                reasons.append(str(error) if is_refusal else f"{spec.title} could not be fitted.")
        reasons = list(dict.fromkeys(reasons))
        if not fits:
            raise TourcastError(" ".join(reasons))
        return _CombinedFit(self, history, fits, [f"Skipped: {reason}" for reason in reasons])


class _CombinedFit(Fit):
    def __init__(
        self, spec: Combination, history: History, fits: list[Fit], notes: list[str]
    ) -> None:
        self._history, self._fits, self._rule = history, fits, spec.rule
        self._weights: Array = np.full(len(fits), 1 / len(fits))
        if spec.rule == "minimum variance" and len(fits) > 1:
            try:
                self._weights = minimum_variance_weights(self._unseen_errors())
            except _FAILURES:
                notes.append("The series is too short to weigh the models, so they count equally.")
        members = tuple(fit.summary for fit in fits)
        self.summary = Summary(
            spec,
            f"{spec.rule.capitalize()} of {len(fits)} models" if fits[1:] else members[0].label,
            self._combined(np.array([member.fitted for member in members])),
            members=members,
            notes=tuple(dict.fromkeys([*notes, *(n for member in members for n in member.notes)])),
        )

    def forecast(self, horizon: int, seed: int = 0) -> Forecast:
        forecasts = [fit.forecast(horizon, seed) for fit in self._fits]
        points = np.array([forecast.point for forecast in forecasts])
        point = self._combined(points)
        shares = median_shares(points) if self._rule == "median" else self._weights
        return Forecast(
            point,
            pooled_paths(forecasts, self._weights, point, self._history),
            members=tuple(points),
            weights=tuple(shares.tolist()),
            components=next((each.components for each in forecasts if each.components), {}),
        )

    def one_step(self, history: History) -> Array:
        return self._combined(np.array([fit.one_step(history) for fit in self._fits]))

    def _combined(self, lines: Array) -> Array:
        if self._rule == "median":
            return np.median(lines, axis=0)
        return self._weights @ lines

    def _unseen_errors(self) -> Array:
        """Refit without the latest periods, then forecast each of those one step ahead."""
        history = self._history
        known = np.flatnonzero(np.isfinite(history.values))
        held_out = min(max(2 * history.season, 24), len(known) // 3)
        cut = int(known[-held_out])
        earlier = replace(history, values=history.values[:cut])
        steps = np.array([fit.summary.spec.fit(earlier).one_step(history) for fit in self._fits])
        errors = (history.values - steps)[:, cut:]
        return errors[:, np.isfinite(errors).all(axis=0)]
