"""Writing a file so that a failure, at any moment, leaves the old one as it was."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from secrets import token_hex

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


@contextmanager
def replacing(path: str | Path) -> Iterator[Path]:
    """Yield an empty file to write, with the same suffix. On success it takes `path`'s place."""
    target = Path(os.path.realpath(path))  # through a link, not over it
    draft = target.parent / f".tourcast-{token_hex(4)}{target.suffix}"
    try:
        _check_replaceable(target)
        # The draft of a private file is private from its first byte.
        draft.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield draft
        with draft.open("rb+") as file:
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        cause = _CAUSES.get(error.errno or 0) or (error.strerror or str(error)).lower()
        raise TourcastError(f"{Path(path).name} could not be saved: {cause}.") from error
    finally:
        with suppress(OSError):
            draft.unlink()


def _check_replaceable(target: Path) -> None:
    """A rename would go over a read-only file or a device without a word."""
    if target.is_dir():
        raise IsADirectoryError(errno.EISDIR, "")
    if target.exists() and not target.is_file():
        raise OSError("it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(errno.EACCES, "")
