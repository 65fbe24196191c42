"""Extracts the values of a layout, arranged by series and period."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array, Ticks
from tourcast.core.periods import MONTHLY, YEARLY, Calendar, Times
from tourcast.reading import words
from tourcast.reading.cells.numbers import CELLS_THAT_TELL
from tourcast.reading.cells.sheet import MAX_CELLS, Cell, check_series_count
from tourcast.reading.cells.values import read_values
from tourcast.reading.layouts.layout import Column, Key, Layout, Region
from tourcast.reading.periods import timeline
from tourcast.reading.periods.stamps import YEAR, Stamp
from tourcast.reading.periods.times import calendar_of, distinct, merged, times_of, to_calendar
from tourcast.reading.restating import note_on
from tourcast.reading.result import Question
from tourcast.reading.source import REPEAT_ANSWERS, ReadOptions
from tourcast.reading.sums.members import is_measure


@dataclass(frozen=True)
class Cube:
    layout: Layout
    calendar: Calendar
    times: Times  # one for each period that has a value, in order
    keys: list[Key]
    members: Ticks  # (groups, keys): each combination of keys that occurs
    measures: list[Column]  # one for each distinct label among its columns
    values: Array  # (groups, measures, times)
    is_records: bool  # rows were added up, and one that is absent means that nobody came
    notes: list[str]

    @property
    def region(self) -> Region:
        return self.layout.region

    @cached_property
    def is_counted(self) -> bool:
        """Whether the heading of its values says what they count."""
        return any(words.names_count(text) for each in self.measures[:50] for text in each.about)

    @cached_property
    def ticks(self) -> Ticks:
        return timeline.ticks_of(self.calendar, self.times)

    @cached_property
    def is_listing(self) -> bool:
        """Whether each of its series has a single value."""
        return (~np.isnan(self.values)).sum(axis=-1).max() == 1


def extract(layout: Layout, options: ReadOptions) -> Cube | None:
    """None if it has no values."""
    if layout.problem:
        raise layout.problem
    region, roles, (groups, count) = layout.region, layout.roles, layout.groups
    sheet, notes = region.sheet, [*region.notes, *roles.notes]
    notes += [note_on(", ".join(filter(None, column.labels))) for column in layout.restated[:1]]
    columns = [_with_unit(region, column) for column in layout.columns]
    indices, counts = [column.index for column in columns], _counts(layout)
    is_alike = not any(is_measure(key, bool(counts)) for key in roles.keys)
    values = read_values(sheet, region.rows, indices, options, groups, is_alike, counts)
    rows, places = np.nonzero(~np.isnan(values))
    if not rows.size:
        return None
    calendar, times, slots = _slots(region, columns, (rows, places), options)
    measures = list({column.labels: column for column in columns[::-1]}.values())[::-1]
    measure_of = {column.labels: place for place, column in enumerate(measures)}
    shape = count, len(measures), len(times)
    if options.group_by is None or np.prod(shape, dtype=float) > MAX_CELLS:
        check_series_count(sheet.title, count * len(measures), ": group them by fewer columns")
    if np.prod(shape, dtype=float) > MAX_CELLS:
        raise TourcastError(f"The series in {sheet.title} have over {MAX_CELLS:,} points in all.")
    in_measure = np.array([measure_of[column.labels] for column in columns])[places]
    cells = (groups[rows] * shape[1] + in_measure) * shape[2] + slots
    observed = _Observed(
        region, columns, calendar, times, rows, places, cells, values[rows, places]
    )
    is_rate = np.array([words.names_rate(" ".join(each.about), True) for each in measures])
    size, can_add = int(np.prod(shape)), bool(roles.keys) and not is_rate.any()
    if roles.is_list and options.repeats is None:
        sums, means = (
            timeline.placed(cells, observed.values, size, rule).reshape(shape)
            for rule in ("sum", "mean")
        )
        flat, is_records = np.where(is_rate[:, None], means, np.nan_to_num(sums)), True
        notes.append(f"{sheet.title} is a list, and its rows were added up by period.")
    else:
        flat, is_records = observed.settled(size, options, can_add, notes)
    members = np.zeros((count, len(roles.keys)), dtype=np.int64)
    for place, key in enumerate(roles.keys):
        members[groups, place] = key.codes
    values = flat.reshape(shape)
    return Cube(layout, calendar, times, roles.keys, members, measures, values, is_records, notes)


def _counts(layout: Layout) -> set[int]:
    """The columns that are said to count people one by one, and not in thousands or on average."""
    texts = (*layout.region.titles, *layout.roles.constants)
    cells = layout.region.sheet.texts
    is_doubtful = (np.abs(cells.point - cells.comma) > 0).sum() >= CELLS_THAT_TELL
    written = (cells.raw[code] for code in np.flatnonzero(cells.kinds == Cell.TEXT).tolist())
    if not is_doubtful or any(map(words.says_scale, written)):
        return set()
    return {
        column.index
        for column in layout.columns
        if words.names_count(about := " | ".join((*column.about, *texts)))
        and not words.names_rate(about, True)
        and not words.says_other_measure(" | ".join(column.about))
    }


def _with_unit(region: Region, column: Column) -> Column:
    """Cells that are written as percentages say so, though the heading may not."""
    sheet = region.sheet
    codes = sheet.codes[region.rows[[0, len(region.rows) // 2, -1]], column.index].tolist()
    is_percent = all(sheet.texts.raw[code].endswith("%") for code in codes)
    return replace(column, about=(*column.about, "%")) if is_percent else column


def _slots(
    region: Region,
    columns: list[Column],
    cells: tuple[Ticks, Ticks],
    options: ReadOptions,
) -> tuple[Calendar, Times, Ticks]:
    """The calendar, the periods that have a value, and the period of each cell among them."""
    row_stamps, periods = region.periods
    column_stamps, kinds = distinct(np.array([column.stamp for column in columns], dtype=np.int16))
    stamps = merged(column_stamps[None], row_stamps[:, None])
    in_order = periods[np.flatnonzero(np.diff(periods, prepend=-1))[:5000]]
    for variant in stamps.swapaxes(0, 1):
        to_calendar(variant, in_order, options.fiscal_year, region.sheet.title)
    places = periods[cells[0]] * len(column_stamps) + kinds[cells[1]]
    used = np.flatnonzero(np.bincount(places))
    stamps = stamps.reshape(-1, stamps.shape[-1])
    times = times_of(stamps[used])
    if (is_wrong := np.isnat(times) | (stamps[used, YEAR] < 0)).any():
        row = region.rows[cells[0][(places == used[is_wrong][0]).argmax()]]
        where = region.sheet.address(row, region.axis.used[0].column)
        raise TourcastError(f"The period in {where} is incomplete, or is no real date.")
    calendar = calendar_of(stamps[used])
    if calendar == YEARLY and Stamp(*region.sheet.season).month > 0:
        calendar = MONTHLY  # the other months are on other sheets
    ticks = timeline.ticks_of(calendar, times)
    each, examples, inverse = np.unique(ticks, return_index=True, return_inverse=True)
    if (stray := _stray(each)) is not None:
        row = region.rows[cells[0][(places == used[examples[stray]]).argmax()]]
        # A lone early year may be a benchmark.
        if row not in region.rows[[0, -1]] or stray or calendar != YEARLY:
            where = region.sheet.address(row, region.axis.used[0].column)
            period = calendar.display(each[stray])
            raise TourcastError(f"{period}, in {where}, is far from the periods around it.")
    timeline.span_of(calendar, ticks)
    slots = np.zeros(len(stamps), dtype=np.int64)
    slots[used] = inverse
    return calendar, times[examples], slots[places]


def _stray(ticks: Ticks) -> int | None:
    """The first or last of sorted ticks, if it stands alone, as 2091 does among 2019s."""
    if len(ticks) < 6:
        return None
    far = max(ticks[-2] - ticks[1], 24)
    return 0 if ticks[1] - ticks[0] > far else -1 if ticks[-1] - ticks[-2] > far else None


@dataclass(frozen=True)
class _Observed:
    """Every value of a region: where it stands in the sheet, and its cell of the cube."""

    region: Region
    columns: list[Column]
    calendar: Calendar
    times: Times
    rows: Ticks
    places: Ticks
    cells: Ticks
    values: Array

    def settled(
        self, size: int, options: ReadOptions, can_add: bool, notes: list[str]
    ) -> tuple[Array, bool]:
        """One value for each cell of the cube, and whether the rows are records to be added up."""
        flat = timeline.placed(self.cells, self.values, size)
        if np.count_nonzero(~np.isnan(flat)) == len(self.cells):
            return flat, False
        clashes = np.flatnonzero(flat[self.cells] != self.values)
        title, rule = self.region.sheet.title, options.repeats
        ticks = timeline.ticks_of(self.calendar, self.times[self.cells[clashes] % len(self.times)])
        is_clock = timeline.when_clocks_go_back(self.calendar, ticks)
        if rule is None and not clashes.size:
            notes.append(f"{title}: rows that repeat a period and its value were read once.")
        elif rule is None and is_clock.all():
            rule = "mean"
            notes.append(timeline.CLOCK_NOTE)
        elif rule is None and can_add and len(clashes) >= max(0.2 * len(self.cells), 20):
            rule = "sum"
            notes.append(f"{title}: rows with the same period and labels were added up.")
        elif rule is None:
            raise self._question(int(clashes[~is_clock][0]), int(ticks[~is_clock][0]))
        return timeline.placed(self.cells, self.values, size, rule), rule == "sum"

    def _question(self, one: int, tick: int) -> Question:
        sheet = self.region.sheet
        pair = one, np.flatnonzero(self.cells == self.cells[one])[-1]
        lines = [sheet.line(self.region.rows[self.rows[each]]) for each in pair]
        if lines[0] == lines[1]:
            lines = [sheet.turned().line(self.columns[self.places[each]].index) for each in pair]
        first, second = (
            f"{self.values[each]:.10g} in {line}" for each, line in zip(pair, lines, strict=True)
        )
        period = self.calendar.display(tick)
        cause = f"{period} appears twice in {sheet.title}, with {first} and {second}"
        return Question(cause, "repeats", REPEAT_ANSWERS)
