"""Reads small tables that tests write out as text or as workbooks."""

import datetime as dt

import xlsxwriter

from tourcast.reading.files import read_files
from tourcast.reading.source import ReadOptions, ReadRequest

MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


def read_paths(*paths, **options):
    return read_files(ReadRequest(paths=paths, options=ReadOptions(**options)))


def read_text(text, **options):
    return read_files(ReadRequest(text=text, options=ReadOptions(**options)))


def as_text(rows, delimiter="\t"):
    return "".join(delimiter.join(map(str, row)) + "\n" for row in rows)


def read_rows(rows, **options):
    return read_text(as_text(rows), **options)


def turned(rows):
    width = max(map(len, rows))
    return [list(row) for row in zip(*([*r, *[""] * (width - len(r))] for r in rows), strict=True)]


def write_workbook(path, **sheets):
    with xlsxwriter.Workbook(path) as workbook:
        dates = workbook.add_format({"num_format": "yyyy-mm-dd"})
        for name, rows in sheets.items():
            sheet = workbook.add_worksheet(name)
            for row, cells in enumerate(rows):
                for column, cell in enumerate(cells):
                    sheet.write(row, column, cell, dates if isinstance(cell, dt.date) else None)
    return path


def summary(reading):
    """By name: the first period, and the values with None where one is missing."""
    return {
        series.name: (series.calendar.label(series.start), series.model_dump()["values"])
        for series in reading.series
    }


def only(reading):
    (found,) = summary(reading).values()
    return found
