"""A grid of cells, from any kind of file. Each distinct text is stored and examined once."""

import datetime as dt
from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array
from tourcast.core.limits import MAX_SERIES, MAX_UNPACKED_BYTES
from tourcast.core.progress import checkpoint
from tourcast.reading.cells.numbers import is_missing_mark, parse_number

Indices = NDArray[np.integer]
MAX_CELLS = MAX_UNPACKED_BYTES // 5
FREE_CELLS = 3_000_000  # a sheet may span this many, however few of them hold anything
_SPARSEST = 20  # beyond that, at most this many for each that is filled


class Cell(IntEnum):
    BLANK = 0
    MISSING = 1  # a mark such as ":" or "n/a"
    NUMBER = 2
    TEXT = 3


class Texts:
    """The distinct texts of a sheet, the empty one first, and what each is as a number."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.raw = texts  # with the indentation, which can mark a part of a total
        values = np.empty((len(texts), 2))
        for first in range(0, len(texts), 50_000):
            checkpoint()
            values[first : first + 50_000] = list(map(parse_number, texts[first : first + 50_000]))
        self.point, self.comma = values.T
        self.kinds = np.full(len(texts), Cell.NUMBER, dtype=np.uint8)
        for code in np.flatnonzero(np.isnan(values).all(axis=1)).tolist():
            text = texts[code].strip()
            is_mark = len(text) < 14 and is_missing_mark(text)
            self.kinds[code] = Cell.MISSING if is_mark else Cell.TEXT if text else Cell.BLANK


@dataclass(frozen=True, eq=False)
class Sheet:
    file: str
    name: str  # empty in a text file
    texts: Texts
    codes: Indices  # (rows, columns), into `texts`; 0 where the cell is blank or a true number
    numbers: Array  # (rows, columns); NaN where the cell is not a true number
    delimiter: str = ""
    labels: Sequence[str] = ()  # for each text, what was cut from beside its period
    is_turned: bool = False  # rows and columns have changed places
    is_hidden: bool = False
    notes: tuple[str, ...] = ()
    season: tuple[int, ...] = ()  # the stamp of its period, where each has a sheet

    @property
    def height(self) -> int:
        return self.codes.shape[0]

    @property
    def width(self) -> int:
        return self.codes.shape[1]

    @cached_property
    def kinds(self) -> NDArray[np.uint8]:
        kinds = self.texts.kinds[self.codes]
        kinds[~np.isnan(self.numbers)] = Cell.NUMBER
        return kinds

    def turned(self) -> "Sheet":
        """The rules are written for periods that run down; a turned sheet serves for the rest."""
        flipped = not self.is_turned
        return replace(self, codes=self.codes.T, numbers=self.numbers.T, is_turned=flipped)

    def raw(self, row: int, column: int) -> str:
        number = self.numbers[row, column]
        return self.texts.raw[self.codes[row, column]] if number != number else f"{number:.15g}"

    def text(self, row: int, column: int) -> str:
        return " ".join(self.raw(row, column).split())

    def values(self, rows: Any, columns: Any) -> tuple[Array, Array]:
        """Cells as numbers, if the decimal mark is a point and if it is a comma."""
        codes, numbers = self.codes[rows, columns], self.numbers[rows, columns]
        point, comma, is_text = np.array(numbers), np.array(numbers), codes > 0
        codes = codes[is_text]
        point[is_text], comma[is_text] = self.texts.point[codes], self.texts.comma[codes]
        return point, comma

    def distinct(self, rows: Any, column: int) -> tuple[list[str], Indices]:
        """Part of a column as its distinct texts, and for each cell the place of its own."""
        codes, numbers = self.codes[rows, column], self.numbers[rows, column]
        used = np.flatnonzero(np.bincount(codes))
        places = np.zeros(len(self.texts.raw), dtype=np.int32)
        found: dict[str, int] = {}
        texts = (" ".join(self.texts.raw[code].split()) for code in used.tolist())
        places[used] = [found.setdefault(text, len(found)) for text in texts]
        inverse = places[codes]
        if (is_number := ~np.isnan(numbers)).any():
            each, where = np.unique(numbers[is_number], return_inverse=True)
            more = [found.setdefault(f"{number:.15g}", len(found)) for number in each.tolist()]
            inverse[is_number] = np.array(more)[where]
        return list(found), inverse

    @property
    def title(self) -> str:
        return f'{self.file}, sheet "{self.name}"' if self.name else self.file

    def address(self, row: int, column: int) -> str:
        """A cell as a spreadsheet shows it: "row 8, column B of arrivals.csv"."""
        row, column = (column, row) if self.is_turned else (row, column)
        return f"row {row + 1}, column {column_letters(column)} of {self.title}"

    def line(self, row: int) -> str:
        return f"column {column_letters(row)}" if self.is_turned else f"row {row + 1}"


def area(rows: ArrayLike, columns: ArrayLike) -> tuple[Indices, Indices]:
    """An index to every cell of some rows and columns."""
    return np.asarray(rows, dtype=np.intp)[:, None], np.asarray(columns, dtype=np.intp)


def column_letters(column: int) -> str:
    higher, letter = divmod(column, 26)
    return (column_letters(higher - 1) if higher else "") + chr(ord("A") + letter)


def column_number(letters: str) -> int:
    """A is 1."""
    return sum((ord(letter) - 64) * 26**power for power, letter in enumerate(letters[::-1]))


def check_size(file: str, height: int, width: int, filled: int) -> None:
    """`filled` is at most how many cells hold anything."""
    if height * width > max(FREE_CELLS, _SPARSEST * filled):
        raise TourcastError(
            f"{file} reaches to row {height:,} and column {column_letters(width - 1)}, but is "
            "nearly empty: delete the stray cells far from the table."
        )
    if height * width > MAX_CELLS:
        raise TourcastError(
            f"{file} has {height:,} rows and {width:,} columns, and Tourcast reads "
            f"{MAX_CELLS:,} cells at most."
        )


def check_series_count(file: str, count: int, cure: str = "") -> None:
    if count > MAX_SERIES:
        raise TourcastError(
            f"There are {count:,} series in {file}, and the limit is {MAX_SERIES:,}{cure}."
        )


def sheet_from_rows(file: str, name: str, rows: list[list[Any]], delimiter: str = "") -> Sheet:
    """Rows of texts, numbers and dates, which need not be equally long."""
    shape = len(rows), max(map(len, rows), default=0)
    check_size(file, *shape, sum(map(len, rows)))
    cells = list(chain.from_iterable(row + [""] * (shape[1] - len(row)) for row in rows))
    found = {"": 0}
    codes = [
        0 if type(cell) in (float, int) else found.setdefault(_as_text(cell), len(found))
        for cell in cells
    ]
    numbers = [cell if type(cell) in (float, int) else np.nan for cell in cells]
    return Sheet(
        file,
        name,
        Texts(list(found)),
        np.array(codes, dtype=np.int32).reshape(shape),
        np.array(numbers, dtype=float).reshape(shape),
        delimiter,
    )


def _as_text(cell: Any) -> str:
    if type(cell) is str:
        return cell
    if isinstance(cell, dt.datetime):
        # Spreadsheets keep times as fractions of a day, so 09:00 can come back as 08:59:59.997.
        return (cell + dt.timedelta(seconds=1)).isoformat(" ", "minutes").removesuffix(" 00:00")
    return str(getattr(cell, "value", cell))  # an error cell has its text as `value`
