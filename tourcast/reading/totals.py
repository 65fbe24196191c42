"""Adds up the series of a long table, and finds which series are parts of which total."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tourcast.errors import TourcastError
from tourcast.frozen import Array, Mask, Ticks
from tourcast.reading import words
from tourcast.reading.cube import Cube
from tourcast.reading.keys import Key, combined
from tourcast.series import Kind, Series

TOTAL = "Total"
_ROUNDING = 0.005
_MOST_MEMBERS_SEARCHED = 400


@dataclass(frozen=True)
class _Members:
    """What the members of one key are to each other."""

    is_total: Mask
    is_subtotal: Mask
    obstacle: str  # why they cannot be added up, if they cannot


def grouped(cube: Cube, names: Sequence[str]) -> Cube:
    """The cube with only the named keys. Over the others it takes their total, or makes one."""
    wanted = {name.casefold() for name in names}
    for key in [key for key in cube.keys if key.name.casefold() not in wanted][::-1]:
        members = _members(cube, key)
        if members.obstacle and not members.is_total.any():
            raise TourcastError(f'Group by "{key.name}" too, because {members.obstacle}.')
        cube = _without(cube, key, members)
    return cube


def grand_total(cube: Cube) -> Cube | None:
    """The total over every key that can have one, if the file lacks it."""
    is_new = False
    for key in cube.keys[::-1]:
        members = _members(cube, key)
        if members.is_total.any() or not members.obstacle:
            is_new |= not members.is_total.any()
            cube = _without(cube, key, members)
        elif not is_measure(key):
            return None
    return cube if is_new else None


def is_measure(key: Key) -> bool:
    vocabularies = (words.says_other_measure, words.says_rate, words.says_growth)
    text = " | ".join(key.members[:50])
    # A hotel may be called Grand Beds, but among a few members such a word names a measure.
    return words.says_measure_column(key.name) or (
        len(key.members) < 13 and any(says(text) for says in vocabularies)
    )


def _place(cube: Cube, key: Key) -> int:
    return [each.column for each in cube.keys].index(key.column)


def _members(cube: Cube, key: Key) -> _Members:
    is_total, is_subtotal = np.zeros((2, len(key.members)), dtype=bool)
    if is_measure(key):
        return _Members(is_total, is_subtotal, "its values are different measures")
    is_total[:] = [words.is_plain_total(member) for member in key.members]
    if cube.is_records:
        return _Members(is_total, is_subtotal, "")
    codes = cube.members[:, _place(cube, key)]
    profiles = _sums(np.nan_to_num(cube.values[:, 0]), codes, len(key.members))
    top = int(profiles.sum(axis=1).argmax())
    rest = profiles.sum(axis=0) - profiles[top]
    if not is_total.any() and "" in key.members:
        is_total[key.members.index("")] = _is_blank_a_total(cube, key)
    if not is_total.any():
        is_total[top] = _is_total(key, key.members[top], profiles[top], rest)
    if not is_total.any() and len(profiles) <= _MOST_MEMBERS_SEARCHED:
        is_subtotal = _subtotals(profiles)
    others = list(compress(key.members, ~(is_total | is_subtotal)))
    # One that always just exceeds all the others may be their total, under a name of its own.
    excess = profiles[top] - rest
    is_suspect = len(others) == len(profiles) > 3 and ((excess >= 0) & (excess <= rest / 4)).all()
    is_unsafe = bool(is_suspect) or _may_overlap(others)
    return _Members(is_total, is_subtotal, "some of its values may be totals of others" * is_unsafe)


def _is_blank_a_total(cube: Cube, key: Key) -> bool:
    """A blank province stands for its whole region, unless it is too small and means "unknown"."""
    place = _place(cube, key)
    groups, count = combined(list(np.delete(cube.members, place, axis=1).T), len(cube.members))
    sizes = np.nansum(cube.values[:, 0], axis=-1)
    is_blank = cube.members[:, place] == key.members.index("")
    blanks, others = (np.bincount(groups, sizes * rows, count) for rows in (is_blank, ~is_blank))
    is_compared = (blanks > 0) & (others > 0)
    return blanks[is_compared].sum() >= 0.9 * others[is_compared].sum()


def _is_total(key: Key, name: str, values: Array, rest: Array) -> bool:
    """Whether the largest member is the total of the rest. "Total Europe" need not be."""
    if words.says_total(name) and not words.says_region(name):
        return values.sum() >= 0.3 * rest.sum()  # the rest may hold subtotals
    return len(key.members) > 2 and bool(_is_sum(values, rest))


def _may_overlap(members: Sequence[str]) -> bool:
    regions = sum(map(words.says_region, members))
    is_mixed = 0 < regions < len(members) - 1 and regions < 0.6 * len(members)
    return is_mixed or any(words.says_total(member) for member in members)


def _is_sum(total: Array, sums: Array) -> Mask | np.bool_:
    """Along the last axis. Small or few figures can add up by chance, so they never count."""
    is_telling = np.count_nonzero(total) >= 3 and total.sum() >= 1000
    return np.all(np.abs(sums - total) <= 0.0002 * np.abs(total) + 1, axis=-1) & is_telling


def _subtotals(profiles: Array) -> Mask:
    """Members that are the sum of two or more of their neighbours, above or below."""
    profiles = profiles[:, np.argsort(-profiles.sum(axis=0))[:24]]
    return np.array(
        [
            any(
                _is_sum(profile, side.cumsum(axis=0)[1:]).any()
                for side in (profiles[place + 1 :], profiles[:place][::-1])
            )
            for place, profile in enumerate(profiles)
        ]
    )


def _sums(values: Array | Mask, groups: Ticks, count: int) -> Array:
    order = np.argsort(groups, kind="stable")
    present, starts = np.unique(groups[order], return_index=True)
    sums = np.zeros((count, *values.shape[1:]))
    sums[present] = np.add.reduceat(values[order], starts, axis=0, dtype=float)
    return sums


def _without(cube: Cube, key: Key, members: _Members) -> Cube:
    place = _place(cube, key)
    others = np.delete(cube.members, place, axis=1)
    groups, count = combined(list(others.T), len(others))
    is_total = members.is_total[cube.members[:, place]]
    has_total = np.bincount(groups, is_total, count) > 0
    is_added = np.where(has_total[groups], is_total, ~members.is_subtotal[cube.members[:, place]])
    values, into = cube.values[is_added], groups[is_added]
    is_known = ~np.isnan(values)
    sums, known = _sums(np.where(is_known, values, 0), into, count), _sums(is_known, into, count)
    is_rate = np.array([words.says_rate(" ".join(each.about)) for each in cube.measures])
    sums[:, is_rate] /= np.maximum(known[:, is_rate], 1)
    sums[known == 0] = np.nan
    if not cube.is_records:
        sums[_sums(_is_awaited(cube, is_known), into, count) > 0] = np.nan
    remaining = np.zeros((count, others.shape[1]), dtype=np.int64)
    remaining[groups] = others
    keys = [each for each in cube.keys if each.column != key.column]
    return replace(cube, keys=keys, members=remaining, values=sums)


def _is_awaited(cube: Cube, is_known: Mask) -> Mask:
    """Where a missing part makes the total unknown: in a gap, or not yet reported.

    A part that has not begun, or that ended over a year ago, counts for nothing. So do the gaps of
    a table that has rows only where somebody came.
    """
    has_begun = np.logical_or.accumulate(is_known, axis=-1)
    goes_on = np.logical_or.accumulate(is_known[..., ::-1], axis=-1)[..., ::-1]
    is_recent = cube.times >= cube.times[-1] - np.timedelta64(366, "D")
    is_awaited = (
        has_begun & ~is_known & (goes_on | is_known[..., is_recent].any(axis=-1, keepdims=True))
    )
    return is_awaited & (is_awaited.sum() < 0.2 * has_begun.sum())


def find_parts(labels: list[tuple[str, ...]], series: list[Series]) -> dict[str, tuple[str, ...]]:
    """A series' total has the same labels, but a total in place of its last one that is none."""
    places = {each: place for place, each in enumerate(labels)}
    totals: dict[tuple[int, int], set[str]] = defaultdict(set)
    for length, level, label in {(len(each), *pair) for each in labels for pair in enumerate(each)}:
        if not label or words.says_total(label):
            totals[length, level].add(label)
    families: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, each in enumerate(labels):
        marks = [totals[len(each), level] for level in range(len(each))]
        tops = [next(iter(mark)) if len(mark) == 1 else None for mark in marks]
        below = [level for level, top in enumerate(tops) if top not in (None, each[level])]
        for first in range(len(below) - 1, -1, -1):
            parent = tuple(
                tops[level] or "" if level in below[first:] else label
                for level, label in enumerate(each)
            )
            if parent in places:
                families[places[parent]][below[first]].append(place)
                break
    parts = {}
    for total, by_level in families.items():
        level = min(by_level)
        children = by_level[level]
        names = labels[total][level], [labels[child][level] for child in children]
        if len(children) > 1 and _are_parts(
            series[total], [series[child] for child in children], *names
        ):
            parts[series[total].name] = tuple(series[child].name for child in children)
    return parts


def _are_parts(total: Series, parts: list[Series], label: str, part_labels: list[str]) -> bool:
    if any(
        each.kind is Kind.RATE or each.calendar.frequency != total.calendar.frequency
        for each in (total, *parts)
    ):
        return False
    is_known, ticks = ~np.isnan(total.values), total.ticks
    is_aligned = [(part.start, len(part.values)) == (total.start, len(ticks)) for part in parts]
    rows = [
        part.values if same else part.at(ticks)
        for part, same in zip(parts, is_aligned, strict=True)
    ]
    shortfall = (total.values - np.nansum(rows, axis=0))[is_known]
    slack = _ROUNDING * total.values[is_known] + len(parts)
    if (shortfall < -slack).any():
        return False
    if (shortfall <= slack).all():
        return True
    is_alike = not any(map(words.says_other_measure, part_labels)) and not _may_overlap(part_labels)
    return words.is_plain_total(label) and is_alike
