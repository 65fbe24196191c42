"""From a series to the values that models learn from, and from their forecast back again.

Whatever is not ordinary demand is either hidden, as a gap, or divided out as a factor: a recovery,
a level shift, a moving holiday. The factors run on through the horizon, and multiply the forecast.
"""

from dataclasses import replace

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.periods import Frequency
from tourcast.core.robust import runs
from tourcast.core.series import Series
from tourcast.forecasting.preparing.coarse import CoarseView
from tourcast.forecasting.preparing.holiday_effects import calendar_effects
from tourcast.forecasting.preparing.interruptions import find_interruptions
from tourcast.forecasting.preparing.outliers import find_level_shifts, find_outliers, shift_size
from tourcast.forecasting.preparing.recovery_factors import OngoingRecovery, recoveries
from tourcast.forecasting.request import Exclusion, Recovery, Training
from tourcast.models.fitting.base import Forecast

Span = tuple[int, int]

_SMALLEST_OUTLIER = 1.25
_SMALLEST_FINE_OUTLIER = 5  # days and hours swing widely for good reasons


class Preparation:
    def __init__(
        self, series: Series, training: Training, horizon: int, places: tuple[str, ...]
    ) -> None:
        self._series, self._calendar, self._length = series, series.calendar, len(series.values)
        self._view = CoarseView(series.calendar, series.start + np.arange(self._length + horizon))
        self._typed = training.exclusions
        self._is_positive = np.nanmin(series.values) >= 0 and np.nanmax(series.values) > 0
        self._may_search = training.exclusions is None and self._is_positive
        self._outlook: OngoingRecovery | None = None
        self.kept = series.values.copy()  # with NaN where a period is left out
        self.factors = np.ones(self._length + horizon)
        self.exclusions: list[Exclusion] = []
        self.notes: list[str] = []

        self._hide_time_before_opening()
        for kind in ("event", "outlier"):
            self._hide(self._typed_spans(kind), kind)
        self._handle_interruptions(training.recovery)
        if self._calendar.months or self._calendar.frequency is Frequency.WEEKLY:
            self._divide_out_calendar(places)
        self._handle_outliers()
        self._divide_out_level_shifts()
        self.exclusions.sort(key=lambda exclusion: self._calendar.span(exclusion.first))

    @property
    def values(self) -> Array:
        return self.kept / self.factors[: self._length]

    @property
    def is_recovering(self) -> bool:
        return self._outlook is not None

    def restore(self, forecast: Forecast) -> Forecast:
        factors = self.factors[self._length :]
        doubt: Array | float = 1.0
        if outlook := self._outlook:
            blocks = self._view.blocks
            doubt = outlook.doubt[:, blocks[self._length :] - blocks[self._length - 1]]
            if outlook.anchor is not None and forecast.point.any():
                wanted = outlook.anchor[blocks[self._length :]]
                known = np.isfinite(wanted)
                factors = factors * wanted[known].sum() / (forecast.point[known].sum() or 1)
        components = dict(forecast.components)
        whole = np.r_[self.factors[: self._length], factors]
        if components and not np.allclose(whole, 1):
            components["Recovery, shifts and moving holidays"] = sum(components.values()) * (
                whole - 1
            )
        return replace(
            forecast,
            components=components,
            point=forecast.point * factors,
            paths=forecast.paths * factors * doubt,
            members=tuple(line * factors for line in forecast.members),
        )

    def _typed_spans(self, kind: str) -> list[Span]:
        start, span = self._series.start, self._calendar.span
        spans = [
            (
                max(span(typed.first)[0] - start, 0),
                min(span(typed.last)[1] - start, self._length - 1),
            )
            for typed in self._typed or ()
            if typed.kind == kind
        ]
        return sorted((first, last) for first, last in spans if first <= last)

    def _display(self, place: int) -> str:
        return self._calendar.display(self._series.start + place)

    def _record(self, first: int, last: int, kind: str) -> None:
        labels = self._calendar.labels(self._series.start + np.array([first, last]))
        self.exclusions.append(Exclusion.checked(first=labels[0], last=labels[1], kind=kind))

    def _hide(self, spans: list[Span], kind: str) -> None:
        for first, last in spans:
            self.kept[first : last + 1] = np.nan
            self._record(first, last, kind)
        if spans:
            listed = self._calendar.display_spans(self._series.start + np.array(spans))
            reason = f"{kind}s" if spans[1:] else f"an {kind}"
            self.notes.append(f"Left out of the fit as {reason}: {listed}.")

    def _hide_time_before_opening(self) -> None:
        opening = int(np.argmax(np.nan_to_num(self.kept) != 0))
        # Zeros that come back a cycle later are a closed season, or simply rare visitors.
        cycle = round(min(self._calendar.seasons[-2:], default=1))
        recurs = (self.kept[opening:][: max(cycle, 4)] == 0).any()
        if (self.kept[:opening] == 0).any() and (opening >= cycle or not recurs):
            self.kept[:opening] = np.nan
            opened = self._display(opening)
            self.notes.append(f"The zeros before {opened} are taken to mean: not open yet.")

    def _handle_interruptions(self, planned: Recovery | None) -> None:
        view, spans = self._view, self._typed_spans("interruption")
        coarse = view.means(self.kept)
        if self._may_search:
            found = [view.places(*span) for span in find_interruptions(coarse, view.per_year)]
            spans = [(first, min(last, self._length - 1)) for first, last in found]
        self._hide(spans, "interruption")
        if not self._is_positive:
            return
        blocks = [(int(view.blocks[first]), int(view.blocks[last])) for first, last in spans]
        target = None
        if planned:
            tick = self._calendar.span(planned.period)[1]
            if (block := view.block_of(tick)) >= len(coarse):
                target = block, planned.percent / 100
        factors, self._outlook = recoveries(coarse, blocks, view.per_year, view.count, target)
        self.factors *= view.smoothly(factors)
        if self._outlook:
            self.notes.append(_recovery_note(self._outlook, planned if target else None))
        if planned and not (target and self._outlook):
            self.notes.append(
                f"The return by {planned.period} is not used: that date, or the recovery, is past."
            )

    def _divide_out_calendar(self, places: tuple[str, ...]) -> None:
        ticks = self._series.start + np.arange(len(self.factors))
        effects = calendar_effects(self.values, self._calendar, ticks, places)
        for factor in effects.factors.values():
            self.factors *= factor
        self.notes += [effects.note] if effects.note else []

    def _handle_outliers(self) -> None:
        if not self._may_search:
            return
        values, calendar = self.values, self._calendar
        if calendar.months:
            odd = find_outliers(values, int(calendar.per_year), _SMALLEST_OUTLIER)
        else:
            # Only spikes: a day far below the others is usually a holiday, and worth learning.
            odd = find_outliers(values, calendar.per_week, _SMALLEST_FINE_OUTLIER)
            odd &= values > np.nanpercentile(values, 99)
        self._hide(runs(odd), "outlier")

    def _divide_out_level_shifts(self) -> None:
        view = self._view
        places = [first for first, _ in self._typed_spans("level shift")]
        if self._may_search and self._calendar.months:
            places = find_level_shifts(self.values, view.per_year)
        for place in places:
            self._record(place, place, "level shift")
            if self._is_positive:
                size = shift_size(view.means(self.values), int(view.blocks[place]), view.per_year)
                self.factors[:place] /= size
                self.notes.append(
                    f"The level shifted by {size - 1:+.0%} in {self._display(place)}, so "
                    "earlier values are rescaled for the fit."
                )


def _recovery_note(outlook: OngoingRecovery, planned: Recovery | None) -> str:
    state = "ends inside an interruption" if outlook.is_interrupted else "is still recovering"
    now = f"The series {state}, at about {outlook.now:.0%} of its earlier level."
    if planned:
        return f"{now} It is taken to reach {planned.percent:g}% by {planned.period}, as you set."
    return (
        f"{now} The forecast assumes {outlook.in_a_year:.0%} a year on: set the recovery if you "
        "know better."
    )
