"""Workbooks in Tourcast's style, written from the top of each sheet down."""

import io
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import date
from functools import cache
from math import ceil
from pathlib import Path
from typing import Any

import xlsxwriter
from xlsxwriter.utility import quote_sheetname, xl_col_to_name, xl_rowcol_to_cell

from tourcast.core.atomic import replacing
from tourcast.core.errors import TourcastError
from tourcast.core.progress import checkpoint
from tourcast.core.version import __version__
from tourcast.exporting import palette
from tourcast.exporting.table import GENERAL, Cell, Column, Table, is_blank, is_wordy
from tourcast.exporting.xml_text import fit_for_xml

MAX_ROWS, MAX_COLUMNS = 1_048_576, 16_384
_ROW_PIXELS, _ROW_POINTS, _LINE_POINTS = 24, 18, 14
_NARROWEST, _WIDEST, _PARAGRAPH_WIDTH = 12, 52, 100
_SAMPLED_ROWS, _WIDEST_TITLE = 200, 24
_MOST_LINES = 28  # in the tallest row that Excel allows
_OWN_ROW = re.compile(r"\[(.+?)\]")


@contextmanager
def new_workbook(path: Path, title: str = "") -> Iterator["Book"]:
    """The file is replaced when the block ends, and only if it ends well."""
    content = io.BytesIO()
    book = Book(xlsxwriter.Workbook(content, {"in_memory": True}))
    book.native.set_properties({"title": fit_for_xml(title), "comments": f"Tourcast {__version__}"})
    yield book
    book.close()
    checkpoint()
    with replacing(path) as temporary:
        temporary.write_bytes(content.getbuffer())


class Book:
    def __init__(self, native: Any) -> None:
        self.native = native  # XlsxWriter's workbook, for charts
        self._sheets: list[Sheet] = []
        self._formats: dict[tuple[Any, ...], Any] = {}

    def sheet(self, name: str, title: str = "", subtitle: str = "") -> "Sheet":
        """`name` can be any text: it is bent to Excel's rules for tabs."""
        stem = re.sub(r"[\[\]:*?/\\'\"\t\n\r]", " ", fit_for_xml(name))[:27].strip() or "Sheet"
        taken = {"history", *(sheet.name.lower() for sheet in self._sheets)}  # Excel's own
        choices = (f"{stem} {n}" if n > 1 else stem for n in range(1, len(taken) + 2))
        sheet = Sheet(self, next(choice for choice in choices if choice.lower() not in taken))
        self._sheets.append(sheet)
        if title:
            sheet.title(title, subtitle)
        return sheet

    def format(self, **properties: Any) -> Any:
        key = tuple(properties.items())
        if key not in self._formats:
            usual = {"font_color": palette.INK, "font_size": 10, "valign": "vcenter"}
            self._formats[key] = self.native.add_format(usual | properties)
        return self._formats[key]

    def close(self) -> None:
        for sheet in self._sheets:
            sheet.finish()
        self.native.close()


@dataclass(frozen=True)
class Placed:
    """Where a table's values are, for formulas and charts. Rows and columns count from 0."""

    sheet: str
    top: int  # the row of the first values, under the titles
    rows: int

    def cell(self, row: int, column: int) -> str:
        return f"{quote_sheetname(self.sheet)}!{xl_rowcol_to_cell(self.top + row, column)}"

    def range(self, column: int, first: int, last: int) -> str:
        return f"{self.cell(first, column)}:{xl_rowcol_to_cell(self.top + last, column)}"

    def area(self, column: int, first: int = 0, last: int | None = None) -> list[Any]:
        """A column's values, as XlsxWriter's charts take them."""
        bottom = self.top + (self.rows - 1 if last is None else last)
        return [self.sheet, self.top + first, column, bottom, column]


class Sheet:
    def __init__(self, book: Book, name: str) -> None:
        self.book, self.name = book, name
        self.native = book.native.add_worksheet(name)
        self.row = 0  # the next free one
        self._widths: dict[int, float] = {}
        self._letters: dict[str, str] = {}  # by title, the columns of the table being written
        self._lines: dict[int, int] = {}  # by row, where text wraps
        self._tiles: list[tuple[int, Sequence[tuple[str, Cell]]]] = []
        self._charts: list[tuple[int, Any, int | None, int, str]] = []
        self._paragraphs: list[tuple[int, str, Any]] = []
        self.native.set_default_row(_ROW_POINTS)
        self.native.hide_gridlines(2)
        self.native.set_landscape()
        self.native.set_paper(9)  # A4
        self.native.fit_to_pages(1, 0)
        self.native.set_footer("&L&8&A&R&8Page &P of &N")

    def title(self, title: str, subtitle: str = "") -> None:
        self._line(title, 32, bold=True, font_size=18, font_color=palette.DEEP)
        if subtitle:
            self.paragraph(subtitle, palette.MUTED)
        self.row += 1

    def heading(self, text: str) -> None:
        self._line(text, 24, bold=True, font_size=12, font_color=palette.DEEP)

    def paragraph(self, text: str, colour: str = palette.INK) -> None:
        """Wrapped to the sheet's width, once that is known."""
        style = self.book.format(font_color=colour, text_wrap=True)
        self._paragraphs.append((self.row, text, style))
        self.row += 1

    def table(self, table: Table, *, is_main: bool = False, can_sort: bool = True) -> Placed:
        """A sheet's main table gets titles that stay in view and, if it `can_sort`, filters."""
        rows = len(table[0].values)
        if self.row + rows >= MAX_ROWS or len(table) > MAX_COLUMNS:
            raise TourcastError(
                f"The sheet {self.name} would need {rows:,} rows and {len(table):,} columns, "
                "which is more than Excel holds: export fewer series, or a CSV file."
            )
        placed = Placed(self.name, self.row + 1, rows)
        self._letters = {each.title: xl_col_to_name(place) for place, each in enumerate(table)}
        for place, column in enumerate(table):
            checkpoint()
            self._column(place, column, has_filter=is_main and can_sort)
        if is_main:
            self.native.freeze_panes(placed.top, 1)
            self.native.repeat_rows(self.row)
        if is_main and can_sort:
            self.native.autofilter(self.row, 0, self.row + rows, len(table) - 1)
        self.row += rows + 2
        return placed

    def section(self, heading: str, table: Table, explanation: str = "") -> None:
        """A table under its heading. Nothing if it is empty."""
        if table and len(table[0].values):
            self.heading(heading)
            if explanation:
                self.paragraph(explanation, palette.MUTED)
            self.table(table)

    def tiles(self, tiles: Sequence[tuple[str, Cell]]) -> None:
        """A row of large figures with captions, as wide as the sheet."""
        self._tiles.append((self.row, tiles))
        self.row += 3

    def chart(self, chart: Any, width: int | None, rows: int, description: str = "") -> None:
        """Insert one of XlsxWriter's charts, `width` pixels wide or else as wide as the sheet."""
        self._charts.append((self.row, chart, width, rows, description))
        self.row += rows + 1

    def finish(self) -> None:
        last, width = 0, self._widths.setdefault(0, _NARROWEST)
        while self._paragraphs and (width < _PARAGRAPH_WIDTH or not last):
            last += 1
            width += self._widths.setdefault(last, _NARROWEST)
        for place, characters in self._widths.items():
            self.native.set_column(place, place, characters)
        for row, text, style in self._paragraphs:
            self.native.merge_range(row, 0, row, last, "", style)
            self._text(row, 0, text, style)
            self._fit_row(row, text, width)
        for row, tiles in self._tiles:
            self.row = row
            self._spread(tiles)
        across = round(sum(7 * characters + 5 for characters in self._widths.values()))
        for row, chart, pixels, rows, description in self._charts:
            chart.set_size({"width": pixels or across, "height": rows * _ROW_PIXELS})
            self.native.insert_chart(row, 0, chart, {"description": fit_for_xml(description)})
        for row, lines in self._lines.items():
            self.native.set_row(row, _ROW_POINTS + (lines - 1) * _LINE_POINTS)

    def _spread(self, tiles: Sequence[tuple[str, Cell]]) -> None:
        look = {"bg_color": palette.PANEL, "align": "center", "left": 5, "right": 5}
        look |= {"left_color": "#FFFFFF", "right_color": "#FFFFFF"}
        small = self.book.format(**look, font_color=palette.MUTED, valign="bottom")
        large = look | {"bold": True, "font_size": 20, "font_color": palette.DEEP}
        self.native.set_row(self.row, 22)
        self.native.set_row(self.row + 1, 36)
        columns = max(len(self._widths), 2 * len(tiles))
        for number, (caption, cell) in enumerate(tiles):
            left, after = (columns * each // len(tiles) for each in (number, number + 1))
            for row, style in ((self.row, small), (self.row + 1, self.book.format(**large))):
                self.native.merge_range(row, left, row, after - 1, "", style)
            self._text(self.row, left, caption, small)
            self._values(left, [cell], GENERAL, large)

    def _line(self, text: str, points: int, **style: Any) -> None:
        self.native.set_row(self.row, points)
        self._text(self.row, 0, text, self.book.format(**style))
        self.row += 1

    def _column(self, place: int, column: Column, has_filter: bool) -> None:
        cells = column.cells()
        is_left = is_wordy(column)
        look = {"align": "left" if is_left else "right", "indent": 1}
        header = {"bold": True, "font_color": "#FFFFFF", "bg_color": palette.DEEP}
        # A filter's button covers the right end of its cell.
        room = {"indent": 2} if has_filter and not is_left else {}
        title = self.book.format(**(look | room), **header, text_wrap=True)
        self._text(self.row, place, column.title, title)
        look |= {"bottom": 1, "bottom_color": palette.RULE, "bold": column.is_key}
        if column.is_input:
            look["bg_color"] = palette.INPUT
        self._values(place, cells, column.number_format, look)
        sample = cells[:: len(cells) // _SAMPLED_ROWS + 1]
        longest = max((_width(cell, column.number_format) for cell in sample), default=0)
        length = _width(column.title, "")
        needed = max(longest + 3, min(length, length // 2 + 6, _WIDEST_TITLE) + 4)
        self._widths[place] = max(self._widths.get(place, _NARROWEST), min(needed, _WIDEST))
        self._fit_row(self.row, column.title, self._widths[place] - 4)

    def _values(
        self, place: int, cells: Sequence[Any], number_format: str, look: dict[str, Any]
    ) -> None:
        native = self.native
        usual = self.book.format(**look, num_format=number_format)
        # The prefix keeps text as text even after its cell is edited.
        words = self.book.format(**look, quote_prefix=True, text_wrap=True)
        styled = cache(lambda own: self.book.format(**look, num_format=own))
        for row, value in enumerate(cells, self.row + 1):
            style, formula = usual, ""
            if type(value) is Cell:
                style = styled(value.number_format or number_format)
                value, formula = value.value, value.formula
            if formula:
                formula = self._addressed(formula, row)
                value = fit_for_xml(value) if isinstance(value, str) else value
                native.write_formula(row, place, formula, style, "" if is_blank(value) else value)
            elif is_blank(value):
                native.write_blank(row, place, None, style)
            elif isinstance(value, str):
                self._text(row, place, value, words)
                self._fit_row(row, value, _WIDEST - 3)
            elif isinstance(value, date):
                native.write_datetime(row, place, value, style)
            else:
                native.write_number(row, place, value, style)

    def _addressed(self, formula: str, row: int) -> str:
        return _OWN_ROW.sub(lambda title: f"{self._letters[title[1]]}{row + 1}", formula)

    def _text(self, row: int, place: int, text: str, style: Any) -> None:
        text = fit_for_xml(text)
        if text.startswith("<r>"):  # XlsxWriter would take it for its own markup
            self.native.write_rich_string(row, place, "<", "r", text[2:], style)
        else:
            self.native.write_string(row, place, text, style)

    def _fit_row(self, row: int, text: str, width: float) -> None:
        if 2 * len(text) > width or "\n" in text:
            lines = sum(ceil(_width(line, "") / width) or 1 for line in text.splitlines())
            if lines > self._lines.get(row, 1):
                self._lines[row] = min(lines, _MOST_LINES)


def _width(value: Any, number_format: str) -> int:
    if isinstance(value, Cell):
        return _width(value.value, value.number_format or number_format)
    if isinstance(value, str):
        wide = 0 if value.isascii() else sum(character > "\u2e7f" for character in value)
        return len(value) + wide
    if isinstance(value, date):
        return len(number_format)
    if is_blank(value):
        return 0
    return len(f"{value:,.0f}") + (6 if number_format == GENERAL else 2)
