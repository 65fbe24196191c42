"""Made-up panels, with known laws behind them."""

import numpy as np
import pandas as pd

from tourcast.regression import regress
from tourcast.regression.study import Candidate


def simulated(law=None, *, regions=20, years=12, noise=0.02, seed=0):
    """`law` turns the index, -1 + 0.8 income - 0.5 price, into passengers per inhabitant."""
    random = np.random.default_rng(seed)

    def factor(spread, step):
        walks = np.cumsum(random.normal(0, step, (regions, years)), axis=1)
        return (random.normal(0, spread, (regions, 1)) + walks).ravel()

    frame = pd.DataFrame(
        {
            "country": np.repeat([f"Land {each:02}" for each in range(regions)], years),
            "year": np.tile(np.arange(2000, 2000 + years), regions),
            "population": 5e6 * np.exp(factor(0.4, 0.005)),
            "income": 1 + factor(1.2, 0.15),
            "price": factor(0.6, 0.1),
        }
    )
    index = -1 + 0.8 * frame.income - 0.5 * frame.price
    shocks = 1 + random.normal(0, noise, len(frame))
    return frame.assign(passengers=frame.population * (law or np.exp)(index) * shocks)


def saturating(index):
    return 3 / (1 + np.exp(-index))


def one_model(data, form="linear", factors=("income", "price"), ceiling=None, **settings):
    """The report on a single candidate, called "m"."""
    candidate = Candidate(name="m", form=form, factors=factors, ceiling=ceiling)
    return regress(data, candidates=(candidate,), **settings)


def fit_of(*arguments, **settings):
    return one_model(*arguments, **settings).analysis.fits["m"]
