"""The series that were found, to search among and tick."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableView, QWidget

from tourcast.core.series import Series
from tourcast.reading.result import Reading
from tourcast.reading.words import plain
from tourcast_gui.widgets import formatting
from tourcast_gui.widgets.layout import column, row
from tourcast_gui.widgets.table import ROOT, Index
from tourcast_gui.widgets.text import Label, button

MANY_SERIES = 60  # more than these, and the planner picks
_TITLES = ("Series", "Periods", "Latest")
_Data = Qt.ItemDataRole


def _text(series: Series, place: int) -> str:
    if place == 1:
        return series.calendar.display_span(series.start, series.last)
    return formatting.number(series.values[-1]) if place else series.name


class _Model(QAbstractTableModel):
    ticked = Signal()

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.shown: Sequence[Series] = ()
        self.picked: set[str] = set()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.shown)

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(_TITLES)

    def data(self, index: Index, role: int = _Data.DisplayRole) -> Any:
        series = self.shown[index.row()]
        match role, index.column():
            case _Data.DisplayRole, place:
                return _text(series, place)
            case _Data.ToolTipRole, _:
                return formatting.tooltip("\n".join([series.name, *series.notes]))
            case _Data.CheckStateRole, 0:
                return (
                    Qt.CheckState.Checked if series.name in self.picked else Qt.CheckState.Unchecked
                )
            case _Data.TextAlignmentRole, 2:
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def headerData(self, section: int, side: Qt.Orientation, role: int = _Data.DisplayRole) -> Any:
        if role == _Data.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignRight if section == 2 else Qt.AlignmentFlag.AlignLeft
        is_title = role == _Data.DisplayRole and side == Qt.Orientation.Horizontal
        return _TITLES[section] if is_title else None

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags if index.column() else flags | Qt.ItemFlag.ItemIsUserCheckable

    def setData(self, index: Index, value: Any, role: int = _Data.EditRole) -> bool:
        self.picked ^= {self.shown[index.row()].name}
        self.dataChanged.emit(index, index)
        self.ticked.emit()
        return True


class SeriesPicker(QWidget):
    changed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._series: Sequence[Series] = ()
        self._model = _Model(self)
        self._model.ticked.connect(self._count)
        self.search = QLineEdit(
            placeholderText="Search, and tick the series to import", clearButtonEnabled=True
        )
        self.search.setAccessibleName("Search the series")
        self.search.textChanged.connect(self._filter)
        self.table = table = QTableView()
        table.setAccessibleName("Series found")
        table.setModel(self._model)
        table.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        table.setShowGrid(False)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)
        table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        table.verticalHeader().hide()
        table.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        header = table.horizontalHeader()
        header.setHighlightSections(False)
        header.setResizeContentsPrecision(20)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self._summary = Label(role="muted", wraps=False)
        self.tick_shown = button("Tick all shown", lambda: self._tick(self._model.shown), "link")
        self.untick = button("Untick all", lambda: self._tick(()), "link")
        footer = row(self._summary, None, self.tick_shown, self.untick, spacing=14)
        self.setLayout(column(self.search, table, footer))

    @property
    def picked(self) -> set[str]:
        return self._model.picked

    def show_reading(self, reading: Reading | None, picks_all: bool) -> None:
        """Ticks stay where the same series are found again. Of very many, the first is ticked."""
        names = [series.name for series in reading.series] if reading else []
        if names != [series.name for series in self._series]:
            self._model.picked = set(names if picks_all or len(names) <= MANY_SERIES else names[:1])
        self._series = reading.series if reading else ()
        self._filter()

    def _filter(self) -> None:
        wanted = plain(self.search.text()).split()
        self._model.beginResetModel()
        self._model.shown = [
            series for series in self._series if all(word in plain(series.name) for word in wanted)
        ]
        self._model.endResetModel()
        self._count()

    def _tick(self, series: Sequence[Series]) -> None:
        self._model.picked = self.picked | {each.name for each in series} if series else set()
        self.table.viewport().update()
        self._count()

    def _count(self) -> None:
        found, shown = len(self._series), len(self._model.shown)
        matching = f", {shown:,} shown" if shown < found else ""
        self._summary.setText(
            f"{len(self.picked):,} of {found:,} ticked{matching}" if found else ""
        )
        self.tick_shown.setEnabled(shown > 0)
        self.untick.setEnabled(bool(self.picked))
        self.changed.emit()
