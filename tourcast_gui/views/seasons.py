"""The Seasons tab: each year over the others, the seasonal shape, and a model's components."""

import numpy as np

from tourcast.core.periods import Calendar
from tourcast.forecasting.baseline import Baseline
from tourcast.forecasting.diagnostics import Diagnostics
from tourcast.models.fitting.base import Summary
from tourcast.project.model import Entry
from tourcast_gui.charts.plot import Plot
from tourcast_gui.state.document import Document
from tourcast_gui.views.diagnosed import DiagnosedPane
from tourcast_gui.widgets import theme
from tourcast_gui.widgets.formatting import number, percent, weekday
from tourcast_gui.widgets.layout import boxed, column
from tourcast_gui.widgets.text import Heading

_NAMED_TURNS, _DRAWN_TURNS = 4, 12


class SeasonsView(DiagnosedPane):
    def __init__(self, document: Document) -> None:
        super().__init__(document, "Measuring the seasons")
        self.chart, self.shape = Plot("Each cycle"), Plot("Seasonal shape")
        self.chart.setMinimumHeight(280)
        self.shape.setMinimumHeight(190)
        for plot in (self.chart, self.shape):
            plot.y_axis.setWidth(58)
        self.components: list[Plot] = []
        self._stack = column(Heading("What the forecast is made of"))
        self._components_box = boxed(self._stack)
        self.scroll_through(self.chart, self.shape, self._components_box)

    def draw(self, entry: Entry) -> None:
        baseline = self.baseline
        is_seasonal = baseline is not None and baseline.season > 1
        diagnostics = self.diagnostics(baseline if is_seasonal else None)
        for plot in (self.chart, self.shape):
            plot.setVisible(is_seasonal or baseline is None)
            plot.begin()
        if baseline and diagnostics:
            self._draw_seasons(baseline.history.calendar, diagnostics)
        self._draw_components(baseline)

    def _draw_seasons(self, calendar: Calendar, diagnostics: Diagnostics) -> None:
        colours, shape = theme.colours(), diagnostics.seasonal_percent
        places = np.arange(len(shape))
        names = {place: _position(calendar, place, len(shape)) for place in places.tolist()}
        starts = diagnostics.turn_starts[::-1][:_DRAWN_TURNS]
        titles = [calendar.display(start).split() for start in starts]
        titles = [
            [each[0 if calendar.months > 1 else 1]] if calendar.months else each for each in titles
        ]
        turns = {
            " ".join(title[:3]): diagnostics.turns[-1 - age] for age, title in enumerate(titles)
        }

        def describe(place: int) -> str:
            if place not in names:
                return ""
            figures = [(title, number(values[place])) for title, values in turns.items()]
            return "\n".join([names[place], *(f"{a}: {b}" for a, b in figures[:8] if b)])

        noun = "year" if calendar.months else "week" if len(shape) == calendar.per_week else "day"
        self.chart.begin(f"{noun.capitalize()} by {noun}", names=names, describe=describe)
        recent = (colours.forecast, colours.adjusted, colours.line(0), colours.line(1))
        for age, (title, values) in enumerate(turns.items()):
            if age < _NAMED_TURNS:
                line = self.chart.line(
                    places, values, recent[age], title, width=1.6 if age else 2.6
                )
            else:
                name = "Earlier" if age == _NAMED_TURNS else ""
                line = self.chart.line(
                    places, values, theme.tint(colours.exclusion, 0.5), name, width=1
                )
            line.setZValue(-age)
        self.shape.begin(
            f"Above or below the {noun}'s average",
            names=names,
            suffix="%",
            describe=lambda at: (
                f"{names[at]}: {percent(shape[at], signed=True)}" if at in names else ""
            ),
        )
        self.shape.bars(places, np.maximum(shape, 0), colours.forecast)
        self.shape.bars(places, np.minimum(shape, 0), colours.adjusted)
        for plot in (self.chart, self.shape):
            plot.setXRange(-0.5, len(shape) - 0.5, padding=0)

    def _draw_components(self, baseline: Baseline | None) -> None:
        components = baseline.forecast.components if baseline else {}
        self._components_box.setVisible(bool(components))
        for plot in (self.chart, self.shape):
            plot.setMaximumHeight(plot.minimumHeight() if components else 10_000)
        while len(self.components) < len(components):
            self.components.append(Plot("Component"))
            self.components[-1].setFixedHeight(160)
            self.components[-1].y_axis.setWidth(58)
            self._stack.addWidget(self.components[-1])
        for place, plot in enumerate(self.components):
            plot.setVisible(place < len(components))
        if baseline is None:
            return
        colours, history = theme.colours(), baseline.history
        for plot, (name, values) in zip(self.components, components.items(), strict=False):
            plot.setAccessibleName(name)
            plot.allow_zoom(len(values))
            plot.begin(name[:1].upper() + name[1:], history.calendar)
            plot.line(history.start + np.arange(len(values)), values, colours.forecast, width=1.4)
            if name.lower().startswith("trend") and (bends := _changepoints(baseline.summary)):
                ticks = history.start + np.array(bends)
                plot.dots(ticks, values[bends], colours.adjusted, "Changepoints")
            plot.rule(history.last + 0.5, colours.muted, upright=True)
            plot.enableAutoRange()


def _changepoints(summary: Summary) -> list[int]:
    """Places in the history."""
    return sorted({place for each in (summary, *summary.members) for place in each.changepoints})


def _position(calendar: Calendar, place: int, season: int) -> str:
    """A place in the cycle: Jun, Q2, Tue, or Tue 09:00."""
    words = calendar.display(place).split()
    if calendar.months:
        return words[calendar.months > 1]
    return " ".join([weekday(calendar, place)] * (season == calendar.per_week) + words[3:])
