"""A table of error measures, of which all but two sit behind "Advanced"."""

from collections.abc import Sequence

from PySide6.QtWidgets import QCheckBox, QHeaderView, QWidget

from tourcast.forecasting.accuracy import MEASURES, Accuracy
from tourcast_gui.widgets.formatting import number, percent
from tourcast_gui.widgets.layout import column, row
from tourcast_gui.widgets.table import Column, Table
from tourcast_gui.widgets.text import Heading

_PLAIN = 2


class Measures(QWidget):
    def __init__(self, title: str) -> None:
        super().__init__()
        self.table, self.advanced = Table(title), QCheckBox("Advanced")
        self.advanced.setToolTip("Show every measure of error")
        self.advanced.toggled.connect(lambda: self.show_rows(self._rows))
        self._rows: Sequence[tuple[str, Accuracy]] = ()
        self.setLayout(column(row(Heading(title), None, self.advanced), self.table))

    def show_rows(self, rows: Sequence[tuple[str, Accuracy]]) -> None:
        self._rows = rows
        is_advanced = self.advanced.isChecked()
        columns = [Column("Model", [name for name, _ in rows], None)]
        for field, (words, name) in list(MEASURES.items())[: None if is_advanced else _PLAIN]:
            values = [getattr(accuracy, field) for _, accuracy in rows]
            style = percent if "%" in words else _ratio if field in _RATIOS else number
            title = name if is_advanced else f"{words.removesuffix(', %')} ({name})"
            columns.append(Column(title, values, style, tip=words))
        self.table.show_columns(columns)
        header = self.table.horizontalHeader()
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.fit_height(32)


_RATIOS = ("mase", "rmsse", "acf1")


def _ratio(value: float) -> str:
    return number(value, 2)
