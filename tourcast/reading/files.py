"""Reads files, or a paste, into series."""

from collections.abc import Iterator

from tourcast.core.errors import TourcastError
from tourcast.core.limits import MAX_ADDED_TOTALS
from tourcast.core.progress import checkpoint
from tourcast.core.series import Kind, Series
from tourcast.reading.blocks import Block, find_blocks
from tourcast.reading.ceilings import usual_ceiling
from tourcast.reading.cube import Cube, build_cube, check_series_count, growth_note, is_growth
from tourcast.reading.keys import find_roles
from tourcast.reading.loading import PASTE, load_sheets
from tourcast.reading.marks import marked_sheets
from tourcast.reading.names import series_names
from tourcast.reading.outlines import with_parted_texts
from tourcast.reading.resampling import resampled
from tourcast.reading.result import Reading
from tourcast.reading.series_pieces import Piece, gathered, joined, pieces_of
from tourcast.reading.sheet import Cell, Sheet
from tourcast.reading.source import ReadOptions, ReadRequest, Source
from tourcast.reading.timeline import gap_notes
from tourcast.reading.with_totals import totalled

_NUMBERS_WORTH_A_NOTE = 24


def read_files(request: ReadRequest) -> Reading:
    """Every series in the files. Raises a `Question` where they can be read in several ways."""
    return Reader(load_sheets(request), request.options).read()


class Reader:
    """Keeps what it has found so far, which the import view shows even if reading then fails."""

    def __init__(self, sheets: list[Sheet], options: ReadOptions) -> None:
        self._sheets, self._options = sheets, options
        self._files = tuple(dict.fromkeys(sheet.file for sheet in sheets))
        self._notes: list[str] = []
        self.blocks: list[Block] = []
        self.cubes: list[Cube] = []
        self.key_columns: dict[str, None] = {}  # in order, like a set

    def read(self) -> Reading:
        options = self._options
        sheets = marked_sheets(self._sheets, options)
        for place, sheet in enumerate(sheets):
            checkpoint(0.3 + 0.4 * place / len(sheets))
            self._read_sheet(sheet)
        # Titles hold periods too, so cells are cut up only where nothing else gives a table.
        found = {cube.block.sheet.file for cube in self.cubes}
        for sheet in [sheet for sheet in sheets if sheet.file not in found]:
            self._read_sheet(with_parted_texts(sheet))
        self._check_found()
        read = {block.sheet.title for block in self.blocks}
        self._notes += [
            f"{sheet.title} has numbers but no periods, and was left out."
            for sheet in sheets
            if sheet.title not in read
            and (sheet.kinds == Cell.NUMBER).sum() >= _NUMBERS_WORTH_A_NOTE
        ]
        groups = self._wanted(
            gathered([t for cube in self.cubes for t in pieces_of(cube, options)])
        )
        check_series_count(", ".join(self._files), len(groups))
        return self._with_totals(list(self._series(groups)), [group[0] for group in groups])

    def _with_totals(self, series: list[Series], pieces: list[Piece]) -> Reading:
        """The totals that are added come first."""
        found, size = totalled(series, pieces), len(series)
        if found.is_cut_short:
            self._notes.append(
                f"The finest crossings of the keys have no totals: {MAX_ADDED_TOTALS:,} are added "
                "at most. To get them, group by fewer columns."
            )
        series, pieces = series + found.series, pieces + found.pieces
        names = series_names(pieces)
        order = [*range(size, len(series)), *range(size)]
        files = tuple(file for file in self._files if file != PASTE)
        keys = (" | ".join(pieces[place].identity) for place in order)
        notes = dict.fromkeys(
            note[0].upper() + note[1:] if note.startswith(PASTE) else note for note in self._notes
        )
        return Reading(
            tuple(series[place].replace(name=names[place]) for place in order),
            tuple(Source(files=files, options=self._options, key=key) for key in keys),
            tuple(notes),
            {names[total]: tuple(names[p] for p in at) for total, at in found.parts.items()},
            frozenset(names[size:]),
        )

    def _read_sheet(self, sheet: Sheet) -> None:
        blocks = find_blocks(sheet, self._options)
        self.blocks += blocks
        for block in blocks:
            checkpoint()
            roles = find_roles(block)
            self.key_columns |= dict.fromkeys(key.name for key in roles.keys)
            if cube := build_cube(block, roles, self._options, len(blocks) == 1):
                self.cubes.append(cube)
                self._notes += cube.notes

    def _check_found(self) -> None:
        for file in self._files or ("the file",):
            if not any(cube.block.sheet.file == file for cube in self.cubes):
                sheets = [sheet for sheet in self._sheets if sheet.file == file]
                if not any((sheet.kinds == Cell.NUMBER).any() for sheet in sheets):
                    raise TourcastError(f"There are no numbers in {file}.")
                raise TourcastError(
                    f"No periods with values were found in {file}: it needs a row or column of "
                    "periods such as 2024-06, or the cells marked by hand."
                )
        for name in self._options.group_by or ():
            if name.casefold() not in map(str.casefold, self.key_columns):
                choice = ", ".join(self.key_columns) or "none"
                raise TourcastError(f'"{name}" is no column to group by; the file has {choice}.')

    def _wanted(self, groups: list[list[Piece]]) -> list[list[Piece]]:
        """Without growth rates, and without an index sheet, whose rows have one date each."""
        longer = [group for group in groups if len(group) > 1 or not group[0].cube.is_listing]
        groups = longer or groups
        texts = {text for group in groups for text in (*group[0].labels, *group[0].context)}
        growth = {text for text in texts if is_growth((text,))}
        plain = [g for g in groups if growth.isdisjoint((*g[0].labels, *g[0].context))]
        if self._options.keep_growth or not 0 < len(plain) < len(groups):
            return groups
        self._notes.append(growth_note(sorted(growth)))
        return plain

    def _series(self, groups: list[list[Piece]]) -> Iterator[Series]:
        options, names = self._options, series_names([group[0] for group in groups])
        for place, (group, name) in enumerate(zip(groups, names, strict=True)):
            checkpoint(0.7 + 0.3 * place / len(groups))
            calendar, start, values = joined(group, options)
            kind, unit = group[0].kind_and_unit
            series = Series.checked(
                name=name,
                calendar=calendar,
                start=start,
                values=values,
                unit=unit,
                kind=kind,
                ceiling=usual_ceiling(f"{name} {unit}", values) if kind is Kind.RATE else None,
                notes=gap_notes(calendar, start, values),
                keys=(*group[0].coarser, *group[0].labelled) if groups[1:] else (),
            )
            yield resampled(series, options.per, options.combine) if options.per else series
