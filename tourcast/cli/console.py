"""Notes and progress, which go to standard error so that standard output stays CSV."""

import re
import sys
import time
from collections.abc import Mapping, Sequence

_CLEAR_LINE = "\r\x1b[K"
_LOGGED_SECONDS = 5


def tell(sentence: str) -> None:
    # A name in a file could hold line breaks or a terminal's control codes.
    line = re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", sentence)
    print(_CLEAR_LINE if sys.stderr.isatty() else "", line, sep="", file=sys.stderr)


class Progress:
    """One line that is rewritten on a terminal; in a log, a line every few seconds."""

    def __init__(self, activity: str, total: int) -> None:
        self._activity, self._total = activity, total
        self._told_at = -float("inf")

    def show(self, done: int) -> None:
        line = f"{self._activity}: {done:,} of {self._total:,} series"
        is_last = done == self._total
        if sys.stderr.isatty():
            print(_CLEAR_LINE, "" if is_last else line, sep="", end="", file=sys.stderr, flush=True)
        elif is_last or time.monotonic() - self._told_at >= _LOGGED_SECONDS:
            self._told_at = time.monotonic()
            tell(line)


def tell_by_series(sentences: Mapping[str, Sequence[str]]) -> None:
    """A sentence that many series share is told once."""
    names: dict[str, list[str]] = {}
    for name, each in sentences.items():
        for sentence in each:
            names.setdefault(sentence, []).append(name)
    for sentence, who in names.items():
        others = f" and {len(who) - 3:,} more" if who[3:] else ""
        tell(f"{', '.join(who[:3])}{others}: {sentence}")
