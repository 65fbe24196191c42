"""Edits that touch many parts of a project at once, and leave its names in agreement."""

from collections.abc import Callable, Collection, Container, Sequence
from itertools import chain, count

from tourcast.core.errors import TourcastError
from tourcast.core.series import Kind, Series
from tourcast.project.integrity import check_size, check_totals
from tourcast.project.model import Entry, Project
from tourcast.reading.result import Reading


def unique_name(name: str, taken: Container[str]) -> str:
    candidates = chain([name], (f"{name} ({number})" for number in count(2)))
    return next(each for each in candidates if each not in taken)


def with_reading(project: Project, reading: Reading) -> Project:
    """The new series come last. One whose name is taken gets a number."""
    check_size(len(project.entries) + len(reading.series))
    taken = set(project.by_name)
    names, entries = {}, []
    for series, source in zip(reading.series, reading.sources, strict=True):
        names[series.name] = name = unique_name(series.name, taken)
        taken.add(name)
        renamed = series if name == series.name else series.replace(name=name)
        entries.append(Entry(series=renamed, source=source))
    totals = {names[total]: [names[p] for p in parts] for total, parts in reading.parts.items()}
    return project.replace(entries=(*project.entries, *entries), totals=project.totals | totals)


def without_series(project: Project, names: Collection[str]) -> Project:
    """The parts of a subtotal that goes become parts of the total above it."""
    gone = set(names)

    def kept(parts: tuple[str, ...]) -> list[str]:
        nested = (kept(project.totals.get(part, ())) if part in gone else [part] for part in parts)
        return list(chain.from_iterable(nested))

    totals = {total: kept(parts) for total, parts in project.totals.items() if total not in gone}
    return _mapped(project.replace(totals=totals), lambda name: None if name in gone else name)


def renamed_series(project: Project, old: str, new: str) -> Project:
    project.entry(old)
    if not (new := new.strip()):
        raise TourcastError("A series needs a name.")
    if new != old and new in project.by_name:
        raise TourcastError(f'There is already a series called "{new}".')
    return _mapped(project, lambda name: new if name == old else name)


def with_parts(project: Project, total: str, parts: Sequence[str]) -> Project:
    """These become its direct parts, and leave any other total. With none, it is no total."""
    if parts:
        _require_addable([project.entry(name).series for name in (total, *parts)])
    moved = set(parts)
    totals = {
        name: tuple(part for part in each if part not in moved)
        for name, each in project.totals.items()
    } | {total: tuple(parts)}
    edited = project.replace(totals={name: each for name, each in totals.items() if each})
    check_totals(edited)
    return edited


def possible_parts(project: Project, total: str) -> list[str]:
    """Counts with the same periods, other than the totals above it."""
    series, barred = project.entry(total).series, [total]
    while above := project.total_of.get(barred[-1]):
        barred.append(above)
    return [
        name
        for name, entry in project.by_name.items()
        if entry.series.kind is series.kind is Kind.COUNT
        and entry.series.calendar.frequency is series.calendar.frequency
        and name not in barred
    ]


def with_new_total(project: Project, name: str, parts: Sequence[str]) -> Project:
    """A series that sums some others, placed before them and under the total that they share."""
    if len(parts) < 2:
        raise TourcastError("A total needs at least two parts.")
    name = unique_name(name.strip() or "Total", project.by_name)
    series = summed(name, [project.entry(part).series for part in parts])
    place = min(map(list(project.by_name).index, parts))
    entries = (*project.entries[:place], Entry(series=series), *project.entries[place:])
    edited = with_parts(project.replace(entries=entries), name, parts)
    above, *others = {project.total_of.get(part) for part in parts}
    if above is None or others:
        return edited
    return with_parts(edited, above, (*edited.totals.get(above, ()), name))


def summed(name: str, parts: Sequence[Series]) -> Series:
    """Over the periods that all parts have. Where one is missing, so is the sum."""
    _require_addable(parts)
    first, last = max(part.start for part in parts), min(part.last for part in parts)
    if first > last:
        raise TourcastError("These series have no periods in common, so they cannot be added up.")
    values = sum(part.values[first - part.start : last + 1 - part.start] for part in parts)
    like = parts[0]
    return Series.checked(
        name=name, calendar=like.calendar, start=first, values=values, unit=like.unit
    )


def _require_addable(series: Sequence[Series]) -> None:
    for each in series:
        if each.kind is not Kind.COUNT:
            raise TourcastError(f"{each.name} is a rate, and rates do not add up.")
        if each.calendar != series[0].calendar:
            raise TourcastError(f"{each.name} and {series[0].name} have different periods.")


def _mapped(project: Project, rename: Callable[[str], str | None]) -> Project:
    """Every mention of a series renamed, or dropped where it gets no name."""

    def names(old: tuple[str, ...]) -> tuple[str, ...]:
        return tuple(name for name in map(rename, old) if name is not None)

    def mentions(old: tuple) -> tuple:
        pairs = ((each, rename(each.series)) for each in old)
        return tuple(
            each if name == each.series else each.replace(series=name)
            for each, name in pairs
            if name is not None
        )

    def entry(old: Entry, name: str) -> Entry:
        if name != old.series.name:
            old = old.replace(series=old.series.replace(name=name))
        plan = old.plan
        if not (plan.drivers or plan.partners):
            return old
        drivers, partners = mentions(plan.drivers), names(plan.partners)
        return old.replace(plan=plan.replace(drivers=drivers, partners=partners))

    named = ((each, rename(each.series.name)) for each in project.entries)
    totals = {rename(total): names(parts) for total, parts in project.totals.items()}
    published = (each.replace(forecasts=mentions(each.forecasts)) for each in project.publications)
    return project.replace(
        entries=tuple(entry(each, name) for each, name in named if name is not None),
        totals={total: parts for total, parts in totals.items() if parts},
        publications=tuple(each for each in published if each.forecasts),
    )
