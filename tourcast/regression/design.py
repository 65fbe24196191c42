"""A candidate's usable rows and factors, with notes on those that it must do without."""

from dataclasses import dataclass

import numpy as np

from tourcast.core.errors import TourcastError
from tourcast.core.frozen import Array, Mask
from tourcast.regression.collinearity import overlapping, quoted, redundancies
from tourcast.regression.factors import factor_values, future_columns, reveals_response
from tourcast.regression.rows import Rows
from tourcast.regression.study import Candidate, Form, Study


@dataclass(frozen=True, eq=False)
class Design:
    """Factors are standardised: a population squared beside a 0/1 flag defeats any solver."""

    factors: tuple[str, ...]
    x: Array  # (rows, 1 + factors)
    to_units: Array  # turns coefficients of `x` into those of the factors as given
    heads: Array
    observed: Array
    fitted: Mask
    held_out: Mask
    notes: tuple[str, ...]


def design(study: Study, candidate: Candidate, rows: Rows, training: Mask, later: Mask) -> Design:
    values = factor_values(study, rows, training)
    _check(study, candidate, values)
    needed = {name: values[name] for name in (study.response, *candidate.factors)}
    heads = np.ones(len(rows.years))
    if candidate.form is not Form.LINEAR and study.population is not None:
        heads = np.where(values[study.population] > 0, values[study.population], np.nan)
        needed[study.population] = heads
    complete, notes = _complete_rows(study, rows, needed, training | later)
    fitted, observed = training & complete, values[study.response]
    if fitted.sum() < len(candidate.factors) + 3:
        raise TourcastError(
            f"It needs {len(candidate.factors) + 3} complete rows to fit on and has "
            f"{fitted.sum()}: use fewer factors or more years."
        )
    if not (np.ptp(observed[fitted]) and np.ptp((observed / heads)[fitted])):
        raise TourcastError(f'"{study.response}" never changes, so there is nothing to explain.')
    if candidate.form.is_generalised and (negative := fitted & (observed < 0)).any():
        raise TourcastError(f"This form cannot fit negative figures: {rows.describe(negative)}.")

    causes = redundancies({name: values[name][fitted] for name in candidate.factors})
    notes += [f'"{name}" is left out: {cause}.' for name, cause in causes.items() if cause]
    if not (kept := [name for name, cause in causes.items() if not cause]):
        raise TourcastError("It needs at least one factor that varies.")
    raw = np.column_stack([values[name] for name in kept])
    centres, spreads = raw[fitted].mean(axis=0), raw[fitted].std(axis=0)
    x = np.column_stack([np.ones(len(raw)), (raw - centres) / spreads])
    to_units = np.diag([1, *1 / spreads])
    to_units[0, 1:] = -centres / spreads
    if close := overlapping(kept, x[fitted, 1:]):
        notes.append(f"Nearly collinear, so their separate effects are unsure: {quoted(close)}.")
    return Design(tuple(kept), x, to_units, heads, observed, fitted, later & complete, tuple(notes))


def _check(study: Study, candidate: Candidate, values: dict[str, Array]) -> None:
    for name in candidate.factors:
        if name not in values:
            raise TourcastError(f'There is no factor called "{name}".')
        if reveals_response(study, name):
            raise TourcastError(f'"{name}" holds the answer, so it cannot be a factor.')
    if candidate.form is Form.PER_HEAD and study.population is None:
        raise TourcastError("A model per inhabitant needs a population column.")


def _complete_rows(
    study: Study, rows: Rows, needed: dict[str, Array], wanted: Mask
) -> tuple[Mask, list[str]]:
    # A blank is blamed on the panel's own column before any factor that is derived from it.
    sources = {each: rows.numbers[each] for name in needed for each in future_columns(study, name)}
    complete, notes = wanted.copy(), []
    causes = {
        "is far out of line with the years around it": {
            name: rows.odd[name] for name in sources if name in rows.odd
        },
        "is blank": {name: np.isnan(values) for name, values in sources.items()},
        "has no usable value": {name: np.isnan(values) for name, values in needed.items()},
    }
    for cause, columns in causes.items():
        for name, is_lacking in columns.items():
            if (dropped := complete & is_lacking).any():
                complete &= ~dropped
                count = f"{dropped.sum():,} row{'s' if dropped.sum() > 1 else ''}"
                notes.append(f'{count} dropped, as "{name}" {cause}: {rows.describe(dropped)}.')
    return complete, notes
