"""Adjustments passed between a total and its parts, so that they still add up."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from tourcast.adjusting.applying import Applied, Doubt
from tourcast.adjusting.reconcile import Family, fractions
from tourcast.core.frozen import Array, Mask

Adjuster = Callable[
    [str, Array, Array], Applied | None
]  # of name, base and start; None: no changes


class Allocation:
    """A family after adjustments. The parts' pass up; then the total's own are shared among them.

    A typed value is locked: nothing from above moves it.
    """

    value: Array  # the total, before any share of changes to the totals above it
    fixed: Array  # how much of that is locked
    can_move: Mask

    def __init__(self, family: Family, adjust: Adjuster) -> None:
        self.family = family
        self.rows = family.rows.copy()
        self.applied_to_rows: dict[int, Applied] = {}
        self.subtotals = {row: Allocation(each, adjust) for row, each in family.subtotals.items()}
        self._fixed = np.zeros_like(self.rows)  # how much of each row is locked
        self._can_move = np.ones(self.rows.shape, dtype=bool)
        for row, part in enumerate(family.parts):
            if row in self.subtotals:
                below = self.subtotals[row]
                self.rows[row], self._fixed[row] = below.value, below.fixed
                self._can_move[row] = below.can_move
            elif applied := adjust(part, family.rows[row], family.rows[row]):
                self.applied_to_rows[row], self.rows[row] = applied, applied.value
                self._fixed[row], self._can_move[row] = (
                    applied.value * applied.locked,
                    ~applied.locked,
                )
        self.applied = adjust(family.name, family.base, self.rows.sum(axis=0))
        self.value = self.rows.sum(axis=0)
        self.fixed, self.can_move = self._fixed.sum(axis=0), np.logical_or.reduce(self._can_move)
        if self.applied:
            wanted = np.maximum(self.applied.value, self.fixed)
            self.value = np.where(self.can_move, wanted, self.value)
            self.fixed = np.where(self.applied.locked, self.value, self.fixed)
            self.can_move = self.can_move & ~self.applied.locked

    @cached_property
    def shares(self) -> Array:
        """What each row takes of a change to the total: by size, among those not locked."""
        free = np.maximum(self.rows - self._fixed, 0) * self._can_move
        # Visitors typed into a closed season go by each part's size in the rest of the year.
        usual = (self.family.rows.mean(axis=1, keepdims=True) + 1e-12) * self._can_move
        return fractions(np.where(free.any(axis=0), free, usual))

    def final_rows(self, total: Array) -> Array:
        gap = total - self.rows.sum(axis=0)
        return np.maximum(self.rows + gap * self.shares, self._fixed) if gap.any() else self.rows

    @cached_property
    def doubts(self) -> tuple[Doubt, ...]:
        """Of the total's own events and of all those below it."""
        below = [doubt for each in self.subtotals.values() for doubt in each.doubts]
        here = [*self.applied_to_rows.values(), *filter(None, [self.applied])]
        return (*below, *(doubt for applied in here for doubt in applied.doubts))
