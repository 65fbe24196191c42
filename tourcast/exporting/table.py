"""A table as a list of columns, ready to be written in any format."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tourcast.frozen import Array

# Excel's number formats. A percentage is a fraction: 0.042 shows as 4.2%.
GENERAL = "General"
WHOLE = "#,##0"
DECIMAL = "#,##0.00"
PRECISE = "#,##0.0000"
PERCENT = "0.0%"
WHOLE_PERCENT = "0%"
CHANGE = "+0.0%;-0.0%;0.0%"
DATE = "d mmm yyyy"


@dataclass(frozen=True, slots=True)
class Cell:
    """A value with a format or a formula of its own. `value` is the formula's cached result."""

    value: Any
    number_format: str = ""
    formula: str = ""


@dataclass(frozen=True, eq=False)
class Column:
    """Holds text, numbers, dates or `Cell`s. None and NaN are blanks; text is never a formula."""

    title: str
    values: Sequence[Any] | Array
    number_format: str = GENERAL
    is_key: bool = False  # the figures that the reader came for, shown in bold
    is_input: bool = False  # formulas elsewhere follow these cells

    def cells(self) -> Sequence[Any]:
        return self.values.tolist() if isinstance(self.values, np.ndarray) else self.values


Table = Sequence[Column]


def plain(cell: Any) -> Any:
    return cell.value if isinstance(cell, Cell) else cell


def is_blank(value: Any) -> bool:
    return value is None or (isinstance(value, float) and not -np.inf < value < np.inf)


def from_rows(
    titles: Sequence[str], rows: Sequence[Sequence[Any]], formats: Sequence[str] = ()
) -> list[Column]:
    return [
        Column(title, [row[place] for row in rows], formats[place] if formats else GENERAL)
        for place, title in enumerate(titles)
    ]


def format_for(values: Array) -> str:
    """As many decimals as values of this size need."""
    size = np.abs(values[np.isfinite(values)]).max(initial=0)
    return WHOLE if size >= 500 or size == 0 else DECIMAL if size >= 1 else PRECISE
