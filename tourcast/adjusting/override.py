"""The planner's own word on some periods."""

import datetime
from collections.abc import Callable, Mapping
from itertools import groupby
from typing import Literal, Self

from pydantic import Field, model_validator

from tourcast.adjusting.adjustment import LARGEST_FIGURE, Adjustment
from tourcast.core.errors import TourcastError
from tourcast.core.periods import Calendar

OverrideKind = Literal["percent", "amount", "value"]


class Override(Adjustment):
    """`figure` holds for each period from `first` to `last`. A value also locks its periods."""

    kind: OverrideKind
    figure: float = Field(ge=-LARGEST_FIGURE, le=LARGEST_FIGURE)
    reason: str = ""
    date: datetime.date = Field(default_factory=datetime.date.today)

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.kind == "percent" and self.figure < -100:
            raise TourcastError("A forecast cannot fall by more than 100%.")
        return self


Change = Callable[[Override | None], Override | None]


def edited_by_period(
    overrides: tuple[Override, ...],
    calendar: Calendar,
    scenarios: tuple[str, ...],
    changes: Mapping[int, Change],
) -> tuple[Override, ...]:
    """Give each tick's change the override that it has, and put what comes back in its place.

    Only overrides of just these scenarios are touched. Ranges split and join as needed, so the
    dates of what a change returns do not matter.
    """
    kept = []
    old: dict[int, Override] = {}
    for override in overrides:
        first, last = override.tick_span(calendar)
        inside = sorted(tick for tick in changes if first <= tick <= last)
        if override.scenarios != scenarios or not inside:
            kept.append(override)
            continue
        old |= dict.fromkeys(inside, override)
        for after, before in zip([first - 1, *inside], [*inside, last + 1], strict=True):
            if before - after > 1:
                kept.append(_moved(override, calendar, after + 1, before - 1))
    new = [(tick, each) for tick in sorted(changes) if (each := changes[tick](old.get(tick)))]
    for _, group in groupby(enumerate(new), lambda item: (item[1][0] - item[0], _gist(item[1][1]))):
        run = [pair for _, pair in group]
        kept.append(_moved(run[0][1], calendar, run[0][0], run[-1][0]).replace(scenarios=scenarios))
    return tuple(kept)


def _gist(override: Override) -> tuple[object, ...]:
    return override.kind, override.figure, override.reason, override.date


def _moved(override: Override, calendar: Calendar, first: int, last: int) -> Override:
    return override.replace(first=calendar.label(first), last=calendar.label(last))
