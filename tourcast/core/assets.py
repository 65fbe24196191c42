"""Where the files that ship with Tourcast are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
_IS_INSTALLED = (_PACKAGE / "resources").is_dir()

RESOURCES = (_PACKAGE if _IS_INSTALLED else _PACKAGE.parent) / "resources"
DOCS = (RESOURCES if _IS_INSTALLED else _PACKAGE.parent) / "docs"
