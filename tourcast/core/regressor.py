"""Outside values that help to explain a series: a driver or a holiday."""

from dataclasses import dataclass

from tourcast.core.frozen import Array


@dataclass(frozen=True, eq=False)
class Regressor:
    name: str
    values: Array  # from the history's first period to the horizon's end; a holiday's may go on
    is_holiday: bool = False
    elasticity: float | None = None  # a driver's, where the planner imposes it
    forecast_from: int | None = None  # the place from which a driver's values are only forecasts
