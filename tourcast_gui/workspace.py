"""The series on the left, the views in the middle and the settings on the right."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QShowEvent
from PySide6.QtWidgets import QSplitter, QTabWidget, QWidget

from tourcast.periods import Frequency
from tourcast_gui.charts.plot import Plot
from tourcast_gui.document import Document
from tourcast_gui.exporting.panel import ExportPanel
from tourcast_gui.pane import contained
from tourcast_gui.panels.data import DataPanel
from tourcast_gui.panels.models import ModelsPanel
from tourcast_gui.planning.events_panel import EventsPanel
from tourcast_gui.planning.outlook_view import OutlookView
from tourcast_gui.planning.track_record_view import TrackRecordView
from tourcast_gui.series_list import SeriesList
from tourcast_gui.views.accuracy import AccuracyView
from tourcast_gui.views.fit import FitView
from tourcast_gui.views.forecast import ForecastView
from tourcast_gui.views.overview import Overview
from tourcast_gui.views.seasons import SeasonsView
from tourcast_gui.widgets.layout import column, order_tabs, scrolling
from tourcast_gui.widgets.text import Label

_FIRST_FIT = "Forecasting…"


class _Page(QWidget):
    """Builds its content when it is first needed."""

    built = Signal()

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
            self.built.emit()
        return self._content

    def showEvent(self, event: QShowEvent) -> None:
        with contained():
            self.content.show()


class Tabs(QTabWidget):
    built = Signal()

    def __init__(self, name: str, builders: dict[str, Callable[[], QWidget]]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.tabBar().setAccessibleName(name)
        self._pages = {title: _Page(build) for title, build in builders.items()}
        self._actions = {title: QAction(title, self) for title in builders}
        for title, page in self._pages.items():
            self.addTab(page, title)
            page.built.connect(self.built)

    def shortcuts(self, modifier: str) -> list[QAction]:
        """An action for each tab, which is there while the tab is."""
        for number, (title, action) in enumerate(self._actions.items(), 1):
            action.setShortcut(f"{modifier}+{number}")
            action.triggered.connect(lambda _=False, title=title: self.open(title))
        return list(self._actions.values())

    @property
    def offered(self) -> list[str]:
        return [title for place, title in enumerate(self._pages) if self.isTabVisible(place)]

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


class Workspace(QSplitter):
    def __init__(self, document: Document, data_actions: Sequence[QAction]) -> None:
        super().__init__(handleWidth=1, childrenCollapsible=False)
        self._document = document
        self.series, self.export = SeriesList(document), ExportPanel(document)
        views: dict[str, Callable[[Document], QWidget]] = {
            "Forecast": ForecastView,
            "Outlook": lambda document: scrolling(OutlookView(document)),
            "Fit": FitView,
            "Seasons": SeasonsView,
            "Accuracy": AccuracyView,
            "Track record": TrackRecordView,
            "Overview": self._overview,
        }
        self.views = Tabs(
            "Views", {title: partial(view, document) for title, view in views.items()}
        )
        self.panels = Tabs(
            "Settings",
            {
                "Data": partial(DataPanel, document, data_actions),
                "Models": partial(ModelsPanel, document),
                "Events": partial(EventsPanel, document),
                "Export": lambda: self.export,
            },
        )
        self.state = Label(wraps=False)
        self.state.setAccessibleName("State of the forecast")
        self.state.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.state.setFixedWidth(self.fontMetrics().horizontalAdvance(_FIRST_FIT) + 16)
        self.state.setContentsMargins(0, 0, 12, 7)
        self.views.setCornerWidget(self.state)
        self.panels.setMinimumWidth(350)
        for place, part in enumerate((self.series, self.views, self.panels)):
            self.addWidget(part)
            self.setStretchFactor(place, part is self.views)
        self.setSizes([210, 800, 356])
        for tabs in (self.views, self.panels):
            tabs.built.connect(lambda: order_tabs(self))
        self.export.spoke.connect(lambda: self.panels.open("Export"))
        document.changed.connect(self._follow)
        self._follow()

    def current_chart(self) -> Plot | None:
        plots = self.views.currentWidget().findChildren(Plot)
        return next((plot for plot in plots if plot.isVisible()), None)

    def _overview(self, document: Document) -> Overview:
        overview = Overview(document)
        overview.opened.connect(lambda: self.views.open("Forecast"))
        return overview

    def _follow(self) -> None:
        """A tab is there only when the data call for it."""
        document = self._document
        if (entry := document.entry) is None:
            return
        if document.failure or document.forecasts.results.is_settled(entry.series.name):
            self.state.clear()
        elif document.forecasts.is_paused:
            self.state.setText("Out of date" if document.shown_result else "Cancelled")
        else:
            self.state.setText("Updating…" if document.shown_result else _FIRST_FIT)
        are_many = len(document.project.entries) > 1
        self.series.setVisible(are_many)
        self.views.offer("Overview", are_many)
        self.views.offer("Track record", bool(document.project.publications))
        self.views.offer("Outlook", entry.series.calendar.frequency is not Frequency.INTRADAY)
        if result := document.shown_result:
            baseline = result.baseline
            self.views.offer("Seasons", baseline.season > 1 or bool(baseline.forecast.components))
