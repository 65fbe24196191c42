"""A plain table with a header row, such as a panel of countries and years."""

from pathlib import Path
from typing import NamedTuple

from tourcast.frozen import Array
from tourcast.reading.source import ReadOptions


class Table(NamedTuple):
    names: tuple[str, ...]
    columns: tuple[Array | tuple[str, ...], ...]  # numbers with NaN for blanks, or text


def read_table(path: Path, options: ReadOptions | None = None) -> Table:
    import pandas as pd

    table = pd.read_csv(path)
    columns = [
        each.to_numpy(float) if each.dtype.kind in "if" else tuple(each.fillna(""))
        for _, each in table.items()
    ]
    return Table(tuple(table.columns), tuple(columns))
