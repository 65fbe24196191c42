"""Keeps the forecasts in step with the project."""

from PySide6.QtCore import QObject, Signal

from tourcast.adjusting.results import Results
from tourcast.backtest import Backtest
from tourcast.baseline import Baseline
from tourcast.engine import Update
from tourcast.pipeline import compute_baseline
from tourcast.plan import Request
from tourcast.project.model import BASE, Project
from tourcast.worker import Failure
from tourcast_gui.jobs import Jobs


class Forecasts(QObject):
    changed = Signal()

    def __init__(self, jobs: Jobs, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self._jobs = jobs
        self._project, self._scenario = Project(), BASE
        self._requests: dict[str, Request] = {}
        self._outcomes: dict[Request, Baseline | Failure] = {}
        self.results = Results(self._project, {})
        self.backtests: dict[str, Backtest] = {}  # by name, those finished for these settings

    def follow(self, project: Project, selected: str | None, scenario: str) -> None:
        self._project, self._scenario = project, scenario
        self._requests = {name: project.request(name, scenario) for name in project.by_name}
        wanted = set(self._requests.values())
        self._outcomes = {key: value for key, value in self._outcomes.items() if key in wanted}
        missing = [key for key in self._requests.values() if key not in self._outcomes]
        missing.sort(key=lambda request: request.series.name != selected)
        self._jobs.submit("Forecasting", compute_baseline, missing, self._receive)
        self._publish()

    def _receive(self, update: Update) -> None:
        if update.outcomes:
            self._outcomes |= update.outcomes
            self._publish()

    def _publish(self) -> None:
        outcomes = {name: self._outcomes.get(key) for name, key in self._requests.items()}
        ready = {name: each for name, each in outcomes.items() if isinstance(each, Baseline)}
        self.results = Results(self._project, ready, self._scenario)
        self.changed.emit()
