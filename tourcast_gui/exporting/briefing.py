"""The PDF briefing: the workbook's story, for paper."""

import sys
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from PySide6.QtCore import QBuffer, QCoreApplication, QRectF
from PySide6.QtGui import QGuiApplication

from tourcast import __version__
from tourcast.core.atomic import replacing
from tourcast.core.progress import checkpoint
from tourcast.exporting import outlooks, palette, reasons
from tourcast.exporting.links import Links
from tourcast.exporting.picture import Line, forecast_lines, scenario_lines
from tourcast.exporting.report import Report, Subject
from tourcast.exporting.table import Column, Table
from tourcast_gui.exporting.drawing import draw_chart, draw_legend
from tourcast_gui.exporting.pages import WIDTH, Pages, font, put_line
from tourcast_gui.widgets import formatting

_MOST_PERIODS, _MOST_NOTES = 60, 60


def write_briefing(report: Report, path: Path) -> None:
    _application()
    content = QBuffer()  # Qt reports no failed write, so it draws into memory
    content.open(QBuffer.OpenModeFlag.WriteOnly)
    links, pages = Links(report), Pages(content, report.title)
    parts = (_front, _series, _scenarios, _adjustments, _periods, _method)
    try:
        for done, part in enumerate(parts):
            checkpoint(done / len(parts))
            part(pages, report, links)
    finally:
        pages.close()
    checkpoint()
    with replacing(path) as draft:
        draft.write_bytes(content.data().data())


@cache
def _application() -> QCoreApplication:
    """Fonts need one, and a worker has none. Windows' offscreen platform finds no fonts."""
    arguments = [] if sys.platform == "win32" else ["-platform", "offscreen"]
    return QGuiApplication.instance() or QGuiApplication(["tourcast", *arguments])


def _front(pages: Pages, report: Report, links: Links) -> None:
    lead = report.lead
    pages.title(report.title, report.subtitle)
    pages.tiles(outlooks.summary_tiles(lead, links))
    _large_chart(pages, lead, forecast_lines(lead), has_ranges=True)
    figure = lead.headline
    low, value, high = map(formatting.compact, (figure.low, figure.value, figure.high))
    outcome = f"{figure.label}: {value}, with a low of {low} and a high of {high}."
    pages.paragraph(f"{outcome} {reasons.reliability_sentence(lead)}")
    for sentence in reasons.warning_sentences(report):
        pages.paragraph(sentence, palette.ADJUSTED)
    if report.failures:
        pages.paragraph(reasons.missing_sentence(report), palette.ADJUSTED)
    table = outlooks.outlook_table(report, [lead], links, by_quarter=False)
    pages.section("Where the year will end", table)


def _series(pages: Pages, report: Report, links: Links) -> None:
    others = report.detailed[1:]
    if not others:
        return
    pages.section("All series", outlooks.overview_table(report.by_importance, links))
    is_all = len(report.detailed) == len(report.subjects)
    pages.heading("Series by series" if is_all else f"The first {len(report.detailed)} series")
    keys = forecast_lines(max(others, key=lambda subject: subject.is_adjusted))
    draw_legend(pages.painter, pages.room(18, gap=6, followed_by=192), keys, has_ranges=True)
    for first in range(0, len(others), 2):
        box = pages.room(186, gap=8)
        for side, subject in enumerate(others[first : first + 2]):
            half = QRectF(box.left() + side * (WIDTH / 2 + 10), box.top(), WIDTH / 2 - 10, 186)
            _small_chart(pages, half, subject)


def _scenarios(pages: Pages, report: Report, links: Links) -> None:
    if len(report.results) > 1:
        pages.heading("Scenarios")
        _large_chart(pages, report.lead, scenario_lines(report, report.lead), has_ranges=False)
        pages.table(outlooks.scenario_table(report, report.detailed, links))


def _adjustments(pages: Pages, report: Report, _: Links) -> None:
    events = _without(reasons.events_table(report), report, "Month before", "Month after")
    pages.section("Events", events)
    pages.section("Overrides", _without(reasons.overrides_table(report), report))
    hosts = _without(reasons.hosts_table(report), report, "Counted", "Publisher", "Note")
    pages.section("What earlier hosts saw", hosts)
    plans = (subject.plan for subject in report.subjects)
    used = (host for plan in plans for event in plan.events for host in event.hosts)
    if publishers := "; ".join(dict.fromkeys(host.publisher for host in used if host.publisher)):
        pages.paragraph(f"The hosts' figures come from: {publishers}.", palette.MUTED, font(10))


def _periods(pages: Pages, report: Report, _: Links) -> None:
    lead = report.lead
    calendar, ticks = lead.history.calendar, lead.result.baseline.ticks[:_MOST_PERIODS]
    final = "Adjusted" if lead.is_adjusted else "Forecast"
    titles = {"baseline": "Baseline"} if lead.is_adjusted else {}
    titles |= {"adjusted": final, "lo80": "Low, 80%", "hi80": "High, 80%"}
    columns = [
        Column(title, lead.figures[key][: len(ticks)], lead.number_format, is_key=title == final)
        for key, title in titles.items()
    ]
    is_all = len(ticks) == len(lead.result.final)
    scope = "period by period" if is_all else f"the first {calendar.count(len(ticks))}"
    periods = Column("Period", [calendar.display(tick) for tick in ticks.tolist()])
    pages.section(f"{lead.name}, {scope}", [periods, *columns])


def _method(pages: Pages, report: Report, _: Links) -> None:
    lead = report.lead
    pages.heading("How the forecast was made")
    for paragraph in reasons.METHOD:
        pages.paragraph(paragraph)
    history, label = lead.history, lead.result.baseline.summary.label
    span = history.calendar.display_span(history.start, history.last)
    pages.paragraph(f"{lead.name}: {label}, on data from {span} (Tourcast {__version__}).")
    if formula := report.project.entry(lead.name).formula:
        pages.paragraph(f"{lead.name} = {formula}")
    if len(reasons.members(lead)) > 1:
        pages.table(_without(reasons.settings_table([lead]), report, "Series", "Settings"))
    pages.section(
        "Periods left out or corrected", _without(reasons.data_changes_table([lead]), report)
    )
    pages.heading("How far off it tends to be")
    pages.paragraph(reasons.FIT_AND_BACKTEST)
    measures = ("Series", "ME", "RMSE", "MAE", "MPE", "RMSSE", "ACF1")
    pages.table(_without(reasons.accuracy_table([lead], [lead]), report, *measures))
    notes = _without(reasons.notes_table(report), report)
    pages.section("Notes", [Column(each.title, each.values[:_MOST_NOTES]) for each in notes])
    if notes and (more := len(notes[0].values) - _MOST_NOTES) > 0:
        pages.paragraph(f"The workbook holds {more:,} more notes.", palette.MUTED)


def _without(table: Table, report: Report, *titles: str) -> Table:
    """Paper is narrower than a sheet."""
    is_alone = len(report.selection.names) == 1
    return [each for each in table if each.title not in (*titles, "Series" if is_alone else "")]


def _large_chart(
    pages: Pages, subject: Subject, lines: Sequence[Line], *, has_ranges: bool
) -> None:
    box = pages.room(290, gap=12)
    draw_chart(pages.painter, box.adjusted(0, 0, 0, -22), subject, lines, has_ranges=has_ranges)
    draw_legend(pages.painter, box.adjusted(0, 272, 0, 0), lines, has_ranges=has_ranges)


def _small_chart(pages: Pages, box: QRectF, subject: Subject) -> None:
    checkpoint()
    figure, top = subject.headline, QRectF(box.left(), box.top(), box.width(), 17)
    growth = formatting.percent(figure.growth, signed=True)
    caption = f"{figure.label}: {formatting.compact(figure.value)}{growth and f', {growth}'}"
    put_line(pages.painter, top, subject.name, font(12, bold=True), palette.INK)
    put_line(pages.painter, top.translated(0, 16), caption, font(10), palette.MUTED)
    lines = forecast_lines(subject)
    draw_chart(pages.painter, box.adjusted(0, 34, 0, 0), subject, lines, has_ranges=True)
