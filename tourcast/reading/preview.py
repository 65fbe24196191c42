"""A reading together with the raw cells behind it, for the import view."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tourcast.core.errors import TourcastError
from tourcast.reading.files import Reader
from tourcast.reading.loading import load_sheets
from tourcast.reading.result import Reading
from tourcast.reading.sheet import Cell, Indices, Sheet
from tourcast.reading.source import ReadRequest

_MOST_ROWS, _MOST_COLUMNS, _MOST_CELLS = 1000, 600, 300_000


class Role(IntEnum):
    NONE = 0
    PERIOD = 1
    LABEL = 2
    VALUE = 3


@dataclass(frozen=True)
class SheetPreview:
    """The top left corner of a sheet."""

    file: str
    name: str
    cells: list[list[str]]
    roles: NDArray[np.uint8]
    size: tuple[int, int]  # of the whole sheet


@dataclass(frozen=True)
class Preview:
    sheets: tuple[SheetPreview, ...]
    outcome: Reading | TourcastError
    key_columns: tuple[str, ...]  # what a long table can be grouped by


def preview_files(request: ReadRequest) -> Preview:
    """Raises only if there is nothing to show, as when a file cannot be opened."""
    sheets = load_sheets(request)
    reader = Reader(sheets, request.options)
    outcome: Reading | TourcastError
    try:
        outcome = reader.read()
    except TourcastError as error:
        if not any((sheet.kinds == Cell.NUMBER).any() for sheet in sheets):
            raise
        outcome = error
    sheets = [sheet for sheet in sheets if sheet.codes.size]
    previews = (_preview(sheet, reader, _MOST_CELLS // len(sheets)) for sheet in sheets)
    return Preview(tuple(previews), outcome, tuple(reader.key_columns))


def _preview(sheet: Sheet, reader: Reader, most_cells: int) -> SheetPreview:
    width = min(sheet.width, _MOST_COLUMNS, most_cells // 20)
    height = min(sheet.height, _MOST_ROWS, most_cells // max(width, 1))
    roles = np.zeros((height, width), dtype=np.uint8)
    cubes = {id(cube.block): cube for cube in reader.cubes}
    for block in reader.blocks:
        if (block.sheet.file, block.sheet.name) != (sheet.file, sheet.name):
            continue
        view, rows = roles.T if block.sheet.is_turned else roles, block.rows
        cube = cubes.get(id(block))
        values = [column.index for column in cube.columns] if cube else block.value_columns
        _paint(view, rows, [line.column for line in block.axis.used], Role.PERIOD)
        _paint(view, rows, values, Role.VALUE)
        _paint(view, rows, [key.column for key in cube.keys] if cube else [], Role.LABEL)
        for column in cube.columns if cube else ():
            if column.index >= view.shape[1]:
                break
            for row in block.heading[-15:]:
                text = block.sheet.text(row, column.index)
                if text and text in (*column.labels, cube and cube.name):
                    _paint(view, [row], [column.index], Role.LABEL)
                elif column.stamp.year > 0 and str(column.stamp.year) in text:
                    _paint(view, [row], [column.index], Role.PERIOD)
    cells = [[sheet.raw(row, column) for column in range(width)] for row in range(height)]
    return SheetPreview(sheet.file, sheet.name, cells, roles, (sheet.height, sheet.width))


def _paint(
    roles: NDArray, rows: Indices | list[int], columns: Indices | list[int], role: Role
) -> None:
    down, across = np.asarray(rows, dtype=int), np.asarray(columns, dtype=int)
    roles[np.ix_(down[down < roles.shape[0]], across[across < roles.shape[1]])] = role
