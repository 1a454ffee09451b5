"""Checks a model's `contrasts`, `predict`, `probe` and `test_value` against its sample."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from catreport.coding.contrasts import require_cancelling
from catreport.coding.scheme import Levels, number
from catreport.coding.term_columns import TermLayout
from catreport.data.sample import Floats, Numeric, Sample, evaluate
from catreport.errors import InputError, suggestion
from catreport.results.model import OutcomeKind


@dataclass(frozen=True)
class PlannedContrast:
    name: str
    factors: tuple[str, ...]
    cells: tuple[tuple[int, ...], ...]
    weights: Floats


@dataclass(frozen=True)
class Point:
    levels: dict[str, int]
    values: dict[str, float]  # in the file's units


@dataclass(frozen=True)
class TestValue:
    given: float
    modelled: float  # on the model's scale


def planned_contrast(
    name: str, by_term: Mapping[str, Mapping[str, str]], factors: Mapping[str, Levels]
) -> PlannedContrast:
    if len(by_term) != 1:
        raise InputError(f"The contrast '{name}' must name one term, as in {{group: {{a: 1, b: -1}}}}.")
    [(term, by_cell)] = by_term.items()
    names = [term] if term in factors else [part.strip(" `") for part in term.split(":")]
    for position, factor in enumerate(names):
        if factor not in factors or factor in names[:position]:
            choices = [other for other in factors if other not in names[:position]]
            raise InputError(f"The contrast '{name}' cannot use '{factor}' as a factor. {suggestion(factor, choices)}")
    cells = tuple(cell_of(typed, [factors[factor] for factor in names]) for typed in by_cell)
    if len(set(cells)) < len(cells):
        raise InputError(f"The contrast '{name}' names one level twice. Name it once.")
    weights = np.array([number(weight) for weight in by_cell.values()])
    try:
        require_cancelling(weights, f"'{name}'")
    except InputError as error:
        raise InputError(f"Under contrasts, {error}") from error
    used = tuple(cell for cell, weight in zip(cells, weights, strict=True) if weight)
    return PlannedContrast(name, tuple(names), used, weights[weights != 0])


def cell_of(typed: str, factors: list[Levels]) -> tuple[int, ...]:
    """Levels joined by colons. A level may hold a colon itself, so the longest one that fits is taken."""
    first, *others = factors
    if not others:
        return (first.position(typed),)
    fitting = [level for level in first.names if typed.startswith(f"{level}:")]
    head = max(fitting, key=len, default=typed.partition(":")[0])
    if head == typed:
        example = ":".join(factor.names[0] for factor in factors)
        raise InputError(f"'{typed}' is not a cell. Join one level of each factor with a colon, as in '{example}'.")
    return (first.position(head), *cell_of(typed[len(head) + 1 :], others))


def point_of(typed: Mapping[str, str], sample: Sample, factors: Mapping[str, Levels]) -> Point:
    atoms = [*(atom for term in sample.formula.terms for atom in term), *sample.formula.offsets]
    columns = list(dict.fromkeys(atom.column for atom in atoms))
    point = Point({}, {})
    for column, text in typed.items():
        if column not in columns:
            raise InputError(f"'{column}' is not a predictor of this model. {suggestion(column, columns)}")
        variable = sample.variables[column]
        if not isinstance(variable, Numeric):
            point.levels[column] = factors[column].position(text)
            continue
        point.values[column] = number(text)
        scaled = np.array([variable.scaled(point.values[column])])
        for atom in atoms:
            with np.errstate(all="ignore"):
                if atom.column == column and not np.isfinite(evaluate(atom, scaled)).all():
                    raise InputError(f"{atom.name} has no value where {column} is {text}. Predict at another value.")
    return point


def probes_of(column: str, values: Sequence[float], sample: Sample, terms: Iterable[TermLayout]) -> tuple[float, ...]:
    variable = sample.variables[column]
    if not isinstance(variable, Numeric) or not any(
        column in term.columns and len({*term.columns}) > 1 for term in terms
    ):
        raise InputError(f"`probe` is for a number that interacts, as in `y ~ x * {column}`. Remove '{column}' here.")
    low, high = (round(float(pick(variable.in_file)), 9) for pick in (np.min, np.max))
    for value in values:
        if not low <= value <= high:
            raise InputError(
                f"'{column}' runs from {low:g} to {high:g} in this model's rows. Probe it there, not at {value:g}."
            )
    return tuple(sorted(set(values)))


def value_to_test(given: float, sample: Sample, outcome: OutcomeKind) -> TestValue:
    with np.errstate(all="ignore"):
        value = evaluate(sample.formula.outcome, np.array([given]))
        [modelled] = value if outcome == "continuous" else np.log(value / (1 - value) if outcome == "binary" else value)
    if not np.isfinite(modelled):
        advice = " Give a probability, such as 0.5." * (outcome == "binary")
        raise InputError(f"The model cannot have a mean of {given:g}, so it cannot be tested against that.{advice}")
    return TestValue(given, float(modelled))
