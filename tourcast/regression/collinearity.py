"""Finds the factors that tell a model nothing new."""

from collections.abc import Mapping

import numpy as np

from tourcast.core.frozen import Array

_OVERLAP = 10  # the customary limit on a variance inflation factor


def redundancies(columns: Mapping[str, Array], tolerance: float = 1e-7) -> dict[str, str]:
    """For each factor, why it is redundant given those before it, or "" if it is not."""
    kept: dict[str, Array] = {}
    causes = dict.fromkeys(columns, "")
    for name, values in columns.items():
        if np.ptp(values) <= 1e-12 * np.abs(values).max():
            causes[name] = "it never changes in the fitted rows"
            continue
        values = (values - values.mean()) / values.std()
        if kept:
            earlier = np.column_stack(list(kept.values()))
            weights = np.linalg.lstsq(earlier, values)[0]
            if np.std(values - earlier @ weights) < tolerance:
                sources = [each for each, w in zip(kept, weights, strict=True) if abs(w) > 1e-5]
                causes[name] = f"it is collinear with {quoted(sources)}"
                continue
        kept[name] = values
    return causes


def overlapping(names: list[str], standardised: Array) -> list[str]:
    """The factors that the others nearly determine."""
    inflation = np.diag(np.linalg.pinv(standardised.T @ standardised / len(standardised)))
    return [name for name, each in zip(names, inflation, strict=True) if each > _OVERLAP]


def quoted(names: list[str]) -> str:
    return ", ".join(f'"{name}"' for name in names)
