"""Forecasts by statsforecast and prophet, with default settings. Runs in the peers' environment."""

import json
import logging
import sys
import time
import warnings

import numpy as np
import pandas as pd


def by_statsforecast(tool, case):
    from statsforecast import models

    model = getattr(models, tool)(season_length=case["season"])
    values = np.array(case["values"], dtype=float)
    answer = model.forecast(values, case["horizon"], level=[80, 95])
    return [answer[key] for key in ("mean", "lo-80", "hi-80", "lo-95", "hi-95")]


def by_prophet(_, case):
    from prophet import Prophet

    logging.disable(logging.INFO)
    count, horizon = len(case["values"]), case["horizon"]
    dates = pd.date_range(case["first"], periods=count + horizon, freq="MS")
    model = Prophet().fit(pd.DataFrame({"ds": dates[:count], "y": case["values"]}))
    answer = model.predict(pd.DataFrame({"ds": dates[count:]}))
    return [answer.yhat, answer.yhat_lower, answer.yhat_upper, *np.full((2, horizon), np.nan)]


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    job = json.load(sys.stdin)
    run = by_prophet if job["tool"] == "Prophet" else by_statsforecast
    run(job["tool"], job["cases"][0])  # warm up
    began = time.perf_counter()
    forecasts = [np.array(run(job["tool"], case)).tolist() for case in job["cases"]]
    print(json.dumps({"forecasts": forecasts, "seconds": time.perf_counter() - began}))
