"""Reads files, or a paste, into series."""

import io

import numpy as np

from tourcast.errors import TourcastError
from tourcast.periods import time_span
from tourcast.reading.from_pandas import series_from_pandas
from tourcast.reading.result import Reading
from tourcast.reading.source import ReadRequest, Source


def read_files(request: ReadRequest) -> Reading:
    import pandas as pd

    try:
        if request.text is not None:
            table = pd.read_csv(io.StringIO(request.text), sep=None, engine="python")
        elif request.paths[0].suffix == ".csv":
            table = pd.read_csv(request.paths[0])
        else:
            table = pd.read_excel(request.paths[0], engine="calamine")
    except Exception as error:
        raise TourcastError(f"The file could not be read: {error}.") from error
    table.index = np.array([time_span(str(cell)[:16])[0] for cell in table.pop(table.columns[0])])
    series = tuple(series_from_pandas(table[name]) for name in table)
    files = tuple(path.name for path in request.paths)
    sources = tuple(Source(files=files, options=request.options, key=s.name) for s in series)
    parts = {"Total": tuple(table.columns.drop("Total"))} if "Total" in table else {}
    return Reading(series, sources, parts=parts)
