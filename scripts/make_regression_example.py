"""Writes the example panel. Its countries and figures are made up: none of it is real data.

Passengers per inhabitant follow a saturating curve, with a lasting quirk for each country and
some noise. Run: python scripts/make_regression_example.py
"""

import csv
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tourcast.reading.panels import EXAMPLE

SEED, CEILING = 6, 4.0
YEARS = np.arange(2011, 2026)
ISLANDS = ("Corvane", "Ilvessa", "Pellumar", "Sundrel")
MAINLAND = [
    "Aldmoor",
    "Brevania",
    "Drosmark",
    "Eskavia",
    "Farrowen",
    "Galdria",
    "Hestrel",
    "Jorvath",
    "Kelmarch",
    "Lunavia",
    "Morvenia",
    "Norhaven",
    "Orsivane",
    "Quessia",
    "Rhovane",
    "Tarnesse",
]
TITLES = (
    "Country",
    "Year",
    "Air passengers",
    "Population",
    "Area, km2",
    "GDP, millions",
    "Price level",
    "Unemployment, %",
    "Island",
)


def country_rows(name: str, random: np.random.Generator) -> Iterator[tuple[object, ...]]:
    def wander(step: float, drift: float = 0) -> np.ndarray:
        return np.cumsum(random.normal(drift, step, len(YEARS)))

    is_island = name in ISLANDS
    people = random.lognormal(14.4 if is_island else 16.2, 0.7)
    people *= np.exp(wander(0.001, random.normal(0.005, 0.004)))
    area = people[0] / random.lognormal(4.6, 0.5)
    income = random.lognormal(10.1, 0.55) * np.exp(wander(0.015, random.uniform(0.015, 0.04)))
    prices = 100 * np.exp(random.normal(0, 0.15) + wander(0.02))
    jobless = np.clip(random.uniform(4, 12) + wander(0.6), 2, None)
    index = -0.7 + 1.3 * np.log(income / 30_000) - 0.012 * (prices - 100) - 0.04 * (jobless - 7)
    index += 1.1 * is_island + random.normal(0, 0.12) + wander(0.03)
    passengers = people * CEILING / (1 + np.exp(-index)) * random.lognormal(0, 0.012, len(YEARS))
    for at, year in enumerate(YEARS):
        sizes = (round(passengers[at], -2), people[at], area, people[at] * income[at] / 1e6)
        rates = (f"{prices[at]:.1f}", f"{jobless[at]:.1f}")
        yield name, year, *map(round, sizes), *rates, int(is_island)


def write(path: Path) -> None:
    random = np.random.default_rng(SEED)
    with path.open("w", encoding="utf-8", newline="") as file:
        writer = csv.writer(file, lineterminator="\n")
        writer.writerow(TITLES)
        for name in sorted((*ISLANDS, *MAINLAND)):
            writer.writerows(country_rows(name, random))


if __name__ == "__main__":
    write(Path(sys.argv[1]) if sys.argv[1:] else EXAMPLE)
