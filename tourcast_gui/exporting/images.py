"""The chart on screen as a picture."""

from pathlib import Path

from PySide6.QtCore import QBuffer, QPoint, QRectF
from PySide6.QtGui import QImage, QImageWriter, QPainter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsView, QWidget

from tourcast.atomic import replacing

_SCALE = 2  # sharp on a slide or on paper


def chart_image(chart: QWidget) -> QImage:
    image = QImage(chart.size() * _SCALE, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(_SCALE)
    image.fill(chart.palette().base().color())
    with QPainter(image) as painter:
        _draw(chart, painter)
    return image


def save_chart(chart: QWidget, path: Path) -> None:
    """Qt reports no failed write, so it draws into memory."""
    content = QBuffer()
    if path.suffix.lower() == ".svg":
        svg = QSvgGenerator()
        svg.setOutputDevice(content)
        svg.setSize(chart.size())
        svg.setViewBox(chart.rect())
        svg.setResolution(chart.logicalDpiX())
        svg.setTitle("Tourcast chart")
        svg.setDescription("")
        with QPainter(svg) as painter:
            _draw(chart, painter)
    else:
        QImageWriter(content, b"png").write(chart_image(chart))
    with replacing(path) as draft:
        draft.write_bytes(content.data().data())


def _draw(chart: QWidget, painter: QPainter) -> None:
    """From the charts' scenes, which gives lines and text where a widget would give pixels."""
    painter.fillRect(chart.rect(), chart.palette().base())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    views = [chart] if isinstance(chart, QGraphicsView) else chart.findChildren(QGraphicsView)
    for view in views:
        if view is chart or view.isVisibleTo(chart):
            place = QRectF(view.rect().translated(view.mapTo(chart, QPoint())))
            view.render(painter, place, view.viewport().rect())
