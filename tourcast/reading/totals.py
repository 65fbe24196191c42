"""Adds up the series of a long table, never counting a total beside its own parts."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import compress

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array, Mask, Ticks
from tourcast.reading import words
from tourcast.reading.cube import Cube
from tourcast.reading.keys import Key, combined
from tourcast.reading.subtotals import is_sum, subtotals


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


def _members(cube: Cube, key: Key) -> _Members:
    is_total, is_subtotal = np.zeros((2, len(key.members)), dtype=bool)
    if is_measure(key):
        return _Members(is_total, is_subtotal, "its values are different measures")
    is_total[:] = [words.is_plain_total(member) for member in key.members]
    if cube.is_records:
        return _Members(is_total, is_subtotal, "")
    codes = cube.members[:, cube.keys.index(key)]
    profiles = _sums(np.nan_to_num(cube.values[:, 0]), codes, len(key.members))
    top = int(profiles.sum(axis=1).argmax())
    rest = profiles.sum(axis=0) - profiles[top]
    if not is_total.any() and "" in key.members:
        is_total[key.members.index("")] = _is_blank_a_total(cube, key)
    if not is_total.any():
        is_total[top] = _is_total(key, key.members[top], profiles[top], rest)
    sums = {} if is_total.any() else subtotals(profiles)
    is_subtotal[list(sums)] = True
    others = list(compress(key.members, ~(is_total | is_subtotal)))
    # One that always just exceeds all the others may be their total, under a name of its own.
    excess = profiles[top] - rest
    is_suspect = len(others) == len(profiles) > 3 and ((excess >= 0) & (excess <= rest / 4)).all()
    # Two that are equal may be a region and its only member, or arrivals and departures.
    has_twins = any(len(terms) == 1 for terms in sums.values())
    is_unsafe = bool(is_suspect) or has_twins or may_overlap(others)
    return _Members(is_total, is_subtotal, "some of its values may be totals of others" * is_unsafe)


def _is_blank_a_total(cube: Cube, key: Key) -> bool:
    """A blank province stands for its whole region, unless it is too small and means "unknown"."""
    place = cube.keys.index(key)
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
    return len(key.members) > 2 and bool(is_sum(values, rest))


def may_overlap(members: Sequence[str]) -> bool:
    regions = sum(map(words.says_region, members))
    is_mixed = 0 < regions < len(members) - 1 and regions < 0.6 * len(members)
    return is_mixed or any(map(words.says_total, members)) or any(map(words.says_part, members))


def _sums(values: Array | Mask, groups: Ticks, count: int) -> Array:
    order = np.argsort(groups, kind="stable")
    present, starts = np.unique(groups[order], return_index=True)
    sums = np.zeros((count, *values.shape[1:]))
    sums[present] = np.add.reduceat(values[order], starts, axis=0, dtype=float)
    return sums


def _without(cube: Cube, key: Key, members: _Members) -> Cube:
    place = cube.keys.index(key)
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
    keys = [each for each in cube.keys if each is not key]
    return replace(cube, keys=keys, members=remaining, values=sums)


def _is_awaited(cube: Cube, is_known: Mask) -> Mask:
    """Where a missing part makes the total unknown: in a gap, or not yet reported.

    A part that begins well after the table, or that ended over a year ago, counts for nothing. So
    do the gaps of a table that has rows only where somebody came.
    """
    has_begun = np.logical_or.accumulate(is_known, axis=-1)
    has_begun |= has_begun[..., [min(len(cube.times) // 10, 12)]]
    goes_on = np.logical_or.accumulate(is_known[..., ::-1], axis=-1)[..., ::-1]
    is_recent = cube.times >= cube.times[-1] - np.timedelta64(366, "D")
    is_awaited = (
        has_begun & ~is_known & (goes_on | is_known[..., is_recent].any(axis=-1, keepdims=True))
    )
    return is_awaited & (is_awaited.sum() < 0.2 * has_begun.sum())
