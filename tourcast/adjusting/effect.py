"""From earlier hosts to an event's effect, and to how far off that effect may be."""

from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist

import numpy as np

from tourcast.adjusting.event import Event
from tourcast.adjusting.host import Host
from tourcast.adjusting.library import library
from tourcast.adjusting.timing import main_period, transferred
from tourcast.core.frozen import Array
from tourcast.core.periods import Calendar
from tourcast.models.fitting.draws import PATHS

# Hosts of one kind are taken to differ about twice as much as kinds do, so in variance the whole
# library counts for as much as four chosen hosts.
LIBRARY_WEIGHT = 4
_LEVELS = (np.arange(PATHS) + 0.5) / PATHS
_GOLDEN_RATIO = (5**0.5 - 1) / 2


@dataclass(frozen=True, eq=False)
class Effect:
    """In the event's unit: percent on its days, or visitors in all."""

    during: float
    before: float  # percent, in the month before the event's first
    after: float
    outcomes: Array  # (PATHS,), ascending, with `during` as their median
    hosts: tuple[float | None, ...]  # each host's effect, moved to the event's dates
    period: int  # the tick that holds most of the event
    scale: float  # turns `during` into the effect on that period as a whole

    def range(self, percent: float = 80) -> tuple[float, float]:
        low, high = np.percentile(self.outcomes, [50 - percent / 2, 50 + percent / 2])
        return float(low), float(high)


@lru_cache(maxsize=2048)
def effect_of(event: Event, calendar: Calendar, known: tuple[Host, ...] | None = None) -> Effect:
    """`known` stands in for the library."""
    period, cover = main_period(event.span, calendar)
    scale = cover if event.unit == "percent" else 1
    moved = tuple(transferred(host, event, calendar) for host in event.hosts)
    weights = [host.weight for host in event.hosts]
    chosen = _Sample.of(moved, weights)
    if event.estimate is not None or chosen is None:
        during = event.estimate or 0
        return Effect(during, 0, 0, np.full(PATHS, float(during)), moved, period, scale)

    known = library() if known is None else known
    everyone = _Sample.of([transferred(host, event, calendar) for host in known])
    # A library of great sporting events says nothing of how large a local festival's effect is.
    is_comparable = not event.kind or any(host.kind == event.kind for host in known)

    def centre(sample: _Sample | None, prior: _Sample | None) -> float:
        if sample is None:
            return 0
        return sample.mean if event.rule == "mean" else sample.shrunk(prior, is_comparable)

    def beside(side: str) -> float:
        if not event.has_profile or event.unit != "percent":
            return 0
        sample = _Sample.of([getattr(host, side) for host in event.hosts], weights)
        return centre(sample, _Sample.of([getattr(host, side) for host in known]))

    during = centre(chosen, everyone)
    usual = everyone if is_comparable or event.unit == "percent" else None
    outcomes = during + _deviations(chosen, during, usual)
    if event.unit == "percent":
        outcomes = np.maximum(outcomes, -100 / scale)
    return Effect(during, beside("before"), beside("after"), outcomes, moved, period, scale)


def extraordinary_host(event: Event, effect: Effect) -> Host | None:
    """One that lies over five times as far from the applied effect as any other host does."""
    pairs = zip(event.hosts, effect.hosts, strict=True)
    gaps = [(abs(v - effect.during), host) for host, v in pairs if v is not None and host.weight]
    gaps.sort(key=lambda pair: -pair[0])
    is_far = event.estimate is None and len(gaps) > 2 and gaps[0][0] > 5 * gaps[1][0]
    return gaps[0][1] if is_far else None


@dataclass(frozen=True, eq=False)
class _Sample:
    values: Array
    weights: Array

    @staticmethod
    def of(
        values: "list[float | None] | tuple[float | None, ...]", weights: list[float] | None = None
    ) -> "_Sample | None":
        """Of the values that are known and have weight, if there are any."""
        pairs = zip(values, weights or [1] * len(values), strict=True)
        kept = [(value, weight) for value, weight in pairs if value is not None and weight > 0]
        if not kept:
            return None
        array = np.array(kept, dtype=float)
        return _Sample(array[:, 0], array[:, 1] / array[:, 1].max())

    @property
    def size(self) -> float:
        """How many equally weighted values this is worth."""
        return float(self.weights.sum() ** 2 / (self.weights**2).sum())

    @property
    def mean(self) -> float:
        return float(np.average(self.values, weights=self.weights))

    @property
    def median(self) -> float:
        return float(self.quantiles(np.array([0.5]))[0])

    def quantiles(self, levels: Array) -> Array:
        order = np.argsort(self.values)
        weights = self.weights[order]
        return np.interp(
            levels, (weights.cumsum() - weights / 2) / weights.sum(), self.values[order]
        )

    def shrunk(self, prior: "_Sample | None", is_comparable: bool) -> float:
        """The median, pulled toward the prior's, but not past what two or more hosts agree on."""
        if prior is None or not is_comparable:
            return self.median
        trust = self.size / (self.size + LIBRARY_WEIGHT)
        value = trust * self.median + (1 - trust) * prior.median
        if len(self.values) == 1:
            return value
        return float(np.clip(value, self.values.min(), self.values.max()))


def _deviations(chosen: _Sample, centre: float, usual: _Sample | None) -> Array:
    """How far hosts fall from the centre, as a smoothed sample. It keeps their skew."""
    pool = _Sample(chosen.values - centre, chosen.weights * chosen.size / chosen.weights.sum())
    if usual is not None:
        pool = _Sample(
            np.r_[pool.values, usual.values - usual.median],
            np.r_[pool.weights, usual.weights * LIBRARY_WEIGHT / usual.weights.sum()],
        )
    low, high = pool.quantiles(np.array([0.25, 0.75]))
    bandwidth = 0.9 * (high - low) / 1.34 * pool.weights.sum() ** -0.2  # Silverman's rule
    deviations = np.sort(pool.quantiles(_LEVELS) + bandwidth * _even_noise())
    return deviations - np.median(deviations)


@lru_cache(maxsize=1)
def _even_noise() -> Array:
    """Normal values in an order that spreads them evenly over any run of neighbours."""
    values = np.array([NormalDist().inv_cdf(level) for level in _LEVELS])
    return values[np.argsort(np.argsort(np.arange(PATHS) * _GOLDEN_RATIO % 1))]
