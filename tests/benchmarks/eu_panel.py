"""The worked example of docs/regression.md: air passengers in 28 European countries.

The data are the World Bank's World Development Indicators.
"""

import numpy as np
import pandas as pd

from tests.samples import SHARED
from tourcast.regression import regress
from tourcast.regression.editing import significant_factors
from tourcast.regression.study import Candidate, Derived

PANEL = SHARED / "series" / "eu_panel.csv"
ORIGINS, YEARS_AHEAD = range(2005, 2010), 3
JOINED_SINCE_2004 = (
    "BGR",
    "CYP",
    "CZE",
    "EST",
    "HRV",
    "HUN",
    "LTU",
    "LVA",
    "MLT",
    "POL",
    "ROU",
    "SVK",
    "SVN",
)
SIZES = ("population", "area_km2", "gdp_usd")
RATES = (
    "gdp_per_capita_usd",
    "inflation_pct",
    "unemployment_pct",
    "price_level_ratio",
    "gdp_per_worker_ppp",
)
DERIVED = (
    Derived(name="new member", operation="group", of="iso3", members=JOINED_SINCE_2004),
    Derived(name="population squared", operation="square", of="population"),
    Derived(name="root of area", operation="root", of="area_km2"),
    Derived(name="area a head", operation="ratio", of="area_km2", by="population"),
    Derived(name="root of area a head", operation="ratio", of="root of area", by="population"),
    Derived(name="passengers a head", operation="ratio", of="air_passengers", by="population"),
    Derived(name="over 2 a head", operation="above", of="passengers a head", threshold=2),
)


def worked_example():
    span = {"first_year": 1996, "last_year": 2005, "holdout": 1, "derived": DERIVED}
    first = Candidate(name="1 All factors", factors=SIZES + RATES)
    # The study picked its factors by ordinary t tests.
    trial = regress(PANEL, candidates=(first,), clustered=False, **span)
    second = (*significant_factors(trial.analysis.fits[first.name]), "new member")
    ratios = (*RATES, "area a head", "root of area a head", "new member")
    flagged = (*ratios, "over 2 a head")
    candidates = (
        first,
        Candidate(name="2 Significant, new member", factors=second),
        Candidate(
            name="3 With square and root", factors=(*second, "population squared", "root of area")
        ),
        Candidate(name="4 Per inhabitant", form="per-inhabitant", factors=ratios),
        Candidate(name="5 Per inhabitant, flag", form="per-inhabitant", factors=flagged),
        Candidate(name="Exponential", form="exponential", factors=flagged),
        Candidate(name="Saturating", form="saturating", factors=flagged),
    )
    return regress(PANEL, candidates=candidates, **span)


def forecast_errors(panel, knows_factors=False, **settings):
    """Forecasts with the suggested models, from origins after the worked example's years."""
    frames = []
    for origin in ORIGINS:
        known = panel if knows_factors else panel[panel.year <= origin]
        ahead = regress(known, last_year=origin, horizon=YEARS_AHEAD, **settings).to_frame()
        latest = known[known.year <= origin].groupby("country").air_passengers.last()
        ahead = ahead.assign(unchanged=ahead.region.map(latest))
        frames.append(ahead.merge(panel, left_on=["region", "year"], right_on=["country", "year"]))
    return pd.concat(frames).dropna(subset=["air_passengers", "baseline"])


def scores(frame, column):
    actual = frame.air_passengers
    errors = (frame[column] - actual).abs()
    held = [actual.between(frame[f"lo{each}"], frame[f"hi{each}"]).mean() for each in (80, 95)]
    shares = [np.median(errors / actual), errors.sum() / actual.sum()]
    ranges = [f"{each:.0%}" if column == "baseline" else "" for each in held]
    return len(frame), *(f"{each:.1%}" for each in shares), *ranges


def show(titles, rows):
    lines = [titles, ["---"] * len(titles), *rows]
    print("\n".join("| " + " | ".join(map(str, line)) + " |" for line in lines), end="\n\n")


def main():
    report = worked_example()
    fits = report.analysis.fits
    rows = []
    for each in report.analysis.standings:
        r2, f, fit, holdout = each.scores
        texts = (f"{r2:.3f}", f"{f:.1f}", f"{fit / 1e12:,.0f}", f"{holdout / 1e12:,.0f}")
        ranked = (f"{text} ({rank})" for text, rank in zip(texts, each.ranks, strict=True))
        rows.append((each.place, each.name, *ranked, sum(each.ranks)))
    show(("Place", "Model", "R²", "F", "Fit", "Validation", "Total"), rows)
    show(
        ("Model", "Stage", "Fit", "Validation"),
        [
            (name, number, f"{stage.fit_ssr / 1e12:,.0f}", f"{stage.holdout_ssr / 1e12:,.0f}")
            for name in ("Exponential", "Saturating")
            for number, stage in enumerate(fits[name].stages, 1)
        ],
    )
    sweep = fits["Saturating"].sweep
    places = sorted({*range(0, len(sweep.ceilings), 6), int(sweep.fit_ssr.argmin())})
    sums = np.transpose([sweep.fit_ssr, sweep.holdout_ssr]) / 1e12
    show(
        ("Ceiling", "Fit", "Validation"),
        [(f"{sweep.ceilings[at]:.2f}", *(f"{each:,.0f}" for each in sums[at])) for at in places],
    )
    best = fits[report.analysis.standings[0].name]
    stage = best.stages[-1]
    terms = zip(best.terms, stage.b, stage.t, stage.p, strict=True)
    show(
        ("Factor", "b", "t", "p"), [(n, f"{b:.3g}", f"{t:.2f}", f"{p:.3f}") for n, b, t, p in terms]
    )
    print("Model 2:", ", ".join(fits["2 Significant, new member"].factors))
    print("\n".join(report.notes), end="\n\n")

    panel = pd.read_csv(PANEL)
    default = forecast_errors(panel)
    show(
        ("Forecast", "Cases", "Median error", "Error in all", "In 80% range", "In 95% range"),
        [
            ("Default", *scores(default, "baseline")),
            ("With the factors' real values", *scores(forecast_errors(panel, True), "baseline")),
            ("Full effects", *scores(forecast_errors(panel, tempered=False), "baseline")),
            ("Not from last actual", *scores(forecast_errors(panel, anchored=False), "baseline")),
            ("No change", *scores(default, "unchanged")),
        ],
    )


if __name__ == "__main__":
    main()
