"""Rows, columns, forms and folding sections, spaced alike everywhere."""

from collections.abc import Iterator, Sequence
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


def _held(layout: QLayout) -> list[QWidget | QLayout]:
    """In order. Not by `itemAt`: PySide's wrappers of layout items outlive them, and then crash."""
    owner = layout.parentWidget()
    near: list[Any] = [*layout.children(), *(owner.children() if owner else ())]
    places = {layout.indexOf(each): each for each in near if isinstance(each, QWidget | QLayout)}
    return [places[place] for place in sorted(places) if place >= 0]


def empty(layout: QLayout) -> None:
    """Delete the widgets and layouts that a layout holds."""
    for part in _held(layout):
        if isinstance(part, QWidget):
            layout.removeWidget(part)
            part.hide()
        else:
            empty(part)
        part.deleteLater()


def order_tabs(root: QWidget) -> None:
    """Make Tab follow the layout, where controls were made in another order than they stand."""
    for first, second in pairwise(_controls(root)):
        QWidget.setTabOrder(first, second)


def _controls(part: QWidget | QLayout | None) -> Iterator[QWidget]:
    inside: Sequence[QWidget | QLayout | None] = ()
    if isinstance(part, QLayout):
        inside = _held(part)
    elif isinstance(part, QScrollArea):
        inside = [part.widget()]
    elif isinstance(part, QTabWidget | QSplitter):
        bar = [part.tabBar()] if isinstance(part, QTabWidget) else []
        inside = [*bar, *(part.widget(place) for place in range(part.count()))]
    elif part is not None and part.focusPolicy() & Qt.FocusPolicy.TabFocus:
        yield part
    elif part is not None:
        inside = [part.layout()]
    for each in inside:
        yield from _controls(each)


class Fold(QWidget):
    """A section that stays shut until asked for, such as "Advanced"."""

    def __init__(self, title: str, content: QWidget, beside: QWidget | None = None) -> None:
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
        header = row(self.toggle, beside)
        header.setStretch(1, 1)
        self.setLayout(column(header, content, spacing=4))
        self._open(False)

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
