"""How a file is to be read, and where a series came from."""

from tourcast.frozen import Frozen


class ReadOptions(Frozen):
    """The planner's import choices. The defaults leave everything to the rules."""


class Source(Frozen):
    """Kept with a series, so that next month's file opens the same way."""

    files: tuple[str, ...]  # names only, never folders: projects get sent on
    options: ReadOptions = ReadOptions()
    key: str  # identifies the series within those files, whatever it is renamed to
