"""Random series, written in every layout and locale, come back exactly."""

import csv
import datetime as dt
import io
from contextlib import suppress

import numpy as np
import pytest
from babel.dates import format_date
from babel.numbers import format_decimal
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.reading.support import read_paths, read_text, summary, turned
from tests.samples import DATA
from tourcast.core.errors import TourcastError

LOCALES = ["en_US", "en_GB", "en_IN", "de_DE", "de_CH", "fr_FR", "es_ES", "pt_BR", "it_IT", "nl_NL"]
LOCALES += [
    "pl_PL",
    "cs_CZ",
    "hr_HR",
    "fi_FI",
    "sv_SE",
    "ru_RU",
    "el_GR",
    "tr_TR",
    "id_ID",
    "th_TH",
]
LOCALES += ["vi_VN", "ja_JP", "ko_KR", "zh_CN"]
NAMES = ["North", "South"]


def tidy(dates, cells, spell):
    return [
        ["", *NAMES],
        *([spell(date, "short"), *row] for date, row in zip(dates, cells, strict=True)),
    ]


def named(dates, cells, spell):
    return [
        ["", *NAMES],
        *([spell(date, "LLL y"), *row] for date, row in zip(dates, cells, strict=True)),
    ]


def apart(dates, cells, spell):
    rows = ([date.year, spell(date, "LLLL"), *row] for date, row in zip(dates, cells, strict=True))
    return [["", "", *NAMES], *rows]


def long(dates, cells, spell):
    return [["Market", "Month", "Guests"]] + [
        [name, spell(date, "LLLL y"), row[place]]
        for place, name in enumerate(NAMES)
        for date, row in zip(dates, cells, strict=True)
    ]


def grid(dates, cells, spell):
    at = dict(zip(dates, cells, strict=True))
    months = range(1, 13)
    return [["", "", *(spell(dt.date(2000, month, 1), "LLL") for month in months)]] + [
        [name, year, *(at.get(dt.date(year, month, 1), ["", ""])[place] for month in months)]
        for place, name in enumerate(NAMES)
        for year in dict.fromkeys(date.year for date in dates)
    ]


@settings(max_examples=150)
@given(
    layout=st.sampled_from([tidy, named, apart, long, grid]),
    locale=st.sampled_from(LOCALES),
    delimiter=st.sampled_from(",;\t"),
    first=st.integers(1975 * 12, 2020 * 12),
    length=st.integers(15, 40),
    decimals=st.sampled_from([0, 1, 2]),
    mark=st.sampled_from(["", ":", "..", "-"]),
    is_turned=st.booleans(),
    is_newest_first=st.booleans(),
    seed=st.integers(0, 1000),
)
def test_round_trip(
    layout, locale, delimiter, first, length, decimals, mark, is_turned, is_newest_first, seed
):
    random = np.random.default_rng(seed)
    values = np.round(10 ** random.uniform(1, 7, (length, 2)), decimals)
    values[0, 0] = 1_234_567  # settles what the separators mean
    values[random.integers(1, length - 1), 1] = np.nan
    dates = [dt.date(month // 12, month % 12 + 1, 1) for month in range(first, first + length)]
    cells = [
        [mark if np.isnan(v) else format_decimal(v, locale=locale) for v in row]
        for row in values.tolist()
    ]
    order = slice(None, None, -1 if is_newest_first else 1)
    rows = layout(dates[order], cells[order], lambda date, form: format_date(date, form, locale))
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(turned(rows) if is_turned else rows)
    found = summary(read_text(text.getvalue()))
    for name, column in zip(NAMES, values.T.tolist(), strict=True):
        assert found[name] == (f"{dates[0]:%Y-%m}", [None if np.isnan(v) else v for v in column])


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
@pytest.mark.parametrize("share", [0.01, 0.1, 0.3, 0.5, 0.7, 0.9])
def test_a_truncated_workbook_is_refused(tmp_path, suffix, share):
    data = (DATA / "reading" / f"guests.{suffix}").read_bytes()
    (path := tmp_path / f"cut.{suffix}").write_bytes(data[: int(share * len(data))])
    with pytest.raises(TourcastError, match="cut short"):
        read_paths(path)


CELLS = [
    "",
    "",
    "2019",
    "2020",
    "Jan",
    "Feb",
    "2019-01",
    "2019-02",
    "01/02/03",
    "Q1",
    "1",
    "2",
    "12",
    "1.091",
]
CELLS += [
    "5,5",
    ":",
    "Total",
    "Month",
    "Year",
    "Day",
    "a",
    "09:00",
    "2019-W53",
    "43466",
    "2019/20",
    "% change",
]


@settings(max_examples=200)
@given(st.lists(st.lists(st.sampled_from(CELLS), min_size=1, max_size=4), min_size=1, max_size=6))
def test_any_jumble_gives_series_or_a_sentence(rows):
    with suppress(TourcastError):
        assert read_text("\n".join(";".join(row) for row in rows)).series
