"""The base of the views that need diagnostics, which the engine works out."""

from typing import Any

from tourcast.baseline import Baseline
from tourcast.diagnostics import Diagnostics, diagnose
from tourcast.engine import Update
from tourcast.project.model import Entry
from tourcast_gui.document import Document
from tourcast_gui.pane import Pane


class DiagnosedPane(Pane):
    def __init__(self, document: Document, channel: str) -> None:
        super().__init__(document)
        self.use_surface()
        self._channel = channel
        self._asked: Baseline | None = None
        self._outcome: Any = None
        document.jobs.cancelled.connect(self._forget)

    def watched(self, entry: Entry) -> tuple[Any, ...]:
        return self.baseline, self.document.result is None, self.document.failure

    def diagnostics(self, baseline: Baseline | None) -> Diagnostics | None:
        """None at first; the pane is redrawn when they arrive."""
        if baseline is not self._asked:
            self._asked, self._outcome = baseline, None
            inputs = [baseline] if baseline else []
            self.document.jobs.submit(self._channel, diagnose, inputs, self._receive, cached=False)
        if isinstance(self._outcome, Diagnostics | None):
            say_state(self)
            return self._outcome
        self.message.say(self._outcome.message, "error")
        return None

    def _receive(self, update: Update) -> None:
        for outcome in update.outcomes.values():
            self._outcome = outcome
            self.redraw()

    def _forget(self) -> None:
        if self._outcome is None:
            self._asked = self._drawn = None


def say_state(pane: Pane) -> None:
    """Why a view is empty or out of date."""
    document = pane.document
    if document.failure:
        pane.message.say(document.failure.message, "error")
    elif document.result is None:
        pane.message.say("Cancelled." if document.forecasts.is_paused else "Updating…")
    else:
        pane.message.clear()
