"""Which series a planner should look at first, and why."""

from dataclasses import dataclass
from enum import IntEnum

from tourcast.forecasting.backtest import YARDSTICK, Backtest
from tourcast.forecasting.baseline import Baseline
from tourcast.running.worker import Failure

_LARGE_ERROR = 20  # percent
_WORSE_THAN_NAIVE = 1.25, 2  # by this factor, and by this many percentage points


class Level(IntEnum):
    FINE = 0
    NOTED = 1
    DOUBTFUL = 2
    FAILED = 3


@dataclass(frozen=True)
class Attention:
    level: Level = Level.FINE
    reason: str = ""


def attention(baseline: Baseline | Failure | None, backtest: Backtest | None = None) -> Attention:
    if isinstance(baseline, Failure):
        return Attention(Level.FAILED, baseline.message)
    if baseline is None:
        return Attention()
    doubts = []
    if baseline.is_recovering:
        doubts.append("It is still in or recovering from an interruption.")
    if backtest:
        error, naive = backtest.typical_error(), backtest.typical_error(YARDSTICK)
        factor, points = _WORSE_THAN_NAIVE
        if error > _LARGE_ERROR:
            doubts.append(f"It has typically been off by {error:.0f}%.")
        elif error > max(naive * factor, naive + points):
            doubts.append("Simply repeating the past would have done better.")
    level = Level.DOUBTFUL if doubts else Level.NOTED if baseline.notes else Level.FINE
    return Attention(level, " ".join([*doubts, *baseline.notes]))
