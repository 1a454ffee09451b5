"""Which of a model's variables are factors and which are numbers. This is settled on the whole file."""

from itertools import combinations

import numpy as np

from catreport.config.formula import parse_formula
from catreport.config.models import Clustering, ModelSpec
from catreport.config.spelling import as_number, in_yaml
from catreport.config.variable_spec import VariableType
from catreport.data.column import Categories, Column
from catreport.data.uses import has_categorical_outcome, named_as_factors
from catreport.data.variables import Dataset
from catreport.errors import InputError, Problem, ProblemCollector, listing, refusal

Roles = dict[str, VariableType]


def assign_roles(dataset: Dataset, name: str, spec: ModelSpec) -> Roles:
    """The type of the outcome, the predictors, the offsets and the trials, each of which reads as that type."""
    formula = parse_formula(spec.formula)
    findings = ProblemCollector()
    roles: Roles = {}
    with findings.gathering():
        roles[formula.outcome.column] = _outcome_type(dataset[formula.outcome.column], name, spec)
    for variable in formula.predictors:
        with findings.gathering():
            roles[variable] = _predictor_type(dataset[variable], variable, name, spec)
    for variable in filter(None, [*formula.offset_columns, spec.trials]):
        if roles.setdefault(variable, "numeric") != "numeric":
            message = f"'{variable}' is a factor in this model, so it cannot also be its offset or its trials."
            findings.add(message, "models", name, "formula")

    readings = [(dataset[variable], role) for variable, role in roles.items()]
    for column, role in readings + [(dataset[each], "categorical") for each in grouping_columns(dataset, spec)]:
        if isinstance(reading := column.as_numbers if role == "numeric" else column.as_categories, Problem):
            findings.problems.append(reading)
    findings.problems += filter(None, [column.false_level for column, role in readings if role == "categorical"])
    for first, second in combinations(roles, 2):
        if dataset[first] is dataset[second]:
            findings.add(f"'{first}' and '{second}' are one column. Spell it one way.", "models", name, "formula")
    findings.raise_any()
    if not dataset.is_part:
        _refuse_hand_coding(dataset, [variable for variable in formula.predictors if not dataset[variable].declared])
    return roles


def auxiliary_roles(dataset: Dataset, name: str, spec: ModelSpec, roles: Roles) -> Roles:
    """The types of the columns under `using`, apart from those that the model has."""
    found: Roles = {}
    for variable in spec.impute.using if spec.impute else ():
        column = dataset[variable]
        if not any(column is dataset[other] for other in (*roles, *found)):
            found[variable] = _predictor_type(column, variable, name, spec)
            if found[variable] == "categorical" and column.false_level:
                raise InputError(column.false_level)
    return found


def grouping_columns(dataset: Dataset, spec: ModelSpec) -> tuple[str, ...]:
    """Those that may tie a model's rows together."""
    if columns := parse_formula(spec.formula).grouping_columns:
        return columns
    if isinstance(spec.se, Clustering):
        return (spec.se.cluster,)
    return (dataset.id,) if dataset.id and (spec.se is None or spec.within) else ()


def _outcome_type(column: Column, name: str, spec: ModelSpec) -> VariableType:
    numbers, categories = column.as_numbers, column.as_categories
    if has_categorical_outcome(spec):
        if column.guess == "numeric" and column.declared != "categorical" and isinstance(numbers, Problem):
            raise InputError(numbers)  # stray text, or a mark that may be a value
        return "categorical"
    outcome, at = column.place.name, ("models", name, "formula")
    text = column.guess == "categorical" and isinstance(numbers, Problem)
    if "family" not in spec.model_fields_set and column.distinct == 2:
        linear = "" if text else ", or `family: gaussian` for a linear one"
        advice = f"Add `family: binomial` for a logistic model{linear}."
        raise refusal(f"The outcome '{outcome}' has two values. {advice}", *at)
    if text and isinstance(categories, Categories) and all(as_number(level) is None for level in categories.levels):
        raise refusal(
            f"The outcome '{outcome}' has levels ({listing(categories.levels, 6)}), but a {spec.family} model needs "
            "numbers. Use `family: binomial` for two levels, or `family: ordinal` for ordered ones.",
            *at,
        )
    return "numeric"


def _predictor_type(column: Column, variable: str, name: str, spec: ModelSpec) -> VariableType:
    atoms = parse_formula(spec.formula).predictor_atoms
    function = next((atom.name for atom in atoms if atom.column == variable and atom.function), None)
    as_factor, as_quantity = variable in named_as_factors(spec), bool(function) or variable in spec.scale
    kind = column.declared or (
        "categorical" if as_factor else "numeric" if as_quantity or column.unit else column.guess
    )
    if kind == "unclear":
        raise InputError(unclear(column))
    if kind == "dates":
        raise InputError(_dates(column))
    if kind == "numeric" and as_factor:
        key = next((key for key in ("references", "coding") if variable in getattr(spec, key)), "formula")
        twin = f"{in_yaml(f'{variable}_level')}: {{from: {in_yaml(variable)}, type: categorical}}"
        raise refusal(
            f"'{variable}' is declared numeric, but {'factor()' if key == 'formula' else f'`{key}`'} takes it for a "
            f"factor. Remove one of the two or, to have it both ways, derive a second variable: `{twin}`.",
            *("models", name, key, variable),
        )
    if kind == "categorical" and as_quantity:
        use, key = (function, "formula") if function else ("`scale`", "scale")
        raise refusal(
            f"'{variable}' is a factor, but {use} needs a number. Remove one of the two.", "models", name, key
        )
    return kind


def _dates(column: Column) -> Problem:
    if isinstance(column.as_numbers, Problem):
        trend = "For a trend, derive days since the start, as in `days: {compute: visit - '2026-01-01'}`."
    else:
        trend = "To use the numbers that the file stores, add `type: numeric` there."
    return column.place.problem(
        f"'{column.place.name}' holds dates, which are no predictor as they stand. To compare each date with the "
        f"others, add {column.place.line('type: categorical')} to the dataset. {trend}"
    )


def unclear(column: Column) -> Problem:
    if isinstance(column.as_numbers, Problem):
        return column.as_numbers
    values = np.unique(column.numbers[~column.missing])
    return column.place.problem(
        f"'{column.place.name}' holds {len(values):,} whole numbers from {values[0]:g} to {values[-1]:g}. "
        "Are they codes for groups, or a quantity? Add one of these to the dataset:\n"
        f"    {column.place.line('type: categorical')}\n    {column.place.line('type: numeric')}"
    )


def exclusive_indicators(dataset: Dataset, variables: list[str]) -> list[str]:
    """The first set of 0/1 columns of which no two are ever 1 together."""
    ones = {}
    for variable in variables:
        column = dataset[variable]
        if column.distinct == 2 and not isinstance(numbers := column.as_numbers, Problem):
            on = numbers == 1
            if (on | (numbers == 0) | column.missing).all():
                ones[variable] = np.packbits(on)
    for first in ones:
        found = [first]
        for other in ones:
            if not any((ones[other] & ones[member]).any() for member in found):
                found.append(other)
        if len(found) > 1:
            return found
    return []


def _refuse_hand_coding(dataset: Dataset, variables: list[str]) -> None:
    if found := exclusive_indicators(dataset, variables):
        levels = ", ".join(f"{in_yaml(variable)}: {in_yaml(variable)}" for variable in found)
        raise refusal(
            f"The 0/1 predictors {listing(found)} are never 1 together, so they look like one factor coded by hand, "
            "and means averaged over them separately would be nonsense. Put `group` in their place in the formula, and "
            f"add `variables: {{group: {{indicators: {{{levels}}}, otherwise: other}}}}` to the dataset. "
            "If they are separate variables, give each `type: categorical`.",
            *("datasets", dataset.name, "variables"),
        )
