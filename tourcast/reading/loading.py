"""Opens a file of any kind that Tourcast reads, as sheets."""

import io
import zipfile
from collections.abc import Iterator
from pathlib import Path

from tourcast.core.errors import TourcastError
from tourcast.core.limits import MAX_UNPACKED_BYTES
from tourcast.core.progress import checkpoint
from tourcast.reading.delimited import sheet_from_bytes
from tourcast.reading.sheet import MAX_CELLS, Sheet, check_size, sheet_from_rows
from tourcast.reading.source import ReadRequest

PASTE = "the pasted text"
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


def load_sheets(request: ReadRequest) -> list[Sheet]:
    if request.text is not None:
        # Without periods to go by, a pasted column of 1,234 and 2,345 would be taken for two.
        is_one_table = request.options.first_period is not None
        _check_bytes(PASTE, len(request.text))
        return [sheet_from_bytes(PASTE, request.text.encode(errors="replace"), "\t" * is_one_table)]
    if not request.paths:
        raise TourcastError("No file was given.")
    return [sheet for path in dict.fromkeys(request.paths) for sheet in load_file(path)]


def load_file(path: Path) -> list[Sheet]:
    """The content decides the format: offices publish text as .xls, and workbooks as .csv."""
    try:
        _check_bytes(path.name, path.stat().st_size)
        data = path.read_bytes()
    except OSError as error:
        raise TourcastError(f"{path} cannot be opened: {str(error.strerror).lower()}.") from error
    if data.startswith((_ZIP, _OLD_EXCEL)):
        return list(_workbook_sheets(path.name, data))
    return [sheet_from_bytes(path.name, data)]


def _check_bytes(file: str, size: int) -> None:
    if size > MAX_UNPACKED_BYTES:
        raise TourcastError(
            f"{file} holds {size / 1e6:,.0f} MB unpacked, and Tourcast reads "
            f"{MAX_UNPACKED_BYTES / 1e6:,.0f} MB at most."
        )


def _workbook_sheets(file: str, data: bytes) -> Iterator[Sheet]:
    import python_calamine as calamine

    try:
        if data.startswith(_ZIP):
            members = zipfile.ZipFile(io.BytesIO(data)).infolist()
            _check_bytes(file, sum(member.file_size for member in members))
        workbook = calamine.CalamineWorkbook.from_filelike(io.BytesIO(data))
        for about in workbook.sheets_metadata:
            checkpoint()
            if about.typ == calamine.SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=False)
                check_size(file, sheet.total_height, sheet.total_width)
                rows = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                yield sheet_from_rows(file, about.name, rows)
    except calamine.PasswordError as error:
        raise TourcastError(f"{file} is protected by a password: save a copy without.") from error
    except (calamine.CalamineError, zipfile.BadZipFile, NotImplementedError, UnicodeError) as error:
        if "Cell limit" in str(error):
            raise TourcastError(
                f"A sheet of {file} spans over {MAX_CELLS:,} cells: delete any far-off stray ones."
            ) from error
        raise TourcastError(f"{file} is damaged, cut short, or not a workbook.") from error
