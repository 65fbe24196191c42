import re
import subprocess

import numpy as np
import pytest

from tests.exporting.reports import markets, project_of, report_of
from tests.programs import program
from tests.samples import arrivals, monthly
from tourcast.exporting.table import CHANGE, DECIMAL, WHOLE, Cell
from tourcast_gui.exporting.briefing import write_briefing
from tourcast_gui.exporting.pages import shown


def page_count(path):
    return len(re.findall(rb"/Type /Page\b", path.read_bytes()))


def test_the_briefing_holds_the_figures_and_shows_markup_as_text(tmp_path):
    report = report_of(markets(("<b>China</b>", "=1+1"), "<img src=x> & more"))
    write_briefing(report, tmp_path / "a.pdf")
    output = subprocess.check_output(
        [program("pdftotext"), "-layout", tmp_path / "a.pdf", "-"], text=True
    )
    text = " ".join(output.split())
    next_year = f"{report.lead.result.final[:12].sum():,.0f}"
    for expected in (next_year, "<b>China</b>", "=1+1", "<img src=x> & more", "+11.5%", "High"):
        assert expected in text


@pytest.mark.parametrize(
    "values", [np.zeros(30), np.full(30, 450.0), [5.0], np.r_[arrivals(40), np.nan, 9000, np.nan]]
)
def test_flat_short_and_broken_series_are_drawn(tmp_path, values):
    write_briefing(report_of(project_of(monthly(values))), tmp_path / "a.pdf")
    assert page_count(tmp_path / "a.pdf") == 2


def test_a_very_long_reason_takes_at_most_half_a_page(tmp_path):
    write_briefing(report_of(markets()), tmp_path / "short.pdf")
    write_briefing(report_of(markets(reason="why " * 20_000)), tmp_path / "long.pdf")
    assert page_count(tmp_path / "long.pdf") <= page_count(tmp_path / "short.pdf") + 1


def test_cells_look_as_they_do_in_excel():
    cells = [
        Cell(1234.56, WHOLE),
        Cell(1234.567, DECIMAL),
        Cell(0.0421, CHANGE),
        Cell(np.nan, WHOLE),
    ]
    assert [shown(cell) for cell in cells] == ["1,235", "1,234.57", "+4.2%", ""]
