"""The plain tables that scripts read. Their columns are a public interface."""

from collections.abc import Sequence

import numpy as np

from tourcast.exporting.report import Subject
from tourcast.exporting.table import Column, Table


def forecast_table(subjects: Sequence[Subject]) -> Table:
    names: list[str] = []
    periods: list[str] = []
    for subject in subjects:
        ticks = subject.result.baseline.ticks
        names += [subject.name] * len(ticks)
        periods += subject.history.calendar.labels(ticks)
    return [
        Column("series", names),
        Column("period", periods),
        *(
            Column(title, np.concatenate([each.figures[title] for each in subjects]).astype(float))
            for title in subjects[0].figures
        ),
    ]
