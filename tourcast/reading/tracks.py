"""Tracks, which are series still in pieces: one from each sheet or file, to be joined."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from pathlib import PurePath

import numpy as np

from tourcast.frozen import Array
from tourcast.periods import Calendar
from tourcast.reading import timeline, totals, words
from tourcast.reading.cube import REPEAT_ANSWERS, Cube
from tourcast.reading.headings import is_about_the_file, without_years
from tourcast.reading.result import Question
from tourcast.reading.source import ReadOptions
from tourcast.series import Kind


@dataclass(frozen=True)
class Track:
    cube: Cube
    labels: tuple[str, ...]
    about: tuple[str, ...]
    values: Array  # at the cube's times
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


def tracks_of(cube: Cube, options: ReadOptions) -> list[Track]:
    """A cube's series, after the totals that the file lacks."""
    if options.group_by is not None:
        cube = totals.grouped(cube, options.group_by)
    tracks = _rows(cube, cube)
    if cube.keys and (total := totals.grand_total(cube)):
        added = [track for track in _rows(total, cube) if track.kind_and_unit[0] is Kind.COUNT]
        return added + tracks
    return tracks


def _rows(cube: Cube, whole: Cube) -> list[Track]:
    """Keys of `whole` that `cube` no longer has are labelled as totals."""
    tracks = []
    places = {key.column: place for place, key in enumerate(cube.keys)}
    telling = [
        place
        for place, key in enumerate(whole.keys)
        if key.column in places and totals.is_measure(key)
    ]
    codes = cube.members.tolist()
    for group, place in np.argwhere(~np.isnan(cube.values).all(axis=-1)).tolist():
        members = [
            key.members[codes[group][places[key.column]]] if key.column in places else words.TOTAL
            for key in whole.keys
        ]
        measure = cube.measures[place]
        labels = (*members, *measure.labels) or (without_years(cube.name),)
        about = (*measure.about, *(members[each] for each in telling))
        tracks.append(Track(whole, labels, about, cube.values[group, place]))
    return tracks


def gathered(tracks: list[Track]) -> list[list[Track]]:
    """Tracks with the same labels are one series, unless they disagree about some period."""
    groups = _by_identity(tracks)
    if not any(_overlap(group) for group in groups):
        return groups
    cubes = {id(track.cube): track.cube for track in tracks}
    places = {key: _place(cube) for key, cube in cubes.items()}
    shared = set.intersection(*(set(place) for place in places.values()))
    contexts = {
        key: tuple(text for text in place if text not in shared) for key, place in places.items()
    }
    return _by_identity([replace(track, context=contexts[id(track.cube)]) for track in tracks])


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


def _by_identity(tracks: list[Track]) -> list[list[Track]]:
    groups = defaultdict(list)
    for track in tracks:
        groups[track.identity].append(track)
    return list(groups.values())


def _overlap(group: list[Track]) -> bool:
    if len(group) == 1:
        return False
    if len({track.cube.calendar.months for track in group if len(track.cube.times) > 3}) > 1:
        return True
    times = np.concatenate([track.cube.times[~np.isnan(track.values)] for track in group])
    return len(np.unique(times)) < len(times)


def joined(group: list[Track], options: ReadOptions) -> tuple[Calendar, int, Array]:
    """The calendar, first tick and values of one series."""
    if len(group) == 1:
        cube = group[0].cube
        start, placed = int(cube.ticks[0]), group[0].values
        if (length := int(cube.ticks[-1]) - start + 1) > len(placed):
            placed = timeline.placed(cube.ticks - start, placed, length)
        return cube.calendar, *timeline.trimmed(start, placed)
    calendars = {track.cube.calendar for track in group}
    times = np.concatenate([track.cube.times for track in group])
    calendar = calendars.pop() if len(calendars) == 1 else timeline.infer_calendar(times)
    values = np.concatenate([track.values for track in group])
    is_known = ~np.isnan(values)
    ticks, values = timeline.ticks_of(calendar, times[is_known]), values[is_known]
    start, length = timeline.span_of(calendar, ticks)
    placed = timeline.placed(ticks - start, values, length, options.repeats)
    if options.repeats is None and (clashes := ticks[placed[ticks - start] != values]).size:
        owners = np.repeat(np.arange(len(group)), [len(track.values) for track in group])[is_known]
        first, *_, last = (group[owner].cube.block for owner in owners[ticks == clashes[0]])
        where = [
            f"{block.sheet.title} (from {block.sheet.line(block.rows[0])})"
            for block in (first, last)
        ]
        cause = f"{calendar.display(clashes[0])} has different values in {' and in '.join(where)}"
        raise Question(cause, "repeats", REPEAT_ANSWERS)
    return calendar, start, placed
