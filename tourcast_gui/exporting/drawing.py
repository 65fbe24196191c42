"""A series and its forecast, painted as a vector chart for paper."""

from collections.abc import Callable, Sequence

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QPainter, QPen, QPolygonF

from tourcast.core.frozen import Array, Ticks
from tourcast.exporting import palette
from tourcast.exporting.picture import Line, shown_past
from tourcast.exporting.report import Subject
from tourcast_gui.charts.axes import period_marks
from tourcast_gui.exporting.pages import Align, font, put_line
from tourcast_gui.widgets import formatting

_BANDS = ((95, palette.BAND_95), (80, palette.BAND_80))
_AXIS_WIDTH, _AXIS_HEIGHT = 46, 20

Placer = Callable[[Ticks, Array], QPolygonF]


def draw_chart(
    painter: QPainter, box: QRectF, subject: Subject, lines: Sequence[Line], *, has_ranges: bool
) -> None:
    history, past = subject.history, shown_past(subject)
    actual = history.at(past)
    # Each line of the forecast sets out from the last actual value.
    ahead = np.r_[history.last, subject.result.baseline.ticks]

    def joined(values: Array) -> Array:
        return np.r_[actual[-1] if np.isfinite(actual[-1]) else values[0], values]

    bands = [
        (joined(subject.figures[f"lo{level}"]), joined(subject.figures[f"hi{level}"]), colour)
        for level, colour in (_BANDS if has_ranges else ())
    ]
    drawn = [actual, *(line.values for line in lines), *(v for band in bands for v in band[:2])]
    levels = _levels(np.concatenate(drawn))
    plot = box.adjusted(_AXIS_WIDTH, 8, -4, -_AXIS_HEIGHT)

    def points(ticks: Ticks, values: Array) -> QPolygonF:
        xs = np.interp(ticks, [past[0], ahead[-1]], [plot.left(), plot.right()])
        ys = np.interp(values, levels[[0, -1]], [plot.bottom(), plot.top()])
        return QPolygonF(list(map(QPointF, xs.tolist(), ys.tolist())))

    painter.save()
    painter.setPen(Qt.PenStyle.NoPen)
    for low, high, colour in bands:
        painter.setBrush(QColor(colour))
        painter.drawPolygon(points(np.r_[ahead, ahead[::-1]], np.r_[low, high[::-1]]))
    painter.restore()
    _axes(painter, plot, subject, past[0], ahead[-1], levels, points)
    width = 0.6 if len(past) + len(ahead) > plot.width() / 2 else 1.6
    painter.setPen(_pen(Line("", actual, palette.ACTUAL), width))
    known = np.flatnonzero(np.isfinite(actual))
    for run in np.split(known, np.flatnonzero(np.diff(known) > 1) + 1):
        stretch = points(past[run], actual[run])
        (painter.drawPolyline if len(run) > 1 else painter.drawPoints)(stretch)
    for line in lines:
        painter.setPen(_pen(line, width))
        painter.drawPolyline(points(ahead, joined(line.values)))


def draw_legend(painter: QPainter, box: QRectF, lines: Sequence[Line], *, has_ranges: bool) -> None:
    keys = [Line("Actual", np.empty(0), palette.ACTUAL), *lines]
    ranges = [(f"{level}% range", colour) for level, colour in _BANDS[::-1] if has_ranges]
    names = [*(line.name for line in keys), *(name for name, _ in ranges)]
    left, middle, face = box.left() + _AXIS_WIDTH, box.center().y(), font(10)
    for place, name in enumerate(names):
        if place < len(keys):
            painter.setPen(_pen(keys[place], 1.6))
            painter.drawLine(QLineF(left, middle, left + 18, middle))
        else:
            painter.fillRect(QRectF(left, middle - 5, 18, 10), QColor(ranges[place - len(keys)][1]))
        room = (box.right() - left) / (len(names) - place) - 23
        width = min(QFontMetricsF(face).horizontalAdvance(name) + 2, room)
        put_line(
            painter, QRectF(left + 23, box.top(), width, box.height()), name, face, palette.MUTED
        )
        left += 23 + width + 14


def _axes(
    painter: QPainter,
    plot: QRectF,
    subject: Subject,
    first: int,
    last: int,
    levels: Array,
    points: Placer,
) -> None:
    face = font(10)
    for level, point in zip(
        levels, points(np.full(len(levels), first), levels).toList(), strict=True
    ):
        painter.setPen(QPen(QColor(0, 0, 0, 28), 0.6))
        painter.drawLine(QLineF(plot.left(), point.y(), plot.right(), point.y()))
        box = QRectF(plot.left() - _AXIS_WIDTH - 14, point.y() - 8, _AXIS_WIDTH + 8, 16)
        label = formatting.compact(round(level, 12), 6)
        put_line(painter, box, label, face, palette.MUTED, Align.AlignRight)
    marks = period_marks(subject.history.calendar, first, last, plot.width() * 1.1)
    places = points(np.array(list(marks)), np.full(len(marks), levels[0])).toList()
    for label, point in zip(marks.values(), places, strict=True):
        painter.setPen(QPen(QColor(palette.MUTED), 0.6))
        painter.drawLine(QLineF(point.x(), point.y(), point.x(), point.y() + 3))
        box = QRectF(point.x() - 50, point.y() + 4, 100, 14)
        put_line(painter, box, label, face, palette.MUTED, Align.AlignHCenter)


def _levels(values: Array) -> Array:
    """Round values that span the data, and zero too unless that would flatten them."""
    low, high = float(np.nanmin(values)), float(np.nanmax(values))
    if 0 < low < 0.6 * high or low == high:
        low = min(low, 0)
    rough = (high - low or 1) / 5
    power = 10 ** np.floor(np.log10(rough))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough * 0.999)
    first = np.floor(low / step)
    return step * np.arange(first, max(np.ceil(high / step), first + 1) + 1)


def _pen(line: Line, width: float) -> QPen:
    style = Qt.PenStyle.DashLine if line.is_dashed else Qt.PenStyle.SolidLine
    colour, width = QColor(line.colour), width * (0.8 if line.is_dashed else 1)
    return QPen(colour, width, style, Qt.PenCapStyle.RoundCap, Qt.PenJoinStyle.RoundJoin)
