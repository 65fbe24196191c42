"""CSV and its relatives as a sheet."""

import csv
import io
import re
from dataclasses import replace
from typing import Any

import numpy as np

from tourcast.errors import TourcastError
from tourcast.progress import checkpoint
from tourcast.reading.sheet import Sheet, Texts, check_size, sheet_from_rows

# What spreadsheets save in. A short file has too few letters to tell among all encodings.
_ENCODINGS = (
    *("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"),
    *("cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257"),
    *("cp874", "cp932", "cp949", "gb18030", "big5hkscs"),
)
_LARGE_CHARACTERS = 1_000_000  # from here on, pandas' parser repays the time to import it
_HEAD_ROWS = 500
_CHUNK_CELLS = 500_000
_FIGURE = re.compile(r" *[-+$€£]?\d[\d.,'’ \xa0\u202f]*[^,\t;|]*")
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9]\d*)(\.\d+)?|")


def sheet_from_bytes(file: str, data: bytes, delimiter: str = "") -> Sheet:
    import chardet

    found = chardet.detect(data, include_encodings=_ENCODINGS, max_bytes=len(data) + 1)
    text = data.decode(found["encoding"] or "utf-8", errors="replace")
    if not text or text.isspace():
        raise TourcastError(f"There is nothing in {file}.")
    if not found["encoding"] or text.lstrip()[:2].startswith(("%P", "{", "[{", "<?", "<!", "<h")):
        raise TourcastError(f"There is no table in {file}: Tourcast reads CSV, xlsx, xls and ods.")
    delimiter = delimiter or _delimiter(text)
    checkpoint()
    _check_ending(file, text, delimiter)
    if len(text) > _LARGE_CHARACTERS:
        utf8 = data if found["encoding"] in ("ascii", "utf-8") else text.encode()
        if large := _large_sheet(file, text, utf8, delimiter):
            return large
    return sheet_from_rows(file, "", _rows(file, io.StringIO(text, None), delimiter), delimiter)


def _delimiter(text: str) -> str:
    """The one that frees a figure in most rows. Titles and decimal commas mislead `csv.Sniffer`."""
    lines = [line[:1000] for line in text[:100_000].splitlines()[:100]]

    def figures(mark: str) -> float:
        rows = (next(csv.reader([line], delimiter=mark, skipinitialspace=True)) for line in lines)
        count = sum(len(row) > 1 and any(map(_FIGURE.fullmatch, row)) for row in rows)
        return count * (0.6 if mark == "," else 1)  # commas also cut numbers in pieces

    return max("\t;|,", key=figures)


def _rows(
    file: str, lines: io.StringIO, delimiter: str, most: int | None = None
) -> list[list[str]]:
    rows: list[list[str]] = []
    # Spaces before a quote hide it. Elsewhere they may be an indentation, which is kept.
    is_padded = f'{delimiter} "' in lines.read(100_000)
    lines.seek(0)
    reader = csv.reader(iter(lines.readline, ""), delimiter=delimiter, skipinitialspace=is_padded)
    lines_read = 0
    try:
        for row in reader:
            if reader.line_num > lines_read + 1 and _swallows_rows(row, delimiter):
                raise csv.Error
            lines_read = reader.line_num
            rows.append(row)
            if len(rows) == most:
                break
            if not len(rows) % 50_000:
                checkpoint()
    except csv.Error as error:
        where = f"row {len(rows) + 1} of {file}"
        raise TourcastError(f"A quotation mark opens in {where} and does not close.") from error
    return rows


def _swallows_rows(row: list[str], delimiter: str) -> bool:
    line_of_data = re.compile(rf"\n[^\n]*\d[^\n]*{re.escape(delimiter)}[\d.,]+(\n|$)")
    return any(line_of_data.search(cell[:2000]) for cell in row)


def _check_ending(file: str, text: str, delimiter: str) -> None:
    """A download that broke off ends in the beginning of a row like the ones before it."""
    *before, last = re.sub(r"\d", "9", text[-20_000:]).split("\n")[-3:]
    fields = {line.count(delimiter) for line in before}
    if len(fields) == 1 and last.count(delimiter) < min(fields) and last.startswith("9"):
        first_cell = last.partition(delimiter)[0]
        if all(line.startswith(first_cell) for line in before):
            row = text.count("\n") + 1
            raise TourcastError(f"The last row, {row}, of {file} is cut short: is it complete?")


def _large_sheet(file: str, text: str, utf8: bytes, delimiter: str) -> Sheet | None:
    """None where the rows are too irregular for pandas."""
    import pandas as pd

    lines = io.StringIO(text[:_LARGE_CHARACTERS], None)
    head = _rows(file, lines, delimiter, _HEAD_ROWS)
    width = max(map(len, head))
    if len(head) < _HEAD_ROWS or width > _HEAD_ROWS or "\n" not in text[:_LARGE_CHARACTERS]:
        return None
    height = int(np.count_nonzero(np.frombuffer(utf8, np.uint8) == ord("\n"))) + 1
    check_size(file, height, width)
    sample = [row for row in head[_HEAD_ROWS // 5 :] if len(row) == width]
    is_plain = [_is_plainly_numbers(cells) for cells in zip(*sample, strict=True)]
    if not is_plain:
        return None
    # In a column of whole numbers, a later 1.091 may be a thousand and ninety-one.
    whole = [column for column in range(width) if not any("." in row[column] for row in sample)]
    builder = _Builder(sheet_from_rows(file, "", head, delimiter), height)
    try:
        for chunk in pd.read_csv(
            io.BytesIO(utf8),
            sep=delimiter,
            header=None,
            names=range(width),
            skiprows=len(head),
            dtype={column: "category" for column in range(width) if not is_plain[column]},
            keep_default_na=False,
            na_values=[""],
            skip_blank_lines=False,
            low_memory=False,
            chunksize=_CHUNK_CELLS // width,
        ):
            checkpoint(0.3 * builder.rows / height)
            has_fractions = (chunk[whole].select_dtypes(float) % 1 > 0).any(axis=None)
            if has_fractions or not isinstance(chunk.index, pd.RangeIndex):
                return None
            builder.add(chunk)
    except ValueError:
        return None
    return builder.sheet()


def _is_plainly_numbers(cells: tuple[str, ...]) -> bool:
    """Whether pandas may parse a column: no years or codes, and no doubt about 1.091."""
    decimals = {len(cell.partition(".")[2]) for cell in cells} - {0}
    is_varied = len(set(cells)) > 50
    return is_varied and decimals != {3} and all(map(_PLAIN_NUMBER.fullmatch, cells))


class _Builder:
    """A sheet that grows from its first rows by pandas' chunks."""

    def __init__(self, head: Sheet, most_rows: int) -> None:
        self._head, self.rows = head, head.height
        self._codes = np.zeros((most_rows, head.width), np.int32, order="F")
        self._numbers = np.full((most_rows, head.width), np.nan, order="F")
        self._codes[: head.height] = head.codes
        self._found = {text: code for code, text in enumerate(head.texts.raw)}

    def add(self, chunk: Any) -> None:
        rows, found = slice(self.rows, self.rows + len(chunk)), self._found
        for column, cells in chunk.items():
            if cells.dtype.kind in "if" and not np.isinf(cells.to_numpy()).any():
                self._numbers[rows, column] = cells
            else:
                texts = cells.astype("category").array
                codes = [
                    found.setdefault(str(each), len(found)) for each in texts.categories.tolist()
                ]
                self._codes[rows, column] = np.array([*codes, 0])[texts.codes]
        self.rows = rows.stop

    def sheet(self) -> Sheet:
        codes, numbers = self._codes[: self.rows], self._numbers[: self.rows]
        return replace(self._head, texts=Texts(list(self._found)), codes=codes, numbers=numbers)
