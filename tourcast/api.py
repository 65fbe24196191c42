"""Tourcast from Python: `tourcast.forecast(series, horizon).to_frame()`."""

from collections.abc import Mapping, Sequence
from functools import cache
from numbers import Integral
from typing import TYPE_CHECKING, Any

from tourcast.adjusting.event import DEFAULT_RULE, Event, Rule
from tourcast.adjusting.override import Override
from tourcast.adjusting.result import Result
from tourcast.adjusting.results import Results
from tourcast.cli.settings import Settings, as_events, as_override, as_recovery
from tourcast.errors import TourcastError
from tourcast.models.base import Spec
from tourcast.pipeline import compute_baseline
from tourcast.plan import Exclusion, Recovery
from tourcast.project.editing import unique_name
from tourcast.project.model import Entry, Project
from tourcast.reading.from_pandas import series_from_pandas
from tourcast.series import Series

if TYPE_CHECKING:
    import pandas as pd


def forecast(
    series: "pd.Series",
    horizon: int,
    model: Spec | str = "auto",
    *,
    settings: Mapping[str, Any] | None = None,
    events: Sequence[Event | str] | Event = (),
    event_rule: Rule = DEFAULT_RULE,
    overrides: Sequence[Override | str] | Override = (),
    country: str | None = None,
    origins: Sequence[str] = (),
    drivers: "pd.DataFrame | pd.Series | Sequence[pd.Series]" = (),
    partners: "pd.DataFrame | pd.Series | Sequence[pd.Series]" = (),
    leave_out: Sequence[Exclusion | str] = (),
    recovery: Recovery | str | None = None,
    kind: str = "count",
    ceiling: float | None = None,
) -> Result:
    """Forecast `horizon` periods of a Series that has a PeriodIndex or a DatetimeIndex.

    Text is written as on the command line: `events="2014-06=15,-8,27"`, `overrides="2014-07=-5%"`,
    `leave_out="2020-03..2022-02"`, `recovery="2026-06=95"`. `settings` changes fields of the model,
    as in `{"p": 1, "layers": (8, 4)}`. A `kind="rate"` is averaged over periods, not summed.
    Input that cannot be forecast raises `TourcastError`.
    """
    if not isinstance(horizon, Integral):
        raise TourcastError(f"A horizon is a whole number of periods, not {horizon!r}.")
    own = series_from_pandas(series).replace(kind=kind, ceiling=ceiling)
    everything = {own.name: own}
    wanted = Settings(
        horizon=int(horizon),
        model=model,
        fields=settings or {},
        country=country,
        origins=_listed(origins),
        drivers=_add(drivers, everything),
        partners=_add(partners, everything),
        leave_out=_listed(leave_out),
        recovery=as_recovery(recovery),
        events=as_events(_listed(events), event_rule),
        overrides=[as_override(each) for each in _listed(overrides)],
    )
    entries = tuple(Entry(series=each) for each in everything.values())
    project = wanted.applied_to(Project(entries=entries), [own.name])
    with _thread_pools().limit(limits=1):
        baseline = compute_baseline(project.request(own.name))
    wanted.require_in_horizon(baseline)
    result = Results(project, {own.name: baseline}).get(own.name)
    assert result is not None
    return result


def _listed(values: Any) -> list[Any]:
    return list(values) if isinstance(values, list | tuple) else [values]


def _add(others: Any, everything: dict[str, Series]) -> list[str]:
    """Put some series with the rest, and say what they are called there."""
    names = []
    for each in [others[n] for n in others] if hasattr(others, "columns") else _listed(others):
        series = series_from_pandas(each)
        names.append(name := unique_name(series.name, everything))
        everything[name] = series.replace(name=name)
    return names


@cache
def _thread_pools() -> Any:
    """The matrices are small, so one thread is quickest; and it is what the window uses."""
    import scipy.linalg  # noqa: F401  (only libraries that are loaded can be limited)
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()
