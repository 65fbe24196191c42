"""The numbers in part of a sheet. Text among them, and a doubtful decimal mark, are reported."""

import numpy as np

from tourcast.frozen import Array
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
        overall = proven_mark(point, comma) or likely_mark(point, comma)
        for place in np.flatnonzero(differs.any(axis=0)).tolist():
            own = proven_mark(point[:, place], comma[:, place])
            mark = options.decimal or own or overall or _usual_mark(sheet, point, comma)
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


def _usual_mark(sheet: Sheet, point: Array, comma: Array) -> str | None:
    """Where commas part the fields, a quoted "1,091" is in thousands."""
    has_commas = not (np.abs(point) < np.abs(comma)).any()
    return "point" if sheet.delimiter == "," and has_commas else None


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
