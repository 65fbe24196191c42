"""Runs the window's exports in the background."""

from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QLocale, QObject, Signal
from PySide6.QtGui import QGuiApplication

from tourcast.core.errors import TourcastError
from tourcast.exporting.report import Report
from tourcast.forecasting.backtest import Backtest, run_backtest
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Request
from tourcast.project.selection import Selection
from tourcast.running.engine import Update
from tourcast.running.worker import Failure
from tourcast_gui.charts.plot import Plot
from tourcast_gui.exporting.images import chart_image, save_chart
from tourcast_gui.exporting.tasks import Task, carry_out
from tourcast_gui.state.document import Document
from tourcast_gui.state.jobs import EXPORTING

_MOST_TESTED = 100  # a report of more series takes the backtests that are ready
_PRIORITY = 1  # ahead of forecasts that the export does not need


def uses_decimal_comma() -> bool:
    return QLocale().decimalPoint() == ","


class Exporter(QObject):
    """An export is of the project as it was when asked for, and waits for all its forecasts."""

    told = Signal(str, str)  # a sentence, and "note", "warning" or "error"
    saved = Signal(object)  # the path

    def __init__(self, document: Document, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._document = document
        self._channels: set[str] = set()
        self.is_for_all = True  # else only the selected series
        self.decimal_comma = uses_decimal_comma()
        document.jobs.cancelled.connect(self._cancel)

    def export(self, path: Path) -> None:
        """The suffix decides: .xlsx, .pdf, .csv, or the chart on screen as .png or .svg."""
        try:
            if path.suffix.lower() in (".png", ".svg"):
                save_chart(*self._chart(), path)
                self._succeed(path, 0)
            else:
                self._start(path, self.decimal_comma)
        except TourcastError as error:
            self.told.emit(str(error), "error")

    def copy_table(self) -> None:
        try:
            self._start(None, uses_decimal_comma())
        except TourcastError as error:
            self.told.emit(str(error), "error")

    def copy_chart(self) -> None:
        try:
            QGuiApplication.clipboard().setImage(chart_image(*self._chart()))
            self.told.emit("Copied the chart.", "note")
        except TourcastError as error:
            self.told.emit(str(error), "error")

    def _chart(self) -> tuple[Plot, str]:
        """The chart on screen, and a title for it."""
        document = self._document
        if (chart := document.current_chart()) is None:
            raise TourcastError("There is no chart on screen: open a tab that shows one.")
        name = document.selected
        if name and not (document.failure or document.forecasts.results.is_settled(name)):
            raise TourcastError("The chart is still being updated: try again once it is ready.")
        return chart, name or ""

    def _start(self, path: Path | None, decimal_comma: bool) -> None:
        document, forecasts = self._document, self._document.forecasts
        if document.selected is None:
            raise TourcastError("There is nothing to export yet: open a file first.")
        names = tuple(document.project.by_name) if self.is_for_all else (document.selected,)
        is_report = path is not None and path.suffix.lower() != ".csv"
        selection = Selection(document.project, names, document.scenario, is_report)
        if document.project.needs.followed:  # a driver's final figures must have been added up
            selection.reconciled.update(forecasts.results.reconciled)
        known = forecasts.baselines | forecasts.failures
        needed = selection.needed(known, {})
        tested = forecasts.backtests | forecasts.backtest_failures | forecasts.failures
        # A report's errors must not depend on how soon it was asked for.
        awaited = selection.backtest_requests() if is_report and len(names) <= _MOST_TESTED else {}
        untested = {name: request for name, request in awaited.items() if name not in tested}
        channel = EXPORTING + path.name if path else "Copying"

        def write(fitted: dict[Any, Any], tests: dict[str, Any]) -> None:
            tests = tested | tests
            backtests = {n: tests[n] for n in names if isinstance(tests.get(n), Backtest)}
            report = Report(selection, selection.arranged(known, fitted), backtests)
            task = Task(report, path, decimal_comma)
            finish = partial(self._finish, channel, task)
            document.jobs.submit(
                channel, carry_out, [task], finish, priority=_PRIORITY, cached=False
            )

        def go_on(earlier: dict[Any, Any], latest: dict[Any, Any]) -> None:
            fitted = earlier | latest
            if more := selection.needed(known, fitted):
                self._gather(channel, compute_baseline, more, partial(go_on, fitted))
            else:
                self._gather(channel, run_backtest, untested, partial(write, fitted))

        self._channels.add(channel)
        wait = ", once the forecasts are ready" if needed or untested else ""
        self.told.emit(f"{channel}{wait}…", "note")
        self._gather(channel, compute_baseline, needed, partial(go_on, {}))

    def _gather(
        self,
        channel: str,
        function: Callable[[Request], Any],
        requests: Mapping[Any, Request],
        then: Callable[[dict[Any, Any]], None],
    ) -> None:
        """Go on with every request's outcome, under the request's key."""
        outcomes: dict[Request, Any] = {}

        def receive(update: Update) -> None:
            outcomes.update(update.outcomes)
            if update.is_last:
                then({key: outcomes[request] for key, request in requests.items()})

        if requests:
            jobs = self._document.jobs
            jobs.submit(channel, function, requests.values(), receive, priority=_PRIORITY)
        else:
            then({})

    def _finish(self, channel: str, task: Task, update: Update) -> None:
        for outcome in update.outcomes.values():
            self._channels.discard(channel)
            if isinstance(outcome, Failure):
                self.told.emit(outcome.message, "error")
                return
            text, failures = outcome
            if task.path is None:
                QGuiApplication.clipboard().setText(text)
            self._succeed(task.path, failures)

    def _succeed(self, path: Path | None, failures: int) -> None:
        done = f"Saved {path.name}" if path else "Copied the forecast"
        if failures:
            self.told.emit(
                f"{done}, without {failures:,} series that could not be forecast.", "warning"
            )
        else:
            self.told.emit(f"{done}.", "note")
        if path:
            self.saved.emit(path)

    def _cancel(self) -> None:
        if self._channels:
            self._channels.clear()
            self.told.emit("The export was cancelled.", "warning")
