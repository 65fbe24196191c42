"""Forecasts by Chronos-2, in batches of 32 on one thread. Runs in the peers' environment."""

import json
import sys
import time

import numpy as np
import torch
from chronos import Chronos2Pipeline

torch.set_num_threads(1)
pipeline = Chronos2Pipeline.from_pretrained("amazon/chronos-2", device_map="cpu")


def run(cases):
    quantiles, _ = pipeline.predict_quantiles(
        [np.array(case["values"], dtype=np.float32) for case in cases],
        prediction_length=cases[0]["horizon"],
        quantile_levels=[0.5, 0.1, 0.9],
        batch_size=32,
    )
    return [each[0].T.tolist() for each in quantiles]


cases = json.load(sys.stdin)["cases"]
run(cases[:2])  # warm up
began = time.perf_counter()
forecasts = run(cases)
print(json.dumps({"forecasts": forecasts, "seconds": time.perf_counter() - began}))
