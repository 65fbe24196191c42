"""Many seeded series of each awkward kind, each with a known truth, under default settings."""

import numpy as np
import pytest
from pytest import approx

from tests.samples import monthly
from tourcast.core.periods import DAILY, QUARTERLY, YEARLY
from tourcast.core.series import Series
from tourcast.forecasting.baseline import interval
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Method, Request, Training

DRAWS, DAILY_DRAWS = 16, 3


def draws(count=DRAWS):
    return (np.random.default_rng(seed) for seed in range(count))


def demand(random, months):
    """Flat, with a season of its own: the truth, and what was counted."""
    angles = 2 * np.pi * (np.arange(12) / 12 + random.random())
    year = np.exp(random.uniform(0.1, 0.7) * np.cos(angles) + random.normal(0, 0.06, 12))
    truth = 10 ** random.uniform(3, 6) * np.resize(year, months)
    return truth, truth * np.exp(random.normal(0, random.uniform(0.02, 0.07), months))


def forecast(values, horizon=12, calendar=None, model="auto", **training):
    series = (
        Series(name="", calendar=calendar, start=0, values=values) if calendar else monthly(values)
    )
    settings = {"method": Method(model=model), "training": Training(**training)}
    return compute_baseline(Request(series=series, horizon=horizon, **settings))


def kinds(baseline):
    return {each.kind for each in baseline.exclusions}


def assert_near(ratios, usually, always):
    misses = np.abs(np.array(ratios) - 1)
    assert np.mean(misses) < usually
    assert misses.max() < always


@pytest.mark.parametrize("model", ["auto", "ets"])
def test_a_series_that_starts_in_a_pandemic_stays_at_its_recovered_level(model):
    ratios = []
    for random in draws(DRAWS if model == "auto" else 5):
        normal, closed, months = (
            random.integers(3),
            random.integers(12, 24),
            random.integers(57, 80),
        )
        climb = 1 - 0.8 * random.uniform(0.75, 0.85) ** np.arange(months)
        shares = np.r_[np.ones(normal), random.uniform(0.02, 0.3, closed), climb][:months]
        truth, values = demand(random, months)
        years = forecast(values * shares, 60, model=model).forecast.point.reshape(5, 12).sum(axis=1)
        ratios += list(years / truth[-12:].sum())
    assert_near(ratios, 0.07, 0.25)


@pytest.mark.parametrize("since", [18, 30])
def test_a_short_series_that_starts_just_before_a_long_shutdown(since):
    ratios = []
    for random in draws(6):
        shares = np.r_[np.ones(5), np.full(28, 0.02), 1 - 0.8 * 0.7 ** np.arange(since)]
        truth, values = demand(random, len(shares))
        found = forecast(values * shares, model="sarima")
        assert "interruption" in kinds(found)
        ratios.append(found.forecast.point.sum() / truth[-12:].sum())
    assert_near(ratios, 0.1, 0.25)


@pytest.mark.parametrize("empty", [0, np.nan])
def test_closed_months_stay_closed(empty):
    ratios = []
    for random in draws():
        months = random.integers(38, 100)
        truth, values = demand(random, months + 12)
        is_open = (np.arange(months + 12) + random.integers(12)) % 12 >= random.integers(1, 9)
        point = forecast(np.where(is_open, values, empty)[:months]).forecast.point
        np.testing.assert_array_equal(point > 0, is_open[months:])
        ratios.append(point.sum() / (truth * is_open)[months:].sum())
    assert_near(ratios, 0.04, 0.12)


def test_two_springs_of_lockdown_make_no_closed_season():
    for random in draws(4):
        values = demand(random, 96)[1]
        values[[75, 76, 87, 88]] = 0
        assert forecast(values).forecast.point.all()


@pytest.mark.parametrize("empty", [0, np.nan])
def test_weekdays_that_close_stay_closed(empty):
    for random in draws(DAILY_DRAWS):
        days = np.arange(528)
        closed = random.choice(7, random.integers(1, 3), replace=False)
        is_open = ~np.isin(days % 7, closed) | (days < random.choice([0, 300, 430]))
        values = np.where(is_open, random.normal(300, 15, len(days)), empty)
        found = forecast(values[:500], 21, DAILY)
        assert found.forecast.point == approx(300 * is_open[found.ticks], rel=0.06)


def test_a_daily_season_opens_and_closes_with_the_year():
    for random in draws(DAILY_DRAWS):
        days = np.arange(1700)
        is_open = (days % 7 > 0) & (
            (days + random.integers(365)) % 365.25 < random.integers(60, 280)
        )
        found = forecast((random.normal(800, 40, len(days)) * is_open)[:1300], 365, DAILY)
        assert np.sum((found.forecast.point > 0) != is_open[found.ticks]) <= 3
        assert found.forecast.point.sum() == approx(800 * is_open[found.ticks].sum(), rel=0.08)


def test_zeros_typed_ahead_change_nothing_unless_the_planner_means_them():
    for random in draws():
        values, zeros = demand(random, random.integers(18, 100))[1], random.integers(1, 12)
        typed = np.r_[values, np.zeros(zeros)]
        found = forecast(typed)
        assert found.unreported == zeros
        np.testing.assert_array_equal(found.forecast.point, forecast(values).forecast.point)
    meant = forecast(typed, final_through=monthly(typed).calendar.label(monthly(typed).last))
    assert len(meant.history.values) == len(typed)
    assert meant.forecast.point[0] < found.forecast.point.min() / 2


def test_zeros_after_a_slide_are_a_closure():
    values = demand(np.random.default_rng(0), 60)[1] * np.r_[np.ones(56), 0.4, 0.1, 0, 0]
    assert not forecast(values).unreported


def test_a_month_to_date_is_left_out():
    ratios = []
    for random in draws():
        truth, values = demand(random, random.integers(30, 100))
        values[-1] *= random.uniform(0.05, 0.5)
        found = forecast(values)
        assert "probably incomplete" in " ".join(found.notes)
        ratios.append(found.forecast.point.sum() / truth[-12:].sum())
    assert_near(ratios, 0.04, 0.12)


@pytest.mark.parametrize("size", [0, 0.6], ids=["ones", "ships"])
def test_small_and_intermittent_counts_keep_their_total(size):
    ratios = []
    for random in draws():
        rate = random.uniform(0.5, 4)
        values = random.poisson(rate, 84) * np.exp(random.normal(-(size**2) / 2, size, 84))
        found = forecast(values)
        assert "interruption" not in kinds(found) and not found.unreported
        ratios.append(found.forecast.point.mean() / rate)
    assert np.mean(ratios) == approx(1, abs=0.15)
    assert_near(ratios, 0.22, 0.55)


def test_rare_daily_visitors_are_not_forecast_away():
    counts = np.random.default_rng(0).poisson(0.15, (12, 400))
    points = [forecast(each, 90, DAILY).forecast.point for each in counts]
    assert np.mean(points) == approx(0.15, rel=0.25)


def test_noise_makes_no_interruption_and_seldom_a_season():
    swings = []
    for random in draws():
        found = forecast(random.gamma(2, 50, random.integers(24, 60)))
        assert "interruption" not in kinds(found)
        swings.append(found.forecast.point.max() / found.forecast.point.min())
    assert np.median(swings) < 1.3


def test_noise_in_a_campsites_winter_hides_nothing():
    for random in draws():
        year = np.exp(3.5 * np.cos(2 * np.pi * (np.arange(12) - 6.5) / 12))
        noise = np.resize(np.where(year < 1, 0.9, 0.08), 144)
        values = 1000 * np.resize(year, 144) * np.exp(random.normal(0, noise))
        found = forecast(values)
        assert "interruption" not in kinds(found)
        assert found.forecast.point.sum() == approx(1000 * year.sum(), rel=0.15)


@pytest.mark.parametrize("model", ["auto", "theta"])
def test_a_lost_market_does_not_come_back(model):
    ratios = []
    for random in draws():
        left, since = random.uniform(0.03, 0.4), random.integers(38, 70)
        truth, values = demand(random, 130)
        values[-since:] *= left
        point = forecast(values, 24, model=model).forecast.point
        ratios.append(point.sum() / (left * truth[-24:].sum()))
    assert_near(ratios, 0.05, 0.15)


@pytest.mark.parametrize(("calendar", "months"), [(None, 1), (QUARTERLY, 3), (YEARLY, 12)])
def test_flat_series_stay_flat(calendar, months):
    ratios = []
    for random in draws():
        truth, values = demand(random, 12 * random.integers(6, 15))
        point = forecast(
            values.reshape(-1, months).sum(axis=1), 60 // months, calendar
        ).forecast.point
        ratios.append(point[-12 // months :].sum() / truth[-12:].sum())
    assert_near(ratios, 0.04, 0.12)


def test_falling_series_keep_falling():
    for random in draws():
        years = np.arange(random.integers(8, 16))
        values = 1000 * np.exp(
            -random.uniform(0.04, 0.1) * years + random.normal(0, 0.03, len(years))
        )
        point = forecast(values, 5, YEARLY).forecast.point
        assert (np.diff(point) < 0).all() and point[-1] < 0.92 * values[-1]


def test_the_range_of_fast_growth_allows_for_more_of_it():
    covered = []
    for random in draws():
        rate = random.uniform(0.15, 0.28)
        values = 300 * np.exp(random.normal(np.log1p(rate), 0.07, 14).cumsum())
        high = interval(forecast(values, 5, YEARLY).forecast.paths, 95)[1]
        covered.append(high > values[-1] * (1 + rate) ** np.arange(1, 6))
    assert np.mean(covered) > 0.9


def test_a_peak_every_few_years_comes_back_on_time():
    for random in draws():
        every, months = random.choice([24, 36]), random.integers(112, 150)
        truth, values = demand(random, months + 36)
        peaks = np.where(np.arange(months + 36) % every == random.integers(every), 1.9, 1)
        point = forecast((values * peaks)[:months], 36).forecast.point
        assert point == approx((truth * peaks)[months:], rel=0.2)


def test_ordinary_series_get_no_note():
    found = [forecast(demand(random, random.integers(30, 200))[1]) for random in draws(40)]
    assert sum(bool(each.notes) for each in found) <= 2
