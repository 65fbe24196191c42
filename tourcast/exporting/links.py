"""The formulas that keep a workbook live. They all lead back to the sheet called Forecast."""

from itertools import accumulate

import numpy as np

from tourcast.core.frozen import Ticks
from tourcast.core.series import Kind
from tourcast.exporting.report import Report, Subject
from tourcast.exporting.table import CHANGE, Cell

SHEET = "Forecast"
_FIRST_ROW = 5  # under the title, its subtitle, a blank row and the columns' titles
_LONGEST_FORMULA = 8192


class Links:
    """Where each series' figures are on that sheet: in one block of rows, series after series."""

    def __init__(self, report: Report) -> None:
        self._report = report
        self._subjects = {subject.name: subject for subject in report.subjects}
        sizes = (len(subject.result.final) for subject in report.subjects)
        self._tops = dict(zip(self._subjects, accumulate(sizes, initial=_FIRST_ROW), strict=False))
        totals = report.project.totals
        allocated = ["Allocated"] if totals else []
        self.bridge = ["Baseline", "Events", "Overrides", *allocated]
        titles = ["Series", "Period", *self.bridge, "Adjusted", *BOUNDS]
        self._letters = {title: chr(ord("A") + place) for place, title in enumerate(titles)}

    def cell(self, subject: Subject, step: int, title: str = "Adjusted") -> str:
        """Absolute, so that it holds when the reader sorts the sheet that it is used on."""
        return f"{SHEET}!${self._letters[title]}${self._tops[subject.name] + step}"

    def aggregate(self, subject: Subject, ticks: Ticks) -> str:
        """An expression for consecutive periods as one figure: actual values, then the forecast."""
        history = subject.history
        past, steps = ticks[ticks <= history.last], ticks[ticks > history.last] - history.last - 1
        terms = [number(history.at(past).sum())] if past.size else []
        if steps.size:
            end = self.cell(subject, steps[-1]).partition("!")[2]
            terms.append(f"SUM({self.cell(subject, steps[0])}:{end})")
        total = "+".join(terms)
        return total if history.kind is Kind.COUNT else f"({total})/{len(ticks)}"

    def figure(self, subject: Subject, ticks: Ticks, value: float) -> Cell:
        is_live = np.isfinite(value) and ticks[-1] > subject.history.last
        formula = f"={self.aggregate(subject, ticks)}" if is_live else ""
        return Cell(value, subject.number_format, formula)

    def change(self, subject: Subject, ticks: Ticks, before: Ticks, percent: float) -> Cell:
        if not np.isfinite(percent) or max(ticks[-1], before[-1]) <= subject.history.last:
            return Cell(percent / 100, CHANGE)
        now, then = self.aggregate(subject, ticks), self.aggregate(subject, before)
        return Cell(percent / 100, CHANGE, f"=({now})/({then})-1")

    def allocated(self, subject: Subject) -> list[Cell]:
        """A total takes up any change that the reader makes to its parts."""
        names = self._report.project.totals.get(subject.name, ())
        parts = [self._subjects[name] for name in names if name in self._subjects]
        parts = [part for part in parts if part.history.calendar == subject.history.calendar]
        cells, letter = [], self._letters["Adjusted"]
        for step, value in enumerate(subject.result.allocated.tolist()):
            places = [(part, step + subject.history.last - part.history.last) for part in parts]
            places = [(part, at) for part, at in places if 0 <= at < len(part.result.final)]
            addresses = "+".join(f"{letter}{self._tops[part.name] + at}" for part, at in places)
            now = sum(part.result.final[at] for part, at in places)
            formula = f"={addresses}{number(value - now, '+')}"
            is_live = places and len(formula) < _LONGEST_FORMULA
            cells.append(Cell(value, subject.number_format, formula if is_live else ""))
        return cells


# By title, the key in `Result.columns`.
BOUNDS = {"Low, 80%": "lo80", "High, 80%": "hi80", "Low, 95%": "lo95", "High, 95%": "hi95"}


def following(title: str, centre: float, bound: float, number_format: str) -> Cell:
    """A bound that keeps its distance from the figure under `title`, in the same row."""
    if not np.isfinite(centre + bound):
        return Cell(bound, number_format)
    moved = f"[{title}]{number(bound - centre, '+')}"
    return Cell(bound, number_format, f"=MAX(0,{moved})" if 0 <= bound < centre else f"={moved}")


def number(value: float, sign: str = "") -> str:
    return f"{value:{sign}.15G}"
