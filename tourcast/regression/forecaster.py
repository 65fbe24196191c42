"""The regression as the source of an ordinary baseline: for one region, or the sum of several."""

from functools import lru_cache
from typing import ClassVar

import numpy as np
from pydantic import Field

from tourcast.core.errors import TourcastError
from tourcast.core.robust import runs
from tourcast.core.series import Series
from tourcast.forecasting.baseline import Baseline
from tourcast.forecasting.request import Exclusion, Forecaster, Request
from tourcast.models.fitting import base
from tourcast.regression.analysis import analyse
from tourcast.regression.results import Analysis
from tourcast.regression.rows import EPOCH, spans
from tourcast.regression.study import MAX_YEARS_AHEAD, Study

_HUGE = 1e30  # paths are kept in single precision
_NOT_USED = "The regression uses no driver or recovery: give this series a model of its own first."
_NOT_IN_PANEL = "Its latest figures are not used: open the newer panel in the regression."


class Regression(base.Spec):
    """Says in reports which model was used. It is chosen in the study, not for one series."""

    name: str = "regression"
    title: ClassVar[str] = "Regression on factors"
    form: str = Field(title="Form")
    factors: tuple[str, ...] = Field(title="Factors")

    def fit(self, history: base.History) -> base.Fit:
        raise TourcastError("A regression on factors is fitted to a whole panel.")


class PanelForecaster(Forecaster):
    study: Study
    regions: tuple[str, ...]

    def baseline(self, request: Request, history: Series) -> Baseline:
        from tourcast.regression.paths import sample_paths

        analysis = _as_of(self.study, EPOCH + history.last, request.horizon)
        ahead = analysis.required_forecast()
        if unknown := set(self.regions) - set(ahead.names):
            raise TourcastError(f'The panel has no figures for "{min(unknown)}".')
        places = [ahead.names.index(region) for region in self.regions]
        floor = -_HUGE if ahead.can_be_negative else 0
        ceiling = _HUGE if history.ceiling is None else history.ceiling
        lines = ahead.projection.lines[places].clip(floor, ceiling)
        point = lines[:, -request.horizon :].sum(axis=0)
        if np.isnan(point).any():
            years = EPOCH + history.last + 1 + np.flatnonzero(np.isnan(point))
            raise TourcastError(f"A factor has no usable value for {spans(years.tolist())}.")
        paths = sum(sample_paths(ahead.projection, place).clip(floor, ceiling) for place in places)
        start = int(ahead.years[-1]) + 1 - lines.shape[1] - EPOCH
        fitted = history.replace(start=start, values=lines.sum(axis=0)).at(history.ticks)
        odd = [] if places[1:] else analysis.odd_years.get(self.regions[0], [])
        is_odd = np.isin(EPOCH + history.ticks, odd)
        is_hidden = is_odd | np.isin(EPOCH + history.ticks, self.study.left_out_years)
        labels = history.calendar.labels(history.ticks)
        notes = self._notes(analysis, odd)
        notes += [_NOT_USED] * bool(request.drivers or request.training.recovery)
        if EPOCH + history.last >= ahead.years[0] and np.isfinite(history.values[-1]):
            notes.append(_NOT_IN_PANEL)
        fit = analysis.fits[ahead.model]
        spec = Regression(form=fit.candidate.form.value, factors=fit.factors)
        return Baseline(
            history=history,
            learned=np.where(is_hidden, np.nan, history.values),
            season=1,
            summary=base.Summary(spec, f"{spec.title} ({ahead.model})", fitted),
            forecast=base.Forecast(point, np.asarray(paths, np.float32)[:, -request.horizon :]),
            exclusions=tuple(
                Exclusion(first=labels[first], last=labels[last], kind="outlier")
                for first, last in runs(is_odd)
            ),
            is_recovering=False,
            notes=(*history.notes, *notes),
            stands=True,
        )

    def _notes(self, analysis: Analysis, odd: list[int]) -> list[str]:
        notes = [f"Left out of the fit as out of line: {spans(odd)}."] if odd else []
        if self.study.left_out_years:
            notes.append(f"Left out as unusual in all regions: {spans(self.study.left_out_years)}.")
        if not self.regions[1:] and (leaps := analysis.leaps.get(self.regions[0])):
            notes.append(f"It leaps to another level in {spans(leaps)}: check the figures.")
        if not self.regions[1:] and self.regions[0] in analysis.ended:
            notes.append(
                "The last year has no figure, so the forecast rests on older ones, if any."
            )
        return notes


@lru_cache(maxsize=32)
def _as_of(study: Study, year: int, horizon: int) -> Analysis:
    """A forecast from an earlier year, as in a backtest, knows nothing of the later factors."""
    years = study.panel.years(study.year, study.response)
    last = max((each for each in years if each <= (study.last_year or each)), default=year)
    if year < last:
        study = study.replace(panel=study.panel.until(study.year, year), future=())
        last = max((each for each in years if each <= year), default=year)
    if (years_ahead := year + horizon - last) > MAX_YEARS_AHEAD:
        raise TourcastError(f"A regression forecasts {MAX_YEARS_AHEAD} years ahead at most.")
    return analyse(study.replace(horizon=years_ahead))
