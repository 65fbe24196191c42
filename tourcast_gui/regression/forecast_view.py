"""Each region's forecast as a chart, over a table into which overrides are typed."""

from functools import partial

import numpy as np
from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QCheckBox

from tourcast.core.periods import YEARLY
from tourcast.regression.adjusting import Adjusted, adjust, with_overrides
from tourcast.regression.results import Analysis, Forecast
from tourcast.regression.study import MAX_YEARS_AHEAD, Study
from tourcast_gui.charts.plot import Plot
from tourcast_gui.planning import wording
from tourcast_gui.planning.typed_overrides import FINAL, OVERRIDE, REASON, typed_change, typed_rows
from tourcast_gui.regression.session import Session, SessionWidget
from tourcast_gui.widgets import formatting, theme
from tourcast_gui.widgets.fields import Choice
from tourcast_gui.widgets.layout import column, row
from tourcast_gui.widgets.table import Cells, Column, Table
from tourcast_gui.widgets.text import Label

_RANGE = "Four times in five, the outcome should lie between these two, given the factors' values."


class ForecastView(SessionWidget):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.region, self.model = Choice("Region"), Choice("Model that forecasts")
        years = range(1, MAX_YEARS_AHEAD + 1)
        self.horizon = Choice("Years ahead", [(YEARLY.count(each), each) for each in years])
        self.horizon.setFixedWidth(92)
        self.anchored = QCheckBox("From last actual")
        self.anchored.setToolTip(
            formatting.tooltip(
                "Apply the model's changes to each region's last actual figure. "
                "Untick it to see the level that the factors alone would suggest."
            )
        )
        self.plot, self.table = Plot("Forecast chart"), Table("Forecast by region and year")
        self.region.committed.connect(self._go_to)
        self.model.committed.connect(self.setter("Choose the forecast's model", "chosen"))
        self.horizon.committed.connect(self.setter("Change the horizon", "horizon"))
        self.anchored.clicked.connect(self.setter("Change the forecast's start", "anchored"))
        self.table.edited.connect(self._edit)
        self.table.selectionModel().currentRowChanged.connect(self._follow_row)
        by = Label("by", wraps=False)
        bar = row(self.region, by, self.model, self.horizon, self.anchored, margin=8, spacing=8)
        layout = column(bar, self.plot, self.message, self.table, spacing=0)
        layout.setStretchFactor(self.plot, 3)
        layout.setStretchFactor(self.table, 2)
        self.setLayout(layout)
        self._region = ""

    def redraw(self) -> None:
        study, analysis = self.session.study, self.session.analysis
        best = f"Best: {analysis.standings[0].name}" if analysis and analysis.standings else "Best"
        self.model.set_options([(best, None), *((c.name, c.name) for c in study.candidates)])
        self.model.show_value(study.chosen)
        self.horizon.show_value(study.horizon)
        self.anchored.setChecked(study.anchored)
        if analysis is None or (forecast := analysis.forecast) is None:
            self.plot.begin("No forecast: see the notes" if analysis else "")
            self.table.show_columns([])
            return
        regions = list(dict.fromkeys(forecast.regions))
        self._region = self._region if self._region in regions else regions[0]
        self.region.set_options((name, name) for name in regions)
        self.region.show_value(self._region)
        adjusted = adjust(study, forecast)
        self._draw(study, analysis, forecast, adjusted)
        self.table.show_columns(self._columns(study, forecast, adjusted))

    def _draw(self, study: Study, analysis: Analysis, ahead: Forecast, adjusted: Adjusted) -> None:
        colours, rows = theme.colours(), np.flatnonzero(np.array(ahead.regions) == self._region)
        years, bounds = ahead.years[rows], adjusted.bounds[:, rows]
        own = (np.array(analysis.regions) == self._region) & np.isfinite(analysis.observed)
        own &= analysis.years >= (study.first_year or 0)
        actual = dict(zip(analysis.years[own].tolist(), analysis.observed[own], strict=True))
        span = range(min([*actual, years[0]]), max([*actual, years[-1]]) + 1)

        def describe(year: int) -> str:
            lines = [f"Actual: {formatting.compact(actual[year])}"] if year in actual else []
            for at in rows[years == year]:
                low, high = map(formatting.compact, adjusted.bounds[:2, at])
                lines += [f"Forecast: {formatting.compact(adjusted.final[at])}"]
                lines += [f"80% range: {low} to {high}"]
            return "\n".join([str(year), *lines]) if lines else ""

        plot, last = self.plot, actual.get(years[0] - 1, np.nan)
        plot.begin(study.response, names={year: str(year) for year in span}, describe=describe)
        plot.line(span, [actual.get(year, np.nan) for year in span], colours.history, "Actual")
        joined = np.r_[years[0] - 1, years]
        is_adjusted = any(at in adjusted.applied for at in rows.tolist())
        point = np.r_[last, ahead.point[rows]]
        plot.line(joined, point, colours.forecast, "Forecast", dashed=is_adjusted)
        if is_adjusted:
            plot.line(joined, np.r_[last, adjusted.final[rows]], colours.adjusted, "Adjusted")
        for name, opacity, (low, high) in (("80%", 0.2, bounds[:2]), ("95%", 0.1, bounds[2:])):
            low, high = np.r_[last, low], np.r_[last, high]
            if (known := np.isfinite(low)).any():
                tint = theme.tint(colours.forecast, opacity)
                plot.band(joined[known], low[known], high[known], tint, f"{name} range")

    def _columns(self, study: Study, forecast: Forecast, adjusted: Adjusted) -> list[Column]:
        colours = theme.colours()
        size = np.abs(forecast.point[np.isfinite(forecast.point)]).max(initial=0)
        plain = partial(formatting.number, decimals=formatting.decimals_for(size))

        def typed(at: int) -> str:
            return ", ".join(map(wording.override_text, adjusted.applied.get(at, ())))

        return [
            Column(study.region or "Region", forecast.regions, None),
            Column("Year", forecast.years, str),
            Column("Baseline", forecast.point, plain, "The model's forecast."),
            Column(
                OVERRIDE,
                adjusted.final - forecast.point,
                lambda change: plain(change, signed=True) if change else "",
                "Type or paste a percent (5%) or an amount (-2000), for an event, say.",
                is_editable=True,
                colour=lambda _: colours.adjusted,
                cell_tip=typed,
            ),
            Column(FINAL, adjusted.final, plain, "Type or paste a value.", is_editable=True),
            Column("80% low", adjusted.bounds[0], plain, _RANGE, colour=lambda _: colours.muted),
            Column("80% high", adjusted.bounds[1], plain, _RANGE, colour=lambda _: colours.muted),
            Column(REASON, adjusted.reason, None, "Why you overrode it.", is_editable=True),
        ]

    def _go_to(self, region: str) -> None:
        first = self.table.model().index(self.table.columns[0].values.index(region), 0)
        self.table.setCurrentIndex(first)
        self.table.scrollTo(first, Table.ScrollHint.PositionAtTop)

    def _follow_row(self, current: QModelIndex) -> None:
        if (
            current.isValid()
            and (region := self.table.columns[0].at(current.row())) != self._region
        ):
            self._region = region
            self.redraw()

    def _edit(self, cells: Cells) -> None:
        if not (self.session.analysis and (forecast := self.session.analysis.forecast)):
            return
        changes = {
            at: typed_change(YEARLY, YEARLY.span(str(forecast.years[at]))[0], texts)
            for at, texts in typed_rows(cells, self.table.columns).items()
        }
        self.attempt("Override", lambda study: with_overrides(study, forecast, changes))
