"""What a formula comes to."""

from collections.abc import Callable, Mapping
from functools import reduce
from typing import Any

import numpy as np

from tourcast.core.formulas.parsing import Node, Operation
from tourcast.core.frozen import Array, Ticks
from tourcast.core.periods import Calendar

_NOISE = 64  # roundings, in the last digit


def _sum(one: Array, other: Array) -> Array:
    """As in Excel, a missing value is passed over."""
    return np.where(np.isnan(one), other, np.where(np.isnan(other), one, one + other))


def _difference(one: Array, other: Array) -> Array:
    """A total less all its parts is zero, not the noise of rounding."""
    gap = np.subtract(one, other)
    return np.where(np.abs(gap) < _NOISE * np.finfo(gap.dtype).eps * np.abs(one), 0, gap)


_OPERATORS: dict[str, Callable[[Any, Any], Any]] = {
    "+": np.add,
    "-": _difference,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "sum": _sum,
    "min": np.minimum,
    "max": np.maximum,
}


def evaluated(node: Node, operands: Mapping[str, Array], calendar: Calendar, ticks: Ticks) -> Array:
    """Periods run along the last axis. Dividing by zero gives infinity, and 0 / 0 gives NaN."""

    def value(node: Node) -> Any:
        if not isinstance(node, Operation):
            return operands[node] if isinstance(node, str) else node
        terms = [value(term) for term in node.terms]
        if node.operator == "yearly":
            figure, year, growth = terms
            return figure * (1 + growth) ** (calendar.years(ticks) - year)
        return reduce(_OPERATORS[node.operator], terms)

    with np.errstate(all="ignore"):
        return value(node)
