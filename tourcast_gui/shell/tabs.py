"""Tabs whose pages are built when first opened, and which come and go with the data."""

from collections.abc import Callable
from typing import Any

from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QTabWidget, QWidget

from tourcast_gui.state.pane import contained
from tourcast_gui.widgets.layout import column


class _Page(QWidget):
    """Builds its content when it is first needed."""

    def __init__(self, build: Callable[[], QWidget]) -> None:
        super().__init__()
        self._build = build
        self._content: QWidget | None = None
        self._box = column()
        self.setLayout(self._box)

    @property
    def content(self) -> Any:
        if self._content is None:
            self._content = self._build()
            self._box.addWidget(self._content)
            self._content.show()
        return self._content

    def showEvent(self, event: QShowEvent) -> None:
        with contained():
            self.content.show()


class Tabs(QTabWidget):
    def __init__(self, name: str, builders: dict[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName(name)
        self._pages = {title: _Page(build) for title, build in builders.items()}
        self._actions = {title: QAction(title, self) for title in builders}
        for title, page in self._pages.items():
            self.addTab(page, title)

    def shortcuts(self, modifier: str) -> list[QAction]:
        """An action for each tab, which is there while the tab is."""
        for number, (title, action) in enumerate(self._actions.items(), 1):
            action.setShortcut(f"{modifier}+{number}")
            action.triggered.connect(lambda _=False, title=title: self.open(title))
            action.triggered.connect(lambda: self.setFocus())
        return list(self._actions.values())

    def open(self, title: str) -> Any:
        """Bring a tab to the front, and give its content."""
        self.setCurrentWidget(self._pages[title])
        return self._pages[title].content

    def offer(self, title: str, is_wanted: bool) -> None:
        place = self.indexOf(self._pages[title])
        if self.isTabVisible(place) != is_wanted:
            if self.currentIndex() == place:
                self.setCurrentIndex(0)
            self.setTabVisible(place, is_wanted)
            self._actions[title].setVisible(is_wanted)
