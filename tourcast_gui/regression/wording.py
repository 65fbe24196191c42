"""Regression's figures as text."""

import math

from tourcast_gui.widgets import formatting

_RAISED = str.maketrans("-0123456789", "⁻⁰¹²³⁴⁵⁶⁷⁸⁹")


def figure(value: float) -> str:
    """Coefficients and sums of squares come in any size: 5.93×10¹⁴."""
    if not math.isfinite(value) or value == 0 or 1e-4 <= abs(value) < 1e9:
        return formatting.number(value)
    digits, power = f"{value:.2e}".split("e")
    return f"{formatting.number(float(digits), 2)}×10{str(int(power)).translate(_RAISED)}"


def chance(p: float) -> str:
    return f"< {formatting.number(0.001)}" if p < 0.001 else formatting.number(p, 3)
