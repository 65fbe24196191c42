import io
from dataclasses import dataclass

import pandas as pd
import pytest

from tests.samples import arrivals
from tourcast.cli import main


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def table(self):
        return pd.read_csv(io.StringIO(self.out), dtype={"period": str})


@pytest.fixture
def tourcast(capsys):
    def run(*arguments):
        try:
            status = main([str(each) for each in arguments])
        except SystemExit as stop:
            status = stop.code
        return Run(status, *capsys.readouterr())

    return run


@pytest.fixture
def csv_file(tmp_path):
    """Writes columns of monthly values from January 2012."""

    def write(columns, name="data.csv"):
        table = pd.DataFrame(columns)
        table.index = pd.period_range("2012-01", periods=len(table), freq="M", name="month")
        table.to_csv(tmp_path / name)
        return tmp_path / name

    return write


@pytest.fixture
def single(csv_file):
    return csv_file({"Arrivals": arrivals()})


@pytest.fixture
def with_total(csv_file):
    north, south = arrivals(seed=1), arrivals(seed=2, level=4000)
    return csv_file({"Total": north + south, "North": north, "South": south})
