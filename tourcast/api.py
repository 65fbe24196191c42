"""Tourcast from Python: `tourcast.forecast` and `tourcast.regression.regress`."""

from collections.abc import Mapping, Sequence
from functools import cache, partial
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tourcast.adjusting.event import DEFAULT_RULE, Event, Rule
from tourcast.adjusting.override import Override
from tourcast.adjusting.result import Result
from tourcast.core.errors import TourcastError
from tourcast.core.series import Series
from tourcast.exporting.regression_report import Report
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Exclusion, Recovery, Request
from tourcast.models.fitting.base import Spec
from tourcast.project.calculating import calculation_from_text, with_calculated
from tourcast.project.editing import unique_name
from tourcast.project.model import BASE, Entry, Project
from tourcast.project.selection import Fitted, Key, Selection
from tourcast.project.settings import Settings, as_events, as_override, as_recovery
from tourcast.reading.from_pandas import series_from_pandas
from tourcast.reading.panels import panel_from_frame, read_panel, with_loaded_future
from tourcast.regression.guessing import first_study
from tourcast.regression.panel import Panel
from tourcast.regression.study import Study
from tourcast.running.worker import Failure, attempt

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
    elasticities: Mapping[str, float] | None = None,
    partners: "pd.DataFrame | pd.Series | Sequence[pd.Series]" = (),
    leave_out: Sequence[Exclusion | str] = (),
    recovery: Recovery | str | None = None,
    kind: str = "count",
    ceiling: float | None = None,
    final: bool = False,
    calculate: str | None = None,
    factors: "pd.DataFrame | pd.Series | Sequence[pd.Series]" = (),
) -> Result:
    """Forecast `horizon` periods of a Series that has a PeriodIndex or a DatetimeIndex.

    Text is written as on the command line: `events="2014-06=15,-8,27"`, `overrides="2014-07=-5%"`,
    `leave_out="2020-03..2022-02"`, `recovery="2026-06=95"`. `settings` changes fields of the model,
    as in `{"p": 1, "layers": (8, 4)}`. A `kind="rate"` is averaged over periods, not summed.
    `elasticities` imposes the effect of `drivers`, by name. With a formula in `calculate`, the
    result is that series, from the forecasts of `series` and of `factors`.
    Input that cannot be forecast raises `TourcastError`.
    """
    if not isinstance(horizon, Integral):
        raise TourcastError(f"A horizon is a whole number of periods, not {horizon!r}.")
    own = series_from_pandas(series).replace(kind=kind)
    everything = {own.name: own}
    wanted = Settings(
        horizon=int(horizon),
        model=model,
        fields=settings or {},
        country=country,
        origins=_listed(origins),
        drivers=_add(drivers, everything),
        elasticities=elasticities or {},
        partners=_add(partners, everything),
        leave_out=_listed(leave_out),
        recovery=as_recovery(recovery),
        ceiling=ceiling,
        is_final=final,
        events=as_events(_listed(events), event_rule),
        overrides=[as_override(each) for each in _listed(overrides)],
    )
    if unknown := [name for name in wanted.elasticities if name not in wanted.drivers]:
        raise TourcastError(f'There is no driver called "{unknown[0]}" to take that elasticity.')
    _add(factors, everything)
    entries = tuple(Entry(series=each) for each in everything.values())
    project, name = wanted.applied_to(Project(entries=entries), [own.name]), own.name
    if calculate is not None:
        name, formula = calculation_from_text(calculate)
        project = with_calculated(project, name, formula)
    selection = Selection(project, (own.name, name))
    with _thread_pools().limit(limits=1):
        outcomes = selection.outcomes(partial(_fitted, own.name))[BASE]
    results = selection.results(BASE, outcomes)
    wanted.require_in_horizon(results.baselines[own.name])
    if failure := results.formula_failure(name):
        causes = (each.message for each in outcomes.values() if isinstance(each, Failure))
        raise TourcastError(" ".join([f"{name}: {failure.message}", *causes]))
    result = results.get(name)
    assert result is not None
    return result


def _fitted(own: str, requests: Mapping[Key, Request]) -> Fitted:
    """Only the caller's own series raises: it can do without a driver's forecast."""
    return {
        key: compute_baseline(request) if key[1] == own else attempt(compute_baseline, request)
        for key, request in requests.items()
    }


def regress(
    data: "pd.DataFrame | str | Path | Study",
    *,
    future: "pd.DataFrame | str | Path | None" = None,
    **settings: Any,
) -> Report:
    """Fit, rank and forecast. `settings` are fields of `Study`; those not given are guessed.

    `future` holds later values of the factors, under the panel's own titles.
    """
    study = (
        data.replace(**settings)
        if isinstance(data, Study)
        else first_study(_panel(data), **settings)
    )
    if future is not None:
        study = with_loaded_future(study, _panel(future))
    return Report(study)


def _panel(data: "pd.DataFrame | str | Path") -> Panel:
    if isinstance(data, str | Path):
        return read_panel(data)
    if not hasattr(data, "columns"):
        raise TourcastError("A panel is a pandas DataFrame, or the path of a file.")
    return panel_from_frame(data)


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
