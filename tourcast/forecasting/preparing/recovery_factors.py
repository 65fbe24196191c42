"""All of a series' recoveries, as one factor for each period of its history and its horizon."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.frozen import Array
from tourcast.forecasting.preparing.normal_year import NormalYear
from tourcast.forecasting.preparing.recovery_curve import RecoveryCurve

_RECOVERED = 0.95  # of the level that the recovery is heading for


@dataclass(frozen=True)
class OngoingRecovery:
    """A recovery that is still under way where the data end."""

    is_interrupted: bool
    now: float  # as a share of the last normal year
    in_a_year: float
    doubt: Array  # (paths, periods from the last known one on): ratios
    # Where the models' own level cannot be trusted: what their forecast should average, by period.
    anchor: Array | None


def recoveries(
    values: Array,
    spans: list[tuple[int, int]],
    per_year: int,
    end: int,
    planned: tuple[int, float] | None,
) -> tuple[Array, OngoingRecovery | None]:
    """Factors up to `end`, which tend to 1. `planned` is a place and the share of normal there."""
    factors, final, outlook = np.ones(end), 1.0, None
    values, length = values.copy(), len(values)
    stops = [first for first, _ in spans[1:]] + [length]
    for (onset, last), stop in zip(spans, stops, strict=False):
        adjusted = values / factors[:length]
        normal = NormalYear.before(adjusted, onset, per_year)
        curve = RecoveryCurve.fit(adjusted[:stop], normal, last)
        values[onset : last + 1] = np.nan
        if curve is None:
            continue
        places = np.arange(onset, end + per_year)
        shares = curve.at(np.maximum(places, min(last, curve.latest)))
        final *= curve.ceiling
        now = length - 1 - onset
        is_interrupted = last >= length - 1
        if stop == length and (is_interrupted or shares[now] < _RECOVERED * curve.ceiling):
            trend = normal.trend(end + per_year)
            if planned:
                target = planned[1] / normal.trend(planned[0] + 1)[-1]
                shares[now:] = np.interp(
                    places[now:], [length - 1, planned[0]], [shares[now], target]
                )
            expected = np.r_[np.full(onset, np.nan), normal.flat(end + per_year) * trend][:end]
            outlook = OngoingRecovery(
                is_interrupted,
                float((shares * trend)[now]),
                float((shares * trend)[now + per_year]),
                curve.doubt(np.arange(length - 1, end)),
                expected * final if is_interrupted or planned else None,
            )
        factors[onset + (last > onset) :] *= shares[last > onset : end - onset]
    return factors / final, outlook
