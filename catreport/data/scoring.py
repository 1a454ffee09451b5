"""A questionnaire's score, from its items."""

from collections.abc import Mapping

import numpy as np

from catreport import limits
from catreport.config.variable_spec import VariableSpec
from catreport.data.column import Column, Place
from catreport.data.sample import Floats, Integers
from catreport.errors import InputError


def answers_of(sources: Mapping[str, Column], spec: VariableSpec, place: Place, rows: Integers) -> Floats:
    """Row × item, with the reversed items turned round."""
    low, high = spec.responses or (-limits.MAGNITUDE, limits.MAGNITUDE)
    answers = np.empty((len(rows), len(sources)), order="F")
    for index, (name, column) in enumerate(sources.items()):
        if (outside := (column.numbers < low) | (column.numbers > high)).any():
            value = f"{column.numbers[outside.argmax()]:.15g}"
            message = (
                f"'{name}' has '{value}' in row {rows[outside.argmax()]}, outside the `responses` of '{place.name}', "
                f"{low:g} to {high:g}. Mend the value or, if it marks a missing one, add `missing: [{value}]` there."
            )
            raise InputError(place.problem(message, "responses"))
        answers[:, index] = low + high - column.numbers if name in spec.reversed_items else column.numbers
    return answers


def scores_of(answers: Floats, spec: VariableSpec) -> Floats:
    """A sum that lacks answers is prorated: it is their mean, times the number of items."""
    answered = np.count_nonzero(~np.isnan(answers), axis=1)
    scores = np.nansum(answers, axis=1) * (len(spec.items) if spec.sum_of else 1) / answered.clip(1)
    return np.where(answered >= (spec.at_least or len(spec.items)), scores, np.nan)
