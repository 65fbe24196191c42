"""Regression on factors from Python."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from tourcast.errors import TourcastError
from tourcast.regression.analysis import analyse
from tourcast.regression.guessing import first_study
from tourcast.regression.loading import panel_from_frame, read_panel, with_loaded_future
from tourcast.regression.panel import Panel
from tourcast.regression.report import Report
from tourcast.regression.study import Study

if TYPE_CHECKING:
    import pandas as pd


def regress(
    data: "pd.DataFrame | str | Path | Study",
    *,
    future: "pd.DataFrame | str | Path | None" = None,
    **settings: Any,
) -> Report:
    """Fit, rank and forecast. `settings` are fields of `Study`; those not given are guessed.

    `future` holds later values of the factors, under the panel's own titles.
    """
    study = (
        data.replace(**settings)
        if isinstance(data, Study)
        else first_study(_panel(data), **settings)
    )
    if future is not None:
        study = with_loaded_future(study, _panel(future))
    return Report(study, analyse(study))


def _panel(data: "pd.DataFrame | str | Path") -> Panel:
    if isinstance(data, str | Path):
        return read_panel(data)
    if not hasattr(data, "columns"):
        raise TourcastError("A panel is a pandas DataFrame, or the path of a file.")
    return panel_from_frame(data)
