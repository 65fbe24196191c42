"""SARIMA, the network and their combination on Brazil 2003-2009, beside the study's figures.

python -m tests.benchmarks.brazil
"""

from tests.benchmarks.peers import print_table
from tests.samples import shared_series
from tourcast.forecasting.accuracy import measure
from tourcast.forecasting.pipeline import compute_baseline
from tourcast.forecasting.request import Method, Request

STUDY = {"sarima": "7.83", "mlp": "10.93", "sarima+mlp": "7.41", "auto": ""}

if __name__ == "__main__":
    past, future = shared_series("brazil", "2003", "2009"), shared_series("brazil", "2010", "2013")
    rows = []
    for model, reported in STUDY.items():
        baseline = compute_baseline(Request(series=past, horizon=54, method=Method(model=model)))
        point = baseline.forecast.point
        unseen = measure(future.values, point[:48], past.values, 12)
        errors = (f"{accuracy.mape:.2f}" for accuracy in (baseline.fit_accuracy(), unseen))
        rows.append([f"`{model}`", reported, *errors, f"{point[-1]:,.0f}"])
    print_table(
        ["Model", "The study's MAPE", "MAPE on the fit", "MAPE on 2010-2013", "June 2014"], rows
    )
