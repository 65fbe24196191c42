"""The totals that a long table lacks: every level of each key, and their crossings."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array, Ticks
from tourcast.core.graph import longest_wait
from tourcast.core.progress import checkpoint
from tourcast.reading.layouts.layout import Key, combined
from tourcast.reading.sums.adding import awaited, total_of
from tourcast.reading.sums.links import Parts, own_totals
from tourcast.reading.sums.table import Dimension, Table

Crossing = tuple[Key | None, ...]  # for each dimension, the level that is kept, if any
_MOST_CROSSINGS = 500


@dataclass(frozen=True, eq=False)
class Added:
    rows: list[int]  # of the table, that it adds up
    crossing: Crossing
    values: Array


class Totals:
    """Added totals are numbered on from the table's own rows."""

    def __init__(self, table: Table, room: int) -> None:
        self._table = table
        self.parts: Parts = own_totals(table)
        self.is_cut_short = False
        # Two totals of the same series are one, as a zone and its only region are.
        self._by_cover = {self._cover([row]): row for row in range(len(table.series))}
        added = self._missing(room)
        self.added = list(added.values())
        if added:
            self._by_cover |= {cover: len(table.series) + n for n, cover in enumerate(added)}
            new = {self._by_cover[cover]: each.rows for cover, each in added.items()}
            order = [codes for each in table.dimensions for codes in _divisions(each)]
            self.parts = {row: self._nested(at, order) for row, at in (new | self.parts).items()}

    def _cover(self, rows: Sequence[int]) -> frozenset[int]:
        below = (self._cover(self.parts[row]) if row in self.parts else (row,) for row in rows)
        return frozenset().union(*below)

    def _missing(self, room: int) -> dict[frozenset[int], Added]:
        table = self._table
        is_awaited = awaited(table.values, longest_wait(table.series[0].calendar))
        is_awaited &= not table.is_records
        added: dict[frozenset[int], Added] = {}
        for crossing, groups in _crossings(table):
            checkpoint()
            new = {
                cover: rows
                for rows in groups
                if len({table.series[row].unit for row in rows}) == 1
                and (cover := self._cover(rows)) not in self._by_cover
            }
            if len(added.keys() | new.keys()) > room:
                self.is_cut_short = True
                break
            for cover, rows in new.items():
                values = total_of(table.values[rows], is_awaited[rows])
                is_grand = cover in added and not any(added[cover].crossing)
                if np.isfinite(values).any() and not is_grand:
                    added[cover] = Added(rows, crossing, values)
        return added

    def _first_row(self, row: int) -> int:
        size = len(self._table.series)
        return row if row < size else self.added[row - size].rows[0]

    def _nested(self, rows: list[int], order: list[Ticks]) -> list[int]:
        """The rows, divided by the first key that divides them, with totals in place of theirs."""
        for place, codes in enumerate(order):
            if len(blocks := _blocks(rows, codes)) > 1:
                parts = []
                for block in blocks:
                    total = self._by_cover.get(self._cover(block)) if block[1:] else block[0]
                    parts += self._nested(block, order[place + 1 :]) if total is None else [total]
                return sorted(parts, key=self._first_row)
        return rows


def _blocks(rows: Sequence[int], codes: Ticks) -> list[list[int]]:
    blocks = defaultdict(list)
    for row, code in zip(rows, codes[list(rows)].tolist(), strict=True):
        blocks[code].append(row)
    return list(blocks.values())


def _divisions(dimension: Dimension) -> list[Ticks]:
    """From the coarsest to the finest, with the table's own subtotals among them."""
    members, tops = dimension.members, np.arange(len(dimension.key.members))
    for top in members.tops:
        tops[list(members.sums.get(top, ()))] = top
    codes = dimension.key.codes
    return [*(key.codes for key in dimension.coarser), tops[codes], codes]


def _levels(dimension: Dimension) -> list[Key | None]:
    if dimension.can_add:
        return [None, *dimension.coarser, dimension.key]
    return [None, dimension.key] if dimension.members.totals else [dimension.key]


def _crossings(table: Table) -> Iterator[tuple[Crossing, list[list[int]]]]:
    """Each with the rows of its totals. Those that have fewest come first."""
    if not any(each.can_add for each in table.dimensions):
        return
    levels = [_levels(each) for each in table.dimensions]
    waiting: list[tuple[int, tuple[int, ...], Crossing, list[list[int]]]] = []
    seen: set[tuple[int, ...]] = set()

    def consider(depths: tuple[int, ...]) -> None:
        if depths not in seen and len(seen) < _MOST_CROSSINGS:
            seen.add(depths)
            crossing = tuple(each[depth] for each, depth in zip(levels, depths, strict=True))
            groups = _groups(table, crossing)
            heapq.heappush(waiting, (len(groups), depths, crossing, groups))

    consider((0,) * len(levels))
    while waiting:
        _, depths, crossing, groups = heapq.heappop(waiting)
        yield crossing, [rows for rows in groups if len(rows) > 1]
        for axis, depth in enumerate(depths):
            if depth + 1 < len(levels[axis]):
                consider((*depths[:axis], depth + 1, *depths[axis + 1 :]))


def _groups(table: Table, crossing: Crossing) -> list[list[int]]:
    size, left = len(table.series), list(table.dimensions)
    rows = np.arange(size)
    for dimension, level in reversed(list(zip(table.dimensions, crossing, strict=True))):
        members, codes = dimension.members, dimension.key.codes[rows]
        if level is None:
            left.remove(dimension)
            others = combined([each.key.codes for each in left], size)[0][rows]
            is_kept = members.chosen(codes, others)
            rows = rows[is_kept if dimension.can_add else np.isin(codes, members.totals[:1])]
        elif level is dimension.key:
            rows = rows[~np.isin(codes, members.totals)]
        else:
            rows = rows[np.isin(codes, list(members.plain))]
    return _blocks(rows.tolist(), combined([key.codes for key in crossing if key], size)[0])
