"""The Fit tab: how well a model follows the data that it learned from."""

from dataclasses import replace
from typing import Any

import numpy as np

from tourcast.forecasting.baseline import Baseline
from tourcast.forecasting.diagnostics import Correlogram, Diagnostics
from tourcast.models.fitting.base import Summary
from tourcast.project.model import Entry
from tourcast_gui.charts.plot import Plot, share_x
from tourcast_gui.state.document import Document
from tourcast_gui.views.diagnosed import DiagnosedPane
from tourcast_gui.views.measures import Measures
from tourcast_gui.widgets import theme
from tourcast_gui.widgets.fields import Choice
from tourcast_gui.widgets.formatting import number
from tourcast_gui.widgets.layout import boxed, column, row
from tourcast_gui.widgets.table import Column, Table
from tourcast_gui.widgets.text import Heading, Label


class _Listing:
    """A titled table that is hidden while it is empty."""

    def __init__(self, title: str) -> None:
        self.table = Table(title)
        self.box = boxed(column(Heading(title), self.table, None))

    def show(self, *columns: Column) -> None:
        self.table.show_columns(columns)
        self.table.fit_height(10)
        self.box.setVisible(bool(columns[0].values))


class FitView(DiagnosedPane):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Checking the fit")
        self.model = Choice("Model to look at")
        self.subject = Choice("Correlations of", [("the errors", True), ("the series", False)])
        self.verdict = Label(role="muted")
        self.chart, self.residuals = Plot("Fitted values"), Plot("Errors of the fit")
        self.acf, self.pacf = Plot("Autocorrelation"), Plot("Partial autocorrelation")
        for plot, height in (
            (self.chart, 250),
            (self.residuals, 140),
            (self.acf, 160),
            (self.pacf, 160),
        ):
            plot.setFixedHeight(height)
        share_x([self.chart, self.residuals])
        self.measures = Measures("Accuracy on the fit")
        self.coefficients, self.statistics = _Listing("Coefficients"), _Listing("Statistics")
        self.candidates = _Listing("Candidates tried, best first")
        self._viewed: tuple[Any, ...] = ()
        for choice in (self.model, self.subject):
            choice.committed.connect(self.redraw)
            choice.setFixedWidth(340 if choice is self.model else 120)
        correlations = row(Label("Correlations of", wraps=False), self.subject, self.verdict)
        correlations.setStretch(2, 1)
        self.scroll_through(
            row(Label("Model", wraps=False), self.model, None),
            self.chart,
            self.residuals,
            correlations,
            row(self.acf, self.pacf),
            self.measures,
            Label(
                "These errors are one period ahead, on data that the models have seen, so they "
                "flatter. The Accuracy tab tests on data that they have not.",
                "muted",
            ),
            self.coefficients.box,
            row(self.statistics.box, self.candidates.box, spacing=20),
        )

    def draw(self, entry: Entry) -> None:
        whole = self.baseline
        summaries = _summaries(whole.summary) if whole else []
        place = self.model.value or 0
        place = place if place < len(summaries) else 0
        self.model.set_options((each.label, index) for index, each in enumerate(summaries))
        self.model.show_value(place)
        if self._viewed[:2] != (whole, place):
            self._viewed = (whole, place, whole and replace(whole, summary=summaries[place]))
        baseline = self._viewed[2]
        diagnostics = self.diagnostics(baseline)
        self._draw_fit(baseline)
        self._draw_correlations(diagnostics)
        rows = [(each.label, whole.fit_accuracy(each)) for each in summaries] if whole else []
        self.measures.show_rows(rows)
        self._fill_tables(summaries[place : place + 1] if place else summaries)

    def _draw_fit(self, baseline: Baseline | None) -> None:
        if baseline is None:
            self.chart.begin()
            self.residuals.begin()
            return
        colours, history, fitted = theme.colours(), baseline.history, baseline.summary.fitted
        errors = baseline.learned - fitted
        fitted = np.where(np.isnan(baseline.learned), np.nan, fitted)

        def describe(tick: int) -> str:
            if not history.start <= tick <= history.last:
                return ""
            lines = {"Actual": history.values, "Fitted": fitted, "Error": errors}
            figures = ((name, number(each[tick - history.start])) for name, each in lines.items())
            texts = [f"{name}: {text}" for name, text in figures if text]
            return "\n".join([history.calendar.display(tick), *texts])

        self.chart.begin(calendar=history.calendar, describe=describe)
        self.chart.line(history.ticks, history.values, colours.exclusion, "Actual", width=1.4)
        name = "Fitted, one period ahead"
        self.chart.line(history.ticks, fitted, colours.forecast, name, width=1.6)
        self.residuals.begin("Errors (residuals)", history.calendar, describe=describe)
        self.residuals.rule(0, colours.muted)
        self.residuals.line(history.ticks, errors, colours.adjusted, width=1.2)
        self.chart.allow_zoom(len(errors))
        self.chart.setXRange(history.start, history.last, padding=0.01)

    def _draw_correlations(self, diagnostics: Diagnostics | None) -> None:
        correlogram, text = Correlogram(np.empty(0), np.empty(0), np.nan), ""
        if diagnostics and self.subject.value:
            correlogram, text = diagnostics.of_residuals, diagnostics.verdict
        elif diagnostics:
            correlogram = diagnostics.of_differences
            text = f"Transformed and {diagnostics.differencing}. Use these to choose orders."
        self.verdict.setText(text)
        _draw_bars(self.acf, "Autocorrelation (ACF)", correlogram.acf, correlogram.band)
        _draw_bars(self.pacf, "Partial (PACF)", correlogram.pacf, correlogram.band)

    def _fill_tables(self, summaries: list[Summary]) -> None:
        terms = [(each.label, term) for each in summaries for term in each.coefficients]
        self.coefficients.show(
            Column("Model", [label for label, _ in terms], None),
            Column("Term", [term.name for _, term in terms], None),
            Column("Value", [term.value for _, term in terms]),
            Column("Standard error", [term.standard_error for _, term in terms]),
        )
        # Criteria of different models cannot be compared, so only one model's are listed.
        searched = next((each for each in summaries if each.candidates or each.statistics), None)
        statistics, tried = (searched.statistics, searched.candidates) if searched else ({}, {})
        self.statistics.show(
            Column(searched.label if searched else "", list(statistics), None),
            Column("Value", list(statistics.values()), _two_decimals),
        )
        self.candidates.show(
            Column("Candidate", list(tried), None),
            Column("Criterion", list(tried.values()), _two_decimals, tip="Lower is better."),
        )


def _summaries(summary: Summary) -> list[Summary]:
    """The whole model first. A combination of one is that one."""
    return list(summary.members) if len(summary.members) == 1 else [summary, *summary.members]


def _two_decimals(value: float) -> str:
    return number(value, 2)


def _draw_bars(plot: Plot, title: str, values: np.ndarray, band: float) -> None:
    colours, lags = theme.colours(), np.arange(1, len(values) + 1)
    plot.begin(
        title,
        names={lag: str(lag) for lag in lags.tolist()},
        describe=lambda lag: f"Lag {lag}: {number(values[lag - 1], 2)}" if lag in lags else "",
    )
    if len(values):
        noise = theme.tint(colours.forecast, 0.14)
        plot.band([0, len(values) + 1], [-band] * 2, [band] * 2, noise, "Noise")
        plot.bars(lags, values, colours.forecast, width=0.5)
