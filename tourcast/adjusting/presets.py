"""A new event that is ready to use: its kind's hosts, at the time of year when they held it."""

from statistics import mode

from tourcast.adjusting.event import Event
from tourcast.adjusting.host import Host
from tourcast.adjusting.library import OTHER_KIND, STUDY_HOSTS, WORLD_CUP, hosts_of
from tourcast.core.periods import DAILY, MONTHLY
from tourcast.core.series import Series

STUDY = "World Cup, as in the study"


def new_event(kind: str, history: Series, own_hosts: tuple[Host, ...] = ()) -> Event:
    """`kind` may be `STUDY`: its three hosts and their mean. With no hosts, an estimate of zero."""
    hosts = STUDY_HOSTS if kind == STUDY else hosts_of(kind, own_hosts)
    calendar = history.calendar
    begins = calendar.starts(history.last + 1)
    month = int(MONTHLY.ticks(begins))
    if usual := [MONTHLY.span(host.period)[0] % 12 for host in hosts if host.period]:
        month += (mode(usual) - month) % 12
    first = last = MONTHLY.label(month)
    if not calendar.months:
        day = int(DAILY.ticks(max(begins, MONTHLY.starts(month))))
        lengths = [(h.last_day - h.first_day).days for h in hosts if h.first_day and h.last_day]
        first, last = DAILY.labels([day, day + (mode(lengths) if lengths else 0)])
    if kind == STUDY:
        return Event(
            name=WORLD_CUP, kind=WORLD_CUP, first=first, last=last, hosts=hosts, rule="mean"
        )
    name, estimate = "Event" if kind == OTHER_KIND else kind, None if hosts else 0
    return Event(name=name, kind=kind, first=first, last=last, hosts=hosts, estimate=estimate)
