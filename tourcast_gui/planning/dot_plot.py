"""The earlier hosts' effects as dots, one to a line, against the effect that is applied."""

from dataclasses import dataclass

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QMouseEvent, QPainter, QPaintEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from tourcast.adjusting.effect import Effect
from tourcast.adjusting.event import Event
from tourcast_gui.planning import wording
from tourcast_gui.widgets import theme

_LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
_RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
_MARGIN = 6


@dataclass(frozen=True)
class _Dot:
    name: str
    value: float | None
    text: str
    weight: float


class DotPlot(QWidget):
    clicked = Signal(int)  # a host's place in the event

    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Earlier hosts' effects")
        self.setToolTip("Click a host to leave it out, or to take it in again.")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self._dots: list[_Dot] = []
        self._applied, self._range, self._applied_text = 0.0, (0.0, 0.0), ""

    def show_effect(self, event: Event, effect: Effect) -> None:
        self._dots = [
            _Dot(host.name, value, wording.size(event, effect, value), host.weight)
            for host, value in zip(event.hosts, effect.hosts, strict=True)
        ]
        self._applied, self._range = effect.during, effect.range()
        self._applied_text = wording.size(event, effect, effect.during)
        self.setAccessibleDescription("; ".join(f"{dot.name} {dot.text}" for dot in self._dots))
        self.setFixedHeight((len(self._dots) + 1) * self.line + 2 * _MARGIN)
        self.update()

    @property
    def line(self) -> int:
        return self.fontMetrics().height() + 2

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = int((event.position().y() - _MARGIN) // self.line)
        if event.button() == Qt.MouseButton.LeftButton and 0 <= place < len(self._dots):
            self.clicked.emit(place)

    def paintEvent(self, event: QPaintEvent) -> None:
        colours, metrics, line = theme.colours(), self.fontMetrics(), self.line
        dots = [*self._dots, _Dot("Applied", self._applied, self._applied_text, 1)]
        names = min(max(metrics.horizontalAdvance(dot.name) for dot in dots), self.width() * 0.42)
        figures = max(metrics.horizontalAdvance(dot.text) for dot in dots)
        left, right = names + 3 * _MARGIN, self.width() - figures - 3 * _MARGIN
        low, high = self._limits()

        def x(value: float) -> float:
            return left + (min(max(value, low), high) - low) / (high - low) * (right - left)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colours.border))
            painter.setBrush(QColor(colours.surface))
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
            top, bottom = _MARGIN, self.height() - _MARGIN
            band = QRectF(QPointF(x(self._range[0]), top), QPointF(x(self._range[1]), bottom))
            painter.fillRect(band, theme.tint(colours.adjusted, 0.12))
            for value, colour in ((0, colours.muted), (self._applied, colours.adjusted)):
                painter.setPen(QColor(colour))
                painter.drawLine(QLineF(x(value), top, x(value), bottom))
            for place, dot in enumerate(dots):
                box = QRectF(_MARGIN, top + place * line, self.width() - 2 * _MARGIN, line)
                is_applied = place == len(self._dots)
                ink = colours.text if dot.weight else colours.muted
                painter.setPen(QColor(colours.adjusted if is_applied else ink))
                name = metrics.elidedText(dot.name, Qt.TextElideMode.ElideRight, int(names) + 2)
                painter.drawText(box, _LEFT, name)
                painter.drawText(box, _RIGHT, dot.text)
                if dot.value is not None:
                    fill = QColor(colours.adjusted if is_applied else colours.forecast)
                    beyond = (dot.value > high) - (dot.value < low)
                    _mark(painter, QPointF(x(dot.value), box.center().y()), fill, dot, beyond)

    def _limits(self) -> tuple[float, float]:
        """One giant must not squeeze the rest together: it gets an arrow at the edge."""
        values = [dot.value for dot in self._dots if dot.value is not None] or [0]
        sizes = sorted(map(abs, values))
        reach = max(3 * sizes[len(sizes) // 2], 1.5 * abs(self._applied))
        shown = [0, self._applied, *(min(max(v, -reach), reach) for v in (*values, *self._range))]
        return min(shown), max(max(shown), min(shown) + 1e-9)


def _mark(painter: QPainter, centre: QPointF, colour: QColor, dot: _Dot, beyond: int) -> None:
    radius = 4 * min(max(dot.weight, 0.5), 2.5) ** 0.5 if dot.weight else 3.5
    painter.setPen(QPen(colour, 1.2))
    painter.setBrush(colour if dot.weight else Qt.BrushStyle.NoBrush)
    if beyond:
        corners = ((beyond * 1.2, 0), (-beyond * 0.6, -1), (-beyond * 0.6, 1))
        painter.drawPolygon(QPolygonF([centre + QPointF(*each) * radius for each in corners]))
    else:
        painter.drawEllipse(centre, radius, radius)
