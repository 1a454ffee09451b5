"""A table of the data is refused if any of its cells has too few people. "Missing" is a level like any other."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.disclosure.cell_sizes import Tabulation, usual_or_not
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.data.sample import Factor, Floats
from catreport.errors import InputError, KeyPath, refusal
from catreport.results.described import Variable

Columns = Sequence[tuple[Variable, Floats]]  # of one copy, with NaN for a missing value

CURE = "Merge levels under the variable's `levels`, take it out of the table, or leave those rows out with `subset`."


def by_groups(rule: HeadcountRule, variables: Columns, by: Columns) -> Tabulation:
    factors, groups = _factors([*variables, *by], True), tuple(variable["name"] for variable, _ in by)
    crossings = [groups, *((*groups, name) for name in factors if name not in groups)]
    return Tabulation(rule, factors, crossings, _known(variables))


def by_pairs(rule: HeadcountRule, variables: Columns) -> Tabulation:
    """A correlation's n counts those with both values, and that of two yes-or-no columns gives their four cells."""
    factors = _factors(variables, False)
    for name, known in _known(variables).items():
        if name not in factors and not known.all():
            factors[name] = Factor(name, name, ("missing", "known"), known.astype(int), False)
    return Tabulation(rule, factors, [(), *combinations(factors, 1), *combinations(factors, 2)], _known(variables))


def checked(copies: Sequence[Tabulation], variables: Sequence[Variable], at: KeyPath, cure: str = CURE) -> Tabulation:
    """The first copy's, if no copy has a small cell."""
    # Table 1 may lack a few values of a number, as it can withhold their count.
    uncounted = {each["name"] for each in variables if each["summary"] != "counts" and at[0] == "descriptives"}

    def refused(what: str, cure: str) -> InputError:
        rule = f"`min_count: {copies[0].rule.min_count}`"
        return refusal(f"The table '{at[1]}' has {what}, which {rule} forbids. {cure}", *at)

    for variable in (variable for variable in variables if variable["summary"] == "dates"):
        raise refused(f"the earliest and latest '{variable['name']}'", "Take it out of the table.")
    for table in copies:
        for names in table.crossings:
            if cell := table.small_cell(names, table.known.get(names[-1]) if {*names[-1:]} & uncounted else None):
                raise refused(f"only {cell}", cure if names else "It needs more rows.")
        for name, known in table.known.items():
            if cell := table.small_cell(table.crossings[0], known):
                raise refused(f"a value of '{name}' for only {cell}", cure)
    return copies[0]


def _known(variables: Columns) -> Mapping[str, Mask]:
    return {variable["name"]: ~np.isnan(values) for variable, values in variables}


def _factors(variables: Columns, are_counted: bool) -> dict[str, Factor]:
    found = {variable["name"]: _factor(variable, values, are_counted) for variable, values in variables}
    return {name: factor for name, factor in found.items() if factor}


def _factor(variable: Variable, values: Floats, is_counted: bool) -> Factor | None:
    name, levels = variable["name"], variable["levels"]
    if not (is_counted and variable["summary"] == "counts"):
        return usual_or_not(name, values)
    codes = np.nan_to_num(values, nan=len(levels)).astype(int)
    return Factor(name, name, (*(f"= {level}" for level in levels), "missing"), codes, False)
