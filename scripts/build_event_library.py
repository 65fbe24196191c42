"""Measure the library's events with today's `auto`, and write resources/events.json.

    python scripts/build_event_library.py FOLDER

FOLDER holds a monthly CSV file for each series named below. They are not part of Tourcast.
"""

import json
import sys
from datetime import date
from pathlib import Path

import pandas as pd

from tourcast.adjusting.host import Host
from tourcast.adjusting.library import LIBRARY_FILE, STUDY_HOSTS, WORLD_CUP
from tourcast.adjusting.measure import PastEvent, measure_host
from tourcast.core.periods import MONTHLY
from tourcast.core.series import Series

BORDER, HOTELS = "Arrivals at the border", "Arrivals at hotels"
HOTEL_COUNTRIES = "Austria Belgium France Germany Greece Italy Netherlands Portugal".split()  # noqa: SIM905

# country: file, region, what was counted, publisher
COUNTRIES = {
    "Australia": ("australia", "Oceania", BORDER, "Australian Bureau of Statistics"),
    "Brazil": ("brazil", "Americas", BORDER, "Ministério do Turismo"),
    "Japan": ("japan", "Asia", BORDER, "Japan National Tourism Organization"),
    "New Zealand": ("new_zealand", "Oceania", BORDER, "Stats NZ"),
    "South Korea": ("south_korea", "Asia", BORDER, "Korea Tourism Organization (presumed)"),
    "United Kingdom": ("united_kingdom", "Europe", BORDER, "Office for National Statistics"),
} | {name: (f"{name.lower()}_hotels", "Europe", HOTELS, "Eurostat") for name in HOTEL_COUNTRIES}

# kind: host, opening day, closing day
EVENTS = {
    WORLD_CUP: (
        ("France", "1998-06-10", "1998-07-12"),
        ("Japan", "2002-05-31", "2002-06-30"),
        ("South Korea", "2002-05-31", "2002-06-30"),
        ("Germany", "2006-06-09", "2006-07-09"),
        ("South Africa", "2010-06-11", "2010-07-11"),
        ("Brazil", "2014-06-12", "2014-07-13"),
    ),
    "Euro": (
        ("Netherlands", "2000-06-10", "2000-07-02"),
        ("Belgium", "2000-06-10", "2000-07-02"),
        ("Portugal", "2004-06-12", "2004-07-04"),
        ("Austria", "2008-06-07", "2008-06-29"),
        ("France", "2016-06-10", "2016-07-10"),
    ),
    "Summer Olympics": (
        ("South Korea", "1988-09-17", "1988-10-02"),
        ("Australia", "2000-09-15", "2000-10-01"),
        ("Greece", "2004-08-13", "2004-08-29"),
        ("United Kingdom", "2012-07-27", "2012-08-12"),
        ("Brazil", "2016-08-05", "2016-08-21"),
    ),
    "Rugby World Cup": (
        ("Australia", "2003-10-10", "2003-11-22"),
        ("France", "2007-09-07", "2007-10-20"),
        ("New Zealand", "2011-09-09", "2011-10-23"),
        ("United Kingdom", "2015-09-18", "2015-10-31"),
        ("Japan", "2019-09-20", "2019-11-02"),
    ),
    "Winter Olympics": (
        ("Italy", "2006-02-10", "2006-02-26"),
        ("South Korea", "2018-02-09", "2018-02-25"),
    ),
}
# Its days split almost evenly, 22 in September and 23 in October; the opening month is measured.
MEASURED_AT_OPENING = {"New Zealand 2011"}


def read(path: Path) -> Series:
    table = pd.read_csv(path, dtype={0: str})
    values = pd.Series(table.iloc[:, 1].to_numpy(), pd.PeriodIndex(table.iloc[:, 0], freq="M"))
    values = values.reindex(pd.period_range(values.index[0], values.index[-1]))
    return Series(name=path.stem, calendar=MONTHLY, start=values.index[0].ordinal, values=values)


def host(folder: Path, kind: str, country: str, first: str, last: str) -> Host:
    name = f"{country} {first[:4]}"
    if country == "South Africa":
        days = {"first_day": date.fromisoformat(first), "last_day": date.fromisoformat(last)}
        return STUDY_HOSTS[-1].replace(name=name, **days)
    file, region, counted, publisher = COUNTRIES[country]
    series = read(folder / f"{file}.csv")
    period = first[:7] if name in MEASURED_AT_OPENING else None
    event = PastEvent(name=name, kind=kind, series=series, first=first, last=last, period=period)
    measured = measure_host(event)
    figures = {"forecast": 0, "usual_error": 2, "before": 2, "after": 2}
    rounded = {field: round(getattr(measured, field), places) for field, places in figures.items()}
    return measured.replace(region=region, counted=counted, publisher=publisher, **rounded)


def main(folder: Path) -> None:
    hosts = [host(folder, kind, *event) for kind, events in EVENTS.items() for event in events]
    rows = (each.model_dump(mode="json", exclude_defaults=True) for each in hosts)
    lines = ",\n".join(json.dumps(row, ensure_ascii=False) for row in rows)
    LIBRARY_FILE.write_text(f"[\n{lines}\n]\n", encoding="utf-8")
    for each in hosts:
        print(f"{each.kind:16}{each.name:20}{each.period} {each.effect:+7.1f}%")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    main(Path(sys.argv[1]))
