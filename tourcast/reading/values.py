"""The numbers in part of a sheet. Text among them, and a doubtful decimal mark, are reported."""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.reading.numbers import likely_mark, proven_mark
from tourcast.reading.result import Question
from tourcast.reading.sheet import Cell, Indices, Sheet, area
from tourcast.reading.source import ReadOptions


def read_values(sheet: Sheet, rows: Indices, columns: list[int], options: ReadOptions) -> Array:
    """Shaped (rows, columns), with NaN where a value is missing."""
    cells = area(rows, columns)
    point, comma = sheet.values(*cells)
    values = point.copy()
    differs = (point != comma) & ~(np.isnan(point) & np.isnan(comma))
    if differs.any():
        places = np.flatnonzero(differs.any(axis=0)).tolist()
        likely = {place: likely_mark(point[:, place], comma[:, place]) for place in places}
        hints = set(likely.values()) - {None}
        proven = proven_mark(point, comma)
        usual = hints.pop() if len(hints) == 1 else _usual_mark(sheet, cells, point, comma)
        for place in places:
            own = proven_mark(point[:, place], comma[:, place])
            mark = options.decimal or own or proven or likely[place] or usual
            if mark is None:
                row = int(differs[:, place].argmax())
                raise _doubt(sheet, rows[row], columns[place], point[row, place], comma[row, place])
            if mark == "comma":
                values[:, place] = comma[:, place]
    is_text = np.isnan(values) & (sheet.kinds[cells] >= Cell.NUMBER)
    if is_text.any() and not options.text_as_missing:
        row, place = np.argwhere(is_text)[0]
        cell = rows[row], columns[place]
        more = f", nor are {is_text.sum() - 1:,} more cells" if is_text.sum() > 1 else ""
        raise Question(
            f'"{sheet.text(*cell)[:40]}" in {sheet.address(*cell)} is not a number{more}',
            "text_as_missing",
            {True: "Read such cells as missing"},
        )
    return values


def _usual_mark(sheet: Sheet, cells: tuple, point: Array, comma: Array) -> str | None:
    """What the file's habits say, where its doubtful numbers say nothing themselves."""
    has_points = (np.abs(point) < np.abs(comma)).any()
    is_quoted = sheet.delimiter == "," and not has_points  # files of commas have decimal points
    if ((point == comma) & (point >= 10_000) & (sheet.codes[cells] > 0)).any():
        return "point" if has_points else None if is_quoted else "comma"  # thousands go unmarked
    return "point" if is_quoted else None


def _doubt(sheet: Sheet, row: int, column: int, point: float, comma: float) -> Question:
    return Question(
        f'"{sheet.text(row, column)}" in {sheet.address(row, column)} is ambiguous',
        "decimal",
        {
            mark: f"It is {value:.10g}, "
            + ("with thousands marked" if value == max(point, comma, key=abs) else "with decimals")
            for mark, value in (("point", point), ("comma", comma))
        },
    )
