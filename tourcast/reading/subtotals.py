"""Finds, from the figures alone, which rows of a table are sums of other rows."""

import numpy as np

from tourcast.core.frozen import Array, Mask, Ticks
from tourcast.core.progress import checkpoint

_MOST_ROWS = 400
_MOST_PERIODS = 120


def is_sum(total: Array, sums: Array, terms: int | Ticks = 1) -> Mask | np.bool_:
    """Along the last axis. Small or few figures can add up by chance, so they never count."""
    is_telling = np.count_nonzero(total) >= 3 and total.sum() >= 1000
    rounding = 0.0002 * np.abs(total) + np.sqrt(terms)
    return np.all(np.abs(sums - total) <= rounding, axis=-1) & is_telling


def subtotals(rows: Array) -> dict[int, set[int]]:
    """Each row that is a sum, smallest first, with the plain rows in it. 0 stands for missing."""
    if not 2 < len(rows) <= _MOST_ROWS or rows.min() < 0:
        return {}
    checkpoint()
    known = np.count_nonzero(rows, axis=0)
    if (is_full := known == known.max()).sum() >= 6:
        rows = rows[:, is_full]
    rows = rows[:, np.argsort(-rows.sum(axis=0))[:_MOST_PERIODS]]
    found: dict[int, set[int]] = {}
    plain: list[int] = []
    for place in np.argsort(rows.sum(axis=1), kind="stable").tolist():
        smaller = np.sort(np.array(plain, dtype=np.int64))
        smaller = smaller[(rows[smaller] <= 1.0002 * rows[place] + 1).all(axis=1)]
        if np.ptp(rows[place]) and (terms := _terms(rows, place, smaller)):
            found[place] = terms
        elif rows[place].any():
            plain.append(place)
    return found


def _terms(rows: Array, place: int, smaller: Ticks) -> set[int]:
    """Its neighbours below or above or, given enough periods to tell, any of the smaller rows."""
    total = rows[place]
    for side in (smaller[smaller > place], smaller[smaller < place][::-1]):
        counts = np.arange(1, len(side) + 1)
        counts = counts[rows[side, 0].cumsum() <= 1.001 * total[0] + 20]  # beyond, none can fit
        if (fits := is_sum(total, rows[side[counts - 1]].cumsum(axis=0), counts[:, None])).any():
            return set(side[: counts[fits][0]].tolist())
    if 0 < len(smaller) < len(total):
        products = rows[smaller] @ rows[smaller].T
        products += 1e-10 * np.diag(products.diagonal())  # least squares, even among twins
        terms = smaller[np.linalg.solve(products, rows[smaller] @ total) > 0.5]
        if is_sum(total, rows[terms].sum(axis=0), len(terms)):
            return set(terms.tolist())
    return set()


def nested(rows: Array) -> tuple[list[int], dict[int, list[int]]]:
    """The rows that are part of no other, and the nearest parts of each subtotal.

    A subtotal that cuts across another, as the euro area does across the Nordics, is in neither.
    """
    sums = subtotals(rows)
    tops = {place: place for place in range(len(rows)) if place not in sums}
    parts = {}
    for place, terms in sums.items():
        below = {tops[term] for term in terms}
        if terms == {term for term, top in tops.items() if top in below}:
            parts[place] = sorted(below)
            tops |= dict.fromkeys(terms, place)
    return sorted(set(tops.values())), parts
