"""Series on which forecasting tools tend to crash or talk nonsense, with default settings."""

from functools import cache

import numpy as np
from pytest import approx

from tests.samples import DATA
from tourcast.forecasting.baseline import interval
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Request
from tourcast.reading.files import read_files
from tourcast.reading.source import ReadRequest


@cache
def baseline(name):
    (series,) = read_files(ReadRequest(paths=(DATA / "awkward" / f"{name}.csv",))).series
    return compute_baseline(Request(series=series, horizon=series.calendar.default_horizon))


def point(name):
    return baseline(name).forecast.point


def notes(name):
    return " ".join(baseline(name).notes)


def test_constant():
    assert point("constant") == approx(450)
    assert baseline("constant").forecast.paths == approx(450)


def test_straight_line():
    assert point("straight_line") == approx(700 + 10 * np.arange(24), rel=0.02)


def test_just_opened():
    low, high = interval(baseline("just_opened").forecast.paths, 80)
    assert ((point("just_opened") > 100) & (point("just_opened") < 5000)).all()
    assert (high - low > 0.5 * point("just_opened")).all()
    assert "not open yet" in notes("just_opened")


def test_ten_months():
    steps = np.diff(point("ten_months"))
    assert (steps >= -1e-6).all() or (steps <= 1e-6).all()
    assert "season" in notes("ten_months")


def test_four_years():
    last = baseline("four_years").history.values[-1]
    assert ((point("four_years") > last) & (point("four_years") < 1.5 * last)).all()
    assert "Skipped: SARIMA needs at least 8 values, and there are 4." in notes("four_years")


def test_closed_in_winter():
    found = baseline("closed_in_winter")
    np.testing.assert_array_equal(
        found.forecast.point == 0, np.isin(found.ticks % 12, (10, 11, 0, 1))
    )
    assert found.forecast.paths.min() == 0
    assert not found.notes


def test_month_end():
    np.testing.assert_array_equal(point("month_end"), point("month_start"))


def test_in_millions():
    assert point("in_millions") * 1e6 == approx(point("month_start"), rel=0.005)


def test_missing_rows():
    series = baseline("missing_rows").history
    gaps = series.ticks[np.isnan(series.values)]
    assert len(gaps) == 3
    assert all(notes("missing_rows").count(series.calendar.display(gap)) == 1 for gap in gaps)
    assert point("missing_rows") == approx(point("month_start"), rel=0.03)


def test_extra_digit():
    assert [(each.first, each.last) for each in baseline("extra_digit").exclusions] == [
        ("2017-07",) * 2
    ]
    assert point("extra_digit") == approx(point("month_start"), rel=0.05)


def test_ends_in_lockdown():
    assert "ends inside an interruption" in notes("ends_in_lockdown")
    normal_year = baseline("ends_in_lockdown").history.values[-24:-12]
    shares = point("ends_in_lockdown") / np.tile(normal_year, 2)
    assert shares[3] > shares[0] and shares[15] > shares[11]  # April is no longer a collapse
