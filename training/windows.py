"""Draws training cases: a window of the past, and the years that followed it."""

from collections.abc import Iterable

import numpy as np

from tourcast.core.frozen import Array, Mask
from tourcast.core.periods import MONTHLY
from tourcast.forecasting.preparing.interruptions import find_interruptions
from tourcast.models.learned.features import YEARS
from tourcast.models.learned.network import YEARS_AHEAD
from training import made_up
from training.sources import Source

# No earlier value foretold the pandemic, so forecasts made before it are not held to it.
_PANDEMIC, _REOPENED = MONTHLY.span("2020-02")[0], MONTHLY.span("2022-03")[0]
_IN_PANDEMIC, _SINCE_PANDEMIC = 0.7, 5  # weights of origins: planners' series look like the latest
_CORPUS_SHARE = 0.55
_INVENTED_SHARE = {12: 0.15, 4: 0.15, 1: 0.25}  # few yearly values leave more to the prior


class Windows:
    def __init__(self, sources: list[Source], per_year: int) -> None:
        self._per_year = per_year
        self._past, self._length = YEARS * per_year, (YEARS + YEARS_AHEAD) * per_year
        padding = np.full(self._past, np.nan)

        def joined(parts: Iterable[Array]) -> Array:
            return np.concatenate([*(np.r_[padding, part] for part in parts), padding])

        self._values = joined(source.values for source in sources)
        self._months = joined(map(_months, sources))
        self._to_go = joined(map(_interruption_to_go, sources))
        groups = np.concatenate([[s.group] * (self._past + len(s.values)) for s in sources])
        known = np.isfinite(self._values)
        self._origins = np.flatnonzero(known[:-1] & known[1:])
        self._chances = _chances(groups[self._origins], self._months[self._origins])

    def draw(self, count: int, random: np.random.Generator) -> tuple[Array, Array, Mask]:
        """The past, the future, and which cases are made up altogether."""
        origins = random.choice(self._origins, count, p=self._chances)
        places = origins[:, None] + 1 - self._past + np.arange(self._length)
        cases, origin_months = self._values[places], self._months[origins, None]
        is_unforeseen = (origin_months <= _PANDEMIC) & (self._months[places] >= _PANDEMIC)
        cases[:, self._past :][is_unforeseen[:, self._past :]] = np.nan
        has_ended = places + self._to_go[places] < origins[:, None]
        cases[has_ended & (random.random((count, 1)) < made_up.LEFT_OUT_SHARE)] = np.nan
        is_invented = random.random(count) < _INVENTED_SHARE[self._per_year]
        cases[is_invented] = made_up.plain_series(int(is_invented.sum()), self._per_year, random)
        is_calm = is_invented | ~(origin_months[:, 0] > _PANDEMIC)
        cases = made_up.troubled(cases, is_calm, self._per_year, random)
        past, future = cases[:, : self._past], cases[:, self._past :]
        usable = (past > 0).any(axis=1) & np.isfinite(future).any(axis=1)
        return past[usable], future[usable], is_invented[usable]


def _months(source: Source) -> Array:
    """The last month of each period."""
    if source.first_month is None:
        return np.full(len(source.values), np.nan)
    months = 12 // source.per_year
    return source.first_month - 1.0 + months * np.arange(1, len(source.values) + 1)


def _interruption_to_go(source: Source) -> Array:
    """For the periods of an interruption, how many more it has."""
    to_go = np.full(len(source.values), np.nan)
    for first, last in find_interruptions(source.values, source.per_year):
        to_go[first : last + 1] = np.arange(last - first, -1, -1)
    return to_go


def _chances(groups: np.ndarray, months: Array) -> Array:
    """A group counts by the root of its size, so that no one publisher sets the habits."""
    _, places, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    chances = sizes[places] ** -0.5
    chances *= np.where(months > _REOPENED, _SINCE_PANDEMIC, 1)
    chances *= np.where((months > _PANDEMIC) & (months <= _REOPENED), _IN_PANDEMIC, 1)
    for members, share in (
        (np.isfinite(months), _CORPUS_SHARE),
        (np.isnan(months), 1 - _CORPUS_SHARE),
    ):
        chances[members] *= share / chances[members].sum()
    return chances / chances.sum()
