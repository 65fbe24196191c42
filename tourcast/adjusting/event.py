"""An event to come, with the earlier hosts or the estimate that say what it will do."""

from typing import Literal, Self

import numpy as np
from pydantic import Field, model_validator

from tourcast.adjusting.adjustment import LARGEST_FIGURE, Adjustment
from tourcast.adjusting.host import Host
from tourcast.core.errors import TourcastError
from tourcast.core.typed_numbers import parse_number
from tourcast.forecasting.baseline import Baseline

Rule = Literal["median", "mean"]
DEFAULT_RULE: Rule = "median"
_MOST_YEARS = 10


class Event(Adjustment):
    """`first` and `last` are its days or, where those are not known, its months."""

    name: str = "Event"
    kind: str = ""
    hosts: tuple[Host, ...] = ()
    rule: Rule = DEFAULT_RULE
    unit: Literal["percent", "visitors"] = "percent"
    # One's own, used in place of the hosts': a percent on the event's days, or visitors in all.
    estimate: float | None = Field(None, ge=-LARGEST_FIGURE, le=LARGEST_FIGURE)
    has_profile: bool = True  # also take the hosts' effect in the months before and after
    lasting: float = Field(0, title="Lasting effect", ge=-100, le=1000)  # percent, once it is over

    @model_validator(mode="after")
    def _is_possible(self) -> Self:
        if self.unit == "percent" and (self.estimate or 0) < -100:
            raise TourcastError("An event cannot take away more than 100% of the visitors.")
        if self.span[1] - self.span[0] > np.timedelta64(_MOST_YEARS * 366, "D"):
            raise TourcastError(f"An event can last {_MOST_YEARS} years at most.")
        return self


def event_from_text(text: str, rule: str = DEFAULT_RULE) -> Event:
    """From PERIOD=PERCENT[,PERCENT...]: one figure is one's own estimate, several are hosts."""
    period, _, figures = text.partition("=")
    try:
        percents = [parse_number(each) for each in figures.split(",")]
    except ValueError:
        raise TourcastError(
            f'"{text}" is not an event: write 2014-06=12 for your own estimate in percent, '
            "or 2014-06=15.3,-8,27.3 for earlier hosts."
        ) from None
    event = Event.checked(first=period, last=period, rule=rule)
    if len(percents) == 1:
        return event.replace(estimate=percents[0])
    hosts = [Host.checked(name=f"Host {n}", percent=each) for n, each in enumerate(percents, 1)]
    return event.replace(hosts=tuple(hosts))


def outside_horizon(event: Event, baseline: Baseline) -> str:
    """A sentence if the event touches no period of the forecast, else nothing."""
    calendar, ticks = baseline.history.calendar, baseline.ticks
    if not (event.is_past(calendar, ticks) or event.is_beyond(calendar, ticks)):
        return ""
    cure = "lengthen the horizon" if event.is_beyond(calendar, ticks) else "end the data earlier"
    return (
        f'"{event.name}" in {calendar.display_span(*event.tick_span(calendar))} is outside the '
        f"forecast, which covers {calendar.display_span(ticks[0], ticks[-1])}: "
        f"change its date or {cure}."
    )


def is_learned_from(event: Event, baseline: Baseline) -> bool:
    """Whether it is past, and the models took some of its periods for ordinary ones."""
    history = baseline.history
    first, last = (tick - history.start for tick in event.tick_span(history.calendar))
    learned = baseline.learned[max(first, 0) : max(last + 1, 0)]
    return last < len(history.values) and bool(np.isfinite(learned).any())


def require_in_horizon(event: Event, baseline: Baseline) -> None:
    if sentence := outside_horizon(event, baseline):
        raise TourcastError(sentence)
