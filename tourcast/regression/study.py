"""A panel and every setting of the regression on it. Light to import: the project holds one."""

from enum import StrEnum
from typing import Self

from pydantic import Field, model_validator

from tourcast.errors import TourcastError
from tourcast.frozen import Frozen
from tourcast.regression.panel import Panel

MAX_YEARS_AHEAD = 30


class Operation(StrEnum):
    SQUARE = "square"
    ROOT = "root"
    LOG = "log"
    RATIO = "ratio"
    ABOVE = "above"
    GROUP = "group"


class Derived(Frozen):
    """A factor made from a column, or from a factor derived before it."""

    name: str = Field(title="Name", min_length=1)
    operation: Operation
    of: str
    by: str | None = None  # a ratio's divisor
    threshold: float = 0  # what ABOVE must exceed
    members: tuple[str, ...] = ()  # the values for which GROUP is 1

    @property
    def inputs(self) -> tuple[str, ...]:
        return (self.of,) if self.by is None else (self.of, self.by)


class Form(StrEnum):
    LINEAR = "linear"
    PER_HEAD = "per-inhabitant"
    EXPONENTIAL = "exponential"
    SATURATING = "saturating"


class Candidate(Frozen):
    name: str = Field(title="Name", min_length=1)
    form: Form = Form.LINEAR
    factors: tuple[str, ...] = ()
    ceiling: float | None = Field(None, title="Ceiling", gt=0)  # None: the sweep chooses it


class FutureValue(Frozen):
    region: str
    year: int
    column: str
    value: float


class Study(Frozen):
    panel: Panel
    region: str | None  # None: the panel is about one place
    year: str
    response: str
    population: str | None = None
    derived: tuple[Derived, ...] = ()
    candidates: tuple[Candidate, ...] = ()
    first_year: int | None = None
    last_year: int | None = None  # held-out years included
    holdout: int = Field(1, title="Held-out years", ge=0)
    clustered: bool = True
    chosen: str | None = None  # the candidate that forecasts. None: the first in rank
    horizon: int = Field(5, title="Years ahead", ge=1, le=MAX_YEARS_AHEAD)
    anchored: bool = True  # start each region's forecast from its last actual figure
    future: tuple[FutureValue, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len({each.name for each in self.candidates}) < len(self.candidates):
            raise TourcastError("Two models have the same name.")
        return self
