"""The icon, in the formats that each system wants."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from tourcast.core.assets import RESOURCES

SVG = RESOURCES / "icons" / "tourcast.svg"


def write_icon(path: Path, size: int) -> Path:
    """The suffix decides: .png, .ico or .icns."""
    reader = QImageReader(str(SVG))
    reader.setScaledSize(QSize(size, size))
    path.parent.mkdir(parents=True, exist_ok=True)
    if not reader.read().save(str(path)):
        raise OSError(f"Qt could not write {path}.")
    return path
