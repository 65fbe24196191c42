"""A study's results as tables: for Python, the command line and the exports."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.exporting.table import (
    GENERAL,
    PRECISE,
    Column,
    Table,
    format_for,
    from_rows,
)
from tourcast.regression.adjusting import Adjusted, adjust
from tourcast.regression.analysis import analyse
from tourcast.regression.collinearity import quoted
from tourcast.regression.results import Analysis, Fit, Forecast
from tourcast.regression.study import Study

if TYPE_CHECKING:
    import pandas as pd

TABLES = ("forecast", "comparison", "coefficients", "stages", "predictions", "sweep", "future")
STAGE_NAMES = ("linearised", "original scale")
_MEASURES = ("r2", "f", "fit_ssr", "holdout_ssr")
_SCIENTIFIC, _TWO_PLACES = "0.000E+00", "0.00"


@dataclass(frozen=True, eq=False)
class Report:
    study: Study
    analysis: Analysis

    @cached_property
    def adjusted(self) -> Adjusted:
        return adjust(self.study, self._forecast)

    @property
    def notes(self) -> list[str]:
        """Everything that there is to say. A note that several models share is given once."""
        analysis = self.analysis
        models: dict[str, list[str]] = {}
        for name, fit in analysis.fits.items():
            for note in fit.notes:
                models.setdefault(note, []).append(name)
        notes = [
            *analysis.notes,
            *(f'"{name}" was not fitted. {cause}' for name, cause in analysis.failures.items()),
            *(
                note if len(names) == len(analysis.fits) else f"{quoted(names)}: {note}"
                for note, names in models.items()
            ),
        ]
        if analysis.forecast:
            notes.append(
                f"The forecast is by {analysis.forecast.model}, refitted on all the years."
            )
            notes += [*analysis.forecast.notes, *self.adjusted.notes]
        return notes

    def table(self, name: str) -> Table:
        if name not in TABLES:
            raise TourcastError(f'There is no table "{name}": choose from {", ".join(TABLES)}.')
        return getattr(self, f"_{name}_table")()

    def to_frame(self, name: str = "forecast") -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame({column.title: column.values for column in self.table(name)})

    def save(self, path: str | Path, table: str = "forecast", decimal_comma: bool = False) -> None:
        """A workbook holds everything, and a CSV file one table."""
        from tourcast.exporting.delimited import write_csv
        from tourcast.exporting.regression_workbook import write_workbook

        path = Path(path)
        if path.suffix.lower() == ".xlsx":
            write_workbook(path, self)
        elif path.suffix.lower() == ".csv":
            write_csv(path, self.table(table), decimal_comma=decimal_comma)
        else:
            raise TourcastError(f"{path.name} cannot be written: end its name in .xlsx or .csv.")

    @property
    def _forecast(self) -> Forecast:
        if self.analysis.forecast is None:
            failures = self.analysis.failures
            cause = failures.get(self.study.chosen or "") or next(iter(failures.values()), "")
            raise TourcastError(
                f"There is no forecast, as no model is fitted for it. {cause}".strip()
            )
        return self.analysis.forecast

    def _forecast_table(self) -> Table:
        forecast, adjusted = self._forecast, self.adjusted
        digits = format_for(forecast.point)
        bounds = zip(("lo80", "hi80", "lo95", "hi95"), adjusted.bounds, strict=True)
        return [
            Column("region", forecast.regions),
            Column("year", forecast.years.tolist()),
            Column("baseline", forecast.point, digits),
            Column("adjusted", adjusted.final, digits, is_key=True),
            *(Column(name, values, digits) for name, values in bounds),
            Column("reason", [adjusted.reason(row) for row in range(len(forecast.years))]),
        ]

    def _future_table(self) -> Table:
        """Under the panel's own titles, so that it can be edited and loaded back."""
        forecast = self._forecast
        return [
            Column(self.study.region or "region", forecast.regions),
            Column(self.study.year, forecast.years.tolist()),
            *(Column(name, values, format_for(values)) for name, values in forecast.inputs.items()),
        ]

    def _comparison_table(self) -> Table:
        titles = ("place", "model", *_MEASURES, *(f"{each}_rank" for each in _MEASURES), "total")
        rows = [
            (each.place, each.name, *each.scores, *(r or None for r in each.ranks), sum(each.ranks))
            for each in self.analysis.standings
        ]
        formats = (GENERAL, GENERAL, "0.000", "0.0", _SCIENTIFIC, _SCIENTIFIC, *[GENERAL] * 5)
        return from_rows(titles, rows, formats)

    def _coefficients_table(self) -> Table:
        rows = [
            (name, stage_name, *row)
            for name, fit in self.analysis.fits.items()
            for stage_name, stage in zip(_stage_names(fit), fit.stages, strict=True)
            for row in zip(fit.terms, stage.b, stage.errors, stage.t, stage.p, strict=True)
        ]
        titles = ("model", "stage", "factor", "b", "standard_error", "t", "p")
        return from_rows(titles, rows, (*[GENERAL] * 5, _TWO_PLACES, PRECISE))

    def _stages_table(self) -> Table:
        rows = [
            (name, fit.candidate.form.value, label, fit.ceiling, stage.fit_ssr, stage.holdout_ssr)
            for name, fit in self.analysis.fits.items()
            for label, stage in zip(_stage_names(fit), fit.stages, strict=True)
        ]
        titles = ("model", "form", "stage", "ceiling", "fit_ssr", "holdout_ssr")
        return from_rows(titles, rows, (*[GENERAL] * 3, _TWO_PLACES, *[_SCIENTIFIC] * 2))

    def _predictions_table(self) -> Table:
        analysis, fits = self.analysis, self.analysis.fits
        used = {name: fit.fitted | fit.held_out for name, fit in fits.items()}
        nowhere = np.zeros(len(analysis.years), dtype=bool)
        held_out = np.any([nowhere, *(fit.held_out for fit in fits.values())], axis=0)
        rows = np.flatnonzero(np.any([nowhere, *used.values()], axis=0))
        rows = rows[np.argsort(held_out[rows], kind="stable")]
        digits = format_for(analysis.observed)
        return [
            Column("region", [analysis.regions[row] for row in rows]),
            Column("year", analysis.years[rows].tolist()),
            Column("use", np.where(held_out[rows], "validation", "fit").tolist()),
            Column("observed", analysis.observed[rows], digits, is_key=True),
            *(
                Column(f"by {name}", np.where(used[name], fit.predicted, np.nan)[rows], digits)
                for name, fit in fits.items()
            ),
        ]

    def _sweep_table(self) -> Table:
        rows = [
            (name, *row)
            for name, fit in self.analysis.fits.items()
            if (sweep := fit.sweep)
            for row in zip(sweep.ceilings, sweep.fit_ssr, sweep.holdout_ssr, strict=True)
        ]
        titles = ("model", "ceiling", "fit_ssr", "holdout_ssr")
        return from_rows(titles, rows, (GENERAL, _TWO_PLACES, _SCIENTIFIC, _SCIENTIFIC))


@dataclass(frozen=True)
class Export:
    study: Study
    path: Path
    decimal_comma: bool


def carry_out(export: Export) -> None:
    """The engine's task. It analyses afresh, so that a stale result is never exported."""
    Report(export.study, analyse(export.study)).save(
        export.path, decimal_comma=export.decimal_comma
    )


def _stage_names(fit: Fit) -> tuple[str, ...]:
    return STAGE_NAMES if len(fit.stages) > 1 else ("least squares",)
