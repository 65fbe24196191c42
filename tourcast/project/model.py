"""The frozen value that every edit replaces."""

from functools import cached_property
from typing import Any

import numpy as np
from pydantic import Field

from tourcast.adjusting.event import Event
from tourcast.adjusting.host import Host
from tourcast.adjusting.override import Override
from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Frozen
from tourcast.core.periods import Frequency, PeriodText
from tourcast.core.series import Series
from tourcast.forecasting.request import Method, Request, Training
from tourcast.project.published import Publication
from tourcast.reading.source import Source
from tourcast.regression.study import Study

BASE = "Base"


class FutureValue(Frozen):
    period: PeriodText
    value: float
    scenario: str = BASE  # other scenarios use the base's value where they have none


class Driver(Frozen):
    """Another series of the project that explains this one.

    Its future values are those typed here, else its own later values, else a forecast.
    """

    series: str
    future: tuple[FutureValue, ...] = ()


class Target(Frozen):
    year: int = Field(ge=1, le=9999)  # a fiscal year goes by the year in which it starts
    value: float = Field(title="Target")


class Plan(Frozen):
    """All the settings of one series."""

    method: Method | None = None  # None: the project's
    training: Training = Training()
    drivers: tuple[Driver, ...] = ()
    partners: tuple[str, ...] = ()  # series that VAR models together with this one
    events: tuple[Event, ...] = ()
    overrides: tuple[Override, ...] = ()  # applied in order, after the events
    target: Target | None = None


class Entry(Frozen):
    series: Series
    plan: Plan = Plan()
    source: Source | None = None


class Project(Frozen):
    entries: tuple[Entry, ...] = ()
    method: Method = Method()
    horizons: dict[Frequency, int] = Field({})  # where absent, the calendar's default
    totals: dict[str, tuple[str, ...]] = Field({})  # direct parts; a series has one total
    scenarios: tuple[str, ...] = (BASE,)
    publications: tuple[Publication, ...] = ()
    library: tuple[Host, ...] = ()  # the planner's own earlier events
    year_starts: int = Field(1, ge=1, le=12)  # the month in which the fiscal year starts
    reference_year: int = Field(2019, ge=1, le=9999)
    regression: Study | None = None

    @cached_property
    def by_name(self) -> dict[str, Entry]:
        return {entry.series.name: entry for entry in self.entries}

    @cached_property
    def total_of(self) -> dict[str, str]:
        """By part, the total that it belongs to."""
        return {part: total for total, parts in self.totals.items() for part in parts}

    def entry(self, name: str) -> Entry:
        if name not in self.by_name:
            raise TourcastError(f'There is no series called "{name}".')
        return self.by_name[name]

    def with_entry(self, name: str, **changes: Any) -> "Project":
        old = self.entry(name)
        new = old.replace(**changes)
        return self.replace(entries=tuple(new if each is old else each for each in self.entries))

    def with_plan(self, name: str, **changes: Any) -> "Project":
        return self.with_entry(name, plan=self.entry(name).plan.replace(**changes))

    def request(self, name: str, scenario: str = BASE) -> Request:
        """What to ask the pipeline for. Adjustments are no part of it, so they never refit."""
        entry = self.entry(name)
        calendar, plan = entry.series.calendar, entry.plan
        return Request.checked(
            series=entry.series,
            horizon=self.horizons.get(calendar.frequency, calendar.default_horizon),
            method=plan.method or self.method,
            training=plan.training,
            drivers=tuple(self._driver_series(driver, scenario) for driver in plan.drivers),
            partners=tuple(self.entry(partner).series for partner in plan.partners),
        )

    def _driver_series(self, driver: Driver, scenario: str) -> Series:
        series = self.entry(driver.series).series
        typed = {
            series.calendar.span(future.period)[0]: future.value
            for name in (BASE, scenario)
            for future in driver.future
            if future.scenario == name
        }
        ticks = np.arange(series.start, max([series.last, *typed]) + 1)
        values = series.at(ticks)
        for tick, value in typed.items():
            values[ticks == tick] = value
        return series.replace(values=values)
