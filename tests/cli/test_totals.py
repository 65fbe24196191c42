import numpy as np
import pytest

from tests.reading.test_totals import nights


@pytest.fixture
def run(tmp_path, tourcast):
    frame = nights()[lambda rows: rows.Zone == "Coast"].drop(columns=["State", "Zone"])
    frame.to_csv(path := tmp_path / "nights.csv", index=False)

    def command(name, *options):
        done = tourcast(name, path, *options)
        assert done.status == 0
        return done.table, done.err

    return command


def test_read_lists_the_totals_that_it_adds(run):
    table, notes = run("read")
    assert set(table.series.unique()[:5]) == {"Total", "Bay", "Cape", "Work", "Fun"}
    assert "Added the total Fun, of Bay, Fun + Cape, Fun." in notes


def test_an_override_for_a_whole_crossed_table_is_applied_once(run):
    table, _ = run("forecast", "--model", "snaive", "--horizon", "3", "--override", "2022=-10%")
    np.testing.assert_allclose(table.adjusted, 0.9 * table.baseline, rtol=1e-4)
    sums = table.groupby("series").adjusted.sum()
    assert [sums.Bay + sums.Cape, sums.Work + sums.Fun] == pytest.approx([sums.Total] * 2, rel=1e-5)
