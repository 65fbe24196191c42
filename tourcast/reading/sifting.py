"""Leaves out the series and the tables that only restate others."""

from collections import defaultdict
from collections.abc import Iterator
from functools import partial
from itertools import groupby

import numpy as np

from tourcast.core.frozen import Array
from tourcast.reading.periods import timeline
from tourcast.reading.pieces import Piece, by_identity
from tourcast.reading.restating import derived, is_declared, is_running_total, note_on

_MOST_COMPARED = 60  # series of one table, each with each
_SAMPLE = 5  # series that speak for their table

Found = Iterator[tuple[list[Piece], str]]  # series to leave out, and the note that says so


def without_restated(pieces: list[Piece], notes: list[str]) -> list[Piece]:
    said: list[str] = []
    for finder in (_declared_series, _derived_series, _declared_tables, _summing_tables):
        found = list(finder(pieces))
        left_out = {id(piece) for some, _ in found for piece in some}
        if len(left_out) < len(pieces):
            pieces = [piece for piece in pieces if id(piece) not in left_out]
            said += [note for _, note in found[:2]]
    notes += said
    return pieces


def _declared_series(pieces: list[Piece]) -> Found:
    by_text = defaultdict(list)
    for piece in pieces:
        for text in piece.labels:
            by_text[text].append(piece)
    for text, some in by_text.items():
        if len(some) < len(pieces) and is_declared(text, partial(_figures, some)):
            yield some, note_on(text)


def _derived_series(pieces: list[Piece]) -> Found:
    for table in _tables(pieces):
        for piece in _derived(table):
            yield [piece], note_on(", ".join(piece.labels))


def _declared_tables(pieces: list[Piece]) -> Found:
    for table, _ in _repeating_tables(pieces):
        region = table[0].cube.region
        for text in (region.sheet.name, *region.titles):
            if is_declared(text, partial(_figures, table)):
                yield table, note_on(text)


def _summing_tables(pieces: list[Piece]) -> Found:
    for table, sample in _repeating_tables(pieces):
        if 2 * sum(_restates(*each) for each in sample) > len(sample):
            title = table[0].cube.region.sheet.title
            yield table, f"A table in {title} adds up other periods, and was left out."


def _tables(pieces: list[Piece]) -> list[list[Piece]]:
    return [list(table) for _, table in groupby(pieces, lambda piece: id(piece.cube))]


def _repeating_tables(
    pieces: list[Piece],
) -> Iterator[tuple[list[Piece], list[tuple[Piece, list[Piece]]]]]:
    """The tables whose labels others have too, each with some of its series and their namesakes."""
    if len(tables := _tables(pieces)) > 1:
        namesakes = {group[0].identity: group for group in by_identity(pieces) if group[1:]}
        for table in tables:
            if shared := [(p, namesakes[p.identity]) for p in table if p.identity in namesakes]:
                yield table, shared[:: len(shared) // _SAMPLE + 1]


def _figures(pieces: list[Piece]) -> Array:
    return np.concatenate([piece.values for piece in pieces[:200]])


def _derived(table: list[Piece]) -> list[Piece]:
    cube = table[0].cube
    if not 1 < len(table) <= _MOST_COMPARED or not cube.calendar.months or len(cube.ticks) < 7:
        return []
    rows = np.full((len(table), cube.ticks[-1] - cube.ticks[0] + 1), np.nan)
    rows[:, cube.ticks - cube.ticks[0]] = [piece.values for piece in table]
    return [table[place] for place in np.flatnonzero(derived(rows, 12 // cube.calendar.months))]


def _restates(piece: Piece, namesakes: list[Piece]) -> bool:
    """Whether it is the running total of a namesake, or their sum or mean over longer periods."""
    cube, months = piece.cube, piece.cube.calendar.months
    for other in namesakes:
        is_beside = other is not piece and np.array_equal(other.cube.times, cube.times)
        if is_beside and is_running_total(piece.values, other.values):
            return True
    finer = [each for each in namesakes if 0 < (each.cube.calendar.months or 0) < (months or 0)]
    if not finer:
        return False
    times = np.concatenate([each.cube.times for each in finer])
    values = np.concatenate([each.values for each in finer])
    ticks, places = np.unique(timeline.ticks_of(cube.calendar, times), return_inverse=True)
    _, own, theirs = np.intersect1d(cube.ticks, ticks, return_indices=True)
    sums, stated = np.bincount(places, values)[theirs], piece.values[own]
    means = sums / np.bincount(places)[theirs]
    is_match = np.isclose(stated, sums, rtol=0.02) | np.isclose(stated, means, rtol=0.05)
    return 2 * is_match.sum() > np.isfinite(stated + sums).sum()
