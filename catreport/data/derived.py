"""Factors that are made from other columns: `bands` of a number, and `indicators`."""

from collections.abc import Mapping
from dataclasses import replace
from datetime import date
from functools import partial

import numpy as np

from catreport.config.date_spelling import position, shown
from catreport.config.variable_spec import VariableSpec
from catreport.data.column import Categories, Column, Place, affirmative, any_missing, compact
from catreport.data.sample import Integers
from catreport.errors import InputError, Problem, or_problem


def _not_a_number(place: Place) -> Problem:
    return place.problem(f"'{place.name}' is derived as a factor, but it is used as a number.")


def recoded(column: Column, spec: VariableSpec, rows: Integers) -> Column:
    """Applies `bands`. A factor that is made `from` another column does not pass that column's numbers on."""
    if spec.bands:
        categories = or_problem(partial(_bands, column, spec.bands, rows))
        column = replace(column, as_categories=categories, distinct=len(spec.bands))
    if spec.source and (spec.bands or spec.levels):
        column = replace(column, as_numbers=_not_a_number(column.place), guess="categorical")
    return column


def _bands(column: Column, starts: Mapping[str, float | date], rows: Integers) -> Categories:
    start = next(iter(starts.values()))
    values = column.compared_with(start)
    codes = np.searchsorted([*map(position, starts.values())], values, side="right") - 1
    if (below := (codes < 0) & ~column.missing).any():
        first = np.argmax(below)
        value = date.fromordinal(int(values[first])) if isinstance(start, date) else values[first]
        message = (
            f"'{column.place.name}' has {shown(value)} in row {rows[first]}, below its first band. "
            "Start that band lower, or add the value to `missing`."
        )
        raise InputError(column.place.problem(message, "bands"))
    return Categories.listed(starts, compact(np.where(column.missing, -1, codes), len(starts)))


def from_indicators(sources: Mapping[str, Column], spec: VariableSpec, place: Place, rows: Integers) -> Column:
    missing = any_missing(sources.values())
    categories = or_problem(partial(_indicated, sources, spec, place, rows, missing))
    distinct = len(categories.levels) if isinstance(categories, Categories) else None
    column = Column(place, missing, _not_a_number(place), categories, "categorical", "categorical", spec.label)
    return replace(column, distinct=distinct)


def _indicated(
    sources: Mapping[str, Column], spec: VariableSpec, place: Place, rows: Integers, missing: np.ndarray
) -> Categories:
    def refuse(message: str) -> InputError:
        return InputError(place.problem(message, "indicators"))

    names = spec.indicators or {}
    levels = tuple(dict.fromkeys([*filter(None, [spec.otherwise]), *names.values()]))
    marked = np.full(len(rows), -1)
    for index, (name, column) in enumerate(sources.items()):
        categories = column.categories
        written = {level: value for value, level in categories.file_values.items()}
        answers = [affirmative(written.get(level, level)) for level in categories.levels]
        if None in answers:
            row = rows[np.argmax(categories.codes == answers.index(None))]
            raise refuse(
                f"The indicator '{name}' has '{categories.levels[answers.index(None)]}' in row {row}, not 0 or 1."
            )
        on = np.array([*answers, False])[categories.codes]
        if (both := on & (marked >= 0)).any():
            other = list(sources)[marked[np.argmax(both)]]
            raise refuse(
                f"The indicators '{other}' and '{name}' are both 1 in row {rows[np.argmax(both)]}, so they are not "
                "one factor. Mend the row, or use them as separate predictors."
            )
        marked[on] = index
    if not spec.otherwise and (none := (marked < 0) & ~missing).any():
        raise refuse(
            f"No indicator of '{place.name}' is 1 in row {rows[np.argmax(none)]}. "
            "Name the level of such rows, as in `otherwise: control`."
        )
    codes = np.array([*(levels.index(name) for name in names.values()), 0])[marked]
    return Categories.listed(levels, compact(np.where(missing, -1, codes), len(levels)))
