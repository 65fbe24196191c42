"""Series still in pieces: one from each sheet or file, to be joined."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from itertools import zip_longest
from pathlib import PurePath

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.periods import Calendar
from tourcast.core.series import Kind
from tourcast.reading import timeline, words
from tourcast.reading.cube import REPEAT_ANSWERS, Cube
from tourcast.reading.grouping import grouped
from tourcast.reading.headings import is_about_the_file, without_years
from tourcast.reading.keys import decides
from tourcast.reading.result import Question
from tourcast.reading.source import ReadOptions
from tourcast.reading.sums.members import is_measure


@dataclass(frozen=True)
class Piece:
    cube: Cube
    labels: tuple[str, ...]
    about: tuple[str, ...]
    values: Array  # at the cube's times
    labelled: tuple[tuple[str, str], ...]  # its labels, each after the name of its key
    coarser: tuple[tuple[str, str], ...]  # the same, for the groups that those belong to
    context: tuple[str, ...] = ()  # its file, sheet or title, where the labels are not enough

    @cached_property
    def identity(self) -> tuple[str, ...]:
        return tuple(map(str.casefold, (*self.context, *self.labels)))

    @property
    def kind_and_unit(self) -> tuple[Kind, str]:
        return _kind_and_unit((*self.about, *self.cube.constants), self.cube.block.titles)


@lru_cache(maxsize=256)
def _kind_and_unit(own: tuple[str, ...], titles: tuple[str, ...]) -> tuple[Kind, str]:
    """A title speaks only for a series whose own labels name no count, and never of growth."""
    brief = [title for title in titles if len(title) < 80 and not words.says_growth(title)]
    is_count = any(words.says_visitors(text) for text in (*own, *brief))
    is_rate = any(map(words.says_rate, own if is_count else (*own, *brief)))
    unit = words.unit_in((*own, *brief))
    return (Kind.RATE, unit) if is_rate else (Kind.COUNT, unit.replace("%", ""))


def pieces_of(cube: Cube, options: ReadOptions) -> list[Piece]:
    if options.group_by is not None:
        cube = grouped(cube, options.group_by)
    telling = [place for place, key in enumerate(cube.keys) if is_measure(key)]
    groupings = _groupings(cube)
    depth = max(len(measure.labels) for measure in cube.measures)
    headings = ["Heading"] if depth == 1 else [f"Heading {n + 1}" for n in range(depth)]
    names = [*(key.name for key in cube.keys), *headings]
    codes, pieces = cube.members.tolist(), []
    for group, place in np.argwhere(~np.isnan(cube.values).all(axis=-1)).tolist():
        members = [key.members[code] for key, code in zip(cube.keys, codes[group], strict=True)]
        measure = cube.measures[place]
        labels = (*members, *measure.labels)
        about = (*measure.about, *(members[each] for each in telling))
        labelled = tuple(zip_longest(names, labels, fillvalue=""))
        coarser = tuple((name, above[codes[group][at]]) for name, at, above in groupings)
        labels = labels or (without_years(cube.name),)
        pieces.append(Piece(cube, labels, about, cube.values[group, place], labelled, coarser))
    return pieces


def _groupings(cube: Cube) -> list[tuple[str, int, list[str]]]:
    """Of each coarser key: its name, the place of the key that it groups, and each one's group."""
    found = []
    for above in cube.coarser:
        for place, key in enumerate(cube.keys):
            if decides(key, above):
                groups = np.zeros(len(key.members), dtype=np.int64)
                groups[key.codes] = above.codes
                found.append((above.name, place, [above.members[code] for code in groups]))
                break
    return found


def gathered(pieces: list[Piece]) -> list[list[Piece]]:
    """Pieces with the same labels are one series, unless they disagree about some period."""
    groups = _by_identity(pieces)
    if not any(_overlap(group) for group in groups):
        return groups
    cubes = {id(piece.cube): piece.cube for piece in pieces}
    places = {key: _place(cube) for key, cube in cubes.items()}
    shared = set.intersection(*(set(place) for place in places.values()))
    contexts = {
        key: tuple(text for text in place if text not in shared) for key, place in places.items()
    }
    return _by_identity([replace(piece, context=contexts[id(piece.cube)]) for piece in pieces])


def _place(cube: Cube) -> list[str]:
    sheet = cube.block.sheet
    texts = (
        PurePath(sheet.file).stem,
        sheet.name,
        cube.name if len(cube.measures) == 1 else "",
        *cube.constants,
        *(t for t in cube.block.titles if not is_about_the_file(t)),
    )
    return [text for text in dict.fromkeys(map(without_years, texts)) if text]


def _by_identity(pieces: list[Piece]) -> list[list[Piece]]:
    groups = defaultdict(list)
    for piece in pieces:
        groups[piece.identity].append(piece)
    return list(groups.values())


def _overlap(group: list[Piece]) -> bool:
    if len(group) == 1:
        return False
    if len({piece.cube.calendar.months for piece in group if len(piece.cube.times) > 3}) > 1:
        return True
    times = np.concatenate([piece.cube.times[~np.isnan(piece.values)] for piece in group])
    return len(np.unique(times)) < len(times)


def joined(group: list[Piece], options: ReadOptions) -> tuple[Calendar, int, Array]:
    """The calendar, first tick and values of one series."""
    if len(group) == 1:
        cube = group[0].cube
        start, placed = int(cube.ticks[0]), group[0].values
        if (length := int(cube.ticks[-1]) - start + 1) > len(placed):
            placed = timeline.placed(cube.ticks - start, placed, length)
        return cube.calendar, *timeline.trimmed(start, placed)
    calendars = {piece.cube.calendar for piece in group}
    times = np.concatenate([piece.cube.times for piece in group])
    calendar = calendars.pop() if len(calendars) == 1 else timeline.infer_calendar(times)
    values = np.concatenate([piece.values for piece in group])
    is_known = ~np.isnan(values)
    ticks, values = timeline.ticks_of(calendar, times[is_known]), values[is_known]
    start, length = timeline.span_of(calendar, ticks)
    placed = timeline.placed(ticks - start, values, length, options.repeats)
    if options.repeats is None and (clashes := ticks[placed[ticks - start] != values]).size:
        owners = np.repeat(np.arange(len(group)), [len(piece.values) for piece in group])[is_known]
        first, *_, last = (group[owner].cube.block for owner in owners[ticks == clashes[0]])
        where = [
            f"{block.sheet.title} (from {block.sheet.line(block.rows[0])})"
            for block in (first, last)
        ]
        cause = f"{calendar.display(clashes[0])} has different values in {' and in '.join(where)}"
        raise Question(cause, "repeats", REPEAT_ANSWERS)
    return calendar, start, placed
