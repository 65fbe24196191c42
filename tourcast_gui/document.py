"""The open project, its undo stack and what is selected in it."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from tourcast.adjusting.result import Result
from tourcast.project.model import BASE, Entry, Project
from tourcast.worker import Failure
from tourcast_gui import theme
from tourcast_gui.forecasts import Forecasts
from tourcast_gui.jobs import Jobs


class Document(QObject):
    """Every panel takes one, redraws on `changed`, and alters it through `edit` alone."""

    changed = Signal()  # the project, the selection, the scenario or the selected result

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.jobs = jobs
        self.undo_stack = QUndoStack(self)
        self.forecasts = Forecasts(jobs, self)
        self.project = Project()
        self.selected: str | None = None
        self.scenario = BASE
        # Gives the pyqtgraph widget on screen, if there is one.
        self.current_chart: Callable[[], Any] = lambda: None
        self._last_result: Result | None = None
        self.forecasts.changed.connect(self._announce)
        theme.current.changed.connect(self.changed)

    @property
    def entry(self) -> Entry | None:
        return self.project.entry(self.selected) if self.selected is not None else None

    @property
    def result(self) -> Result | None:
        """The selected series' forecast for the current settings: None while it is updating."""
        return self.forecasts.results.get(self.selected) if self.selected is not None else None

    @property
    def shown_result(self) -> Result | None:
        """`result`, or while that is updating the one before it, to be marked as out of date."""
        return self._last_result

    @property
    def failure(self) -> Failure | None:
        """Why the selected series has no forecast."""
        return self.forecasts.failures.get(self.selected) if self.selected is not None else None

    def load(self, project: Project) -> None:
        self.undo_stack.clear()
        self._last_result = None
        self.show(project, None, BASE)

    def edit(self, description: str, project: Project) -> None:
        if project != self.project:
            self.undo_stack.push(_Edit(self, description, project))

    def edit_plan(self, description: str, **changes: Any) -> None:
        """Change fields of the selected series' plan."""
        if self.selected is not None:
            self.edit(description, self.project.with_plan(self.selected, **changes))

    def select(self, name: str) -> None:
        self.show(self.project, name, self.scenario)

    def select_scenario(self, scenario: str) -> None:
        self.show(self.project, self.selected, scenario)

    def show(self, project: Project, selected: str | None, scenario: str) -> None:
        self.project = project
        self.scenario = scenario if scenario in project.scenarios else BASE
        names = project.by_name
        self.selected = selected if selected in names else next(iter(names), None)
        self.forecasts.follow(project, self.selected, self.scenario)

    def _announce(self) -> None:
        last, entry = self._last_result, self.entry
        if last and entry and not self.failure:
            old, new = last.baseline.history, entry.series
            last = last if (old.name, old.calendar) == (new.name, new.calendar) else None
        else:
            last = None
        self._last_result = self.result or last
        self.changed.emit()


class _Edit(QUndoCommand):
    def __init__(self, document: Document, description: str, project: Project) -> None:
        super().__init__(description)
        self._document, self._before, self._after = document, document.project, project
        self._view = (document.selected, document.scenario)

    def redo(self) -> None:
        self._document.show(self._after, *self._view)

    def undo(self) -> None:
        self._document.show(self._before, *self._view)
