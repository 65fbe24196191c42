"""Information criteria: fit, less a charge for each parameter. Lower is better."""

import math
from typing import Literal

Criterion = Literal["BIC", "AICc", "AIC"]


def information_criterion(
    name: Criterion, log_likelihood: float, parameters: int, observations: int
) -> float:
    spare = observations - parameters - 1
    if spare < 1:
        return math.inf
    charges = {"BIC": math.log(observations), "AIC": 2, "AICc": 2 * observations / spare}
    return charges[name] * parameters - 2 * log_likelihood
