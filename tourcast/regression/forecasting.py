"""Forecasts with intervals, from a candidate refitted on all the study's years."""

import numpy as np

from tourcast.regression.factors import future_columns
from tourcast.regression.fitting import fit_model
from tourcast.regression.future import extend
from tourcast.regression.projection import project
from tourcast.regression.results import Forecast
from tourcast.regression.rows import Rows, split
from tourcast.regression.study import Candidate, Form, Study

_NEARLY_ALL = 0.9


def forecast(study: Study, candidate: Candidate, rows: Rows) -> Forecast:
    names = list(candidate.factors)
    if study.population and candidate.form is not Form.LINEAR:
        names.insert(0, study.population)
    columns = list(dict.fromkeys(each for name in names for each in future_columns(study, name)))
    extended = extend(study, rows, columns)
    rows, future = extended.rows, extended.is_future
    model = fit_model(study, candidate, rows, *split(study.replace(holdout=0), rows))
    observed = rows.numbers[study.response]
    values, share = project(study, model, observed, len(rows.names))

    notes = []
    if share < _NEARLY_ALL:
        notes.append(
            f"Within a region, {share:.0%} of the change that this model implies has come about in "
            "the past, so the forecast passes on only that share of the factors' effects."
        )
    point = np.ones(len(future))
    point[future] = values[0]
    if np.isnan(point).any():
        where = rows.describe(np.isnan(point))
        notes.append(f"No forecast where a factor has no usable value: {where}.")
    if not (observed < 0).any():
        values = np.maximum(values, 0)
        if (point < 0).any():
            notes.append(f"The model falls below zero, shown as 0: {rows.describe(point < 0)}.")
    assumed = {name: mask[future] for name, mask in extended.assumed.items()}
    if any(mask.any() for mask in assumed.values()):
        notes.append(
            "Future factor values that are not given continue each region's steady trend, "
            "or else its last value. The ranges take all factor values as certain."
        )
    return Forecast(
        model=candidate.name,
        regions=tuple(rows.names[each] for each in rows.regions[future].tolist()),
        years=rows.years[future],
        point=values[0],
        bounds=values[1:],
        share=share,
        inputs={name: rows.numbers[name][future] for name in columns},
        assumed=assumed,
        notes=tuple(notes),
    )
