"""Writing a file so that a failure, at any moment, leaves the old one as it was."""

import errno
import os
import shutil
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from tourcast.core.drafts import draft_beside
from tourcast.core.errors import TourcastError

_LOCKED = "it is read-only, or open in another program such as Excel"
_CAUSES = {
    errno.EACCES: _LOCKED,
    errno.EPERM: _LOCKED,
    errno.EBUSY: _LOCKED,
    errno.ENOSPC: "the disk is full",
    errno.EDQUOT: "the disk is full",
    errno.EROFS: "the disk is read-only",
    errno.ENOENT: "its folder does not exist",
    errno.EISDIR: "a folder has that name",
}
# A virus scanner or a sync client holds a file for a moment. Excel holds it for good, and the
# planner should not wait long to hear so: these come to two seconds.
_PAUSES = (0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.6, 0.8)

T = TypeVar("T")


def patiently(action: Callable[[], T]) -> T:
    """Try again while another program holds the file."""
    for pause in _PAUSES:
        try:
            return action()
        except OSError as error:
            if _CAUSES.get(error.errno or 0) != _LOCKED:
                raise
        time.sleep(pause)
    return action()


@contextmanager
def replacing(path: str | Path, check: Callable[[], None] = lambda: None) -> Iterator[Path]:
    """Yield an empty file to write, with the same suffix. On success it takes `path`'s place.

    `check` may refuse that by raising. It is called at the last moment, before every try.
    """
    target = Path(os.path.realpath(path))  # through a link, not over it

    def swap() -> None:
        check()
        draft.replace(target)

    try:
        _check_replaceable(target)
        with draft_beside(target) as draft:
            yield draft
            with patiently(lambda: draft.open("rb+")) as file:
                os.fsync(file.fileno())
            if target.exists():
                shutil.copymode(target, draft)
            patiently(swap)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
        raise TourcastError(f"{Path(path).name} could not be saved: {cause}.") from error


def _check_replaceable(target: Path) -> None:
    """A rename would go over a read-only file or a device without a word."""
    if not target.parent.is_dir():
        raise FileNotFoundError(errno.ENOENT, "")
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "")
    if target.exists() and not target.is_file():
        raise OSError("it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "")
