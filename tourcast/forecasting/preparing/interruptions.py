"""Finds stretches in which demand collapsed. It knows no dates: only the values speak."""

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.robust import changes, logs, median
from tourcast.forecasting.preparing.normal_year import NormalYear

_LOW = 0.7  # of normal: below this, a period is still interrupted
_COLLAPSE = 0.55  # of normal: an interruption goes at least this low
_COLLAPSE_SIGMAS = 5
_SETTLED_YEARS = 4
_LONGEST_SLUMP_YEARS = 2


def slump_share(shares: Array, normal: NormalYear) -> float:
    """From 0 for a shutdown, in which travel all but stopped, to 1 for a slump in demand itself.

    After a shutdown the visitors are still there to come back. After a slump some are not.
    """
    known, per_year = shares[np.isfinite(shares)], len(normal.year)
    if per_year == 12 and len(known) > 1:
        known = np.maximum(known[1:], known[:-1])  # one bad month is no shutdown
    trough = known.min(initial=1) * np.exp(normal.noise)
    # A year's total includes the months before and after a shutdown.
    return float(np.interp(trough, (0.15, 0.35) if per_year > 1 else (0.3, 0.5), (0, 1)))


def find_interruptions(values: Array, per_year: int) -> list[tuple[int, int]]:
    """The first and last place of each. Waves less than a year apart are one interruption."""
    found: list[tuple[int, int]] = []
    clean = values.copy()
    resume = per_year
    for start in np.flatnonzero(changes(logs(values), per_year) < np.log(_LOW)).tolist():
        if start >= resume and (span := _interruption_at(clean, start, per_year)):
            first, last = max(span[0], found[-1][1] + 1 if found else 0), span[1]
            found.append((first, last))
            clean[first : last + 1] = np.nan
            resume = last + per_year
    return found


def _interruption_at(values: Array, start: int, per_year: int) -> tuple[int, int] | None:
    normal = NormalYear.before(values, start, per_year)
    shares = values[start:] / normal.flat(len(values))
    deep = min(_COLLAPSE, np.exp(-_COLLAPSE_SIGMAS * normal.noise))
    low = min(_LOW, np.exp(-2 * normal.noise))
    opening = shares[np.isfinite(shares)][: max(per_year // 4, 2) if per_year > 1 else 1]
    # One bad month is an outlier, unless it is the latest and there is no telling yet.
    if not (opening.size and (opening[:2] < low).all() and opening.min() < deep):
        return None
    lows = np.flatnonzero(shares < low * _settled_level(shares, per_year))
    if not lows.size or lows[0] >= per_year:
        return None  # it fell and stayed there: a level shift
    seen = np.cumsum(np.isfinite(shares))[lows]
    last = lows[np.argmax(np.r_[np.diff(seen) > per_year, True])]
    if slump_share(shares[: last + 1], normal) > 0.5:
        if last >= _LONGEST_SLUMP_YEARS * per_year:
            return None  # years of weaker demand are the new normal
        if len(shares) == 1:
            return None  # too early to tell
    return start - _lead_in(values, start, per_year, normal), start + int(last)


def _settled_level(shares: Array, per_year: int) -> float:
    """The share of normal that counts as recovered: less than all, if it has settled lower."""
    count = min(len(shares) // per_year, _SETTLED_YEARS + 2)
    years = median(shares[: count * per_year].reshape(count, per_year))
    years = years[np.isfinite(years)]
    is_steady = len(years) >= 2 and years.min() > 0.3 and years.max() < 1.2 * years.min()
    if is_steady or len(years) >= _SETTLED_YEARS:
        return min(float(years.max()), 1)
    return 1


def _lead_in(values: Array, start: int, per_year: int, normal: NormalYear) -> int:
    """How many periods before the collapse were already clearly sliding."""
    yearly = changes(logs(values[:start]), per_year)[::-1][: per_year // 6]
    is_sliding = yearly < normal.growth * per_year - max(3 * normal.noise, 0.1)
    return int(np.argmin(np.r_[is_sliding, False]))
