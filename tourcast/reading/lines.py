"""Finds the columns that hold periods, or parts of them, judging each column as a whole."""

import re
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from tourcast.frozen import Array, Mask
from tourcast.progress import checkpoint
from tourcast.reading import words
from tourcast.reading.result import Question
from tourcast.reading.sheet import Cell, Indices, Sheet, Texts
from tourcast.reading.source import ReadOptions
from tourcast.reading.stamps import (
    DAY,
    IS_SPLIT,
    ISO,
    MINUTE,
    MONTH,
    NOTHING,
    ORDERS,
    QUARTER,
    UNKNOWN,
    WEEK,
    YEAR,
    full_year,
    is_period_word,
    parse_stamp,
)
from tourcast.reading.times import (
    StampArray,
    distinct,
    is_period,
    precision,
    regularity,
    rows_of,
    stamps_of,
    times_of,
)

_LONG_WORD = re.compile(r"[A-Za-z]{5,}(?= |$)")
_MOST_LINES = 2000
_SAMPLED_ROWS = 3000
_COUNTERS = {
    "quarter": (QUARTER, 1, 4),
    "month": (MONTH, 1, 12),
    "week": (WEEK, 1, 53),
    "day": (DAY, 1, 31),
    "hour": (MINUTE, 0, 24),
}
_ORDER_NAMES = {"dmy": "Day first", "mdy": "Month first", "ymd": "Year first"}


@dataclass(frozen=True)
class Line:
    column: int
    stamps: StampArray  # one for each row
    header: str
    is_bare: bool  # numbers alone, which might be values
    question: Question | None = None  # to be asked only if the line is used

    @property
    def is_named(self) -> bool:
        return words.names_periods(self.header)

    @cached_property
    def _kinds(self) -> tuple[StampArray, Indices]:
        stamps, inverse = distinct(self.stamps)
        return stamps[is_period(stamps)], np.bincount(inverse)[is_period(stamps)]

    @property
    def variety(self) -> int:
        return len(self._kinds[0])

    @cached_property
    def fields(self) -> set[int]:
        """What the line tells, apart from a stray date in a footnote."""
        stamps, counts = self._kinds
        told = counts @ (stamps[:, :IS_SPLIT] >= 0)
        return set(np.flatnonzero(told >= (2 if counts.sum() > 30 else 1)).tolist())


def read_texts(texts: Texts) -> StampArray:
    """What every text of a sheet says of a period, shaped (orders, texts, fields)."""
    codes = np.flatnonzero(texts.kinds == Cell.TEXT).tolist()
    stamps = np.full((len(ORDERS), len(texts.raw), len(NOTHING)), UNKNOWN, dtype=np.int16)
    is_iso = [ISO.fullmatch(texts.raw[code]) is not None for code in codes]
    with suppress(ValueError):  # a date that does not exist sends them all the slow way
        iso = list(compress(codes, is_iso))
        stamps[:, iso] = stamps_of([texts.raw[code] for code in iso])
        codes = [code for code, done in zip(codes, is_iso, strict=True) if not done]
    short = [texts.raw[code] for code in codes if len(texts.raw[code]) < 32]
    months = words.month_names(text for text in short if not text[-3:].startswith(":"))
    codes = _without_names(codes, texts, months)
    for first in range(0, len(codes), 10_000):
        checkpoint()
        some = codes[first : first + 10_000]
        parsed = [parse_stamp(texts.raw[code].strip(), months) for code in some]
        stamps[:, some] = np.array([each[0] for each in parsed], dtype=np.int16)
        for code, each in zip(some, parsed, strict=True):
            if len(each) > 1:
                stamps[:, code] = each
    return stamps


def _without_names(codes: list[int], texts: Texts, months: dict[str, int]) -> list[int]:
    """Most texts are names, and show it by their first word. Passing over them saves time."""
    in_months = {word for name in months for word in name.split()}
    first_words = (_LONG_WORD.match(texts.raw[code]) for code in codes)
    return [
        code
        for code, word in zip(codes, first_words, strict=True)
        if not word or word[0].lower() in in_months or is_period_word(word[0])
    ]


def find_lines(sheet: Sheet, known: StampArray, options: ReadOptions) -> list[Line]:
    finest = precision(known).max(axis=0)
    in_words = np.count_nonzero((finest >= 0)[sheet.codes], axis=0)
    sample = sheet.values(slice(None, None, sheet.height // _SAMPLED_ROWS + 1), slice(None))[0]
    numbers = (~np.isnan(sample)).sum(axis=0)
    like_periods = np.max([form.sum(axis=0) for form in _forms(sample).values()], axis=0)
    counts = np.where(like_periods >= 0.75 * numbers, like_periods, 0) + in_words
    columns = np.flatnonzero(counts)
    lines = []
    for column in sorted(columns[np.argsort(-counts[columns], kind="stable")][:_MOST_LINES]):
        if line := _read_line(sheet, int(column), known, finest, options):
            lines.append(line)
    return lines


def _forms(numbers: Array) -> dict[str, Mask]:
    """Where numbers could be periods, in each way that periods are written as numbers."""
    is_whole = numbers == np.floor(numbers)

    def between(least: float, most: float) -> Mask:
        return (numbers >= least) & (numbers <= most)

    return {
        "year": is_whole & (between(1500, 2200) | between(2500, 2650)),
        "yyyymm": is_whole & between(180001, 220012),
        "yyyymmdd": is_whole & between(18000101, 22001231),
        "yyyy.mm": ~is_whole & between(1800, 2200),
        "mm.yyyy": ~is_whole & between(1.18, 12.22),
        "serial": between(10_000, 73_000),
        "counter": is_whole & between(0, 99),
    }


def _without_strays(codes: Indices, is_number: Mask, finest: Indices) -> Indices:
    """A lone date above or below months or numbers tells when the file was made."""
    is_date = finest[codes] >= DAY
    others = np.flatnonzero(~is_date & (is_number | (finest[codes] >= 0)))
    if not 0 < is_date.sum() <= 2 < len(others):
        return codes
    is_date[max(others[0] - 1, 0) : others[-1] + 2] = False
    return codes * ~is_date


def _read_line(
    sheet: Sheet, column: int, known: StampArray, finest: Indices, options: ReadOptions
) -> Line | None:
    is_number = sheet.kinds[:, column] == Cell.NUMBER
    codes = _without_strays(sheet.codes[:, column], is_number, finest)
    in_words = finest[codes] >= 0
    header = _header(sheet, column, int((in_words | is_number).argmax()))
    is_named = words.names_periods(header)
    is_bare = 2 * in_words.sum() < is_number.sum() or (not in_words.any())
    if not is_bare and in_words.sum() == 1 and (is_number.any() or not is_named):
        return None
    if is_bare and words.says_code(header) and not (is_named or sheet.is_turned):
        return None
    numbers = sheet.values(is_number, column)[0]
    is_trusted = is_named or options.period_cells is not None
    bare = _from_numbers(numbers, header, is_trusted) if is_bare else _as_years(numbers)
    if bare is None:
        return None
    order, question = _order(sheet, column, codes, known, options) if in_words.any() else (0, None)
    stamps = rows_of(known[order], codes)
    stamps[is_number] = bare
    return Line(column, stamps, header, is_bare, question)


def _header(sheet: Sheet, column: int, first_row: int) -> str:
    """The nearest text above, or one a little higher that names a unit of time."""
    above = [sheet.text(row, column) for row in range(first_row - 1, max(first_row - 4, -1), -1)]
    return next(filter(words.unit_of_time, above), next(filter(None, above), ""))


def _as_years(numbers: Array) -> StampArray:
    stamps = np.full((len(numbers), len(NOTHING)), UNKNOWN, dtype=np.int16)
    is_year = _forms(numbers)["year"]
    stamps[is_year, YEAR] = np.where(numbers > 2400, numbers - 543, numbers)[is_year]
    return stamps


def _from_numbers(numbers: Array, header: str, is_trusted: bool) -> StampArray | None:
    """Bare numbers are periods if their header says so, or if they advance as periods do."""
    forms = _forms(numbers[:: len(numbers) // _SAMPLED_ROWS + 1])
    form = max(forms, key=lambda name: forms[name].sum())
    if form == "counter":
        return _from_counter(numbers, header)
    sample = _spelled_out(numbers[:_SAMPLED_ROWS], form)
    density, in_order = regularity(sample[is_period(sample)])
    advances = in_order >= 0.7 and density >= 0.5 and (form == "year" or len(sample) > 2)
    if not advances and not (is_trusted and (form != "serial" or density >= 0.3)):
        return None
    stamps = _spelled_out(numbers, form)
    return stamps if is_period(stamps).mean() >= 0.75 else None


def _spelled_out(numbers: Array, form: str) -> StampArray:
    if form == "year":
        return _as_years(numbers)
    each, inverse = np.unique(numbers, return_inverse=True)
    fits = _forms(each)[form]
    if form == "yyyy.mm" and set(np.round(each % 1, 2)) == {0.1, 0.2, 0.3, 0.4}:
        form = "yyyy.q"
    stamps = [
        parse_stamp(_as_date(number, form), {})[0] if fit else NOTHING
        for number, fit in zip(each.tolist(), fits, strict=True)
    ]
    return np.array(stamps, dtype=np.int16).reshape(-1, len(NOTHING))[inverse]


def _as_date(number: float, form: str) -> str:
    if form == "serial":
        return str(np.datetime64("1899-12-30T00:00") + np.timedelta64(round(number * 1440), "m"))
    if form == "yyyy.q":
        return f"{number:.1f}".replace(".", "Q")
    if "." in form:
        decimals = 2 if form == "yyyy.mm" else 4
        return f"{number:.{decimals}f}" if round(number, decimals) == number else ""
    digits = str(int(number))
    return f"{digits[:4]}-{digits[4:6]}-{digits[6:]}"


def _from_counter(numbers: Array, header: str) -> StampArray | None:
    unit = words.unit_of_time(header)
    # Over a grid, 1 to 12 are the months, and the word beside them heads the years.
    is_cycle = len(numbers) >= 12 and numbers.max() == 12 and (np.diff(numbers) % 12 == 1).all()
    names_time = len(header) < 2 or any(map(words.unit_of_time, words.plain(header).split()))
    if is_cycle and names_time and header != "#" and unit not in _COUNTERS:
        unit = "month"
    stamps = np.full((len(numbers), len(NOTHING)), UNKNOWN, dtype=np.int16)
    if unit == "year" and numbers.max() > 12:
        years = np.array([full_year(f"{number:02}") for number in range(100)])
        fits = _forms(numbers)["counter"]
        stamps[fits, YEAR] = years[numbers[fits].astype(int)]
        return stamps
    if unit not in _COUNTERS:
        return None
    field, least, most = _COUNTERS[unit]
    fits = (numbers >= least) & (numbers <= most) & (numbers % 1 == 0)
    if unit == "hour":
        numbers = (numbers - (numbers.max() == 24)) * 60  # hours 1 to 24 are named by their ends
    stamps[fits, field] = numbers[fits]
    return stamps if fits.mean() >= 0.75 else None


def _order(
    sheet: Sheet, column: int, codes: Indices, known: StampArray, options: ReadOptions
) -> tuple[int, Question | None]:
    """Which of `ORDERS` the column is in: the one that reads most cells, then the most regular."""
    if (known == known[0]).all():
        return 0, None
    is_used = np.zeros(known.shape[1], dtype=bool)
    is_used[codes] = True
    used = np.flatnonzero(is_used)
    if (known[:, used] == known[0, used]).all():
        return 0, None
    counts: NDArray = is_period(known[:, used]).sum(axis=1)
    if options.date_order and counts[ORDERS.index(options.date_order)]:
        return ORDERS.index(options.date_order), None
    used = used[np.argsort(np.unique(codes, return_index=True)[1])]
    scores: dict[int, float] = {}
    for order in np.flatnonzero(counts >= min(counts.max(), 0.9 * counts.max() + 1)).tolist():
        stamps = known[order, used]
        if not any((stamps == known[other, used]).all() for other in scores):
            is_whole = counts[order] == counts.max()
            scores[order] = sum(regularity(stamps[is_period(stamps)])) + 0.3 * is_whole
    best = max(scores, key=lambda order: scores[order])
    rivals = [order for order in scores if scores[order] > scores[best] - 0.25]
    # Apr-09 with nothing to give it a year is a month, and 2011-12 alone is December.
    rivals = [o for o in rivals if o < 3 and known[o, used, YEAR].max() > 0] or [best]
    if len(rivals) == 1:
        return rivals[0], None
    code = used[(known[rivals[0], used] != known[rivals[1], used]).any(axis=1)][0]
    row = int((codes == code).argmax())
    answers: dict[str | bool, str] = {
        ORDERS[order]: f"{_ORDER_NAMES[ORDERS[order]]}, {_shown(known[order, [code]])}"
        for order in rivals
    }
    cause = f'The date "{sheet.text(row, column)}" in {sheet.address(row, column)} is ambiguous'
    return best, Question(cause, "date_order", answers)


def _shown(stamps: StampArray) -> str:
    return times_of(stamps)[0].item().strftime("%d %B %Y").lstrip("0")
