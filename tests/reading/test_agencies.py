"""Every series of some public files, against a reading by pandas that knows where to look."""

import numpy as np
import pandas as pd
import pytest

from tests.reading.support import read_paths
from tests.samples import shared_file

pytestmark = pytest.mark.filterwarnings("ignore:The default load_merged_cells")  # from pandas


def contents(rows):
    """Each row's known values, in an order that does not depend on the names."""
    known = (pd.to_numeric(pd.Series(list(row)), errors="coerce").dropna() for row in rows)
    return sorted(row.astype(float).round(6).tolist() for row in known if len(row))


def cells(path, sheet):
    return pd.read_excel(path, sheet, header=None, engine="calamine")


def world_bank(path):
    return pd.read_csv(path, skiprows=4).iloc[:, 4:].values


def destatis(path):
    table = pd.read_csv(path, sep=";", skiprows=7, header=None, nrows=408, encoding="latin-1")
    return table.iloc[:, 2::2].values.T


def san_francisco(path):
    table = pd.read_csv(path).sort_values("Activity Period").fillna("")
    keys = [c for c in table.columns[1:-1] if "IATA" not in c and c != "Terminal"]
    return [rows["Passenger Count"] for _, rows in table.groupby(keys)]


def hawaii(path):
    return np.hstack([cells(path, year).iloc[3:, 2:14] for year in ("2022", "2023P")])


def thailand(path):
    months = np.array([cells(path, month).iloc[4:87, -24:] for month in range(12)])
    both_years = np.concatenate([months[..., 1::3], months[..., 0::3]])
    return both_years.reshape(24, -1).T


def un_tourism(path):
    return cells(path, "Inbound Tourism-Purpose").iloc[3:, 11:].values


@pytest.mark.parametrize(
    ("file", "oracle", "options"),
    [
        ("worldbank_arrivals.csv", world_bank, {}),
        ("destatis_45412.csv", destatis, {}),
        ("sfo_passengers.csv", san_francisco, {}),
        ("hawaii_2023_oahu.xlsx", hawaii, {}),
        ("thailand_mots_provinces_2567.xlsx", thailand, {}),
        ("unwto_all_2022.xlsx", un_tourism, {"sheet": "Inbound Tourism-Purpose"}),
    ],
)
def test_every_series(file, oracle, options):
    reading = read_paths(path := shared_file(f"agency/{file}"), **options)
    found = [series.values for series in reading.series if series.name not in reading.added]
    assert contents(found) == contents(oracle(path))


def test_san_francisco_has_its_grand_total():
    path = shared_file("agency/sfo_passengers.csv")
    sums = pd.read_csv(path).groupby("Activity Period")["Passenger Count"].sum()
    assert read_paths(path).only(["Total"]).series[0].values.tolist() == sums.tolist()


def test_two_tables_of_museums_join():
    (museum,) = read_paths(shared_file("agency/dcms_museums.ods")).only(["British Museum"]).series
    assert museum.calendar.labels([museum.start, museum.last]) == ["2004-04", "2025-06"]
    assert museum.values[[9, 176, -1]].tolist() == [327033, 459485, 560756]
