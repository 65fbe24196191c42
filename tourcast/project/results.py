"""The final forecasts of a project, worked out from its baselines as they are asked for."""

from collections.abc import Collection, Mapping
from dataclasses import replace

import numpy as np

from tourcast.adjusting.allocation import Allocation
from tourcast.adjusting.applying import Applied, apply_adjustments, bounds, can_apply, moved_paths
from tourcast.adjusting.event import Event, outside_horizon
from tourcast.adjusting.reconciling.reconciled import Reconciled
from tourcast.adjusting.result import Result
from tourcast.core.frozen import Array
from tourcast.core.graph import Group
from tourcast.forecasting.baseline import Baseline
from tourcast.project.model import BASE, Project
from tourcast.project.reconciling import carry_out, is_assumed, reconciling

WAITING = "Not yet made to add up with its total or its parts: some are still being worked out."


class Results:
    """Cheap to make and to ask: the window builds a new one after every edit."""

    def __init__(
        self,
        project: Project,
        baselines: Mapping[str, Baseline],
        scenario: str = BASE,
        failed: Collection[str] = (),
        reconciled: dict[Group, Reconciled] | None = None,
        can_reconcile: bool = True,
    ) -> None:
        """`baselines` holds, by series name, those that are ready.

        A total waits for all its parts but those in `failed`, which count toward its remainder.
        `reconciled` is the same in every scenario. What it lacks is worked out and added to it,
        unless `can_reconcile` leaves that to the engine.
        """
        self.project, self.scenario = project, scenario
        self.baselines, self.failed = baselines, failed
        self.reconciled = {} if reconciled is None else reconciled
        self._can_reconcile = can_reconcile
        self._results: dict[str, Result] = {}
        self._allocations: dict[str, Allocation | None] = {}  # by the first name of a group

    def get(self, name: str) -> Result | None:
        """None until the series' baseline is ready."""
        if name not in self._results and name in self.baselines:
            self._results[name] = self._work_out(name)
        return self._results.get(name)

    def is_settled(self, name: str) -> bool:
        """Whether its result is ready, and will not change as other series' baselines arrive."""
        is_alone = name not in self.project.graph.group_of
        return name in self.baselines and (is_alone or self._allocation(name) is not None)

    def _work_out(self, name: str) -> Result:
        baseline, allocation = self.baselines[name], self._allocation(name)
        notes = [] if self.is_settled(name) else [WAITING]
        notes += allocation.reconciled.notes.get(name, ()) if allocation else ()
        is_linked = allocation and allocation.takes_part(name)
        result = self._linked(name, allocation) if allocation and is_linked else self._alone(name)
        shown = [e for e in self.project.entry(name).plan.events if e.applies_in(self.scenario)]
        notes += filter(None, (_why_idle(event, baseline) for event in shown))
        calendar, ticks = baseline.history.calendar, baseline.ticks
        spans = tuple(
            (event.name, *event.tick_span(calendar))
            for event in shown
            if not event.is_beyond(calendar, ticks)
        )
        return replace(result, notes=(*baseline.notes, *result.notes, *notes), event_spans=spans)

    def _alone(self, name: str) -> Result:
        baseline, project = self.baselines[name], self.project
        point, paths = baseline.forecast.point, baseline.forecast.paths
        applied = self._applied(name, point, point) if self._is_adjusted(name) else None
        if applied and (applied.doubts or applied.is_touched.any()):
            limits = bounds(baseline.history)
            paths = moved_paths(paths, point, applied.value, applied.added, applied.doubts, limits)
        result = _bridged(baseline, point, applied, applied.value if applied else point, paths)
        is_extended = len(point) > project.horizon(baseline.history.calendar)
        return replace(result, lag=project.lags.get(name, 0)) if is_extended else result

    def _linked(self, name: str, allocation: Allocation) -> Result:
        baseline, reconciled = self.baselines[name], allocation.reconciled
        cells, applied = allocation.cells(name), allocation.applied.get(name)
        base, final = allocation.base[cells].sum(axis=0), allocation.final[cells].sum(axis=0)
        rest = reconciled.remainder_of.get(name)
        is_held_back = name in allocation.held_back
        return replace(
            _bridged(baseline, base, applied, final, allocation.paths(name)),
            notes=(
                "Values typed for its parts, or their ceilings, keep it from its own adjustment.",
            )
            * is_held_back,
            remainder=None if rest is None else allocation.final[rest, cells[1]].sum(axis=0),
            lag=min(max(reconciled.origin - baseline.history.last, 0), len(base) - 1),
        )

    def _allocation(self, name: str) -> Allocation | None:
        if (group := self.project.graph.group_of.get(name)) is None:
            return None
        if group[0] not in self._allocations:
            self._allocations[group[0]] = self._allocated(group)
        return self._allocations[group[0]]

    def _allocated(self, group: Group) -> Allocation | None:
        project, baselines = self.project, self.baselines
        if any(name not in baselines and name not in self.failed for name in group):
            return None
        if group not in self.reconciled:
            if not self._can_reconcile:
                return None
            self.reconciled[group] = carry_out(reconciling(project, group, baselines))
        assumed = (name for name in group if is_assumed(project, name))
        adjusted = filter(self._is_adjusted, group)
        return Allocation(self.reconciled[group], baselines, assumed, adjusted, self._applied)

    def _is_adjusted(self, name: str) -> bool:
        plan = self.project.by_name[name].plan
        return bool(plan.events or plan.overrides)

    def _applied(self, name: str, base: Array, start: Array) -> Applied:
        plan = self.project.by_name[name].plan
        return apply_adjustments(
            plan.events, plan.overrides, self.scenario, self.baselines[name], base, start
        )


def _bridged(
    baseline: Baseline, base: Array, applied: Applied | None, final: Array, paths: Array
) -> Result:
    nothing = np.zeros_like(base)
    if applied:  # a typed value comes back to the last digit
        final = np.where(np.abs(final - applied.value) <= 1e-9 * base, applied.value, final)
    events, overrides = (applied.events, applied.overrides) if applied else (nothing, nothing)
    allocated = final - base - events - overrides
    # Rounding in the sums must not pass for an adjustment.
    allocated[np.abs(allocated) <= 1e-9 * (np.abs(final) + np.abs(base))] = 0
    final = np.where(np.any([events, overrides, allocated], axis=0), final, base)
    return Result(baseline, base, events, overrides, allocated, final, paths, ())


def _why_idle(event: Event, baseline: Baseline) -> str:
    if event.is_beyond(baseline.history.calendar, baseline.ticks):
        return outside_horizon(event, baseline)
    if not can_apply(event, baseline.history):
        return f'"{event.name}" is given in visitors, which a rate cannot take: give it in percent.'
    return ""
