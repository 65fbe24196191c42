"""The labels over a block's columns, and the part of the period that they may hold."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.reading import words
from tourcast.reading.blocks import Block
from tourcast.reading.outlines import outline
from tourcast.reading.result import Question
from tourcast.reading.sheet import Cell, area
from tourcast.reading.source import ReadOptions
from tourcast.reading.stamps import (
    DAY,
    MONTH,
    NOTHING,
    UNKNOWN,
    YEAR,
    Stamp,
    full_year,
    parse_stamp,
    parted,
)
from tourcast.reading.times import is_period

Level = dict[int, str]  # one row of a heading, by column
_MOST_LEVELS = 15
_YEAR = re.compile(r"(?<![\d.])(?:19|20)\d\d(?:\s?[-/–]\s?\d\d(?:\d\d)?)?(?!\d)")


@dataclass(frozen=True)
class Column:
    index: int
    labels: tuple[str, ...]  # only what tells it from the others
    about: tuple[str, ...]  # all that the heading says of it, nearest first
    stamp: Stamp = NOTHING


class Heading:
    def __init__(self, block: Block) -> None:
        self._block = block
        sheet = block.sheet
        kinds = sheet.kinds[area(block.heading, block.columns)]
        # Totals and longer periods may come before the first period.
        is_data = (kinds == Cell.NUMBER).any(axis=1) & is_period(block.axis.stamps[block.heading])
        is_used = (kinds != Cell.BLANK).any(axis=1) & ~is_data
        rows = (block.heading.start + np.flatnonzero(is_used)).tolist()[-_MOST_LEVELS:]
        corners = {row: sheet.text(row, block.axis.used[0].column) for row in rows}
        totals = [row for row in rows if words.is_plain_total(corners[row])]
        totals = [row for row in totals if (sheet.kinds[row] == Cell.NUMBER).any()]
        self._rows = [row for row in rows if row not in totals]
        if not sheet.is_turned and self._rows:
            gaps = np.flatnonzero((sheet.kinds[: self._rows[-1]] == Cell.BLANK).all(axis=1))
            self._rows = [row for row in self._rows if not gaps.size or row > gaps[-1]]
        self._corners = [corners[row] for row in self._rows]
        columns = block.columns.tolist()
        self._own = [{column: sheet.text(row, column) for column in columns} for row in self._rows]

    def name(self, column: int) -> str:
        """The one text that best names a column."""
        ranked = [
            (not is_code(text), words.names_periods(corner), place, text)
            for place, (corner, level) in enumerate(zip(self._corners, self._own, strict=True))
            if (text := level[column])
        ]
        return max(ranked)[-1] if ranked else ""

    def columns(self, indices: list[int], options: ReadOptions, is_alone: bool) -> list[Column]:
        """`is_alone` if the sheet has no other block, so that its name speaks for this one."""
        levels = self._filled()
        indices, stamps = self._take_periods(levels, indices, options, is_alone)
        about = {
            index: tuple(filter(None, (level[index] for level in levels[::-1])))
            for index in indices
        }
        extras = [self._sections(), self._indented_parents()]
        levels = self._naming(levels, about)
        candidates = [[level.get(index, "") for index in indices] for level in (*extras, *levels)]
        kept = _needed_levels(candidates, [stamps[index] for index in indices])
        seen: Counter[tuple] = Counter()
        columns = []
        for place, index in enumerate(indices):
            labels = tuple(level[place] for level in kept)
            seen[labels, stamps[index]] += 1
            if (count := seen[labels, stamps[index]]) > 1 and (labels or stamps[index] == NOTHING):
                labels = (
                    *labels[:-1],
                    f"{labels[-1] if labels else self.name(index)} ({count})".strip(),
                )
            columns.append(Column(index, labels, (*about[index], *labels), stamps[index]))
        return columns

    def _naming(self, levels: list[Level], about: dict[int, tuple[str, ...]]) -> list[Level]:
        """A single level if one names every column: above a row of units, or a ragged one."""
        options = [
            level
            for level, corner in zip(levels, self._corners, strict=True)
            if words.names_periods(corner)
        ]
        if levels and not all(levels[-1][index] for index in about):
            options.append({i: min(texts, key=is_code, default="") for i, texts in about.items()})
        for level in options:
            if len({level[index] for index in about} - {""}) == len(about):
                return [level]
        return levels

    def _filled(self) -> list[Level]:
        """A label that spans several columns is written over the first of them."""
        levels = [dict(level) for level in self._own]
        for depth, level in enumerate(levels[:-1]):
            last = ""
            for column, text in level.items():
                above = filter(None, (higher[column] for higher in self._own[:depth]))
                if text or any(_YEAR.fullmatch(each) or not is_code(each) for each in above):
                    last = text
                elif any(lower[column] for lower in self._own[depth + 1 :]):
                    level[column] = last
        return levels

    def _sections(self) -> Level:
        """A label without values heads those that follow it."""
        block, sections, last = self._block, {}, ""
        is_empty = (block.sheet.kinds[area(block.rows[:500], block.columns)] == Cell.BLANK).all(
            axis=0
        )
        for column, empty in zip(block.columns.tolist(), is_empty.tolist(), strict=True):
            if empty:
                last = next((level[column] for level in self._own if level[column]), last)
            sections[column] = last
        return sections

    def _indented_parents(self) -> Level:
        parents: Level = {}
        stack: list[tuple[int, str]] = []
        for column in self._block.columns.tolist() if self._rows else ():
            raw = self._block.sheet.raw(self._rows[0], column)
            indent = len(raw) - len(raw.lstrip())
            stack = [each for each in stack if each[0] < indent]
            parents[column] = stack[-1][1] if stack else ""
            stack.append((indent, raw.strip()))
        return parents

    def _take_periods(
        self, levels: list[Level], indices: list[int], options: ReadOptions, is_alone: bool
    ) -> tuple[list[int], dict[int, Stamp]]:
        """Move what the axis lacks out of the labels. Columns that have none of it are totals."""
        fields = self._block.axis.fields
        lacking = [YEAR] if YEAR not in fields else []
        if min(fields) >= DAY:
            lacking.insert(0, MONTH)
        for level, corner in zip(levels, self._corners, strict=True):
            if lacking and words.unit_of_time(corner) == "year":
                level |= {i: f"'{text:0>2}" for i, text in level.items() if _is_short_year(text)}
        stamps = dict.fromkeys(indices, NOTHING)
        if not lacking and self._is_any_year(levels, indices):
            lacking = [YEAR]
        for field in lacking:
            if all(stamps[index][field] > 0 for index in indices):
                continue
            for level in (*levels[::-1], self._sections()):
                found = {index: self._split(level[index], field) for index in indices}
                periods = np.array([found[index][0][field] for index in indices])
                if nested := outline(periods, [level[index] for index in indices]):
                    found = {
                        index: (found[indices[source]][0] if source >= 0 else NOTHING, label)
                        for index, source, label in zip(indices, *nested, strict=True)
                    }
                dated = [index for index in indices if found[index][0][field] > 0]
                if len(dated) >= (0.3 * len(indices) if len(indices) > 1 else 1):
                    plain = [index for index in dated if found[index][0].is_split < 0]
                    indices = plain if 2 * len(plain) >= len(dated) else dated
                    for index in indices:
                        stamps[index] = Stamp(*map(max, stamps[index], found[index][0]))
                        level[index] = found[index][1]
                    break
            else:
                whole = self._from_titles(field, options, is_alone)
                stamps = {index: Stamp(*map(max, stamps[index], whole)) for index in indices}
        return indices, stamps

    def _is_any_year(self, levels: list[Level], indices: list[int]) -> bool:
        """A spreadsheet dates "Jan" in the current year, though the columns name their own."""
        stamps = self._block.stamps
        if not 2 < len(stamps) == len(set(stamps[:12, MONTH])) or np.ptp(stamps[:, YEAR]):
            return False
        for level, corner in zip(levels, self._corners, strict=True):
            found = [self._split(level[index], YEAR) for index in indices]
            dated = {(stamp.year, rest) for stamp, rest in found if stamp.year > 0}
            is_grid = len(dated) > 1 == len({rest for _, rest in dated}) and found[0][0].year > 0
            if is_grid and not words.says_code(corner):
                return True
        return False

    def _split(self, label: str, field: int) -> tuple[Stamp, str]:
        """A label as its period and the rest: "Arrivals 2019"."""
        label = label.removesuffix(".0")
        stamps = parse_stamp(label, words.month_names([label], fewest=1) if field == MONTH else {})
        if field == MONTH or stamps[0].day > 0:
            return stamps[0], ""
        if len(years := _YEAR.findall(label)) == 1 and (year := _year_in(years[0])) != NOTHING:
            return year, "" if year in stamps else " ".join(label.replace(years[0], "").split())
        return next((each for each in stamps[::-1] if each.year > 0 > each.month), NOTHING), ""

    def _from_titles(self, field: int, options: ReadOptions, is_alone: bool) -> Stamp:
        """The year or month of a block whose heading has none: from its title, sheet or file."""
        if field == YEAR and options.year:
            return Stamp(options.year)
        sheet, titles = self._block.sheet, self._block.titles
        titles = tuple(title for title in titles if not is_about_the_file(title))
        names = (sheet.name, *titles) if is_alone else (*titles, sheet.name)
        for text in (*names, PurePath(sheet.file).stem):
            if field == MONTH:
                months = words.month_names([text], fewest=1)
                for part in (text, parted(text, months)[0]):
                    if (month := parse_stamp(part, months)[0]).month > 0:
                        is_daily = DAY in self._block.axis.fields
                        return month._replace(day=UNKNOWN) if is_daily else month
            elif len(years := _YEAR.findall(text)) == 1 and (year := _year_in(years[0])) != NOTHING:
                return year
        if field == MONTH:
            raise TourcastError(f"The days or times in {sheet.title} need a month or a date.")
        raise Question(f"The periods in {sheet.title} have no year", "year", {})


def _is_short_year(text: str) -> bool:
    return text.isdecimal() and len(text) < 3


def _year_in(text: str) -> Stamp:
    return Stamp(full_year(text)) if len(text) == 4 else parse_stamp(text, {})[-1]


def is_about_the_file(title: str) -> bool:
    return words.says_issue(title) or bool(
        re.search(r"©|^sep=|source|\d[./-]\d+[./-]\d", title.lower())
    )


def without_years(text: str) -> str:
    return " ".join(_YEAR.sub("", text).split()).strip("_- ")


def is_code(text: str) -> bool:
    """An identifier, a number or a unit: something that names a series poorly."""
    is_identifier = re.fullmatch(
        r"[A-Z\d_.:/ -]*\d[A-Z\d_.:/ -]*|[A-Z_]{1,4}|v\d+|[(\[].*[)\]]|\W+", text
    )
    is_date = re.fullmatch(r"\d\d? \w+ \d{4}", text)
    return bool(is_identifier or is_date) or (len(text) < 14 and words.says_unit(text))


def _needed_levels(levels: list[list[str]], beside: Sequence[object]) -> list[list[str]]:
    """The fewest levels that tell the columns apart: codes go first, then the higher levels."""
    kept = [level for level in levels if len(set(level)) > 1]

    def variety(some: list[list[str]]) -> int:
        return len(set(zip(beside, *some, strict=True)))

    def poverty(level: list[str]) -> tuple[int, bool]:
        codes = round(np.mean([is_code(text) + text.isdecimal() for text in level[:50]]))
        return codes, any(map(words.says_unit, level[:50]))

    wanted = variety(kept)
    for level in sorted(kept, key=poverty, reverse=True):
        if variety(others := [other for other in kept if other is not level]) == wanted:
            kept = others
    return kept
