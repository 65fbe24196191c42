"""Baselines made to add up: each total with its parts, and a remainder for what they leave out."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from tourcast.core.frozen import Array
from tourcast.core.robust import mean_of_known
from tourcast.core.series import Kind
from tourcast.forecasting.baseline import Baseline

_ROUNDING = 0.001  # of a total: a smaller gap is no remainder
_OVERLAP = 0.01  # parts that exceed their total by more are not its parts
_CYCLES = 6  # how far back to look for a remainder's share
_PATH_STRIDE = 7  # every seventh path tells a spread well enough


@dataclass(eq=False)
class Family:
    """A total with the parts that add up to it. Rows are parts, and then any remainder."""

    name: str
    parts: tuple[str, ...]
    subtotals: dict[int, "Family"]  # by row
    rows: Array  # (rows, horizon)
    spreads: Array  # like `rows`
    base: Array
    spread: Array

    @cached_property
    def row_of(self) -> dict[str, int]:
        return {part: row for row, part in enumerate(self.parts)}

    @property
    def has_remainder(self) -> bool:
        return len(self.rows) > len(self.parts)


@dataclass(eq=False)
class Reconciled:
    """All the series under one topmost total. A part that cannot be added heads its own family."""

    families: dict[str, Family] = field(default_factory=dict)  # by total
    family_of: dict[str, Family] = field(default_factory=dict)  # by part
    notes: dict[str, list[str]] = field(default_factory=dict)


Totals = Mapping[str, tuple[str, ...]]
Baselines = Mapping[str, Baseline]

# Adjustments leave baselines as they are, so an edit finds its totals here. An entry goes with
# its total's baseline.
_remembered: WeakKeyDictionary[Baseline, tuple[object, Reconciled]] = WeakKeyDictionary()
_sketches: WeakKeyDictionary[Baseline, Array] = WeakKeyDictionary()


def reconcile(
    top: str, totals: Totals, baselines: Baselines, failed: Collection[str]
) -> Reconciled | None:
    """None while any series under `top` is still being forecast."""
    names = [top]
    for name in names:
        names.extend(totals.get(name, ()))
    if any(name not in baselines and name not in failed for name in names):
        return None
    ready = [baselines[name] for name in names if name in baselines]
    key = ([(name, totals.get(name), name in baselines) for name in names], ready[1:])
    if ready[0] not in _remembered or _remembered[ready[0]][0] != key:
        reconciled = Reconciled()
        # From the bottom up, each total weighs its own forecast against the sum of its parts.
        for name in reversed(names):
            if name in totals and name in baselines:
                _gather(name, totals[name], baselines, reconciled)
        for name, family in reconciled.families.items():
            if name not in reconciled.family_of:
                _hand_down(family, family.base)
        _remembered[ready[0]] = (key, reconciled)
    return _remembered[ready[0]][1]


def _gather(name: str, parts: tuple[str, ...], baselines: Baselines, found: Reconciled) -> None:
    total = baselines[name]
    notes = found.notes.setdefault(name, [])
    if cause := _why_not_addable(total, total):
        notes.append(f"{name} and its parts are not made to add up: {cause}.")
        return
    causes = {part: _why_not_addable(baselines.get(part), total) for part in parts}
    parts = tuple(part for part, cause in causes.items() if not cause)
    for part, cause in causes.items():
        if cause:
            found.notes.setdefault(part, []).append(f"Not added up to {name}: {cause}.")
    if left_out := [part for part, cause in causes.items() if cause]:
        others = f" and {len(left_out) - 1:,} more" if len(left_out) > 1 else ""
        notes.append(f"Not added up to this total: {left_out[0]}{others} ({causes[left_out[0]]}).")
    if not parts:
        return
    subtotals = {row: found.families[p] for row, p in enumerate(parts) if p in found.families}
    sketches = np.array([_sketch(baselines[part]) for part in parts])
    for row, subtotal in subtotals.items():
        sketches[row] = subtotal.base, subtotal.spread
    rows, spreads = sketches[:, 0], sketches[:, 1]
    point, spread = _sketch(total)
    share, doubt = _uncovered(total, [baselines[part] for part in parts], rows.sum(axis=0))
    if share.mean() < -_OVERLAP:
        notes.append(
            f"{name} and its parts are not made to add up: the parts come to "
            f"{-100 * share.mean():.0f}% more than it, so some may overlap."
        )
        return
    if share.max() > _ROUNDING:
        share = np.maximum(share, 0)
        rows = np.vstack([rows, share * point])
        spreads = np.vstack([spreads, np.hypot(share * spread, doubt * point) * (share > 0)])
    # Markets rise and fall together, so their spreads add up, not their variances.
    summed = spreads.sum(axis=0)
    variance = summed**2 + spread**2
    trust = np.divide(summed**2, variance, out=np.zeros_like(summed), where=variance > 0)
    base = trust * point + (1 - trust) * rows.sum(axis=0)
    family = Family(
        name, parts, subtotals, rows, spreads, base, trust * spread + (1 - trust) * summed
    )
    found.families[name] = family
    found.family_of.update(dict.fromkeys(parts, family))


def _why_not_addable(part: Baseline | None, total: Baseline) -> str:
    if part is None:
        return "it has no forecast"
    ours, theirs = part.history, total.history
    if ours.kind is not Kind.COUNT:
        return "rates are never summed"
    if ours.calendar is not theirs.calendar and ours.calendar != theirs.calendar:
        return "its periods differ from the total's"
    if ours.last != theirs.last:
        ends = (ours.calendar.display(each.last) for each in (ours, theirs))
        return "its data end in {}, and the total's in {}".format(*ends)
    if len(part.forecast.point) != len(total.forecast.point):
        return "its horizon differs from the total's"
    return "it has negative values" if (ours.values < 0).any() else ""


def _sketch(baseline: Baseline) -> Array:
    """The point forecast, and its standard deviation. A closed period has none: it stays closed."""
    if baseline not in _sketches:
        point = np.maximum(baseline.forecast.point, 0)
        spread = baseline.forecast.paths[::_PATH_STRIDE].std(axis=0)
        _sketches[baseline] = np.array([point, spread * (point > 0)], dtype=float)
    return _sketches[baseline]


def _uncovered(total: Baseline, parts: list[Baseline], summed: Array) -> tuple[Array, float]:
    """The share of the total that no part covers, and how much that changes from cycle to cycle.

    Each season has its share of the last ordinary cycle: a pandemic's mix of markets is no guide.
    """
    season, point = total.season, total.forecast.point
    recent = np.full((len(parts) + 1, _CYCLES * season), np.nan)
    ordinary = np.where(np.isnan(total.learned), np.nan, total.history.values)
    for row, values in zip(recent, [ordinary, *(p.history.values for p in parts)], strict=True):
        row[-len(values) :] = values[-len(row) :]
    shares = (1 - recent[1:].sum(axis=0) / _positive(recent[0])).reshape(_CYCLES, season)
    if np.isnan(shares).all():
        return np.nan_to_num(np.maximum(1 - summed / _positive(point), 0)), 0
    latest = shares[::-1][np.isfinite(shares[::-1]).argmax(axis=0), np.arange(season)]
    latest[np.isnan(latest)] = np.nanmedian(latest)
    change = np.nan_to_num(mean_of_known(np.diff(shares, axis=0) ** 2)) ** 0.5
    return np.resize(latest, len(point)), float(change)


def _positive(values: Array) -> Array:
    return np.where(values > 0, values, np.nan)


def _hand_down(family: Family, base: Array) -> None:
    """Share the gap by how unsure each part is. What would take one below zero comes off all."""
    rows = family.rows + (base - family.rows.sum(axis=0)) * fractions(family.spreads)
    family.rows = base * fractions(np.maximum(rows, 0))
    family.base = family.rows.sum(axis=0)
    for row, subtotal in family.subtotals.items():
        _hand_down(subtotal, family.rows[row])


def fractions(rows: Array) -> Array:
    """Each row's share of its column, and zero in a column of zeros."""
    sums = rows.sum(axis=0)
    return rows / np.where(sums > 0, sums, 1)
