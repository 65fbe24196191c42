"""The part of an export that runs on one of the engine's workers."""

from dataclasses import dataclass
from pathlib import Path

from tourcast.exporting.delimited import delimited_text, write_csv
from tourcast.exporting.flat import forecast_table
from tourcast.exporting.report import Report


@dataclass(frozen=True, eq=False)
class Task:
    report: Report
    path: Path | None  # None: text for the clipboard
    decimal_comma: bool


def carry_out(task: Task) -> tuple[str, int]:
    """The text for the clipboard, and how many series have no forecast."""
    return _exported(task), len(task.report.failures)


def _exported(task: Task) -> str:
    report, path, comma = task.report, task.path, task.decimal_comma
    if path is None:
        return delimited_text(forecast_table(report.subjects), decimal_comma=comma, separator="\t")
    if path.suffix.lower() == ".xlsx":
        from tourcast.exporting.workbook import write_workbook

        write_workbook(report, path)
    elif path.suffix.lower() == ".pdf":
        from tourcast_gui.exporting.briefing import write_briefing

        write_briefing(report, path)
    else:
        write_csv(path, forecast_table(report.subjects), decimal_comma=comma)
    return ""
