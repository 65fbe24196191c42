"""Applies what the planner has marked by hand: a sheet, ranges of cells, a first period."""

import re
from dataclasses import replace

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.periods import time_span
from tourcast.reading.cells.sheet import Cell, Sheet, Texts, column_number
from tourcast.reading.source import ReadOptions

_RANGE = re.compile(r"([A-Z]{1,3})(\d+)(?::([A-Z]{0,3})(\d*))?")


def marked_sheets(sheets: list[Sheet], options: ReadOptions) -> list[Sheet]:
    if options.sheet is not None and any(sheet.name for sheet in sheets):
        names = ", ".join(sheet.name for sheet in sheets[:12])
        sheets = [sheet for sheet in sheets if sheet.name.casefold() == options.sheet.casefold()]
        if not sheets:
            raise TourcastError(f'There is no sheet called "{options.sheet}", only {names}.')
    elif not all(sheet.is_hidden for sheet in sheets):
        sheets = [sheet for sheet in sheets if not sheet.is_hidden]
    if options.value_cells or options.period_cells:
        sheets = [_only_marked(sheet, options) for sheet in sheets]
    if options.first_period:
        sheets = [_with_periods(sheet, options.first_period) for sheet in sheets]
    return sheets


def cell_range(text: str) -> tuple[slice, slice]:
    """The rows and columns of "B2:D9". "B2:D" runs to the last row, "B2:9" to the last column."""
    if not (match := _RANGE.fullmatch(text.upper().replace("$", "").strip())) or not int(match[2]):
        raise TourcastError(f'"{text}" is not a range of cells: write it as B2:D61.')
    left, top = match[1], match[2]
    right, bottom = (left, top) if match[3] is None else (match[3], match[4])
    return (
        slice(int(top) - 1, int(bottom) if bottom else None),
        slice(column_number(left) - 1, column_number(right) or None),
    )


def _only_marked(sheet: Sheet, options: ReadOptions) -> Sheet:
    """The rules then see nothing else. Where no labels are marked, those beside the values stay."""
    if not options.value_cells or not (options.period_cells or options.first_period):
        raise TourcastError("Mark both the periods and the values.")
    is_kept = np.zeros(sheet.codes.shape, dtype=bool)
    for text in filter(None, (options.period_cells, options.value_cells, options.label_cells)):
        is_kept[cell_range(text)] = True
    if options.period_cells and not options.label_cells:
        rows, columns = cell_range(options.value_cells)
        is_across = cell_range(options.period_cells)[0].start < rows.start - 1 or (
            cell_range(options.period_cells)[0].stop == rows.start
        )
        beside = (
            (rows, slice(0, columns.start))
            if is_across
            else (slice(max(rows.start - 1, 0), rows.start), columns)
        )
        is_kept[beside] = True
    return replace(
        sheet, codes=sheet.codes * is_kept, numbers=np.where(is_kept, sheet.numbers, np.nan)
    )


def _with_periods(sheet: Sheet, first_period: str) -> Sheet:
    """The sheet with a last column of periods, or a last row where its values run across."""
    is_number = sheet.kinds == Cell.NUMBER
    if not is_number.any():
        return sheet
    is_across = is_number.any(axis=0).sum() > is_number.any(axis=1).sum()
    down = sheet.turned() if is_across else sheet
    first = int(is_number.any(axis=0 if is_across else 1).argmax())
    begins, ends = time_span(first_period)
    days = (ends - begins) / np.timedelta64(1, "D")
    steps = np.arange(down.height - first)
    if days >= 28:
        times = (begins.astype("datetime64[M]") + steps * round(days / 30.4)).astype(
            "datetime64[D]"
        )
    else:
        times = begins + steps * np.timedelta64(1, "D" if days == 1 else "h")
    codes = np.concatenate([np.zeros(first, dtype=int), len(sheet.texts.raw) + steps])
    return replace(
        sheet,
        texts=Texts([*sheet.texts.raw, *np.datetime_as_string(times).tolist()]),
        codes=np.column_stack([down.codes, codes]),
        numbers=np.column_stack([down.numbers, np.full(down.height, np.nan)]),
        is_turned=False,
    )
