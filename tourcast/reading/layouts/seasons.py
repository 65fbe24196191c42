"""A sheet or file for each period, whose name gives what its table lacks."""

import re
from dataclasses import replace
from pathlib import PurePath

import numpy as np

from tourcast.reading import words
from tourcast.reading.cells.sheet import Cell, Sheet, Texts
from tourcast.reading.periods.stamps import NOTHING, UNKNOWN, Stamp, parse_stamp, parted


def with_seasons(sheets: list[Sheet]) -> list[Sheet]:
    """One name alone proves nothing: it may be the month in which a yearly table came out."""
    is_one_file = len({sheet.file for sheet in sheets}) == 1
    for names in ([s.name for s in sheets], [PurePath(s.file).stem for s in sheets]):
        months = words.month_names(names) if names[1:] else {}
        stamps = [_season(name, months) for name in names] if names[1:] else []
        if len(set(stamps) - {NOTHING}) > 1:
            if len({stamp._replace(year=UNKNOWN) for stamp in stamps} - {NOTHING}) == 1:
                # Yearly tables that came out in the same month, or just one month's.
                stamps = [NOTHING] * len(stamps)
            return [replace(s, season=stamp) for s, stamp in zip(sheets, stamps, strict=True)]
        if is_one_file:
            break
    return sheets


def _season(name: str, months: dict[str, int]) -> Stamp:
    for text in (name, parted(name, months)[0], *re.findall(r"\d{4}[-_ ]\d\d$", name)):
        stamp = parse_stamp(text, months)[0]
        if max(stamp.month, stamp.quarter) > 0 and stamp.day == UNKNOWN:
            return stamp
    years = re.findall(r"(?<!\d)(?:19|20)\d\d(?!\d)", name)
    return Stamp(int(years[0])) if len(years) == 1 else NOTHING


def with_own_period(sheet: Sheet) -> Sheet:
    """A list of markets on the sheet "Apr 2019", with that period beside each of them."""
    year, quarter, month, *_ = Stamp(*sheet.season)
    if year < 0 or not sheet.codes.size:
        return sheet
    period = (
        f"{year}-{month:02}" if month > 0 else f"{year}Q{quarter}" if quarter > 0 else str(year)
    )
    is_named = np.logical_or.accumulate(sheet.kinds == Cell.TEXT, axis=1)
    first = (sheet.kinds == Cell.NUMBER).argmax(axis=1)[:, None]
    has_numbers = np.take_along_axis(is_named & (sheet.kinds == Cell.NUMBER), first, 1).any(axis=1)
    codes = np.where(has_numbers, len(sheet.texts.raw), 0)
    if first_row := int(has_numbers.argmax()):
        codes[first_row - 1] = len(sheet.texts.raw) + 1
    return replace(
        sheet,
        texts=Texts([*sheet.texts.raw, period, "Period"]),
        codes=np.column_stack([sheet.codes, codes]),
        numbers=np.column_stack([sheet.numbers, np.full(sheet.height, np.nan)]),
    )
