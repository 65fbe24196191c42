"""Workbooks as sheets. What calamine does not tell of an xlsx file is looked up in its XML."""

import io
import re
from contextlib import suppress
from dataclasses import replace
from typing import Any
from xml.etree import ElementTree
from zipfile import ZipFile

from tourcast.core.errors import TourcastError
from tourcast.core.progress import checkpoint
from tourcast.reading.cells.sheet import (
    FREE_CELLS,
    Sheet,
    check_size,
    column_number,
    sheet_from_rows,
)

_CELL = rb'<c r="([A-Z]{1,3})(\d+)"'
_PERCENT_FORMATS = ("9", "10")  # built into Excel


def workbook_sheets(file: str, data: bytes, archive: ZipFile | None) -> list[Sheet]:
    import python_calamine as calamine

    if not archive and "EncryptedPackage".encode("utf-16-le") in data:
        raise _locked(file)
    size = sum(each.file_size for each in archive.infolist()) if archive else len(data)
    sheets = []
    try:
        xlsx = _Xlsx(archive)
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            checkpoint()
            if about.typ != calamine.SheetTypeEnum.WorkSheet:
                continue
            xlsx.check_extent(file, about.name)
            cells = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
            bottom, right = cells.end or (0, 0)
            check_size(file, bottom + 1, right + 1, size)
            rows = cells.to_python(skip_empty_area=False, preserve_errors=True)
            xlsx.write_percents(about.name, rows)
            notes = xlsx.clear_empty_formulas(about.name, rows)
            is_hidden = about.visible != calamine.SheetVisibleEnum.Visible
            sheet = sheet_from_rows(file, about.name, rows)
            sheets.append(replace(sheet, is_hidden=is_hidden, notes=notes))
    except calamine.PasswordError as error:
        raise _locked(file) from error
    except (calamine.CalamineError, ElementTree.ParseError, KeyError, UnicodeError) as error:
        if "Cell limit" in str(error):
            raise TourcastError(
                f"A sheet of {file} is too large: delete any stray cells."
            ) from None
        raise TourcastError(f"{file} is damaged, cut short, or not a workbook.") from error
    return sheets


def _locked(file: str) -> TourcastError:
    return TourcastError(f"{file} is protected by a password: save a copy without.")


class _Xlsx:
    """In a workbook of another format, it finds nothing."""

    def __init__(self, archive: ZipFile | None) -> None:
        self._archive = archive
        links = self._elements("xl/_rels/workbook.xml.rels", "Relationship")
        targets = {each["Id"]: each["Target"].removeprefix("/xl/") for each in links}
        self._paths = {
            sheet["name"]: f"xl/{targets[value]}"
            for sheet in self._elements("xl/workbook.xml", "sheet")
            for attribute, value in sheet.items()
            if attribute.endswith("}id") and value in targets
        }
        # Programs that write formulas without working them out ask for this.
        self._is_uncalculated = b'fullCalcOnLoad="1"' in self._read("xl/workbook.xml")
        self._percent_styles: list[str] = []
        if re.search(rb'%|numFmtId="(9|10)"', self._read("xl/styles.xml")):
            formats = {
                each["numFmtId"]
                for each in self._elements("xl/styles.xml", "numFmts/{*}numFmt")
                if "%" in re.sub(r'"[^"]*"|[\\_].', "", each["formatCode"])
            }.union(_PERCENT_FORMATS)
            styles = enumerate(self._elements("xl/styles.xml", "cellXfs/{*}xf"))
            self._percent_styles = [str(n) for n, each in styles if each.get("numFmtId") in formats]

    def _read(self, path: str, size: int = -1) -> bytes:
        if not self._archive or path not in self._archive.namelist():
            return b""
        with self._archive.open(path) as member:
            return member.read(size)

    def _elements(self, path: str, tag: str) -> list[dict[str, str]]:
        root = ElementTree.fromstring(self._read(path) or "<none/>")
        return [each.attrib for each in root.iterfind(f".//{{*}}{tag}")]

    def _cells(self, name: str, pattern: bytes) -> list[tuple[int, int]]:
        """The row and column of each cell whose XML goes on with `pattern`."""
        found = re.findall(_CELL + pattern, self._read(self._paths.get(name, "")))
        return [(int(row) - 1, column_number(letters.decode()) - 1) for letters, row in found]

    def check_extent(self, file: str, name: str) -> None:
        """Before calamine sets aside memory for the whole rectangle up to a stray cell."""
        head = self._read(self._paths.get(name, ""), 4096)
        last = re.search(rb'<dimension ref="\w+:([A-Z]+)(\d+)', head)
        is_small = last and column_number(last[1].decode()) * int(last[2]) <= FREE_CELLS
        if not is_small and (cells := self._cells(name, rb"[^>/]*><[vfi]")):
            height, width = (max(each) + 1 for each in zip(*cells, strict=True))
            check_size(f'Sheet "{name}" of {file}', height, width, len(cells))

    def write_percents(self, name: str, rows: list[list[Any]]) -> None:
        """0.7 that is shown as 70% becomes that text, as it does in a paste."""
        styles = "|".join(self._percent_styles).encode()
        for row, column in self._cells(name, rb' s="(?:%b)"[^>/]*>' % styles) if styles else ():
            with suppress(IndexError):
                if type(cell := rows[row][column]) in (float, int):
                    # Three decimals would look like thousands.
                    rows[row][column] = re.sub(r"(\.\d{3})$", r"\g<1>0", f"{100 * cell:.13g}") + "%"

    def clear_empty_formulas(self, name: str, rows: list[list[Any]]) -> tuple[str, ...]:
        """With a note, if the sheet has formulas and none of them has a result."""
        places = self._cells(name, rb"[^>/]*><f[ >]") if self._is_uncalculated else []
        inside = [(r, c) for r, c in places if 0 <= r < len(rows) and c < len(rows[r])]
        if not places or any(rows[row][column] for row, column in inside):
            return ()
        for row, column in inside:
            rows[row][column] = ""
        return (
            f'The formulas in sheet "{name}" hold no results, and were left out: open the file '
            "in a spreadsheet and save it.",
        )
