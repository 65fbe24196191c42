"""Native Excel charts, and the sheet of figures that they draw on."""

from collections.abc import Sequence
from math import ceil
from typing import Any

import numpy as np

from tourcast.exporting import palette
from tourcast.exporting.links import BOUNDS, Links
from tourcast.exporting.picture import Line, shown_past
from tourcast.exporting.report import Subject
from tourcast.exporting.sheets import Placed, Sheet
from tourcast.exporting.table import Cell, Column

_FONT = {"color": palette.MUTED, "size": 9}
_MOST_LABELS = 9
# The ranges are areas stacked on an invisible one: each runs from one bound to the next.
_LAYERS = (
    ("Below the range", None, "Low, 95%", None),
    ("95% range", "Low, 95%", "Low, 80%", palette.BAND_95),
    ("80% range", "Low, 80%", "High, 80%", palette.BAND_80),
    ("95% range, upper part", "High, 80%", "High, 95%", palette.BAND_95),
)


def forecast_chart(
    data: Sheet, subject: Subject, lines: Sequence[Line], links: Links, *, has_ranges: bool = True
) -> Any:
    """Its figures go on `data`, as formulas, so the chart follows the reader's changes."""
    calendar, past = subject.history.calendar, shown_past(subject)
    actual = subject.history.at(past)
    ticks = np.r_[past, subject.result.baseline.ticks].tolist()
    layers = _layer_columns(subject, actual, links) if has_ranges else []
    placed = data.table(
        [
            Column(subject.name, [calendar.display(tick) for tick in ticks]),
            Column("Actual", np.r_[actual, subject.result.final * np.nan], subject.number_format),
            *(_line_column(subject, line, actual, links) for line in lines),
            *layers,
        ]
    )
    chart = data.book.native.add_chart({"type": "line"})
    is_dense = len(ticks) > 400
    for place, line in enumerate([Line("Actual", actual, palette.ACTUAL), *lines], 1):
        pen = {"color": line.colour, "width": 1 if is_dense else 1.5 if line.is_dashed else 2}
        pen["dash_type"] = "dash" if line.is_dashed else "solid"
        chart.add_series(_series(placed, place) | {"line": pen})
    if has_ranges:
        areas = data.book.native.add_chart({"type": "area", "subtype": "stacked"})
        for place, (*_, colour) in enumerate(_LAYERS, len(lines) + 2):
            fill = {"color": colour} if colour else {"none": True}
            areas.add_series(_series(placed, place) | {"fill": fill, "border": {"none": True}})
        areas.combine(chart)
        chart = areas
    _style(chart, subject, placed, hidden_keys=[0, 3] if has_ranges else [])
    return chart


def _line_column(subject: Subject, line: Line, actual: Any, links: Links) -> Column:
    cells = [
        Cell(value, formula=f"={links.cell(subject, step, line.source)}" if line.source else "")
        for step, value in enumerate(line.values.tolist())
    ]
    joined = [*[None] * (len(actual) - 1), actual[-1]]
    return Column(line.name, [*joined, *cells], subject.number_format)


def _layer_columns(subject: Subject, actual: Any, links: Links) -> list[Column]:
    """Over the past the layers are flat on the actual line, so that the ranges fan out from it."""
    columns = []
    for title, lower, upper, _ in _LAYERS:
        heights = subject.figures[BOUNDS[upper]].astype(float)
        if lower:
            heights = heights - subject.figures[BOUNDS[lower]]
        cells = [
            Cell(height, formula="=" + "-".join(links.cell(subject, step, t) for t in ends))
            for ends in [[upper, lower] if lower else [upper]]
            for step, height in enumerate(heights.tolist())
        ]
        flat = np.zeros(len(actual)) if lower else np.nan_to_num(actual)
        columns.append(Column(title, [*flat.tolist(), *cells], subject.number_format))
    return columns


def _series(placed: Placed, column: int) -> dict[str, Any]:
    # By reference: given as text, a name that begins with "=" would be taken for a formula.
    name = [placed.sheet, placed.top - 1, column]
    return {"name": name, "categories": placed.area(0), "values": placed.area(column)}


def _style(chart: Any, subject: Subject, placed: Placed, hidden_keys: list[int]) -> None:
    calendar = subject.history.calendar
    cycle = round(calendar.per_year) if calendar.months else calendar.steps_per_day
    cycle = cycle if placed.rows > 3 * cycle else 1
    interval = cycle * ceil(placed.rows / cycle / _MOST_LABELS)
    title_font = {"color": palette.INK, "size": 11, "bold": True}
    chart.set_title({"name": [placed.sheet, placed.top - 1, 0], "name_font": title_font})
    chart.set_x_axis(
        {
            "text_axis": True,
            "position_axis": "on_tick",
            "label_position": "low",
            "interval_unit": interval,
            "interval_tick": interval,
            "num_font": _FONT | {"rotation": 360},  # XlsxWriter's way to say "level"
            "line": {"color": palette.RULE},
        }
    )
    chart.set_y_axis(
        {
            "num_format": subject.number_format,
            "num_font": _FONT,
            "line": {"none": True},
            "major_gridlines": {"visible": True, "line": {"color": palette.RULE, "width": 0.5}},
        }
    )
    chart.set_legend({"position": "bottom", "font": _FONT, "delete_series": hidden_keys})
    chart.set_chartarea({"border": {"none": True}})
