"""Rows, columns, forms and folding sections, spaced alike everywhere."""

from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QBoxLayout,
    QFormLayout,
    QFrame,
    QHBoxLayout,
    QLayout,
    QScrollArea,
    QSplitter,
    QTabWidget,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

Part = QWidget | QLayout | None  # None stretches


def row(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, margin: int = 0, spacing: int = 6) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing)


def form(*rows: tuple[str, QWidget | QLayout]) -> QFormLayout:
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(6)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for title, field in rows:
        layout.addRow(title, field)
    return layout


def boxed(layout: QLayout) -> QWidget:
    """A layout as a widget, which can be hidden."""
    widget = QWidget()
    widget.setLayout(layout)
    return widget


def scrolling(content: QWidget) -> QScrollArea:
    area = QScrollArea()
    area.setFrameShape(QFrame.Shape.NoFrame)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setWidgetResizable(True)
    area.setWidget(content)
    return area


def empty(layout: QLayout) -> None:
    """Delete all that a layout holds."""
    while item := layout.takeAt(0):
        if widget := item.widget():
            widget.hide()
            widget.deleteLater()
        elif inner := item.layout():
            empty(inner)


def order_tabs(root: QWidget) -> None:
    """Make Tab follow the layout, where controls were made in another order than they stand."""

    def within(item: Any) -> Iterator[QWidget]:
        widget = item if isinstance(item, QWidget) else item.widget()
        if isinstance(widget, QTabWidget):
            yield widget.tabBar()
        if isinstance(widget, QScrollArea):
            parts = [widget.widget()]
        elif isinstance(widget, QTabWidget | QSplitter):
            parts = [widget.widget(place) for place in range(widget.count())]
        elif widget is not None and widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            yield widget
            return
        else:
            layout = (item if widget is None else widget).layout()
            parts = [layout.itemAt(place) for place in range(layout.count() if layout else 0)]
        for part in parts:
            yield from within(part)

    for first, second in pairwise(within(root)):
        QWidget.setTabOrder(first, second)


class Fold(QWidget):
    """A section that stays shut until asked for, such as "Advanced"."""

    def __init__(self, title: str, content: QWidget) -> None:
        super().__init__()
        self.toggle = QToolButton()
        self.toggle.setText(title)
        self.toggle.setCheckable(True)
        self.toggle.setStyleSheet(
            "QToolButton { border: none; padding: 3px 0; }"
            "QToolButton:focus { text-decoration: underline; }"
        )
        self.toggle.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.toggle.setIconSize(self.toggle.iconSize() * 0.6)
        self.toggle.toggled.connect(self._open)
        self._content = content
        self._header = row(self.toggle, None)
        self.setLayout(column(self._header, content, spacing=4))
        self._open(False)

    def beside(self, widget: QWidget) -> None:
        """Put a widget in the rest of the title's line."""
        self._header.takeAt(1)
        self._header.addWidget(widget, 1)

    def _open(self, is_open: bool) -> None:
        self.toggle.setArrowType(Qt.ArrowType.DownArrow if is_open else Qt.ArrowType.RightArrow)
        self._content.setVisible(is_open)


def _filled(layout: QBoxLayout, parts: tuple[Part, ...], margin: int, spacing: int) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QWidget):
            layout.addWidget(part)
        else:
            layout.addLayout(part)
    return layout
