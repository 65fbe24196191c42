"""The document's file: saving, loading, and the question before losing work."""

from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMessageBox, QWidget

from tourcast.core.errors import TourcastError
from tourcast.project.file import SUFFIX, load_project, save_project
from tourcast.project.model import Project
from tourcast_gui.state.autosave import Autosave, Copy
from tourcast_gui.state.document import Document
from tourcast_gui.state.recent import remember, usual_folder
from tourcast_gui.widgets.dialogs import ask_where_to_save, question
from tourcast_gui.widgets.focus import finish_typing

_Button = QMessageBox.StandardButton


class Storage(QObject):
    changed = Signal()  # the title, or whether there are unsaved changes
    refused = Signal(str)
    loaded = Signal()

    def __init__(self, document: Document, parent: QWidget) -> None:
        super().__init__(parent)
        self._document, self._widget = document, parent
        self.autosave = Autosave(self)
        self.autosave.failed.connect(self.refused)
        self.path: Path | None = None
        self.title = ""
        self.is_modified = False
        self._saved = self._compared = document.project
        document.changed.connect(self._follow)

    def start(self, project: Project, title: str = "", *, is_safe: bool = True) -> None:
        """`is_safe` where closing it unedited loses nothing, as when it was read from a file."""
        self._load(project, None, title, project if is_safe else Project())

    def open(self, path: Path) -> None:
        try:
            project = load_project(path)
        except TourcastError as error:
            self.refused.emit(str(error))
            return
        was_saved = self._saved
        if self.may_close():
            if self._saved is not was_saved and self.path == path.absolute():
                project = self._saved  # that very file was saved just now
            remember(path)
            self._load(project, path.absolute(), path.stem, project)

    def recover(self, copy: Copy) -> bool:
        try:
            project = load_project(copy.path)
        except TourcastError as error:
            self.refused.emit(str(error))
            return False
        if not self.may_close():
            return False
        path = copy.original
        self.autosave.adopt(copy)
        self._load(project, path, path.stem if path else "Recovered", Project())
        return True

    def save(self) -> bool:
        return self.save_to(self.path) if self.path else self.save_as()

    def save_as(self) -> bool:
        suggestion = self.path or usual_folder() / f"{self.title or 'Forecast'}{SUFFIX}"
        path = ask_where_to_save(self._widget, "Save the project", suggestion, "Tourcast project")
        return path is not None and self.save_to(path)

    def save_to(self, path: Path) -> bool:
        finish_typing()
        project = self._document.project
        try:
            save_project(project, path)
        except TourcastError as error:
            self.refused.emit(str(error))
            return False
        remember(path)
        self.path, self.title, self._saved = path.absolute(), path.stem, project
        self._compare()
        return True

    def may_close(self) -> bool:
        """Asks about unsaved changes, if there are any."""
        finish_typing()
        if not self.is_modified:
            return True
        text = f'Save the changes to "{self.title or "this project"}"?'
        box = question(self._widget, text, "If you do not, they are lost.")
        box.setStandardButtons(_Button.Save | _Button.Discard | _Button.Cancel)
        box.setDefaultButton(_Button.Save)
        answer = box.exec()
        box.deleteLater()
        return self.save() if answer == _Button.Save else answer == _Button.Discard

    def close(self) -> None:
        """Give up any unsaved changes."""
        self._saved = self._document.project
        self._compare()
        self.autosave.wait()

    def _load(self, project: Project, path: Path | None, title: str, saved: Project) -> None:
        self.autosave.clear()
        self.path, self.title, self._saved = path, title, saved
        self._document.load(project)
        self._compare()
        self.loaded.emit()

    def _follow(self) -> None:
        if self._document.project is not self._compared:
            self._compare()

    def _compare(self) -> None:
        self._compared = project = self._document.project
        self.is_modified = project != self._saved
        if self.is_modified:
            self.autosave.keep(project, self.path)
        else:
            self.autosave.clear()
        self.changed.emit()
