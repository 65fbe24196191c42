"""The final forecasts of a project, worked out from its baselines as they are asked for."""

from collections.abc import Collection, Mapping

import numpy as np

from tourcast.adjusting.allocate import Allocation
from tourcast.adjusting.applying import Applied, Doubt, apply_adjustments, bounds, can_apply
from tourcast.adjusting.event import Event, outside_horizon
from tourcast.adjusting.reconcile import Reconciled, reconcile
from tourcast.adjusting.result import Result
from tourcast.core.frozen import Array
from tourcast.forecasting.baseline import Baseline
from tourcast.project.model import BASE, Project

WAITING = "Not yet made to add up with its total or its parts: some still have no forecast."


class Results:
    """Cheap to make and to ask: the window builds a new one after every edit."""

    def __init__(
        self,
        project: Project,
        baselines: Mapping[str, Baseline],
        scenario: str = BASE,
        failed: Collection[str] = (),
    ) -> None:
        """`baselines` holds, by series name, those that are ready.

        A total waits for all its parts but those in `failed`, which count toward its remainder.
        """
        self.project, self.scenario = project, scenario
        self.baselines, self.failed = baselines, failed
        self._results: dict[str, Result] = {}
        self._reconciled: dict[str, Reconciled | None] = {}
        self._allocations: dict[str, Allocation] = {}
        self._final_rows: dict[str, Array] = {}

    def get(self, name: str) -> Result | None:
        """None until the series' baseline is ready."""
        if name not in self._results and name in self.baselines:
            self._results[name] = self._work_out(name)
        return self._results.get(name)

    def is_settled(self, name: str) -> bool:
        """Whether its result is ready, and will not change as other series' baselines arrive."""
        return name in self.baselines and self._reconciliation(name) is not None

    def _work_out(self, name: str) -> Result:
        baseline, reconciled = self.baselines[name], self._reconciliation(name)
        notes = [WAITING] if reconciled is None else [*reconciled.notes.get(name, ())]
        reconciled = reconciled or Reconciled()
        remainder = None
        if family := reconciled.families.get(name):
            allocation = self._allocation(name, reconciled)
            base, applied, doubts = family.base, allocation.applied, allocation.doubts
            if family.has_remainder:
                remainder = self._rows(name, reconciled)[-1]
            if applied and not np.allclose(applied.value, allocation.value):
                notes.append("Values typed for its parts keep this total from its own adjustment.")
        elif family := reconciled.family_of.get(name):
            row = family.row_of[name]
            base, applied = (
                family.rows[row],
                self._allocation(family.name, reconciled).applied_to_rows.get(row),
            )
            doubts = applied.doubts if applied else ()
        else:
            base = baseline.forecast.point
            applied = self._applied(name, base, base)
            doubts = applied.doubts if applied else ()
        final = self._final(name, reconciled) if family else applied.value if applied else base
        doubts += self._doubts_from_above(name, reconciled)
        nothing = np.zeros_like(base)
        events, overrides = (applied.events, applied.overrides) if applied else (nothing, nothing)
        allocated = final - base - events - overrides
        allocated[np.abs(allocated) <= 1e-9 * (np.abs(final) + np.abs(base))] = 0
        # Rounding in the sums must not pass for an adjustment.
        final = np.where(np.any([events, overrides, allocated], axis=0), final, base)
        plan = self.project.entry(name).plan
        shown = [event for event in plan.events if event.applies_in(self.scenario)]
        notes += filter(None, (_why_idle(event, baseline) for event in shown))
        calendar, ticks = baseline.history.calendar, baseline.ticks
        return Result(
            baseline,
            base,
            events,
            overrides,
            allocated,
            final,
            _paths(baseline, base, final, applied, doubts),
            (*baseline.notes, *notes),
            tuple(
                (event.name, *event.tick_span(calendar))
                for event in shown
                if not event.is_beyond(calendar, ticks)
            ),
            remainder,
        )

    def _reconciliation(self, name: str) -> Reconciled | None:
        while name in self.project.total_of:
            name = self.project.total_of[name]
        if name not in self.project.totals:
            return Reconciled()
        if name not in self._reconciled:
            totals = self.project.totals
            self._reconciled[name] = reconcile(name, totals, self.baselines, self.failed)
        return self._reconciled[name]

    def _applied(self, name: str, base: Array, start: Array) -> Applied | None:
        plan = self.project.by_name[name].plan
        if not (plan.events or plan.overrides):
            return None
        return apply_adjustments(
            plan.events, plan.overrides, self.scenario, self.baselines[name], base, start
        )

    def _allocation(self, total: str, reconciled: Reconciled) -> Allocation:
        if above := reconciled.family_of.get(total):
            return self._allocation(above.name, reconciled).subtotals[above.row_of[total]]
        if total not in self._allocations:
            self._allocations[total] = Allocation(reconciled.families[total], self._applied)
        return self._allocations[total]

    def _final(self, name: str, reconciled: Reconciled) -> Array:
        if above := reconciled.family_of.get(name):
            return self._rows(above.name, reconciled)[above.row_of[name]]
        return self._allocation(name, reconciled).value

    def _rows(self, total: str, reconciled: Reconciled) -> Array:
        if total not in self._final_rows:
            final = self._final(total, reconciled)
            self._final_rows[total] = self._allocation(total, reconciled).final_rows(final)
        return self._final_rows[total]

    def _doubts_from_above(self, name: str, reconciled: Reconciled) -> tuple[Doubt, ...]:
        """Its share in the uncertainty of its totals' events."""
        above = reconciled.family_of.get(name)
        if above is None:
            return ()
        allocation = self._allocation(above.name, reconciled)
        doubts = allocation.applied.doubts if allocation.applied else ()
        doubts += self._doubts_from_above(above.name, reconciled)
        return tuple((miss, each * allocation.shares[above.row_of[name]]) for miss, each in doubts)


def _paths(
    baseline: Baseline,
    base: Array,
    final: Array,
    applied: Applied | None,
    doubts: tuple[Doubt, ...],
) -> Array:
    """The baseline's paths around `final`. Percents scale their spread; added amounts do not."""
    point, paths = baseline.forecast.point, baseline.forecast.paths
    if not doubts and np.array_equal(final, point):
        return paths
    scaled = final - np.maximum(applied.added, 0) if applied else final
    floor, ceiling = bounds(baseline.history)
    is_ratio = (base > 0) & (floor == 0)
    scale = np.maximum(np.divide(scaled, base, out=np.ones_like(base), where=is_ratio), 0)
    moved = (paths - point.astype(paths.dtype)) * scale.astype(paths.dtype)
    moved += final.astype(paths.dtype)
    if doubts:
        misses, amounts = (np.array(each) for each in zip(*doubts, strict=True))
        moved += misses.T[: len(paths)] @ (amounts * (final != 0))
    return np.clip(moved, floor, ceiling, out=moved)


def _why_idle(event: Event, baseline: Baseline) -> str:
    if event.is_beyond(baseline.history.calendar, baseline.ticks):
        return outside_horizon(event, baseline)
    if not can_apply(event, baseline.history):
        return f'"{event.name}" is given in visitors, which a rate cannot take: give it in percent.'
    return ""
