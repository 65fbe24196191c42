"""A line and a read-out that follow the pointer. They lie over the chart, so no export has them."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QMouseEvent, QPalette
from PySide6.QtWidgets import QWidget

from tourcast_gui.widgets.text import Label


class Crosshair(QObject):
    def __init__(self, plot: pg.PlotWidget) -> None:
        super().__init__(plot)
        self.describe: Callable[[int], str] | None = None  # the read-out for a whole x
        self._line, self.readout = QWidget(plot), Label(role="card", wraps=False)
        self._line.setBackgroundRole(QPalette.ColorRole.PlaceholderText)
        self._line.setAutoFillBackground(True)
        self.readout.setParent(plot)
        self.readout.setMargin(6)
        for widget in (self._line, self.readout):
            widget.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.hide()
        plot.viewport().installEventFilter(self)

    def hide(self) -> None:
        self._line.hide()
        self.readout.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QMouseEvent) and event.type() == QEvent.Type.MouseMove:
            self.point_at(event.position())
        elif event.type() in (QEvent.Type.Leave, QEvent.Type.Wheel):
            self.hide()
        return False

    def point_at(self, position: QPointF) -> None:
        plot: pg.PlotWidget = self.parent()
        view = plot.getViewBox()
        area = view.sceneBoundingRect()
        x = round(view.mapSceneToView(position).x())
        text = self.describe(x) if self.describe and area.contains(position) else ""
        if not text:
            self.hide()
            return
        left = round(view.mapViewToScene(QPointF(x, 0)).x())
        self._line.setGeometry(left, round(area.top()), 1, round(area.height()))
        self.readout.setText(text)
        self.readout.adjustSize()
        width = self.readout.width()
        beside = left + 12 if left + 12 + width < area.right() else left - 12 - width
        self.readout.move(max(beside, 0), round(area.top()) + 4)
        self._line.show()
        self.readout.show()
