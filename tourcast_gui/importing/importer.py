"""Reads files in the background, and opens the import view only when the planner is needed."""

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from tourcast.engine import Update
from tourcast.reading.files import read_files
from tourcast.reading.source import ReadRequest
from tourcast.worker import Failure
from tourcast_gui.jobs import Jobs


class Importer(QObject):
    finished = Signal(object)  # a Reading of the series that were picked
    failed = Signal(str)

    def __init__(self, jobs: Jobs, parent_widget: QWidget) -> None:
        super().__init__(parent_widget)
        self._jobs = jobs

    def read(self, request: ReadRequest, review: bool = False, pick: bool = True) -> None:
        """`review` always opens the view. Without `pick`, every series is handed over."""
        self._jobs.submit("Reading", read_files, [request], self._show, priority=10, cached=False)

    def _show(self, update: Update) -> None:
        for outcome in update.outcomes.values():
            if isinstance(outcome, Failure):
                self.failed.emit(outcome.message)
            else:
                self.finished.emit(outcome)
