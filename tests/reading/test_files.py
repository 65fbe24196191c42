import argparse
import json
import pickle
import subprocess
import sys
import zipfile

import numpy as np
import pytest

from tests.reading.support import (
    as_text,
    only,
    read_paths,
    read_rows,
    read_text,
    summary,
    write_workbook,
)
from tests.samples import DATA, shared_file
from tourcast.core.errors import Cancelled, TourcastError
from tourcast.core.periods import Frequency
from tourcast.core.progress import watched_by
from tourcast.reading.arguments import add_read_arguments, read_options
from tourcast.reading.cells import loading
from tourcast.reading.source import ReadOptions
from tourcast.reading.table import read_table

ROWS = [["Monat", "Gäste"], ["Februar 2019", 1200], ["März 2019", 1350], ["April 2019", 990]]
EXPECTED = {"Gäste": ("2019-02", [1200, 1350, 990])}


def awkward(name):
    return read_paths(DATA / "awkward" / f"{name}.csv").series[0]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("delimiter", "ending"), [(",", "\n"), (";", "\r\n"), ("\t", "\r"), ("|", "\n")]
)
def test_text_files(tmp_path, encoding, delimiter, ending):
    path = tmp_path / "named wrongly.xls"
    path.write_bytes(as_text(ROWS, delimiter).replace("\n", ending).encode(encoding))
    assert summary(read_paths(path)) == EXPECTED


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("관광객", "cp949"), ("Hóspedes", "cp1252"), ("Turyści", "cp1250"), ("游客人数", "gb18030")],
)
def test_one_word_among_many_figures_shows_its_code_page(tmp_path, name, encoding):
    rows = [["Year", name], *([1980 + n, 7919 * n] for n in range(40))]
    (tmp_path / "a.csv").write_bytes(as_text(rows, ",").encode(encoding))
    assert list(summary(read_paths(tmp_path / "a.csv"))) == [name]


def test_a_heading_of_great_length_does_not_hide_the_delimiter():
    rows = [["Month", *(f"{'Gate' * 50} {n}" for n in range(700))]]
    rows += [[month, *range(700)] for month in ("2019-01", "2019-02")]
    assert len(read_text(as_text(rows, ",")).series) == 700


@pytest.mark.parametrize("suffix", ["xlsx", "xls", "ods"])
def test_workbooks(suffix):
    assert summary(read_paths(DATA / "reading" / f"guests.{suffix}")) == EXPECTED


@pytest.mark.parametrize("place", range(12))
def test_files_of_statistics_offices(place):
    expected = json.loads(shared_file("agency/expected.json").read_text("utf-8"))[place]
    found = summary(reading := read_paths(shared_file(f"agency/{expected['file']}")))
    assert len(found) == len(reading.series) == len({source.key for source in reading.sources})
    assert any(
        series.calendar.labels([series.start, series.last]) == [expected["first"], expected["last"]]
        and all(series.at(series.calendar.span(p)[0]) == v for p, v in expected["checks"].items())
        for series in reading.series
    )


def test_public_tables_have_parts_only_where_certain():
    assert len(read_paths(shared_file("series/japan_by_market.csv")).parts["Total"]) == 12
    assert read_paths(shared_file("series/korea_with_drivers.csv")).parts == {}


def test_awkward_month_starts_and_ends_agree():
    assert awkward("month_start") == awkward("month_end")
    np.testing.assert_allclose(awkward("in_millions").values * 1e6, awkward("month_start").values)


def test_awkward_missing_rows_are_named_gaps():
    series = awkward("missing_rows")
    gaps = series.ticks[np.isnan(series.values)]
    assert (len(series.values), len(gaps)) == (72, 3)
    assert all(series.calendar.display(gap) in series.notes[0] for gap in gaps[[0, -1]])


def test_awkward_repeated_month_names_both_rows():
    with pytest.raises(TourcastError, match=r"Jul 2014 .* row 32 .* row 74"):
        awkward("repeated_month")


def test_awkward_calendars():
    weeks = awkward("iso_weeks")
    assert not np.isnan(weeks.values).any()
    assert "2015-12-28" in weeks.calendar.labels(weeks.ticks)
    for name, expected in {
        "day_first": ("monthly", 48),
        "thirty_nine_weeks": ("weekly", 39),
    }.items():
        assert (awkward(name).calendar.frequency, len(awkward(name).values)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "nothing in"),
        (b"month,guests\n", "no numbers"),
        (b"%PDF-1.7\n1 0 obj\n", "no table"),
        (b'{"2019-01": 5}', "no table"),
        (b"\x89PNG\r\n\x1a\n" + bytes(range(256)), "no table"),
        (b"PK\x03\x04 and nothing more", "damaged"),
        (b"m,n\n2019-01,5\n2019-02,6\n2019-0", "row, 4, .* cut short"),
        (b'm,n\n2019-01,5\n"2019-02,6\n2019-03,7\n2019-04,8\n', "quotation mark opens in row 3"),
    ],
)
def test_refusals(tmp_path, content, cause):
    (tmp_path / "a.csv").write_bytes(content)
    with pytest.raises(TourcastError, match=cause):
        read_paths(tmp_path / "a.csv")


def test_a_file_that_is_not_there(tmp_path):
    with pytest.raises(TourcastError, match="cannot be opened"):
        read_paths(tmp_path / "gone.csv")


def test_limits(tmp_path, monkeypatch):
    with pytest.raises(TourcastError, match="20,001 series"):
        read_rows([[period, *[7777] * 20_001] for period in ("2019-01", "2019-02")])
    with pytest.raises(TourcastError, match="can hold 500,000"):
        read_text(
            "t,n\n2019-01-01 00:00,1\n2019-01-01 00:01,1\n2019-01-01 00:02,1\n2029-01-01 23:59,1\n"
        )
    path = write_workbook(tmp_path / "a.xlsx", Data=ROWS)
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("padding", bytes(3_000_000))
    monkeypatch.setattr(loading, "MAX_UNPACKED_BYTES", 2_000_000)
    with pytest.raises(TourcastError, match="3 MB unpacked"):
        read_paths(path)


def test_progress_and_cancel():
    fractions = []
    with watched_by(fractions.append):
        read_rows(ROWS)
    assert (told := [each for each in fractions if each]) == sorted(told) != []

    def cancel(_):
        raise Cancelled

    with watched_by(cancel), pytest.raises(Cancelled):
        read_rows(ROWS)


def test_neither_reading_a_small_file_nor_receiving_it_needs_pandas():
    script = (
        "import pickle, sys; from tests.reading.support import read_text;"
        "pickle.load(sys.stdin.buffer); read_text('y,n\\n2018,5\\n2019,7');"
        "sys.exit('pandas' in sys.modules)"
    )
    sent = pickle.dumps(read_rows(ROWS))
    subprocess.run([sys.executable, "-c", script], input=sent, check=True, cwd=DATA.parents[1])


def test_arguments():
    parser = argparse.ArgumentParser()
    add_read_arguments(parser)
    assert read_options(parser.parse_args([])) == ReadOptions()
    options = read_options(
        parser.parse_args(["--per", "month", "--group-by", "Port", "--decimal", "comma"])
    )
    assert options == ReadOptions(per=Frequency.MONTHLY, group_by=("Port",), decimal="comma")


def test_a_plain_table(tmp_path):
    path = tmp_path / "panel.csv"
    path.write_text(
        "A panel\n\nland;year;gdp\n"
        "Aland;2018;1,5\n\nAland;2019;..\nBorduria;2018;2,25\nSource: us\n"
    )
    names, (lands, years, gdp) = read_table(path)
    assert (names, lands) == (("land", "year", "gdp"), ("Aland", "Aland", "Borduria"))
    np.testing.assert_array_equal([years, gdp], [[2018, 2019, 2018], [1.5, np.nan, 2.25]])
    assert only(read_paths(path, group_by=("land",)).only(["Aland"])) == ("2018", [1.5])
