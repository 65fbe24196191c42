"""The marks in the list of series. They follow an edit by a moment, so the chart comes first."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

from tourcast.project.checks import Attention, Level

_DELAY_MILLISECONDS = 150


class Marks(QObject):
    changed = Signal()

    def __init__(self, attention: Callable[[str], Attention], parent: QObject) -> None:
        super().__init__(parent)
        self._attention = attention
        self._levels: dict[str, Level] = {}
        self._current: set[str] = set()
        self._asked: set[str] = set()
        self._timer = QTimer(self, singleShot=True, interval=_DELAY_MILLISECONDS)
        self._timer.timeout.connect(self._check)

    def level(self, name: str) -> Level:
        """The last one known. If that is out of date, `changed` tells of a new one."""
        if name not in self._current:
            self._asked.add(name)
            if not self._timer.isActive():
                self._timer.start()
        return self._levels.get(name, Level.FINE)

    def outdate(self) -> None:
        self._current.clear()

    def _check(self) -> None:
        found = {name: self._attention(name).level for name in self._asked}
        is_new = any(self._levels.get(name, Level.FINE) != level for name, level in found.items())
        self._levels |= found
        self._current |= self._asked
        self._asked = set()
        if is_new:
            self.changed.emit()
