"""A block's values, arranged by series and period."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array, Ticks
from tourcast.core.limits import MAX_SERIES
from tourcast.core.periods import Calendar, Times
from tourcast.reading import timeline, words
from tourcast.reading.blocks import Block
from tourcast.reading.headings import Column, Heading
from tourcast.reading.keys import Key, Roles, combined
from tourcast.reading.result import Question
from tourcast.reading.sheet import MAX_CELLS
from tourcast.reading.source import ReadOptions
from tourcast.reading.stamps import YEAR
from tourcast.reading.times import calendar_of, distinct, merged, times_of, to_calendar
from tourcast.reading.values import read_values

REPEAT_ANSWERS: dict[str | bool, str] = {
    "last": "Keep the last",
    "first": "Keep the first",
    "sum": "Add them up",
    "mean": "Average them",
}


@dataclass(frozen=True)
class Cube:
    block: Block
    calendar: Calendar
    times: Times  # one for each period that has a value, in order
    keys: list[Key]
    coarser: list[Key]
    members: Ticks  # (groups, keys): each combination of keys that occurs
    columns: list[Column]  # those that were read
    measures: list[Column]  # one for each distinct label among them
    values: Array  # (groups, measures, times)
    name: str  # of its values, where there is one measure
    constants: list[str]
    is_records: bool  # rows were added up, and one that is absent means that nobody came
    notes: list[str]

    @cached_property
    def ticks(self) -> Ticks:
        return timeline.ticks_of(self.calendar, self.times)

    @cached_property
    def is_listing(self) -> bool:
        """Whether each of its series has a single value."""
        return (~np.isnan(self.values)).sum(axis=-1).max() == 1


def is_growth(labels: tuple[str, ...]) -> bool:
    """Growth rates and running totals restate other figures. The growth of GDP is a driver."""
    return any(words.says_growth(label) and not words.says_economy(label) for label in labels)


def check_series_count(file: str, count: int, cure: str = "") -> None:
    if count > MAX_SERIES:
        raise TourcastError(
            f"There are {count:,} series in {file}, and the limit is {MAX_SERIES:,}{cure}."
        )


def build_cube(block: Block, roles: Roles, options: ReadOptions, is_alone: bool) -> Cube | None:
    sheet, heading = block.sheet, Heading(block)
    if YEAR in block.axis.fields:
        check_series_count(sheet.title, len(block.value_columns))
    columns = heading.columns(roles.value_columns, options, is_alone)
    _check_widths(block, heading, columns)
    notes = [*block.notes, *roles.notes]
    plain = [column.index for column in columns if not is_growth(column.labels)]
    if not options.keep_growth and 0 < len(plain) < len(columns):
        notes.append(growth_note([c.labels[-1] for c in columns if is_growth(c.labels)]))
        columns = heading.columns(plain, options, is_alone)
    values = read_values(sheet, block.rows, [column.index for column in columns], options)
    rows, places = np.nonzero(~np.isnan(values))
    if not rows.size:
        return None
    calendar, times, slots = _slots(block, columns, (rows, places), options)
    groups, count = combined([key.codes for key in roles.keys], len(block.rows))
    measures = list({column.labels: column for column in columns[::-1]}.values())[::-1]
    measure_of = {column.labels: place for place, column in enumerate(measures)}
    shape = count, len(measures), len(times)
    if options.group_by is None or np.prod(shape, dtype=float) > MAX_CELLS:
        check_series_count(sheet.title, count * len(measures), ": group them by fewer columns")
    if np.prod(shape, dtype=float) > MAX_CELLS:
        raise TourcastError(f"The series in {sheet.title} have over {MAX_CELLS:,} points in all.")
    in_measure = np.array([measure_of[column.labels] for column in columns])[places]
    cells = (groups[rows] * shape[1] + in_measure) * shape[2] + slots
    observed = _Observed(block, columns, calendar, times, rows, places, cells, values[rows, places])
    can_add = bool(roles.keys) and not any(words.says_rate(" ".join(c.about)) for c in columns)
    flat, is_records = observed.settled(int(np.prod(shape)), options, can_add, notes)
    members = np.zeros((count, len(roles.keys)), dtype=np.int64)
    for place, key in enumerate(roles.keys):
        members[groups, place] = key.codes
    is_grid = any(column.stamp.year > 0 for column in columns) and len(columns) > 1
    name = "" if is_grid and not measures[0].about else heading.name(columns[0].index)
    return Cube(
        block,
        calendar,
        times,
        roles.keys,
        roles.coarser,
        members,
        columns,
        measures,
        flat.reshape(shape),
        name if name in measures[0].about else next(iter(measures[0].about), ""),
        roles.constants,
        is_records,
        notes,
    )


def growth_note(labels: list[str]) -> str:
    return f'Growth rates and running totals, such as "{labels[0]}", were left out.'


def _check_widths(block: Block, heading: Heading, columns: list[Column]) -> None:
    """An unquoted 1,234 in a file of commas spills into a column that has no heading."""
    sheet, last = block.sheet, columns[-1].index
    is_spilled = heading.name(columns[0].index) and not heading.name(last)
    if sheet.delimiter == "," and not sheet.is_turned and is_spilled:
        row = block.rows[(~np.isnan(sheet.values(block.rows, last)[0])).argmax()]
        raise TourcastError(
            f"Row {row + 1} of {sheet.title} has more fields than the heading: a number with "
            "a comma in it needs quotation marks."
        )


def _slots(
    block: Block,
    columns: list[Column],
    cells: tuple[Ticks, Ticks],
    options: ReadOptions,
) -> tuple[Calendar, Times, Ticks]:
    """The calendar, the periods that have a value, and the period of each cell among them."""
    row_stamps, periods = block.periods
    column_stamps, kinds = distinct(np.array([column.stamp for column in columns], dtype=np.int16))
    stamps = merged(column_stamps[None], row_stamps[:, None])
    in_order = periods[np.flatnonzero(np.diff(periods, prepend=-1))[:5000]]
    for variant in stamps.swapaxes(0, 1):
        to_calendar(variant, in_order, options.fiscal_year, block.sheet.title)
    places = periods[cells[0]] * len(column_stamps) + kinds[cells[1]]
    used = np.flatnonzero(np.bincount(places))
    stamps = stamps.reshape(-1, stamps.shape[-1])
    times = times_of(stamps[used])
    if (is_wrong := np.isnat(times) | (stamps[used, YEAR] < 0)).any():
        row = block.rows[cells[0][(places == used[is_wrong][0]).argmax()]]
        where = block.sheet.address(row, block.axis.used[0].column)
        raise TourcastError(f"The period in {where} is incomplete, or is no real date.")
    calendar = calendar_of(stamps[used])
    ticks = timeline.ticks_of(calendar, times)
    each, examples, inverse = np.unique(ticks, return_index=True, return_inverse=True)
    if (stray := _stray(each)) is not None:
        row = block.rows[cells[0][(places == used[examples[stray]]).argmax()]]
        if block.rows[0] < row < block.rows[-1]:
            where = block.sheet.address(row, block.axis.used[0].column)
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
    """Every value of a block: where it stands in the sheet, and its cell of the cube."""

    block: Block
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
        title, rule = self.block.sheet.title, options.repeats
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
        sheet = self.block.sheet
        pair = one, np.flatnonzero(self.cells == self.cells[one])[-1]
        lines = [sheet.line(self.block.rows[self.rows[each]]) for each in pair]
        if lines[0] == lines[1]:
            lines = [sheet.turned().line(self.columns[self.places[each]].index) for each in pair]
        first, second = (
            f"{self.values[each]:.10g} in {line}" for each, line in zip(pair, lines, strict=True)
        )
        period = self.calendar.display(tick)
        cause = f"{period} appears twice in {sheet.title}, with {first} and {second}"
        return Question(cause, "repeats", REPEAT_ANSWERS)
