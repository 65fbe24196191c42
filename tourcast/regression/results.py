"""What an analysis finds, as plain data that the window can hold without SciPy."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array, Mask, Ticks
from tourcast.regression.study import Candidate


@dataclass(frozen=True, eq=False)
class Stage:
    """One estimate of the coefficients, the constant first."""

    b: Array
    errors: Array
    p: Array
    fit_ssr: float  # sums of squared residuals, in the response's own units
    holdout_ssr: float  # NaN where nothing is held out

    @property
    def t(self) -> Array:
        return self.b / np.where(self.errors > 0, self.errors, np.nan)


@dataclass(frozen=True, eq=False)
class Sweep:
    ceilings: Array
    fit_ssr: Array
    holdout_ssr: Array


@dataclass(frozen=True, eq=False)
class Fit:
    """A fitted candidate. Its arrays have one value for each row of the analysis."""

    candidate: Candidate
    factors: tuple[str, ...]  # the candidate's, less the collinear ones
    stages: tuple[Stage, ...]  # one for a linear model, two for a generalised one
    r2: float
    f: float
    predicted: Array
    fitted: Mask
    held_out: Mask
    is_clustered: bool
    ceiling: float | None
    sweep: Sweep | None
    notes: tuple[str, ...]

    @property
    def terms(self) -> tuple[str, ...]:
        return ("Constant", *self.factors)


@dataclass(frozen=True)
class Standing:
    """A candidate's line in the comparison."""

    name: str
    scores: tuple[float, ...]  # R2, F, and the sums of squares on the fit and on the holdout
    ranks: tuple[int, ...]
    place: int


@dataclass(frozen=True, eq=False)
class Forecast:
    """One value for each region and future year."""

    model: str
    regions: tuple[str, ...]
    years: Ticks
    point: Array  # NaN where a factor has no value
    bounds: Array  # (4, rows): lo80, hi80, lo95, hi95
    share: float  # of the changes that the model implies, how much is passed on
    inputs: dict[str, Array]  # the future values of the columns that the model needs
    assumed: dict[str, Mask]  # which of them are extended from the past
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class Analysis:
    regions: tuple[str, ...]  # of each row
    years: Ticks
    observed: Array
    fits: dict[str, Fit]
    failures: dict[str, str]  # why a candidate has no fit
    standings: tuple[Standing, ...]  # the best first
    forecast: Forecast | None
    notes: tuple[str, ...]
