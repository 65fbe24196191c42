import numpy as np
import pytest
from scipy.stats import norm

from tests.adjusting.made_up import World, baseline
from tests.samples import monthly
from tourcast.adjusting.outlook import headline, outlook
from tourcast.core.periods import DAILY, YEARLY
from tourcast.core.series import Kind, Series


def result(values=(80,) * 12 + (100,) * 12 + (110,) * 4, **fields):
    """2012 to April 2014 have happened, and a year at 120 is forecast."""
    return World(baseline(monthly(values, "A", **fields), [120] * 12))["A"]


def test_the_year_is_what_has_happened_plus_the_forecast():
    last, this, coming = outlook(result(), reference_year=2012)
    assert (last.whole.value, last.whole.low, last.is_open) == (1200, 1200, False)
    whole = this.whole
    assert (whole.label, whole.actual, whole.value) == ("2014", 440, 1400)
    assert (whole.growth, whole.against_reference) == pytest.approx((100 / 6, 100 * 440 / 960))
    assert [each.value for each in this.quarters] == [330, 350, 360, 360]
    assert coming.whole is None and [each.label for each in coming.quarters] == ["2015 Q1"]
    eight_months = norm(1400, 6 * 8**0.5)
    assert (whole.low, whole.high) == pytest.approx(eight_months.interval(0.8), abs=3)
    assert whole.chance_of(1410) == pytest.approx(100 * eight_months.sf(1410), abs=4)


def test_a_fiscal_year():
    year = outlook(result(), year_starts=4)[1]
    assert (year.whole.label, year.whole.value) == ("2014/15", 110 + 11 * 120)
    assert year.quarters[0].value == 350


def test_a_reference_year_must_have_happened():
    assert np.isnan(outlook(result(), reference_year=2014)[0].whole.against_reference)


def test_rates_are_averaged():
    year = outlook(result(kind=Kind.RATE))[1].whole
    assert (year.value, year.outcomes.mean()) == pytest.approx((1400 / 12, 1400 / 12))


def test_a_missing_month_is_not_taken_for_zero():
    year = outlook(result([100] * 24 + [np.nan, 110, 110, 110]))[1]
    assert np.isnan(year.whole.value) and np.isnan(year.whole.chance_of(1))
    assert year.quarters[1].value == 350


def test_the_headline():
    figure = headline(result())
    assert (figure.label, figure.value) == ("Next 12 months", 1440)
    assert figure.growth == pytest.approx(100 * (1440 / 1240 - 1))
    assert figure.low < 1440 < figure.high


def test_yearly_and_daily_series():
    years = World(baseline(Series(name="A", calendar=YEARLY, start=40, values=[8, 10]), [11, 12]))
    assert headline(years["A"]).label == "Next year"
    assert [each.whole.label for each in outlook(years["A"], 7)] == ["2011", "2012", "2013"]
    series = Series(name="A", calendar=DAILY, start=DAILY.span("2011")[0], values=[1] * 700)
    days = World(baseline(series, [2] * 40))["A"]
    assert outlook(days)[1].whole.value == 335 + 2 * 31
    assert (headline(days).label, headline(days).growth) == ("Next 40 days", 100)
