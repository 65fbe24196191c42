"""Forecasts frozen on the day that they were given out."""

import datetime
from typing import Self

from pydantic import Field, model_validator

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Frozen
from tourcast.core.periods import Calendar

Figures = tuple[float, ...]
FIGURES = ("base", "events", "overrides", "allocated", "final", "lo80", "hi80")


class PublishedForecast(Frozen):
    series: str
    calendar: Calendar
    start: int  # the tick of the first figure
    base: Figures
    events: Figures
    overrides: Figures
    allocated: Figures
    final: Figures = Field(min_length=1)
    lo80: Figures
    hi80: Figures

    @model_validator(mode="after")
    def _is_even(self) -> Self:
        if any(len(getattr(self, name)) != len(self.final) for name in FIGURES):
            raise TourcastError(f"The published figures of {self.series} differ in length.")
        return self


class Publication(Frozen):
    name: str
    date: datetime.date
    scenario: str
    forecasts: tuple[PublishedForecast, ...]

    def of(self, series: str) -> PublishedForecast | None:
        return next((each for each in self.forecasts if each.series == series), None)
