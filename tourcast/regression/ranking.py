"""Orders candidates by the sum of their ranks on four measures."""

from collections.abc import Mapping, Sequence

import numpy as np

from tourcast.regression.results import Standing

_LOWER_IS_BETTER = np.array([-1, -1, 1, 1])  # R2, F, fit, holdout


def rank(scores: Mapping[str, Sequence[float]]) -> tuple[Standing, ...]:
    """Equal scores share a rank. Equal totals are settled by the holdout, then by the fit."""
    table = np.array(list(scores.values()), dtype=float).reshape(-1, 4) * _LOWER_IS_BETTER
    ranks = 1 + (table[None] < table[:, None]).sum(axis=1)
    ranks[np.isnan(table)] = 0  # a measure that does not exist counts for nothing
    order = np.lexsort((ranks[:, 2], ranks[:, 3], ranks.sum(axis=1)))
    names = list(scores)
    return tuple(
        Standing(names[each], tuple(scores[names[each]]), tuple(ranks[each].tolist()), place)
        for place, each in enumerate(order, 1)
    )
