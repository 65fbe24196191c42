"""The selected series in every scenario, on one chart and side by side."""

from functools import partial

from PySide6.QtWidgets import QWidget

from tourcast.adjusting.outlook import headline
from tourcast.adjusting.result import Result
from tourcast.forecasting.baseline import Baseline
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Request
from tourcast.project.model import BASE
from tourcast.project.selection import Key, Selection
from tourcast.running.engine import Update
from tourcast.running.worker import Failure
from tourcast_gui.charts.plot import Plot
from tourcast_gui.state.document import Document
from tourcast_gui.widgets import formatting, theme
from tourcast_gui.widgets.dialogs import Dialog
from tourcast_gui.widgets.layout import column
from tourcast_gui.widgets.table import Column, Table

_CHANNEL = "Comparing scenarios"


class ComparisonDialog(Dialog):
    def __init__(self, document: Document, parent: QWidget | None = None) -> None:

        super().__init__("Scenarios compared", parent)
        self._document = document
        self.plot, self.table = Plot("Scenarios"), Table("Scenarios by period")
        self.plot.setMinimumHeight(240)
        parts = column(self.plot, self.table)
        parts.setStretch(0, 3)
        parts.setStretch(1, 2)
        self.lay_out(parts)
        self.take_room(900, 640)
        self._outcomes: dict[Request, Baseline | Failure] = {}
        self._asked: set[Request] = set()
        self.finished.connect(lambda: document.jobs.drop(_CHANNEL))
        document.changed.connect(self._redraw)
        self._redraw()

    def _receive(self, update: Update[Request, Baseline]) -> None:
        self._outcomes |= update.outcomes
        if update.outcomes:
            self._redraw()

    def _results(self) -> dict[str, Result | None]:
        """By scenario. What is still to be fitted is asked for."""
        document, name = self._document, self._document.selected or ""
        forecasts = document.forecasts
        fitted: dict[Key, Baseline | Failure] = {}
        known = forecasts.baselines | forecasts.failures
        selection = Selection(
            document.project,
            (name,),
            document.scenario,
            compares_scenarios=True,
            reconciled=forecasts.results.reconciled,
            can_reconcile=False,
        )
        needed = selection.needed(known, {})
        while done := {key: self._outcomes[r] for key, r in needed.items() if r in self._outcomes}:
            fitted |= done
            needed = selection.needed(known, fitted)
        if not self._asked.issuperset(needed.values()):
            self._asked = set(needed.values())
            document.jobs.submit(_CHANNEL, compute_baseline, self._asked, self._receive, priority=5)
        arranged = selection.arranged(known, fitted).items()
        return {each: selection.results(each, outcomes).get(name) for each, outcomes in arranged}

    def _redraw(self) -> None:
        found = self._results()
        results = {scenario: result for scenario, result in found.items() if result}
        missing = ", ".join(scenario for scenario in found if scenario not in results)
        self.message.say(missing and f"No forecast yet for: {missing}.")
        if results:
            self._draw_chart(results)
            self._fill_table(results)

    def _draw_chart(self, results: dict[str, Result]) -> None:
        colours, first = theme.colours(), next(iter(results.values()))
        history, ticks = first.baseline.history, first.baseline.ticks
        calendar = history.calendar

        def describe(tick: int) -> str:
            if not ticks[0] <= tick <= ticks[-1]:
                return ""
            values = ((name, each.final[tick - ticks[0]]) for name, each in results.items())
            lines = (f"{name}: {formatting.number(value)}" for name, value in values)
            return "\n".join([calendar.display(tick), *lines])

        self.plot.begin(history.name, calendar, describe=describe)
        recent = slice(-max(len(ticks), 8), None)
        self.plot.line(history.ticks[recent], history.values[recent], colours.history, "Actual")
        for place, (name, result) in enumerate(results.items()):
            colour = colours.forecast if name == BASE else colours.line(place - 1)
            line = self.plot.line(
                [history.last, *ticks], [history.values[-1], *result.final], colour, name
            )
            line.setZValue(name == BASE)
        tone = theme.tint(colours.forecast, 0.12)
        self.plot.band(ticks, *first.interval(80), tone, f"80% range of {next(iter(results))}")

    def _fill_table(self, results: dict[str, Result]) -> None:
        first = next(iter(results.values()))
        calendar, ticks = first.baseline.history.calendar, first.baseline.ticks.tolist()
        label = headline(first).label
        plain = partial(formatting.number, decimals=formatting.decimals_for(first.final.max()))
        periods = Column(
            "Period", lambda at: calendar.display(ticks[at - 1]) if at else label, None
        )
        figures = [
            Column(name, [headline(result).value, *result.final.tolist()], plain)
            for name, result in results.items()
        ]
        self.table.show_columns([periods, *figures], len(ticks) + 1)
