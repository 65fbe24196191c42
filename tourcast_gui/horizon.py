"""The "Forecast through" control."""

from typing import Any

from PySide6.QtCore import Signal

from tourcast.limits import MAX_HORIZON
from tourcast.project.model import Entry
from tourcast_gui.document import Document
from tourcast_gui.pane import Pane
from tourcast_gui.widgets.fields import PeriodEdit
from tourcast_gui.widgets.layout import row
from tourcast_gui.widgets.text import Label


class HorizonControl(Pane):
    refused = Signal(str)
    accepted = Signal()

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self.edit = PeriodEdit("Forecast through", is_end=True)
        self.edit.setToolTip("Type a period or a year, or step with the arrows")
        self.length = Label(role="muted", wraps=False)
        self.edit.committed.connect(self._commit)
        self.edit.refused.connect(self.refused)
        self.setLayout(row(Label("Forecast through", wraps=False), self.edit, self.length))
        self._origin = 0

    def watched(self, entry: Entry) -> tuple[Any, ...]:
        return entry.series, entry.plan.training.last, self.document.project.horizons

    def draw(self, entry: Entry) -> None:
        series, until = entry.series, entry.plan.training.last
        calendar = series.calendar
        self._origin = min(calendar.span(until)[1], series.last) if until else series.last
        horizon = self.document.project.horizons.get(calendar.frequency, calendar.default_horizon)
        self.edit.show_value(calendar, self._origin + horizon)
        self.length.setText(calendar.count(horizon))

    def _commit(self, tick: int) -> None:
        calendar, project = self.edit.calendar, self.document.project
        if 1 <= tick - self._origin <= MAX_HORIZON:
            horizons = project.horizons | {calendar.frequency: tick - self._origin}
            self.document.edit("Change the horizon", project.replace(horizons=horizons))
            self.accepted.emit()
        else:
            self.refused.emit(
                f"The forecast must end after {calendar.display(self._origin)}, "
                f"and at most {calendar.count(MAX_HORIZON)} after it."
            )
            self.redraw()
