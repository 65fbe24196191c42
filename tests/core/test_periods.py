import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tourcast.core.errors import TourcastError
from tourcast.core.periods import DAILY, MONTHLY, QUARTERLY, YEARLY, Calendar

SUNDAYS = Calendar(frequency="weekly", weekdays=(6,))
OFFICE = Calendar(
    frequency="intraday", weekdays=range(5), opens_at_minute=540, step_minutes=60, steps_per_day=8
)


@given(
    st.sampled_from([YEARLY, QUARTERLY, MONTHLY, SUNDAYS, DAILY, OFFICE]), st.integers(-200, 3000)
)
def test_a_period_reads_back_as_written(calendar, tick):
    assert calendar.ticks(calendar.starts(tick)) == tick
    assert (
        calendar.span(calendar.label(tick)) == calendar.span(calendar.display(tick)) == (tick, tick)
    )


@pytest.mark.parametrize(
    ("calendar", "text", "first", "last"),
    [
        (MONTHLY, "2014Q2", "2014-04", "2014-06"),
        (QUARTERLY, "2014-06-12", "2014Q2", "2014Q2"),
        (DAILY, "Feb 2024", "2024-02-01", "2024-02-29"),
        (OFFICE, "2024-06", "2024-06-03 09:00", "2024-06-28 16:00"),
    ],
)
def test_spans(calendar, text, first, last):
    assert calendar.labels(calendar.span(text)) == [first, last]


def test_closed_hours_have_no_ticks():
    expected = pd.date_range("2024-06-07 09:00", periods=30, freq="bh")
    assert list(OFFICE.index(OFFICE.span("2024-06-07")[0] + np.arange(30))) == list(expected)


def test_nonsense_is_refused():
    with pytest.raises(TourcastError, match='"2014-13" is not a period'):
        MONTHLY.span("2014-13")
