"""The list of series: searchable, nested under totals, with sparklines and attention marks."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from PySide6.QtCore import QEvent, QPointF, QRect, QRectF, QSize, QStringListModel, Qt
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter, QPen
from PySide6.QtWidgets import (
    QLineEdit,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QToolTip,
    QWidget,
)

from tourcast.project.checks import Level
from tourcast.project.model import Project
from tourcast_gui.state.document import Document
from tourcast_gui.widgets import theme
from tourcast_gui.widgets.focus import finish_typing
from tourcast_gui.widgets.formatting import tooltip
from tourcast_gui.widgets.layout import column
from tourcast_gui.widgets.table import Index, selected_spans

_INDENT, _SPARK_WIDTH, _SPARK_POINTS, _MARK = 12, 54, 60, 14
_ROOM_FOR_SPARK = 175
_SHORT_NAME, _ROOM_FOR_LONG_NAME = 18, 90  # letters; and the pixels more that longer ones need


def nested(project: Project) -> Iterator[tuple[str, int]]:
    """Each name with its depth, a total before its parts."""
    stack = [(name, 0) for name in reversed(project.by_name) if name not in project.total_of]
    while stack:
        yield (top := stack.pop())
        stack += [(part, top[1] + 1) for part in reversed(project.totals.get(top[0], ()))]


class SeriesList(QWidget):
    def __init__(self, document: Document) -> None:
        super().__init__()
        self._document = document
        self._listed: tuple[Any, ...] = ()
        self._is_following = False
        self.depths: dict[str, int] = {}
        self.names: list[str] = []
        self.lines = 1  # for each name
        self.search = QLineEdit(placeholderText="Search series", clearButtonEnabled=True)
        self.search.setAccessibleName("Search series")
        self.view = QListView(uniformItemSizes=True)
        self.view.setAccessibleName("Series")
        self.view.setFrameShape(QListView.Shape.NoFrame)
        self.view.setEditTriggers(QListView.EditTrigger.NoEditTriggers)
        self.view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self.view.viewport().setAutoFillBackground(False)
        self.view.viewport().setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._model = QStringListModel(self)
        self.view.setModel(self._model)
        self.view.setItemDelegate(_Painter(document, self))
        self.setLayout(column(self.search, self.view, margin=6))
        self.setMinimumWidth(150)
        self.search.textChanged.connect(self._follow)
        self.search.returnPressed.connect(lambda: self.view.setCurrentIndex(self._model.index(0)))
        self.view.selectionModel().currentChanged.connect(self._select)
        document.changed.connect(self._follow)
        document.forecasts.arrived.connect(self.view.viewport().update)
        self._follow()

    def picked(self) -> list[str]:
        """The highlighted series."""
        spans = selected_spans(self.view)
        return [name for span in spans for name in self.names[span.top() : span.bottom() + 1]]

    def find_series(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def step(self, by: int) -> None:
        finish_typing()  # or it would go to the next series
        if 0 <= (place := self.view.currentIndex().row() + by) < len(self.names):
            self.view.setCurrentIndex(self._model.index(place))

    def _select(self, index: Index) -> None:
        if index.isValid() and not self._is_following:
            self._document.select(self.names[index.row()])

    def _follow(self) -> None:
        project, words = self._document.project, self.search.text().casefold().split()
        self._is_following = True
        listed = (list(project.by_name), project.totals, words)
        if listed != self._listed:
            if listed[:2] != self._listed[:2]:
                self.depths = dict(nested(project))
                self.lines = 1 + any(len(name) > _SHORT_NAME for name in self.depths)
            self._listed, self.names = listed, list(self.depths)
            for word in words:
                self.names = [name for name in self.names if word in name.casefold()]
            self._model.setStringList(self.names)
        selected = self._document.selected
        if self.view.currentIndex().data() != selected and selected in self.names:
            self.view.setCurrentIndex(self._model.index(self.names.index(selected)))
        self._is_following = False
        self.view.viewport().update()


class _Painter(QStyledItemDelegate):
    def __init__(self, document: Document, parent: SeriesList) -> None:
        super().__init__(parent)
        self._document, self._list = document, parent

    def sizeHint(self, option: Any, index: Index) -> QSize:
        return QSize(100, self._list.lines * (option.fontMetrics.height() - 4) + 18)

    def helpEvent(self, event: Any, view: Any, option: Any, index: Index) -> bool:
        if event.type() == QEvent.Type.ToolTip and index.isValid():
            reason = self._document.forecasts.attention(index.data()).reason
            QToolTip.showText(event.globalPos(), tooltip(f"{index.data()}\n{reason}".strip()), view)
        return True

    def paint(self, painter: QPainter, option: Any, index: Index) -> None:
        colours, name = theme.colours(), self._list.names[index.row()]
        box: QRect = option.rect
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        is_selected = option.state & QStyle.StateFlag.State_Selected
        if is_selected or option.state & QStyle.StateFlag.State_MouseOver:
            has_focus = option.state & QStyle.StateFlag.State_HasFocus
            painter.setPen(theme.tint(colours.accent, 0.6 if has_focus else 0))
            painter.setBrush(QColor(colours.selection if is_selected else colours.grid))
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 1.5, -0.5, -1.5), 5, 5)
        needed = _ROOM_FOR_SPARK + _ROOM_FOR_LONG_NAME * (self._list.lines - 1)
        spark = _SPARK_WIDTH if box.width() >= needed else 0
        if spark:
            place = QRectF(box.right() - spark - 5, box.top() + 7, spark, box.height() - 14)
            self._sparkline(painter, place, name)
        text = box.adjusted(8 + _INDENT * min(self._list.depths[name], 5), 0, -spark - 10, 0)
        font = QFont(option.font)
        level = self._document.forecasts.attention(name).level
        if level >= Level.DOUBTFUL:
            mark = QRectF(text.right() - _MARK, box.center().y() + 1 - _MARK / 2, _MARK, _MARK)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(QColor(colours.error if level is Level.FAILED else colours.warning))
            painter.drawEllipse(mark)
            painter.setPen(QColor(colours.surface))
            painter.setFont(QFont(font.family(), 8, QFont.Weight.Bold))
            painter.drawText(
                mark, Qt.AlignmentFlag.AlignCenter, "×" if level is Level.FAILED else "!"
            )
            text.setRight(text.right() - _MARK - 3)
        font.setBold(name in self._document.project.totals)
        painter.setFont(font)
        painter.setPen(QColor(colours.text))
        shown = _fitted(name, painter.fontMetrics(), text.width(), self._list.lines)
        painter.drawText(text, Qt.AlignmentFlag.AlignVCenter, shown)
        painter.restore()

    def _sparkline(self, painter: QPainter, box: QRectF, name: str) -> None:
        colours, baseline = theme.colours(), self._document.forecasts.baselines.get(name)
        series = baseline.history if baseline else self._document.project.entry(name).series
        span = series.calendar.default_horizon
        past = series.values[-2 * span :]
        values = np.r_[past, baseline.forecast.point[:span] if baseline else []]
        places = np.flatnonzero(np.isfinite(values))
        places = places[:: len(places) // (_SPARK_POINTS * 2) + 1]
        if not places.size:
            return
        known = values[places]
        x = box.left() + box.width() * places / (len(past) + span)
        y = box.bottom() - box.height() * (known - known.min()) / (np.ptp(known) or 1)
        points = [QPointF(*point) for point in zip(x.tolist(), y.tolist(), strict=True)]
        split = int(np.searchsorted(places, len(past)))
        for part, colour in (
            (points[:split], colours.muted),
            (points[split - 1 :], colours.forecast),
        ):
            painter.setPen(QPen(QColor(colour), 1))
            painter.drawPolyline(part)


def _fitted(name: str, metrics: QFontMetrics, width: int, lines: int) -> str:
    """On one line or two, broken between words, with "…" for what finds no room."""
    words, count = name.split(), 0
    while lines > 1 and count < len(words):
        if metrics.horizontalAdvance(" ".join(words[: count + 1])) > width:
            break
        count += 1
    rest = metrics.elidedText(" ".join(words[count:]), Qt.TextElideMode.ElideMiddle, width)
    return f"{' '.join(words[:count])}\n{rest}".strip()
