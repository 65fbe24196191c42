"""Formulas such as `[Arrivals] * [Stay] * 120`: parsed into a tree, and never executed."""
