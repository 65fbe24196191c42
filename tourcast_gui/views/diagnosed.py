"""The base of the views that need diagnostics, which the engine works out."""

from typing import Any

from tourcast.forecasting.baseline import Baseline
from tourcast.forecasting.diagnostics import Diagnostics, diagnose
from tourcast.project.model import Entry
from tourcast.running.engine import Update
from tourcast.running.worker import Failure
from tourcast_gui.state.document import Document
from tourcast_gui.state.pane import Pane

_PRIORITY = 2  # short, and the planner is waiting for it


class DiagnosedPane(Pane):
    def __init__(self, document: Document, channel: str) -> None:
        super().__init__(document)
        self.use_surface()
        self._channel = channel
        self._asked: Baseline | None = None
        self._outcome: Any = None
        document.jobs.cancelled.connect(self._forget)

    def watched(self, entry: Entry) -> tuple[Any, ...]:
        return self.baseline, self.document.failure

    def diagnostics(self, baseline: Baseline | None) -> Diagnostics | None:
        """None at first; the pane is redrawn when they arrive."""
        if baseline is not self._asked:
            self._asked, self._outcome = baseline, None
            inputs = [baseline] if baseline else []
            self.document.jobs.submit(
                self._channel, diagnose, inputs, self._receive, priority=_PRIORITY, cached=False
            )
        failure = self._outcome if isinstance(self._outcome, Failure) else self.document.failure
        self.message.say(failure.message if failure else "", "error")
        return None if failure else self._outcome

    def _receive(self, update: Update) -> None:
        for outcome in update.outcomes.values():
            self._outcome = outcome
            self.redraw()

    def _forget(self) -> None:
        if self._outcome is None:
            self._asked = self._drawn = None
