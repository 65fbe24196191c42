"""A4 pages, filled from the top down. All text is painted as it is: none is taken for HTML."""

from collections.abc import Sequence
from datetime import date
from typing import Any

from PySide6.QtCore import QIODevice, QLineF, QMarginsF, QRectF, Qt
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPageSize, QPainter, QPdfWriter, QPen

from tourcast.core.progress import checkpoint
from tourcast.exporting import palette
from tourcast.exporting.table import GENERAL, Cell, Column, Table, is_blank, is_wordy
from tourcast_gui.widgets import formatting

# In pixels, at 96 to the inch.
LEFT, WIDTH, _TOP, _BOTTOM = 57, 680, 56, 1050
_PADDING, _LONGEST_TEXT = 6, 1000
_WRAPS = Qt.TextFlag.TextWordWrap
Align = Qt.AlignmentFlag


def font(size: int, *, bold: bool = False) -> QFont:
    result = QFont()
    result.setFamilies(["Segoe UI", "Helvetica Neue", "Noto Sans", "DejaVu Sans"])
    result.setPixelSize(size)
    result.setBold(bold)
    result.setHintingPreference(QFont.HintingPreference.PreferNoHinting)
    return result


def put_line(
    painter: QPainter,
    box: QRectF,
    text: str,
    face: QFont,
    colour: str,
    align: Any = Align.AlignLeft,
) -> None:
    """One line, which ends in "…" if the box is too narrow."""
    line = " ".join(text.splitlines())
    painter.setFont(face)
    painter.setPen(QColor(colour))
    elided = QFontMetricsF(face).elidedText(line, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, align | Align.AlignVCenter, elided)


class Pages:
    def __init__(self, device: QIODevice, title: str) -> None:
        self._writer = QPdfWriter(device)
        self._writer.setTitle(title)
        self._writer.setCreator("Tourcast")
        self._writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
        self._writer.setPageMargins(QMarginsF())
        self._writer.setResolution(96)
        self.painter = QPainter(self._writer)
        self._title, self._number, self._y = title, 1, float(_TOP)
        self._heading = ""

    def close(self) -> None:
        self._footer()
        self.painter.end()

    def room(self, height: float, gap: float = 0, followed_by: float = 0) -> QRectF:
        """The next box of that height: on a new page if need be, and under any waiting heading."""
        self._keep(height + followed_by)
        box = QRectF(LEFT, self._y, WIDTH, height)
        self._y += height + gap
        return box

    def title(self, title: str, subtitle: str) -> None:
        self.painter.fillRect(QRectF(0, 0, 2 * LEFT + WIDTH + 1, 12), QColor(palette.DEEP))
        self.paragraph(title, palette.DEEP, font(26, bold=True), gap=2)
        self.paragraph(subtitle, palette.MUTED, gap=16)

    def heading(self, text: str) -> None:
        """It waits for what follows, so that it never ends a page or stands over nothing."""
        self._heading = text

    def paragraph(
        self, text: str, colour: str = palette.INK, face: QFont | None = None, gap: float = 8
    ) -> None:
        face = face or font(12)
        self._wrapped(self.room(_height(text, face, WIDTH), gap), text, face, colour)

    def tiles(self, tiles: Sequence[tuple[str, Cell]]) -> None:
        box = self.room(72, gap=14)
        width = (WIDTH + 10) / max(len(tiles), 1) - 10
        for place, (caption, cell) in enumerate(tiles):
            tile = QRectF(LEFT + place * (width + 10), box.top(), width, box.height())
            self.painter.fillRect(tile, QColor(palette.PANEL))
            put_line(self.painter, tile.adjusted(12, 8, -6, -44), caption, font(11), palette.MUTED)
            figure = tile.adjusted(12, 26, -6, -8)
            needed = QFontMetricsF(font(22, bold=True)).horizontalAdvance(shown(cell)) + 1
            face = font(max(min(int(22 * figure.width() / needed), 22), 8), bold=True)
            put_line(self.painter, figure, shown(cell), face, palette.DEEP)

    def section(self, heading: str, table: Table) -> None:
        if table:
            self.heading(heading)
            self.table(table)

    def table(self, table: Table) -> None:
        texts = [[shown(cell, each.number_format) for cell in each.cells()] for each in table]
        widths = _widths(table, texts)
        aligns = [Align.AlignLeft if is_wordy(each) else Align.AlignRight for each in table]
        titles, title_faces = [each.title for each in table], [font(10, bold=True)] * len(table)
        faces = [font(11, bold=each.is_key) for each in table]
        title_height, page = _row_height(titles, title_faces, widths), 0
        for place, cells in enumerate(zip(*texts, strict=True)):
            height = _row_height(cells, faces, widths)
            # No page gets only a row or two of a table.
            left = len(texts[0]) - place
            together = min(left, 4) if left <= 3 or not page else 1
            self._keep(min(height * together, 200) + (0 if page else title_height))
            if page != self._number:
                page, box = self._number, self.room(title_height)
                self.painter.fillRect(box, QColor(palette.DEEP))
                self._row(box, titles, title_faces, widths, aligns, "#FFFFFF")
            box = self.room(height)
            self._row(box, cells, faces, widths, aligns, palette.INK)
            self.painter.setPen(QPen(QColor(palette.RULE), 0.7))
            self.painter.drawLine(QLineF(box.bottomLeft(), box.bottomRight()))
        self._y += 12

    def _row(
        self,
        box: QRectF,
        cells: Sequence[str],
        faces: list[QFont],
        widths: list[float],
        aligns: list[Any],
        colour: str,
    ) -> None:
        left = box.left()
        for text, face, width, align in zip(cells, faces, widths, aligns, strict=True):
            cell = QRectF(left + _PADDING, box.top(), width - 2 * _PADDING, box.height())
            self._wrapped(cell, text, face, colour, align)
            left += width

    def _wrapped(
        self, box: QRectF, text: str, face: QFont, colour: str, align: Any = Align.AlignLeft
    ) -> None:
        self.painter.setFont(face)
        self.painter.setPen(QColor(colour))
        self.painter.drawText(box, align | Align.AlignVCenter | _WRAPS, text)

    def _keep(self, height: float) -> None:
        if self._y > _TOP and self._y + height + (42 if self._heading else 0) > _BOTTOM:
            checkpoint()
            self._footer()
            self._writer.newPage()
            self._number, self._y = self._number + 1, _TOP
        if self._heading:
            box = QRectF(LEFT, self._y + 8, WIDTH, 28)
            put_line(self.painter, box, self._heading, font(15, bold=True), palette.DEEP)
            self._heading, self._y = "", self._y + 42

    def _footer(self) -> None:
        box, face = QRectF(LEFT, _BOTTOM + 22, WIDTH, 16), font(9)
        put_line(self.painter, box.adjusted(0, 0, -80, 0), self._title, face, palette.MUTED)
        put_line(self.painter, box, f"Page {self._number}", face, palette.MUTED, Align.AlignRight)


def shown(cell: Any, number_format: str = GENERAL) -> str:
    """A cell as Excel would show it, in the user's locale."""
    if isinstance(cell, Cell):
        return shown(cell.value, cell.number_format or number_format)
    if is_blank(cell):
        return ""
    if isinstance(cell, str):
        line = " ".join(cell.split())
        return line if len(line) <= _LONGEST_TEXT else f"{line[:_LONGEST_TEXT]}…"
    if isinstance(cell, date):
        return f"{cell.day} {cell:%b %Y}"
    pattern = number_format.partition(";")[0]
    decimals, signed = len(pattern.rstrip("%").partition(".")[2]), pattern.startswith("+")
    if pattern.endswith("%"):
        return formatting.percent(100 * cell, decimals, signed=signed)
    return formatting.number(cell, None if pattern == GENERAL else decimals, signed=signed)


def _height(text: str, face: QFont, width: float) -> float:
    return QFontMetricsF(face).boundingRect(QRectF(0, 0, width, 0), _WRAPS, text).height()


def _row_height(cells: Sequence[str], faces: list[QFont], widths: list[float]) -> float:
    heights = map(_height, cells, faces, (width - 2 * _PADDING for width in widths))
    return min(max(heights) + 7, (_BOTTOM - _TOP) / 2)


def _widths(table: Table, texts: list[list[str]]) -> list[float]:
    """Spare room is shared out; where there is too little, the widest columns wrap."""
    wanted = [_wanted_width(column, cells) for column, cells in zip(table, texts, strict=True)]
    cap = float(WIDTH)
    while sum(min(each, cap) for each in wanted) > WIDTH:
        cap -= 2
    widths = [min(each, cap) for each in wanted]
    return [each + (WIDTH - sum(widths)) / len(widths) for each in widths]


def _wanted_width(column: Column, cells: list[str]) -> float:
    measure = QFontMetricsF(font(11, bold=column.is_key)).horizontalAdvance
    words = map(QFontMetricsF(font(10, bold=True)).horizontalAdvance, column.title.split())
    return max([*map(measure, cells), *words]) + 2 * _PADDING + 3
