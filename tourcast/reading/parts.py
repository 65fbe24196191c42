"""Finds which series are parts of which total."""

from collections import defaultdict

import numpy as np

from tourcast.core.series import Kind, Series
from tourcast.reading import words
from tourcast.reading.subtotals import nested
from tourcast.reading.totals import may_overlap

Labels = tuple[str, ...]
_ROUNDING = 0.005


def find_parts(labels: list[Labels], series: list[Series]) -> dict[str, tuple[str, ...]]:
    """By the name of each total or subtotal, its nearest parts."""
    parts: dict[int, list[int]] = {}
    families = _families(labels)
    for total, (level, children) in families.items():
        if not _are_parts(series, total, children, labels, level):
            children, inner = _nested(series, children)
            parts = inner | parts
            if not _are_parts(series, total, children, labels, level):
                continue
        parts[total] = children
    # A total may go by a name of its own, as a country does among its provinces.
    for siblings in [] if families else _siblings(labels):
        parts |= _nested(series, siblings)[1]
    return {
        series[total].name: tuple(series[child].name for child in children)
        for total, children in parts.items()
    }


def _families(labels: list[Labels]) -> dict[int, tuple[int, list[int]]]:
    """By total, the level at which its children differ from it, and the children.

    A series' total has the same labels, but a total in place of its last one that is none.
    """
    places = {each: place for place, each in enumerate(labels)}
    totals: dict[tuple[int, int], set[str]] = defaultdict(set)
    for length, level, label in {(len(each), *pair) for each in labels for pair in enumerate(each)}:
        if not label or words.says_total(label):
            totals[length, level].add(label)
    sole = {where: found.pop() for where, found in totals.items() if len(found) == 1}
    families: dict[int, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for place, each in enumerate(labels):
        parent = list(each)
        for level in reversed(range(len(each))):
            parent[level] = sole.get((len(each), level), each[level])
            if parent[level] != each[level] and tuple(parent) in places:
                families[places[tuple(parent)]][level].append(place)
                break
    return {total: min(by_level.items()) for total, by_level in families.items()}


def _siblings(labels: list[Labels]) -> list[list[int]]:
    """Series that differ only in the label that varies most."""
    level = int(np.argmax([len(set(each)) for each in zip(*labels, strict=False)]))
    siblings = defaultdict(list)
    for place, each in enumerate(labels):
        siblings[each[:level], each[level + 1 :]].append(place)
    return list(siblings.values())


def _nested(series: list[Series], places: list[int]) -> tuple[list[int], dict[int, list[int]]]:
    """`nested`, for some of the series. A subtotal must hold over its whole span."""
    ticks = series[places[0]].ticks[-500:]
    tops, parts = nested(np.nan_to_num([series[place].at(ticks) for place in places]))
    found = {places[total]: [places[part] for part in parts[total]] for total in parts}
    whole = {total: each for total, each in found.items() if _cover(series, total, each) == "all"}
    return [places[top] for top in tops], whole


def _are_parts(
    series: list[Series], total: int, children: list[int], labels: list[Labels], level: int
) -> bool:
    """Parts may fall short of a total that is plainly called one, as the main markets do."""
    if (cover := _cover(series, total, children)) != "some":
        return cover == "all"
    names = [labels[child][level] for child in children]
    is_alike = not any(map(words.says_other_measure, names)) and not may_overlap(names)
    return words.is_plain_total(labels[total][level]) and is_alike


def _cover(series: list[Series], place: int, children: list[int]) -> str | None:
    """Whether the children make up "all" of a series or "some" of it. None if they cannot."""
    total, parts = series[place], [series[child] for child in children]
    if len(parts) < 2 or any(
        each.kind is Kind.RATE or each.calendar.frequency != total.calendar.frequency
        for each in (total, *parts)
    ):
        return None
    span, ticks = (total.start, len(total.values)), total.ticks
    rows = [
        part.values if (part.start, len(part.values)) == span else part.at(ticks) for part in parts
    ]
    is_known = ~np.isnan(total.values)
    shortfall = (total.values - np.nansum(rows, axis=0))[is_known]
    slack = _ROUNDING * total.values[is_known] + len(parts)
    return None if (shortfall < -slack).any() else "all" if (shortfall <= slack).all() else "some"
