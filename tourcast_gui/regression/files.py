"""Opens panels and exports results, in the background."""

import re
from collections.abc import Callable, Hashable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QFileDialog, QMessageBox, QWidget

from tourcast.engine import Update
from tourcast.errors import TourcastError
from tourcast.reading.result import Question
from tourcast.reading.source import ReadRequest
from tourcast.regression.loading import requested_panel, requested_study, with_loaded_future
from tourcast.regression.panel import Panel
from tourcast.regression.report import Export, carry_out
from tourcast.regression.study import Study
from tourcast.worker import Failure
from tourcast_gui.exporting.exporter import uses_decimal_comma
from tourcast_gui.regression.session import PRIORITY, Session
from tourcast_gui.storage import question

_TABLES = "Tables (*.csv *.tsv *.txt *.xlsx *.xls *.ods);;All files (*)"
_TYPES = {".xlsx": "Excel workbook", ".csv": "CSV file"}


class Files(QObject):
    told = Signal(str, str)  # a sentence, and "note" or "error"

    def __init__(self, session: Session, parent: QWidget) -> None:
        super().__init__(parent)
        self._session, self._widget = session, parent
        self._folder = Path.home()

    def ask_for_panel(self) -> None:
        self._ask("Open a panel", self.open_panel)

    def ask_for_future(self) -> None:
        self._ask("Load future values", self.load_future)

    def ask_to_export(self, suffix: str) -> None:
        stem = re.sub(r'[<>:"/\\|?*\x00-\x1f]', " ", self._session.study.panel.name)[:60]
        dialog = QFileDialog(
            self._widget, "Export", str(self._folder), f"{_TYPES[suffix]} (*{suffix})"
        )
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(suffix)
        dialog.selectFile(f"{stem} regression{suffix}")
        if dialog.exec():
            self.export(Path(dialog.selectedFiles()[0]))
        dialog.deleteLater()

    def open_panel(self, path: Path) -> None:
        def use(study: Study) -> str:
            had_one = self._session.has_study
            self._session.edit("Open a panel", study)
            return "It replaced the earlier panel and its models: Undo brings them back." * had_one

        self._run("Reading the panel", requested_study, ReadRequest(paths=(path,)), use)

    def load_future(self, path: Path) -> None:
        def use(panel: Panel) -> str:
            if not self._session.has_study:
                return ""
            self._session.edit("Load future values", with_loaded_future(self._session.study, panel))
            return f"Loaded the future values in {path.name}."

        self._run("Reading future values", requested_panel, ReadRequest(paths=(path,)), use)

    def export(self, path: Path) -> None:
        task = Export(self._session.study, path, uses_decimal_comma())
        self._run(f"Exporting {path.name}", carry_out, task, lambda _: f"Saved {path.name}.")

    def _ask(self, title: str, use: Callable[[Path], None]) -> None:
        if name := QFileDialog.getOpenFileName(self._widget, title, str(self._folder), _TABLES)[0]:
            self._folder = Path(name).parent
            use(Path(name))

    def _run(
        self, channel: str, task: Callable[[Any], Any], item: Hashable, use: Callable[[Any], str]
    ) -> None:
        def receive(update: Update) -> None:
            for outcome in update.outcomes.values():
                doubt = outcome.error if isinstance(outcome, Failure) else None
                if isinstance(doubt, Question) and doubt.answers and isinstance(item, ReadRequest):
                    self._settle(doubt, item, partial(self._run, channel, task, use=use))
                    return
                try:
                    if isinstance(outcome, Failure):
                        raise TourcastError(outcome.message)
                    self.told.emit(use(outcome), "note")
                except TourcastError as error:
                    self.told.emit(str(error), "error")

        self.told.emit("", "note")
        jobs = self._session.document.jobs
        jobs.submit(channel, task, [item], receive, priority=PRIORITY, cached=False)

    def _settle(
        self, doubt: Question, request: ReadRequest, read: Callable[[ReadRequest], None]
    ) -> None:
        box = question(self._widget, f"{doubt.cause}.")
        for value, meaning in doubt.answers.items():
            answered = request.replace(options=request.options.replace(**{doubt.option: value}))
            choice = box.addButton(meaning, QMessageBox.ButtonRole.AcceptRole)
            choice.clicked.connect(lambda _=False, answered=answered: read(answered))
        box.addButton(QMessageBox.StandardButton.Cancel)
        box.finished.connect(box.deleteLater)
        box.open()
