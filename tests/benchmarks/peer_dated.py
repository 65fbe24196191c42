"""Prophet and MSTL on dated series. Runs in the peers' environment."""

import json
import logging
import sys
import time
import warnings

import numpy as np
import pandas as pd


def by_prophet(case):
    from prophet import Prophet

    logging.disable(logging.INFO)
    dates, count = pd.to_datetime(case["dates"]), len(case["values"])
    model = Prophet(**case.get("settings", {}))
    if case.get("country"):
        model.add_country_holidays(case["country"])
    model.fit(pd.DataFrame({"ds": dates[:count], "y": case["values"]}))
    return model.predict(pd.DataFrame({"ds": dates[count:]})).yhat


def by_mstl(case):
    from statsforecast.models import MSTL

    values = np.array(case["values"], dtype=float)
    return MSTL(season_length=[7, 365]).forecast(values, len(case["dates"]) - len(values))["mean"]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    job = json.load(sys.stdin)
    run = {"Prophet": by_prophet, "MSTL": by_mstl}[job["tool"]]
    run(job["cases"][0])  # warm up
    answers = []
    for case in job["cases"]:
        began = time.perf_counter()
        answers.append({"point": run(case).tolist(), "seconds": time.perf_counter() - began})
    print(json.dumps(answers))
