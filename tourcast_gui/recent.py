"""The files that were opened lately."""

from pathlib import Path

from PySide6.QtCore import QSettings

_MOST_RECENT = 8


def recent_files() -> list[Path]:
    saved = QSettings().value("recent", [], list)
    return [Path(each) for each in saved] if isinstance(saved, list) else []


def remember(path: Path, *, is_gone: bool = False) -> None:
    path = path.absolute()
    paths = [path] * (not is_gone) + [each for each in recent_files() if each != path]
    QSettings().setValue("recent", [str(each) for each in paths[:_MOST_RECENT]])


def usual_folder() -> Path:
    return next((path.parent for path in recent_files()), Path.home())
